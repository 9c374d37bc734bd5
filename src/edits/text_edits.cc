#include "edits/text_edits.h"

#include "base/error.h"
#include "base/text.h"
#include "document/markdown/markdown_lines.h"
#include "document/scanning.h"
#include "edits/html_tree.h"
#include "edits/sections.h"
#include "grounding/saved/appending.h"

namespace ibid {
namespace {

// With LF line ends, one at its end, and no blank lines around it.
std::string as_lines(std::string_view text) {
  if (trim(text).empty()) fail(Fault::usage, "there is no text to add");
  const std::string lines = with_line_ends(text, "\n");
  const std::size_t start = lines.rfind('\n', lines.find_first_not_of(" \t\n")) + 1;
  return lines.substr(start, lines.find('\n', lines.find_last_not_of(" \t\n")) - start) + '\n';
}

bool starts_list(std::string_view lines) {
  const std::string_view first = lines.substr(0, lines.find('\n'));
  return !first.empty() && list_marker_length(first) > 0 && !is_rule(first);
}

// A list may be followed by what closes a section or a note: a rule, footnotes, a board's settings.
std::span<const Block> without_footer(const Document& note, std::span<const Block> blocks) {
  const auto last = std::find_if_not(blocks.rbegin(), blocks.rend(), [&](const Block& block) {
    const std::string_view text = trim(note.slice(block.range));
    return block.lists == 0 && block.kind != BlockKind::code && !text.empty() &&
           (is_rule(text) || link_definition(text) || text.starts_with("%% kanban:") ||
            (text.starts_with("[^") && text.contains("]:")));
  });
  return {blocks.begin(), last.base()};
}

// A model may repeat the heading that it adds under.
std::string without_heading(const Document& note, const Block& heading, std::string lines) {
  const std::string_view first = std::string_view(lines).substr(0, lines.find('\n'));
  const auto given = first.starts_with('#') ? hash_heading(first) : std::nullopt;
  const bool repeats = given && given->level <= heading.level &&
                       fold(trim(given->text)) == fold(trim(note.slice(heading.content)));
  return repeats ? as_lines(lines.substr(first.size())) : std::move(lines);
}

// After the last line with text in `part`, which is the whole note or a heading's own text.
Splice added_to_markdown(const Document& note, Range part, const Block* heading,
                         std::string lines) {
  const auto blocks = overlapping(note.blocks, part);
  const bool is_nested = heading != nullptr && heading->lists > 0;
  if (is_nested) {
    if (!starts_list(lines)) lines = "- " + indented(lines, "  ").substr(2);
    const auto child = std::ranges::find_if(blocks.subspan(1), &Block::starts_item);
    lines =
        indented(lines, child != blocks.end() ? std::string(indentation_of(note, *child))
                                              : formatted("{}\t", indentation_of(note, *heading)));
  }
  const auto body = without_footer(note, blocks);
  const Block* last = body.empty() || body.back().quotes > 0 ? nullptr : &body.back();
  const bool ends_in_table =
      last != nullptr && last->lists == 0 &&
      (last->kind == BlockKind::table_row || last->kind == BlockKind::table_header ||
       (last->kind == BlockKind::hidden && note.text[last->range.start] == '|'));
  const bool is_rows =
      ends_in_table && lines.starts_with('|') &&
      read_document("rows.md", lines, {}).blocks.at(0).kind == BlockKind::paragraph;
  const bool joins =
      is_nested || is_rows || (last != nullptr && last->lists > 0 && starts_list(lines));
  if (joins && !body.empty() && body.size() < blocks.size()) {
    part.end = line_start(note, blocks[body.size()].range.start);
  }
  if (!joins && part.end == note.text.size()) return appended_to_markdown(note.text, lines);

  const Offset end = line_end(note, trimmed(note, part).end);
  const Offset at = next_line(note, end);
  std::string text = formatted("{}{}{}", at == end ? "\n" : "", joins ? "" : "\n", lines);
  // A code block that is left open would take in the rest of the note.
  const std::string closing = joins ? "" : appended_to_markdown(lines, "").text;
  if (!trim(closing).empty()) text += as_lines(closing);
  if (!joins && at == part.end) text += '\n';
  return {at, at, with_line_ends(text, usual_line_end(note.text))};
}

Splice added_to_page(const Document& page, const HtmlTree& tree, Range part,
                     std::string_view markdown) {
  const std::string html = page_html(markdown);
  const Offset last = trimmed(page, part).end;
  for (const Element& list : tree.elements()) {
    const std::string open = formatted("<{}>\n", list.name);
    const std::string close = formatted("</{}>\n", list.name);
    if (list.range.end == last && list.range.start >= part.start && is_one_of(list.name, "ul ol") &&
        html.starts_with(open) && html.find(close) == html.size() - close.size()) {
      return html_inserted(page, tree.outdented(list.inner.end),
                           html.substr(open.size(), html.size() - open.size() - close.size()));
    }
  }
  return html_inserted(page, part.end, html);
}

}  // namespace

std::uint32_t line_start(const Document& note, std::uint32_t at) {
  const Offset first = whole(note).start;
  if (at > first && note.text[at] == '\n' && note.text[at - 1] == '\r') --at;
  while (at > first && !is_line_end(note.text[at - 1])) --at;
  return at;
}

std::uint32_t line_end(const Document& note, std::uint32_t at) {
  return std::min(note.text.find_first_of("\r\n", at), note.text.size());
}

std::uint32_t next_line(const Document& note, std::uint32_t at) {
  const Offset end = line_end(note, at);
  return std::min<Offset>(end + (note.text.compare(end, 2, "\r\n") == 0 ? 2 : 1), note.text.size());
}

Splice lines_removed(const Document& note, Range range) {
  const Offset start = line_start(note, range.start);
  const Offset end = next_line(note, range.end);
  const bool is_open = end == line_end(note, range.end) && start > whole(note).start;
  return {is_open ? line_end(note, line_start(note, start - 1)) : start, end, ""};
}

std::string indented(std::string_view lines, std::string_view indentation) {
  std::string text;
  lines.remove_suffix(1);
  for (const std::string_view line : split(lines, '\n')) {
    text += formatted("{}{}\n", line.empty() ? trim(indentation) : indentation, line);
  }
  return text;
}

std::string_view indentation_of(const Document& note, const Block& block) {
  const std::string_view line = note.slice({line_start(note, block.range.start), block.range.end});
  return line.substr(0, line.find_first_not_of(" \t"));
}

std::string continuation_of(const Document& note, const Block& block) {
  std::string prefix(note.slice({line_start(note, block.range.start), block.content.start}));
  if (block.kind == BlockKind::heading) prefix.resize(std::min(prefix.find('#'), prefix.size()));
  prefix.resize(std::min(prefix.find('['), prefix.size()));
  std::ranges::replace_if(prefix, [](char c) { return c != '>' && c != '\t'; }, ' ');
  return prefix;
}

Document reread(const Document& note, std::span<const Splice> splices) {
  return read_document(note.path, spliced(note.text, splices), {});
}

Splice appended(const Document& note, std::string_view markdown) {
  const std::string lines = as_lines(markdown);
  if (note.format == Format::markdown) return added_to_markdown(note, whole(note), nullptr, lines);
  if (note.format == Format::html) {
    const HtmlTree tree(note);
    return added_to_page(note, tree, {0, tree.content_end()}, lines);
  }
  if (note.format == Format::canvas) {
    fail(Fault::usage, "text cannot be added at the end of a canvas; use edit_note");
  }
  const Offset end = note.text.size();
  return {end, end,
          with_line_ends((line_start(note, end) == end ? "" : "\n") + lines,
                         usual_line_end(note.text))};
}

Splice appended_under(const Document& note, std::string_view heading, std::string_view markdown) {
  const Section section = find_section(note, heading);
  const Range part{section.range.start, section.own_end};
  const std::string lines = without_heading(note, *section.heading, as_lines(markdown));
  if (note.format == Format::html) return added_to_page(note, HtmlTree(note), part, lines);
  return added_to_markdown(note, part, section.heading, lines);
}

std::string new_note_bytes(std::string_view path, std::string_view content) {
  const std::string start = ascii_lower(clip(trim(content), 20));
  if (format_of(path) != Format::html || start.starts_with("<!doctype") ||
      start.starts_with("<html")) {
    const bool is_open = !content.empty() && !is_line_end(content.back());
    return formatted("{}{}", content, is_open ? usual_line_end(content) : "");
  }
  return formatted(
      "<!doctype html>\n<html>\n<head>\n<meta charset=\"utf-8\">\n<title>{}</title>\n</head>\n"
      "<body>\n{}</body>\n</html>\n",
      html_escaped(without_extension(file_name(path))), page_html(content));
}

}  // namespace ibid
