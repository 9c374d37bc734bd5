#include "app/turns/earlier_answers.h"

#include <algorithm>
#include <map>
#include <set>

#include "app/keeping/checks.h"
#include "app/turns/saved_history.h"
#include "base/clock.h"
#include "base/hash.h"
#include "base/text.h"
#include "document/dates/date_range.h"
#include "grounding/markers.h"
#include "index/stem.h"
#include "retrieval/ranking/snippet.h"

namespace ibid {
namespace {

constexpr std::size_t kMostIncluded = 2;
constexpr std::size_t kMostExamined = 24;
// An answer has at least two in three of the question's words, and, with rare words counting most,
// this much of what the best note has: the answer on the billing database is none on the billing
// API.
constexpr float kShareOfBestNote = 0.85F;

AnswerSearch search_for(const Query& query) {
  AnswerSearch search{.limit = kMostExamined};
  for (const Term& term : query.terms) {
    if (term.is_phrase()) continue;
    const std::string& word = term.words.front();
    // What all its forms start with: the stem of "happy" is "happi".
    search.words.emplace_back(word.begin(), std::ranges::mismatch(word, stem(word)).in1);
  }
  search.least = ((search.words.size() * 2) + 2) / 3;
  return search;
}

// The notes of one vault, as this question may draw on them.
class Grounds {
 public:
  Grounds(OpenVault& vault, const Query& query, const Reach& reach)
      : vault_(vault), query_(query), reach_(reach) {}

  bool admits(const std::string& path) {
    const auto [known, is_new] = admitted_.try_emplace(path);
    if (is_new) {
      known->second = (reach_.folder.empty() || path.starts_with(reach_.folder + '/')) &&
                      passes_filters(path) &&
                      standing_of(vault_, path, reach_.off_limits) == Standing::readable;
    }
    return known->second;
  }

  bool still_says(const SourceRecord& source) {
    try {
      const auto note = vault_.read_note(source.path);
      return (note->hash == source.hash && note->document.text.contains(source.quote)) ||
             find_standing(note->document, citation_of(source, std::string(kOwnVault)));
    } catch (const Error&) {
      return false;
    }
  }

  // The sentences that match, if they do about as well as the best note.
  std::optional<Span> excerpt_of(const std::shared_ptr<const Note>& answer,
                                 const Monitor& monitor) {
    if (!ranking_) {
      const SearchOptions options{.limit = 1, .keyword_only = true, .rerank = false};
      ranking_ = vault_.find(query_, options, monitor).result.ranking;
    }
    if (ranking_->hits.empty()) return std::nullopt;
    const TermMatcher& matcher = ranking_->matcher;
    const auto share_in = [&](std::string_view text) {
      return matcher.share(matcher.matches(text));
    };
    const Span in_note = snippet(vault_.best_span(ranking_->hits.front()), matcher);
    float best = kShareOfBestNote * share_in(in_note.trail() + '\n' + in_note.readable());
    std::optional<Span> excerpt;
    for (const Passage& passage : answer->document.passages) {
      Span part = snippet(span_at("", answer, passage.range), matcher);
      if (const float share = share_in(part.readable()); share > best) {
        best = share;
        excerpt = std::move(part);
      }
    }
    return excerpt;
  }

 private:
  bool passes_filters(std::string_view path) const {
    return !query_.within || std::ranges::any_of(query_.within->notes, [&](std::uint32_t note) {
      return query_.within->snapshot->path(note) == path;
    });
  }

  OpenVault& vault_;
  const Query& query_;
  const Reach& reach_;
  std::map<std::string, bool> admitted_;
  std::optional<Ranking> ranking_;
};

// On the user's own clock.
Date day_of(std::int64_t seconds) {
  auto day = floor<std::chrono::days>(std::chrono::sys_seconds(std::chrono::seconds(seconds)));
  for (++day; start_of_day(day) > seconds;) --day;
  return day;
}

std::shared_ptr<const Note> as_note(const TurnRecord& turn) {
  const std::string text = as_plain_words(turn.text);
  const Date date = day_of(turn.started / 1000);
  Document document = read_document("answer.md", text, {});
  document.path = formatted("Earlier answer of {}", date_text(date));
  document.title = "Earlier answer";
  document.date = date;
  for (Passage& passage : document.passages) passage.date = date;
  std::string path = document.path;
  return std::make_shared<Note>(std::move(path), content_hash(text), std::move(document),
                                turn.conversation, turn.id);
}

}  // namespace

std::vector<Span> earlier_answers(const Reach& reach, std::span<const Query> queries,
                                  std::string_view own_conversation, const Monitor& monitor) {
  if (reach.vaults.empty()) return {};
  AnswerSearch search = search_for(queries.front());
  search.except = own_conversation;
  std::map<std::string, Grounds> grounds;
  for (std::size_t i = 0; i < reach.vaults.size(); ++i) {
    OpenVault& vault = *reach.vaults[i];
    if (vault.settings().text(setting::kEarlierAnswers) != "on") continue;
    search.vaults.push_back(vault.id());
    grounds.try_emplace(vault.id(), vault, queries[i], reach);
  }
  if (search.vaults.empty() || search.words.empty()) return {};

  const auto is_admitted = [&](const NoteRef& note) {
    const auto vault = grounds.find(note.vault);
    return vault != grounds.end() && vault->second.admits(note.path);
  };
  const auto stands = [&](const SourceRecord& source) {
    return grounds.at(source.vault_id).still_says(source);
  };
  Conversations& store = reach.vaults.front()->app().conversations();
  std::vector<Span> excerpts;
  std::set<NoteRef> covered;
  for (const std::string& id : store.cited_answers(search)) {
    check_stop(monitor.stop);
    TurnRecord turn = store.turn(id);
    std::erase_if(turn.sources, [](const SourceRecord& source) { return !source.cited; });
    // A second answer from the same notes would only repeat the first.
    const bool adds = std::ranges::any_of(turn.sources, [&](const SourceRecord& source) {
      return !covered.contains({source.vault_id, source.path});
    });
    if (!adds) continue;
    auto excerpt = grounds.at(turn.sources.front().vault_id).excerpt_of(as_note(turn), monitor);
    if (!excerpt || !std::ranges::all_of(store.notes_behind(id), is_admitted) ||
        !std::ranges::all_of(turn.sources, stands)) {
      continue;
    }
    excerpts.push_back(*std::move(excerpt));
    if (excerpts.size() == kMostIncluded) break;
    for (const SourceRecord& source : turn.sources) covered.insert({source.vault_id, source.path});
  }
  return excerpts;
}

}  // namespace ibid
