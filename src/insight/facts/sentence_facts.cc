#include <algorithm>

#include "base/format.h"
#include "base/text.h"
#include "grounding/claims/number_words.h"
#include "insight/facts/sentence.h"

namespace ibid::facts {
namespace {

using claims::Measure;
using Bound = claims::Value::Bound;

class SentenceReader {
 public:
  SentenceReader(std::string_view sentence, const Surroundings& around)
      : phrase_(sentence, around.english), around_(around) {}

  std::vector<Assertion> read() {
    std::vector<Assertion> assertions;
    for (const Found& found : values_) {
      const auto clause = std::ranges::find_if(
          clauses_, [&](const Clause& one) { return one.tokens.has(found.tokens.first); });
      if (clause != clauses_.end() && sentence_.is_asserted(found, *clause)) {
        assertions.push_back(assertion_of(found, *clause));
      }
    }
    return assertions;
  }

 private:
  // Other values become one cue each, which is the same however they are spelled.
  void add_cues(Stretch stretch, Place place, const Found& own, Assertion& to) const {
    const Domain domain = domain_of(to);
    for (const Found& other : values_) {
      if (other.tokens.end <= stretch.first || other.tokens.first >= stretch.end) continue;
      const claims::Value& value = other.quantity.low;
      const bool is_label = !other.asserted && !other.former && other.kind == StatedKind::amount;
      if (&other != &own && (is_label || other.kind == StatedKind::owner)) continue;
      phrase_.add_cues({stretch.first, other.tokens.first}, place, domain, to.cues);
      stretch.first = other.tokens.end;
      const bool is_detail = to.kind == StatedKind::date &&
                             (value.measure == Measure::clock || value.weekday != 0) &&
                             own.quantity.low.measure != Measure::clock;
      // "Since March" says when it began to hold, and "the monthly fee" is in the rate.
      const bool is_since = other.kind == StatedKind::date &&
                            (phrase_.is(other.tokens.first - 1, "since from of") ||
                             (!to.past && phrase_.has({0, phrase_.size()}, Signal::decides)));
      if (&other == &own || other.former || is_detail || is_since ||
          (other.repeats && own.quantity.per != 0))
        continue;
      const std::string key = formatted("{:.4g}/{}/{}/{}", value.number * value.unit, value.month,
                                        value.day, value.weekday);
      to.cues.push_back(
          {{id_of(key), Role::qualifier, place}, std::string(phrase_.written(other.tokens))});
    }
    phrase_.add_cues(stretch, place, domain, to.cues);
  }

  void add_sentence_before(Assertion& to, bool stands_for) const {
    const Phrase before(around_.before, around_.english);
    if (before.size() > kMostTokens) return;
    const Stretch subject = subject_of(before, {0, before.size()});
    const bool is_plain =
        subject.end < before.size() && subject.end < kLongestSubject &&
        (before.is(subject.end, Signal::auxiliary) || before.looks_like_verb(subject.end));
    if (stands_for && is_plain)
      return before.add_cues(subject, Place::core, domain_of(to), to.cues);
    std::vector<Cue> cues;
    before.add_cues({0, before.size()}, Place::aside, domain_of(to), cues);
    for (Cue& cue : cues) {
      if (cue.name || (cue.capital && is_plain)) to.cues.push_back(std::move(cue));
    }
  }

  void settle_tense(const Found& found, const Clause& clause, Assertion& to) const {
    bool present = false;
    for (int at = clause.tokens.first; at < clause.tokens.end; ++at) {
      present = present || phrase_.is(at, "is are be has have gets get will must") ||
                (phrase_.is(at, "came") && phrase_.is(at + 1, "with")) ||
                (phrase_.is(at, "went") && phrase_.is(at + 1, "up down") &&
                 phrase_.is(at + 2, "to from"));
      const bool regular =
          at < found.tokens.end + 1 && phrase_.word(at).ends_with("ed") &&
          !phrase_.word(at).ends_with("eed") && at > clause.tokens.first &&
          !phrase_.is(at - 1, Signal::determiner) &&
          !phrase_.is(at, "limited owned maintained managed scheduled planned allowed") &&
          (phrase_.looks_like_verb(at) || sentence_.value_over(at + 1) != nullptr);
      to.past = to.past || regular ||
                (phrase_.is(at, Signal::past) && (at > clause.tokens.first || at == 0) &&
                 !phrase_.is(at + 1, "over by"));
    }
    to.past = to.past && !present && !phrase_.has(clause.tokens, Signal::decides);
    // A reading of the moment, whatever its tense.
    for (int at = clause.tokens.first; at < clause.tokens.end; ++at) {
      to.past = to.past ||
                (phrase_.is(at, "has have") && phrase_.is(at + 1, "used spent reached taken") &&
                 to.kind != StatedKind::owner) ||
                (phrase_.is(at, "today tonight") &&
                 (to.kind == StatedKind::duration || found.quantity.counted != 0));
    }
  }

