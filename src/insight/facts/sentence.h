#pragma once

#include "insight/facts/phrase.h"

namespace ibid::facts {

// Past this, it is data or a run-on that no rule can read.
inline constexpr int kMostTokens = 120;
inline constexpr int kLongestSubject = 8;

struct Clause {
  Stretch tokens;
  bool valued = false;
  bool conditional = false;
};

// What a clause starts with, up to its verb.
Stretch subject_of(const Phrase& phrase, Stretch clause);

// The clauses of a sentence, and which of its values it says are so. The phrase must outlive it,
// and a Found or a Clause that it is given must be one of its own.
class Sentence {
 public:
  explicit Sentence(const Phrase& phrase);

  const std::vector<Found>& values() const { return values_; }
  // None if it is a question, has no value, or cannot be read.
  const std::vector<Clause>& clauses() const { return clauses_; }

  const Found* value_over(int at) const;
  bool is_asserted(const Found& found, const Clause& clause) const;
  bool is_negated(const Found& found, const Clause& clause) const;
  bool leads_in(const Clause& clause) const;
  // The words that a clause such as "and is kept for a week" leaves out.
  Stretch borrowed_by(const Found& found, const Clause& clause) const;
  // Where the value's own noun phrase ends: "a 30-minute soak window", "5 GB of storage per user".
  int end_of_core(const Found& found, const Clause& clause) const;

 private:
  bool breaks_at(int at, const Clause& clause) const;
  void split_clauses();
  bool hedges(int at, const Found& found) const;
  int end_of_previous(const Found& found) const;
  bool is_one_of_several(const Found& found, const Clause& clause) const;
  bool lacks_subject(const Clause& clause) const;

  const Phrase& phrase_;
  std::vector<Found> values_;
  std::vector<Clause> clauses_;
};

}  // namespace ibid::facts
