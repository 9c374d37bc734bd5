#include "retrieval/evidence/evidence.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "base/format.h"
#include "base/text.h"
#include "retrieval/evidence/listing.h"
#include "retrieval/evidence/loose_match.h"
#include "retrieval/evidence/packing.h"
#include "retrieval/evidence/pinned.h"
#include "retrieval/evidence/weighing.h"
#include "retrieval/whole_credentials.h"

namespace ibid {
namespace {

// Reading the prompt is most of the wait on a laptop, so a search does not fill a large context.
constexpr float kFactLetters = 1500;
constexpr float kLeastWorth = 0.0015F;
constexpr std::size_t kWholePassages = 8;
constexpr std::size_t kMaxQuotes = 3;
constexpr float kQuoteShare = 0.4F;  // Of the best sentence's chance.
constexpr float kRivalShare = 0.03F;
constexpr float kMostWords = 0.6F;
constexpr std::size_t kLabelBytes = 12;

const Sentence& likeliest_in(const Candidate& candidate) {
  return *std::ranges::max_element(candidate.sentences, {}, &Sentence::chance);
}

Allowance allowance_for(const EvidenceRequest& request, const Intent& intent, const Weighed& found,
                        std::size_t bytes) {
  const std::optional<float> relevance =
      found.candidates.empty() ? std::nullopt : likeliest_in(found.candidates.front()).relevance;
  float scale = 1;
  const bool is_open = relevance && says_little(request.query, intent);
  if (is_open && *relevance < kAnswer) scale = 1.3F;
  if (relevance && *relevance < kNoAnswer) scale = is_open ? 2 : 1.6F;
  if (intent.broad || intent.list == Intent::List::asked) scale = 2;
  if (request.query.deeper) scale *= 3;
  // The weaker the best sentence, the likelier it is only the best of a bad lot.
  const float seen = relevance.value_or(kClearAnswer);
  const float doubt = seen < kPlainAnswer   ? 15
                      : seen < kClearAnswer ? (is_open ? 15 : 6)
                      : is_open             ? 4
                                            : 1;
  return {bytes, static_cast<std::size_t>(kFactLetters * scale),
          kLeastWorth / (doubt * scale * scale * scale)};
}

// A sentence that is on the subject but no answer is often followed by one.
Span with_sequel(Span quote, const Candidate& from, std::size_t sentence) {
  constexpr std::size_t kShortPair = 300;
  const Sentence& said = from.sentences[sentence];
  const bool in_doubt =
      said.relevance ? *said.relevance < kAnswer : said.cosine && said.score < kMostWords;
  if (!in_doubt || sentence + 1 == from.sentences.size()) return quote;
  const Sentence& next = from.sentences[sentence + 1];
  if (next.is_drawn) return quote;
  const Range both{said.range.start, next.range.end};
  if ((overlapping(quote.note->document.blocks, both).size() == 1 || next.introduces > 0) &&
      quote.readable().size() + next.text.size() <= kShortPair) {
    quote.range.end = std::max(quote.range.end, quote_of(from, sentence + 1).range.end);
  }
  return quote;
}

std::vector<Span> best_quotes(const std::vector<Candidate>& candidates) {
  struct Quote {
    float chance;
    const Candidate* from;
    std::size_t sentence;
  };
  std::vector<Quote> all;
  for (const Candidate& candidate : candidates) {
    for (std::size_t i = 0; i < candidate.sentences.size(); ++i) {
      const Sentence& sentence = candidate.sentences[i];
      if (sentence.text.empty()) continue;
      // A list is as likely as all of its items.
      float chance = sentence.chance;
      for (std::size_t next = i + 1; next <= i + sentence.introduces; ++next) {
        chance += std::min(sentence.chance, candidate.sentences[next].chance);
      }
      all.push_back({chance, &candidate, i});
    }
  }
  const auto is_drawn = [](const Quote& one) { return one.from->sentences[one.sentence].is_drawn; };
  if (!std::ranges::all_of(all, is_drawn)) std::erase_if(all, is_drawn);
  std::ranges::stable_sort(all, std::greater(), &Quote::chance);
  std::vector<Span> quotes;
  std::set<std::string> said;
  for (const Quote& quote : all) {
    if (quotes.size() == kMaxQuotes) break;
    // A second plain answer, from another note, may well disagree with the first.
    const bool is_rival = quote.from->span.note != all.front().from->span.note &&
                          quote.from->sentences[quote.sentence].relevance >= kPlainAnswer &&
                          quote.chance >= kRivalShare * all.front().chance;
    if (!is_rival && quote.chance < kQuoteShare * all.front().chance) continue;
    Span span = with_sequel(quote_of(*quote.from, quote.sentence), *quote.from, quote.sentence);
    if (!said.insert(statement_key(*quote.from, quote.from->sentences[quote.sentence])).second ||
        std::ranges::any_of(quotes, [&](const Span& other) { return overlap(other, span); })) {
      continue;
    }
    quotes.push_back(std::move(span));
  }
  return quotes;
}

std::size_t bytes_of(const Span& excerpt) { return source_text(excerpt).size() + kLabelBytes; }

// Moves over what has room in `bytes`, and the first in any case.
void take_what_fits(std::vector<Span> offered, std::vector<Span>& taken, std::size_t& bytes) {
  for (Span& span : offered) {
    const std::size_t size = bytes_of(span);
    if (size > bytes && !taken.empty()) continue;
    bytes -= std::min(bytes, size);
    taken.push_back(std::move(span));
  }
}

// "How many passengers were charged?" needs no list if one sentence says how many.
bool one_sentence_answers(const Candidate& best, const Intent& intent) {
  const Sentence& sentence = likeliest_in(best);
  if (best.span.context().front_matter) return false;
  if (intent.figure) return has_figure(sentence) && sentence.score >= kMostWords;
  return sentence.relevance >= kPlainAnswer && sentence.chance > 0.5F;
}

// Of the first few. The reranker favours any list for a question that starts with "list".
const Candidate& most_on_subject(const Weighed& found) {
  const auto first =
      std::span(found.candidates).first(std::min<std::size_t>(3, found.candidates.size()));
  return *std::ranges::max_element(first, {}, [](const Candidate& candidate) {
    return subject_share(*candidate.matcher, candidate.matches);
  });
}

bool has_plain_answer(const Weighed& found) {
  return std::ranges::any_of(found.candidates, [](const Candidate& candidate) {
    const Sentence& likeliest = likeliest_in(candidate);
    return !candidate.span.context().front_matter && likeliest.relevance >= kPlainAnswer &&
           overlapping(candidate.span.note->document.tasks, likeliest.range).empty();
  });
}

// For a question that wants a whole list, that comes first, and `excerpts` get the room it leaves.
void complete_list(const EvidenceRequest& request, const Intent& intent, const Weighed& found,
                   Evidence& evidence, std::vector<Span>& excerpts) {
  const Candidate* const best = found.candidates.empty() ? nullptr : found.candidates.data();
  const bool is_answered = intent.list == Intent::List::implied && best != nullptr &&
                           one_sentence_answers(*best, intent);
  Listing listing = list_notes(request, is_answered ? Intent::List::none : intent.list);
  const bool of_notes =
      listing.by_filter || listing.of_tasks || listing.lines.size() + listing.more.size() > 1;
  std::size_t bytes = request.budget;
  const auto written =
      best != nullptr && !listing.of_tasks
          ? written_list(most_on_subject(found), intent, of_notes ? bytes / 2 : bytes)
          : std::nullopt;
  if (!of_notes && !written) return;
  if (!of_notes) listing.lines.clear();
  // The models know a note's telling line better than the words do.
  for (Span& line : listing.lines) {
    const auto weighed = std::ranges::find(found.candidates, line.note,
                                           [](const Candidate& one) { return one.span.note; });
    if (listing.by_filter || listing.of_tasks || weighed == found.candidates.end()) continue;
    const Sentence& likeliest = likeliest_in(*weighed);
    if (likeliest.relevance >= 0) line = quote_of(*weighed, &likeliest - weighed->sentences.data());
  }
  if (written) {
    std::erase_if(listing.lines, [&](const Span& line) { return line.note == written->span.note; });
    listing.lines.insert(listing.lines.begin(), written->span);
    if (written->items_read < written->items) {
      evidence.notices.push_back(
          formatted("The list in {} is too long for the model; it read {} of {}.",
                    written->span.note->document.title, written->items_read,
                    count_of(written->items, "item")));
      evidence.is_partial = true;
    }
  }
  std::vector<Span> taken;
  take_what_fits(std::move(listing.lines), taken, bytes);
  if (of_notes) {
    const std::size_t total = std::max(listing.total, taken.size());
    evidence.tally = {taken.size(), total};
    if (taken.size() < total || listing.open_ended) {
      evidence.notices.push_back(
          formatted("The list is not complete: {} of {}{} that fit were read.", taken.size(),
                    listing.open_ended ? "at least " : "", count_of(total, "note")));
      evidence.is_partial = true;
    }
  }
  const std::size_t wanted = taken.size() + listing.more.size();
  take_what_fits(std::move(listing.more), taken, bytes);
  if (taken.size() < wanted && !std::exchange(evidence.is_partial, true)) {
    evidence.notices.push_back(formatted("The list is not complete: {} of {} that fit were read.",
                                         taken.size(), count_of(wanted, "line")));
  }
  group_by_note(taken);
  if (!is_answered || of_notes) evidence.quotes = taken;
  // Tasks that did not pass would only be mistaken for more of the list.
  if (!listing.of_tasks) take_what_fits(std::move(excerpts), taken, bytes);
  excerpts = std::move(taken);
}

}  // namespace

std::size_t notes_wanted(const Query& query) {
  constexpr std::size_t kForAFact = 10;
  constexpr std::size_t kForAnImpliedList = 30;
  constexpr std::size_t kForAList = 300;
  const Intent::List list = intent_of(query.text).list;
  const bool is_list =
      list == Intent::List::asked ||
      (query.within && (query.within->is_the_answer || list != Intent::List::none));
  const std::size_t count = is_list                         ? kForAList
                            : list == Intent::List::implied ? kForAnImpliedList
                                                            : kForAFact;
  return query.deeper ? 2 * count : count;
}

Evidence gather_evidence(const EvidenceRequest& request) {
  Intent intent = intent_of(request.query.text);
  Weighed found = weigh(request, intent);
  std::size_t picked_out = 0;
  for (const VaultSearch& search : request.searches) {
    const auto& within = request.query_of(search).within;
    picked_out += within && within->is_the_answer ? within->notes.size() : 0;
  }
  // "Who owns the Billing API?" is all filters, but one sentence answers it. "What did I do last
  // week?" is about all of its notes.
  const bool is_fact =
      intent.list == Intent::List::none && picked_out <= 2 && has_plain_answer(found);
  intent.broad = intent.broad || (picked_out > 0 && !is_fact);
  // Beside a pinned note, other notes are only background.
  constexpr std::size_t kBackgroundBytes = 900;
  const std::size_t bytes =
      request.pinned.empty() ? request.budget : std::min(request.budget / 3, kBackgroundBytes);
  PinnedReading pinned = read_pinned(request.pinned, request.query,
                                     request.budget - (found.candidates.empty() ? 0 : bytes));
  const bool pinned_answers = pinned.answers || found.candidates.empty();
  Evidence evidence{.excerpts = std::move(pinned.excerpts),
                    .quotes = best_quotes(pinned_answers ? pinned.candidates : found.candidates),
                    .notices = std::move(pinned.notices)};
  spread_worth(found.candidates, intent);
  std::vector<Span> excerpts =
      request.generous
          ? pack_passages(found.candidates, kWholePassages * (request.query.deeper ? 2 : 1), bytes)
          : pack_sentences(found.candidates, allowance_for(request, intent, found, bytes));
  if (request.pinned.empty() && !is_fact) complete_list(request, intent, found, evidence, excerpts);
  if (request.pinned.empty() && found.loose && !evidence.tally) {
    evidence.notices.emplace_back(kLooseMatch);
  }
  group_by_note(excerpts);
  evidence.excerpts.append_range(excerpts);
  keep_credentials_whole(evidence.excerpts);
  return evidence;
}

}  // namespace ibid
