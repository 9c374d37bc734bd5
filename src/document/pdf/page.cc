#include "document/pdf/page.h"

#include <unicode/normalizer2.h>
#include <unicode/ubidi.h>
#include <unicode/uchar.h>
#include <unicode/uscript.h>

#include <array>
#include <cmath>
#include <optional>

#include "base/text.h"
#include "document/pdf/page_text.h"
#include "document/scanning.h"

namespace ibid {
namespace {

std::string utf8_of(const icu::UnicodeString& text) {
  std::string utf8;
  return text.toUTF8String(utf8);
}

// Ligatures, the shapes of Arabic letters, and the radicals that some fonts give for ideographs.
bool is_glyph_form(UChar32 c) {
  return (c >= 0xFB00 && c <= 0xFDFF) || (c >= 0xFE70 && c <= 0xFEFC) ||
         (c >= 0x2E80 && c <= 0x2FDF);
}

std::optional<std::uint8_t> turns_of(const std::vector<PageWord>& line) {
  constexpr std::size_t kSurelyWide = 5;
  const Box& first = line.front().box;
  const float across = line.back().box.centre() - first.centre();
  const float down = line.back().box.middle() - first.middle();
  if (line.size() == 1) {
    if (line[0].text.size() < kSurelyWide) return {};
    if (first.height() > 3 * first.width())
      return is_unspaced(first_character(line[0].text)) ? 1 : 3;
    return first.width() > 1.5F * first.height() ? std::optional<std::uint8_t>(0) : std::nullopt;
  }
  if (std::abs(down) > 2 * std::abs(across)) return down > 0 ? 1 : 3;
  const bool from_right = std::ranges::any_of(line, [](const PageWord& word) {
    return direction_of(word.text) == Direction::right_to_left;
  });
  return across < 0 && !from_right ? 2 : 0;
}

Box upright(Box box, std::uint8_t turns, float width, float height) {
  for (; turns > 0; --turns) {
    box = {box.top, width - box.right, box.bottom, width - box.left};
    std::swap(width, height);
  }
  return box;
}

}  // namespace

void add_lines(Page& page, std::span<std::vector<PageWord>> lines) {
  std::array<std::size_t, 4> bytes{};
  for (const auto& line : lines) {
    if (line.empty()) continue;
    const auto turns = turns_of(line);
    if (!turns) continue;
    for (const PageWord& word : line) bytes[*turns] += word.text.size();
  }
  const auto usual = static_cast<std::uint8_t>(std::ranges::max_element(bytes) - bytes.begin());
  for (auto& line : lines) {
    if (line.empty()) continue;
    std::uint8_t turns = turns_of(line).value_or(usual);
    // A lone word does not show which of its ends is the start.
    if (line.size() == 1 && turns % 2 == usual % 2) turns = usual;
    for (PageWord& word : line) {
      const auto within = [](float fraction) { return std::clamp(fraction, 0.0F, 1.0F); };
      word.place = {within(word.box.left / page.width), within(word.box.top / page.height),
                    within(word.box.right / page.width), within(word.box.bottom / page.height)};
      word.box = upright(word.box, word.turns = turns, page.width, page.height);
      if (word.size <= 0) word.size = std::max(word.box.height(), 1.0F);
    }
    page.words.append_range(line);
  }
}

std::string plain_letters(std::string_view word) {
  if (std::ranges::all_of(word, [](char c) { return c > ' ' && c <= '~'; })) {
    return std::string(word);
  }
  constexpr UChar32 kSoftHyphen = 0xAD;
  UErrorCode status = U_ZERO_ERROR;
  const auto given = icu::UnicodeString::fromUTF8(word);
  icu::UnicodeString text;
  for (int at = 0; at < given.length(); at = given.moveIndex32(at, 1)) {
    const UChar32 c = given.char32At(at);
    if (is_glyph_form(c)) {
      text += icu::Normalizer2::getNFKCInstance(status)->normalize(c, status);
    } else if (c == kSoftHyphen || c == U'‐') {
      if (c != kSoftHyphen || at + 1 == given.length()) text += u'-';
    } else if (u_isUWhiteSpace(c)) {
      text += u' ';
    } else if (u_charType(c) == U_PRIVATE_USE_CHAR) {
      // Symbol fonts' bullets have no other code.
      if (given.countChar32() == 1) text += u'•';
    } else if (u_charType(c) != U_CONTROL_CHAR && !u_hasBinaryProperty(c, UCHAR_BIDI_CONTROL)) {
      text += c;
    }
  }
  return collapse_spaces(
      utf8_of(icu::Normalizer2::getNFCInstance(status)->normalize(text, status)));
}

std::string in_logical_order(std::string_view word) {
  if (direction_of(word) != Direction::right_to_left) return std::string(word);
  const auto shown = icu::UnicodeString::fromUTF8(word);
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUBiDiPointer bidi(ubidi_open());
  ubidi_setPara(bidi.getAlias(), shown.getBuffer(), shown.length(), UBIDI_RTL, nullptr, &status);
  const auto reordered = [&](std::uint16_t options) {
    icu::UnicodeString text;
    text.releaseBuffer(ubidi_writeReordered(bidi.getAlias(), text.getBuffer(shown.length()),
                                            shown.length(), options, &status));
    // The ligature of lam and alef gives its letters in logical order, so they are now swapped.
    // That shows only where no word is spelt so.
    for (const char16_t alef : std::u16string_view(u"اأإآ")) {
      text.findAndReplace(icu::UnicodeString(u'ا') + alef + u'ل', icu::UnicodeString(u"ال") + alef);
    }
    return utf8_of(text);
  };
  // Some programs give a bracket as it looks, and some as it was typed.
  std::string text = reordered(0);
  const std::size_t bracket = text.find_first_of("()[]");
  if (bracket == std::string::npos) return text;
  const bool opens = text[bracket] == '(' || text[bracket] == '[';
  return opens == has_letter(text.substr(bracket)) ? text : reordered(UBIDI_DO_MIRRORING);
}

Direction direction_of(std::string_view word) {
  Direction direction = Direction::neutral;
  for (Offset at = 0; at < word.size();) {
    const auto kind = u_charDirection(static_cast<UChar32>(next_character(word, at)));
    if (kind == U_RIGHT_TO_LEFT || kind == U_RIGHT_TO_LEFT_ARABIC) return Direction::right_to_left;
    if (kind == U_LEFT_TO_RIGHT) direction = Direction::left_to_right;
  }
  return direction;
}

char32_t first_character(std::string_view text) {
  Offset at = 0;
  return text.empty() ? 0 : next_character(text, at);
}

char32_t last_character(std::string_view text) {
  return text.empty() ? 0 : first_character(text.substr(clip(text, text.size() - 1).size()));
}

bool is_unspaced(char32_t character) {
  if (character < 0xE00) return false;
  if ((character >= 0x3000 && character <= 0x30FF) ||
      (character >= 0xFF01 && character <= 0xFF9F)) {
    return true;
  }
  UErrorCode status = U_ZERO_ERROR;
  return uscript_getScript(static_cast<UChar32>(character), &status) == USCRIPT_HAN;
}

bool has_letter(std::string_view text) { return direction_of(text) != Direction::neutral; }

bool starts_in_lower_case(std::string_view text) {
  return u_islower(static_cast<UChar32>(first_character(text))) != 0;
}

bool ends_sentence(std::string_view text) {
  char32_t last = 0;
  for (Offset at = 0; at < text.size();) {
    const char32_t c = next_character(text, at);
    if (!std::u32string_view(U"\"')]’”»」）").contains(c)) last = c;
  }
  return std::u32string_view(U".:!?。！？：؟").contains(last);
}

bool is_bullet(std::string_view word) {
  return is_one_of(word, "• ◦ ▪ ▫ ■ □ ● ○ ‣ ⁃ ∙ · ・ ► ▶ ➢ ✓ ∗ * - –");
}

bool is_item_label(std::string_view word) {
  const std::size_t size = word.size();
  if (word.starts_with('(') || word.starts_with('[')) word.remove_prefix(1);
  const bool closed = word.ends_with('.') || word.ends_with(')') || word.ends_with(']');
  if (closed) word.remove_suffix(1);
  if (word.empty() || size > 8) return false;
  if (!closed) {
    return word.contains('.') && word.find_first_not_of("0123456789.", 1) == std::string::npos;
  }
  return (word.size() <= 3 && std::ranges::all_of(word, is_digit)) ||
         (word.size() == 1 && is_alnum(word[0])) ||
         word.find_first_not_of("ivx") == std::string_view::npos;
}

}  // namespace ibid
