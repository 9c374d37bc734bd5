#pragma once

#include <vector>

#include "retrieval/evidence/candidate.h"
#include "retrieval/evidence/evidence.h"
#include "retrieval/evidence/intent.h"

namespace ibid {

// The notes that belong on the list which a question wants.
struct Listing {
  std::vector<Span> lines;  // The telling line of each that was found, best first.
  std::vector<Span> more;   // Their other lines that pass the filters, such as more tasks.
  std::size_t total = 0;    // With those that were only counted.
  bool by_filter = false;   // They are the answer, even if there is only one.
  bool of_tasks = false;    // Each line is a task that passed the filters.
  bool open_ended = false;  // The search stopped while notes still fitted.
};

// Of the notes that filters picked out, and for a `list` of those that have the question's subject.
Listing list_notes(const EvidenceRequest& request, Intent::List list);

// A list or table inside one note, which may run through many passages.
struct WrittenList {
  Span span;
  std::size_t items = 0;
  std::size_t items_read = 0;  // Fewer if it is longer than allowed.
};

// The one in this passage that the question is after, if any.
std::optional<WrittenList> written_list(const Candidate& best, const Intent& intent,
                                        std::size_t bytes);

}  // namespace ibid
