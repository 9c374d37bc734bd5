#pragma once

#include <set>
#include <string>
#include <vector>

#include "document/ontology.h"
#include "document/task_facts.h"
#include "index/note_digest.h"
#include "retrieval/query.h"

namespace ibid {

struct VaultTask : IndexedTask {
  std::uint32_t note = 0;  // Its span is span_at(vault, snapshot.read(note), task.range).
};

// Of all live notes, closed ones too, from the index alone: no note is read. A note's tasks stand
// together, in the order of its text. See due_day() and standing_of() for what they mean.
std::vector<VaultTask> all_tasks(const Snapshot& snapshot);

// Tells the tasks that name a person: by any spelling, by a link to their note, or in plain words.
class TaskOwner {
 public:
  // `name` is as the user typed it, without an "@".
  TaskOwner(const Person& person, std::string_view name);

  bool is_named_in(const IndexedTask& task) const;

 private:
  std::set<std::string> keys_;
  Term name_;
};

}  // namespace ibid
