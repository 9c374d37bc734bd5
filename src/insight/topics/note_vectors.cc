#include "insight/topics/note_vectors.h"

#include <algorithm>
#include <cmath>
#include <random>

#include "base/clock.h"
#include "index/dot_products.h"

namespace ibid {
namespace {

// In a vault of a few notes, their mean is no more than their subject.
constexpr float kNotesBeforeMeanCounts = 4;
// A note's start says most about it.
constexpr float kPassagesToHalfWeight = 4;

constexpr std::size_t kComparedWhole = 1'500;
constexpr std::size_t kLeafSize = 160;
constexpr std::size_t kTrees = 6;

bool scale_to_unit(std::span<float> vector) {
  float square = 0;
  for (const float value : vector) square += value * value;
  if (square < 1e-12F) return false;
  const float factor = 1 / std::sqrt(square);
  for (float& value : vector) value *= factor;
  return true;
}

// Returns the scale.
float quantize(std::span<const float> vector, std::int8_t* values) {
  float most = 0;
  for (const float value : vector) most = std::max(most, std::abs(value));
  const float factor = 127 / most;
  for (const float value : vector) {
    *values++ = static_cast<std::int8_t>((value * factor) + std::copysign(0.49F, value));
  }
  return 1 / factor;
}

}  // namespace

void keep_if_near(std::vector<NearNote>& nearest, std::size_t count, NearNote candidate) {
  if (nearest.size() == count && (count == 0 || candidate.similarity <= nearest.back().similarity))
    return;
  if (std::ranges::contains(nearest, candidate.note, &NearNote::note)) return;
  if (nearest.size() == count) nearest.pop_back();
  nearest.insert(std::ranges::upper_bound(nearest, candidate.similarity, std::greater(),
                                          &NearNote::similarity),
                 candidate);
}

NoteVectors::NoteVectors(std::shared_ptr<const Snapshot> snapshot, VectorStore& store)
    : snapshot_(std::move(snapshot)),
      coverage_(store.attach(snapshot_)),
      dimensions_(store.dimensions()),
      values_(snapshot_->note_slots() * dimensions_),
      scales_(snapshot_->note_slots()) {
  std::vector<float> vector(dimensions_);
  std::vector<float> mean(dimensions_);
  float count = 0;
  for (std::uint32_t note = 0; note < scales_.size(); ++note) {
    std::ranges::fill(vector, 0);
    const auto [first, end] = snapshot_->passages_of(note);
    for (std::uint32_t passage = first; passage < end; ++passage) {
      store.add_to(vector, passage,
                   1 / (kPassagesToHalfWeight + static_cast<float>(passage - first)));
    }
    if (!scale_to_unit(vector)) continue;
    for (std::size_t i = 0; i < dimensions_; ++i) mean[i] += vector[i];
    ++count;
    scales_[note] = quantize(vector, &values_[note * dimensions_]);
  }
  for (float& value : mean) value /= count + kNotesBeforeMeanCounts;
  for (std::uint32_t note = 0; note < scales_.size(); ++note) {
    if (!has(note)) continue;
    const auto values = row(note);
    const float scale = scales_[note];
    for (std::size_t i = 0; i < dimensions_; ++i) {
      vector[i] = (static_cast<float>(values[i]) * scale) - mean[i];
    }
    if (scale_to_unit(vector)) scales_[note] = quantize(vector, &values_[note * dimensions_]);
  }
}

float NoteVectors::similarity(std::uint32_t one, std::uint32_t other) const {
  if (!has(one) || !has(other)) return 0;
  float product = 0;
  dot_products(row(one), reinterpret_cast<const char*>(row(other).data()), dimensions_,
               {&product, 1});
  return product * scales_[one] * scales_[other];
}

std::vector<NearNote> NoteVectors::nearest(std::uint32_t note, std::size_t count) const {
  std::vector<NearNote> nearest;
  if (!has(note)) return nearest;
  std::vector<float> products(scales_.size());
  dot_products(row(note), reinterpret_cast<const char*>(values_.data()), dimensions_, products);
  for (std::uint32_t other = 0; other < scales_.size(); ++other) {
    if (other == note || !has(other)) continue;
    nearest.push_back({other, products[other] * scales_[note] * scales_[other]});
  }
  const auto end = nearest.begin() + static_cast<std::ptrdiff_t>(std::min(count, nearest.size()));
  std::ranges::partial_sort(nearest, end, std::greater(), &NearNote::similarity);
  return {nearest.begin(), end};
}

// Each tree halves the notes by which of two random ones they are nearer to, and all within a leaf
// are compared. What the trees miss is mostly a neighbour's neighbour.
class NoteVectors::Forest {
 public:
  Forest(const NoteVectors& vectors, std::size_t count, const Monitor& monitor)
      : vectors_(vectors), count_(count), monitor_(monitor), nearest_(vectors.scales_.size()) {}

