#pragma once

#include <string_view>
#include <vector>

#include "grounding/claims/tokens.h"
#include "insight/facts/vocabulary.h"

namespace ibid::facts {

// Tokens from `first` up to `end`.
struct Stretch {
  int first = 0;
  int end = 0;

  bool has(int at) const { return first <= at && at < end; }
  bool empty() const { return first >= end; }
};

// A value in a sentence, or the name of an owner.
struct Found {
  Stretch tokens;
  StatedKind kind = StatedKind::amount;
  Quantity quantity;
  bool asserted = true;  // Else it only says which case is meant: "port 8080", "daily backups".
  bool former = false;   // "From 30", "not 30".
  bool repeats = false;  // "Every 30 seconds".
};

// A sentence, cell or heading as tokens. The text must outlive it.
class Phrase {
 public:
  Phrase(std::string_view text, bool english);

  int size() const { return static_cast<int>(tokens_.size()); }
  // Outside the text, an empty mark.
  const claims::Token& token(int at) const;
  std::string_view word(int at) const { return token(at).folded; }
  // Whether it is among words that spaces part.
  bool is(int at, std::string_view words) const;
  bool is(int at, Signal signal) const { return signals(word(at), signal); }
  bool has(Stretch stretch, Signal signal) const;
  bool is_content(int at) const;
  bool is_code(int at) const { return at >= 0 && at < size() && in_code_[at]; }
  bool looks_like_verb(int at) const;
  std::string_view written(Stretch stretch) const;

  // In order, never overlapping.
  std::vector<Found> values() const;
  // Appends a cue for each word that carries meaning.
  void add_cues(Stretch stretch, Place place, Domain domain, std::vector<Cue>& cues) const;

 private:
  std::optional<claims::ReadValue> read_at(int at) const;
  std::optional<Found> value_at(int at) const;
  Found quarter_at(int at) const;
  void take_short_unit(Found& found) const;
  void take_range(Found& found) const;
  void take_rate(Found& found) const;
  void take_bound(Found& found) const;
  bool is_difference(const Found& found) const;
  void settle_number(Found& found) const;
  void add_owners(std::vector<Found>& values) const;
  Stretch name_from(int at) const;
  Stretch name_before(int end) const;
  bool is_name_part(int at) const;
  bool is_copula(int at) const;

  std::string_view text_;
  bool english_;
  std::vector<claims::Token> tokens_;
  std::vector<bool> in_code_;
};

// What a sentence is read under.
struct Surroundings {
  bool english = true;
  // Words that are read as part of the value's own clause: a row's first cell and its column.
  std::vector<std::string> labels;
  std::string before;  // The sentence before it, whose subject "it" stands for.
  bool dated = false;  // The note is a diary or minutes, whose title names no subject.
};

// Without their range, day, headings and title.
std::vector<Assertion> assertions_in(std::string_view sentence, const Surroundings& around);

}  // namespace ibid::facts
