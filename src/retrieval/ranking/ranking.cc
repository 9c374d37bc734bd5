#include "retrieval/ranking/ranking.h"

#include <algorithm>
#include <span>

#include "base/clock.h"
#include "base/text.h"
#include "document/scanning.h"
#include "index/embedding_input.h"
#include "retrieval/ranking/hops.h"

namespace ibid {
namespace {

using namespace std::chrono_literals;

// However few hits are wanted, so that the first ones do not depend on the limit.
constexpr std::size_t kLeastListed = 30;

struct Allowance {
  float least_share;  // Of the best score, that a passage needs to be a rival.
  std::size_t bytes;  // Of text. About a quarter as many tokens.
  Millis time;        // For a slow or busy machine; the bytes usually end first.
};
constexpr Allowance kUsual{0.75F, 8'000, 2s};
constexpr Allowance kDeeper{0.5F, 30'000, 6s};
constexpr std::size_t kPassagesPerNote = 2;
constexpr std::size_t kPassagesAtOnce = 4;

// What one step of the reranker's logit is worth, as a share of the best score. It was trained on
// questions, and judges those better than statements.
constexpr float kWeightForQuestions = 0.07F;
constexpr float kWeightForStatements = 0.02F;

// Only English is known well enough to tell.
bool is_statement(const Query& query, Language language) {
  const std::string opening = ascii_lower(query.text.substr(0, query.text.find(' ')));
  return language == Language::english && !query.text.contains('?') &&
         !is_one_of(opening, "who whose what which when where why how");
}

struct Rival {
  std::uint32_t note;
  RankedPassage* passage;
  float score;  // The note's, less what the passage lacks of the note's best.
};

std::vector<Rival> rivals_of_the_first(Shortlist& shortlist, float least) {
  std::vector<Rival> rivals;
  for (const Shortlist::Entry& entry : shortlist.entries()) {
    if (entry.score < least || rivals.size() >= kLeastListed) break;
    const std::span passages = shortlist.read(entry.note).passages;
    for (RankedPassage& passage : passages.first(std::min(passages.size(), kPassagesPerNote))) {
      const float score = entry.score - (passages.front().score - passage.score);
      if (score >= least) rivals.push_back({entry.note, &passage, score});
    }
  }
  std::ranges::stable_sort(rivals, std::greater(), &Rival::score);
  return rivals;
}

// Sets the relevance of the best rivals, as far as the allowance goes, and drops the others.
void judge(std::vector<Rival>& rivals, Shortlist& shortlist, const Relevance& relevance,
           const Allowance& allowance) {
  std::vector<std::string> texts;
  for (std::size_t bytes = 0; texts.size() < rivals.size() && bytes < allowance.bytes;) {
    const Rival& rival = rivals[texts.size()];
    const Document& document = shortlist.read(rival.note).note->document;
    std::string text = embedding_input(document, document.passages[rival.passage->index]);
    if (document.title_from_name) text.insert(0, document.title + '\n');
    bytes += texts.emplace_back(std::move(text)).size();
  }
  const auto deadline = Clock::now() + allowance.time;
  std::size_t done = 0;
  while (done < texts.size() && Clock::now() < deadline) {
    const auto some =
        std::span(texts).subspan(done, std::min(kPassagesAtOnce, texts.size() - done));
    for (const float logit : relevance(some)) rivals[done++].passage->relevance = logit;
  }
  rivals.resize(done);
}

// The rivals swap places and take over each other's scores, so these keep their scale.
void rerank(Shortlist& shortlist, const Relevance& relevance, float weight,
            const Allowance& allowance) {
  const std::vector<Shortlist::Entry> before = shortlist.entries();
  const float best = before.front().score;
  if (before.size() < 2 || before[1].score < allowance.least_share * best) return;
  std::vector<Rival> rivals = rivals_of_the_first(shortlist, allowance.least_share * best);
  judge(rivals, shortlist, relevance, allowance);
  for (Rival& rival : rivals) {
    rival.score += weight * best * rival.passage->relevance.value_or(0);
  }
  std::ranges::stable_sort(rivals, std::greater(), &Rival::score);
  std::vector<std::uint32_t> placed;
  for (const Rival& rival : rivals) {
    if (std::ranges::contains(placed, rival.note)) continue;
    shortlist.set_score(rival.note, before[placed.size()].score);
    placed.push_back(rival.note);
    RankedPassage& shown = shortlist.read(rival.note).passages.front();
    std::swap(shown, *rival.passage);
    std::swap(shown.score, rival.passage->score);
  }
}

void put_saved_answers_below_their_sources(std::vector<Hit>& hits) {
  for (auto answer = hits.end(); answer != hits.begin();) {
    const Document& document = (--answer)->note->document;
    if (!is_saved_answer(document) || !document.front_matter) continue;
    const auto source = std::ranges::find_last_if(answer + 1, hits.end(), [&](const Hit& hit) {
      return document.slice(*document.front_matter).contains(hit.note->path);
    });
    if (source.empty()) continue;
    answer->score = source.front().score;
    std::rotate(answer, answer + 1, source.begin() + 1);
  }
}

}  // namespace

std::vector<std::uint32_t> leading_notes(const Snapshot& snapshot, const Query& query,
                                         Language language, const KeywordScores& keywords,
                                         std::size_t count) {
  const Shortlist shortlist(snapshot, query, language, keywords, {}, count);
  std::vector<std::uint32_t> notes;
  notes.reserve(count);
  for (const Shortlist::Entry& entry : shortlist.entries()) notes.push_back(entry.note);
  return notes;
}

Ranking rank(const Snapshot& snapshot, const Query& query, Language language,
             const KeywordScores& keywords, std::span<const float> cosines, std::size_t limit,
             const Relevance& relevance) {
  TermMatcher matcher(query, keywords.rarities, language);
  Shortlist shortlist(snapshot, query, language, keywords, cosines, std::max(limit, kLeastListed));
  const bool wants_all = query.within && query.within->is_the_answer;
  if (!shortlist.entries().empty() && !wants_all && (is_question(query) || query.deeper)) {
    const bool states = is_statement(query, language);
    const auto standing = keywords.standings[shortlist.entries().front().note];
    if (relevance && standing != KeywordScores::Standing::as_typed) {
      rerank(shortlist, relevance, states ? kWeightForStatements : kWeightForQuestions,
             query.deeper ? kDeeper : kUsual);
    }
    follow_hops(snapshot, query, keywords, matcher, shortlist,
                /*only_direct=*/states && !query.deeper);
  }
  std::vector<Hit> hits = std::move(shortlist).hits(limit);
  put_saved_answers_below_their_sources(hits);
  return {std::move(hits), std::move(matcher), keywords.phrase_dropped};
}

}  // namespace ibid
