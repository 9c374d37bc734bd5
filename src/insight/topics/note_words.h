#pragma once

#include <functional>
#include <span>

#include "insight/topics/note_vectors.h"

namespace ibid {

struct WordUse {
  std::uint32_t note;
  float weight;  // Grows slowly with the count, and more for a heading or the title.
};

// Each stem that can say what a note is about, with the `counted` notes that have it, from the
// postings alone. `counted` is by note number.
void each_stem(const Snapshot& snapshot, const std::vector<bool>& counted, const Monitor& monitor,
               const std::function<void(std::string_view stem, std::span<const WordUse>)>& visit);

// Each note's most telling words, by which similar notes are found with no search model.
class NoteWords {
 public:
  NoteWords(const Snapshot& snapshot, const std::vector<bool>& counted, const Monitor& monitor);

  // Nearest first. The time does not grow with the vault. For one thread at a time.
  std::vector<NearNote> nearest(std::uint32_t note, std::size_t count);

 private:
  struct Weighted {
    float weight;
    std::uint32_t number;

    auto operator<=>(const Weighted&) const = default;
  };

  static void keep_heaviest(std::vector<Weighted>& heap, std::size_t count, Weighted candidate);

  std::vector<std::vector<Weighted>> words_of_;
  std::vector<std::vector<Weighted>> notes_of_;
  std::vector<float> sums_;
};

}  // namespace ibid
