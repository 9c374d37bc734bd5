#include "document/dates/tokens.h"

#include <unicode/uchar.h>

#include <algorithm>

#include "base/text.h"
#include "document/scanning.h"

namespace ibid {

Tokens::Tokens(std::string_view text) : text_(text) {
  // In scripts without spaces, a number or a Latin word may touch the words around it.
  enum class Kind { none, spaced, unspaced };
  Kind last = Kind::none;
  for (Offset at = 0; at < text.size();) {
    const Offset start = at;
    const auto c = static_cast<UChar32>(next_character(text, at));
    const bool in_word = (U_GET_GC_MASK(c) & (U_GC_L_MASK | U_GC_N_MASK | U_GC_M_MASK)) != 0;
    const Kind kind = !in_word ? Kind::none : c >= 0x2E80 ? Kind::unspaced : Kind::spaced;
    if (kind != Kind::none && kind != last) tokens_.push_back({{}, start, at});
    if (kind != Kind::none) tokens_.back().end = at;
    last = kind;
  }
  for (Token& token : tokens_) token.word = fold(text.substr(token.start, token.end - token.start));
}

bool Tokens::is(int at, std::string_view words) const {
  return !word(at).empty() && is_one_of(word(at), words);
}

bool Tokens::has_any(std::string_view words) const {
  return std::ranges::any_of(tokens_, [&](const Token& one) { return is_one_of(one.word, words); });
}

int Tokens::number(int at) const {
  const std::string_view digits = word(at);
  if (digits.empty() || digits.size() > 4 || !std::ranges::all_of(digits, is_digit)) return -1;
  return std::stoi(std::string(digits));
}

bool Tokens::is_capital(int at) const {
  if (!has(at)) return false;
  auto first = static_cast<Offset>(start(at));
  const auto c = static_cast<UChar32>(next_character(text_, first));
  return u_isalpha(c) && !u_islower(c);
}

int Tokens::at_byte(std::size_t byte) const {
  return static_cast<int>(std::ranges::upper_bound(tokens_, byte, {}, &Token::end) -
                          tokens_.begin());
}

}  // namespace ibid
