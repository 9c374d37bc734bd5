#pragma once

#include <span>
#include <string>
#include <vector>

#include "llm/model.h"
#include "retrieval/evidence/evidence.h"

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

// The evidence as the model reads it. Excerpts are numbered from 1, in their order.
struct PromptNotes {
  std::string text;
  std::size_t excerpts = 0;  // How many had room; the others are left out.
};

PromptNotes prompt_notes(const Evidence& evidence, std::span<const Pinned> pinned,
                         const PromptBudget& budget);

// What every request starts with. Sent ahead of a question, it leaves that in the engine's cache.
ChatRequest warm_request();

// The system message never changes, so that an engine can keep it cached; all that does change
// comes last.
ChatRequest build_request(std::string_view question, std::string_view notes,
                          std::span<const Exchange> history, const PromptBudget& budget);

// Asks for a summary of about that many bytes, which takes in the one before.
ChatRequest summary_request(std::string_view summary_so_far, std::span<const Exchange> exchanges,
                            std::size_t bytes);
// A summary as the opening of a history.
Exchange summary_exchange(std::string_view summary);

}  // namespace ibid
