#include "retrieval/query.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/text.h"
#include "index/stem.h"
#include "index/words.h"

namespace ibid {
namespace {

constexpr float kPartWeight = 0.3F;
constexpr float kCharacterWeight = 0.5F;
constexpr float kIdentifierWeight = 0.25F;
constexpr std::size_t kMaxIdentifierWords = 12;

struct Piece {
  std::string_view text;
  bool quoted = false;
  bool negated = false;
};

std::size_t quote_size(std::string_view text) {
  constexpr std::array<std::string_view, 4> kQuotes = {"\"", "“", "”", "„"};
  for (const std::string_view quote : kQuotes) {
    if (text.starts_with(quote)) return quote.size();
  }
  return 0;
}

// "-5" is a number and "--force" an option; neither excludes anything.
bool starts_exclusion(std::string_view text) {
  return text.size() > 1 && text[0] == '-' && text[1] != '-' && !is_digit(text[1]) &&
         !is_space(text[1]);
}

std::vector<Piece> pieces_of(std::string_view text, bool with_operators) {
  if (text.size() > Query::kMaxBytes) {
    fail(Fault::limit, "a query can be at most {} long", size_text(Query::kMaxBytes));
  }
  std::vector<Piece> pieces;
  while (!(text = trim(text)).empty()) {
    Piece piece{.negated = with_operators && starts_exclusion(text)};
    if (piece.negated) text.remove_prefix(1);
    if (const std::size_t opening = quote_size(text); opening != 0) {
      std::size_t end = opening;
      while (end < text.size() && quote_size(text.substr(end)) == 0) ++end;
      piece.quoted = end < text.size();
      if (piece.quoted) {
        piece.text = text.substr(opening, end - opening);
        text.remove_prefix(end + quote_size(text.substr(end)));
      }
    }
    if (!piece.quoted) {
      constexpr std::string_view kWideSpace = "\u3000";
      piece.text = text.substr(0, std::ranges::find_if(text, is_space) - text.begin());
      piece.text = piece.text.substr(0, piece.text.find(kWideSpace));
      text.remove_prefix(piece.text.size());
      if (text.starts_with(kWideSpace)) text.remove_prefix(kWideSpace.size());
    }
    pieces.push_back(piece);
  }
  return pieces;
}

Term as_typed(const Words& words) {
  Term term;
  for (const Word& word : words) {
    if (word.takes_a_position()) term.words.emplace_back(words.text(word));
  }
  return term;
}

// "IT" and "US" are subjects, although "it" and "us" are not.
bool says_little(const Piece& piece, std::string_view word) {
  const bool capitals = piece.text.size() > 1 && std::ranges::none_of(piece.text, is_lower);
  return is_english_function_word(word) && !(capitals && word.size() <= 3);
}

void add_piece(Query& query, const Piece& piece, bool alone, bool keep_all) {
  const Words words(piece.text);
  std::optional<std::size_t> whole;
  std::size_t subjects = 0;
  for (const Word& word : words) {
    if (!keep_all && says_little(piece, words.text(word))) continue;
    const float weight = word.kind == Word::Kind::part        ? kPartWeight
                         : word.kind == Word::Kind::character ? kCharacterWeight
                                                              : 1;
    const auto place = query.add({{std::string(words.text(word))}, weight});
    if (!word.takes_a_position()) continue;
    whole = place;
    ++subjects;
  }
  Term typed = as_typed(words);
  // A sentence in a script without spaces is one piece, but no identifier.
  const bool is_name = typed.words.size() <= kMaxIdentifierWords &&
                       (alone || std::ranges::all_of(piece.text, is_ascii));
  if (typed.is_phrase() && (piece.quoted || is_name) && subjects > 0) {
    typed.weight = kIdentifierWeight;
    whole = query.add(std::move(typed));
    subjects = 1;
  }
  query.subjects += subjects;
  if (alone && subjects == 1) query.lookup = whole;
}

Query build(std::vector<Piece> pieces, bool with_operators) {
  Query query;
  // With nothing to exclude from, "-webkit-box" is what is being looked for.
  if (!std::ranges::all_of(pieces, &Piece::negated)) {
    std::erase_if(pieces, [&](const Piece& piece) {
      Term term = piece.negated ? phrase_of(piece.text) : Term();
      if (!term.words.empty() && query.excluded.size() < Query::kMaxTerms) {
        query.excluded.push_back(std::move(term));
      }
      return piece.negated;
    });
  }
  for (const bool keep_all : {false, true}) {
    if (!query.terms.empty()) break;
    for (const Piece& piece : pieces) add_piece(query, piece, pieces.size() == 1, keep_all);
  }
  for (const Piece& piece : pieces) {
    query.text += query.text.empty() ? "" : " ";
    query.text += piece.text;
    Term term = piece.quoted && with_operators ? phrase_of(piece.text) : Term();
    if (!term.words.empty() && query.required.size() < Query::kMaxTerms) {
      query.required.push_back(std::move(term));
    }
  }
  return query;
}

}  // namespace

std::optional<std::size_t> Query::add(Term term) {
  const auto twin = std::ranges::find(terms, term.words, &Term::words);
  const auto place = static_cast<std::size_t>(twin - terms.begin());
  if (twin != terms.end()) {
    twin->weight = std::max(twin->weight, term.weight);
  } else if (terms.size() < kMaxTerms) {
    terms.push_back(std::move(term));
  } else {
    return std::nullopt;
  }
  return place;
}

Query parse_search(std::string_view text, bool typing) {
  const std::vector<Piece> pieces = pieces_of(text, true);
  Query query = build(pieces, true);
  if (!typing || pieces.empty() || is_space(text.back()) || pieces.back().quoted ||
      pieces.back().negated) {
    return query;
  }
  const Term last = phrase_of(pieces.back().text);
  if (last.words.empty() || last.words.back().size() < 2) return query;
  if (const auto place = query.add({{last.words.back()}})) query.terms[*place].unfinished = true;
  return query;
}

Query parse_question(std::string_view text) { return build(pieces_of(text, false), false); }

Term phrase_of(std::string_view text) { return as_typed(Words(text)); }

bool is_question(const Query& query) {
  if (query.terms.empty() || !query.required.empty() ||
      std::ranges::any_of(query.terms, &Term::unfinished)) {
    return false;
  }
  const std::size_t words = Words(query.text).length();
  // In a script without spaces, only its length tells a question from a name.
  constexpr std::size_t kLongestName = 6;
  if (query.lookup) return words > kLongestName && !is_ascii(query.text.front());
  const auto typed = static_cast<std::size_t>(std::ranges::count(query.text, ' ')) + 1;
  return query.subjects > 3 || (typed >= 3 && typed > query.subjects);
}

}  // namespace ibid
