#pragma once

#include <string>
#include <vector>

#include "app/turns/filtering.h"
#include "app/turns/research.h"
#include "retrieval/cards/card_rows.h"

// The search behind a card of notes.
namespace ibid {

inline constexpr std::size_t kCardRows = 8;

struct CardSearch {
  std::string subject;
  NoteOrder order = NoteOrder::best;

  // What follow-ups added. Unlike the filters in the subject, these are never dropped.
  std::string dates;                 // Such as "last month".
  std::string folder;                // At any depth, in any letter case.
  std::vector<std::string> filters;  // Tags, people, types.
  std::vector<std::string> words;
};

struct FoundNotes {
  std::vector<CardRow> rows;  // At most kCardRows.
  std::size_t total = 0;
  bool is_cut_short = false;  // Still more notes fit than were looked at.
  bool first_is_ahead = false;
  FilterLine filters;
  std::vector<std::string> notices;
};

// Holds the request against the names of the notes. Nothing if it is no request after all.
std::optional<CardSearch> search_for(const NoteRequest& request, const Reach& reach,
                                     const Monitor& monitor);

// Adds an "only …" to the search. False if its words are no date, folder or filter.
bool add_limit(CardSearch& search, const CardReply& reply, const Reach& reach);

// "2025", "in Projects", "#garden".
std::vector<std::string> limits_of(const CardSearch& search);

FoundNotes find_rows(const CardSearch& search, const Reach& reach, const Monitor& monitor);

}  // namespace ibid
