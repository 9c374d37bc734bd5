#pragma once

#include <string>
#include <string_view>

#include "inference/search_model.h"

namespace ibid {

// The words of the notes that count for one word of a query, and how much.
class WordForms {
 public:
  WordForms(std::string_view word, Language language, bool unfinished = false);

  // How the index's key for the word itself reads, and how those of all its forms start.
  const std::string& exact_key() const { return exact_key_; }
  std::string_view key_start() const { return std::string_view(exact_key_).substr(0, range_size_); }

  // 1 for the word itself, less for its other forms, 0 for any other key.
  float weight_of(std::string_view key) const;

 private:
  std::string exact_key_;
  std::size_t stem_size_;
  std::size_t start_size_;  // Of the keys that count, whatever their word.
  std::size_t range_size_;  // Of those worth a look.
  bool unfinished_;
};

}  // namespace ibid
