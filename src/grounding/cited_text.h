#pragma once

#include <functional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "grounding/markers.h"
#include "grounding/support.h"

namespace ibid {

// Turns a model's stream into an answer whose markers can be trusted. Source n is cited as [n]. A
// marker for a source that the model was never given becomes [?], and a sentence with no marker
// gets one if a source plainly says it. What has been passed on is never taken back.
class CitedText {
 public:
  CitedText(std::span<const std::string> sources, std::function<void(std::string_view)> on_text);
  CitedText(const CitedText&) = delete;
  CitedText& operator=(const CitedText&) = delete;

  void feed(std::string_view piece);
  void finish();

  const std::string& text() const { return text_; }
  // Numbers from 1.
  const std::set<int>& cited() const { return cited_; }
  const std::set<int>& invented() const { return invented_; }
  // Sentences that do not agree with what they cite.
  const std::vector<std::string>& doubtful() const { return doubtful_; }

 private:
  void take_text(std::string_view text, bool is_code);
  void take_marker(const std::vector<int>& numbers);
  bool sentence_is_over() const;
  void end_sentence();
  void pass_on();

  std::span<const std::string> sources_;
  std::function<void(std::string_view)> on_text_;
  Support support_;
  MarkerReader reader_;

  std::string text_;
  std::size_t passed_on_ = 0;
  std::string sentence_;  // Without its markers.
  std::vector<std::size_t> sentence_sources_;
  bool sentence_marked_ = false;
  std::string gap_;  // White space that waits, since a marker may have to go before it.

  std::set<int> cited_;
  std::set<int> invented_;
  std::vector<std::string> doubtful_;
  std::vector<std::string> unsourced_;  // Unmarked, and with a number that no source has.
};

}  // namespace ibid
