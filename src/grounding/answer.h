#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/json.h"
#include "retrieval/span.h"

namespace ibid {

enum class AnswerStatus {
  grounded,          // It cites notes, and nothing speaks against a citation.
  check_citations,   // It cites something that was not read, or has a claim that is unsupported.
  unverified,        // Notes were read, but it cites none and could not be checked.
  not_from_notes,    // Notes were read, but it says that they do not hold the answer, or ignores
                     // them.
  no_match,          // Nothing in the notes is near the question.
  sources_disagree,  // As grounded, but another note contradicts a fact that it cites.
};

std::string_view name_of(AnswerStatus status);

struct Source {
  int number;  // As in the answer's markers.
  Span span;
  bool cited;
};

struct Answer {
  std::string text;
  AnswerStatus status = AnswerStatus::no_match;
  std::vector<Source> sources;        // All that was read.
  std::vector<std::string> cautions;  // For the user: what to check before trusting it.
  std::string model;                  // Empty if the answer is only quotes.
};

// The answer when no model writes: the sentences themselves, each with its marker. In a list
// each stands after its note's title.
Answer quoted_answer(std::span<const Span> quotes, bool as_list = false);

Json to_json(const Answer& answer);

}  // namespace ibid