  void settle_bound(const Found& found, const Clause& clause, Assertion& to) const {
    Bound& bound = to.quantity.low.bound;
    const bool forbids =
        sentence_.is_negated(found, clause) || phrase_.has(clause.tokens, Signal::refuses);
    if (bound == Bound::above && forbids && to.kind != StatedKind::date) {
      bound = Bound::below;
      std::erase_if(to.cues,
                    [](const Cue& cue) { return signals(ascii_lower(cue.text), Signal::refuses); });
    }
    const bool capped = std::ranges::any_of(to.cues, [](const Cue& cue) {
      return cue.role == Role::limit && cue.place <= Place::tail && !cue.name;
    });
    if ((capped || bound == Bound::below) && to.kind == StatedKind::amount)
      to.kind = StatedKind::limit;
  }

  Assertion assertion_of(const Found& found, const Clause& clause) const {
    Assertion made;
    made.kind = found.kind;
    made.quantity = found.quantity;
    Stretch shown = found.tokens;
    if (found.quantity.counted != 0 && found.quantity.per == 0) {
      for (int at = shown.end; at < found.tokens.end + 4 && at < phrase_.size(); ++at) {
        if (meaning_of(phrase_.word(at), Domain::other).id == found.quantity.counted)
          shown.end = at + 1;
      }
    }
    made.value = phrase_.written(shown);
    made.typical = phrase_.has(clause.tokens, Signal::typical);
    made.tentative = phrase_.has({0, phrase_.size()}, Signal::points);
    settle_tense(found, clause, made);
    const Domain domain = domain_of(made);

    for (const std::string& label : around_.labels) {
      const Phrase words(label, around_.english);
      words.add_cues({0, words.size()}, Place::core, domain, made.cues);
    }
    const Stretch borrowed = sentence_.borrowed_by(found, clause);
    add_cues(borrowed, Place::core, found, made);
    const int end = std::max(sentence_.end_of_core(found, clause), found.tokens.end);
    add_cues({clause.tokens.first, end}, Place::core, found, made);
    // What a rate counts stands inside it.
    for (int at = found.tokens.first + 1; found.quantity.per != 0 && at < found.tokens.end - 1;
         ++at) {
      if (phrase_.token(at).kind == claims::Token::Kind::word &&
          claims::unit_named(phrase_.word(at)) == nullptr &&
          !phrase_.is(at, Signal::may_start_value)) {
        phrase_.add_cues({at, at + 1}, Place::core, domain, made.cues);
      }
    }
    if (const int first = clause.tokens.first; phrase_.is(first, "his her")) {
      made.cues.push_back(
          {{id_of(phrase_.word(first)), Role::qualifier}, std::string(phrase_.token(first).text)});
    }
    if (found.repeats) made.cues.push_back({{id_of("every"), Role::attribute}, "every"});
    if (phrase_.is(found.tokens.first - 1, "by") && domain == Domain::date) {
      made.cues.push_back({{id_of("deadline"), Role::implied}, "by"});
    }
    add_cues({end, clause.tokens.end}, Place::tail, found, made);
    for (const Clause& other : clauses_) {
      if (&other == &clause) continue;
      const bool frames =
          &other < &clause && sentence_.leads_in(other) && &other == clauses_.data();
      const bool narrows = other.conditional && (&other == &clause + 1 || &other + 1 == &clause);
      if (frames || narrows) {
        add_cues(other.tokens, Place::tail, found, made);
      } else if (&other < &clause || !other.valued) {
        phrase_.add_cues(other.tokens, Place::aside, domain, made.cues);
      }
    }
    const bool refers_back =
        clauses_[0].tokens.first == 0 && phrase_.is(0, "it its they their this");
    if (refers_back || around_.dated) add_sentence_before(made, refers_back);
    settle_bound(found, clause, made);
    return made;
  }

  Phrase phrase_;
  const Surroundings& around_;
  Sentence sentence_{phrase_};
  const std::vector<Found>& values_ = sentence_.values();
  const std::vector<Clause>& clauses_ = sentence_.clauses();
};

}  // namespace

std::vector<Assertion> assertions_in(std::string_view sentence, const Surroundings& around) {
  return SentenceReader(sentence, around).read();
}

}  // namespace ibid::facts
