#include <cstdlib>

#include "base/error.h"
#include "base/text.h"
#include "document/readable.h"
#include "document/scanning.h"
#include "tools/reading/line_range.h"
#include "tools/reading/page.h"
#include "tools/reading/reach.h"
#include "tools/reading/reading.h"

namespace ibid {
namespace {

constexpr std::size_t kMostHeadings = 300;

struct Heading {
  std::string name;
  int level = 0;
  Range range;
};

std::vector<Heading> sections_in(const Document& document) {
  const auto end = static_cast<Offset>(document.text.size());
  std::vector<Heading> sections;
  std::vector<std::size_t> open;
  for (const Block& block : document.blocks) {
    if (block.kind != BlockKind::heading) continue;
    for (; !open.empty() && sections[open.back()].level >= block.level; open.pop_back()) {
      sections[open.back()].range.end = block.range.start;
    }
    open.push_back(sections.size());
    sections.push_back({heading_text(document, block), block.level, {block.range.start, end}});
  }
  return sections;
}

std::optional<Range> page_named(const Document& document, const std::string& name) {
  const std::vector<Offset>& starts = document.page_starts;
  if (starts.empty() || !name.starts_with("page ")) return std::nullopt;
  const std::size_t page = std::strtoul(name.c_str() + 5, nullptr, 10);
  if (page < 1 || page > starts.size()) {
    fail(Fault::usage, "it has {}", count_of(starts.size(), "page"));
  }
  return Range{starts[page - 1], page < starts.size() ? starts[page] : whole(document).end};
}

// Those with exactly this name, or else with a part of it.
std::vector<Range> sections_named(const Document& document, std::string_view given) {
  constexpr std::size_t kNamed = 20;
  given = trim(given);
  while (given.starts_with('#')) given.remove_prefix(1);
  const std::string name = fold(collapse_spaces(given));
  if (const auto page = page_named(document, name)) return {*page};
  std::vector<Range> exact;
  std::vector<Range> partial;
  std::vector<std::string> names;
  for (const Heading& section : sections_in(document)) {
    const std::string folded = fold(section.name);
    if (folded.contains(name)) (folded == name ? exact : partial).push_back(section.range);
    if (names.size() < kNamed) names.push_back(section.name);
  }
  if (!exact.empty() || !partial.empty()) return exact.empty() ? partial : exact;
  fail(Fault::not_found, "{} has no section \"{}\"; its headings: {}", document.path, trim(given),
       names.empty() ? "none" : join(names, ", "));
}

Outcome read_note(ToolContext& context, const Arguments& arguments) {
  std::string path = arguments.text("path");
  std::string section = arguments.text("section");
  // As in a link: "Plan#Budget".
  if (const std::size_t sign = path.rfind('#');
      sign != std::string::npos && sign > 0 && section.empty() && !path.starts_with("[[")) {
    try {
      context.draft.find(path);
    } catch (const Error&) {
      section = path.substr(sign + 1);
      path.resize(sign);
    }
  }
  const auto note = context.draft.note(path);
  Outcome outcome{"Read " + note->path};
  const LineTable table(note->document);
  Range wanted = table.range_of(arguments.text("lines"));
  std::string others;
  // A model that goes on may well repeat the section, so the lines win.
  if (!trim(section).empty() && trim(arguments.text("lines")).empty()) {
    const std::vector<Range> found = sections_named(note->document, section);
    wanted = found.front();
    outcome.summary = formatted("Read \"{}\" in {}", trim(section), note->path);
    if (found.size() > 1) {
      others = formatted(" This is the first of {} such headings; the next is on line {}.",
                         found.size(), table.line_of(found[1].start));
    }
  }
  const auto [range, remark] = table.piece_of(wanted, context.room);
  outcome.text = remark + others;
  if (trim(note->document.slice(whole(note->document))).empty()) {
    outcome.text = formatted("{} is empty.", note->path);
  } else {
    outcome.excerpts.push_back(span_in(context, note, range));
  }
  if (!note->document.scanned_pages.empty()) {
    outcome.text += formatted(" Scanned and not yet readable: {}.",
                              count_of(note->document.scanned_pages.size(), "page"));
  }
  return outcome;
}

Outcome outline_note(ToolContext& context, const Arguments& arguments) {
  const auto note = context.draft.note(arguments.text("path"));
  const Document& document = note->document;
  const LineTable table(document);
  std::string heading = formatted("{}: {}", note->path, count_of(table.count(), "line"));
  for (const auto& [count, noun] :
       {std::pair(document.page_starts.size(), "page"), std::pair(document.tasks.size(), "task"),
        std::pair(document.links.size(), "link")}) {
    if (count > 0) heading += ", " + count_of(count, noun);
  }
  ResultPage page(context, arguments, kMostHeadings);
  for (const auto& [name, level, range] : sections_in(document)) {
    if (!page.add(formatted("{} {} (lines {}-{})", std::string(level, '#'), name,
                            table.line_of(range.start), table.line_of(range.end - 1)))) {
      break;
    }
  }
  return std::move(page).finish("Outline " + note->path, heading + '.', heading + ", no headings.");
}

}  // namespace

Tool read_note_tool() {
  return {.name = "read_note",
          .description = "Read a note, or a part of it.",
          .parameters = {{"path", "", true}, {"section", "A heading"}, kLines},
          .run = read_note,
          .everyday = true};
}

Tool outline_note_tool() {
  return {.name = "outline_note",
          .description = "A note's headings, with their lines.",
          .parameters = {{"path", "", true}, kSkip},
          .run = outline_note};
}

}  // namespace ibid
