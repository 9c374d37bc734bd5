#include "inference/normalizer.h"

#include <unicode/brkiter.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <cstring>
#include <memory>
#include <optional>

#include "base/error.h"
#include "base/text.h"

namespace ibid {
namespace {

using Text = icu::UnicodeString;

void check(UErrorCode status) {
  if (U_FAILURE(status)) fail(Fault::io, "cannot read Unicode text: {}", u_errorName(status));
}

template <typename Visit>
void each_character(const Text& text, const Visit& visit) {
  for (int i = 0; i < text.length(); i = text.moveIndex32(i, 1)) visit(text.char32At(i));
}

std::string utf8(const Text& text) { return text.toUTF8String<std::string>(); }

bool is_in(UChar32 c, std::uint32_t categories) { return (U_GET_GC_MASK(c) & categories) != 0; }

// BERT's own list, which is not quite Unicode's.
bool is_ideograph(UChar32 c) {
  return (c >= 0x3400 && c <= 0x4DBF) || (c >= 0x4E00 && c <= 0x9FFF) ||
         (c >= 0xF900 && c <= 0xFAFF) || (c >= 0x20000 && c <= 0x2A6DF) ||
         (c >= 0x2A700 && c <= 0x2B81F) || (c >= 0x2B920 && c <= 0x2CEAF) ||
         (c >= 0x2F800 && c <= 0x2FA1F);
}

bool is_punctuation(UChar32 c) {
  return c < 0x7F ? c > ' ' && !is_alnum(static_cast<char>(c)) : is_in(c, U_GC_P_MASK);
}

bool is_invisible(UChar32 c) {
  return c == 0xFFFD || (c != '\t' && c != '\n' && c != '\r' &&
                         is_in(c, U_GC_CC_MASK | U_GC_CF_MASK | U_GC_CO_MASK));
}

Text normalize_for_bert(Text text, const Vocabulary::Header& rules) {
  if (rules.strip_accents) {
    UErrorCode status = U_ZERO_ERROR;
    const icu::Normalizer2* decomposer = icu::Normalizer2::getNFDInstance(status);
    check(status);
    text = decomposer->normalize(text, status);
    check(status);
  }
  Text result;
  each_character(text, [&](UChar32 c) {
    if ((rules.clean && is_invisible(c)) || (rules.strip_accents && is_in(c, U_GC_MN_MASK))) return;
    if (is_punctuation(c) || (rules.space_ideographs && is_ideograph(c))) {
      result.append(u' ').append(c).append(u' ');
    } else if (rules.lower_case && c == U'İ') {
      result.append(u"i\u0307");  // The one letter whose lower case is two characters.
    } else {
      result.append(rules.lower_case ? u_tolower(c) : c);
    }
  });
  return result;
}

// SentencePiece's rules: a size, a double-array trie of that size (as the Darts-clone library
// writes it), and the replacements, each ending in a zero byte.
class CharacterMap {
 public:
  explicit CharacterMap(std::string_view bytes) : bytes_(bytes) {}

  // The replacement for the shortest start of `key` that has one.
  std::optional<std::string_view> find(std::string_view key) const {
    std::size_t node = offset(unit(0));
    for (const unsigned char byte : key) {
      node ^= byte;
      const std::uint32_t entry = unit(node);
      if (byte == 0 || (entry & 0x800000FF) != byte) break;
      node ^= offset(entry);
      if ((entry & 0x100) == 0) continue;
      const std::size_t start = 4 + std::size_t{word(0)} + (unit(node) & 0x7FFFFFFF);
      const std::string_view rest = bytes_.substr(std::min(start, bytes_.size()));
      return rest.substr(0, rest.find('\0'));
    }
    return std::nullopt;
  }

 private:
  static std::size_t offset(std::uint32_t entry) { return (entry >> 10) << ((entry & 0x200) >> 6); }
  std::uint32_t unit(std::size_t index) const { return word(index + 1); }
  std::uint32_t word(std::size_t index) const {
    std::uint32_t value = 0;
    if (index < bytes_.size() / 4) std::memcpy(&value, bytes_.data() + 4 * index, 4);
    return value;
  }

  std::string_view bytes_;
};

// Like `tokenizers`, replaces a short grapheme whole and any other character by character.
Text normalize_for_sentence_piece(const Text& text, const CharacterMap& map) {
  constexpr std::size_t kShortGrapheme = 5;
  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<icu::BreakIterator> graphemes(
      icu::BreakIterator::createCharacterInstance(icu::Locale::getRoot(), status));
  check(status);
  graphemes->setText(text);
  std::string result;
  for (int start = 0, end = 0; (end = graphemes->next()) != icu::BreakIterator::DONE; start = end) {
    const Text grapheme = text.tempSubStringBetween(start, end);
    const std::string bytes = utf8(grapheme);
    if (const auto whole = bytes.size() <= kShortGrapheme ? map.find(bytes) : std::nullopt) {
      result += *whole;
      continue;
    }
    each_character(grapheme, [&](UChar32 c) {
      const std::string character = utf8(Text(c));
      result += map.find(character).value_or(character);
    });
  }
  return Text::fromUTF8(result);
}

}  // namespace

std::string normalize(std::string_view text, const Vocabulary& vocabulary) {
  const Text decoded = Text::fromUTF8(text);
  Text result =
      vocabulary.header().kind == Vocabulary::Kind::word_piece
          ? normalize_for_bert(decoded, vocabulary.header())
          : normalize_for_sentence_piece(decoded, CharacterMap(vocabulary.character_map()));
  for (int i = 0; i < result.length(); ++i) {
    if (u_isUWhiteSpace(result[i])) result.setCharAt(i, u' ');
  }
  return utf8(result);
}

}  // namespace ibid
