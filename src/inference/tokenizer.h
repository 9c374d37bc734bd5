#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/file.h"
#include "inference/vocabulary.h"

namespace ibid {

using TokenIds = std::vector<std::int64_t>;

// Gives the ids that Hugging Face's `tokenizers` gives, except that a marker such as "[SEP]" or
// "<s>" inside a text is read as ordinary characters. Safe from several threads at once.
class Tokenizer {
 public:
  // The file holds the result of Vocabulary::compile.
  explicit Tokenizer(const Path& compiled) : file_(compiled), vocabulary_(file_.bytes()) {}

  // The start of the text between the model's two markers: `limit` ids at most, and at least two.
  // Bytes that are not UTF-8 count as U+FFFD.
  TokenIds encode(std::string_view text, std::size_t limit) const;

 private:
  MappedFile file_;
  Vocabulary vocabulary_;
};

}  // namespace ibid
