#pragma once

#include <memory>
#include <vector>

#include "base/progress.h"
#include "index/vector_store.h"

namespace ibid {

struct NearNote {
  std::uint32_t note;
  float similarity;
};

// Keeps the `count` nearest of the candidates so far, each once, nearest first.
void keep_if_near(std::vector<NearNote>& nearest, std::size_t count, NearNote candidate);

// A vector for each note that has passages with one: their mean, less what the whole vault has in
// common. So with any model, unrelated notes are near 0, and close ones above about 0.3. Notes are
// numbered as in snapshot(), and closed ones are among them. Immutable.
class NoteVectors {
 public:
  // Attaches the store to the snapshot.
  NoteVectors(std::shared_ptr<const Snapshot> snapshot, VectorStore& store);

  const std::shared_ptr<const Snapshot>& snapshot() const { return snapshot_; }
  const Coverage& coverage() const { return coverage_; }
  bool has(std::uint32_t note) const { return note < scales_.size() && scales_[note] > 0; }

  // A cosine; 0 unless both have a vector.
  float similarity(std::uint32_t one, std::uint32_t other) const;
  // Exact, nearest first, without the note itself. One scan: a millisecond for 15,000 notes.
  std::vector<NearNote> nearest(std::uint32_t note, std::size_t count) const;
  // The same for every note, by number. Approximate in a large vault, in time n log n.
  std::vector<std::vector<NearNote>> nearest_of_all(std::size_t count,
                                                    const Monitor& monitor) const;

 private:
  class Forest;

  std::span<const std::int8_t> row(std::uint32_t note) const {
    return std::span(values_).subspan(note * dimensions_, dimensions_);
  }

  std::shared_ptr<const Snapshot> snapshot_;
  Coverage coverage_;
  std::size_t dimensions_ = 0;
  std::vector<std::int8_t> values_;
  std::vector<float> scales_;
};

}  // namespace ibid
