#include "retrieval/ranking/hops.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/text.h"
#include "index/name_terms.h"
#include "index/stem.h"
#include "retrieval/ranking/occurrences.h"
#include "retrieval/ranking/written_names.h"

namespace ibid {
namespace {

using TermBits = KeywordScores::TermBits;

struct Breadth {
  std::size_t seeds;         // Hits that hops start from.
  float least_seed;          // The share of the best score that such a hit needs.
  std::size_t sentences;     // Of each, that are read for links and names.
  std::size_t searches;      // For names, in all. Each walks a few postings lists.
  std::size_t lifts;         // From one hit.
  float next_lift;           // What each further one gets of the one before.
  bool from_lifted = false;  // Whether a note that a hop reached starts hops too.
};
constexpr Breadth kUsual{5, 0.7F, 12, 32, 3, 0.75F};
constexpr Breadth kDeeper{10, 0.5F, 32, 128, 6, 0.9F, true};

// How firmly each kind of tie binds a note to a hit, from 0 to 1.
constexpr float kLinked = 1;
constexpr float kNamed = 1;
constexpr float kNamesTheHit = 0.85F;
constexpr float kNameInTitle = 0.8F;  // "Harvard" for "Harvard University".
constexpr float kSharedName = 0.6F;

// A lift closes a part of the gap to the hit: this much for a firm tie alone, and more for each
// part of the question that the hit lacks, and above all for what the note has of that.
constexpr float kPullOfTie = 0.6F;
constexpr float kMostPullOfLack = 0.2F;
constexpr float kPullOfGain = 2;
constexpr float kMostPull = 0.95F;
constexpr float kLeastPull = 0.15F;
constexpr float kNextSeed = 0.85F;
// A tie that is not direct pulls only by what the note adds.
constexpr float kPullOfGainAlone = 3;
// Each further direct tie of a hit makes the others less likely to be the one that matters.
constexpr float kDilution = 0.04F;
// A hit with less of the question than this is a doubtful start.
constexpr float kSureSeed = 0.3F;
// A note with this much of the hit's score takes no other's place when it is lifted.
constexpr float kAlreadyNear = 0.9F;
// How much it counts against a note's own name that many notes have it.
constexpr float kRarityOfTitle = 0.7F;
// In a large vault nearly every plain word is some note's name, and slow to search for.
constexpr float kLeastCertainty = 0.35F;
// A name that more notes have than this says nothing about any of them.
constexpr std::size_t kMostHolders = 200;
constexpr std::size_t kMostSentenceBytes = 600;

struct Tie {
  float firmness = 0;
  // A direct tie is worth following even to a note with nothing more of the question, which seldom
  // has the words of its answer: "born 1950" for "how old".
  float direct = 0;
};

struct Lift {
  std::uint32_t note;
  float pull;
  float gain;  // The share of the question that the note adds.
  float firmness;
  float score;
};

// Takes little time however common the word is, which a search for it does not.
bool is_common(const Snapshot& snapshot, std::string_view word) {
  constexpr std::size_t kManyPassages = 1000;
  const std::string key = term_key(word);
  std::size_t count = 0;
  for (const Snapshot::Part& part : snapshot.parts()) {
    const auto [first, last] = part.segment.terms_starting(key);
    if (first == last || part.segment.key(first) != key) continue;
    for (Postings postings = part.segment.postings(first); postings.next();) {
      const std::uint32_t note = part.first_note + part.segment.passages()[postings.passage()].note;
      if (snapshot.is_live(note) && ++count == kManyPassages) return true;
    }
  }
  return false;
}

class Hops {
 public:
  Hops(const Snapshot& snapshot, const Query& query, const KeywordScores& keywords,
       const TermMatcher& matcher, Shortlist& shortlist, bool only_direct)
      : snapshot_(snapshot),
        query_(query),
        keywords_(keywords),
        matcher_(matcher),
        shortlist_(shortlist),
        breadth_(query.deeper ? kDeeper : kUsual),
        only_direct_(only_direct),
        first_(shortlist.entries().front()) {}

