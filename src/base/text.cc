#include "base/text.h"

#include <unicode/normalizer2.h>
#include <unicode/unistr.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <ranges>

#include "base/error.h"

namespace ibid {
namespace {

bool is_accent(UChar32 c) {
  return (c >= 0x0300 && c <= 0x036F) ||                 // Latin, Greek, Cyrillic
         (c >= 0x0591 && c <= 0x05C7 && c != 0x05BE) ||  // Hebrew points
         (c >= 0x064B && c <= 0x065F) || c == 0x0670 ||  // Arabic vowels and hamza
         c == 0x0640;                                    // Arabic stretching
}

// Letters that people type without their stroke or dot, and that Unicode does not decompose.
UChar32 plain_letter(UChar32 c) {
  switch (c) {
    case U'ø':
      return 'o';
    case U'ł':
      return 'l';
    case U'đ':
      return 'd';
    case U'ı':
      return 'i';
    case U'ى':
      return U'ي';
    case U'ة':
      return U'ه';
    default:
      return c;
  }
}

}  // namespace

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::string ascii_lower(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), to_lower);
  return lower;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (const auto part : std::views::split(text, separator)) parts.emplace_back(part);
  return parts;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string joined;
  for (const std::string& part : parts) {
    if (&part != &parts.front()) joined += separator;
    joined += part;
  }
  return joined;
}

std::string collapse_spaces(std::string_view text) {
  std::string collapsed;
  collapsed.reserve(text.size());
  for (const char c : trim(text)) {
    if (!is_space(c)) {
      collapsed += c;
    } else if (collapsed.back() != ' ') {
      collapsed += ' ';
    }
  }
  return collapsed;
}

std::string_view clip(std::string_view text, std::size_t bytes) {
  if (text.size() <= bytes) return text;
  while (bytes > 0 && U8_IS_TRAIL(text[bytes])) --bytes;
  return text.substr(0, bytes);
}

std::string fold(std::string_view text) {
  if (std::ranges::all_of(text, is_ascii)) return ascii_lower(text);
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* caseless = icu::Normalizer2::getNFKCCasefoldInstance(status);
  const icu::Normalizer2* apart = icu::Normalizer2::getNFDInstance(status);
  if (U_FAILURE(status)) fail(Fault::io, "Unicode data is missing: {}", u_errorName(status));
  const icu::UnicodeString letters =
      apart->normalize(caseless->normalize(icu::UnicodeString::fromUTF8(text), status), status);
  icu::UnicodeString plain;
  for (int i = 0; i < letters.length(); i = letters.moveIndex32(i, 1)) {
    if (const UChar32 c = letters.char32At(i); !is_accent(c)) plain.append(plain_letter(c));
  }
  std::string folded;
  return caseless->normalize(plain, status).toUTF8String(folded);
}

std::string count_of(std::uint64_t count, std::string_view noun) {
  std::string digits = std::to_string(count);
  for (auto at = std::ssize(digits) - 3; at > 0; at -= 3) digits.insert(at, ",");
  return noun.empty() ? digits : formatted("{} {}{}", digits, noun, count == 1 ? "" : "s");
}

std::string size_text(std::uint64_t bytes) {
  const auto size = static_cast<double>(bytes);
  if (size >= 1e9) return formatted("{:.1f} GB", size / 1e9);
  if (size >= 1e6) return formatted("{:.0f} MB", size / 1e6);
  return formatted("{:.0f} kB", size / 1e3);
}

}  // namespace ibid
