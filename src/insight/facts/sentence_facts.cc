#include <algorithm>

#include "base/format.h"
#include "base/text.h"
#include "grounding/claims/number_words.h"
#include "insight/facts/phrase.h"

namespace ibid::facts {
namespace {

using claims::Measure;
using Bound = claims::Value::Bound;

// Past these, it is data or a run-on that no rule can read.
constexpr int kMostTokens = 120;
constexpr std::size_t kMostValues = 10;
constexpr int kLongestSubject = 8;

struct Clause {
  Stretch tokens;
  bool valued = false;
  bool bracketed = false;
  bool conditional = false;
};

// What the sentence starts with, up to its verb.
Stretch subject_of(const Phrase& phrase, Stretch clause) {
  int end = clause.first;
  while (end < clause.end && end < clause.first + kLongestSubject &&
         !phrase.is(end, Signal::auxiliary) && !phrase.looks_like_verb(end) &&
         !phrase.is(end, ":") && (end == clause.first || !phrase.is(end, "the a an"))) {
    ++end;
  }
  return {clause.first, end};
}

class SentenceReader {
 public:
  SentenceReader(std::string_view sentence, const Surroundings& around)
      : phrase_(sentence, around.english), around_(around) {}

  std::vector<Assertion> read() {
    if (phrase_.size() > kMostTokens || phrase_.word(phrase_.size() - 1) == "?") return {};
    values_ = phrase_.values();
    if (values_.empty() || values_.size() > kMostValues) return {};
    split_clauses();
    std::vector<Assertion> assertions;
    for (const Found& found : values_) {
      const auto clause = std::ranges::find_if(
          clauses_, [&](const Clause& one) { return one.tokens.has(found.tokens.first); });
      if (clause != clauses_.end() && is_asserted(found, *clause)) {
        assertions.push_back(assertion_of(found, *clause));
      }
    }
    return assertions;
  }

 private:
  const Found* value_over(int at) const {
    const auto found =
        std::ranges::find_if(values_, [&](const Found& one) { return one.tokens.has(at); });
    return found == values_.end() ? nullptr : &*found;
  }

  bool breaks_at(int at, const Clause& clause) const {
    if (phrase_.is_code(at)) return false;
    if (phrase_.is(at, ", ; — ( )") || phrase_.is(at, Signal::condition)) return true;
    if (phrase_.is(at, "-")) return !phrase_.token(at).attached;
    if (phrase_.is(at, "and or")) {
      // "Search and Rescue".
      if (phrase_.token(at - 1).capital && phrase_.token(at + 1).capital &&
          value_over(at - 1) == nullptr)
        return false;
      return clause.valued || phrase_.is(at + 1, Signal::auxiliary) ||
             phrase_.is(at + 1, "it we they its") ||
             phrase_.has({clause.tokens.first, at}, Signal::auxiliary);
    }
    // A colon after a label joins it to its value; one after a statement starts another.
    if (phrase_.is(at, ":")) {
      return clause.valued || phrase_.is(at + 1, "the we our it each every") ||
             (value_over(at + 1) == nullptr &&
              phrase_.has({at, phrase_.size()}, Signal::auxiliary));
    }
    return phrase_.is(at, Signal::breaks) &&
           (!phrase_.is(at, "reports") || phrase_.is(at + 1, "that"));
  }

  void split_clauses() {
    Clause clause;
    for (int at = 0; at <= phrase_.size(); ++at) {
      if (const Found* found = value_over(at)) {
        clause.valued = clause.valued || found->asserted;
        continue;
      }
      // "Uploads (staging) are kept for a week" is one clause.
      if (phrase_.is(at, "(")) {
        int close = at;
        while (close < phrase_.size() && !phrase_.is(close, ")") && value_over(close) == nullptr)
          ++close;
        if (phrase_.is(close, ")")) {
          at = close;
          continue;
        }
      }
      if (at < phrase_.size() && !breaks_at(at, clause)) continue;
      clause.tokens.end = at;
      if (!clause.tokens.empty()) clauses_.push_back(clause);
      clause = {.tokens = {at + 1, at + 1},
                .bracketed = phrase_.is(at, "("),
                .conditional = phrase_.is(at, Signal::condition)};
    }
  }

  bool is_negated(const Found& found, const Clause& clause) const {
    for (int at = clause.tokens.first; at < found.tokens.first; ++at) {
      if (phrase_.is(at, "not no never cannot nobody none")) return true;
    }
    return false;
  }

  // Whether words from here on turn what follows into a wish, a supposition or the note's own
  // state.
  bool hedges(int at, const Found& found) const {
    const auto reads = [&](std::string_view first, std::string_view second) {
      return phrase_.is(at, first) && phrase_.is(at + 1, second);
    };
    return reads("let", "' us") || (at == 0 && (reads("say", "the a we") || reads("draft", ":"))) ||
           (phrase_.is(at, "e") && phrase_.is(at + 2, "g")) ||
           (reads("plan plans planning intend intends going", "to") &&
            found.kind != StatedKind::date) ||
           (reads("may", "take") && found.quantity.low.bound == Bound::exact) ||
           reads("this", "note page document doc draft version revision") || reads("the", "past") ||
           (reads("used", "to") && !phrase_.is(at - 1, Signal::auxiliary) &&
            at > end_of_previous(found)) ||
           (reads("was were", "due planned scheduled supposed") && at > end_of_previous(found));
  }

  // After the value before this one, to which earlier words belong.
  int end_of_previous(const Found& found) const {
    return &found == values_.data() ? -1 : (&found)[-1].tokens.end;
  }

