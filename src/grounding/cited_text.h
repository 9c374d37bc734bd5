#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "grounding/claims/support.h"
#include "grounding/markers.h"

namespace ibid::claims {

struct Claim {
  std::string text;  // Without its markers.
  Verdict verdict;
  // Bytes of the answer, with its markers.
  std::size_t start = 0;
  std::size_t end = 0;

  bool is_supported() const { return verdict.reason.empty(); }
};

// Turns a model's stream into an answer whose markers can be trusted. Words are passed on at once,
// and never taken back. Markers wait for the end of their sentence, which is then checked: it gets
// the markers of the sources that support it, or keeps its own and gets [!]. Source n is cited as
// [n], and one that the model was never given as [?].
class CitedText {
 public:
  // `support` must outlive it.
  CitedText(const Support& support, std::function<void(std::string_view)> on_text);
  CitedText(const CitedText&) = delete;
  CitedText& operator=(const CitedText&) = delete;

  void feed(std::string_view piece);
  void finish();

  const std::string& text() const { return text_; }
  // Numbers from 1.
  const std::set<int>& cited() const { return cited_; }
  const std::set<int>& invented() const { return invented_; }
  // In order. The Nth that is not supported has the Nth [!].
  const std::vector<Claim>& claims() const { return claims_; }
  // Whether it says somewhere that the notes do not hold the answer.
  bool declines() const { return declines_; }

 private:
  // The sentence that is being written.
  struct Sentence {
    std::string words;
    std::size_t start = 0;
    std::vector<int> numbers;   // Of all its markers.
    std::vector<int> waiting;   // Of those that are not in the text yet.
    std::string before_marker;  // What followed its last word is held back: the space before...
    std::string tail;           // ...its last markers, and what has come since.
    bool marker_in_tail = false;
    bool in_code_block = false;
  };

  void take_character(char c, bool is_code);
  void take_marker(const std::vector<int>& numbers);
  bool is_row() const;
  bool is_over(char next) const;
  void go_on(char next);
  void end_sentence();
  Verdict check(std::string_view words);
  std::vector<int> numbers_for(const Claim& claim) const;
  void record(Claim claim);
  std::string markers(const std::vector<int>& numbers);
  void pass_on();

  const Support& support_;
  std::function<void(std::string_view)> on_text_;
  MarkerReader reader_;

  std::string text_;
  std::size_t passed_on_ = 0;
  Sentence sentence_;
  std::string table_header_;
  // Unmarked and only plausible: a marker later in the paragraph vouches for them.
  std::vector<Claim> uncovered_;

  std::set<int> cited_;
  std::set<int> invented_;
  std::vector<Claim> claims_;
  bool declines_ = false;
};

}  // namespace ibid::claims
