#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ibid {

class Snapshot;
struct Document;

// The notes that pass a question's filters.
struct NoteSet {
  std::shared_ptr<const Snapshot> snapshot;  // Which numbers them.
  std::vector<std::uint32_t> notes;          // Live ones, in rising order.
  // They are what was asked for, so each is a hit even if it has none of the query's words.
  bool is_the_answer = false;
  // The bytes of a note that made it pass, such as a task's date or an @name. May be null.
  std::function<std::vector<std::uint32_t>(const Document&)> places;
};

// One word, which matches in all its forms, or several that must stand together as typed.
struct Term {
  std::vector<std::string> words;  // Folded.
  float weight = 1;
  bool carried = false;     // From an earlier question.
  bool unfinished = false;  // It is still being typed, so it also matches the words that it starts.

  bool is_phrase() const { return words.size() > 1; }
};

struct Query {
  static constexpr std::size_t kMaxBytes = 20'000;
  static constexpr std::size_t kMaxTerms = 128;

  std::string text;  // For the search model: without operators.
  std::vector<Term> terms;
  std::vector<Term> required;
  std::vector<Term> excluded;
  std::size_t subjects = 0;  // How many things were typed, not counting words such as "the".
  // The term that is all that was typed, if there is one: a word, an identifier, a few characters.
  std::optional<std::size_t> lookup;

  std::string folder;             // If not empty, only notes below it count.
  std::optional<NoteSet> within;  // Likewise.
  bool deeper = false;            // Dig deeper: more of everything, for a longer wait.

  // Adds a term, or raises the weight of its twin. Returns its place, unless there are too many.
  std::optional<std::size_t> add(Term term);
};

// What is typed into a search: "a phrase" is required and -word excluded. No text is a syntax
// error. While `typing`, a last word with no space after it is unfinished. Throws Fault::limit past
// Query::kMaxBytes.
Query parse_search(std::string_view text, bool typing = false);

// A question in plain words, where quotes and dashes are only punctuation.
Query parse_question(std::string_view text);

// The text's words, to be found together as typed.
Term phrase_of(std::string_view text);

// Whether it reads as a question or a statement. A few key words, a quoted phrase and a word that
// is still being typed are look-ups, which gain nothing from reranking and hops.
bool is_question(const Query& query);

}  // namespace ibid
