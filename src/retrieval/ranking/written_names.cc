#include "retrieval/ranking/written_names.h"

#include <unicode/uchar.h>

#include <algorithm>
#include <span>
#include <tuple>

#include "base/text.h"
#include "document/scanning.h"
#include "index/link_terms.h"
#include "index/name_terms.h"
#include "index/stem.h"
#include "index/words.h"

namespace ibid {
namespace {

struct Token {
  std::string word;
  bool says_little = false;
  bool capital = false;
  bool caseless = false;  // Its script has no capitals.
  bool opens_sentence = false;
  bool after_pause = false;  // Punctuation parts it from the word before.

  bool is_proper() const { return capital && !says_little; }
};

UChar32 first_letter_or_digit(std::string_view piece) {
  for (Offset at = 0; at < piece.size();) {
    if (const auto c = static_cast<UChar32>(next_character(piece, at)); u_isalnum(c) != 0) return c;
  }
  return 0;
}

std::vector<Token> tokens_of(std::string_view text) {
  constexpr std::string_view kPauses = ",;:.!?()[]\"|";
  std::vector<Token> tokens;
  bool opens = true;
  bool paused = true;
  Words words;
  for (const std::string line = collapse_spaces(text); const auto piece : split(line, ' ')) {
    if (piece.empty()) continue;
    const UChar32 first = first_letter_or_digit(piece);
    paused = paused || kPauses.contains(piece.front());
    words.clear();
    words.append(piece);
    for (const Word& word : words) {
      if (!word.takes_a_position()) continue;
      tokens.push_back({.word = std::string(words.text(word)),
                        .says_little = is_english_function_word(words.text(word)),
                        .capital = u_isupper(first) != 0,
                        .caseless = u_charType(first) == U_OTHER_LETTER,
                        .opens_sentence = std::exchange(opens, false),
                        .after_pause = std::exchange(paused, false)});
    }
    const bool is_initial = piece.size() == 2 && is_upper(piece.front()) && piece.back() == '.';
    paused = first == 0 || (!is_initial && kPauses.contains(piece.back()));
    opens = opens || (paused && std::string_view(".!?").contains(piece.back()));
  }
  return tokens;
}

std::vector<std::uint32_t> notes_called(const Snapshot& snapshot, std::string_view key,
                                        bool& starts_a_name) {
  std::vector<std::uint32_t> notes;
  starts_a_name = false;
  for (const Snapshot::Part* naming : snapshot.parts_naming(key)) {
    const Snapshot::Part& part = *naming;
    const auto [first, last] = part.segment.terms_starting(key);
    if (first == last) continue;
    starts_a_name = true;
    if (part.segment.key(first) != key) continue;
    for (Postings postings = part.segment.postings(first); postings.next();) {
      const std::uint32_t note = part.first_note + part.segment.passages()[postings.passage()].note;
      if (snapshot.is_live(note)) notes.push_back(note);
    }
  }
  return notes;
}

class NameReader {
 public:
  NameReader(const Snapshot& snapshot, std::string_view text)
      : snapshot_(snapshot), tokens_(tokens_of(text)) {}

  std::vector<WrittenName> read() && {
    std::size_t named_until = 0;
    std::size_t run_until = 0;
    for (std::size_t start = 0; start < tokens_.size(); ++start) {
      auto [end, notes] = longest_name_at(start);
      if (end > named_until) {
        named_until = end;
        add(start, end, std::move(notes));
      }
      if (start < run_until || !tokens_[start].is_proper()) continue;
      for (run_until = start + 1; goes_on(run_until);) ++run_until;
      if (run_until > named_until && run_until - start <= kMaxNameWords) add(start, run_until, {});
    }
    return std::move(names_);
  }

 private:
  std::pair<std::size_t, std::vector<std::uint32_t>> longest_name_at(std::size_t start) const {
    std::pair<std::size_t, std::vector<std::uint32_t>> longest;
    std::string key(1, kNameMark);
    bool may_grow = true;
    for (std::size_t end = start; may_grow && end < tokens_.size();) {
      key.append(tokens_[end++].word) += ' ';
      auto notes = notes_called(snapshot_, key, may_grow);
      if (!notes.empty()) longest = {end, std::move(notes)};
    }
    return longest;
  }

  bool goes_on(std::size_t at) const {
    return at < tokens_.size() && tokens_[at].is_proper() && !tokens_[at].after_pause;
  }

  float certainty(std::size_t start, std::size_t end) const {
    const auto name = std::span(tokens_).subspan(start, end - start);
    const Token& first = name.front();
    const auto telling = std::ranges::count(name, false, &Token::says_little);
    const bool has_capital = std::ranges::any_of(name, &Token::capital);
    if (telling == 0) return name.size() > 1 && name.back().capital ? 0.8F : 0;
    if (first.caseless) return name.size() > 1 ? 0.7F : 0.4F;
    if (!has_capital) return telling > 1 ? 0.75F : 0.3F;
    // "York" in "New York Times" is not York.
    const bool is_part =
        goes_on(end) || (start > 0 && !first.after_pause && tokens_[start - 1].is_proper() &&
                         !tokens_[start - 1].opens_sentence);
    if (name.size() > 1) return is_part ? 0.85F : 1;
    return is_part ? 0.4F : first.opens_sentence ? 0.7F : 1;
  }

  void add(std::size_t start, std::size_t end, std::vector<std::uint32_t> notes) {
    WrittenName name{.notes = std::move(notes), .certainty = certainty(start, end)};
    // Any word has a capital there.
    const bool is_plain = name.notes.empty() && end == start + 1 && tokens_[start].opens_sentence;
    if (name.certainty == 0 || is_plain) return;
    for (std::size_t i = start; i < end; ++i) name.words.push_back(tokens_[i].word);
    names_.push_back(std::move(name));
  }

  const Snapshot& snapshot_;
  const std::vector<Token> tokens_;
  std::vector<WrittenName> names_;
};

}  // namespace

std::vector<WrittenName> written_names(const Snapshot& snapshot, std::string_view text) {
  return NameReader(snapshot, text).read();
}

std::optional<std::uint32_t> linked_note(const Snapshot& snapshot, std::string_view from,
                                         std::string_view target) {
  const std::string key = file_name_key(target);
  bool starts_a_name = false;
  const auto notes =
      key.empty() ? std::vector<std::uint32_t>() : notes_called(snapshot, key, starts_a_name);
  if (notes.empty()) return std::nullopt;
  const std::string wanted = link_stem(target);
  return std::ranges::min(notes, {}, [&](std::uint32_t note) {
    const std::string_view path = snapshot.path(note);
    const std::string stem = link_stem(path);
    const std::string_view folder = folder_stood_for(stem);
    const std::string_view route = folder.empty() ? stem : folder;
    const auto same_end =
        std::mismatch(route.rbegin(), route.rend(), wanted.rbegin(), wanted.rend()).first -
        route.rbegin();
    const auto same_start = std::ranges::mismatch(path, from).in1 - path.begin();
    return std::tuple(-same_end, -same_start, path.size(), path);
  });
}

}  // namespace ibid
