#include "chat/own_words.h"

#include <algorithm>
#include <span>
#include <vector>

#include "base/text.h"
#include "document/scanning.h"

namespace ibid {
namespace {

using Words = std::span<const std::string>;

constexpr std::string_view kChanged =
    "added appended applied captured changed corrected created deleted done duplicated edited "
    "fixed inserted linked marked moved pinned prepared removed renamed replaced restored "
    "rewritten rewrote saved set tagged ticked trashed updated written wrote";
constexpr std::string_view kLeadIns = "i let done ok okay sure sorry please you your it";
constexpr std::string_view kDenials = "not no never cannot t unable nothing declined failed if";
constexpr std::size_t kTellingLetters = 5;

// Of ASCII letters and digits; "1,204" is one word.
std::vector<std::string> words_in(std::string_view text) {
  std::vector<std::string> words(1);
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool groups = text[at] == ',' && at > 0 && is_digit(text[at - 1]) &&
                        at + 1 < text.size() && is_digit(text[at + 1]);
    if (is_alnum(text[at])) {
      words.back() += text[at];
    } else if (!groups && !words.back().empty()) {
      words.emplace_back();
    }
  }
  if (words.back().empty()) words.pop_back();
  return words;
}

bool has_any(Words words, std::string_view of) {
  return std::ranges::any_of(words, [&](const std::string& word) { return is_one_of(word, of); });
}

}  // namespace

void OwnWords::add_result(std::string_view text) {
  told_.insert_range(words_in(ascii_lower(text)));
}

bool OwnWords::cover(std::string_view sentence, bool has_marker) const {
  const std::vector<std::string> words = words_in(ascii_lower(sentence));
  if (words.empty()) return attempted_ && !has_marker;
  if (attempted_ && (has_any(words, kChanged) || has_any(words, "now declined unchanged") ||
                     is_one_of(words.front(), kLeadIns))) {
    return true;
  }
  if (has_marker) return false;
  if (is_one_of(words.front(), "i let") || sentence.contains("Change mode")) return true;

  // Each number and name is from a result, and so is something that tells.
  bool draws_on_one = false;
  const std::vector<std::string> as_written = words_in(sentence);
  for (std::size_t i = 0; i < words.size(); ++i) {
    const bool is_value = is_digit(words[i][0]) || (i > 0 && is_upper(as_written[i][0]));
    const bool was_told = told_.contains(words[i]);
    if (is_value && !was_told) return false;
    if (was_told && (is_value || words[i].size() >= kTellingLetters)) draws_on_one = true;
  }
  return draws_on_one;
}

bool claims_a_change(std::string_view sentence, bool was_asked_for) {
  const std::vector<std::string> words = words_in(ascii_lower(sentence));
  if (has_any(words, kDenials) || trim(sentence).ends_with('?')) return false;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (!is_one_of(words[i], kChanged)) continue;
    std::size_t before = i;
    while (before > 0 && is_one_of(words[before - 1], "have ve just now also successfully"))
      --before;
    const std::string_view subject = before == 0 ? std::string_view() : words[before - 1];
    if (subject == "i") return true;
    if (was_asked_for && (before == 0 || is_one_of(subject, "been is was are were"))) return true;
  }
  return false;
}

}  // namespace ibid
