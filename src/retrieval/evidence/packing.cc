#include "retrieval/evidence/packing.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/format.h"
#include "base/text.h"
#include "retrieval/evidence/weighing.h"

namespace ibid {
namespace {

// Of a sentence's chance, what goes to the next, to the one before and to all others of its
// passage.
constexpr float kToNext = 0.05F;
constexpr float kToPrevious = 0.03F;
constexpr float kToPassage = 0.03F;
constexpr float kToIntroduced = 0.5F;
constexpr float kUsualLetters = 150;
constexpr std::size_t kNumberLetters = 5;  // "[1] " and a line end.

void spread_in_passage(Candidate& candidate, const Intent& intent) {
  std::vector<Sentence>& all = candidate.sentences;
  const bool is_clear = std::ranges::any_of(all, [&](const Sentence& one) {
    return one.relevance
               ? *one.relevance >= kClearAnswer
               : subject_share(*candidate.matcher, one.matches | candidate.around) > 0.99F;
  });
  // Properties do not follow on from each other.
  const float flow = candidate.span.context().front_matter ? 0 : 1;
  const float even = flow *
                     (intent.broad ? 0.5F
                      : is_clear   ? kToPassage / 10
                                   : kToPassage) *
                     candidate.chance / static_cast<float>(all.size());
  for (std::size_t i = 0; i < all.size(); ++i) {
    all[i].worth += all[i].chance + even;
    if (i > 0) all[i - 1].worth += flow * kToPrevious * all[i].chance;
    if (i + 1 < all.size()) all[i + 1].worth += flow * kToNext * all[i].chance;
    for (std::size_t next = i + 1; next <= i + all[i].introduces; ++next) {
      all[next].worth += kToIntroduced * all[i].chance;
    }
  }
}

// "Mercury (planet)" is spoken of as "Mercury". Between spaces, like the gists that it is sought
// in.
std::string name_of(const Candidate& candidate) {
  const std::string_view title = candidate.span.note->document.title;
  const std::string gist = gist_of(title.substr(0, std::min(title.find(" ("), title.find(", "))));
  return gist.empty() ? gist : ' ' + gist;
}

// A passage with the names that it has and bears.
struct Stop {
  Candidate* candidate;
  std::string name;
  std::vector<std::string> gists;  // Of its sentences.

  // Its likeliest sentence that names the other's note.
  Sentence* bridge_to(const Stop& other) const {
    Sentence* best = nullptr;
    for (std::size_t i = 0; i < gists.size() && !other.name.empty(); ++i) {
      Sentence& sentence = candidate->sentences[i];
      if (gists[i].contains(other.name) && (best == nullptr || sentence.chance > best->chance)) {
        best = &sentence;
      }
    }
    return best;
  }
};

// Shares `worth` among the sentences of a passage that is read for what `known` leaves open.
void read_further(Candidate& candidate, const TermMatcher::Matches& known, float worth,
                  const Intent& intent) {
  const TermMatcher& matcher = *candidate.matcher;
  const float open = std::max(matcher.share(~known), 0.1F);
  std::vector<float> parts;
  float sum = 0;
  for (const Sentence& sentence : candidate.sentences) {
    // A note's first sentence says what its subject is.
    const bool opens = parts.empty() && candidate.span.context().headings.empty();
    const float own = candidate.chance > 0 ? sentence.chance / candidate.chance : 0;
    sum += parts.emplace_back(std::exp((2.5F * matcher.share(sentence.matches & ~known) / open) +
                                       (opens ? 1.0F : 0) +
                                       (intent.figure && has_figure(sentence) ? 0.5F : 0) + own));
  }
  for (std::size_t i = 0; i < parts.size(); ++i)
    candidate.sentences[i].worth += worth * parts[i] / sum;
}

// A question that one sentence does not cover may need the rest of its passage, or a second note:
// one that the question names, one that the first names or is named by, or one with the missing
// words.
void spread_to_next_note(const Stop& from, const std::vector<Stop>& stops, const Intent& intent) {
  const Candidate& first = *from.candidate;
  const TermMatcher& matcher = *first.matcher;
  const Sentence& best = *std::ranges::max_element(first.sentences, {}, &Sentence::chance);
  const TermMatcher::Matches known = best.matches | first.around;
  const float need = first.chance * std::min(1.0F, 2 * subject_share(matcher, ~known));
  struct Step {
    Candidate* to;
    Sentence* bridge;
    float odds;
  };
  std::vector<Step> steps;
  float sum = 20;  // That no second note is needed.
  if (const float nearby = matcher.share(first.matches & ~known); nearby > 0) {
    sum += steps.emplace_back(from.candidate, nullptr, 2 * std::exp(6 * nearby)).odds;
  }
  for (const Stop& to : stops) {
    Candidate& second = *to.candidate;
    if (second.matcher != first.matcher || to.name == from.name) continue;
    Sentence* const onward = from.bridge_to(to);
    Sentence* const back = to.bridge_to(from);
    const bool lifted = second.via == first.span.note->path;
    const bool asked_for =
        !to.name.empty() && intent.gist.contains(to.name) && !from.name.contains(to.name);
    const float odds =
        std::exp((onward != nullptr || lifted ? 3
                  : back != nullptr           ? 1.5F
                                              : -1.5F) +
                 (onward != nullptr ? 1.2F * std::pow(onward->chance / best.chance, 0.3F) : 0) +
                 (asked_for ? 4.0F : 0) + (6 * matcher.share(second.matches & ~first.matches)) +
                 (5 * (second.score - 0.7F)));
    steps.push_back({&second, onward != nullptr ? onward : back, odds});
    sum += odds;
  }
  for (const Step& step : steps) {
    const float worth = need * step.odds / sum;
    read_further(*step.to, known, worth, intent);
    if (step.bridge != nullptr) step.bridge->worth += worth / 2;
  }
}

// The sentences chosen so far, and what they take in a prompt.
class Pack {
 public:
  Pack(const std::vector<Candidate>& candidates, Allowance allowance)
      : candidates_(candidates), left_(allowance) {
    for (const Candidate& candidate : candidates) taken_.emplace_back(candidate.sentences.size());
  }

