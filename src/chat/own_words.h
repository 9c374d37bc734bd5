#pragma once

#include <set>
#include <string>
#include <string_view>

namespace ibid {

// Tells the sentences that are about a task, and not about the notes, by English wording.
class OwnWords {
 public:
  // What a tool said that is no excerpt: a sum, a list, the time.
  void add_result(std::string_view text);
  void add_attempt() { attempted_ = true; }

  // Whether a sentence that no excerpt supports needs none.
  bool cover(std::string_view sentence, bool has_marker) const;

 private:
  std::set<std::string> told_;
  bool attempted_ = false;  // To change something.
};

// "I have added the tag", and also "The tag has been added" if a change was asked for.
bool claims_a_change(std::string_view sentence, bool was_asked_for);

}  // namespace ibid
