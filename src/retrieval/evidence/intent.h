#pragma once

#include <string>
#include <string_view>

#include "retrieval/ranking/term_matcher.h"

namespace ibid {

// What kind of answer a question wants, by its wording. In a language whose cues are not known, a
// question asks for one fact.
struct Intent {
  enum class List {
    none,
    implied,  // "Which projects…", "how many…": one sentence may hold the answer too.
    asked,    // "List…", "every…".
  };

  List list = List::none;
  bool broad = false;        // For an overview, an explanation or steps.
  bool figure = false;       // For a number, a date or a time.
  bool personal = false;     // It speaks of "my" or "our" things.
  bool points_back = false;  // With "he", "they" or the like, to something that it does not name.
  std::string names;         // Its words with a capital, other than those that open a sentence.
  std::string gist;          // See gist_of(); after a space.
};

Intent intent_of(std::string_view question);

// The question's words other than those, such as "list", "explain" and the "long" of "how long",
// that say what kind of answer is wanted and nothing of its subject.
TermMatcher::Matches subject_of(const TermMatcher& matcher);
// How much of the subject these are, from 0 to 1.
float subject_share(const TermMatcher& matcher, const TermMatcher::Matches& matches);

}  // namespace ibid
