#include "insight/graph/scene.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "insight/graph/layout.h"
#include "insight/topics/topics.h"
#include "retrieval/filters/facets.h"

namespace ibid {
namespace {

struct NoteGroup {
  std::string label;
  std::vector<std::uint32_t> notes;
};

std::vector<NoteGroup> by_topic(const NoteLinks& links, const Topics& topics) {
  std::vector<NoteGroup> groups;
  for (const Topic& topic : topics.topics) {
    NoteGroup& group = groups.emplace_back(topic.label);
    for (const std::string& path : topic.notes) {
      if (const auto note = links.find(path)) group.notes.push_back(*note);
    }
  }
  return groups;
}

std::vector<NoteGroup> by_folder(const NoteLinks& links) {
  constexpr int kMostOpened = 4;
  std::vector<std::uint32_t> all;
  for (std::uint32_t note = 0; note < links.snapshot().note_slots(); ++note) {
    if (links.is_open(note)) all.push_back(note);
  }
  const std::size_t total = all.size();
  std::map<std::string_view, std::vector<std::uint32_t>> folders{{"", std::move(all)}};
  const auto size = [](const auto& folder) { return folder.second.size(); };
  for (int opened = 0; opened < kMostOpened; ++opened) {
    const auto& [name, notes] = *std::ranges::max_element(folders, {}, size);
    if (notes.size() * 10 < total * 6) break;
    std::map<std::string_view, std::vector<std::uint32_t>> parts;
    for (const std::uint32_t note : notes) {
      const std::string_view path = links.entry(note).path;
      const std::size_t end = path.find('/', name.size() + 1);
      parts[end == path.npos ? name : path.substr(0, end)].push_back(note);
    }
    if (opened > 0 && parts.size() > 40) break;
    folders[name].clear();
    for (auto& [part, its_notes] : parts) folders[part] = std::move(its_notes);
  }
  folders.erase("");
  std::vector<NoteGroup> groups;
  groups.reserve(folders.size());
  for (auto& [name, notes] : folders) groups.emplace_back(std::string(name), std::move(notes));
  std::ranges::stable_sort(groups, std::greater(),
                           [](const NoteGroup& one) { return one.notes.size(); });
  return groups;
}

// A large vault has many thousands, and one JSON value for each would take most of the call's time.
std::string pairs_json(const std::vector<NodePair>& pairs) {
  std::string text = "[";
  for (const auto& [a, b] : pairs) {
    text.append(text.size() > 1 ? ",[" : "[").append(std::to_string(a)).append(",");
    text.append(std::to_string(b)).append("]");
  }
  return text += ']';
}

Json node_json(const Scene::Node& node) {
  Json json = Json::object();
  json["path"] = node.entry->path;
  json["title"] = node.entry->title;
  json["x"] = std::lround(node.at.x);
  json["y"] = std::lround(node.at.y);
  if (node.group != Scene::kNoGroup) json["group"] = node.group;
  if (node.day) json[node.entry->date.empty() ? "edited" : "date"] = date_text(*node.day);
  return json;
}

}  // namespace

Scene scene_of(const NoteLinks& links, std::span<const std::uint32_t> notes, const Topics* topics) {
  Scene scene;
  std::vector<Scene::Node*> nodes(links.snapshot().note_slots());
  scene.nodes.reserve(notes.size());
  for (const std::uint32_t note : notes)
    nodes[note] = &scene.nodes.emplace_back(&links.entry(note), note);
  std::vector<NoteGroup> groups = topics != nullptr ? by_topic(links, *topics) : by_folder(links);
  for (std::size_t rank = 0; rank < groups.size() && scene.groups.size() < kMaxIslands; ++rank) {
    Scene::Group group{.label = std::move(groups[rank].label), .colour = rank};
    for (const std::uint32_t note : groups[rank].notes) {
      if (nodes[note] == nullptr) continue;
      nodes[note]->group = static_cast<std::uint32_t>(scene.groups.size());
      ++group.notes;
    }
    if (group.notes > 0) scene.groups.push_back(std::move(group));
  }
  return scene;
}

std::vector<std::uint32_t> degrees_of(const Scene& scene) {
  std::vector<std::uint32_t> degrees(scene.nodes.size());
  for (const auto& [a, b] : scene.links) {
    ++degrees[a];
    ++degrees[b];
  }
  return degrees;
}

std::vector<std::vector<std::uint32_t>> members_by_links(const Scene& scene) {
  const auto degrees = degrees_of(scene);
  std::vector<std::vector<std::uint32_t>> members(scene.groups.size() + 1);
  for (std::uint32_t node = 0; node < scene.nodes.size(); ++node) {
    members[std::min<std::size_t>(scene.nodes[node].group, scene.groups.size())].push_back(node);
  }
  for (auto& nodes : members) {
    std::ranges::stable_sort(nodes, std::greater(),
                             [&](std::uint32_t node) { return degrees[node]; });
  }
  return members;
}

std::vector<std::string> notes_matching(const Snapshot& snapshot, const NoteNames& names,
                                        std::string_view text) {
  const Query query = parse_search(text);
  const std::string typed = fold(collapse_spaces(text));
  if (typed.empty()) return {};
  std::vector<std::string> paths;
  NoteMask saying = query.terms.empty() ? NoteMask(snapshot) : NoteMask::of_folder(snapshot, "");
  for (const Term& term : query.terms) saying &= notes_saying(snapshot, term);
  const NoteLinks links(snapshot, names);
  NoteMask named(snapshot);
  const auto words = split(typed, ' ');
  for (const NoteNames::Match& match : names.find(text, names.notes().size())) {
    // Letters that are merely in order would light up half of the vault.
    const std::string name = fold(match.note->title + ' ' + match.note->path);
    if (!std::ranges::all_of(words, [&](std::string_view word) { return name.contains(word); }))
      continue;
    paths.push_back(match.note->path);
    if (const auto note = links.find(match.note->path)) named.add(*note);
  }
  for (const std::uint32_t note : (saying - named).notes()) paths.emplace_back(snapshot.path(note));
  return paths;
}

std::string scene_json(const Scene& scene) {
  Json json = Json::object();
  for (const char* list : {"notes", "groups", "periods", "lanes"}) json[list] = Json::array();
  for (const Scene::Node& node : scene.nodes) json["notes"].push_back(node_json(node));
  for (const auto& [label, notes, colour] : scene.groups) {
    json["groups"].push_back({{"label", label}, {"notes", notes}, {"colour", colour}});
  }
  for (const Scene::Period& period : scene.periods) {
    json["periods"].push_back({{"label", range_text(period.days)},
                               {"from", date_text(period.days.first)},
                               {"to", date_text(period.days.last)},
                               {"first", period.first_node},
                               {"notes", period.notes},
                               {"x", std::lround(period.x)},
                               {"width", std::lround(period.width)}});
  }
  for (const auto& [group, y, height] : scene.lanes) {
    Json& lane =
        json["lanes"].emplace_back(Json{{"y", std::lround(y)}, {"height", std::lround(height)}});
    if (group != Scene::kNoGroup) lane["group"] = group;
  }
  json["cut_short"] = scene.cut_short;
  std::string text = json_text(json);
  text.pop_back();
  return text + R"(,"links":)" + pairs_json(scene.links) + R"(,"likenesses":)" +
         pairs_json(scene.likenesses) + '}';
}

}  // namespace ibid
