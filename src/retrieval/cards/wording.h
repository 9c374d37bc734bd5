#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ibid {

// A short message, read word by word from the front. Phrases are given in lower case, parted by
// "|"; the first that fits is taken. Case and the punctuation around a word do not count.
class Wording {
 public:
  // Leaves out courtesies such as "could you please". A long message has no words.
  explicit Wording(std::string_view message);

  bool at_end() const { return at_ == words_.size(); }
  std::size_t place() const { return at_; }
  void go_to(std::size_t place) { at_ = place; }
  std::size_t words_left() const { return words_.size() - at_; }

  // The next word in lower case; empty at the end.
  std::string_view word() const { return at_end() ? std::string_view() : words_[at_].key; }
  void skip() { at_ += at_end() ? 0 : 1; }

  bool sees(std::string_view phrases) const { return match(phrases, at_) != 0; }
  bool sees_later(std::string_view phrases) const;
  bool take(std::string_view phrases);
  bool take_from_end(std::string_view phrases);

  // As typed, without the punctuation that ends the message.
  std::string text(std::size_t from, std::size_t to) const;
  std::string rest() const { return text(at_, words_.size()); }

 private:
  struct Entry {
    std::string_view typed;
    std::string key;
  };

  // How many words fit.
  std::size_t match(std::string_view phrases, std::size_t at) const;

  std::vector<Entry> words_;
  std::size_t at_ = 0;
};

}  // namespace ibid
