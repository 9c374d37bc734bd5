#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "index/snapshot.h"

namespace ibid {

// The note's Document::text, if possible without reading it as a document.
std::string text_of(const Snapshot& snapshot, std::uint32_t note);

// Rules out most notes that lack a text, without unpacking them. The terms cannot: they have whole
// words only, and no markup. It learns the runs of four bytes in each note that it is shown, at
// about a bit for each byte, and so pays from the second search on. Safe on many threads.
class NoteSieve {
 public:
  // The one for this index in this process.
  static NoteSieve& of(const Path& index_folder);

  // Those of the notes that may have the text, in any ASCII letter case.
  std::vector<std::uint32_t> candidates(const Snapshot& snapshot, std::vector<std::uint32_t> notes,
                                        std::string_view text);
  void learn(const Snapshot& snapshot, std::uint32_t note, std::string_view text);

 private:
  using Bits = std::vector<std::uint64_t>;  // Empty until learnt.

  std::mutex mutex_;
  std::map<std::int64_t, std::vector<Bits>> segments_;
};

}  // namespace ibid
