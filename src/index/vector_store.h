#pragma once

#include <tsl/robin_map.h>

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "index/snapshot.h"
#include "inference/embedder.h"

namespace ibid {

struct Coverage {
  std::size_t embedded = 0;
  std::size_t passages = 0;

  std::size_t missing() const { return passages - embedded; }
};

// One model's vectors for one vault, by vector_key(), in a file that only grows until it is
// compacted. For one thread at a time; other processes may add to the file meanwhile.
class VectorStore {
 public:
  // Lower than any cosine.
  static constexpr float kNoVector = -2;
  static constexpr float kNotCompared = -3;

  VectorStore(const Path& folder, const std::string& model_id);

  // Picks up what has been added, and matches it with the passages of `snapshot`.
  Coverage attach(std::shared_ptr<const Snapshot> snapshot);
  // For each passage of the attached snapshot, its cosine with the query or kNoVector.
  std::vector<float> similarities(const Embedding& query) const;

  // About that many passages of the attached snapshot whose vectors agree best with the query in
  // their signs, which are an eighth of the bytes to read. The nearest few are nearly always there.
  std::vector<std::uint32_t> roughly_nearest(const Embedding& query, std::size_t count) const;
  // One of similarities().
  float similarity(const Embedding& query, std::uint32_t passage) const;

  // 0 while there are no vectors.
  std::size_t dimensions() const { return dimensions_; }
  // Adds the passage's vector, times `weight`, to `sum`. Returns whether it has one.
  bool add_to(std::span<float> sum, std::uint32_t passage, float weight) const;

  const Path& file() const { return file_; }
  // Those who write hold this lock, and reload() after taking it.
  Path lock_file() const { return file_.native() + ".lock"; }
  void reload();
  bool contains(std::uint64_t key) const { return rows_.contains(key); }
  void append(std::span<const std::uint64_t> keys, std::span<const Embedding> vectors);
  // Drops the vectors that the attached snapshot does not use, once they outnumber the others.
  void compact();
  // The same, however few they are.
  void drop_unused();

 private:
  std::size_t row_size() const;
  const char* row(std::size_t number) const;

  Path file_;
  MappedFile mapped_;
  std::uint64_t edition_ = 0;
  std::size_t dimensions_ = 0;
  std::size_t row_count_ = 0;
  tsl::robin_map<std::uint64_t, std::uint32_t> rows_;
  std::vector<float> scales_;
  std::vector<std::vector<std::uint64_t>> signs_;  // For each 64 dimensions, a word a row.

  std::shared_ptr<const Snapshot> attached_;
  bool matched_ = false;
  std::vector<std::uint32_t> row_of_passage_;
  Coverage coverage_;
};

}  // namespace ibid
