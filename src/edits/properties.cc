#include "edits/properties.h"

#include <charconv>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "document/markdown/markdown_lines.h"
#include "document/properties.h"
#include "edits/fields.h"
#include "edits/matching.h"
#include "edits/written_lists.h"
#include "edits/yaml.h"

namespace ibid {
namespace {

constexpr std::size_t kLongestName = 70;
constexpr std::size_t kLongestValue = 20'000;

bool in_front_matter(const Document& note, const Property& property) {
  return note.front_matter && note.front_matter->contains(property.range);
}

// It starts like front matter, which nothing closes or which has no keys, as one in JSON.
bool has_unread_front_matter(const Document& note) {
  const Offset first = whole(note).start;
  if (note.front_matter || trim(note.slice({first, line_end(note, first)})) != "---") return false;
  const Offset second = next_line(note, first);
  return trimmed(note, {second, line_end(note, second)}).size() > 0;
}

void require_properties(const Document& note) {
  if (note.format != Format::markdown && note.format != Format::html) {
    fail(Fault::usage, "only Markdown and HTML notes have properties to edit, and {} is neither",
         note.path);
  }
  if (note.front_matter_broken ||
      (note.format == Format::markdown && has_unread_front_matter(note))) {
    fail(Fault::usage, "the front matter of {} is broken, or not plain YAML; use edit_note",
         note.path);
  }
}

void require_fit(std::string_view name, std::string_view value) {
  if (name.empty() || name.size() > kLongestName || std::ranges::any_of(name, is_line_end)) {
    fail(Fault::usage, "a property's name is one line of at most {} bytes", kLongestName);
  }
  if (value.size() > kLongestValue) {
    fail(Fault::limit, "a property's value holds at most {}", size_text(kLongestValue));
  }
}

[[noreturn]] void fail_misread(const Document& note, std::string_view name) {
  fail(Fault::usage,
       "{} would not read as meant in {}; choose a plainer name or value, or edit_note", name,
       note.path);
}

// The note after the splices, if all but the properties of this name is as it was.
Document reread_around(const Document& note, const Splices& splices, std::string_view name) {
  const auto others = [folded = fold(name)](const Document& one) {
    std::vector<std::string> all;
    for (const Property& property : one.properties) {
      if (fold(property.name) == folded) continue;
      all.push_back(property.name);
      all.append_range(property.values);
    }
    for (const Task& task : one.tasks) all.emplace_back(one.slice(task.status));
    for (const Block& block : one.blocks) {
      if (block.kind == BlockKind::heading || block.kind == BlockKind::code) all.emplace_back();
    }
    return all;
  };
  Document after = reread(note, splices);
  if (after.front_matter_broken || others(after) != others(note)) fail_misread(note, name);
  return after;
}

std::string_view separators_of(const Property& field, std::string_view text) {
  return names_tags(field.name) && text.starts_with('#') ? ", " : ",";
}

Splice value_set(const Document& note, const Property& property, const PropertyValue& value) {
  if (in_front_matter(note, property)) return yaml_set(note, property, value);
  if (!value.is_list) return field_text_set(note, property, value.items[0]);
  const std::string text = field_text(note, property);
  const std::string_view separators = separators_of(property, text);
  return field_text_set(note, property,
                        rejoined(split_items(text, separators), value.items, std::identity(),
                                 separators == "," ? ", " : " "));
}

Splice taken_out(const Document& note, const Property& property) {
  return in_front_matter(note, property) ? yaml_removed(note, property)
                                         : field_taken_out(note, property);
}

bool says(const Document& note, const Property* property, const PropertyValue& value) {
  if (property == nullptr) return false;
  if (value.is_list) return property_items(note, *property) == value.items;
  return in_front_matter(note, *property) ? yaml_value(note, *property).items == value.items
                                          : field_text(note, *property) == value.items[0];
}

const Property* field_named(const Document& note, const Block& block, std::string_view name) {
  for (const Property* field : fields_of(note, block)) {
    if (fold(field->name) == fold(name)) return field;
  }
  return nullptr;
}

}  // namespace

PropertyValue property_value(std::string_view text) {
  text = trim(text);
  const bool is_links = text.starts_with("[[") && !text.starts_with("[[[");
  if (!text.starts_with('[') || !text.ends_with(']') || is_links) {
    return {{with_line_ends(text, "\n")}};
  }
  PropertyValue value{.is_list = true};
  for (WrittenItem& item : split_items(text.substr(1, text.size() - 2), ",")) {
    if (quoted_length(item.written) == item.written.size()) {
      const Json read = Json::parse(item.written, nullptr, false);
      item.value = trim(read.is_string() ? read.get<std::string>()
                                         : item.value.substr(1, item.value.size() - 2));
    }
    if (!item.value.empty()) value.items.push_back(std::move(item.value));
  }
  return value;
}

const Property* page_property(const Document& note, std::string_view name) {
  require_properties(note);
  const Property* found = nullptr;
  const std::string folded = fold(name);
  for (const Property& property : note.properties) {
    if (!property.of_note || fold(property.name) != folded) continue;
    if (found == nullptr) {
      found = &property;
    } else if (in_front_matter(note, property)) {
      fail(Fault::usage, "{} has {} twice; take one out with edit_note first", note.path, name);
    }
  }
  return found;
}

std::vector<std::string> property_items(const Document& note, const Property& property) {
  if (!in_front_matter(note, property)) {
    const std::string text = field_text(note, property);
    return values_of(split_items(text, separators_of(property, text)));
  }
  auto items = yaml_value(note, property).items;
  std::erase(items, "");
  return items;
}

Splice items_set(const Document& note, const Property& property,
                 const std::vector<std::string>& items) {
  if (items.empty()) return taken_out(note, property);
  const bool stays_text =
      items.size() == 1 && in_front_matter(note, property) && !yaml_value(note, property).is_list;
  return value_set(note, property, {items, !stays_text});
}

Splices property_set(const Document& note, const Conventions& conventions, std::string_view name,
                     PropertyValue value) {
  name = trim(name);
  require_fit(name, join(value.items, ""));
  const Property* old = page_property(note, name);
  const bool has_fields = !note.blocks.empty() && note.blocks[0].kind == BlockKind::property;
  const bool is_yaml = old ? in_front_matter(note, *old)
                           : note.format == Format::markdown &&
                                 (note.front_matter || (!conventions.logseq && !has_fields));
  const bool was_list = old != nullptr && is_yaml && yaml_value(note, *old).is_list;
  const bool is_listed = is_yaml && is_one_of(ascii_lower(name), "tags aliases cssclasses") &&
                         (old == nullptr || old->values.empty());
  if (!value.is_list && (was_list || is_listed)) {
    value = {values_of(split_items(value.items[0], ",")), true};
  }
  if (says(note, old, value)) return {};
  const Splices splices{old       ? value_set(note, *old, value)
                        : is_yaml ? yaml_added(note, name, value)
                                  : page_field_added(note, name, join(value.items, ", "))};
  const Document after = reread_around(note, splices, name);
  if (!says(after, page_property(after, name), value)) fail_misread(note, name);
  return splices;
}

Splices property_removed(const Document& note, std::string_view name) {
  const Property* old = page_property(note, trim(name));
  if (old == nullptr) return {};
  const Splices splices{taken_out(note, *old)};
  if (reread_around(note, splices, old->name).properties.size() >= note.properties.size()) {
    fail_misread(note, name);
  }
  return splices;
}

const Block& block_named(const Document& note, std::string_view words) {
  require_properties(note);
  words = trim(words);
  Range range;
  if (Offset number = 0;
      std::from_chars(words.begin(), words.end(), number).ptr == words.end() && number > 0) {
    for (range.start = whole(note).start; --number > 0 && range.start < note.text.size();) {
      range.start = next_line(note, range.start);
    }
    range.end = line_end(note, range.start);
  } else {
    range = find_once(note, words).range;
  }
  const auto blocks = overlapping(note.blocks, range);
  using enum BlockKind;
  if (blocks.empty() || (note.front_matter && note.front_matter->contains(blocks[0].range)) ||
      (note.format == Format::markdown &&
       !std::ranges::contains(std::array{paragraph, list_item, heading, property},
                              blocks[0].kind))) {
    fail(Fault::usage, "that line of {} is no paragraph, list item, task or heading", note.path);
  }
  return blocks[0];
}

Splices field_set(const Document& note, const Conventions& conventions, const Block& block,
                  std::string_view name, std::string_view value) {
  name = trim(name);
  value = trim(value);
  require_fit(name, value);
  if (note.format == Format::html) return attribute_set(note, block, name, value);
  const Property* old = field_named(note, block, name);
  const Splices splices{old ? field_text_set(note, *old, value)
                            : block_field_added(note, conventions, block, name, value)};
  const Document after = reread_around(note, splices, name);
  const auto same = overlapping(after.blocks, {block.range.start, block.range.start + 1});
  if (same.empty() || !says(after, field_named(after, same[0], name), {{std::string(value)}})) {
    fail_misread(note, name);
  }
  return splices;
}

Splices field_removed(const Document& note, const Block& block, std::string_view name) {
  name = trim(name);
  if (note.format == Format::html) return attribute_set(note, block, name, std::nullopt);
  const Property* old = field_named(note, block, name);
  if (old == nullptr) return {};
  const Splices splices{field_taken_out(note, *old)};
  reread_around(note, splices, name);
  return splices;
}

}  // namespace ibid
