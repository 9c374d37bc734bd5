#include "retrieval/ranking/word_forms.h"

#include <algorithm>
#include <vector>

#include "base/text.h"
#include "index/stem.h"

namespace ibid {
namespace {

constexpr float kSameStem = 0.9F;
constexpr float kSameStart = 0.4F;

// Where no stemmer knows the language, words that differ only in their last letters are taken for
// forms of one word. Returns the bytes that they must share, or 0 for a stem too short to tell.
std::size_t shared_start(std::string_view stem) {
  constexpr std::size_t kLeastLetters = 5;
  constexpr std::size_t kEndingLetters = 3;
  if (std::ranges::any_of(stem, is_digit)) return 0;
  std::vector<std::size_t> ends;
  for (std::size_t size = 1; size <= stem.size(); ++size) {
    if (clip(stem, size).size() == size) ends.push_back(size);
  }
  if (ends.size() < kLeastLetters) return 0;
  return ends[std::max(kLeastLetters, ends.size() - kEndingLetters) - 1];
}

}  // namespace

WordForms::WordForms(std::string_view word, Language language, bool unfinished)
    : exact_key_(term_key(word)),
      stem_size_(exact_key_.size() - word.size()),
      start_size_(stem_size_),
      unfinished_(unfinished) {
  if (language == Language::many || !std::ranges::all_of(word, is_ascii)) {
    const std::size_t shared = shared_start(std::string_view(exact_key_).substr(0, stem_size_ - 1));
    if (shared != 0) start_size_ = shared;
  }
  // What has been typed may run past the stem of what is meant: "runn" for "running".
  constexpr std::size_t kSureOfStem = 3;
  range_size_ = unfinished ? std::min(stem_size_ - 1, kSureOfStem) : start_size_;
}

float WordForms::weight_of(std::string_view key) const {
  const std::string_view exact = exact_key_;
  if (key == exact) return 1;
  if (key.starts_with(exact.substr(0, stem_size_))) return kSameStem;
  if (unfinished_ && word_of_key(key).starts_with(word_of_key(exact))) return kSameStem;
  return key.starts_with(exact.substr(0, start_size_)) ? kSameStart : 0;
}

}  // namespace ibid
