#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/json.h"
#include "base/progress.h"
#include "index/snapshot.h"

namespace ibid {

class NoteNames;
class NoteVectors;

// Notes that link to each other or are about the same. A note is in at most one.
struct Topic {
  std::string id;                     // Six letters and digits. It lasts while most notes stay.
  std::string label;                  // "Billing, invoices, VAT"
  std::vector<std::string> keywords;  // The most telling first.
  std::vector<std::string> notes;     // Paths, the most typical first. At least two.
  bool partial = false;               // Closed notes were left out: use nothing made from all.
};

struct Topics {
  std::vector<Topic> topics;       // The largest first.
  std::vector<std::string> loose;  // The notes that are in none.
  bool by_meaning = false;         // Vectors took part, and not only links and words.

  // By id, or else by a label or keyword. Throws Fault::not_found.
  const Topic& find(std::string_view wanted) const;
};

struct TopicSources {
  const Snapshot& snapshot;
  const NoteNames& names;
  const NoteVectors* vectors;  // Of that snapshot, or null.
  Path index_folder;
};

inline constexpr std::string_view kTopicStore = "topics";

// The stored topics, brought up to date and stored again. After a few edits only those notes are
// placed anew. Reports often, so the monitor can hold it up; it has no lock then.
Topics update_topics(const TopicSources& sources, const Monitor& monitor);
// Whether update_topics() would only read.
bool topics_are_current(const TopicSources& sources);

// Without the closed notes, and labelled from the others alone.
Topics without_closed(const Topics& topics, const Snapshot& snapshot,
                      const std::function<bool(std::string_view path)>& is_closed);

}  // namespace ibid
