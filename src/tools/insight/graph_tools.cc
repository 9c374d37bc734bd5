#include "tools/insight/graph_tools.h"

#include <ranges>

#include "base/clock.h"
#include "base/format.h"
#include "base/text.h"
#include "insight/graph/graphs.h"
#include "insight/graph/related.h"
#include "insight/graph/timeline.h"
#include "tools/reading/page.h"

namespace ibid {
namespace {

constexpr std::size_t kMostLines = 60;

struct OpenNotes {
  VaultAccess& vault;
  std::shared_ptr<const Snapshot> snapshot = vault.index().snapshot();
  std::shared_ptr<const NoteNames> names = vault.names();
  NoteLinks links{*snapshot, *names, std::bind_front(&VaultAccess::is_closed, &vault)};
};

ResultPage page_of(const std::vector<std::string>& lines, const ToolContext& context,
                   const Arguments& arguments) {
  ResultPage page(context, arguments, kMostLines);
  for (const std::string& line : lines) {
    if (!page.add(line)) break;
  }
  return page;
}

Outcome list_related(ToolContext& context, const Arguments& arguments) {
  const OpenNotes open{context.vault};
  const std::uint32_t note = open.links.named(arguments.text("path"));
  const std::string& path = open.links.entry(note).path;
  std::vector<std::string> lines;
  for (const RelatedNote& other :
       related_notes(open.links, note, 10, context.vault.note_vectors().get())) {
    lines.push_back(formatted("{}: {}", other.path, other.why));
  }
  return page_of(lines, context, arguments)
      .finish("Find the notes related to " + path, formatted("Related to {}, best first:", path),
              formatted("No note is related to {}.", path));
}

Outcome describe_graph(ToolContext& context, const Arguments& arguments) {
  const OpenNotes open{context.vault};
  if (arguments.text("path").empty()) {
    const Scene scene = whole_graph(
        open.links, *cached_links(context.vault.cache(), *open.snapshot, *open.names), nullptr);
    return page_of(lines_of_groups(scene), context, arguments)
        .finish("Look at the graph", graph_totals(scene) + " By folder:", "There are no notes.");
  }
  const auto vectors = context.vault.note_vectors();
  const Scene scene = graph_around(
      open.links, open.links.named(arguments.text("path")),
      {.depth = static_cast<std::size_t>(arguments.number("depth", 1)), .vectors = vectors.get()},
      nullptr, context.stop);
  const std::string& path = scene.nodes.front().entry->path;
  return page_of(lines_around(scene), context, arguments)
      .finish("Look at the graph around " + path,
              formatted("Around {}{}:", path, scene.cut_short ? " (only the nearest)" : ""),
              formatted("No note is linked with {}.", path));
}

Outcome list_timeline(ToolContext& context, const Arguments& arguments) {
  const OpenNotes open{context.vault};
  const Scene scene = timeline_of(open.links, {.when = arguments.text("when")}, nullptr, today());
  std::vector<std::string> lines;
  for (const Scene::Node& node : scene.nodes | std::views::reverse)
    lines.push_back(timeline_line(node));
  return page_of(lines, context, arguments)
      .finish("Look at the timeline",
              count_of(lines.size(), "note") + ", newest first:", "No notes are of that time.");
}

}  // namespace

std::vector<Tool> graph_tools() {
  return {{.name = "related_notes",
           .description = "List the notes most related to one, and why.",
           .parameters = {{"path", "", true}, kSkip},
           .run = list_related},
          {.name = "note_graph",
           .description = "Show the links around a note or, with no path, the best linked notes.",
           .parameters = {{"path"}, {"depth", "1 to 3", false, Parameter::Type::number}, kSkip},
           .run = describe_graph},
          {.name = "timeline",
           .description = "List notes by date.",
           .parameters = {{"when", "such as March 2026"}, kSkip},
           .run = list_timeline}};
}

}  // namespace ibid