  std::vector<std::vector<NearNote>> search() && {
    std::vector<std::uint32_t> notes;
    for (std::uint32_t note = 0; note < nearest_.size(); ++note) {
      if (vectors_.has(note)) notes.push_back(note);
    }
    total_ = notes.size() * (kTrees + 1);
    if (notes.size() <= kComparedWhole) {
      compare_all(notes);
    } else {
      for (std::size_t tree = 0; tree < kTrees; ++tree) divide(notes);
      for (const std::uint32_t note : notes) ask_neighbours(note);
    }
    return std::move(nearest_);
  }

 private:
  void advance() {
    if (++done_ % 128 != 0) return;
    check_stop(monitor_.stop);
    monitor_.report({.done = done_, .total = total_});
  }

  void meet(std::uint32_t one, std::uint32_t other, float similarity) {
    keep_if_near(nearest_[one], count_, {other, similarity});
    keep_if_near(nearest_[other], count_, {one, similarity});
  }

  void compare_all(std::span<const std::uint32_t> notes) {
    std::vector<std::int8_t> rows;
    std::vector<float> products;
    for (const std::uint32_t note : notes) {
      dot_products(vectors_.row(note), reinterpret_cast<const char*>(rows.data()),
                   vectors_.dimensions_, products);
      for (std::size_t i = 0; i < products.size(); ++i) {
        meet(note, notes[i], products[i] * vectors_.scales_[note] * vectors_.scales_[notes[i]]);
      }
      rows.append_range(vectors_.row(note));
      products.push_back(0);
      advance();
    }
  }

  void divide(std::span<std::uint32_t> notes) {
    if (notes.size() <= kLeafSize) return compare_all(notes);
    const std::uint32_t left = notes[random_() % notes.size()];
    const std::uint32_t right = notes[random_() % notes.size()];
    std::vector<NearNote> sides;
    sides.reserve(notes.size());
    for (const std::uint32_t note : notes) {
      sides.push_back({note, vectors_.similarity(note, left) - vectors_.similarity(note, right)});
    }
    const std::size_t half = notes.size() / 2;
    std::ranges::nth_element(sides, sides.begin() + static_cast<std::ptrdiff_t>(half), {},
                             &NearNote::similarity);
    std::ranges::transform(sides, notes.begin(), &NearNote::note);
    divide(notes.first(half));
    divide(notes.subspan(half));
  }

  void ask_neighbours(std::uint32_t note) {
    std::vector<std::uint32_t> others;
    for (const NearNote& near : nearest_[note]) {
      for (const NearNote& next : nearest_[near.note]) others.push_back(next.note);
    }
    for (const std::uint32_t other : others) {
      if (other != note) meet(note, other, vectors_.similarity(note, other));
    }
    advance();
  }

  const NoteVectors& vectors_;
  std::size_t count_;
  const Monitor& monitor_;
  std::vector<std::vector<NearNote>> nearest_;
  std::minstd_rand random_;  // NOLINT: the same index must give the same neighbours.
  std::size_t done_ = 0;
  std::size_t total_ = 0;
};

std::vector<std::vector<NearNote>> NoteVectors::nearest_of_all(std::size_t count,
                                                               const Monitor& monitor) const {
  return Forest(*this, count, monitor).search();
}

}  // namespace ibid
