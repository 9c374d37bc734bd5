#include "app/insight/problems.h"

#include <nlohmann/json.hpp>

#include "app/assistant/tool_access.h"
#include "app/keeping/checks.h"
#include "app/privacy/outflow.h"
#include "document/scanning.h"
#include "tools/writing/linking.h"
#include "vault/history.h"

namespace ibid {
namespace {

constexpr std::string_view kContradicts = "contradicts";

bool takes_links(const Note& note) {
  const Format format = note.document.format;
  return !note.document.transcoded && (format == Format::markdown || format == Format::html);
}

// Where `from` cannot hold a link, as a PDF cannot, the other note says the reverse.
void link(Draft& draft, const Note& from, std::string_view type, std::string_view reverse,
          const Note& to) {
  if (takes_links(from)) return draft_link(draft, *draft.editable(from.path), type, to);
  if (takes_links(to)) return draft_link(draft, *draft.editable(to.path), reverse, from);
  fail(Fault::usage, "neither {} nor {} can hold a link; dismiss the contradiction instead",
       from.path, to.path);
}

std::string supersede(Draft& draft, const Contradiction& pair, const Note& newer,
                      const Note& older) {
  for (const auto& [from, to] : {std::pair(&newer, &older), std::pair(&older, &newer)}) {
    if (pair.marked && takes_links(*from)) {
      draft_unlink(draft, *draft.editable(from->path), kContradicts, *to);
    }
  }
  link(draft, newer, "supersedes", "superseded_by", older);
  return formatted("{} supersedes {}", newer.path, older.path);
}

std::string draft_settling(Draft& draft, const Contradiction& pair, std::string_view how) {
  const Note& here = *pair.here.span.note;
  const Note& there = *pair.there.span.note;
  if (how == "newer") return supersede(draft, pair, here, there);
  if (how == "older") return supersede(draft, pair, there, here);
  if (how == "contradicting") {
    if (pair.marked) fail(Fault::conflict, "these notes are already marked as contradicting");
    link(draft, here, kContradicts, kContradicts, there);
    return formatted("{} contradicts {}", here.path, there.path);
  }
  const std::string path(kArrangementPath);
  const std::string before = draft.own_bytes(path).value_or("");
  std::string after = with_dismissal(before, pair, how == "dismiss");
  if (after == before) {
    fail(Fault::conflict, "that contradiction is {} dismissed",
         how == "dismiss" ? "already" : "not");
  }
  draft.write_own(path, std::move(after));
  return formatted("{} a contradiction between {} and {}", how == "dismiss" ? "Dismiss" : "Restore",
                   here.path, there.path);
}

Json pairs_json(std::span<const Contradiction> pairs,
                const std::function<Json(const Span&)>& span_json) {
  const auto side = [&](const StatedFact& fact) {
    Json json = span_json(fact.span);
    json["value"] = fact.value;
    if (fact.date) json["date"] = formatted("{}", *fact.date);
    return json;
  };
  Json list = Json::array();
  for (const Contradiction& pair : pairs) {
    list.push_back({{"id", id_of(pair)},
                    {"subject", pair.here.subject},
                    {"about", pair.about},
                    {"fact", name_of(pair.here.kind)},
                    {"here", side(pair.here)},
                    {"there", side(pair.there)},
                    {"marked", pair.marked},
                    {"by_model", pair.doubtful}});
  }
  return list;
}

bool finds_contradictions(const OpenVault& vault) {
  return vault.settings().text(setting::kContradictions) != "off";
}

void read_pairs(OpenVault& vault, const Monitor& monitor) {
  if (!finds_contradictions(vault)) return;
  const OffLimits off_limits(vault.app(), Audience::local_model);
  const auto is_closed = [&](std::string_view path) { return off_limits.covers(vault, path); };
  const auto open_model = [&] {
    const Settings settings = vault.settings();
    const std::optional<ModelChoice> choice = chosen_model(settings);
    auto model = choice
                     ? background_model(vault.app(), *choice, model_options(settings), monitor.stop)
                     : nullptr;
    if (!model) {
      fail(Fault::unavailable, "doubtful pairs are read only by a chat model on this machine");
    }
    return model;
  };
  read_doubtful_pairs(vault.index(), {.is_closed = is_closed}, open_model, monitor);
}

UpkeepJob::Tally tally_pairs(OpenVault& vault) {
  if (!finds_contradictions(vault)) return {};
  const PairTally tally = tally_of_pairs(vault.index());
  return {tally.read, tally.doubtful};
}

}  // namespace

ProblemList problems_of(const std::shared_ptr<OpenVault>& vault, ProblemSearch search,
                        const Monitor& monitor) {
  Judges judges(vault->app(), *vault, search.wait ? std::optional(monitor) : std::nullopt);
  search.judge = std::bind_front(&Judges::judge, &judges);
  return find_problems(*user_access(vault), search, monitor);
}

Settled settle_contradiction(const std::shared_ptr<OpenVault>& vault, std::string_view id,
                             const std::string& path, std::string_view how,
                             const Monitor& monitor) {
  if (!is_one_of(how, "newer older contradicting dismiss restore")) {
    fail(Fault::usage, "say one of newer, older, contradicting, dismiss and restore");
  }
  vault->freshen(monitor);
  const auto access = user_access(vault);
  ContradictionSearch search;
  if (!path.empty()) search.paths = {path};
  StandingContradictions found = standing_contradictions(vault->index(), access->writable(),
                                                         vault->settings(), search, monitor);
  found.pairs.append_range(found.dismissed);
  const auto pair = std::ranges::find(found.pairs, id, id_of);
  if (pair == found.pairs.end()) {
    fail(Fault::not_found, "there is no contradiction {}; its notes may have changed", id);
  }
  Draft draft(*access);
  std::string summary = draft_settling(draft, *pair, how);
  const std::int64_t change =
      apply_draft(draft, {.author = kUser, .action = "settle", .summary = summary});
  return {std::to_string(change), std::move(summary)};
}

Json to_json(const ProblemList& problems, const std::function<Json(const Span&)>& span_json) {
  Json links = Json::array();
  for (const DeadLink& link : problems.broken_links) {
    links.push_back({{"path", link.path}, {"target", link.target}, {"count", link.count}});
  }
  Json citations = Json::array();
  for (const StaleCitation& one : problems.stale_citations) {
    citations.push_back({{"path", one.path},
                         {"n", one.number},
                         {"source", one.source},
                         {"state", name_of(one.state)}});
  }
  Json orphans = Json::array();
  for (const std::string& path : problems.orphans) orphans.push_back({{"path", path}});
  Json json;
  json["contradictions"] = pairs_json(problems.contradictions.pairs, span_json);
  json["broken-links"] = std::move(links);
  json["stale-citations"] = std::move(citations);
  json["orphans"] = std::move(orphans);
  json["dismissed"] = pairs_json(problems.contradictions.dismissed, span_json);
  return json;
}

UpkeepJob contradiction_model_job() {
  return {.name = kPairReadings,
          .label = "Doubtful pairs",
          .setting = &setting::kContradictionModel,
          .advance = read_pairs,
          .tally = tally_pairs,
          .uses_model = true};
}

}  // namespace ibid