  // Takes the sentence that is now worth most for its length. False if none is worth its wait.
  bool take_best() {
    std::optional<Offer> best;
    for (std::size_t c = 0; c < candidates_.size(); ++c) {
      for (std::size_t s = 0; s < taken_[c].size(); ++s) {
        // Nothing this slight can be worth its length.
        if (taken_[c][s] || candidates_[c].sentences[s].worth * 8 < left_.least_worth) continue;
        Offer offer = offer_of(c, s);
        const bool fits = offer.bytes <= left_.bytes && offer.letters <= left_.letters;
        if (!order_.empty() && (!fits || offer.value() < left_.least_worth)) continue;
        if (best && offer.merit(order_.empty()) <= best->merit(order_.empty())) continue;
        if (!said_.contains(statement_key(candidates_[c], candidates_[c].sentences[s])))
          best = std::move(offer);
      }
    }
    if (best) take(*best);
    return best.has_value();
  }

  std::vector<Span> excerpts() const {
    std::vector<Span> spans;
    for (const std::size_t c : order_) {
      const std::vector<bool>& taken = taken_[c];
      for (std::size_t first = 0, end = 0; first < taken.size(); first = end + 1) {
        for (end = first; end < taken.size() && taken[end];) ++end;
        if (end > first) spans.push_back(span_of(candidates_[c], first, end - 1));
      }
    }
    return spans;
  }

 private:
  // A sentence with those that it leans on, and with its title unless that is there already.
  struct Offer {
    std::size_t candidate;
    std::vector<std::size_t> sentences;
    float worth = 0;
    std::size_t bytes = 0;
    std::size_t letters = 0;

    void pay_for(std::string_view text) {
      bytes += text.size() + 1;
      letters += letters_in(text) + 1;
    }
    float value() const { return worth * kUsualLetters / static_cast<float>(letters); }
    // The likeliest sentence is read however long it is.
    float merit(bool is_first) const { return is_first ? worth : value(); }
  };

  Offer offer_of(std::size_t c, std::size_t s) const {
    const Candidate& candidate = candidates_[c];
    const std::vector<bool>& taken = taken_[c];
    Offer offer{c};
    for (std::optional at = s; at && !taken[*at] && offer.sentences.size() < 3;
         at = candidate.sentences[*at].leans_on) {
      offer.sentences.push_back(*at);
      offer.worth += candidate.sentences[*at].worth;
      offer.pay_for(candidate.sentences[*at].text);
    }
    const bool joins = (s > 0 && taken[s - 1]) || (s + 1 < taken.size() && taken[s + 1]);
    if (!joins) {
      offer.pay_for("[1]");
      const Document& document = candidate.span.note->document;
      if (const auto header = table_header_at(document, candidate.sentences[s].range.start)) {
        offer.pay_for(document.slice(*header));
      }
    }
    if (!std::ranges::contains(order_, c))
      offer.pay_for(formatted("\n# {}", candidate.span.trail()));
    return offer;
  }

