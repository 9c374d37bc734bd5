#include "retrieval/evidence.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "base/text.h"
#include "index/embedding_input.h"
#include "retrieval/candidate.h"
#include "retrieval/pinned.h"

namespace ibid {
namespace {

constexpr std::size_t kMaxPassages = 6;
// A passage is read if it scores this share of the best, and a sentence quoted likewise.
constexpr float kReadShare = 0.55F;
constexpr float kQuoteShare = 0.85F;
constexpr float kLikenessWeight = 2.5F;  // Against 1 for having all of the question's words.
// With no search model, a passage is near if it has this share of the question's words.
constexpr float kWordsAlone = 0.36F;
// Nearness is 1 at the least. Below this, as many passages miss the question as answer it.
constexpr float kLooselyNear = 1.5F;
constexpr std::size_t kMaxQuotes = 3;
constexpr std::size_t kMaxComparedSentences = 40;
// Reading the prompt is most of the wait on a laptop, so a search does not fill a large context.
constexpr std::size_t kSearchBytes = 2600;
constexpr std::size_t kBestExcerptBytes = 900;
constexpr std::size_t kExcerptBytes = 500;

std::vector<Candidate> best_passages(const VaultSearch& search) {
  std::vector<Candidate> all;
  for (const Hit& hit : search.ranking->hits) {
    for (const RankedPassage& passage : hit.passages) {
      const Passage& context = hit.note->document.passages[passage.index];
      if (passage.score <= 0 || (context.front_matter && is_saved_answer(hit.note->document))) {
        continue;
      }
      // The note's score, less what this passage lacks against the note's best.
      const float lag = passage.score / hit.passages.front().score;
      all.push_back({{search.vault, hit.note, passage.index, context.range},
                     hit.score * lag * lag,
                     passage.cosine});
    }
  }
  std::ranges::stable_sort(all, std::greater(), &Candidate::score);
  std::vector<Candidate> best;
  std::set<std::string> seen;
  for (Candidate& candidate : all) {
    if (best.size() == kMaxPassages) break;
    if (!best.empty() && candidate.score < kReadShare * best.front().score) break;
    const std::string text = collapse_spaces(candidate.span.readable());
    if (!text.empty() && seen.insert(text).second) best.push_back(std::move(candidate));
  }
  return best;
}

// Words and meaning each vouch for a passage; a middling amount of both does too.
float nearness(const Candidate& candidate) {
  // "Is it going to rain?" only looked like a follow-up, and must not get the last answer again.
  if (candidate.only_carried) return 0;
  if (!candidate.cosine) return candidate.share / kWordsAlone;
  return ((*candidate.cosine / kRelated) + (candidate.share / 0.6F)) / 1.25F;
}

void add_likeness(std::vector<Candidate>& candidates, const Likeness& likeness) {
  std::vector<std::pair<float, Sentence*>> compared;
  for (Candidate& candidate : candidates) {
    for (Sentence& sentence : candidate.sentences) {
      compared.emplace_back((sentence.score + 1) * candidate.score, &sentence);
    }
  }
  std::ranges::stable_sort(compared, std::greater(), &decltype(compared)::value_type::first);
  compared.resize(std::min(compared.size(), kMaxComparedSentences));
  std::vector<std::string> texts;
  texts.reserve(compared.size());
  for (const Sentence* sentence : std::views::values(compared)) texts.push_back(sentence->text);
  for (auto [sentence, cosine] : std::views::zip(std::views::values(compared), likeness(texts))) {
    sentence->score += kLikenessWeight * std::max(cosine, 0.0F);
  }
}

// Empty if nothing in this vault is near the question.
std::vector<Candidate> candidates_of(const VaultSearch& search) {
  std::vector<Candidate> candidates = best_passages(search);
  float nearest = 0;
  for (Candidate& candidate : candidates) {
    read_sentences(candidate, search.ranking->matcher);
    // While vectors are being built, the few passages in question are embedded on the spot.
    if (search.likeness && !candidate.cosine && nearest < 1) {
      const std::string input =
          embedding_input(candidate.span.note->document, candidate.span.context());
      candidate.cosine = search.likeness({&input, 1}).front();
    }
    nearest = std::max(nearest, nearness(candidate));
  }
  if (nearest < 1) return {};
  if (search.likeness) add_likeness(candidates, search.likeness);
  // A vault's scores are relative to its own best hit; how near that is compares across vaults.
  const float scale = nearest / candidates.front().score;
  for (Candidate& candidate : candidates) candidate.score *= scale;
  return candidates;
}

std::vector<Span> best_quotes(const std::vector<Candidate>& candidates) {
  struct Quote {
    float score;
    const Candidate* from;
    const Sentence* sentence;
  };
  std::vector<Quote> all;
  for (const Candidate& candidate : candidates) {
    for (const Sentence& sentence : candidate.sentences) {
      // A few words on their own, or another question, are seldom an answer.
      const bool thin = sentence.text.size() < 12 || sentence.text.ends_with('?') ||
                        sentence.text.ends_with(':') || sentence.text.starts_with("~~") ||
                        is_only_an_embed(candidate.span.note->document, sentence.range) ||
                        (candidate.span.context().front_matter && candidate.share < kWordsAlone);
      all.push_back(
          {(sentence.score + 0.5F) * candidate.score * (thin ? 0.7F : 1), &candidate, &sentence});
    }
  }
  std::ranges::stable_sort(all, std::greater(), &Quote::score);
  std::vector<Span> quotes;
  std::set<std::string> seen;
  for (const Quote& quote : all) {
    if (quotes.size() == kMaxQuotes || quote.score < kQuoteShare * all.front().score) break;
    if (quote.sentence->text.empty() || !seen.insert(quote.sentence->text).second) continue;
    quotes.emplace_back(quote.from->span).range = quote.sentence->range;
  }
  return quotes;
}

}  // namespace

std::size_t notes_wanted(const Query& query) { return query.deeper ? 20 : 10; }

Evidence gather_evidence(const EvidenceRequest& request) {
  std::vector<Candidate> found;
  for (const VaultSearch& search : request.searches) found.append_range(candidates_of(search));
  std::erase_if(found, [&](const Candidate& candidate) {
    return std::ranges::any_of(request.pinned, [&](const Pinned& pinned) {
      return !pinned.only_selection && pinned.vault == candidate.span.vault &&
             pinned.note->path == candidate.span.note->path;
    });
  });
  std::ranges::stable_sort(found, std::greater(), &Candidate::score);
  std::erase_if(found,
                [best = found.empty() ? 0 : found.front().score](const Candidate& candidate) {
                  return candidate.score < kReadShare * best;
                });

  // Beside a pinned note, other notes are only background.
  std::size_t left = std::min(kSearchBytes, request.budget) / (request.pinned.empty() ? 1 : 3);
  PinnedReading pinned =
      read_pinned(request.pinned, request.query, request.budget - (found.empty() ? 0 : left));
  Evidence evidence{
      .excerpts = std::move(pinned.excerpts),
      .quotes = best_quotes(pinned.answers || found.empty() ? pinned.candidates : found),
      .notices = std::move(pinned.notices)};
  if (request.pinned.empty() && !found.empty() && found.front().score < kLooselyNear) {
    evidence.notices.emplace_back("The closest notes match this question only loosely.");
  }
  for (const Candidate& candidate : found) {
    const std::size_t room = evidence.excerpts.empty() ? kBestExcerptBytes : kExcerptBytes;
    Span excerpt = excerpt_of(candidate, std::min(room, left));
    const std::size_t size = excerpt.readable().size();
    if (size > left && !evidence.excerpts.empty()) continue;
    left -= std::min(size, left);
    evidence.excerpts.push_back(std::move(excerpt));
  }
  return evidence;
}

}  // namespace ibid
