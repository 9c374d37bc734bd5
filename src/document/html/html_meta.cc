#include "document/html/html_meta.h"

#include "base/text.h"
#include "document/html/html_syntax.h"
#include "document/properties.h"

namespace ibid {

bool names_page_property(std::string_view name) {
  const std::string lower = ascii_lower(name);
  return !lower.empty() && !lower.contains(':') && !lower.starts_with("msapplication") &&
         !lower.starts_with("apple-") && !lower.starts_with("csrf") &&
         !lower.ends_with("verification") &&
         !is_one_of(lower,
                    "viewport generator robots googlebot referrer theme-color color-scheme "
                    "format-detection application-name mobile-web-app-capable");
}

void add_meta_property(Document& document, std::string_view tag) {
  const std::string name = html_unescaped(trim(attribute_in(tag, "name").value_or("")));
  const auto content = attribute_in(tag, "content");
  if (!content || !names_page_property(name)) return;
  Property& property = document.properties.emplace_back(
      name, std::vector<std::string>(), range_of(document, tag), range_of(document, *content));
  if (!trim(*content).empty()) property.values.push_back(html_unescaped(trim(*content)));
}

void interpret_page(Document& document) {
  for (Link& link : document.links) {
    link.property =
        html_unescaped(attribute_in(document.slice(link.range), kLinkTypeAttribute).value_or(""));
  }
  interpret_properties(document);
}

std::string html_unescaped(std::string_view html) {
  std::string text;
  for (Offset at = 0; at < html.size();) {
    const auto entity = html[at] == '&' ? entity_at(html, at) : std::nullopt;
    if (!entity) {
      text += html[at++];
      continue;
    }
    text.append(entity->shown.begin(), std::ranges::find(entity->shown, '\0'));
    at = entity->range.end;
  }
  return text;
}

}  // namespace ibid
