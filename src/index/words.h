#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ibid {

struct Word {
  enum class Kind : std::uint8_t {
    whole,
    part,       // Of the identifier before it: "user" in "loadUserPrefs".
    character,  // Chinese, Japanese and Korean are indexed by the character...
    pair,       // ...and by each two neighbours.
  };

  std::uint32_t offset;
  std::uint32_t size;
  std::uint32_t position;  // Parts and pairs share that of the word or character they start in.
  Kind kind;

  bool takes_a_position() const { return kind == Kind::whole || kind == Kind::character; }
};

// The one tokenizer, for the index and for queries. Words are folded (see fold()) but not stemmed,
// and punctuation separates them, so "api/v2" is two neighbours. Reuse an object to save
// allocations.
class Words {
 public:
  Words() = default;
  explicit Words(std::string_view text) { append(text); }

  void clear();
  // No phrase runs from one appended text into the next.
  void append(std::string_view text);

  std::string_view text(const Word& word) const {
    return {letters_.data() + word.offset, word.size};
  }
  auto begin() const { return words_.begin(); }
  auto end() const { return words_.end(); }
  // The count of whole words and characters.
  std::uint32_t length() const { return length_; }

 private:
  void add(std::size_t offset, std::size_t size, Word::Kind kind);
  void add_folded(std::string_view word);
  void add_parts(std::string_view word, std::size_t offset);
  void add_characters(std::string_view run);
  void add_unspaced(std::string_view run);

  std::string letters_;
  std::vector<Word> words_;
  std::uint32_t position_ = 0;
  std::uint32_t length_ = 0;
};

}  // namespace ibid
