#include "grounding/support.h"

#include <algorithm>

#include "base/text.h"
#include "index/stem.h"
#include "index/words.h"

namespace ibid {
namespace {

constexpr float kSupportedShare = 0.85F;
constexpr float kStrayShare = 0.25F;
constexpr std::size_t kLeastStems = 2;

float share_in(const std::set<std::string>& stems, const std::set<std::string>& source) {
  const auto shared =
      std::ranges::count_if(stems, [&](const std::string& stem) { return source.contains(stem); });
  return stems.empty() ? 1 : static_cast<float>(shared) / static_cast<float>(stems.size());
}

// One spelling for each: "4,500" is "4500", "2,5" is "2.5", and the "03" of a date is "3".
std::set<std::string> numbers_in(std::string_view text) {
  std::set<std::string> numbers;
  const auto add = [&](std::string_view digits) {
    while (digits.size() > 1 && digits[0] == '0' && is_digit(digits[1])) digits.remove_prefix(1);
    numbers.emplace(digits);
  };
  for (std::size_t at = 0; at < text.size(); ++at) {
    std::string number;
    const auto digit_at = [&](std::size_t i) { return i < text.size() && is_digit(text[i]); };
    for (; digit_at(at) ||
           (!number.empty() && digit_at(at + 1) && (text[at] == '.' || text[at] == ','));
         ++at) {
      const bool thousands = digit_at(at + 2) && digit_at(at + 3) && !digit_at(at + 4);
      if (digit_at(at) || !thousands) number += digit_at(at) ? text[at] : '.';
    }
    if (std::ranges::count(number, '.') > 1) {
      std::ranges::for_each(split(number, '.'), add);
    } else if (!number.empty()) {
      add(number);
    }
  }
  return numbers;
}

}  // namespace

Support::Gist Support::gist_of(std::string_view text) {
  static const auto negations = split("not no never t cannot without nor none", ' ');
  static const auto framing = split("according note notes source sources says states answer", ' ');
  Gist gist{.numbers = numbers_in(fold(text))};
  gist.stems = gist.numbers;
  const Words words(text);
  for (const Word& word : words) {
    const std::string_view folded = words.text(word);
    if (std::ranges::contains(negations, folded)) {
      gist.negates = true;
    } else if (!std::ranges::all_of(folded, is_digit) && !is_english_function_word(folded) &&
               !std::ranges::contains(framing, folded)) {
      gist.stems.insert(stem(folded));
    }
  }
  return gist;
}

Support::Support(std::span<const std::string> sources) {
  for (const std::string& text : sources) {
    Source& source = sources_.emplace_back(gist_of(text));
    const std::string_view label = std::string_view(text).substr(0, text.find('\n'));
    const Gist about = gist_of(label);
    for (std::size_t start = label.size(), end = start; start < text.size(); start = ++end) {
      while (end < text.size() && text[end] != '\n' && text.compare(end, 2, ". ") != 0) ++end;
      Gist& sentence = source.sentences.emplace_back(gist_of(text.substr(start, end - start)));
      sentence.stems.insert_range(about.stems);
      sentence.numbers.insert_range(about.numbers);
    }
  }
}

std::optional<std::size_t> Support::source_of(std::string_view sentence) const {
  const Gist claim = gist_of(sentence);
  if (claim.stems.size() < kLeastStems) return std::nullopt;
  std::optional<std::size_t> best;
  float best_share = 0;
  for (std::size_t source = 0; source < sources_.size(); ++source) {
    for (const Gist& said : sources_[source].sentences) {
      const float share = share_in(claim.stems, said.stems);
      if (share >= kSupportedShare && share > best_share && said.negates == claim.negates &&
          std::ranges::includes(said.numbers, claim.numbers)) {
        best = source;
        best_share = share;
      }
    }
  }
  return best;
}

bool Support::has_unknown_number(std::string_view sentence) const {
  return std::ranges::any_of(gist_of(sentence).numbers, [&](const std::string& number) {
    return std::ranges::none_of(
        sources_, [&](const Source& source) { return source.whole.numbers.contains(number); });
  });
}

bool Support::strays_from(std::string_view sentence, std::span<const std::size_t> cited) const {
  const Gist claim = gist_of(sentence);
  Gist all;
  for (const std::size_t source : cited) {
    all.stems.insert_range(sources_[source].whole.stems);
    all.numbers.insert_range(sources_[source].whole.numbers);
  }
  return !std::ranges::includes(all.numbers, claim.numbers) ||
         (claim.stems.size() > kLeastStems && share_in(claim.stems, all.stems) < kStrayShare);
}

}  // namespace ibid
