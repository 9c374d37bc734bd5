#include "document/sentences.h"

#include <unicode/brkiter.h>
#include <unicode/utext.h>

#include <memory>

#include "base/error.h"
#include "base/text.h"
#include "document/dates/dates.h"
#include "document/readable.h"
#include "document/scanning.h"

namespace ibid {
namespace {

// ICU also breaks inside `a?b`, after "Dr." and after the day in "3. März".
bool is_real_break(std::string_view before, std::string_view after) {
  if (after.empty()) return true;
  if (is_ascii(before.back()) && before.back() != ' ' && is_ascii(after[0])) return false;
  before = trim(before);
  if (before.size() > 1 && before.ends_with('.') && is_digit(before[before.size() - 2])) {
    const std::size_t number = before.rfind(' ') + 1;
    const std::string_view onward(before.begin() + number, after.end());
    const bool is_day = before.size() - number <= 3 &&
                        month_named(after.substr(0, after.find_first_of(" ,.;"))) != 0;
    if (number == 0 || is_day ||
        date_at(onward, 0).value_or(WrittenDate{}).end > before.size() - number) {
      return false;
    }
  }
  return !ends_in_abbreviation(before);
}

std::vector<std::size_t> unicode_breaks(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  thread_local const std::unique_ptr<icu::BreakIterator> breaker(
      icu::BreakIterator::createSentenceInstance(icu::Locale::getRoot(), status));
  if (!breaker) fail(Fault::io, "Unicode's rules for sentences are missing");
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the size is passed.
  UText* const opened = utext_openUTF8(nullptr, text.data(), std::ssize(text), &status);
  const icu::LocalUTextPointer view(opened);
  breaker->setText(view.getAlias(), status);
  std::vector<std::size_t> breaks;
  for (int at = breaker->next(); at != icu::BreakIterator::DONE; at = breaker->next()) {
    breaks.push_back(at);
  }
  return breaks;
}

bool starts_with_thai(std::string_view text) {
  return text.starts_with("\xE0\xB8") || text.starts_with("\xE0\xB9");
}

// Where each sentence of the readable text ends.
std::vector<std::size_t> sentence_ends(std::string_view text) {
  // Thai ends a sentence with a space, but has spaces between clauses too.
  constexpr std::size_t kShortestThaiSentence = 180;
  constexpr std::size_t kLookBack = 40;
  std::vector<std::size_t> ends;
  std::size_t start = 0;
  std::size_t at = 0;
  bool in_code = false;
  const std::size_t last_backtick = text.rfind('`');
  for (const std::size_t end : unicode_breaks(text)) {
    for (; at < end; ++at) {
      if (text[at] == '`') in_code = !in_code && at < last_backtick;
      if (text[at] == ' ' && at >= start + kShortestThaiSentence &&
          starts_with_thai(text.substr(at - 3)) && starts_with_thai(text.substr(at + 1))) {
        ends.push_back(start = at + 1);
      }
    }
    const std::size_t from = std::max(start, end - std::min(end, kLookBack));
    if (!in_code && is_real_break(text.substr(from, end - from), text.substr(end))) {
      ends.push_back(start = end);
    }
  }
  return ends;
}

// Takes in the marks that touch the sentence, so that `**Bold** words.` is quoted whole.
Range with_marks(const Document& document, Range sentence, Range limits) {
  const auto markup_at = [&](Offset at) { return overlapping(document.markup, {at, at + 1}); };
  while (sentence.start > limits.start && !is_space(document.text[sentence.start - 1])) {
    const auto markup = markup_at(sentence.start - 1);
    if (markup.empty() || markup[0].range.start < limits.start) break;
    sentence.start = markup[0].range.start;
  }
  while (sentence.end < limits.end && document.text[sentence.end] != '[') {
    const auto markup = markup_at(sentence.end);
    if (markup.empty() || markup[0].range.end > limits.end) break;
    sentence.end = markup[0].range.end;
  }
  return sentence;
}

void split_prose(const Document& document, const Block& block, Range part,
                 std::vector<Range>& units) {
  std::string text;
  std::vector<Range> sources;
  render(document, block, part, text, &sources);
  std::ranges::replace_if(text, is_space, ' ');
  std::size_t start = 0;
  for (const std::size_t end : sentence_ends(text)) {
    const std::string_view words = trim(std::string_view(text).substr(start, end - start));
    start = end;
    if (words.empty()) continue;
    const std::size_t first = words.data() - text.data();
    Range sentence =
        intersection({sources[first].start, sources[first + words.size() - 1].end}, part);
    if (document.format != Format::html) sentence = with_marks(document, sentence, part);
    if (sentence.size() > 0) units.push_back(sentence);
    part.start = sentence.end;
  }
}

void split_code(const Document& document, Range part, std::vector<Range>& units) {
  constexpr Offset kShortestRun = 120;
  constexpr Offset kLongestRun = 600;
  Offset size = 0;  // Of the last run, in which a line end counts once however it is written.
  bool after_blank = false;
  Lines lines(document.text, part);
  while (const auto line = lines.next()) {
    if (trimmed(document, *line).size() == 0) {
      after_blank = true;
      continue;
    }
    if (size == 0 || (after_blank && size >= kShortestRun) || size + line->size() > kLongestRun) {
      units.push_back(*line);
      size = 0;
    }
    units.back().end = line->end;
    size += line->size() + 1;
    after_blank = false;
  }
}

}  // namespace

bool ends_in_abbreviation(std::string_view text) {
  if (!text.ends_with('.')) return false;
  text.remove_suffix(1);
  const std::string_view word = text.substr(text.find_last_of(" (\"") + 1);
  return (word.size() == 1 && is_upper(word[0])) ||
         is_one_of(
             word,
             "Mr Mrs Ms Dr Prof St Jr Sr Mt Gen Rev Sen Capt Lt Col Sgt vs cf e.g E.g i.e I.e "
             "al approx ca Fig fig Figs Eq Vol vol pp Ch Sec Dept U.S U.K Ph.D Jan Feb Aug "
             "Sep Sept Oct Nov Dec z.B d.h bzw Nr Mme Sra");
}

void split_block(const Document& document, const Block& block, Range part,
                 std::vector<Range>& units) {
  if (block.kind == BlockKind::code) return split_code(document, part, units);
  split_prose(document, block, part, units);
}

std::vector<Range> sentences(const Document& document, const Passage& passage) {
  std::vector<Range> units;
  for (const Block& block : overlapping(document.blocks, passage.range)) {
    const Range part = intersection(block.content, passage.range);
    switch (block.kind) {
      case BlockKind::heading:
      case BlockKind::table_header:
      case BlockKind::hidden:
        break;
      case BlockKind::property:
      case BlockKind::table_row:
        if (!readable_text(document, part).empty()) units.push_back(part);
        break;
      default:
        split_block(document, block, part, units);
    }
  }
  return units;
}

}  // namespace ibid
