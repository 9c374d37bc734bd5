#include "cli/graph_commands.h"

#include <nlohmann/json.hpp>

#include "app/insight/graph.h"
#include "app/insight/related.h"
#include "base/text.h"
#include "cli/terminal.h"
#include "insight/graph/graphs.h"

namespace ibid::cli {
namespace {

struct FreshVault {
  explicit FreshVault(const Call& call) : app(call.home), vault(app, app.vault_root(call.vault)) {
    vault.freshen(monitor);
  }

  // A note is named from the current folder, as the shell completes it, or else as a link would be.
  std::string note_named(const std::string& name) const {
    std::error_code absent;
    const Path inside = std::filesystem::canonical(name, absent).lexically_relative(vault.root());
    return absent || inside.empty() || *inside.begin() == ".." || !is_regular_file(Path(name))
               ? name
               : inside.native();
  }

  App app;
  OpenVault vault;
  Monitor monitor = progress_monitor();
};

}  // namespace

int graph(const Call& call) {
  FreshVault fresh(call);
  const GraphWish wish{.around = fresh.note_named(call.text),
                       .depth = call.depth,
                       .topics = call.by_topic,
                       .placed = call.json};
  const auto [names, scene] = graph_of(fresh.vault, wish, fresh.monitor);
  if (call.json) {
    print(scene_json(scene));
  } else if (wish.around.empty()) {
    for (const std::string& line : lines_of_groups(scene)) print(line);
    tell(graph_totals(scene));
  } else {
    print(scene.nodes.front().entry->path, Style::bold);
    for (const std::string& line : lines_around(scene)) print("  " + line);
    if (scene.nodes.size() == 1) tell("No note is linked with it or related to it.");
    if (scene.cut_short)
      tell(formatted("Only the nearest {} are shown.", count_of(scene.nodes.size(), "note")));
  }
  return 0;
}

int timeline(const Call& call) {
  FreshVault fresh(call);
  const auto [names, scene] = timeline_of(fresh.vault, {call.unit, call.text, call.dated_only},
                                          call.by_topic, fresh.monitor);
  if (call.json) {
    print(scene_json(scene));
    return 0;
  }
  for (const Scene::Period& period : scene.periods) {
    print(formatted("{} ({})", range_text(period.days), count_of(period.notes, "note")),
          Style::bold);
    for (const Scene::Node& node :
         std::span(scene.nodes).subspan(period.first_node, period.notes)) {
      const bool has_topic = call.by_topic && node.group != Scene::kNoGroup;
      print("  " + timeline_line(node) + (has_topic ? " · " + scene.groups[node.group].label : ""));
    }
  }
  if (scene.nodes.empty()) tell("No notes are of that time.");
  return 0;
}

int related(const Call& call) {
  FreshVault fresh(call);
  const auto notes = notes_related_to(fresh.vault, fresh.note_named(call.text), call.limit);
  if (call.json) {
    print_json(related_json(notes));
    return 0;
  }
  for (const RelatedNote& note : notes) {
    print(note.path, Style::bold);
    print("  " + note.why);
  }
  if (notes.empty()) tell("No note is related to it.");
  return 0;
}

}  // namespace ibid::cli
