#include "edits/fields.h"

#include "base/error.h"
#include "base/text.h"
#include "document/html/html_meta.h"
#include "document/html/html_syntax.h"
#include "edits/html_tree.h"

namespace ibid {
namespace {

bool is_inline(const Document& note, const Property& field) {
  const char first = note.text[field.range.start];
  return first == '[' || first == '(';
}

bool is_alone(const Document& note, Range range) {
  return trimmed(note, {line_start(note, range.start), line_end(note, range.end)}) == range;
}

// The `key:: value` lines that follow a block, with those that Logseq keeps for itself.
std::span<const Block> lines_below(const Document& note, const Block& block) {
  const auto rest = std::span(note.blocks).subspan(&block - note.blocks.data() + 1);
  Offset end = block.range.end;
  return {rest.begin(), std::ranges::find_if_not(rest, [&](const Block& next) {
            const bool is_field =
                next.kind == BlockKind::property ||
                (next.kind == BlockKind::hidden && note.slice(next.content).contains(":: "));
            return is_field && !next.starts_item &&
                   line_start(note, next.range.start) ==
                       next_line(note, std::exchange(end, next.range.end));
          })};
}

Splice line_added_below(const Document& note, const Block& block, std::string_view name,
                        std::string_view value) {
  const auto below = lines_below(note, block);
  const Offset at = line_end(note, (below.empty() ? block : below.back()).range.end);
  return {at, at,
          formatted("{}{}{}:: {}", usual_line_end(note.text), continuation_of(note, block), name,
                    value)};
}

Splice attribute_value_set(const Document& page, Range old, std::string_view value) {
  const std::string html = in_manner_of_page(page, html_escaped(value));
  const char before = page.text[old.start - 1];
  return {old.start, old.end, before == '"' || before == '\'' ? html : '"' + html + '"'};
}

Splice meta_added(const Document& page, std::string_view name, std::string_view value) {
  if (!names_page_property(name)) {
    fail(Fault::usage, "{} means something to browsers; choose another name", name);
  }
  const HtmlTree tree(page);
  Offset at = whole(page).start;
  std::string_view indentation;
  if (const Element* head = tree.first("head")) {
    at = tree.outdented(head->inner.end);
    const Offset above = line_start(page, at - 1);
    indentation = page.slice({above, trimmed(page, {above, at}).start});
    if (trimmed(page, {above, at}).size() == 0) indentation = "";
  } else if (const Element* first = tree.elements().data(); !tree.elements().empty()) {
    if (first->name == "html") at = first->inner.start;
    if (first->name != "html" && page.slice(trimmed(page, whole(page))).starts_with("<!")) {
      at = tree.outdented(first->range.start);
    }
    if (at == line_end(page, at) && at != line_start(page, at)) at = next_line(page, at);
  }
  std::string tag =
      formatted(R"(<meta name="{}" content="{}">)", html_escaped(name), html_escaped(value));
  if (at == line_start(page, at)) tag = formatted("{}{}\n", indentation, tag);
  return {at, at, in_manner_of_page(page, tag)};
}

}  // namespace

std::string field_text(const Document& note, const Property& field) {
  const std::string_view text = trim(note.slice(field.value));
  return note.format == Format::html ? html_unescaped(text) : std::string(text);
}

Splice field_text_set(const Document& note, const Property& field, std::string_view value) {
  if (note.format == Format::html) return attribute_value_set(note, field.value, value);
  if (field.value.size() > 0) return {field.value.start, field.value.end, std::string(value)};
  const Offset at = note.text.find("::", field.range.start) + 2;
  return {at, at + (note.text[at] == ' ' ? 1 : 0), formatted(" {}", value)};
}

Splice field_taken_out(const Document& note, const Property& field) {
  const Range range = field.range;
  if (note.format == Format::html || is_inline(note, field)) {
    if (is_alone(note, range)) return lines_removed(note, range);
    const bool takes_space = note.format != Format::html && note.text[range.start - 1] == ' ';
    return {range.start - (takes_space ? 1 : 0), range.end, ""};
  }
  const Block& block = overlapping(note.blocks, range).front();
  const auto below = lines_below(note, block);
  // The item's marker stays, for what follows it.
  if (block.starts_item) {
    return {range.start, below.empty() ? range.end : below.front().content.start, ""};
  }
  Splice splice = lines_removed(note, range);
  const auto end = static_cast<Offset>(splice.end);
  if (splice.start == whole(note).start && line_end(note, end) == end) {
    splice.end = next_line(note, end);
  }
  return splice;
}

Splice page_field_added(const Document& note, std::string_view name, std::string_view value) {
  if (note.format == Format::html) return meta_added(note, name, value);
  if (!note.blocks.empty() && note.blocks.front().kind == BlockKind::property) {
    return line_added_below(note, note.blocks.front(), name, value);
  }
  const Offset at = whole(note).start;
  return {at, at, formatted("{0}:: {1}{2}{2}", name, value, usual_line_end(note.text))};
}

std::vector<const Property*> fields_of(const Document& note, const Block& block) {
  const auto below = lines_below(note, block);
  const Range range{block.range.start, (below.empty() ? block : below.back()).range.end};
  std::vector<const Property*> fields;
  for (const Property& property : note.properties) {
    if (range.contains(property.range)) fields.push_back(&property);
  }
  return fields;
}

Splice block_field_added(const Document& note, const Conventions& conventions, const Block& block,
                         std::string_view name, std::string_view value) {
  if (conventions.logseq || block.kind == BlockKind::property ||
      (block.lists > 0 && !lines_below(note, block).empty())) {
    return line_added_below(note, block, name, value);
  }
  // A block's id stays last, and the Tasks plugin reads its signs only from the end.
  Range words = block.content;
  for (const Anchor& anchor : overlapping(note.anchors, words)) words.end = anchor.range.start;
  if (!overlapping(note.tasks, block.range).empty()) {
    words.end = std::min(words.end, line_end(note, words.start));
    for (const std::string_view sign : split("📅 ⏳ 🛫 ✅ ➕ ❌ 🔁 🔺 ⏫ 🔼 🔽 ⏬ 🆔 ⛔ 🏁", ' ')) {
      words.end = words.start + std::min<std::size_t>(note.slice(words).find(sign), words.size());
    }
  }
  const Offset at = trimmed(note, words).end;
  return {at, at, formatted(" [{}:: {}]", name, value)};
}

Splices attribute_set(const Document& page, const Block& block, std::string_view name,
                      std::optional<std::string_view> value) {
  if (!std::ranges::all_of(name, [](char c) { return is_alnum(c) || c == '-' || c == '_'; })) {
    fail(Fault::usage, "on a line of HTML, a name has only letters, digits and hyphens");
  }
  const HtmlTree tree(page);
  const Element* element = tree.around(block.range, "li tr dt dd h1 h2 h3 h4 h5 h6");
  if (element == nullptr) element = tree.around(block.range, "p pre blockquote div");
  if (element == nullptr)
    fail(Fault::usage, "that line of {} has no element of its own", page.path);
  const std::string attribute = "data-" + ascii_lower(name);
  const Range tag{element->range.start, element->inner.start};
  const auto old = attribute_in(page.slice(tag), attribute);
  if (!old) {
    if (!value) return {};
    return {{tag.end - 1, tag.end - 1,
             in_manner_of_page(page, formatted(R"( {}="{}")", attribute, html_escaped(*value)))}};
  }
  const Range range = range_of(page, *old);
  if (value) return {attribute_value_set(page, range, *value)};
  const std::size_t start = ascii_lower(page.slice({tag.start, range.start})).rfind(attribute);
  const bool is_quoted = page.text[range.end] == '"' || page.text[range.end] == '\'';
  return {{tag.start + start - 1, range.end + (is_quoted ? 1 : 0), ""}};
}

}  // namespace ibid
