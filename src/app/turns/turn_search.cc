#include "app/turns/turn_search.h"

#include <nlohmann/json.hpp>

#include "app/turns/earlier_answers.h"
#include "insight/summaries/kept.h"

namespace ibid {
namespace {

// So that the notes which are left out do not crowd out the rest.
constexpr std::size_t kNotesSifted = 200;

// A note that was found by its summary lacks the question's words, so no sentence of it would be
// picked. Those that the summary rests on come last, or alone.
void add_behind_summary(const SummaryMatch& match, std::size_t budget, Evidence& evidence) {
  for (const Span& span : evidence.excerpts)
    budget -= std::min<std::size_t>(budget, span.range.size());
  for (const Span& span : match.spans) {
    const auto covers = [&](const Span& other) {
      return other.vault == span.vault && other.note->path == span.note->path &&
             other.range.start < span.range.end && span.range.start < other.range.end;
    };
    if (std::ranges::none_of(evidence.quotes, covers)) evidence.quotes.push_back(span);
    if (std::ranges::any_of(evidence.excerpts, covers) || span.range.size() > budget) continue;
    budget -= span.range.size();
    evidence.excerpts.push_back(span);
  }
}

}  // namespace

Evidence TurnSearch::find_evidence(Query query, Readership readership) {
  on_event_({Event::Kind::status, reach_.vaults.empty() ? "Reading the notes" : "Searching"});
  query.folder = reach_.folder;
  query.deeper = reach_.deeper;
  const bool quoted = readership.kind == Readership::Kind::user;
  FilterLine line;
  std::vector<Query> queries = narrow_each(query, line);
  Evidence evidence = search(query, queries, readership);
  // The answer may lie in a vault that the filters shut out, or be in other words than those by
  // which they were judged.
  const bool lists = std::ranges::any_of(
      queries, [](const Query& one) { return one.within && one.within->is_the_answer; });
  if (line.narrows() && !lists && (quoted ? evidence.quotes : evidence.excerpts).empty()) {
    // "Books" is worth searching for, and "last week" is not.
    const bool as_typed = std::ranges::any_of(line.labels(), [](const FilterLabel& label) {
      return label.applied && label.kind == FilterLabel::Kind::type;
    });
    std::vector<Query> open = as_typed ? std::vector(queries.size(), query) : queries;
    for (Query& one : open) one.within.reset();
    Evidence wider = search(query, open, readership);
    if (!(quoted ? wider.quotes : wider.excerpts).empty()) {
      evidence = std::move(wider);
      queries = std::move(open);
      line.drop_all();
    }
  }
  line.show(on_event_);
  add_connections(evidence, quoted ? evidence.quotes : evidence.excerpts);
  if (!quoted) {
    evidence.excerpts.append_range(earlier_answers(reach_, queries, reach_.conversation, monitor_));
  }
  return evidence;
}

std::vector<Embedding> TurnSearch::embed(std::span<const std::string> texts) const {
  return search_model_ ? search_model_->embed(texts) : std::vector<Embedding>();
}

// One for each vault. A vault where other filters apply than the line says has no notes in it.
std::vector<Query> TurnSearch::narrow_each(const Query& query, FilterLine& line) const {
  std::vector<Narrowed> all;
  all.reserve(reach_.vaults.size());
  for (OpenVault* vault : reach_.vaults) line.offer(all.emplace_back(narrow(*vault, query)).labels);
  std::vector<Query> queries;
  for (std::size_t i = 0; i < all.size(); ++i) {
    Query& narrowed = queries.emplace_back(std::move(all[i].query));
    if (!line.holds_for(all[i].labels)) {
      narrowed.within = NoteSet{reach_.vaults[i]->index().snapshot()};
    }
  }
  return queries;
}

Evidence TurnSearch::search(const Query& query, std::span<Query> queries, Readership readership) {
  std::vector<OpenVault::Found> all;
  all.reserve(queries.size());
  EvidenceRequest request{.query = query,
                          .pinned = reach_.pinned,
                          .budget = readership.budget,
                          .generous = readership.kind == Readership::Kind::remote_model};
  for (std::size_t i = 0; i < queries.size(); ++i) {
    OpenVault& vault = *reach_.vaults[i];
    const auto& found = all.emplace_back(find_within_limits(vault, queries[i]));
    for (const auto& notice : found.result.notices) {
      if (told_.insert(notice).second) on_event_({Event::Kind::notice, notice});
    }
    request.searches.push_back(
        {vault.root(), &found.result.ranking, found.likeness, found.relevance, &queries[i]});
    if (found.result.coverage) search_model_ = found.keep_alive;
  }
  Evidence evidence = gather_evidence(request);
  for (std::size_t i = 0; i < queries.size() && !evidence.tally; ++i) {
    OpenVault& vault = *reach_.vaults[i];
    for (const SummaryMatch& match :
         match_summaries(vault.index(), vault.root(), queries[i], all[i].result.ranking.matcher)) {
      if (!reach_.off_limits.reason(vault, *match.spans.front().note)) {
        add_behind_summary(match, readership.budget, evidence);
      }
    }
  }
  return evidence;
}

// Also takes the notes that are off limits out of the query's filter, so that none is counted.
OpenVault::Found TurnSearch::find_within_limits(OpenVault& vault, Query& query) const {
  const std::size_t wanted = notes_wanted(query);
  if (!reach_.off_limits.overlaps(vault)) {
    return vault.find(query, {.limit = wanted}, monitor_);
  }
  std::size_t left_out = 0;
  if (query.within) {
    left_out = std::erase_if(query.within->notes, [&](std::uint32_t note) {
      return reach_.off_limits.covers(vault, query.within->snapshot->path(note));
    });
  }
  OpenVault::Found found = vault.find(query, {.limit = wanted + kNotesSifted}, monitor_);
  std::vector<Hit>& hits = found.result.ranking.hits;
  left_out += std::erase_if(
      hits, [&](const Hit& hit) { return reach_.off_limits.covers(vault, hit.note->path); });
  if (left_out > 0) {
    found.result.notices.emplace_back(
        reach_.off_limits.keeps_local(vault)
            ? "Local-only notes were left out; a model on this machine can read them."
            : "Notes in a folder for which AI is off were left out.");
  }
  hits.resize(std::min(hits.size(), wanted));
  return found;
}

void TurnSearch::add_connections(Evidence& evidence, std::span<const Span> read) const {
  Json shown = Json::array();
  for (OpenVault* vault : reach_.vaults) {
    for (const Connection& connection : connections_among(*vault, read)) {
      if (shown.size() == kMaxConnections) break;
      evidence.connections.push_back(statement_of(connection));
      shown.push_back(to_json(connection));
    }
  }
  if (!shown.empty()) add_detail(on_event_, "connections", std::move(shown));
}

}  // namespace ibid
