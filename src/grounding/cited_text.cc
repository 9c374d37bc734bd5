#include "grounding/cited_text.h"

#include <algorithm>
#include <utility>

#include "base/format.h"
#include "base/text.h"

namespace ibid {

CitedText::CitedText(std::span<const std::string> sources,
                     std::function<void(std::string_view)> on_text)
    : sources_(sources),
      on_text_(std::move(on_text)),
      support_(sources),
      reader_({.on_text = [this](std::string_view text, bool code) { take_text(text, code); },
               .on_marker = [this](const std::vector<int>& numbers) { take_marker(numbers); },
               .is_quoted =
                   [this](std::string_view word) {
                     return std::ranges::any_of(sources_, [&](const std::string& source) {
                       return source.contains(word);
                     });
                   }}) {}

void CitedText::feed(std::string_view piece) {
  reader_.feed(piece);
  pass_on();
}

void CitedText::finish() {
  reader_.finish();
  end_sentence();
  // A marker elsewhere, or a closing "Sources: [1]", vouches for these in the reader's eyes.
  if (!cited_.empty()) doubtful_.append_range(unsourced_);
  pass_on();
}

void CitedText::pass_on() {
  if (passed_on_ < text_.size()) on_text_(std::string_view(text_).substr(passed_on_));
  passed_on_ = text_.size();
}

bool CitedText::sentence_is_over() const {
  if (gap_.contains('\n')) return true;
  if (sentence_.ends_with("。")) return true;
  if (gap_.empty()) return false;
  std::string_view text = sentence_;
  while (!text.empty() && std::string_view("\"')*").contains(text.back())) text.remove_suffix(1);
  if (text.empty() || !std::string_view(".!?").contains(text.back())) return false;
  // Neither "Dr." and "e.g." nor the "1." of a list ends a sentence.
  const std::string_view word = text.substr(text.find_last_of(' ') + 1);
  const bool abbreviation = (word.size() <= 3 && is_upper(word.front())) || word == "e.g." ||
                            word == "i.e." || word.size() == text.size();
  return !abbreviation || sentence_marked_;
}

void CitedText::take_text(std::string_view text, bool is_code) {
  for (const char c : text) {
    if (is_space(c)) {
      if (!text_.empty()) gap_ += c;
      continue;
    }
    if (sentence_is_over()) end_sentence();
    // A marker after a line of a code block would become part of the code.
    if (is_code && sentence_.empty() && (c != '`' || text.size() >= 3)) sentence_marked_ = true;
    if (!gap_.empty() && !sentence_.empty()) sentence_ += ' ';
    text_ += std::exchange(gap_, {});
    text_ += c;
    sentence_ += c;
  }
}

void CitedText::take_marker(const std::vector<int>& numbers) {
  if (gap_.contains('\n')) end_sentence();
  if (!text_.empty() && is_alnum(text_.back()) && gap_.empty()) gap_ = " ";
  text_ += std::exchange(gap_, {});
  sentence_marked_ = true;
  for (const int number : numbers) {
    if (number < 1 || number > std::ssize(sources_)) {
      invented_.insert(number);
      text_ += "[?]";
    } else {
      cited_.insert(number);
      sentence_sources_.push_back(number - 1);
      text_ += formatted("[{}]", number);
    }
  }
}

void CitedText::end_sentence() {
  std::string_view claim = sentence_;
  if (const auto dot = claim.find_first_not_of("0123456789"); dot != 0 && dot < 3) {
    if (claim.substr(dot).starts_with(". ")) claim.remove_prefix(dot + 2);
  }
  if (!sentence_sources_.empty()) {
    if (support_.strays_from(claim, sentence_sources_)) doubtful_.emplace_back(claim);
  } else if (!sentence_marked_ && !claim.ends_with(':') && !claim.ends_with('?') &&
             !claim.starts_with('#') && !claim.starts_with('|')) {
    if (const auto source = support_.source_of(claim)) {
      cited_.insert(static_cast<int>(*source) + 1);
      text_ += formatted(" [{}]", *source + 1);
    } else if (support_.has_unknown_number(claim)) {
      unsourced_.emplace_back(claim);
    }
  }
  sentence_.clear();
  sentence_sources_.clear();
  sentence_marked_ = false;
}

}  // namespace ibid
