#include "retrieval/cards/wording.h"

#include <algorithm>

#include "base/text.h"

namespace ibid {
namespace {

constexpr std::size_t kLongestMessage = 300;
constexpr std::string_view kCourtesies =
    "please|pls|hey|hi|ok|okay|now|kindly|can you|could you|would you|will you|help me|"
    "i want to|i need to|i'd like to|i would like to|let me|let's";

std::string key_of(std::string_view typed) {
  constexpr std::string_view kPunctuation = ".,;:!?\"'()";
  std::string key = fold(typed);
  for (const std::string_view quote : {"’", "‘", "“", "”"}) {
    for (std::size_t at = 0; (at = key.find(quote, at)) != std::string::npos;) {
      key.replace(at, quote.size(), "'");
    }
  }
  key.erase(key.find_last_not_of(kPunctuation) + 1);
  return key.erase(0, key.find_first_not_of(kPunctuation));
}

}  // namespace

Wording::Wording(std::string_view message) {
  message = trim(message);
  if (message.size() > kLongestMessage || message.contains('\n')) return;
  while (!(message = trim(message)).empty()) {
    const std::string_view typed(message.begin(), std::ranges::find_if(message, is_space));
    message.remove_prefix(typed.size());
    if (std::string key = key_of(typed); !key.empty()) words_.push_back({typed, std::move(key)});
  }
  while (take(kCourtesies) || take_from_end("please|thanks|thank you|for me")) {
  }
}

std::size_t Wording::match(std::string_view phrases, std::size_t at) const {
  for (const std::string_view phrase : split(phrases, '|')) {
    const std::vector<std::string_view> wanted = split(phrase, ' ');
    if (at + wanted.size() <= words_.size() &&
        std::equal(wanted.begin(), wanted.end(), words_.begin() + static_cast<std::ptrdiff_t>(at),
                   [](std::string_view word, const Entry& entry) { return word == entry.key; })) {
      return wanted.size();
    }
  }
  return 0;
}

bool Wording::sees_later(std::string_view phrases) const {
  for (std::size_t at = at_; at < words_.size(); ++at) {
    if (match(phrases, at) != 0) return true;
  }
  return false;
}

bool Wording::take(std::string_view phrases) {
  const std::size_t count = match(phrases, at_);
  at_ += count;
  return count != 0;
}

bool Wording::take_from_end(std::string_view phrases) {
  for (std::size_t at = at_; at < words_.size(); ++at) {
    if (at + match(phrases, at) != words_.size()) continue;
    words_.resize(at);
    return true;
  }
  return false;
}

std::string Wording::text(std::size_t from, std::size_t to) const {
  std::string text;
  for (std::size_t at = from; at < to; ++at) (text += at > from ? " " : "") += words_[at].typed;
  return text.erase(text.find_last_not_of(".,;:!?") + 1);
}

}  // namespace ibid
