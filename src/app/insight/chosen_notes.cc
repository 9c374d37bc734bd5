#include "app/insight/chosen_notes.h"

#include <map>
#include <numbers>

#include "base/text.h"
#include "retrieval/evidence/pinned.h"
#include "retrieval/follow_up.h"

namespace ibid {
namespace {

constexpr std::size_t kMostOpened = 200;
constexpr std::size_t kBest = 24;

Query query_of(const TurnRecord& turn, Conversations& conversations) {
  const std::vector<PastTurn> before = conversations.turns_before(turn.id);
  return whole_question(turn.question,
                        before.empty() ? Query() : parse_question(before.back().question));
}

std::vector<Hit> hits_among(OpenVault& vault, const std::map<std::string_view, std::size_t>& paths,
                            const TurnRecord& turn, const OffLimits& off_limits) {
  vault.freshen({});
  Query query = query_of(turn, vault.app().conversations());
  NoteSet within{vault.index().snapshot()};
  for (std::uint32_t note = 0; note < within.snapshot->note_slots(); ++note) {
    const std::string_view path = within.snapshot->path(note);
    if (within.snapshot->is_live(note) && paths.contains(path) && !off_limits.covers(vault, path)) {
      within.notes.push_back(note);
    }
  }
  query.within = std::move(within);
  return vault.find(query, {.limit = kBest}, {}).result.ranking.hits;
}

}  // namespace

std::vector<NoteRef> notes_to_read(const TurnRecord& turn, const VaultFinder& find_vault,
                                   const OffLimits& off_limits, const EventSink& on_event) {
  const std::vector<NoteRef>& chosen = turn.scope.notes;
  if (chosen.size() <= kFewPinned) return chosen;
  std::map<std::string_view, std::map<std::string_view, std::size_t>> by_vault;
  std::vector<std::pair<double, std::size_t>> order;
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    by_vault[chosen[i].vault].emplace(chosen[i].path, i);
    // After the hits come the others, such that the first of them are spread over all.
    order.emplace_back(std::fmod(static_cast<double>(i) * std::numbers::phi, 1.0), i);
  }
  for (const auto& [id, paths] : by_vault) {
    const auto vault = find_vault(id);
    std::error_code missing;
    if (!vault || !is_directory(vault->root(), missing)) continue;
    double rank = -static_cast<double>(kBest);
    for (const Hit& hit : hits_among(*vault, paths, turn, off_limits)) {
      const auto one = paths.find(hit.note->path);
      if (one != paths.end()) order[one->second].first = rank++;
    }
  }
  std::ranges::sort(order);
  if (chosen.size() > kMostOpened) {
    order.resize(kBest);
    on_event({Event::Kind::notice, formatted("The {} were searched, and the best {} were taken.",
                                             count_of(chosen.size(), "chosen note"), kBest)});
  }
  std::vector<NoteRef> notes;
  notes.reserve(order.size());
  for (const auto& [rank, i] : order) notes.push_back(chosen[i]);
  return notes;
}

}  // namespace ibid