  bool is_asserted(const Found& found, const Clause& clause) const {
    if (!found.asserted || found.former || clause.conditional ||
        (phrase_.is(0, "until") && &clause != clauses_.data()) ||
        phrase_.has({0, clause.tokens.end}, Signal::unreal) ||
        phrase_.has(clause.tokens, Signal::former)) {
      return false;
    }
    for (int at = 0; at < clause.tokens.end; ++at) {
      if (hedges(at, found)) return false;
    }
    if (is_negated(found, clause) && found.quantity.low.bound != Bound::above &&
        !phrase_.is(found.tokens.first - 2, "later")) {
      return false;
    }
    // Beside another value, a day only says when that held.
    const bool is_day =
        found.kind == StatedKind::date && found.quantity.low.measure != Measure::clock;
    return !is_day || std::ranges::none_of(values_, [&](const Found& other) {
      return other.asserted && other.kind != StatedKind::date &&
             clause.tokens.has(other.tokens.first);
    });
  }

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

  bool lacks_subject(const Clause& clause) const {
    const int first = clause.tokens.first;
    if (phrase_.is(first, "it they its their")) return true;
    if (&clause == clauses_.data()) return false;
    if (value_over(first) != nullptr)
      return value_over(first)->kind != StatedKind::owner || phrase_.is(first - 1, "(");
    if (phrase_.is(first - 1, "which who that") && !phrase_.is(first, Signal::determiner) &&
        !phrase_.token(first).capital)
      return true;
    const Stretch subject = subject_of(phrase_, clause.tokens);
    const bool has_verb =
        subject.end < clause.tokens.end &&
        (phrase_.is(subject.end, Signal::auxiliary) || phrase_.looks_like_verb(subject.end));
    return subject.empty() || (!has_verb && !phrase_.is(first, Signal::determiner) &&
                               !phrase_.token(first).capital && !phrase_.is(first, "we i you"));
  }

  bool leads_in(const Clause& clause) const {
    return phrase_.is(clause.tokens.first,
                      "for on in at under during with within inside before until");
  }

  // The words that a clause such as "and is kept for a week" leaves out.
  Stretch borrowed_by(const Found& found, const Clause& clause) const {
    // "In 2014, Harbor was founded".
    if (&clause == clauses_.data() && clauses_.size() > 1 && found.kind == StatedKind::date &&
        found.tokens.first <= 2) {
      return clauses_[1].tokens;
    }
    if (&clause == clauses_.data() || !lacks_subject(clause)) return {};
    const Clause& before = (&clause)[-1];
    const int first = clause.tokens.first;
    if (found.tokens.first <= first + 1 && !phrase_.is_content(found.tokens.first - 1)) {
      for (const Found& other : values_) {
        if (before.tokens.has(other.tokens.first) && other.asserted) {
          // "10 GB for guests and 50 GB for members", but not "450 seats and 80 cars".
          return {before.tokens.first, other.tokens.first};
        }
      }
      return before.tokens;
    }
    if (phrase_.is(first - 1, "which who that")) {
      int start = before.tokens.end;
      while (start > before.tokens.first && phrase_.is_content(start - 1)) --start;
      return {start, before.tokens.end};
    }
    const auto main = std::ranges::find_if(
        clauses_, [&](const Clause& one) { return !leads_in(one) && !one.conditional; });
    if (main == clauses_.end() || &*main >= &clause) return {};
    Stretch subject = subject_of(phrase_, main->tokens);
    for (const Found& other : values_) {
      if (other.asserted && subject.has(other.tokens.first)) subject.end = other.tokens.first;
    }
    return subject;
  }

  // Where the value's own noun phrase ends: "a 30-minute soak window", "5 GB of storage per user".
  int end_of_core(const Found& found, const Clause& clause) const {
    if (found.kind == StatedKind::owner || found.tokens.first == clause.tokens.first)
      return clause.tokens.end;
    int end = found.tokens.end;
    while (end < clause.tokens.end && !phrase_.is(end, "after before until") &&
           (phrase_.is_content(end) || phrase_.is(end, "of per - '"))) {
      ++end;
    }
    return end;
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
      present = present || phrase_.is(at, "is are be has have gets get will must");
      const bool regular =
          at < found.tokens.end + 1 && phrase_.word(at).ends_with("ed") &&
          !phrase_.word(at).ends_with("eed") && at > clause.tokens.first &&
          !phrase_.is(at - 1, Signal::determiner) &&
          !phrase_.is(at, "limited owned maintained managed scheduled planned allowed") &&
          (phrase_.looks_like_verb(at) || value_over(at + 1) != nullptr);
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
                (phrase_.is(at, "today tonight") && to.kind == StatedKind::duration);
    }
  }

  void settle_bound(const Found& found, const Clause& clause, Assertion& to) const {
    Bound& bound = to.quantity.low.bound;
    const bool forbids = is_negated(found, clause) || phrase_.has(clause.tokens, Signal::refuses);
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
    const Stretch borrowed = borrowed_by(found, clause);
    add_cues(borrowed, Place::core, found, made);
    const int end = std::max(end_of_core(found, clause), found.tokens.end);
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
    if (found.repeats) made.cues.push_back({{id_of("every"), Role::attribute}, "every"});
    if (phrase_.is(found.tokens.first - 1, "by") && domain == Domain::date) {
      made.cues.push_back({{id_of("deadline"), Role::implied}, "by"});
    }
    add_cues({end, clause.tokens.end}, Place::tail, found, made);
    for (const Clause& other : clauses_) {
      if (&other == &clause) continue;
      const bool frames = &other < &clause && leads_in(other) && &other == clauses_.data();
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
  std::vector<Found> values_;
  std::vector<Clause> clauses_;
};

}  // namespace

std::vector<Assertion> assertions_in(std::string_view sentence, const Surroundings& around) {
  return SentenceReader(sentence, around).read();
}

}  // namespace ibid::facts
