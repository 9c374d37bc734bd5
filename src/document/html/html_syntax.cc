#include "document/html/html_syntax.h"

#include <unicode/unistr.h>

#include <charconv>
#include <unordered_map>
#include <unordered_set>

#include "base/text.h"

namespace ibid {
namespace {

std::unordered_set<std::string_view> set_of(std::string_view words) {
  const std::vector<std::string_view> list = split(words, ' ');
  return {list.begin(), list.end()};
}

bool has_scheme(std::string_view address) {
  const auto end = std::ranges::find_if_not(
      address, [](char c) { return is_alnum(c) || c == '+' || c == '-' || c == '.'; });
  return address.starts_with("//") ||
         (end != address.begin() && end != address.end() && *end == ':');
}

std::string without_backslashes(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\\' && at + 1 < text.size() && !is_alnum(text[at + 1])) ++at;
    plain += text[at];
  }
  return plain;
}

}  // namespace

bool is_block_element(std::string_view name) {
  static const auto names = set_of(
      "address article aside base basefont blockquote body caption center col colgroup dd details "
      "dialog dir div dl dt fieldset figcaption figure footer form frame frameset h1 h2 h3 h4 h5 "
      "h6 head header hr html iframe legend li link main menu menuitem nav noframes ol optgroup "
      "option p param pre search section summary table tbody td tfoot th thead title tr track ul");
  return names.contains(name);
}

bool is_inline_element(std::string_view name) {
  static const auto names = set_of(
      "a abbr audio b big br cite code del dfn em font i img ins kbd mark picture q s samp small "
      "source span strike strong sub sup time tt u var video wbr");
  return names.contains(name);
}

std::string tag_name(std::string_view text) {
  if (!text.starts_with('<')) return {};
  text.remove_prefix(text.starts_with("</") ? 2 : 1);
  std::size_t end = 0;
  while (end < text.size() && (is_alnum(text[end]) || text[end] == '-')) ++end;
  if (end == 0 || is_digit(text[0]) || text[0] == '-') return {};
  const std::string_view rest = text.substr(end);
  const bool ends = rest.empty() || is_space(rest[0]) || rest[0] == '>' || rest.starts_with("/>");
  return ends ? ascii_lower(text.substr(0, end)) : "";
}

Offset tag_length(std::string_view text) {
  char quote = 0;
  for (Offset at = 1; at < text.size(); ++at) {
    const char c = text[at];
    if (quote != 0) {
      if (c == quote) quote = 0;
    } else if (c == '"' || c == '\'') {
      quote = c;
    } else if (c == '>') {
      return at + 1;
    } else if (c == '<') {
      break;
    }
  }
  return 0;
}

std::optional<std::string_view> attribute_in(std::string_view tag, std::string_view name) {
  for (std::size_t equals = tag.find('='); equals != std::string_view::npos;
       equals = tag.find('=')) {
    const std::string_view before = trim(tag.substr(0, equals));
    const std::string_view key = before.substr(before.find_last_of(" \t\r\n\"'") + 1);
    tag.remove_prefix(std::min(tag.find_first_not_of(" \t\r\n", equals + 1), tag.size()));
    const bool quoted = tag.starts_with('"') || tag.starts_with('\'');
    const std::string_view value = quoted ? tag.substr(1, tag.find(tag[0], 1) - 1)
                                          : tag.substr(0, tag.find_first_of(" \t\r\n>"));
    if (std::ranges::equal(key, name, {}, to_lower)) return value;
    tag.remove_prefix(value.size() + (quoted ? 1 : 0));
  }
  return std::nullopt;
}

std::optional<std::string_view> written_attribute(std::string_view tag, std::string_view name) {
  const auto past = [&](std::size_t found) { return std::min(found, tag.size()); };
  for (std::size_t at = past(tag.find_first_of(" \t\r\n")); at < tag.size();) {
    const std::size_t start = past(tag.find_first_not_of(" \t\r\n/>", at));
    at = past(tag.find_first_of(" \t\r\n/>=", start + 1));
    const std::string_view key = tag.substr(start, at - start);
    if (const std::size_t equals = past(tag.find_first_not_of(" \t\r\n", at));
        tag.substr(equals).starts_with('=')) {
      at = past(tag.find_first_not_of(" \t\r\n", equals + 1));
      const bool quoted = at < tag.size() && (tag[at] == '"' || tag[at] == '\'');
      at = quoted ? past(past(tag.find(tag[at], at + 1)) + 1)
                  : past(tag.find_first_of(" \t\r\n>", at));
    }
    if (std::ranges::equal(key, name, {}, to_lower)) return tag.substr(start, at - start);
  }
  return std::nullopt;
}

std::optional<Markup> entity_at(std::string_view text, Offset at) {
  static const std::unordered_map<std::string_view, std::string_view> named = {
      {"amp", "&"},   {"lt", "<"},    {"gt", ">"},     {"quot", "\""}, {"apos", "'"},
      {"nbsp", " "},  {"mdash", "—"}, {"ndash", "–"},  {"copy", "©"},  {"reg", "®"},
      {"times", "×"}, {"deg", "°"},   {"hellip", "…"}, {"rarr", "→"},  {"larr", "←"},
      {"lsquo", "‘"}, {"rsquo", "’"}, {"ldquo", "“"},  {"rdquo", "”"}, {"euro", "€"}};
  constexpr std::size_t kLongestEntity = 10;
  const std::size_t length = text.substr(at + 1, kLongestEntity).find(';');
  if (length == std::string_view::npos) return std::nullopt;
  const std::string_view name = text.substr(at + 1, length);
  const Range range{at, static_cast<Offset>(at + length + 2)};
  if (const auto found = named.find(name); found != named.end()) {
    return shown_as(range, found->second);
  }
  if (!name.starts_with('#') || length < 2) return std::nullopt;
  const bool hexadecimal = to_lower(name[1]) == 'x';
  UChar32 c = 0;
  const char* end = name.data() + length;
  const auto read =
      std::from_chars(name.data() + (hexadecimal ? 2 : 1), end, c, hexadecimal ? 16 : 10);
  if (read.ptr != end || c < ' ') return std::nullopt;
  std::string shown;
  return shown_as(range, icu::UnicodeString(c).toUTF8String(shown));
}

std::optional<Link> link_in_tag(const Document& document, Range tag) {
  const std::string name = tag_name(document.slice(tag));
  if (name != "a" && name != "img") return std::nullopt;
  const auto address = attribute_in(document.slice(tag), name == "a" ? "href" : "src");
  if (!address || address->empty() || address->starts_with("data:")) return std::nullopt;
  Link link = link_to(document, range_of(document, *address));
  link.syntax = Link::Syntax::html;
  link.embed = name == "img";
  link.range = tag;
  return link;
}

Link link_to(const Document& document, Range address) {
  Link link{.syntax = Link::Syntax::markdown, .range = address, .target_range = address};
  const std::string_view written = document.slice(address);
  link.external = has_scheme(written);
  if (link.external) {
    link.target = written;
    return link;
  }
  const std::string_view target = written.substr(0, written.find('#'));
  link.target_range = range_of(document, target);
  link.target = percent_decoded(target.contains('\\') ? without_backslashes(target) : target);
  if (target.size() < written.size()) {
    link.heading = percent_decoded(written.substr(target.size() + 1));
    if (link.heading.starts_with('^')) link.block = std::exchange(link.heading, {}).substr(1);
  }
  return link;
}

}  // namespace ibid
