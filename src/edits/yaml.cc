#include "edits/yaml.h"

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "document/markdown/front_matter.h"
#include "document/properties.h"
#include "document/scanning.h"
#include "edits/written_lists.h"

namespace ibid {
namespace {

constexpr auto kNone = std::string_view::npos;

// Whether some version of YAML takes it for a number that is written otherwise: 007, 1.10, 12:30.
bool is_misread_number(std::string_view text) {
  if (text.starts_with('-')) text.remove_prefix(1);
  if (text.empty() || (!is_digit(text[0]) && text[0] != '.' && text[0] != '+')) return false;
  if (text.find_first_not_of("0123456789") == kNone) {
    return text.size() > 15 || (text.size() > 1 && text[0] == '0');
  }
  if (text.find_first_not_of("0123456789.") == kNone) {
    return std::ranges::count(text, '.') == 1 &&
           (text.ends_with('0') || text.ends_with('.') || text[0] == '.' ||
            (text[0] == '0' && text[1] != '.'));
  }
  const std::string lower = ascii_lower(text);
  return lower.starts_with("0x") || lower.starts_with("0o") || lower.starts_with("0b") ||
         (lower.find_first_not_of("0123456789.:_+-e") == kNone &&
          lower.find_first_of(":_+e") != kNone);
}

bool needs_quotes(std::string_view text, bool in_flow) {
  const bool is_negative = text.size() > 1 && text[0] == '-' && is_digit(text[1]);
  return text.empty() ||
         (std::string_view("[]{}&*!|>'\"%@`#-?:,~=<").contains(text[0]) && !is_negative) ||
         text.contains(": ") || text.contains(" #") || text.ends_with(':') ||
         std::ranges::any_of(text, [](char c) { return is_ascii(c) && c < ' '; }) ||
         (in_flow && text.find_first_of("[]{},?") != kNone) || is_misread_number(text) ||
         is_one_of(ascii_lower(text), "null yes no on off .inf -.inf .nan");
}

// In the quotes that `like` has, if it has any.
std::string scalar(std::string_view text, std::string_view like, bool in_flow = false) {
  if (like.starts_with('\'') && !text.contains('\n')) {
    std::string quoted = "'";
    for (const char c : text) quoted.append(c == '\'' ? 2 : 1, c);
    return quoted + '\'';
  }
  const bool is_quoted = like.starts_with('"') || needs_quotes(text, in_flow);
  return is_quoted ? json_text(Json(text)) : std::string(text);
}

std::string decoded(std::string_view written) {
  Document document{.text = formatted("---\nkey: {}\n---\n", written)};
  read_front_matter(document);
  return document.properties.empty() ? "" : join(document.properties.front().values, ", ");
}

// A scalar or a list in brackets, without the comment after it.
std::string_view without_comment(std::string_view text) {
  if (text.starts_with('|') || text.starts_with('>')) return text;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (at == 0 || (text[0] == '[' && std::string_view("[, ").contains(text[at - 1]))) {
      at += quoted_length(text.substr(at));
    }
    if (at < text.size() && text[at] == '#' && (at == 0 || is_space(text[at - 1]))) {
      return trim(text.substr(0, at));
    }
  }
  return text;
}

bool is_item(std::string_view text) {
  return text.starts_with('-') && (text.size() == 1 || is_space(text[1]));
}

bool has_keys(std::string_view text) {
  if (text.empty() || text.starts_with("{{") || std::string_view("[|>").contains(text[0])) {
    return false;
  }
  text.remove_prefix(quoted_length(text));
  text = text.substr(0, text.find_first_of("\r\n"));
  return text.starts_with('{') || text.starts_with('&') || text.contains(": ") ||
         text.ends_with(':');
}

// How a value is written.
struct Shape {
  enum class Kind { empty, scalar, flow, block } kind = Kind::empty;
  Range range;
  std::vector<WrittenItem> items;
};

Shape shape_of(const Document& note, const Property& property) {
  const auto refuse = [&] {
    fail(Fault::usage, "{} in {} is more than a value or a plain list; change it with edit_note",
         property.name, note.path);
  };
  Range range = property.value;
  while (note.slice(range).starts_with('#')) {
    range = trimmed(note, {std::min(next_line(note, range.start), range.end), range.end});
  }
  if (range.size() == 0) return {};
  if (is_item(note.slice(range))) {
    Shape shape{Shape::Kind::block, {line_start(note, range.start), line_end(note, range.end)}};
    Lines lines(note.text, shape.range);
    while (const auto line = lines.next()) {
      const std::string_view text = trim(note.slice(*line));
      if (text.empty() || text.starts_with('#')) continue;
      const std::string_view item = without_comment(trim(text.substr(1)));
      if (!is_item(text) || is_item(item) || has_keys(item)) refuse();
      shape.items.emplace_back(note.slice(*line), decoded(item));
    }
    return shape;
  }
  const std::string_view text = without_comment(note.slice(range));
  if (has_keys(text)) refuse();
  Shape shape{Shape::Kind::scalar, range_of(note, text)};
  if (!text.starts_with('[') || text.starts_with("[[")) return shape;
  if (!text.ends_with(']')) refuse();
  shape.kind = Shape::Kind::flow;
  shape.items = split_items(text.substr(1, text.size() - 2), ",");
  for (WrittenItem& item : shape.items) {
    if (has_keys(item.written)) refuse();
    item.value = decoded(item.written);
  }
  return shape;
}

// Quotes around every item are a habit, and around some a need.
std::string_view habit_of(std::span<const std::string_view> items) {
  const auto is_quoted = [](std::string_view item) { return quoted_length(item) > 0; };
  return !items.empty() && std::ranges::all_of(items, is_quoted) ? items.back() : "";
}

std::string flow_items(std::span<const WrittenItem> old, std::span<const std::string> wanted) {
  std::vector<std::string_view> written;
  for (const WrittenItem& item : old) written.push_back(item.written);
  const std::string_view like = habit_of(written);
  return rejoined(old, wanted, [&](const std::string& item) { return scalar(item, like, true); });
}

// Each line follows a line end. Those between the items, which are comments, stay.
Splice block_set(const Document& note, const Shape& shape, std::span<const std::string> wanted) {
  std::vector<std::string_view> written;
  written.reserve(shape.items.size());
  for (const WrittenItem& item : shape.items) written.push_back(trim(trim(item.written).substr(1)));
  const std::string_view like = habit_of(written);
  const std::string_view first = shape.items.front().written;
  const std::string dash =
      formatted("{}{}- ", usual_line_end(note.text), first.substr(0, first.find('-')));
  const auto end_above = [&](Offset start) { return line_end(note, line_start(note, start - 1)); };
  const auto kept = kept_items(shape.items, wanted);
  Splice splice{end_above(shape.range.start), shape.range.end};
  Offset at = splice.start;
  std::size_t next = 0;
  const auto add_new_items = [&] {
    for (; next < kept.size() && kept[next] == nullptr; ++next) {
      splice.text += dash + scalar(wanted[next], like);
    }
  };
  add_new_items();
  for (const WrittenItem& item : shape.items) {
    const Range line = range_of(note, item.written);
    const bool stays = next < kept.size() && kept[next] == &item;
    splice.text += note.slice({at, stays ? line.end : end_above(line.start)});
    at = line.end;
    if (stays) ++next;
    add_new_items();
  }
  splice.text += note.slice({at, shape.range.end});
  return splice;
}

std::string_view margin_of(const Document& note) {
  if (!note.front_matter || note.properties.empty() ||
      !note.front_matter->contains(note.properties.front().range)) {
    return "";
  }
  const Offset first = note.properties.front().range.start;
  return note.slice({line_start(note, first), first});
}

// What follows the colon of a key that had no value. A list is written like the note's first.
std::string fresh(const Document& note, const PropertyValue& value) {
  if (!value.is_list) return value.items[0].empty() ? "" : " " + scalar(value.items[0], "");
  std::string indentation = formatted("{}  ", margin_of(note));
  bool in_flow = value.items.empty();
  for (const Property& property : note.properties) {
    const std::string_view text = note.slice(property.value);
    if (!note.front_matter || !note.front_matter->contains(property.range)) break;
    if (is_item(text)) {
      indentation = note.slice({line_start(note, property.value.start), property.value.start});
      break;
    }
    in_flow |= text.starts_with('[') && !text.starts_with("[[") && text != "[]";
  }
  if (in_flow) return formatted(" [{}]", flow_items({}, value.items));
  std::string lines;
  for (const std::string& item : value.items) {
    lines += formatted("{}{}- {}", usual_line_end(note.text), indentation, scalar(item, ""));
  }
  return lines;
}

// Tags may be listed in one text: "a, b" or "a b".
std::vector<WrittenItem> tags_in_text(const Property& property) {
  if (!names_tags(property.name) || property.values.empty()) return {};
  return split_items(property.values[0], ", ");
}

}  // namespace

