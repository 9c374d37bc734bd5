#include "edits/links_spelling.h"

#include <algorithm>

#include "base/format.h"
#include "base/text.h"
#include "document/html/html_syntax.h"

namespace ibid {
namespace {

using Kind = WrittenLink::Kind;

constexpr auto kNone = std::string_view::npos;

Kind kind_of(const Document& document, const Link& link) {
  if (link.syntax != Link::Syntax::wiki) return Kind::address;
  if (document.format == Format::canvas && link.range == link.target_range) return Kind::card;
  const bool is_file = document.slice(link.range).starts_with("[[file:") ||
                       link.target.starts_with("./") || link.target.starts_with("../");
  return document.format == Format::org && is_file ? Kind::path : Kind::name;
}

std::string without_entities(std::string_view text) {
  std::string plain;
  for (Offset at = 0; at < text.size();) {
    const auto entity = text[at] == '&' ? entity_at(text, at) : std::nullopt;
    if (!entity) {
      plain += text[at++];
      continue;
    }
    plain.append(entity->shown.begin(), std::ranges::find(entity->shown, '\0'));
    at = entity->range.end;
  }
  return plain;
}

void add_link(const Document& document, const Link& link, std::vector<WrittenLink>& links) {
  if (link.external || link.target.empty()) return;
  WrittenLink written{kind_of(document, link), link.target, link.target_range, link.range,
                      link.syntax == Link::Syntax::html};
  if (written.kind == Kind::address) {
    const std::size_t query = document.slice(written.range).find('?');
    // A mark that no `name=value` follows is part of the file's name.
    if (query != kNone && document.slice(written.range).find('=', query) != kNone) {
      written.range.end = written.range.start + query;
      written.target = link_to(document, written.range).target;
    }
    written.target = without_entities(written.target);
  }
  if (!written.target.empty()) links.push_back(std::move(written));
}

void add_tag(const Document& document, Range tag, std::vector<WrittenLink>& links) {
  for (const std::string_view name : {"href", "src", "poster", "data"}) {
    const auto address = attribute_in(document.slice(tag), name);
    if (!address || address->empty()) continue;
    Link link = link_to(document, range_of(document, *address));
    link.syntax = Link::Syntax::html;
    add_link(document, link, links);
  }
}

void add_page_tags(const Document& page, std::vector<WrittenLink>& links) {
  const std::string lower = ascii_lower(page.text);
  for (std::size_t at = lower.find('<'); at != kNone; at = lower.find('<', at)) {
    const std::string_view rest = std::string_view(lower).substr(at);
    const std::string name = tag_name(rest);
    const Offset length = name.empty() ? 0 : tag_length(rest);
    const auto start = static_cast<Offset>(at);
    if (length > 0) add_tag(page, {start, start + length}, links);
    at += std::max<Offset>(length, 1);
    if (rest.starts_with("<!--")) {
      at = lower.find("-->", at);
    } else if (!rest.starts_with("</") && is_one_of(name, "script style textarea")) {
      at = lower.find("</" + name, at);
    }
  }
}

bool has_encoded_letters(std::string_view written) {
  return std::ranges::count_if(percent_decoded(written), std::not_fn(is_ascii)) >
         std::ranges::count_if(written, std::not_fn(is_ascii));
}

bool has_balanced_brackets(std::string_view name) {
  int depth = 0;
  for (const char c : name) {
    if (c == '(') ++depth;
    if (c == ')' && --depth < 0) return false;
  }
  return depth == 0;
}

std::string as_address(const Document& document, const WrittenLink& link, std::string_view target) {
  const std::string_view written = document.slice(link.range);
  const bool angled = !link.in_tag && document.slice({0, link.range.start}).ends_with('<');
  const bool raw_spaces = written.contains(' ') || (angled && !written.contains("%20"));
  const bool raw_letters = !has_encoded_letters(written);
  const bool backslashes = written.contains("\\(") && document.format != Format::canvas;
  const bool in_front_matter = document.front_matter && document.front_matter->contains(link.range);
  const std::vector<std::string_view> old_names = split(written, '/');
  std::vector<std::string> names;
  for (const std::string_view name : split(target, '/')) {
    const auto kept = std::ranges::find(old_names, name, percent_decoded);
    std::string& spelled = names.emplace_back(kept != old_names.end() ? *kept : "");
    if (kept != old_names.end()) continue;
    const bool raw_brackets =
        angled || link.in_tag || (written.contains('(') && has_balanced_brackets(name));
    for (const char c : name) {
      const bool is_bracket = c == '(' || c == ')';
      const bool raw = is_alnum(c) || std::string_view("-._~,+@!=;").contains(c) ||
                       (c == ' ' && raw_spaces) || (!is_ascii(c) && raw_letters) ||
                       (c == '\'' && !link.in_tag && !in_front_matter) ||
                       (is_bracket && (raw_brackets || backslashes));
      if (is_bracket && backslashes) spelled += '\\';
      spelled += raw ? std::string(1, c) : formatted("%{:02X}", static_cast<unsigned char>(c));
    }
  }
  return join(names, "/");
}

std::string as_json(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (c == '"' || c == '\\') escaped += '\\';
    escaped += c;
  }
  return escaped;
}

}  // namespace

std::vector<WrittenLink> written_links(const Document& document) {
  std::vector<WrittenLink> links;
  if (document.format == Format::html) {
    add_page_tags(document, links);
  } else {
    for (const Link& link : document.links) add_link(document, link, links);
  }
  if (document.format == Format::markdown) {
    for (const Markup& markup : document.markup) {
      if (!tag_name(document.slice(markup.range)).empty()) add_tag(document, markup.range, links);
    }
  }
  const auto start = [](const WrittenLink& link) { return link.range.start; };
  std::ranges::stable_sort(links, {}, start);
  links.erase(std::ranges::unique(links, {}, start).begin(), links.end());
  return links;
}

Splice retargeted(const Document& document, const WrittenLink& link, std::string_view target) {
  const auto [start, end] = link.range;
  if (link.kind == Kind::address) return {start, end, as_address(document, link, target)};
  if (document.format == Format::canvas) return {start, end, as_json(target)};
  // YAML's quotes change where the name has one, since no reader of links undoes its escapes.
  const Range quoted{link.whole.start - 1, link.whole.end + 1};
  if (document.front_matter && document.front_matter->contains(link.whole)) {
    const char quote = document.text[quoted.start];
    if ((quote == '\'' || quote == '"') && document.text[link.whole.end] == quote &&
        target.contains(quote)) {
      return {quoted.start, quoted.end,
              formatted("{0}{1}{2}{3}{0}", quote == '"' ? '\'' : '"',
                        document.slice({link.whole.start, start}), target,
                        document.slice({end, link.whole.end}))};
    }
  }
  return {start, end, std::string(target)};
}

}  // namespace ibid