  void lift_named_notes() {
    const std::string_view question = clip(query_.text, kMostSentenceBytes);
    for (WrittenName& name : written_names(snapshot_, question)) {
      std::erase_if(name.notes, [&](std::uint32_t note) { return !may_rise(note); });
      if (name.notes.empty() || name.notes.size() > kMostHolders) continue;
      // Of notes with one name, the rest of the question tells which is meant.
      const std::uint32_t note = std::ranges::min(name.notes, {}, [&](std::uint32_t one) {
        return std::pair(-shortlist_.score_of(one), snapshot_.path(one));
      });
      const float pull = kPullOfTie + (kPullOfGain * share_of(name.words));
      named_[note] = name.certainty * std::pow(rarity(name.words), kRarityOfTitle);
      raise(note, first_.score, named_[note] * std::min(pull, kMostPull));
    }
  }

  void follow_seeds() {
    std::set<std::uint32_t> done;
    for (float weight = 1; done.size() < breadth_.seeds; weight *= kNextSeed) {
      const auto seed = std::ranges::find_if(shortlist_.entries(), [&](const auto& entry) {
        return !done.contains(entry.note) && may_rise(entry.note);
      });
      if (seed == shortlist_.entries().end() || seed->score < breadth_.least_seed * first_.score) {
        return;
      }
      done.insert(seed->note);
      if (breadth_.from_lifted || !strangers_.contains(seed->note)) follow(seed->note, weight);
    }
  }

 private:
  bool may_rise(std::uint32_t note) const {
    return keywords_.standings[note] != KeywordScores::Standing::ruled_out &&
           !std::ranges::binary_search(snapshot_.saved_answers(), note);
  }

  float share_of(TermBits terms) const { return matcher_.share(terms); }
  float share_of(const std::vector<std::string>& words) const {
    return matcher_.share(matcher_.matches(join(words, " ")));
  }

  // The most that one passage of the note has of the terms that are `wanted`.
  float gain_of(std::uint32_t note, TermBits wanted) const {
    float gain = 0;
    const auto [first, last] = snapshot_.passages_of(note);
    for (std::uint32_t passage = first; passage < last; ++passage) {
      const TermBits found = keywords_.terms[passage] & wanted;
      if (found != 0) gain = std::max(gain, share_of(found));
    }
    return gain;
  }

  TermBits terms_of_best_passage(std::uint32_t note) {
    return keywords_
        .terms[snapshot_.passages_of(note).first + shortlist_.read(note).passages.front().index];
  }

  void raise(std::uint32_t note, float towards, float pull, std::string_view via = {}) {
    const float score = shortlist_.score_of(note);
    if (score < towards && pull >= kLeastPull) {
      shortlist_.set_score(note, std::lerp(score, towards, pull), via);
    }
  }

  // One for each note that has the words together. Null if they are all common, and once the
  // searches are used up.
  const std::vector<Occurrence>* holders(const std::vector<std::string>& words) {
    if (const auto known = holders_.find(words); known != holders_.end()) return &known->second;
    if (holders_.size() >= breadth_.searches ||
        std::ranges::all_of(words, [&](auto& word) { return is_common(snapshot_, word); })) {
      return nullptr;
    }
    std::vector<WordForms> forms;
    forms.reserve(words.size());
    for (const std::string& word : words) forms.emplace_back(word, Language::english);
    std::vector<Occurrence>& all = holders_[words];
    std::vector<Occurrence> found;
    for (const Snapshot::Part& part : snapshot_.parts()) {
      find_occurrences(snapshot_, part, {words}, forms, found);
      for (const Occurrence& one : found) {
        if (one.as_typed && (all.empty() || all.back().note != one.note)) all.push_back(one);
      }
    }
    return &all;
  }

