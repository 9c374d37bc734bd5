#include "grounding/claims/tokens.h"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>

#include "base/text.h"
#include "document/scanning.h"
#include "grounding/claims/lexicon.h"
#include "index/words.h"

namespace ibid::claims {
namespace {

constexpr UChar32 kFirstUnspaced = 0x0E00;
constexpr UChar32 kFirstNonLatin = 0x0370;

UChar32 next_character(std::string_view text, std::size_t& at) {
  UChar32 c = 0;
  // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): inside ICU's macro.
  U8_NEXT(text.data(), at, text.size(), c);
  return c;
}

bool is_letter(UChar32 c) { return c > 0 && (U_GET_GC_MASK(c) & (U_GC_L_MASK | U_GC_M_MASK)) != 0; }
bool is_unspaced(UChar32 c) {
  return c >= kFirstUnspaced && (c < 0x1E00 || c >= 0x2E80) && is_letter(c);
}

// Digits of any script, with the separators between them.
std::string take_digits(std::string_view text, std::size_t& at, bool english) {
  std::string digits;
  for (std::size_t next = at; next < text.size(); at = next) {
    const UChar32 c = next_character(text, next);
    const std::string_view rest = text.substr(next);
    const std::size_t run = std::ranges::find_if_not(rest, is_digit) - rest.begin();
    const bool is_gap =
        c == 0xA0 || c == 0x202F || c == 0x2009 || c == '\'' || (c == ' ' && !english);
    if (u_isdigit(c)) {
      digits += static_cast<char>('0' + u_charDigitValue(c));
    } else if (run > 0 && (c == '.' || c == ',' || c == ':')) {
      digits += static_cast<char>(c);
    } else if (!is_gap || run != 3 || (c == ' ' && digits.size() == 4)) {
      break;
    }
  }
  return digits;
}

std::vector<Token> plain_tokens(std::string_view text, bool english) {
  std::vector<Token> tokens;
  bool attached = false;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t start = at;
    const UChar32 first = next_character(text, at);
    const auto take_while = [&](auto wanted) {
      for (std::size_t next = at; next < text.size() && wanted(next_character(text, next));)
        at = next;
      return text.substr(start, at - start);
    };
    if (first == '*' || first == '`' || first == '\\') continue;
    if (first < 0 || u_isUWhiteSpace(first) || first == '_') {
      attached = false;
      continue;
    }
    if (u_isdigit(first)) {
      at = start;
      std::string digits = take_digits(text, at, english);
      tokens.push_back(
          {Token::Kind::digits, text.substr(start, at - start), std::move(digits), attached});
    } else if (is_unspaced(first)) {
      const std::string_view run = take_while(is_unspaced);
      const Words words(run);
      for (const Word& word : words) {
        if (!word.takes_a_position()) continue;
        const std::string_view folded = words.text(word);
        const std::size_t from =
            tokens.empty() ? 0 : std::max(tokens.back().text.end(), run.begin()) - run.begin();
        const std::size_t found = run.find(folded, from);
        const auto written = found == std::string_view::npos ? run.substr(from, 0)
                                                             : run.substr(found, folded.size());
        tokens.push_back({Token::Kind::word, written, std::string(folded), true});
      }
    } else if (is_letter(first)) {
      const std::string_view word = take_while(
          [](UChar32 c) { return (is_letter(c) && !is_unspaced(c)) || u_isdigit(c) || c == 0xB2; });
      tokens.push_back({Token::Kind::word, word, fold(word), attached, u_isupper(first) != 0});
    } else {
      const std::string_view mark = text.substr(start, at - start);
      const bool dash = first == 0x2013 || first == 0x2010 || first == 0x2011;
      tokens.push_back({Token::Kind::mark, mark,
                        first == 0x2019 ? "'"
                        : dash          ? "-"
                        : first == 0xB0 ? "°"
                                        : fold(mark),
                        attached});
    }
    attached = true;
  }
  return tokens;
}

// Joins what reads as one word: "U.S.", "isn't", and the Japanese endings that negate.
void join_words(std::vector<Token>& tokens) {
  std::vector<Token> joined;
  const auto folded = [&](std::size_t i) {
    return i < tokens.size() ? std::string_view(tokens[i].folded) : "";
  };
  const auto is_initial = [&](std::size_t i) {
    return folded(i).size() == 1 && tokens[i].capital && folded(i + 1) == ".";
  };
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    Token token = tokens[i];
    const std::string two = token.folded + std::string(folded(i + 1));
    if (folded(i + 1) == "'" && folded(i + 2) == "t" && token.folded.ends_with('n')) {
      token = {Token::Kind::word, token.text, "not"};
      i += 2;
    } else if (is_initial(i)) {
      for (++i; is_initial(i + 1) && tokens[i + 1].attached; i += 2) token.folded += folded(i + 1);
      token.text = {token.text.begin(), tokens[i].text.end()};
    } else if (!is_ascii(two[0]) && two != token.folded &&
               is_one_of(two, "ない 不同 不过 不仅 不断 不久 不少 未来")) {
      token.folded = two;
      ++i;
    } else if (!is_ascii(two[0]) && is_one_of(two + std::string(folded(i + 2)), "ません なかっ")) {
      token.folded = two + std::string(folded(i + 2));
      i += 2;
    }
    joined.push_back(std::move(token));
  }
  tokens = std::move(joined);
}

}  // namespace

std::vector<Token> tokens_of(std::string_view text, bool english) {
  std::vector<Token> tokens = plain_tokens(text, english);
  join_words(tokens);
  return tokens;
}

Language language_of(std::string_view text) {
  int latin = 0;
  for (std::size_t at = 0; at < text.size();) {
    const UChar32 c = next_character(text, at);
    if (is_letter(c)) latin += c < kFirstNonLatin ? 1 : c < kFirstUnspaced ? -1 : -3;
  }
  if (latin < 0) return Language::other_script;
  int english = 0;
  const Words words(text);
  for (const Word& word : words) {
    const std::string_view folded = words.text(word);
    if (class_of_word(folded, true) == WordClass::content) {
      if (class_of_word(folded, false) != WordClass::content) --english;
    } else if (!is_one_of(folded, "a an in as do no so am was will me s d t m on also per")) {
      english += 2;
    }
  }
  return english > 0 ? Language::english : english < -1 ? Language::other_latin : Language::unknown;
}

}  // namespace ibid::claims
