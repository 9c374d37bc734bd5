#include "edits/sections.h"

#include "base/error.h"
#include "base/text.h"
#include "document/readable.h"
#include "document/scanning.h"
#include "edits/html_tree.h"
#include "grounding/saved/appending.h"

namespace ibid {
namespace {

constexpr std::size_t kListedHeadings = 30;

std::string key_of(std::string_view heading) {
  heading = trim(heading);
  heading.remove_prefix(std::min(heading.find_first_not_of('#'), heading.size()));
  return fold(collapse_spaces(heading));
}

struct Heading {
  const Block* block;
  std::string trail;
};

// Those that go by the name; with no name, all.
std::vector<Heading> headings_of(const Document& note, std::optional<std::string_view> name) {
  const std::string wanted = key_of(name.value_or(""));
  std::vector<Heading> found;
  std::vector<Heading> above;
  for (const Block& block : note.blocks) {
    if (block.kind != BlockKind::heading) continue;
    while (!above.empty() && above.back().block->level >= block.level) above.pop_back();
    const std::string text = heading_text(note, block);
    above.emplace_back(&block, above.empty() ? text : above.back().trail + " > " + text);
    if (!name || key_of(text) == wanted || key_of(note.slice(block.content)) == wanted ||
        (" > " + key_of(above.back().trail)).ends_with(" > " + wanted)) {
      found.push_back(above.back());
    }
  }
  return found;
}

std::string listed(std::span<const Heading> headings) {
  std::vector<std::string> trails;
  for (const Heading& heading : headings.first(std::min(headings.size(), kListedHeadings))) {
    trails.push_back(heading.trail);
  }
  return join(trails, "; ");
}

Section markdown_section(const Document& note, const Block& heading) {
  const auto rest = std::span(note.blocks).subspan(&heading - note.blocks.data() + 1);
  const Offset size = note.text.size();
  Section section{&heading, {line_start(note, heading.range.start), size}, size};
  // In an outline, a heading is an item, and its section is what is nested in it.
  bool has_children = false;
  for (const Block& block : rest) {
    has_children |= heading.lists > 0 && block.lists > heading.lists;
    const bool is_peer = block.lists == heading.lists && block.quotes == heading.quotes;
    const bool is_heading = block.kind == BlockKind::heading && is_peer;
    const bool ends = block.lists < heading.lists || block.quotes < heading.quotes ||
                      (is_heading && block.level <= heading.level) ||
                      (has_children && is_peer && block.starts_item);
    if (!ends && !is_heading) continue;
    const Offset start = line_start(note, block.range.start);
    section.own_end = std::min(section.own_end, start);
    if (!ends) continue;
    section.range.end = start;
    break;
  }
  return section;
}

Section page_section(const Document& note, const Block& heading) {
  const HtmlTree tree(note);
  const Element* first = tree.around(heading.range, formatted("h{}", heading.level));
  if (first == nullptr) fail(Fault::usage, "the HTML of {} is too tangled there", note.path);
  // Many sites wrap a heading in an element of its own.
  for (const Element* outer = tree.parent(*first);
       outer != nullptr && is_one_of(outer->name, "div header hgroup a") &&
       overlapping(note.blocks, outer->range).size() == 1;
       outer = tree.parent(*outer)) {
    first = outer;
  }
  const Element* parent = tree.parent(*first);
  const Offset end = parent != nullptr ? parent->inner.end : note.text.size();
  Section section{&heading, {first->range.start, end}, end};
  for (const Element& sibling : tree.elements()) {
    if (sibling.parent != first->parent || sibling.range.start < first->range.end) continue;
    int level = is_one_of(sibling.name, "footer script") ? 0 : 7;
    for (const Block& block : overlapping(note.blocks, sibling.range)) {
      if (block.kind == BlockKind::heading) level = std::min<int>(level, block.level);
    }
    if (level < 7) section.own_end = std::min(section.own_end, sibling.range.start);
    if (level > heading.level) continue;
    section.range.end = sibling.range.start;
    break;
  }
  section.range = {tree.outdented(section.range.start), tree.outdented(section.range.end)};
  section.own_end = tree.outdented(section.own_end);
  return section;
}

// Without the blank lines at its end, and without its last line end.
Range body_of(const Document& note, Range range) {
  return {range.start, std::min(range.end, line_end(note, trimmed(note, range).end))};
}

}  // namespace

bool has_section(const Document& note, std::string_view heading) {
  return !headings_of(note, heading).empty();
}

Section find_section(const Document& note, std::string_view heading) {
  if (note.format != Format::markdown && note.format != Format::html) {
    fail(Fault::usage, "only Markdown and HTML notes have sections to edit, and {} is neither",
         note.path);
  }
  const auto found = headings_of(note, heading);
  if (found.empty()) {
    const auto all = headings_of(note, std::nullopt);
    fail(Fault::not_found, "{} has no heading \"{}\"; it has {}", note.path, clip(heading, 200),
         all.empty() ? "none" : listed(all));
  }
  if (found.size() > 1) {
    fail(Fault::usage, "{} headings of {} fit; give one of: {}", found.size(), note.path,
         listed(found));
  }
  const Block& block = *found.front().block;
  return note.format == Format::html ? page_section(note, block) : markdown_section(note, block);
}

std::string section_text(const Document& note, const Section& section) {
  const std::string_view text = note.slice(section.range);
  if (note.format == Format::html || section.heading->lists == 0) return std::string(text);
  const std::string_view indentation = indentation_of(note, *section.heading);
  std::vector<std::string> lines;
  for (const std::string_view line : split(text, '\n')) {
    lines.emplace_back(line.substr(line.starts_with(indentation) ? indentation.size() : 0));
  }
  return join(lines, "\n");
}

Splice section_removed(const Document& note, const Section& section) {
  const Range range = section.range;
  const Range before = trimmed(note, {whole(note).start, range.start});
  if (note.format == Format::html || range.end < note.text.size() || before.size() == 0) {
    return {range.start, range.end, ""};
  }
  // The last section takes the gap above it, and the file ends as it did.
  return {line_end(note, before.end), body_of(note, range).end, ""};
}

Splice section_inserted(const Document& note, std::string_view text, std::string_view before) {
  const std::string_view eol = usual_line_end(note.text);
  std::string added = with_line_ends(text, "\n");
  const std::size_t last = added.find_last_not_of(" \t\n");
  added = added.substr(0, added.find('\n', last)) + '\n';
  const bool is_page = note.format == Format::html;
  if (before.empty()) {
    return is_page ? html_inserted(note, HtmlTree(note).content_end(), added)
                   : appended(note, added);
  }
  const Section next = find_section(note, before);
  const Offset at = next.range.start;
  if (is_page) return html_inserted(note, at, added);
  if (next.heading->lists > 0) added = indented(added, indentation_of(note, *next.heading));
  // Such as a code block that was open to the end of its file.
  added += next.heading->lists > 0 ? "" : appended_to_markdown(added, "").text;
  const bool needs_gap = next.heading->lists == 0 && at > whole(note).start &&
                         trimmed(note, {line_start(note, at - 1), at}).size() > 0 &&
                         note.slice(next.heading->range).front() != '#';
  return {at, at, with_line_ends((needs_gap ? "\n" : "") + added, eol)};
}

Splices section_moved(const Document& note, std::string_view heading, std::string_view before) {
  const Section section = find_section(note, heading);
  const Splice removal = section_removed(note, section);
  Splice insertion = section_inserted(note, section_text(note, section), before);
  if (insertion.start > section.range.start && insertion.start < section.range.end &&
      !before.empty()) {
    fail(Fault::usage, "\"{}\" is inside the section that is to move", before);
  }
  if (insertion.start >= section.range.start && insertion.start <= section.range.end) return {};
  Splices splices{removal, std::move(insertion)};
  std::ranges::sort(splices, {}, &Splice::start);
  const auto headings = [](const Document& one) {
    return std::ranges::count(one.blocks, BlockKind::heading, &Block::kind);
  };
  if (headings(reread(note, splices)) != headings(note)) {
    fail(Fault::usage, "the section would not read the same there; use edit_note");
  }
  return splices;
}

}  // namespace ibid
