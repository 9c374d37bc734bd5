#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace ibid {

// The words and numbers of a short text, with their places. Any position may be asked about: those
// before the first and after the last hold an empty word.
class Tokens {
 public:
  // The text must outlive it.
  explicit Tokens(std::string_view text);

  int size() const { return static_cast<int>(tokens_.size()); }
  std::string_view text() const { return text_; }

  // Folded.
  std::string_view word(int at) const { return has(at) ? tokens_[at].word : std::string_view(); }
  // Whether it is one of these, which are parted by single spaces.
  bool is(int at, std::string_view words) const;
  bool has_any(std::string_view words) const;
  // Its value if it is a number of at most four digits, else -1.
  int number(int at) const;
  // Whether it starts with a letter that is not in lower case.
  bool is_capital(int at) const;

  std::size_t start(int at) const {
    return has(at) ? tokens_[at].start : at < 0 ? 0 : text_.size();
  }
  std::size_t end(int at) const { return has(at) ? tokens_[at].end : start(at); }
  // The first that ends after this byte.
  int at_byte(std::size_t byte) const;
  // As typed, from `first` up to `last`.
  std::string_view typed(int first, int last) const {
    return text_.substr(start(first), end(last - 1) - start(first));
  }
  // What stands between it and the one before.
  std::string_view gap(int at) const { return text_.substr(end(at - 1), start(at) - end(at - 1)); }

 private:
  struct Token {
    std::string word;
    std::size_t start;
    std::size_t end;
  };

  bool has(int at) const { return at >= 0 && at < size(); }

  std::string_view text_;
  std::vector<Token> tokens_;
};

}  // namespace ibid
