#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "document/dates/date_range.h"
#include "retrieval/cards/note_request.h"
#include "retrieval/ranking/ranking.h"
#include "retrieval/span.h"

// From the hits of a search to the rows of a card of notes: which fit, why, and in what order.
namespace ibid {

struct CardCriteria {
  NoteOrder order = NoteOrder::best;
  Date today;
  std::optional<DateRange> only;   // Other notes are left out.
  std::optional<DateRange> named;  // In the subject: notes of these days come first.
};

struct CardRow {
  enum class Name : std::uint8_t { other, has_words, is_subject };
  enum class Timing : std::uint8_t { none, in_passing, fits };  // For next, last and first.

  Span span;        // A whole passage, or the block with the date; see shorten().
  float score = 0;  // Comparable across vaults.
  float share = 0;  // Of the subject's words.
  bool is_sure = false;
  Name name = Name::other;
  Timing timing = Timing::none;
  std::optional<Date> when;
  std::vector<std::string> why;
  std::shared_ptr<const TermMatcher> matcher;
};

struct CardRows {
  std::vector<CardRow> rows;
  bool may_have_more = false;  // Even the last hit was on the subject.
};

// Every hit fits if the query has no terms, or if its filters are all that it asks for.
CardRows card_rows(const std::string& vault, const Ranking& ranking, const Query& query,
                   const CardCriteria& criteria);

// Drops what is far behind the best, and sorts the rest.
void settle_rows(std::vector<CardRow>& rows, NoteOrder order);

// Cuts the passage down to what shows the match, and adds the links between the rows as reasons.
void finish_rows(std::span<CardRow> rows);

bool first_is_clearly_ahead(std::span<const CardRow> rows, NoteOrder order);

}  // namespace ibid
