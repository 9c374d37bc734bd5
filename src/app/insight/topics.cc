#include "app/insight/topics.h"

#include <tsl/robin_map.h>

#include <nlohmann/json.hpp>

#include "app/insight/topic_summaries.h"
#include "base/text.h"
#include "insight/topics/note_vectors.h"
#include "retrieval/names.h"

namespace ibid {
namespace {

// What topics are made from. It keeps them alive, so their addresses tell them from later ones.
struct Basis {
  std::shared_ptr<const Snapshot> snapshot;
  std::shared_ptr<const NoteVectors> vectors;

  bool operator==(const Basis&) const = default;
};

struct KeptTopics {
  Basis basis;
  Topics topics;
};

// While vectors are being built, words stand in for all, or topics would shift with each batch.
Basis basis_of(OpenVault& vault) {
  auto vectors = vault.note_vectors();
  if (!vectors) return {vault.index().snapshot()};
  const std::size_t missing = vectors->coverage().missing();
  const std::size_t embedded = vectors->coverage().embedded;
  const bool enough =
      missing <= std::max(embedded / 4, std::min(embedded, OpenVault::kEmbeddedOnTheSpot));
  return {vectors->snapshot(), enough ? vectors : nullptr};
}

}  // namespace

bool wants_topics(const OpenVault& vault) {
  return vault.settings().text(setting::kTopics) == "on";
}

std::shared_ptr<const Topics> topics_of(OpenVault& vault, const Monitor& monitor,
                                        const OffLimits& off_limits) {
  if (!wants_topics(vault)) return std::make_shared<Topics>();
  const Basis basis = basis_of(vault);
  const auto address = [](const auto& held) { return std::bit_cast<std::uintptr_t>(held.get()); };
  const auto stamp = basis.vectors ? address(basis.vectors) : address(basis.snapshot);
  const auto kept = vault.cache().get<KeptTopics>(stamp, [&] {
    const auto names = vault.names();
    return KeptTopics{
        basis, update_topics({*basis.snapshot, *names, basis.vectors.get(), vault.index().folder()},
                             monitor)};
  });
  if (!off_limits.overlaps(vault)) return {kept, &kept->topics};
  return std::make_shared<Topics>(
      without_closed(kept->topics, *basis.snapshot,
                     [&](std::string_view path) { return off_limits.covers(vault, path); }));
}

bool has_current_topics(OpenVault& vault) {
  const Basis basis = basis_of(vault);
  if (const auto kept = vault.cache().last<KeptTopics>(); kept && kept->basis == basis) return true;
  const auto names = vault.names();
  return topics_are_current({*basis.snapshot, *names, basis.vectors.get(), vault.index().folder()});
}

Json topics_json(OpenVault& vault, const Topics& topics, std::size_t notes_each) {
  const auto names = vault.names();
  tsl::robin_map<std::string_view, std::string_view> titles(2 * names->notes().size());
  for (const NoteEntry& note : names->notes()) titles[note.path] = note.title;
  const auto listed = [&](const std::vector<std::string>& paths) {
    Json notes = Json::array();
    for (const std::string& path : std::span(paths).first(std::min(notes_each, paths.size()))) {
      notes.push_back({{"path", path}, {"title", titles[path]}});
    }
    return notes;
  };
  Json list = Json::array();
  for (const Topic& topic : topics.topics) {
    list.push_back({{"id", topic.id},
                    {"label", topic.label},
                    {"keywords", topic.keywords},
                    {"count", topic.notes.size()},
                    {"notes", listed(topic.notes)}});
  }
  return {{"topics", std::move(list)},
          {"loose", {{"count", topics.loose.size()}, {"notes", listed(topics.loose)}}},
          {"by_meaning", topics.by_meaning}};
}

Json topic_json(OpenVault& vault, const Topic& topic, std::size_t notes) {
  Json json = std::move(topics_json(vault, {{topic}}, notes)["topics"][0]);
  std::vector<std::string> points;
  for (const SummaryPoint& point : topic_summary(vault, topic)) points.push_back(point.text);
  if (!points.empty()) json["summary"] = join(points, " ");
  return json;
}

}  // namespace ibid
