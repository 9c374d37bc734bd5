#pragma once

#include <map>

#include "app/turns/research.h"
#include "insight/facts/contradictions.h"

namespace ibid {

// Sees to it that an answer which rests on a disputed fact gives both values. Its arguments must
// outlive it.
class Disputes {
 public:
  Disputes(const Reach& reach, const EventSink& on_event, const Monitor& monitor)
      : reach_(reach), on_event_(on_event), monitor_(monitor) {}

  // With the other side of each disputed fact in it, as far as that is within reach.
  Evidence with_both_sides(Evidence evidence);
  // Marks the sources, and adds the values that a model left out.
  void mark(Answer& answer);

 private:
  // Those whose `here` is in the span.
  std::vector<Contradiction> disputed_in(const Span& span);
  void add_other_sides(std::vector<Span>& spans);

  const Reach& reach_;
  const EventSink& on_event_;
  const Monitor& monitor_;
  std::map<std::pair<std::string, std::string>, std::vector<Contradiction>> by_note_;
};

}  // namespace ibid