  // 1 for a name that a handful of notes have, and near 0 for one that is everywhere.
  float rarity(const std::vector<std::string>& words) {
    constexpr float kHandful = 8;
    const std::vector<Occurrence>* found = holders(words);
    if (found == nullptr) return words.size() > 1 ? 0.8F : 0.35F;
    const float notes = static_cast<float>(snapshot_.totals().notes) + (2 * kHandful);
    const float count = std::max(static_cast<float>(found->size()), kHandful);
    return std::log(notes / count) / std::log(notes / kHandful);
  }

  void tie(std::uint32_t note, float firmness, bool is_direct) {
    Tie& known = ties_[note];
    known.firmness = std::max(known.firmness, firmness);
    if (is_direct) known.direct = std::max(known.direct, firmness);
  }

  void tie_holders(const std::vector<std::string>& words, float certainty, bool names_the_hit) {
    if (only_direct_) return;
    const std::vector<Occurrence>* found = holders(words);
    if (found == nullptr || found->size() > kMostHolders) return;
    certainty *= rarity(words);
    for (const Occurrence& holder : *found) {
      const bool in_title = holder.in_title == 1;
      const float kind = names_the_hit ? kNamesTheHit : in_title ? kNameInTitle : kSharedName;
      tie(holder.note, kind * certainty, in_title && !names_the_hit && words.size() > 1);
    }
  }

  // Whether it is a name that the question does not have, and so has not been searched for yet.
  bool is_new(const std::vector<std::string>& words) const {
    return !std::ranges::all_of(words, [&](const std::string& word) {
      return is_english_function_word(word) || matcher_.matches(word).any();
    });
  }

  struct Sentence {
    Range range;
    std::string text;
    float nearness;  // To the question, from 0 to 1.
  };

  std::vector<Sentence> nearest_sentences(const Hit& hit) const {
    const Document& document = hit.note->document;
    std::vector<Sentence> found;
    for (const RankedPassage& ranked : hit.passages) {
      const Passage& passage = document.passages[ranked.index];
      const bool is_best = &ranked == &hit.passages.front();
      for (const Range range : sentences(document, passage)) {
        std::string text(clip(readable_text(document, range), kMostSentenceBytes));
        const float share = matcher_.share(matcher_.matches(text));
        if (is_best || share > 0) found.push_back({range, std::move(text), share});
      }
    }
    std::ranges::stable_sort(found, std::greater(), &Sentence::nearness);
    found.resize(std::min(found.size(), breadth_.sentences));
    const float best = found.empty() ? 0 : found.front().nearness;
    for (Sentence& one : found) one.nearness = best > 0 ? one.nearness / best : 1;
    return found;
  }

  void find_ties(const Hit& hit) {
    constexpr float kFarSentence = 0.85F;
    const Document& document = hit.note->document;
    ties_.clear();
    const auto title = phrase_of(without_qualifier(document.title)).words;
    if (!title.empty() && title.size() <= kMaxNameWords) {
      tie_holders(title, is_new(title) ? 1 : kSharedName, true);
    }
    for (const Sentence& sentence : nearest_sentences(hit)) {
      const float nearness = std::lerp(kFarSentence, 1.0F, sentence.nearness);
      auto link = std::ranges::lower_bound(document.links, sentence.range.start, {},
                                           [](const Link& one) { return one.range.start; });
      for (std::size_t count = 0; link != document.links.end() && count < breadth_.sentences &&
                                  link->range.start < sentence.range.end;
           ++link, ++count) {
        if (link->external || link->target.empty()) continue;
        const auto note = linked_note(snapshot_, hit.note->path, link->target);
        if (note) tie(*note, kLinked * nearness, true);
      }
      for (const WrittenName& name : written_names(snapshot_, sentence.text)) {
        const float certainty = name.certainty * nearness;
        if (name.certainty < kLeastCertainty || name.notes.size() > kMostHolders) continue;
        if (!name.notes.empty()) {
          const float firmness = kNamed * certainty * std::pow(rarity(name.words), kRarityOfTitle) /
                                 std::pow(static_cast<float>(name.notes.size()), 0.15F);
          for (const std::uint32_t note : name.notes) tie(note, firmness, true);
        }
        if (is_new(name.words)) tie_holders(name.words, certainty, false);
      }
    }
  }

