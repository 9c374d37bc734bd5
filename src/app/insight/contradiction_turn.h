#pragma once

#include <map>

#include "app/turns/research.h"
#include "insight/facts/contradictions.h"

namespace ibid {

// Sees to it that an answer which rests on a disputed fact gives both values. Its arguments must
// outlive it.
class Disputes {
 public:
  // `held` has the vaults of chosen notes, which `reach` does not search.
  Disputes(const Reach& reach, std::span<const std::shared_ptr<OpenVault>> held,
           const EventSink& on_event, const Monitor& monitor);

  // With the other side of each disputed fact in it, as far as that is within reach.
  Evidence with_both_sides(Evidence evidence);
  // Marks the sources, and adds the values that a model left out.
  void mark(Answer& answer);

 private:
  // All at once, since each look at a vault whose facts are not yet read goes through its catalog.
  void look_up(std::span<const Span> spans);
  bool is_in_reach(const Span& span) const;
  // Those whose `here` is in the span.
  std::vector<Contradiction> disputed_in(const Span& span);
  void add_other_sides(std::vector<Span>& spans);

  const Reach& reach_;
  std::vector<OpenVault*> vaults_;
  const EventSink& on_event_;
  const Monitor& monitor_;
  std::map<std::pair<std::string, std::string>, std::vector<Contradiction>> by_note_;
};

}  // namespace ibid
