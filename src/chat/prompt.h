#pragma once

#include <span>
#include <string>
#include <vector>

#include "llm/model.h"
#include "retrieval/evidence.h"

namespace ibid {

struct Exchange {
  std::string question;
  std::string answer;
};

// How a context is shared out. Sizes are bytes, at a cautious guess of bytes to a token.
struct PromptBudget {
  int output_tokens;
  std::size_t evidence;
  std::size_t history;
};

// Throws Fault::limit if the question alone does not fit.
PromptBudget prompt_budget(int context_tokens, std::string_view question);

// An excerpt with what makes it readable alone: title, headings, date, a table's header.
std::string source_text(const Span& excerpt);

std::string numbered_excerpts(std::span<const std::string> sources);

// Says which excerpts are the selection, the open note and the other pinned ones, so that a
// question may speak of "this". Empty if none is.
std::string focus_text(std::span<const Span> excerpts, std::span<const Pinned> pinned);

// The system message never changes, so that an engine can keep it cached; all that does change
// comes last.
ChatRequest build_request(std::string_view question, std::string_view excerpts,
                          std::span<const Exchange> history, const PromptBudget& budget);

// Asks for a summary of about that many bytes, which takes in the one before.
ChatRequest summary_request(std::string_view summary_so_far, std::span<const Exchange> exchanges,
                            std::size_t bytes);
// A summary as the opening of a history.
Exchange summary_exchange(std::string_view summary);

}  // namespace ibid
