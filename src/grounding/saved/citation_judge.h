#pragma once

#include <map>
#include <set>
#include <span>
#include <unordered_map>

#include "grounding/saved/check_state.h"
#include "grounding/saved/saved_answer.h"
#include "retrieval/span.h"

namespace ibid {

// The same only while the index holds the same bytes under a path; 0 if it holds none.
using NoteVersion = std::uint64_t;

struct Verdict {
  CheckState state = CheckState::unverified;
  std::optional<Span> now;  // If it is intact, moved or changed.
  std::string reason;       // If it is missing or unverified.
  // It stands as long as these notes do. With none, any change may overturn it.
  std::vector<std::pair<std::string, NoteVersion>> rests_on;
};

// The nearest place where the passage is whole and still says what it said.
std::optional<Range> find_standing(const Document& document, const Citation& citation);

// Says what has become of passages that were cited from one vault. It reads only the index, so an
// ignored file's text is never seen. Where a source went is remembered in the index's folder. For
// one thread at a time.
class CitationJudge {
 public:
  CitationJudge(Path root, const Path& index_folder);

  // Call it before the two below. Returns whether that is another snapshot than before.
  bool look_at(std::shared_ptr<const Snapshot> snapshot);

  // A verdict for each. All sources that are gone are looked for in one pass over the vault, and a
  // later call skips the parts of the index in which they were not.
  std::vector<Verdict> judge(std::span<const Citation> citations);
  NoteVersion version(std::string_view path);

 private:
  class Hearing;

  std::optional<std::uint32_t> find(std::string_view path);

  Path root_;
  Path trail_file_;
  std::shared_ptr<const Snapshot> snapshot_;
  std::unordered_map<std::string_view, std::uint32_t> notes_;  // Filled on first use.
  std::map<std::string, std::set<std::int64_t>> searched_;     // Segments, for each lost source.
};

}  // namespace ibid
