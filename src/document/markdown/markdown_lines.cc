#include "document/markdown/markdown_lines.h"

#include "base/text.h"

namespace ibid {
namespace {

constexpr auto kNone = std::string_view::npos;

std::size_t cell_count(std::string_view row) {
  row = trim(row);
  std::size_t cells = 1;
  for (std::size_t at = 1; at + 1 < row.size(); ++at) {
    if (row[at] == '|' && row[at - 1] != '\\') ++cells;
  }
  return cells;
}

}  // namespace

Offset run_length(std::string_view text) {
  return text.empty() ? 0 : std::min(text.find_first_not_of(text[0]), text.size());
}

bool is_rule(std::string_view line) {
  const char mark = line[0];
  return (mark == '-' || mark == '*' || mark == '_') &&
         std::ranges::all_of(line, [&](char c) { return c == mark || is_blank(c); }) &&
         std::ranges::count(line, mark) >= 3;
}

int underline_level(std::string_view line) {
  if ((line[0] != '=' && line[0] != '-') || run_length(line) != trim(line).size()) return 0;
  return line[0] == '=' ? 1 : 2;
}

Offset list_marker_length(std::string_view line) {
  constexpr Offset kMostDigits = 9;
  Offset digits = 0;
  while (digits < line.size() && digits < kMostDigits && is_digit(line[digits])) ++digits;
  if (digits == line.size()) return 0;
  const char mark = line[digits];
  if (digits > 0 ? mark != '.' && mark != ')' : mark != '-' && mark != '*' && mark != '+') return 0;
  return digits + 1 == line.size() || is_blank(line[digits + 1]) ? digits + 1 : 0;
}

Offset fence_length(std::string_view line) {
  if (line[0] != '`' && line[0] != '~') return 0;
  const Offset length = run_length(line);
  return length < 3 || (line[0] == '`' && line.substr(length).contains('`')) ? 0 : length;
}

std::optional<HashHeading> hash_heading(std::string_view line) {
  const Offset level = line[0] == '#' ? run_length(line) : 0;
  if (level == 0 || level > 6 || (level < line.size() && !is_blank(line[level]))) {
    return std::nullopt;
  }
  std::string_view text = trim(trim(line).substr(level));
  const std::size_t closing = text.find_last_not_of('#') + 1;
  if (closing == 0 || is_blank(text[closing - 1])) text = trim(text.substr(0, closing));
  return HashHeading{static_cast<int>(level), text};
}

bool is_table_delimiter(std::string_view line, std::string_view header) {
  return (line[0] == '|' || line[0] == '-' || line[0] == ':') &&
         line.find_first_not_of("|-: \t") == kNone && line.contains('|') && line.contains('-') &&
         cell_count(line) == cell_count(header);
}

std::optional<LinkDefinition> link_definition(std::string_view line) {
  if (!line.starts_with('[') || line.starts_with("[^")) return std::nullopt;
  const std::size_t close = line.find_first_of("[]", 1);
  if (close == kNone || close == 1 || !line.substr(close).starts_with("]:")) return std::nullopt;
  const std::string_view rest = trim(line.substr(close + 2));
  const bool angled = rest.starts_with('<') && rest.contains('>');
  const std::string_view address =
      angled ? rest.substr(1, rest.find('>') - 1) : rest.substr(0, rest.find_first_of(" \t"));
  const std::string_view title = trim(rest.substr(address.size() + (angled ? 2 : 0)));
  const bool titled = title.size() >= 2 && std::string_view("\"'(").contains(title[0]) &&
                      title.back() == (title[0] == '(' ? ')' : title[0]);
  if (rest.empty() || (!title.empty() && !titled)) return std::nullopt;
  return LinkDefinition{line.substr(1, close - 1), address};
}

std::optional<Field> field_in(std::string_view text) {
  constexpr std::size_t kLongestName = 80;
  constexpr int kMostWords = 4;
  const std::size_t colon = text.substr(0, kLongestName).find(':');
  if (colon == kNone || !text.substr(colon).starts_with("::")) return std::nullopt;
  std::string_view name = text.substr(0, colon);
  const std::string_view value = text.substr(colon + 2);
  // Not `std::vector`.
  if (!value.empty() && !is_space(value[0]) && !is_digit(value[0]) && !value.starts_with("[[")) {
    return std::nullopt;
  }
  if (name.size() > 4 && name.starts_with("**") && name.ends_with("**")) {
    name = name.substr(2, name.size() - 4);
  }
  const auto in_name = [](char c) {
    return is_alnum(c) || !is_ascii(c) || std::string_view(" _-./?").contains(c);
  };
  if (trim(name).empty() || !std::ranges::all_of(name, in_name) ||
      std::ranges::count(name, ' ') >= kMostWords) {
    return std::nullopt;
  }
  return Field{trim(name), value};
}

bool is_bookkeeping(const Field& field) {
  if (field.name == "id") return is_uuid(trim(field.value));
  return field.name.starts_with("logseq.") ||
         is_one_of(field.name,
                   "collapsed heading background-color ls-type hl-page hl-color hl-type hl-stamp "
                   "query-table query-properties query-sort-by query-sort-desc card-repeats "
                   "card-last-interval card-ease-factor card-next-schedule card-last-reviewed "
                   "card-last-score");
}

bool is_uuid(std::string_view text) {
  return text.size() == 36 && text[8] == '-' &&
         text.find_first_not_of("0123456789abcdef-") == kNone;
}

}  // namespace ibid
