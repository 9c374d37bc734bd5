#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace ibid {

// Follows a sentence that the claim check found unsupported.
inline constexpr std::string_view kFlag = "[!]";

// Picks citation markers out of a model's text as it streams: [1], [1, 2], [1-3], [^1], 【1】 and
// [Source 1], also when split between pieces. Code, links and `items[1]` are left alone.
class MarkerReader {
 public:
  struct Handlers {
    std::function<void(std::string_view text, bool is_code)> on_text;
    std::function<void(const std::vector<int>& numbers)> on_marker;
    // Whether a word with its brackets, such as "items[1]", is something that the notes say.
    std::function<bool(std::string_view indexed_word)> is_quoted;
    std::string_view flag = kFlag;  // What is passed on for a [!] outside code.
  };

  explicit MarkerReader(Handlers handlers) : handlers_(std::move(handlers)) {}

  void feed(std::string_view piece);
  void finish();
  bool in_code_block() const { return fence_.size() >= 3; }

 private:
  void drain(bool at_end);
  // Each returns the bytes that it took from the start of `text`, or 0 to wait for more.
  std::size_t take_fence(std::string_view text, bool at_end);
  std::size_t take_bracket(std::string_view text, std::size_t opening, std::string_view closing,
                           bool at_end);
  std::size_t pass_on(std::string_view text);

  Handlers handlers_;
  std::string held_;
  std::string word_;   // The word that the text so far ends in.
  std::string fence_;  // What opened the code that we are in.
  bool line_start_ = true;
};

// The text with each number of each marker replaced, and each [!]. No `word[1]` counts as a marker.
std::string replace_markers(std::string_view text,
                            const std::function<std::string(int number)>& replacement,
                            std::string_view flag = kFlag);

// An answer for a reader who has not its sources: no markers, and "(unconfirmed)" for each [!].
std::string as_plain_words(std::string_view answer);

}  // namespace ibid
