#pragma once

#include <span>

#include "insight/facts/comparison.h"

// The named thing that two assertions are about, and small tools for their cues.
namespace ibid::facts {

using Cues = std::span<const Cue>;

inline const Cue* find_cue(Cues cues, std::uint32_t id, Place furthest = Place::title) {
  const Cue* nearest = nullptr;
  for (const Cue& cue : cues) {
    if (cue.id == id && cue.place <= furthest &&
        (nearest == nullptr || cue.place < nearest->place)) {
      nearest = &cue;
    }
  }
  return nearest;
}

inline bool is_own(const Cue& cue) { return cue.place <= Place::tail; }
inline bool says_nothing(const Cue& cue) {
  return cue.role == Role::light || cue.role == Role::implied || cue.role == Role::limit;
}
inline bool can_name(const Cue& cue) {
  return cue.role == Role::plain || (cue.name && cue.role != Role::light);
}

inline std::string text_of(Cues cues) {
  std::string text;
  for (const Cue& cue : cues) text.append(text.empty() ? "" : " ").append(cue.text);
  return text;
}

// The title, alias or heading that a cue is in.
inline Cues name_around(Cues cues, const Cue* cue) {
  const Cue* first = cue;
  while (!first->opens && first != cues.data()) --first;
  const Cue* end = cue + 1;
  while (end != cues.data() + cues.size() && !end->opens) ++end;
  return {first, end};
}

struct Subject {
  Cues cues;
  bool common = false;  // One ordinary word, which may be a note's title by chance.

  std::size_t weight() const { return (2 * cues.size()) - (common ? 1 : 0); }
};

// Its cues are those of `a` or of `b`, and none if they share no name.
Subject common_subject(const Assertion& a, const Assertion& b, const IsNamed& is_named);

}  // namespace ibid::facts
