#include "insight/graph/graphs.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <ranges>

#include "base/clock.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/text.h"
#include "insight/graph/layout.h"
#include "insight/graph/related.h"
#include "insight/store.h"
#include "insight/topics/topics.h"

namespace ibid {
namespace {

constexpr std::size_t kRelatedShown = 8;

void change_layout(bool islands, const Path& index_folder,
                   const std::function<void(GraphLayout&)>& change) {
  // Or a graph that is fetched while a drag is stored would put the note back.
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  InsightStore store(index_folder, "graph", 1);
  const char* key = islands ? "topics" : "links";
  const std::string before = store.get(key).value_or("");
  GraphLayout layout(before);
  change(layout);
  if (const std::string after = layout.bytes(); after != before) store.put(key, after);
}

// A link and its return pull as one.
std::vector<NodePair> undirected(std::vector<NodePair> pairs) {
  for (auto& [a, b] : pairs) {
    if (a > b) std::swap(a, b);
  }
  std::ranges::sort(pairs);
  pairs.erase(std::ranges::unique(pairs).begin(), pairs.end());
  return pairs;
}

// The nearest first. It stops once it has more than are wanted.
std::vector<std::uint32_t> notes_reached(const NoteLinks& links, std::uint32_t note,
                                         const Surroundings& surroundings,
                                         const std::stop_token& stop) {
  std::vector<std::uint32_t> reached{note};
  std::map<std::uint32_t, std::size_t> depths{{note, 0}};
  for (std::size_t next = 0; next < reached.size() && reached.size() <= surroundings.most; ++next) {
    check_stop(stop);
    const std::size_t depth = depths[reached[next]] + 1;
    if (depth > surroundings.depth) break;
    std::vector<std::uint32_t> near = links.from(reached[next]);
    near.append_range(links.to(reached[next], 10 * surroundings.most));
    std::ranges::sort(near, {}, [&](std::uint32_t other) { return links.snapshot().path(other); });
    for (const std::uint32_t other : near) {
      if (depths.emplace(other, depth).second) reached.push_back(other);
    }
  }
  return reached;
}

void place_around_first(Scene& scene, const std::stop_token& stop) {
  std::vector<NodePair> ties = scene.links;
  ties.append_range(scene.likenesses);
  const auto places =
      settle(std::vector<PlanePoint>(scene.nodes.size()), undirected(std::move(ties)), stop, true);
  for (auto [node, at] : std::views::zip(scene.nodes, places)) node.at = at * 1.4F;
}

}  // namespace

Scene whole_graph(const NoteLinks& links, std::span<const NoteLink> all, const Topics* topics) {
  constexpr std::uint32_t kAbsent = -1;
  Scene scene = scene_of(links, links.notes(), topics);
  std::vector<std::uint32_t> nodes(links.snapshot().note_slots(), kAbsent);
  for (std::uint32_t node = 0; node < scene.nodes.size(); ++node)
    nodes[scene.nodes[node].note] = node;
  for (const auto [from, to] : all) {
    if (nodes[from] != kAbsent && nodes[to] != kAbsent)
      scene.links.emplace_back(nodes[from], nodes[to]);
  }
  std::ranges::sort(scene.links);
  return scene;
}

void arrange_graph(Scene& scene, bool islands, const Path& index_folder,
                   const std::stop_token& stop) {
  std::vector<LayoutNode> nodes;
  nodes.reserve(scene.nodes.size());
  const auto rest = static_cast<std::uint32_t>(scene.groups.size());
  for (const Scene::Node& node : scene.nodes) {
    nodes.push_back({hash64(node.entry->path), islands ? std::min(node.group, rest) : 0});
  }
  const std::vector<NodePair> ties = undirected(scene.links);
  change_layout(islands, index_folder, [&](GraphLayout& layout) {
    const auto places = layout.arrange(nodes, ties, stop);
    for (auto [node, at] : std::views::zip(scene.nodes, places)) node.at = at;
  });
}

void keep_places(std::span<const std::pair<std::string, PlanePoint>> places, bool islands,
                 const Path& index_folder) {
  for (const auto& [path, at] : places) {
    if (!(at.length() < kFarthestPlace))
      fail(Fault::usage, "that place for {} is too far out", path);
  }
  change_layout(islands, index_folder, [&](GraphLayout& layout) {
    for (const auto& [path, at] : places) layout.move(hash64(path), at);
  });
}

void forget_places(bool islands, const Path& index_folder) {
  change_layout(islands, index_folder, [](GraphLayout& layout) { layout = {}; });
}

Scene graph_around(const NoteLinks& links, std::uint32_t note, const Surroundings& surroundings,
                   const Topics* topics, const std::stop_token& stop) {
  if (surroundings.depth < 1 || surroundings.depth > Surroundings::kMaxDepth) {
    fail(Fault::usage, "the depth must be from 1 to {}", Surroundings::kMaxDepth);
  }
  std::vector<std::uint32_t> notes{note};
  std::map<std::uint32_t, std::uint32_t> nodes{{note, 0}};
  // The related notes come first, so that they are the last to be cut.
  std::vector<NodePair> likenesses;
  for (const RelatedNote& related :
       related_notes(links, note, kRelatedShown, surroundings.vectors)) {
    if (notes.size() >= surroundings.most) break;
    if (!related.linked) likenesses.emplace_back(0, notes.size());
    nodes.emplace(links.named(related.path), notes.size());
    notes.push_back(links.named(related.path));
  }
  bool cut_short = false;
  for (const std::uint32_t other : notes_reached(links, note, surroundings, stop)) {
    if (nodes.contains(other)) continue;
    cut_short = notes.size() >= surroundings.most;
    if (cut_short) break;
    nodes.emplace(other, notes.size());
    notes.push_back(other);
  }
  Scene scene = scene_of(links, notes, topics);
  for (std::uint32_t node = 0; node < notes.size(); ++node) {
    check_stop(stop);
    for (const std::uint32_t target : links.from(notes[node])) {
      if (nodes.contains(target)) scene.links.emplace_back(node, nodes[target]);
    }
  }
  std::ranges::sort(scene.links);
  scene.likenesses = std::move(likenesses);
  scene.cut_short = cut_short;
  place_around_first(scene, stop);
  return scene;
}

std::vector<std::string> lines_around(const Scene& scene) {
  const auto has = [&](std::uint32_t from, std::uint32_t to) {
    return std::ranges::binary_search(scene.links, NodePair(from, to));
  };
  const auto tie_of = [&](std::uint32_t node) -> std::string {
    if (has(0, node)) return has(node, 0) ? "linked both ways" : "linked from it";
    if (has(node, 0)) return "links to it";
    if (std::ranges::contains(scene.likenesses, NodePair(0, node))) return "related, with no link";
    std::uint32_t through = 1;
    while (through + 1 < node && !has(through, node) && !has(node, through)) ++through;
    return "through " + scene.nodes[through].entry->title;
  };
  std::vector<std::string> lines;
  for (std::uint32_t node = 1; node < scene.nodes.size(); ++node) {
    lines.push_back(formatted("{}: {}", scene.nodes[node].entry->path, tie_of(node)));
  }
  return lines;
}

std::vector<std::string> lines_of_groups(const Scene& scene) {
  const auto degrees = degrees_of(scene);
  const auto members = members_by_links(scene);
  std::vector<std::string> lines;
  for (std::size_t group = 0; group < members.size(); ++group) {
    if (members[group].empty()) continue;
    std::vector<std::string> hubs;
    for (const std::uint32_t node : members[group] | std::views::take(3)) {
      if (degrees[node] > 0)
        hubs.push_back(formatted("{} ({})", scene.nodes[node].entry->path, degrees[node]));
    }
    lines.push_back(formatted(
        "{}: {}; {}", group < scene.groups.size() ? scene.groups[group].label : "Other notes",
        count_of(members[group].size(), "note"),
        hubs.empty() ? "no links" : "best linked: " + join(hubs, ", ")));
  }
  return lines;
}

std::string graph_totals(const Scene& scene) {
  const auto unlinked = static_cast<std::size_t>(std::ranges::count(degrees_of(scene), 0U));
  return formatted("{} and {}; {} with no link.", count_of(scene.nodes.size(), "note"),
                   count_of(scene.links.size(), "link"), count_of(unlinked, "note"));
}

}  // namespace ibid
