#include "retrieval/evidence/weighing.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "base/format.h"
#include "base/text.h"
#include "index/embedding_input.h"

// The weights in this file are log-odds, fitted together: change one only with the others.
namespace ibid {
namespace {

constexpr std::size_t kPassages = 14;
// What each model reads for one question, and of one sentence.
constexpr std::size_t kJudgedBytes = 2800;
constexpr std::size_t kLongestJudged = 500;
constexpr float kLeastRelevance = -11.5F;
// Nearness is 0 at the least. Below this, as many questions miss the notes as hit them.
constexpr float kLooselyNear = 1.8F;

// Each with a score from 0 to 1: how it stands against the search's best.
std::vector<Candidate> best_passages(const VaultSearch& search, const Query& query,
                                     std::size_t limit) {
  std::vector<Candidate> all;
  for (const Hit& hit : search.ranking->hits) {
    for (const RankedPassage& passage : hit.passages) {
      const Passage& context = hit.note->document.passages[passage.index];
      const bool is_best = &passage == hit.passages.data();
      if ((passage.score <= 0 && !is_best) ||
          (context.front_matter && is_saved_answer(hit.note->document))) {
        continue;
      }
      const float lag = is_best ? 1 : passage.score / hit.passages.front().score;
      all.push_back({.span = {search.vault, hit.note, passage.index, context.range},
                     .score = std::max(hit.score, 1e-6F) * lag,
                     .cosine = passage.cosine,
                     .relevance = passage.relevance,
                     .via = hit.via});
    }
  }
  std::ranges::stable_sort(all, std::greater(), &Candidate::score);
  std::vector<Candidate> best;
  std::set<std::string> seen;
  for (Candidate& candidate : all) {
    if (best.size() == limit) break;
    const std::string text = collapse_spaces(candidate.span.readable());
    // The same words say something else under another date, or as another note's properties.
    const Passage& context = candidate.span.context();
    const std::string place = context.front_matter ? candidate.span.note->path
                              : context.date       ? formatted("{}", *context.date)
                                                   : "";
    if (text.empty() || !seen.insert(place + text).second) continue;
    read_sentences(candidate, search.ranking->matcher);
    mark_places(candidate, places_in(candidate.span.note->document, query));
    best.push_back(std::move(candidate));
  }
  const float top = best.empty() ? 1 : best.front().score;
  for (Candidate& candidate : best) candidate.score /= top;
  return best;
}

// Where a model has not spoken, what it would probably say stands in.
float cosine_of(const Candidate& candidate) {
  return candidate.cosine.value_or(0.6F * candidate.share);
}
float relevance_of(const Candidate& candidate) {
  return candidate.relevance.value_or(kLeastRelevance + (10 * candidate.share) +
                                      (8 * std::max(cosine_of(candidate), 0.0F)));
}
float words_lacking(const Candidate& candidate, const Sentence& sentence) {
  return candidate.share - candidate.matcher->share(sentence.matches | candidate.around);
}
float cosine_of(const Candidate& candidate, const Sentence& sentence) {
  return sentence.cosine.value_or(cosine_of(candidate) - 0.05F -
                                  (0.4F * words_lacking(candidate, sentence)));
}
float relevance_of(const Candidate& candidate, const Sentence& sentence) {
  return sentence.relevance.value_or(std::max(
      kLeastRelevance, relevance_of(candidate) - 2 - (14 * words_lacking(candidate, sentence))));
}

// How much each sign counts. Without the reranker, meaning and words must make up for it.
struct Weights {
  float relevance;
  float cosine;
  float words;
  float passage_cosine;
};
constexpr Weights kReranked{0.5F, 3, 0.3F, 3};
constexpr Weights kRerankedInVain{0.45F, 6, 0.7F,
                                  8};  // The question has other words than the notes.
constexpr Weights kNotReranked{0, 10, 3.5F, 3};

float fit_of(const Candidate& candidate, const Sentence& sentence, const Weights& weights) {
  return (weights.relevance * relevance_of(candidate, sentence)) +
         (weights.cosine * cosine_of(candidate, sentence)) + (weights.words * sentence.score);
}

// "See [[Plan]]." and the title of a callout have a subject's words, but say nothing of it.
bool is_signpost(const Candidate& candidate, const Sentence& sentence) {
  const std::string_view source = candidate.span.note->document.slice(sentence.range);
  return source.starts_with("See [") || (source.starts_with("[!") && !source.contains('\n'));
}

bool opens_note(const Candidate& candidate, const Sentence& sentence) {
  const Passage& passage = candidate.span.context();
  return &sentence == candidate.sentences.data() && passage.headings.empty() &&
         !passage.front_matter;
}

// Against the other sentences of its passage.
float odds_of(const Candidate& candidate, const Sentence& sentence, const Intent& intent,
              const Weights& weights) {
  // A few words on their own are seldom an answer, and what is struck out no longer is one.
  const bool thin = sentence.text.size() < 12 || sentence.text.starts_with("~~");
  const bool is_placed = sentence.passes_filter && !candidate.span.context().front_matter;
  return fit_of(candidate, sentence, weights) +
         (0.4F * std::log(static_cast<float>(sentence.text.size() + 10))) +
         (intent.figure && has_figure(sentence) ? 1.6F : 0) + (is_placed ? 2.0F : 0) -
         (thin ? 0.7F : 0) - (is_signpost(candidate, sentence) ? 2.0F : 0) +
         (intent.broad && opens_note(candidate, sentence) ? 2.0F : 0);
}

float odds_of(const Candidate& candidate, const Weights& weights) {
  float best = kLeastRelevance;
  for (const Sentence& sentence : candidate.sentences) {
    if (!is_signpost(candidate, sentence))
      best = std::max(best, fit_of(candidate, sentence, weights));
  }
  // Properties owe their cosine to the title, so they need a word of the question.
  const Document& document = candidate.span.note->document;
  const auto blocks = overlapping(document.blocks, candidate.sentences.back().range);
  const bool ends_in_property = !blocks.empty() && blocks.front().kind == BlockKind::property;
  const bool has_words = (candidate.matches & ~candidate.around).any();
  const bool is_properties = ends_in_property && (candidate.span.context().front_matter ||
                                                  candidate.sentences.size() == 1);
  return (0.8F * best) + (4.5F * candidate.score) +
         (weights.passage_cosine * cosine_of(candidate)) + candidate.share -
         (!is_properties ? 0
          : has_words    ? 0.6F
                         : 2);
}

// Turns the log-odds that `chance` holds into parts of `whole`.
template <typename Thing>
void share_out(std::vector<Thing>& things, float whole) {
  if (things.empty()) return;
  const float best = std::ranges::max_element(things, {}, &Thing::chance)->chance;
  float sum = 0;
  for (Thing& thing : things) sum += thing.chance = std::exp(thing.chance - best);
  for (Thing& thing : things) thing.chance *= whole / sum;
}

void set_chances(std::vector<Candidate>& candidates, const Intent& intent) {
  std::optional<float> best;
  for (const Candidate& candidate : candidates) {
    for (const Sentence& sentence : candidate.sentences) best = std::max(best, sentence.relevance);
  }
  const Weights& weights = !best ? kNotReranked : *best < kNoAnswer ? kRerankedInVain : kReranked;
  for (Candidate& candidate : candidates) candidate.chance = odds_of(candidate, weights);
  share_out(candidates, 1);
  for (Candidate& candidate : candidates) {
    for (Sentence& sentence : candidate.sentences) {
      sentence.chance = odds_of(candidate, sentence, intent, weights);
    }
    share_out(candidate.sentences, candidate.chance);
  }
}

// The sentence as a model must see it to judge it alone.
std::string standing_alone(const Candidate& candidate, const Sentence& sentence) {
  constexpr std::size_t kContextBytes = 100;
  const Document& document = candidate.span.note->document;
  std::string text(clip(document.title, kContextBytes));
  if (const auto& headings = candidate.span.context().headings; !headings.empty()) {
    (text += ", ") += clip(headings.back(), kContextBytes);
  }
  text += ". ";
  if (const auto header = table_header_at(document, sentence.range.start)) {
    (text += clip(readable_text(document, *header), kContextBytes)) += ' ';
  }
  return text += clip(sentence.text, kLongestJudged);
}

// Has a model score the likeliest sentences. Returns the best score, if there is a model.
std::optional<float> judge(std::vector<Candidate>& candidates, const Relevance& model,
                           std::optional<float> Sentence::* verdict, std::size_t bytes) {
  if (!model) return std::nullopt;
  std::vector<std::pair<const Candidate*, Sentence*>> likeliest;
  for (Candidate& candidate : candidates) {
    for (Sentence& sentence : candidate.sentences) {
      if (!(sentence.*verdict)) likeliest.emplace_back(&candidate, &sentence);
    }
  }
  std::ranges::stable_sort(likeliest, std::greater(),
                           [](const auto& one) { return one.second->chance; });
  constexpr float kHopeless = 0.0003F;
  std::vector<std::string> texts;
  for (std::size_t used = 0; const auto& [candidate, sentence] : likeliest) {
    if (used >= bytes || sentence->chance < kHopeless) break;
    used += texts.emplace_back(standing_alone(*candidate, *sentence)).size();
  }
  const std::vector<float> scores = texts.empty() ? std::vector<float>() : model(texts);
  if (scores.empty()) return std::nullopt;
  for (std::size_t i = 0; i < scores.size(); ++i) likeliest[i].second->*verdict = scores[i];
  return std::ranges::max(scores);
}

// The most that any of a vault's passages has to show for itself.
struct Signs {
  std::optional<float> relevance;
  std::optional<float> cosine;
  float share = 0;
  float subject = 0;
  TermMatcher::Matches anywhere;
  float names = 0;  // The part of `share` that is the question's names.
};

Signs signs_in(const std::vector<Candidate>& candidates, const TermMatcher::Matches& names) {
  constexpr std::size_t kFew = 5;
  Signs signs;
  for (std::size_t i = 0; const Candidate& candidate : candidates) {
    // "Is it going to rain?" only looked like a follow-up, and must not get the last answer again.
    if (candidate.matcher->is_only_carried(candidate.matches)) continue;
    signs.relevance = std::max(signs.relevance, candidate.relevance);
    signs.cosine = std::max(signs.cosine, candidate.cosine);
    for (const Sentence& sentence : candidate.sentences) {
      signs.relevance = std::max(signs.relevance, sentence.relevance);
      signs.cosine = std::max(signs.cosine, sentence.cosine);
    }
    signs.anywhere |= candidate.matches;
    signs.share = std::max(signs.share, candidate.share);
    signs.subject = std::max(signs.subject, subject_share(*candidate.matcher, candidate.matches));
    if (i++ < kFew)
      signs.names = std::max(signs.names, candidate.matcher->share(candidate.matches & names));
  }
  return signs;
}

// From 0 up, the question is about something in these notes, whether or not they answer it.
float nearness(const std::vector<Candidate>& candidates, const TermMatcher& matcher,
               const Query& query, const Intent& intent) {
  constexpr float kFar = -100;
  const TermMatcher::Matches names = matcher.matches(intent.names);
  const Signs signs = signs_in(candidates, names);
  const float wording = (3.7F * signs.names) - (8.5F * (matcher.share(names) - signs.names)) +
                        (intent.personal ? 4.5F : 0);
  // Of more words, a smaller share is the same evidence.
  const float length = std::log(std::clamp(static_cast<float>(query.subjects), 1.0F, 5.0F));
  if (!signs.cosine && !signs.relevance) {
    if (signs.subject == 0) return kFar;
    constexpr float kLeastShare = 0.14F;  // However long the question.
    return wording + std::min((7.6F * signs.subject) + (2.7F * length) - 3.8F,
                              30 * (signs.subject - kLeastShare));
  }
  const float cosine = signs.cosine.value_or(0.6F * signs.share);
  const float known = matcher.share(signs.anywhere);
  if (!signs.relevance) {
    return (1.3F * wording) + (14.6F * cosine) + (1.9F * signs.share) + (2.6F * known) +
           (1.3F * length) - 7.4F;
  }
  return (1.25F * wording) + (0.43F * *signs.relevance) + (6.2F * cosine) + (1.1F * known) +
         (1.75F * length) - 0.65F;
}

// A remote search model never sees a local-only note, so the cosines of other notes must not speak
// against it.
float nearness_without_vectors(std::vector<Candidate> candidates, const TermMatcher& matcher,
                               const Query& query, const Intent& intent) {
  std::erase_if(candidates, [](const Candidate& one) { return one.cosine.has_value(); });
  return nearness(candidates, matcher, query, intent);
}

// "Who proposed the move?" is near no note, but then it is near nothing else either: it relies on
// a context that it does not give. A question about something else names its subject.
float benefit_of_doubt(const Likeness& likeness, const Intent& intent) {
  static const std::array<std::string, 5> kVague = {
      "What did they do about it, and why?", "What was the reason for the change?",
      "What happened then?", "It was then changed by them for that reason.",
      "What was the main result of this, according to the text?"};
  constexpr float kUsualLikeness = 0.13F;
  float benefit = intent.points_back ? 3.3F : 0;
  if (!likeness) return benefit;
  for (const float cosine : likeness(kVague)) {
    benefit += 11.7F * (cosine - kUsualLikeness) / kVague.size();
  }
  return benefit;
}

// Has a model score, whole, those of the first few passages that it has not seen.
void judge_passages(std::vector<Candidate>& candidates, const Relevance& model,
                    std::optional<float> Candidate::* verdict) {
  constexpr std::size_t kFirstFew = 3;
  for (std::size_t i = 0; model && i < std::min(kFirstFew, candidates.size()); ++i) {
    if (candidates[i].*verdict) continue;
    const Span& span = candidates[i].span;
    const std::string input = embedding_input(span.note->document, span.context());
    for (const float score : model({&input, 1})) candidates[i].*verdict = score;
  }
}

bool is_pinned(const Span& span, std::span<const Pinned> pinned) {
  return std::ranges::any_of(pinned, [&](const Pinned& one) {
    return !one.only_selection && one.vault == span.vault && one.note->path == span.note->path;
  });
}

}  // namespace

bool says_little(const Query& query, const Intent& intent) {
  constexpr std::size_t kFewSubjects = 6;
  constexpr std::ptrdiff_t kWordsOfOneName = 2;
  return query.subjects <= kFewSubjects && std::ranges::count(intent.names, ' ') <= kWordsOfOneName;
}

Weighed weigh(const EvidenceRequest& request, const Intent& intent) {
  const std::size_t depth = request.query.deeper ? 2 : 1;
  const std::size_t bytes =
      kJudgedBytes * depth / std::clamp<std::size_t>(request.searches.size(), 1, 4);
  Weighed weighed;
  float nearest = 0;
  for (const VaultSearch& search : request.searches) {
    std::vector<Candidate> candidates =
        best_passages(search, request.query_of(search), kPassages * depth);
    // While vectors are being built, the few passages in question are embedded on the spot.
    judge_passages(candidates, search.likeness, &Candidate::cosine);
    set_chances(candidates, intent);
    const auto best = judge(candidates, search.relevance, &Sentence::relevance, bytes);
    if (!best || *best < kPlainAnswer) judge(candidates, search.likeness, &Sentence::cosine, bytes);
    const Query& query = request.query_of(search);
    float near = nearness(candidates, search.ranking->matcher, query, intent);
    if (near < kLooselyNear) {
      // The answer may be spread over several sentences.
      judge_passages(candidates, search.relevance, &Candidate::relevance);
      near = nearness(candidates, search.ranking->matcher, query, intent);
    }
    if (near < kLooselyNear && !search.likeness) {
      near = std::max(near,
                      nearness_without_vectors(candidates, search.ranking->matcher, query, intent));
    }
    // Notes that a filter picked out are what was asked about, whatever their words.
    if (query.within) {
      near = std::max(near, query.within->is_the_answer ? kLooselyNear : 0);
    } else if (near < kLooselyNear && near + benefit_of_doubt(search.likeness, intent) < 0) {
      continue;
    }
    nearest = std::max(nearest, near);
    // Reading on costs less than a wrong answer, and much less than a longer prompt.
    if (best && *best < kAnswer && says_little(query, intent)) {
      set_chances(candidates, intent);
      judge(candidates, search.relevance, &Sentence::relevance, 2 * bytes);
    }
    for (Candidate& candidate : candidates) {
      if (!is_pinned(candidate.span, request.pinned))
        weighed.candidates.push_back(std::move(candidate));
    }
  }
  set_chances(weighed.candidates, intent);
  std::ranges::stable_sort(weighed.candidates, std::greater(), &Candidate::chance);
  weighed.loose = !weighed.candidates.empty() && nearest < kLooselyNear;
  return weighed;
}

}  // namespace ibid
