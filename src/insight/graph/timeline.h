#pragma once

#include "insight/graph/scene.h"

namespace ibid {

struct TimelineWish {
  std::string unit;  // day, week, month or year. If empty, the finest that gives few columns.
  std::string when;  // Such as "last month" or "2025". If empty, all time.
  bool dated_only = false;  // Otherwise a note with no date stands where it was last edited.
};

// A column for each period that has notes, and with topics a lane for each. Nodes are in the order
// of time. Throws Fault::usage for a unit or a time that it does not know.
Scene timeline_of(const NoteLinks& links, const TimelineWish& wish, const Topics* topics,
                  Date today);

// "2026-03-03 Plans/Launch.md", with a remark if that is only the day of an edit.
std::string timeline_line(const Scene::Node& node);

}  // namespace ibid