PropertyValue yaml_value(const Document& note, const Property& property) {
  const Shape shape = shape_of(note, property);
  if (shape.kind == Shape::Kind::flow || shape.kind == Shape::Kind::block) {
    return {values_of(shape.items), true};
  }
  if (const auto tags = tags_in_text(property); tags.size() > 1) return {values_of(tags), true};
  return {{join(property.values, ", ")}};
}

Splice yaml_set(const Document& note, const Property& property, const PropertyValue& value) {
  const Shape shape = shape_of(note, property);
  const auto [start, end] = shape.range;
  switch (shape.kind) {
    case Shape::Kind::empty: {
      const std::string text = fresh(note, value);
      Offset at = property.value.size() == 0 ? property.range.end
                                             : note.text.rfind(':', property.value.start) + 1;
      if (!text.starts_with(' ')) at = line_end(note, at);
      const bool has_space = text.starts_with(' ') && line_end(note, at) == at + 1;
      return {at, at + (has_space ? 1 : 0), text};
    }
    case Shape::Kind::block:
      return block_set(note, shape, value.items);
    case Shape::Kind::flow: {
      const std::string items = flow_items(shape.items, value.items);
      if (shape.items.empty() || items.empty()) return {start, end, formatted("[{}]", items)};
      return {range_of(note, shape.items.front().written).start,
              range_of(note, shape.items.back().written).end, items};
    }
    case Shape::Kind::scalar: {
      const std::string_view like = note.slice(shape.range);
      if (!value.is_list) return {start, end, scalar(value.items[0], like)};
      const auto tags = tags_in_text(property);
      if (tags.size() > 1) return {start, end, scalar(rejoined(tags, value.items), like)};
      return {start, end, formatted("[{}]", flow_items({}, value.items))};
    }
  }
  std::unreachable();
}

Splice yaml_added(const Document& note, std::string_view name, const PropertyValue& value) {
  const std::string_view eol = usual_line_end(note.text);
  const std::string line =
      formatted("{}{}:{}{}", margin_of(note), scalar(name, ""), fresh(note, value), eol);
  const Offset at =
      note.front_matter ? line_start(note, note.front_matter->end) : whole(note).start;
  return {at, at, note.front_matter ? line : formatted("---{0}{1}---{0}", eol, line)};
}

Splice yaml_removed(const Document& note, const Property& property) {
  const Range all = *note.front_matter;
  const Range keys{next_line(note, all.start), line_start(note, all.end)};
  // A rule that came to stand first could open front matter of its own.
  Document rest{.text = note.text.substr(next_line(note, all.end))};
  read_front_matter(rest);
  const bool takes_fences =
      trimmed(note, keys) == property.range && !rest.front_matter && !rest.front_matter_broken;
  return lines_removed(note, takes_fences ? all : property.range);
}

}  // namespace ibid
