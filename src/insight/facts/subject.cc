#include "insight/facts/subject.h"

#include <algorithm>

#include "insight/facts/vocabulary.h"

namespace ibid::facts {
namespace {

constexpr std::size_t kLongestName = 5;

// The title or alias of one's note, where the other spells it out.
Subject title_named(const Assertion& one, const Assertion& other) {
  Subject best;
  for (const Cue& first : one.cues) {
    if (first.place != Place::title || !first.opens) continue;
    const Cues title = name_around(one.cues, &first);
    // "Lighthouse" will do for "Project Lighthouse".
    Cues needed = title;
    while (needed.size() > 1 && needed.front().role == Role::light) needed = needed.subspan(1);
    const auto spelled = std::ranges::search(other.cues, needed, {}, &Cue::id, &Cue::id);
    if (spelled.empty() || spelled.back().place == Place::title ||
        !std::ranges::any_of(title, can_name))
      continue;
    const Subject subject{title, needed.size() == 1 && !spelled.front().capital};
    if (subject.weight() > best.weight()) best = subject;
  }
  return best;
}

// The longest run of one's words that the other has too, and that is a name.
Subject run_named(const Assertion& one, const Assertion& other, const IsNamed& is_named) {
  Subject best;
  const Cues cues = one.cues;
  for (std::size_t first = 0; first < cues.size() && cues[first].place != Place::title; ++first) {
    bool capitals = true;
    bool proper = false;
    for (std::size_t end = first; end < std::min(cues.size(), first + kLongestName); ++end) {
      const Cue& cue = cues[end];
      const Cue* twin = find_cue(other.cues, cue.id);
      if (twin == nullptr || (end > first && (!cue.joined || cue.verb))) break;
      capitals = capitals && cue.capital && twin->capital;
      // Headings have capitals for no reason, and the same ones stand in many notes.
      const bool is_heading = cue.place == Place::heading;
      if (is_heading && twin->place == Place::title) break;
      proper = proper || (cue.name && !is_heading) || (twin->place == Place::title && !is_heading);
      const Cues run = cues.subspan(first, end + 1 - first);
      // Only a whole heading names what is under it in both, and never that of a mere number.
      const bool heads_both = is_heading && twin->place == Place::heading;
      const bool is_section =
          domain_of(one) != Domain::other && name_around(cues, &cue).size() == run.size();
      const Subject subject{run, (run.size() == 1 && !capitals) || (heads_both && !is_section)};
      if (subject.weight() > best.weight() && std::ranges::any_of(run, can_name) &&
          ((capitals && proper) || is_named(text_of(run), !subject.common && !is_heading))) {
        best = subject;
      }
    }
  }
  return best;
}

}  // namespace

Subject common_subject(const Assertion& a, const Assertion& b, const IsNamed& is_named) {
  Subject subject = std::ranges::max({title_named(a, b), title_named(b, a)}, {}, &Subject::weight);
  if (subject.cues.empty() || subject.common) {
    subject = std::ranges::max({subject, run_named(a, b, is_named), run_named(b, a, is_named)}, {},
                               &Subject::weight);
  }
  return subject;
}

}  // namespace ibid::facts
