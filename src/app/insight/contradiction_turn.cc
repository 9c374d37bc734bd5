#include "app/insight/contradiction_turn.h"

#include <nlohmann/json.hpp>
#include <set>

#include "app/vaults/writing.h"
#include "base/text.h"
#include "grounding/markers.h"
#include "insight/problems/standing.h"
#include "tools/files/vault_files.h"

namespace ibid {
namespace {

// Each costs a slow model a second or so.
constexpr std::size_t kMostOtherSides = 3;
constexpr std::size_t kNotesLookedAt = 12;

bool holds(const Span& span, const StatedFact& fact) {
  const Span& stated = fact.span;
  return span.vault == stated.vault && span.note->path == stated.note->path &&
         span.note->hash == stated.note->hash && span.range.start < stated.range.end &&
         stated.range.start < span.range.end;
}

std::string side_of(const StatedFact& fact) {
  return formatted("{} in {}{}", fact.value, fact.span.note->document.title,
                   fact.date ? formatted(" ({})", *fact.date) : "");
}

// The source that states it, a cited one first, or else a new one.
std::size_t source_for(const StatedFact& fact, std::vector<Source>& sources) {
  for (const bool cited : {true, false}) {
    const auto known = std::ranges::find_if(
        sources, [&](const Source& one) { return one.cited == cited && holds(one.span, fact); });
    if (known != sources.end()) return known - sources.begin();
  }
  sources.push_back({static_cast<int>(sources.size()) + 1, fact.span, false});
  return sources.size() - 1;
}

Json dispute_json(const Source& source, const Source& other, const StatedFact& there) {
  Json json = {{"n", source.number}, {"other", other.number}, {"value", there.value}};
  if (there.date) json["date"] = formatted("{}", *there.date);
  return json;
}

}  // namespace

Disputes::Disputes(const Reach& reach, std::span<const std::shared_ptr<OpenVault>> held,
                   const EventSink& on_event, const Monitor& monitor)
    : reach_(reach), vaults_(reach.vaults), on_event_(on_event), monitor_(monitor) {
  for (const auto& vault : held) {
    if (!std::ranges::contains(vaults_, vault->root(), &OpenVault::root))
      vaults_.push_back(vault.get());
  }
}

void Disputes::look_up(std::span<const Span> spans) {
  for (OpenVault* vault : vaults_) {
    const std::string root = vault->root();
    ContradictionSearch search{.wait = false};
    for (const Span& span : spans) {
      if (span.vault == root && span.note->turn.empty() &&
          by_note_.try_emplace({root, span.note->path}).second) {
        search.paths.push_back(span.note->path);
      }
    }
    if (search.paths.empty()) continue;
    search.is_closed = [&](std::string_view path) {
      return reach_.off_limits.covers(*vault, path);
    };
    StandingContradictions found =
        standing_contradictions(vault->index(), writable(vault->app().home(), *vault),
                                vault->settings(), search, {.stop = monitor_.stop});
    for (Contradiction& pair : found.pairs) {
      by_note_[{root, pair.here.span.note->path}].push_back(pair);
      // A pair is listed once, even if both of its notes were asked about.
      std::swap(pair.here, pair.there);
      if (const std::string& path = pair.here.span.note->path;
          std::ranges::contains(search.paths, path)) {
        by_note_[{root, path}].push_back(pair);
      }
    }
  }
}

bool Disputes::is_in_reach(const Span& span) const {
  const auto is_chosen = [&](const Pinned& one) {
    return !one.only_selection && one.vault == span.vault && one.note->path == span.note->path &&
           one.note->hash == span.note->hash;
  };
  return std::ranges::any_of(reach_.pinned, is_chosen) ||
         (std::ranges::contains(reach_.vaults, Path(span.vault), &OpenVault::root) &&
          lies_in(span.note->path, reach_.folder));
}

std::vector<Contradiction> Disputes::disputed_in(const Span& span) {
  look_up({&span, 1});
  const auto known = by_note_.find({span.vault, span.note->path});
  if (known == by_note_.end()) return {};
  std::vector<Contradiction> pairs = known->second;
  std::erase_if(pairs, [&](const Contradiction& pair) {
    return !holds(span, pair.here) || !is_in_reach(pair.there.span);
  });
  return pairs;
}

void Disputes::add_other_sides(std::vector<Span>& spans) {
  const std::size_t found = spans.size();
  look_up(std::span(spans).first(std::min(found, kNotesLookedAt)));
  for (std::size_t at = 0; at < std::min(found, kNotesLookedAt); ++at) {
    for (const Contradiction& pair : disputed_in(spans[at])) {
      if (spans.size() == found + kMostOtherSides) return;
      const auto has_it = [&](const Span& span) { return holds(span, pair.there); };
      if (std::ranges::none_of(spans, has_it)) spans.push_back(pair.there.span);
    }
  }
}

Evidence Disputes::with_both_sides(Evidence evidence) {
  if (evidence.tally) return evidence;  // A list counts its notes.
  add_other_sides(evidence.excerpts);
  add_other_sides(evidence.quotes);
  return evidence;
}

void Disputes::mark(Answer& answer) {
  if (!reach_.compared.empty()) return;  // Each model's answer stands as it wrote it.
  const std::string said = fold(answer.text);
  const auto gives = [&](const StatedFact& fact) { return said.contains(fold(fact.value)); };
  const std::vector<Source> read = answer.sources;
  Json disputes = Json::array();
  std::set<std::string> told;
  std::string added;
  for (const Source& source : read) {
    if (!source.cited && answer.status != AnswerStatus::unverified) continue;
    for (const Contradiction& pair : disputed_in(source.span)) {
      if (!source.cited && !gives(pair.here)) continue;
      if (told.size() == kMostOtherSides && !told.contains(id_of(pair))) continue;
      Source& other = answer.sources[source_for(pair.there, answer.sources)];
      disputes.push_back(dispute_json(source, other, pair.there));
      if (!told.insert(id_of(pair)).second) continue;
      answer.cautions.push_back(formatted("Your notes disagree on {}: {}, but {}.", matter_of(pair),
                                          side_of(pair.here), side_of(pair.there)));
      if (other.cited || gives(pair.there)) continue;
      other = {other.number, pair.there.span, true};
      const auto plain = [](int number) { return formatted("({})", number); };
      added += formatted("\n\nAnother note says {} [{}].", replace_markers(pair.there.value, plain),
                         other.number);
    }
  }
  if (disputes.empty()) return;
  if (answer.status == AnswerStatus::grounded) answer.status = AnswerStatus::sources_disagree;
  add_detail(on_event_, "disputes", std::move(disputes));
  if (added.empty()) return;
  answer.text += added;
  on_event_({.kind = Event::Kind::sources, .sources = answer.sources});
  on_event_({Event::Kind::text, added});
}

}  // namespace ibid