  void take(const Offer& offer) {
    const Candidate& candidate = candidates_[offer.candidate];
    for (const std::size_t s : offer.sentences) {
      taken_[offer.candidate][s] = true;
      said_.insert(statement_key(candidate, candidate.sentences[s]));
    }
    if (!std::ranges::contains(order_, offer.candidate)) order_.push_back(offer.candidate);
    left_.bytes -= std::min(left_.bytes, offer.bytes);
    left_.letters -= std::min(left_.letters, offer.letters);
  }

  const std::vector<Candidate>& candidates_;
  Allowance left_;
  std::vector<std::vector<bool>> taken_;
  std::vector<std::size_t> order_;  // The candidates that have given something.
  std::set<std::string> said_;
};

}  // namespace

std::size_t letters_in(std::string_view text) {
  std::size_t letters = 0;
  for (const unsigned char byte : text) {
    const bool starts_ideograph = byte >= 0xE3 && byte <= 0xED;
    const bool continues = (byte & 0xC0U) == 0x80;
    letters += starts_ideograph ? 3 : continues ? 0 : 1;
  }
  return letters;
}

void spread_worth(std::vector<Candidate>& candidates, const Intent& intent) {
  constexpr float kWorthLeaving = 0.03F;
  std::vector<Stop> stops;
  for (Candidate& candidate : candidates) {
    spread_in_passage(candidate, intent);
    Stop& stop = stops.emplace_back(&candidate, name_of(candidate));
    for (const Sentence& sentence : candidate.sentences)
      stop.gists.push_back(' ' + gist_of(sentence.text));
  }
  for (const Stop& stop : stops) {
    if (stop.candidate->chance >= kWorthLeaving) spread_to_next_note(stop, stops, intent);
  }
}

std::vector<Span> pack_sentences(const std::vector<Candidate>& candidates, Allowance allowance) {
  Pack pack(candidates, allowance);
  while (pack.take_best()) {
  }
  return pack.excerpts();
}

std::vector<Span> pack_passages(const std::vector<Candidate>& candidates, std::size_t count,
                                std::size_t bytes) {
  std::multimap<float, const Candidate*, std::greater<>> by_worth;
  for (const Candidate& candidate : candidates) {
    float worth = 0;
    for (const Sentence& sentence : candidate.sentences) worth += sentence.worth;
    by_worth.emplace(worth, &candidate);
  }
  std::vector<Span> spans;
  for (const auto& [worth, candidate] : by_worth) {
    Span span = excerpt_of(*candidate, bytes);
    const std::size_t size = source_text(span).size() + kNumberLetters;
    if (spans.size() == count || (size > bytes && !spans.empty())) break;
    bytes -= std::min(bytes, size);
    spans.push_back(std::move(span));
  }
  return spans;
}

void group_by_note(std::vector<Span>& excerpts) {
  std::map<const Note*, std::size_t> places;
  for (const Span& excerpt : excerpts) places.emplace(excerpt.note.get(), places.size());
  std::ranges::sort(excerpts, {}, [&](const Span& excerpt) {
    return std::pair(places[excerpt.note.get()], excerpt.range.start);
  });
  std::vector<Span> joined;
  for (Span& excerpt : excerpts) {
    if (joined.empty() || !overlap(joined.back(), excerpt)) {
      joined.push_back(std::move(excerpt));
    } else {
      joined.back().range.end = std::max(joined.back().range.end, excerpt.range.end);
    }
  }
  excerpts = std::move(joined);
}

bool overlap(const Span& a, const Span& b) {
  return a.note == b.note && a.range.start < b.range.end && b.range.start < a.range.end;
}

std::string statement_key(const Candidate& candidate, const Sentence& sentence) {
  constexpr std::ptrdiff_t kWordsOfAStatement = 5;
  const std::string gist = gist_of(sentence.text);
  // "Status: done" is about its own note, and "Ran 5 km in the rain" about its own day.
  const Passage& context = candidate.span.context();
  if (context.front_matter || sentence.leans_on ||
      std::ranges::count(gist, ' ') < kWordsOfAStatement) {
    return formatted("{}\n{}\n{}", candidate.span.note->path, candidate.span.trail(),
                     sentence.text);
  }
  return context.date ? formatted("{}\n{}", *context.date, gist) : gist;
}

}  // namespace ibid
