#include "index/words.h"

#include <unicode/brkiter.h>
#include <unicode/uchar.h>
#include <unicode/uscript.h>
#include <unicode/utext.h>
#include <unicode/utf8.h>

#include <array>
#include <memory>

#include "base/error.h"
#include "base/text.h"

namespace ibid {
namespace {

// Longer runs of letters are data, which their start finds as well.
constexpr std::size_t kMaxWordBytes = 64;

enum class Script { none, spaced, mark, by_character, by_dictionary, emoji };

Script script_of(UChar32 c) {
  if (c < 0x80) return c > 0 && is_alnum(static_cast<char>(c)) ? Script::spaced : Script::none;
  const auto category = U_GET_GC_MASK(c);
  if ((category & U_GC_M_MASK) != 0 || c == 0xAD || c == 0x200C) return Script::mark;
  if ((category & (U_GC_L_MASK | U_GC_N_MASK)) == 0) {
    return u_hasBinaryProperty(c, UCHAR_EMOJI_PRESENTATION) ? Script::emoji : Script::none;
  }
  if (c < 0x0E00) return Script::spaced;
  if (u_getIntPropertyValue(c, UCHAR_LINE_BREAK) == U_LB_COMPLEX_CONTEXT) {
    return Script::by_dictionary;
  }
  for (const UScriptCode script :
       {USCRIPT_HAN, USCRIPT_HIRAGANA, USCRIPT_KATAKANA, USCRIPT_HANGUL}) {
    if (uscript_hasScript(c, script)) return Script::by_character;
  }
  return Script::spaced;
}

// Reads the character at `at` and steps over it.
Script next_script(std::string_view text, std::size_t& at) {
  UChar32 c = 0;
  // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): inside ICU's macro.
  U8_NEXT(text.data(), at, text.size(), c);
  return script_of(c);
}

std::size_t end_of_run(std::string_view text, std::size_t at, Script script) {
  for (std::size_t next = at; next < text.size(); at = next) {
    const Script found = next_script(text, next);
    if (found != script && found != Script::mark) break;
  }
  return at;
}

// What makes "C++" and "C#" words of their own.
std::string_view language_suffix(std::string_view word, std::string_view rest) {
  const std::size_t size = rest.starts_with("++") ? 2 : word.size() == 1 && rest.starts_with('#');
  const bool joined = size < rest.size() && (is_lower(rest[size]) || is_upper(rest[size]));
  return joined || is_digit(word.back()) ? "" : rest.substr(0, size);
}

enum AsciiClass : std::uint8_t { kLower = 1, kUpper = 2, kDigit = 4 };
constexpr auto kAsciiClasses = [] {
  std::array<std::uint8_t, 256> classes{};
  for (char c = 0; c < 127; ++c) {
    classes[c] = is_lower(c) ? kLower : is_upper(c) ? kUpper : is_digit(c) ? kDigit : 0;
  }
  return classes;
}();

std::uint8_t class_of(char c) { return kAsciiClasses[static_cast<unsigned char>(c)]; }

}  // namespace

void Words::clear() {
  letters_.clear();
  words_.clear();
  position_ = 0;
  length_ = 0;
}

void Words::append(std::string_view text) {
  // ASCII words, which are nearly all, then point into one lower-case copy.
  const std::size_t copy = letters_.size();
  letters_.resize_and_overwrite(copy + text.size(), [&](char* letters, std::size_t size) {
    for (std::size_t i = 0; i < text.size(); ++i) letters[copy + i] = to_lower(text[i]);
    return size;
  });
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t start = at;
    const std::uint8_t first = class_of(text[at]);
    if (first == 0 && is_ascii(text[at])) {
      ++at;
      continue;
    }
    std::uint8_t later = 0;
    if (first != 0) {
      for (++at; at < text.size() && class_of(text[at]) != 0; ++at) later |= class_of(text[at]);
      if (at == text.size() || is_ascii(text[at]) || end_of_run(text, at, Script::spaced) == at) {
        const std::string_view word = text.substr(start, at - start);
        if (at < text.size() && (text[at] == '+' || text[at] == '#')) {
          at += language_suffix(word, text.substr(at)).size();
        }
        add(copy + start, std::min(at - start, kMaxWordBytes), Word::Kind::whole);
        const bool plain = (later | first) == kDigit || (first != kDigit && later <= kLower);
        if (!plain && word.size() <= kMaxWordBytes) add_parts(word, copy + start);
        continue;
      }
    }
    at = start;
    const Script script = next_script(text, at);
    if (script == Script::none || script == Script::mark) continue;
    if (script != Script::emoji) at = end_of_run(text, at, script);
    const std::string_view run = text.substr(start, at - start);
    if (script == Script::by_character) {
      add_characters(run);
    } else if (script == Script::by_dictionary) {
      add_unspaced(run);
    } else {
      add_folded(run);
    }
  }
  ++position_;
}

void Words::add(std::size_t offset, std::size_t size, Word::Kind kind) {
  Word word{static_cast<std::uint32_t>(offset), static_cast<std::uint32_t>(size), 0, kind};
  if (word.takes_a_position()) {
    ++position_;
    ++length_;
  }
  word.position = position_;
  words_.push_back(word);
}

void Words::add_folded(std::string_view word) {
  const std::string folded = fold(clip(word, 4 * kMaxWordBytes));
  if (folded.empty()) return;
  add(letters_.size(), clip(folded, kMaxWordBytes).size(), Word::Kind::whole);
  letters_ += folded;
}

void Words::add_parts(std::string_view word, std::size_t offset) {
  const auto turns_numeric = [&](std::size_t i) {
    return is_digit(word[i - 1]) != is_digit(word[i]);
  };
  int turns = 0;
  for (std::size_t i = 1; i < word.size(); ++i) turns += turns_numeric(i) ? 1 : 0;
  if (turns > 2) return;  // A hash, whose pieces mean nothing.
  std::size_t start = 0;
  for (std::size_t i = 1; i <= word.size(); ++i) {
    const bool boundary = i == word.size() || turns_numeric(i) ||
                          (is_upper(word[i]) && (is_lower(word[i - 1]) ||
                                                 (i + 2 < word.size() && is_lower(word[i + 1]))));
    if (!boundary) continue;
    if (i - start > 1 && i - start < word.size()) add(offset + start, i - start, Word::Kind::part);
    start = i;
  }
}

void Words::add_characters(std::string_view run) {
  const std::size_t first = letters_.size();
  letters_ += fold(run);
  for (std::size_t at = first, previous = first; at < letters_.size();) {
    const std::size_t start = at;
    // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): inside ICU's macro.
    U8_FWD_1(letters_.data(), at, letters_.size());
    if (start != first) add(previous, at - previous, Word::Kind::pair);
    add(start, at - start, Word::Kind::character);
    previous = start;
  }
}

void Words::add_unspaced(std::string_view run) {
  UErrorCode status = U_ZERO_ERROR;
  thread_local const std::unique_ptr<icu::BreakIterator> breaks(
      icu::BreakIterator::createWordInstance(icu::Locale::getRoot(), status));
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the size is given.
  const icu::LocalUTextPointer text(utext_openUTF8(nullptr, run.data(), std::ssize(run), &status));
  if (U_FAILURE(status)) fail(Fault::io, "Unicode data is missing: {}", u_errorName(status));
  breaks->setText(text.getAlias(), status);
  for (int start = 0, end = 0; (end = breaks->next()) != icu::BreakIterator::DONE; start = end) {
    add_folded(run.substr(start, end - start));
  }
}

}  // namespace ibid
