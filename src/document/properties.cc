#include "document/properties.h"

#include "base/text.h"
#include "document/markdown/markdown_links.h"
#include "document/scanning.h"

namespace ibid {
namespace {

// The parts between separators. Those in a link or in quotes do not count.
std::vector<std::string_view> items_in(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> items;
  std::size_t start = 0;
  bool quoted = false;
  for (std::size_t at = 0; at <= text.size(); ++at) {
    if (const auto link = wiki_link(text.substr(at))) at += link->whole.size();
    if (at < text.size() && text[at] == '"') quoted = !quoted;
    if (at < text.size() && (quoted || !separators.contains(text[at]))) continue;
    std::string_view item = trim(text.substr(start, at - start));
    if (item.size() > 1 && item.starts_with('"') && item.ends_with('"')) {
      item = item.substr(1, item.size() - 2);
    }
    if (!item.empty()) items.push_back(item);
    start = at + 1;
  }
  return items;
}

// A list may also be written as one text with separators.
std::vector<std::string_view> items_of(const Document& document, const Property& property,
                                       std::string_view separators = ",") {
  const std::string_view written = document.slice(property.value);
  const bool list = written.starts_with('-') || (written.starts_with('[') && !wiki_link(written));
  if (list || property.values.size() != 1) return {property.values.begin(), property.values.end()};
  return items_in(property.values[0], separators);
}

void add_mentions(const Document& document, const Property& property,
                  const std::vector<std::string_view>& items, std::vector<Mention>& mentions) {
  constexpr std::size_t kFarthestGap = 200;
  Range rest = property.value;
  for (const std::string_view item : items) {
    std::string_view name = item;
    if (name.starts_with('#')) name.remove_prefix(1);
    name = name_in(name);
    if (name.empty() || name.contains("{{") || name.contains("<%")) continue;
    // An item written with escapes is not found, and gets the place where it was looked for.
    const std::size_t at = document.slice(rest).substr(0, item.size() + kFarthestGap).find(item);
    Range range{rest.start, rest.start};
    if (at != std::string_view::npos) {
      range = range_of(document, document.slice(rest).substr(at, item.size()));
    }
    rest.start = range.end;
    mentions.push_back({std::string(name), range});
  }
}

void read_field_values(const Document& document, Property& property) {
  const std::string_view value = document.slice(property.value);
  const std::vector<std::string_view> items = items_in(value, ",");
  const auto is_link = [](std::string_view item) { return name_in(item) != item; };
  if (std::ranges::all_of(items, is_link)) {
    property.values.assign(items.begin(), items.end());
  } else {
    property.values.emplace_back(value);
  }
}

void type_links(Document& document, const Property& property) {
  auto link = std::ranges::partition_point(
      document.links, [&](const Link& each) { return each.range.start < property.value.start; });
  for (; link != document.links.end() && link->range.start < property.value.end; ++link) {
    link->property = property.name;
  }
}

}  // namespace

bool names_tags(std::string_view name) { return is_one_of(ascii_lower(name), "tags tag"); }

void interpret_properties(Document& document) {
  const Offset body = document.front_matter.value_or(Range{}).end;
  for (Property& property : document.properties) {
    const bool field = property.range.start >= body;
    if (field && property.values.empty()) read_field_values(document, property);
    type_links(document, property);
    const std::string name = ascii_lower(property.name);
    if (names_tags(name) || (name == "keywords" && document.format == Format::html)) {
      const bool spaced = !field || document.slice(property.value).starts_with('#');
      add_mentions(document, property, items_of(document, property, spaced ? ", " : ","),
                   document.tags);
    } else if (is_one_of(name, "people person attendees participants assignee author authors")) {
      std::vector<std::string_view> people = items_of(document, property);
      // Those with a sign have been found as in any text.
      std::erase_if(people, [](std::string_view item) { return item.contains('@'); });
      add_mentions(document, property, people, document.people);
    }
    if (!property.of_note || property.values.empty()) continue;
    if (name == "title" && document.title.empty()) {
      const std::string& title = property.values[0];
      if (!title.contains("{{") && !title.contains("<%")) document.title = name_in(title);
    } else if (name == "aliases" || name == "alias") {
      for (const std::string_view item : items_of(document, property)) {
        document.aliases.emplace_back(name_in(item));
      }
    } else if (name == "type") {
      for (const std::string_view item : items_of(document, property)) {
        document.types.emplace_back(name_in(item));
      }
    }
  }
}

std::optional<Date> date_property(const Document& document, std::string_view names) {
  for (const Property& property : document.properties) {
    if (!property.of_note || !is_one_of(ascii_lower(property.name), names)) continue;
    for (const std::string& value : property.values) {
      if (const auto found = find_date(value)) return found->date;
      if (const auto date = parse_date(value, "YYYYMMDD")) return date;
    }
  }
  return std::nullopt;
}

}  // namespace ibid
