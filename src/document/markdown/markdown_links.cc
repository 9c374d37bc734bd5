#include "document/markdown/markdown_links.h"

#include "base/text.h"

namespace ibid {
namespace {

constexpr auto kNone = std::string_view::npos;

// Obsidian reads `![[a.png|300x200]]` as a size.
bool is_size(std::string_view label) { return label.find_first_not_of("0123456789x") == kNone; }

std::size_t skip_spaces(std::string_view text, std::size_t at) {
  while (at < text.size() && is_space(text[at])) ++at;
  return at;
}

// Where an address without angle brackets ends: at a space, or at a bracket that it did not open.
std::size_t address_end(std::string_view text, std::size_t at) {
  constexpr int kDeepestBrackets = 8;
  for (int depth = 0; at < text.size() && !is_space(text[at]); ++at) {
    if (text[at] == '\\' && at + 1 < text.size()) {
      ++at;
    } else if (text[at] == '(' ? ++depth > kDeepestBrackets : text[at] == ')' && --depth < 0) {
      break;
    }
  }
  return at;
}

}  // namespace

std::optional<WikiLink> wiki_link(std::string_view text) {
  if (!text.starts_with("[[") || text.starts_with("[[[")) return std::nullopt;
  std::size_t end = 2;
  for (; !text.substr(end).starts_with("]]"); ++end) {
    if (end == text.size() || is_line_end(text[end]) || text.substr(end).starts_with("[[")) {
      return std::nullopt;
    }
  }
  WikiLink link{.whole = text.substr(0, end + 2)};
  std::string_view inner = text.substr(2, end - 2);
  if (const std::size_t bar = inner.find('|'); bar != kNone) {
    link.label = trim(inner.substr(bar + 1));
    inner = inner.substr(0, bar);
    if (inner.ends_with('\\')) inner.remove_suffix(1);  // In a table the bar is escaped.
  }
  if (const std::size_t caret = inner.find("#^"); caret != kNone) {
    link.block = trim(inner.substr(caret + 2));
    inner = inner.substr(0, caret);
  }
  if (trim(inner).empty() && link.block.empty()) return std::nullopt;
  // The sign in `[[C#]]` starts no heading.
  const std::size_t hash = inner.ends_with('#') ? kNone : inner.find('#');
  link.target = trim(inner.substr(0, hash));
  if (hash != kNone) link.heading = trim(inner.substr(hash + 1));
  link.shown = link.target.empty() && hash != kNone ? link.heading : trim(inner);
  if (!link.label.empty() && !(link.target.contains('.') && is_size(link.label))) {
    link.shown = link.label;
  }
  return link;
}

std::optional<Destination> link_destination(std::string_view text) {
  if (!text.starts_with('(')) return std::nullopt;
  std::size_t at = skip_spaces(text, 1);
  std::string_view address;
  if (text.substr(at).starts_with('<')) {
    const std::size_t close = text.find_first_of("<>\r\n", at + 1);
    if (close == kNone || text[close] != '>') return std::nullopt;
    address = text.substr(at + 1, close - at - 1);
    at = close + 1;
  } else {
    const auto page = wiki_link(text.substr(at));
    address = page ? page->whole : text.substr(at, address_end(text, at) - at);
    at += address.size();
  }
  at = skip_spaces(text, at);
  if (at < text.size() && (text[at] == '"' || text[at] == '\'')) {
    const char quote = text[at];
    for (++at; at < text.size() && (text[at] != quote || text[at - 1] == '\\');) ++at;
    at = skip_spaces(text, at + 1);
  }
  if (at >= text.size() || text[at] != ')') return std::nullopt;
  return Destination{text.substr(0, at + 1), address};
}

std::string_view bare_address(std::string_view text) {
  std::size_t end = 0;
  for (int depth = 0; end < text.size(); ++end) {
    const char c = text[end];
    if (is_space(c) || std::string_view("<>\"`]|").contains(c)) break;
    if (c == '(') ++depth;
    if (c == ')' && --depth < 0) break;
    if (!is_ascii(c) &&
        (text.substr(end).starts_with("。") || text.substr(end).starts_with("，"))) {
      break;
    }
  }
  return text.substr(0, text.substr(0, end).find_last_not_of(".,;:!?*_~'}") + 1);
}

std::string_view name_in(std::string_view value) {
  const auto link = wiki_link(value);
  return link && link->whole.size() == value.size() ? file_name(link->target) : value;
}

}  // namespace ibid