  std::vector<Lift> lifts_from(std::uint32_t seed, TermBits lacking) const {
    const float towards = shortlist_.score_of(seed);
    const auto direct =
        std::ranges::count_if(ties_, [](auto& tie) { return tie.second.direct > 0.5F; });
    const float base = (kPullOfTie + std::min(share_of(lacking), kMostPullOfLack)) /
                       (1 + (kDilution * static_cast<float>(direct)));
    std::vector<Lift> lifts;
    for (const auto& [note, tie] : ties_) {
      if (note == seed || !may_rise(note)) continue;
      const float gain = gain_of(note, lacking);
      const float pull = std::max(tie.direct * std::min(base + (kPullOfGain * gain), kMostPull),
                                  tie.firmness * std::min(kPullOfGainAlone * gain, kMostPull));
      if (pull < kLeastPull) continue;
      lifts.push_back(
          {note, pull, gain, tie.direct, std::lerp(shortlist_.score_of(note), towards, pull)});
    }
    std::ranges::sort(lifts, {}, [&](const Lift& lift) {
      return std::pair(-lift.score, snapshot_.path(lift.note));
    });
    return lifts;
  }

  void follow(std::uint32_t seed, float weight) {
    const Hit& hit = shortlist_.read(seed);
    find_ties(hit);
    const TermBits on_the_way = strangers_.contains(seed) ? strangers_[seed] : 0;
    const TermBits covered = terms_of_best_passage(seed) | on_the_way;
    const std::vector<Lift> lifts = lifts_from(seed, ~covered);
    // Two notes that belong together and have more of the question than the first hit both rise.
    const float ahead = share_of(covered) - share_of(terms_of_best_passage(first_.note));
    float together = 0;
    for (const Lift& lift : lifts) {
      const float more = lift.note == first_.note ? 0 : std::min(ahead + lift.gain, lift.gain);
      together = std::max(together, lift.firmness * std::min(kPullOfGain * more, kMostPull));
    }
    raise(seed, first_.score, together);
    const float towards = shortlist_.score_of(seed);
    weight *= std::clamp(share_of(covered) / kSureSeed, named_[seed], 1.0F);
    std::size_t lifted = 0;
    for (const Lift& lift : lifts) {
      const float score = shortlist_.score_of(lift.note);
      if (score < breadth_.least_seed * first_.score) strangers_.emplace(lift.note, covered);
      raise(lift.note, towards, weight * lift.pull, hit.note->path);
      if (score >= kAlreadyNear * towards) continue;
      if (++lifted == breadth_.lifts) break;
      weight *= breadth_.next_lift;
    }
  }

  const Snapshot& snapshot_;
  const Query& query_;
  const KeywordScores& keywords_;
  const TermMatcher& matcher_;
  Shortlist& shortlist_;
  const Breadth& breadth_;
  const bool only_direct_;
  const Shortlist::Entry first_;
  std::map<std::vector<std::string>, std::vector<Occurrence>> holders_;
  std::map<std::uint32_t, float> named_;  // How surely the question names a note.
  std::map<std::uint32_t, Tie> ties_;     // To the hit that is being followed.
  // Notes that only a hop brought near the top, with the terms that the way there has.
  std::map<std::uint32_t, TermBits> strangers_;
};

}  // namespace

void follow_hops(const Snapshot& snapshot, const Query& query, const KeywordScores& keywords,
                 const TermMatcher& matcher, Shortlist& shortlist, bool only_direct) {
  if (shortlist.entries().empty()) return;
  Hops hops(snapshot, query, keywords, matcher, shortlist, only_direct);
  hops.lift_named_notes();
  hops.follow_seeds();
}

}  // namespace ibid
