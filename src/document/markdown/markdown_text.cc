#include "document/markdown/markdown_text.h"

#include "base/format.h"
#include "base/text.h"
#include "document/markdown/markdown_links.h"
#include "document/scanning.h"

namespace ibid {
namespace {

// `line` is the line up to this character, without its indentation. At either end of the text,
// anything may be put next to it.
bool could_be_syntax(std::string_view line, char c, std::string_view after) {
  const char previous = line.empty() ? ' ' : line.back();
  const char next = after.empty() ? ' ' : after[0];
  constexpr std::size_t kLongestNumber = 9;
  switch (c) {
    case '_':
      return !is_alnum(previous) || !is_alnum(next);
    case '#':
    case '@':
    case '^':
      return !is_alnum(previous) || next == c;
    case '&':
      return is_alnum(next) || next == '#';
    case '-':
    case '+':
    case '>':
      return line.empty();
    case '.':
    case ')':
      return !line.empty() && line.size() <= kLongestNumber && is_space(next) &&
             std::ranges::all_of(line, is_digit);
    case '=':
    case '~':
      return line.empty() || previous == c || next == c;
    case '%':
    case ':':
    case '(':
      return previous == c || next == c;
    default:
      return std::string_view("\\`*[]<|$").contains(c);
  }
}

}  // namespace

std::string markdown_text(std::string_view text) {
  std::string markdown;
  std::size_t line = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    const std::string_view before = text.substr(line, at - line);
    if (text.substr(at).starts_with("://") &&
        (before.ends_with("http") || before.ends_with("https"))) {
      const std::string_view address = bare_address(text.substr(at));
      markdown += address;
      at += address.size() - 1;
      continue;
    }
    if (could_be_syntax(before, c, text.substr(at + 1))) markdown += '\\';
    markdown += c;
    if (is_line_end(c) || (before.empty() && is_blank(c))) line = at + 1;
  }
  return markdown;
}

std::string markdown_address(std::string_view address) {
  std::string markdown = "(";
  for (const char c : trim(address)) {
    if (is_space(c) || std::string_view("()<>|\\`").contains(c)) {
      markdown += formatted("%{:02X}", static_cast<int>(c));
    } else {
      markdown += c;
    }
  }
  return markdown + ')';
}

std::string markdown_table(const std::vector<std::vector<std::string>>& rows) {
  std::size_t columns = 1;
  for (const auto& row : rows) columns = std::max(columns, row.size());
  std::string table;
  for (const auto& row : rows) {
    const bool header = table.empty();
    table += header ? "|" : "\n|";
    for (std::size_t at = 0; at < columns; ++at) {
      table += at < row.size() ? " " + row[at] + " |" : " |";
    }
    if (!header) continue;
    table += "\n|";
    for (std::size_t at = 0; at < columns; ++at) table += "---|";
  }
  return table;
}

std::optional<std::string> raised_number(std::string_view text) {
  static const auto kRaised = split("⁰ ¹ ² ³ ⁴ ⁵ ⁶ ⁷ ⁸ ⁹", ' ');
  const std::string_view digits =
      text.substr(std::min(text.find_first_of("0123456789"), text.size()));
  const std::string_view sign = text.substr(0, text.size() - digits.size());
  if (digits.empty() || !std::ranges::all_of(digits, is_digit) ||
      (!sign.empty() && !is_one_of(sign, "- − –"))) {
    return std::nullopt;
  }
  std::string raised = sign.empty() ? "" : "⁻";
  for (const char digit : digits) raised += kRaised[digit - '0'];
  return raised;
}

}  // namespace ibid
