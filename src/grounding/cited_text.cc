#include "grounding/cited_text.h"

#include <algorithm>
#include <utility>

#include "base/format.h"
#include "base/text.h"
#include "document/scanning.h"
#include "document/sentences.h"

namespace ibid::claims {
namespace {

using Kind = Verdict::Kind;

// Without the marks of a quote or a list item.
std::string_view without_lead(std::string_view line) {
  for (;;) {
    const std::string_view first = line.substr(0, line.find(' '));
    const bool numbers = first.size() > 1 && first.size() <= 4 &&
                         (first.ends_with('.') || first.ends_with(')')) &&
                         std::ranges::all_of(first.substr(0, first.size() - 1), is_digit);
    if (line.empty() || (!numbers && !is_one_of(first, "- * + > • [x]"))) return line;
    line = trim(line.substr(first.size()));
  }
}

std::string_view without_closers(std::string_view text) {
  for (std::size_t size = 0; size != text.size();) {
    size = text.size();
    for (const std::string_view closer : {"\"", "'", ")", "*", "_", "”", "’", "»", "」"}) {
      if (text.ends_with(closer)) text.remove_suffix(closer.size());
    }
  }
  return text;
}

bool ends_in_any(std::string_view text, std::string_view endings) {
  return std::ranges::any_of(split(endings, ' '),
                             [&](std::string_view end) { return text.ends_with(end); });
}

bool is_heading(std::string_view line) {
  const bool all_bold = line.starts_with("**") && line.find("**", 2) == line.size() - 2 &&
                        !line.ends_with(".**") && std::ranges::none_of(line, is_digit);
  return all_bold || (line.starts_with('#') && line.find_first_not_of('#') == line.find(' '));
}

// "According to [1], ..." would not read without its marker.
bool needs_an_object(std::string_view words) {
  const std::string last = ascii_lower(words.substr(words.find_last_of(" (") + 1));
  return words.ends_with('(') || words.ends_with('[') || words.ends_with("[!") ||
         is_one_of(last,
                   "to in see from per by of and excerpt excerpts source sources note notes "
                   "source: sources:");
}

std::set<int> numbers_of(const Claim& claim) {
  std::set<int> numbers;
  for (const auto& sentence : claim.verdict.sentences)
    numbers.insert(static_cast<int>(sentence.source) + 1);
  return numbers;
}

bool is_covered(const Claim& claim, const std::vector<int>& markers) {
  return std::ranges::any_of(numbers_of(claim),
                             [&](int number) { return std::ranges::contains(markers, number); });
}

}  // namespace

CitedText::CitedText(const Support& support, std::function<void(std::string_view)> on_text)
    : support_(support),
      on_text_(std::move(on_text)),
      reader_({.on_text =
                   [this](std::string_view text, bool is_code) {
                     for (const char c : text) take_character(c, is_code);
                   },
               .on_marker = [this](const std::vector<int>& numbers) { take_marker(numbers); },
               .is_quoted = [this](std::string_view word) { return support_.quotes(word); },
               .flag = "(!)"}) {}

void CitedText::feed(std::string_view piece) {
  reader_.feed(piece);
  pass_on();
}

void CitedText::finish() {
  reader_.finish();
  end_sentence();
  while (text_.size() > passed_on_ && is_space(text_.back())) text_.pop_back();
  pass_on();
}

void CitedText::pass_on() {
  if (passed_on_ < text_.size()) on_text_(std::string_view(text_).substr(passed_on_));
  passed_on_ = text_.size();
}

bool CitedText::is_row() const { return sentence_.words.starts_with('|'); }

bool CitedText::is_over(char next) const {
  const Sentence& now = sentence_;
  if (now.tail.contains('\n')) return true;
  if (is_row() || now.in_code_block) return false;
  const std::string_view held = trim(now.tail);
  // This is asked for every character, and a model may repeat one mark without end.
  constexpr std::size_t kLookBack = 200;
  const std::string_view all = now.words;
  const std::string_view words =
      all.size() > kLookBack ? all.substr(all.size() - kLookBack) : without_lead(all);
  const std::string_view ending =
      without_closers(held).empty() ? without_closers(words) : without_closers(held);
  if (ends_in_any(ending, "。 ！ ？")) return true;
  const bool has_gap = !now.tail.empty() && is_space(now.tail.back());
  if (!has_gap || !ends_in_any(ending, ". ! ? ؟ ।")) return false;
  if (now.marker_in_tail) return true;
  // Nor does the day in "3. März" end a sentence.
  const std::string_view last = ending.substr(ending.rfind(' ') + 1);
  const bool is_day =
      last.size() <= 3 && is_digit(last[0]) && language_of(words) == Language::other_latin;
  return !is_lower(next) && !is_day && !ends_in_abbreviation(ending) &&
         !(last == "No." && is_digit(next));
}

void CitedText::take_character(char c, bool is_code) {
  Sentence& now = sentence_;
  if (is_space(c)) {
    if (!text_.empty() || now.marker_in_tail) now.tail += c;
    return;
  }
  const bool on_same_line = !now.tail.contains('\n');
  // What may yet turn out to close the sentence is held, so that markers can go before it.
  const bool follows_marker =
      now.marker_in_tail && (now.tail.empty() || !is_space(now.tail.back()));
  const bool may_close = (c == '|' && is_row()) ||
                         (follows_marker && (std::string_view(".!?,;:\"')*_").contains(c) ||
                                             std::string_view("。").starts_with(now.tail + c)));
  if (may_close && on_same_line && !is_code) {
    now.tail += c;
    return;
  }
  const bool mid_character = (static_cast<unsigned char>(c) & 0xC0U) == 0x80;
  if (!mid_character && is_over(c)) end_sentence();
  go_on(c);
  // A marker after a line of a code block would become part of the code.
  if (is_code && reader_.in_code_block()) now.in_code_block = true;
  if (now.words.empty()) now.start = text_.size();
  text_ += c;
  now.words += c;
}

// The sentence has more words, so what was held is let go.
void CitedText::go_on(char next) {
  Sentence& now = sentence_;
  if (now.marker_in_tail) {
    const bool opens = without_lead(now.words).empty();
    if (opens ? is_lower(next) : needs_an_object(now.words) || now.before_marker.contains('|')) {
      text_ += now.before_marker + markers(std::exchange(now.waiting, {}));
      now.words += now.before_marker;
    } else if (opens || now.tail.empty()) {
      now.tail = now.before_marker;
    }
  }
  text_ += now.tail;
  if (!now.words.empty()) now.words += now.tail;
  now.tail.clear();
  now.before_marker.clear();
  now.marker_in_tail = false;
}

void CitedText::take_marker(const std::vector<int>& numbers) {
  Sentence& now = sentence_;
  if (now.tail.contains('\n')) end_sentence();
  // In "[1], [2]" and "[1]. [2]" the markers go together, where the first is.
  if (now.marker_in_tail && is_one_of(trim(now.tail), ", ;")) now.tail.clear();
  if (!now.marker_in_tail) {
    now.before_marker = std::exchange(now.tail, {});
    if (now.before_marker.empty() && !text_.empty() && is_alnum(text_.back()))
      now.before_marker = " ";
  }
  while (!now.tail.empty() && is_space(now.tail.back())) now.tail.pop_back();
  now.marker_in_tail = true;
  for (const int number : numbers) {
    if (!std::ranges::contains(now.numbers, number)) now.numbers.push_back(number);
    if (!std::ranges::contains(now.waiting, number)) now.waiting.push_back(number);
  }
}

std::string CitedText::markers(const std::vector<int>& numbers) {
  std::string text;
  for (const int number : numbers) {
    const bool was_read = number >= 1 && std::cmp_less_equal(number, support_.source_count());
    (was_read ? cited_ : invented_).insert(number);
    text += was_read ? formatted("[{}]", number) : "[?]";
  }
  return text;
}

Verdict CitedText::check(std::string_view words) {
  if (!is_row()) table_header_.clear();
  if (is_row() && table_header_.empty()) return table_header_ = words, Verdict();
  const bool leads_in = ends_in_any(without_closers(words), ": ： ? ？ ؟");
  const bool is_frame = leads_in || is_heading(sentence_.words);
  if (sentence_.in_code_block || words.starts_with("$$") || (is_frame && sentence_.numbers.empty()))
    return {};
  std::vector<std::size_t> sources;
  for (const int number : sentence_.numbers) {
    if (number >= 1 && std::cmp_less_equal(number, support_.source_count()))
      sources.push_back(number - 1);
  }
  Verdict verdict = support_.check(words, sources, table_header_);
  // A marker must not vouch for a fault just because it is in bold, or before a colon.
  if (is_frame && verdict.kind != Kind::contradicted) return {};
  if (verdict.kind == Kind::plausible && !sources.empty()) verdict.kind = Kind::supported;
  return verdict;
}

// The markers that are still to be written.
std::vector<int> CitedText::numbers_for(const Claim& claim) const {
  const Sentence& now = sentence_;
  std::set<int> right = numbers_of(claim);
  if (claim.verdict.kind != Kind::supported || right.empty()) return now.waiting;
  for (const Claim& earlier : uncovered_) {
    if (is_covered(earlier, now.numbers)) right.insert_range(numbers_of(earlier));
  }
  // Those that stand in the sentence already are not repeated.
  std::erase_if(right, [&](int number) {
    return std::ranges::contains(now.numbers, number) &&
           !std::ranges::contains(now.waiting, number);
  });
  return {right.begin(), right.end()};
}

void CitedText::record(Claim claim) {
  for (Claim& earlier : uncovered_) {
    if (!is_covered(earlier, sentence_.numbers)) continue;
    const auto place = std::ranges::upper_bound(claims_, earlier.start, {}, &Claim::start);
    claims_.insert(place, std::move(earlier));
  }
  const Kind kind = claim.verdict.kind;
  if (!sentence_.numbers.empty()) uncovered_.clear();
  declines_ = declines_ || kind == Kind::declines;
  if (kind == Kind::plausible) {
    uncovered_.push_back(std::move(claim));
  } else if (kind != Kind::no_claim && kind != Kind::declines) {
    claims_.push_back(std::move(claim));
  }
  if (std::ranges::count(sentence_.tail, '\n') > 1) uncovered_.clear();
}

void CitedText::end_sentence() {
  Sentence& now = sentence_;
  // What stands after a row's last cell would not be drawn.
  if (now.before_marker.contains('|') && !now.tail.contains('|')) {
    now.tail.insert(0, " |");
    now.before_marker = " ";
  }
  const std::string_view own = without_lead(now.words);
  const std::string words = collapse_spaces(std::string(own) + now.tail);
  Claim claim{words, check(words), now.start + now.words.size() - own.size()};
  const std::string marks =
      markers(numbers_for(claim)) + std::string(claim.is_supported() ? "" : kFlag);
  if (!marks.empty()) {
    const bool needs_no_space = text_.empty() || ends_in_any(text_, "。 ！ ？");
    text_ += now.marker_in_tail ? now.before_marker : needs_no_space ? "" : " ";
    text_ += marks;
  }
  text_ += now.tail;
  claim.end = text_.find_last_not_of(" \t\r\n") + 1;
  record(std::move(claim));
  now = {};
}

}  // namespace ibid::claims
