#include "app/insight/graph.h"

#include "app/insight/related.h"
#include "app/insight/topics.h"
#include "base/clock.h"
#include "insight/graph/graphs.h"

namespace ibid {
namespace {

std::shared_ptr<const Topics> topics_if(bool wanted, OpenVault& vault, const Monitor& monitor) {
  if (!wanted) return nullptr;
  if (!wants_topics(vault)) {
    fail(Fault::unavailable,
         "topics are switched off; turn them on in the settings, or with: ibid config set topics "
         "on");
  }
  return topics_of(vault, monitor);
}

}  // namespace

std::vector<RelatedNote> notes_related_to(OpenVault& vault, std::string_view path,
                                          std::size_t limit, const OffLimits& off_limits) {
  const auto vectors = vault.note_vectors();
  return related_notes(
      *vault.index().snapshot(), *vault.names(), path,
      {.limit = limit,
       .closed = [&](std::string_view other) { return off_limits.covers(vault, other); },
       .vectors = vectors.get()});
}

VaultScene graph_of(OpenVault& vault, const GraphWish& wish, const Monitor& monitor) {
  const auto topics = topics_if(wish.topics, vault, monitor);
  const auto snapshot = vault.index().snapshot();
  const auto names = vault.names();
  const NoteLinks links(*snapshot, *names);
  if (!wish.around.empty()) {
    const auto vectors = vault.note_vectors();
    return {names, graph_around(links, links.named(wish.around),
                                {.depth = wish.depth, .most = wish.most, .vectors = vectors.get()},
                                topics.get(), monitor.stop)};
  }
  Scene scene = whole_graph(links, *cached_links(vault.cache(), *snapshot, *names), topics.get());
  if (wish.placed) arrange_graph(scene, wish.topics, vault.index().folder(), monitor.stop);
  return {names, std::move(scene)};
}

VaultScene timeline_of(OpenVault& vault, const TimelineWish& wish, bool topics,
                       const Monitor& monitor) {
  const auto found = topics_if(topics, vault, monitor);
  const auto snapshot = vault.index().snapshot();
  const auto names = vault.names();
  return {names, timeline_of(NoteLinks(*snapshot, *names), wish, found.get(), today())};
}

}  // namespace ibid
