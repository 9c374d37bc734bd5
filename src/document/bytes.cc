#include "document/bytes.h"

#include <unicode/ucsdet.h>
#include <unicode/unistr.h>

#include "base/error.h"
#include "base/text.h"
#include "document/scanning.h"

namespace ibid {
namespace {

void refuse_binary(std::string_view bytes) {
  const std::string_view sample = bytes.substr(0, 4096);
  const std::size_t controls = std::ranges::count_if(sample, [](char c) {
    return static_cast<unsigned char>(c) < ' ' && !is_space(c) && c != '\x1B';
  });
  if (bytes.contains('\0') || controls > 2 + sample.size() / 20) {
    fail(Fault::damaged, "it is binary, not text");
  }
}

std::string to_utf8(const std::string& bytes) {
  const auto size = static_cast<int>(bytes.size());
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
  ucsdet_setText(detector.getAlias(), bytes.data(), size, &status);
  const UCharsetMatch* match = ucsdet_detect(detector.getAlias(), &status);
  const icu::UnicodeString text(bytes.data(), size,
                                match ? ucsdet_getName(match, &status) : "cp1252");
  if (text.isBogus()) fail(Fault::damaged, "its encoding is not known; save it as UTF-8");
  std::string utf8;
  return text.toUTF8String(utf8);
}

bool in_base64(char c) { return is_alnum(c) || c == '+' || c == '/' || c == '='; }

constexpr std::size_t kShortestLine = 60;

// Follows the data over line ends where it is wrapped, as in mail and certificates.
std::size_t base64_end(std::string_view text, std::size_t start) {
  constexpr std::size_t kLongestLine = 80;
  const auto run_end = [&](std::size_t at) {
    while (at < text.size() && in_base64(text[at])) ++at;
    return at;
  };
  std::size_t end = run_end(start);
  while (end - start >= kShortestLine && end - start <= kLongestLine && end < text.size() &&
         is_line_end(text[end]) && text[end - 1] != '=') {
    start = end + (text.substr(end).starts_with("\r\n") ? 2 : 1);
    while (start < text.size() && is_blank(text[start])) ++start;
    const std::size_t next = run_end(start);
    if (next == start || (next < text.size() && is_blank(text[next]))) break;
    end = next;
  }
  return end;
}

}  // namespace

void decode(std::string bytes, Document& document) {
  const bool wide = bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
  if (!wide) refuse_binary(bytes);
  document.transcoded = !is_utf8(bytes);
  document.text = document.transcoded ? to_utf8(bytes) : std::move(bytes);
  if (wide) refuse_binary(document.text);
}

std::vector<Markup> find_encoded_data(std::string_view text) {
  constexpr std::size_t kShortestUnlabelled = 256;
  std::vector<Markup> found;
  for (std::size_t start = 0; start + kShortestLine <= text.size();) {
    // Looking from the far end passes over prose in long steps.
    std::size_t at = start + kShortestLine;
    while (at > start && in_base64(text[at - 1])) --at;
    if (at > start) {
      start = at;
      continue;
    }
    const std::size_t end = base64_end(text, start);
    const std::string_view run = text.substr(start, end - start);
    if (text.substr(0, start).ends_with("base64,") ||
        (run.size() >= kShortestUnlabelled && std::ranges::any_of(run, is_upper) &&
         std::ranges::any_of(run, is_lower))) {
      found.push_back({{static_cast<Offset>(start), static_cast<Offset>(end)}});
    }
    start = end;
  }
  return found;
}

}  // namespace ibid
