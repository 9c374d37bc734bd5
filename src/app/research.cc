#include "app/research.h"

#include "jobs/turns.h"

namespace ibid {
namespace {

// So that the notes which are left out do not crowd out the rest.
constexpr std::size_t kNotesSifted = 200;

OpenVault::Found find_within_limits(OpenVault& vault, const Query& query,
                                    const OffLimits& off_limits, const Monitor& monitor) {
  if (!off_limits.overlaps(vault.root()))
    return vault.find(query, {.limit = notes_wanted(query)}, monitor);
  OpenVault::Found found = vault.find(query, {.limit = kNotesSifted}, monitor);
  std::vector<Hit>& hits = found.result.ranking.hits;
  if (std::erase_if(hits, [&](const Hit& hit) {
        return off_limits.covers(vault.root(), hit.note->path);
      }) > 0) {
    found.result.notices.emplace_back("Notes in a folder for which AI is off were left out.");
  }
  hits.resize(std::min(hits.size(), notes_wanted(query)));
  return found;
}

Evidence find_evidence(const Reach& reach, Query query, std::size_t budget,
                       std::shared_ptr<SemanticSearch>& search_model, const EventSink& on_event,
                       const Monitor& monitor) {
  on_event({Event::Kind::status, reach.vaults.empty() ? "Reading the notes" : "Searching"});
  query.folder = reach.folder;
  query.deeper = reach.deeper;
  std::vector<OpenVault::Found> all;
  all.reserve(reach.vaults.size());
  EvidenceRequest request{.query = query, .pinned = reach.pinned, .budget = budget};
  for (OpenVault* vault : reach.vaults) {
    const auto& found =
        all.emplace_back(find_within_limits(*vault, query, reach.off_limits, monitor));
    for (const std::string& notice : found.result.notices) on_event({Event::Kind::notice, notice});
    request.searches.push_back(
        {vault->root(), &found.result.ranking, found.likeness, found.relevance, &query});
    if (found.result.coverage) search_model = found.keep_alive;
  }
  return gather_evidence(request);
}

}  // namespace

Answer ask(const Home& home, const History& history, std::string_view question, const Reach& reach,
           const std::optional<ModelChoice>& model, const ModelOptions& options,
           const EventSink& on_event, const Monitor& monitor) {
  const Foreground foreground(home);
  std::size_t notes = reach.pinned.size();
  for (OpenVault* vault : reach.vaults) {
    vault->freshen(monitor);
    notes += vault->index().snapshot()->totals().notes;
  }
  std::shared_ptr<SemanticSearch> search_model;
  const auto embed = [&](std::span<const std::string> texts) {
    return search_model ? search_model->embed(texts) : std::vector<Embedding>();
  };
  const auto evidence = [&](const Query& query, std::size_t budget) {
    return find_evidence(reach, query, budget, search_model, on_event, monitor);
  };
  const auto open_model = [&]() -> std::unique_ptr<ChatModel> {
    if (!model) return nullptr;
    if (model->provider != ModelChoice::Provider::built_in) {
      on_event({Event::Kind::status, "Reaching the model"});
    }
    return connect(*model, options, home, monitor.stop);
  };
  return answer_question(question, history,
                         {.has_notes = notes > 0,
                          .pinned = reach.pinned,
                          .find_evidence = evidence,
                          .model = open_model,
                          .embed = embed,
                          .on_event = on_event,
                          .stop = monitor.stop});
}

}  // namespace ibid
