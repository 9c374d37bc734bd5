#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Tells from its English wording alone whether a message asks for a note and not for an answer. In
// doubt it is a question, since an answer names its notes too.
namespace ibid {

enum class NoteOrder : std::uint8_t { best, next, last, first };

struct NoteRequest {
  // What must hold of some note's name before this counts as a request: "open questions" is none,
  // unless a note is called Questions.
  enum class Proof : std::uint8_t { none, name_has_words, name_is_subject };

  std::string subject;  // As typed, with any filters. Empty for "my latest note".
  NoteOrder order = NoteOrder::best;
  std::string order_words;  // With the word after them, since "first aid" may be a title.
  bool may_open = true;
  Proof proof = Proof::none;
  bool needs_a_row = false;  // It does not speak of notes, so is a question if none is found.
};

std::optional<NoteRequest> parse_note_request(std::string_view message);

// What is said about the card before it.
struct CardReply {
  enum class Kind : std::uint8_t {
    open,         // "the second", "#3"
    read,         // "summarise these", "compare the first and the third"
    only,         // "only 2025", "just Projects": if `words` are a date, a folder or a filter.
    only_folder,  // "only in Projects": likewise, but surely about the card.
    only_about,   // "only those about pricing"
  };
  static constexpr int kLastRow = -1;
  static constexpr int kOpenedRow = -2;  // "it"

  Kind kind = Kind::open;
  std::vector<int> rows;  // From 1, or one of the above. With none, all.
  std::string words;
};

std::optional<CardReply> parse_card_reply(std::string_view message);

}  // namespace ibid
