#include "insight/facts/sentence.h"

#include <algorithm>

namespace ibid::facts {

using claims::Measure;
using Bound = claims::Value::Bound;

Stretch subject_of(const Phrase& phrase, Stretch clause) {
  int end = clause.first;
  while (end < clause.end && end < clause.first + kLongestSubject &&
         !phrase.is(end, Signal::auxiliary) && !phrase.looks_like_verb(end) &&
         !phrase.is(end, ":") && (end == clause.first || !phrase.is(end, "the a an"))) {
    ++end;
  }
  return {clause.first, end};
}

Sentence::Sentence(const Phrase& phrase) : phrase_(phrase) {
  constexpr std::size_t kMostValues = 10;
  if (phrase.size() > kMostTokens || phrase.word(phrase.size() - 1) == "?") return;
  values_ = phrase.values();
  if (!values_.empty() && values_.size() <= kMostValues) split_clauses();
}

const Found* Sentence::value_over(int at) const {
  const auto found =
      std::ranges::find_if(values_, [&](const Found& one) { return one.tokens.has(at); });
  return found == values_.end() ? nullptr : &*found;
}

bool Sentence::breaks_at(int at, const Clause& clause) const {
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
           (value_over(at + 1) == nullptr && phrase_.has({at, phrase_.size()}, Signal::auxiliary));
  }
  return phrase_.is(at, Signal::breaks) &&
         (!phrase_.is(at, "reports") || phrase_.is(at + 1, "that"));
}

void Sentence::split_clauses() {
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
    clause = {.tokens = {at + 1, at + 1}, .conditional = phrase_.is(at, Signal::condition)};
  }
}

bool Sentence::is_negated(const Found& found, const Clause& clause) const {
  for (int at = clause.tokens.first; at < found.tokens.first; ++at) {
    if (phrase_.is(at, "not no never cannot nobody none")) return true;
  }
  return false;
}

// Whether words from here on turn what follows into a wish, a supposition or the note's own
// state.
bool Sentence::hedges(int at, const Found& found) const {
  const auto reads = [&](std::string_view first, std::string_view second) {
    return phrase_.is(at, first) && phrase_.is(at + 1, second);
  };
  return reads("let", "' us") || (at == 0 && (reads("say", "the a we") || reads("draft", ":"))) ||
         (at == 0 && phrase_.is(0, "option scenario alternative todo") &&
          (phrase_.is(1, ":") || phrase_.is(2, ":"))) ||
         reads("we i", "should") ||
         (reads("need needs ought", "to") && phrase_.is(at + 2, Signal::changes)) ||
         (phrase_.is(at, "should please") && phrase_.is(at + 1, Signal::changes)) ||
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
int Sentence::end_of_previous(const Found& found) const {
  return &found == values_.data() ? -1 : (&found)[-1].tokens.end;
}

// "Paul owns it too", "another review is on 3 May", "2 nodes of the cluster are down".
bool Sentence::is_one_of_several(const Found& found, const Clause& clause) const {
  const auto [first, end] = clause.tokens;
  if (found.kind == StatedKind::owner || found.kind == StatedKind::date) {
    const int last = end - (phrase_.is(end - 1, ". !") ? 2 : 1);
    return phrase_.is(first, "another") || phrase_.is(last, "too") ||
           (phrase_.is(last - 1, "as") && phrase_.is(last, "well"));
  }
  return found.tokens.first == first && found.quantity.counted != 0 &&
         phrase_.is(found.tokens.end + 1, "of") && phrase_.is(found.tokens.end + 2, "the our");
}

bool Sentence::is_asserted(const Found& found, const Clause& clause) const {
  if (!found.asserted || found.former || clause.conditional || is_one_of_several(found, clause) ||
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

bool Sentence::lacks_subject(const Clause& clause) const {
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

bool Sentence::leads_in(const Clause& clause) const {
  return phrase_.is(clause.tokens.first,
                    "for on in at under during with within inside before until");
}

Stretch Sentence::borrowed_by(const Found& found, const Clause& clause) const {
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

int Sentence::end_of_core(const Found& found, const Clause& clause) const {
  if (found.kind == StatedKind::owner || found.tokens.first == clause.tokens.first)
    return clause.tokens.end;
  int end = found.tokens.end;
  while (end < clause.tokens.end && !phrase_.is(end, "after before until") &&
         (phrase_.is_content(end) || phrase_.is(end, "of per - '"))) {
    ++end;
  }
  return end;
}

}  // namespace ibid::facts
