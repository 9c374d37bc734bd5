#pragma once

#include <span>
#include <string>
#include <vector>

#include "llm/model.h"
#include "retrieval/evidence/evidence.h"
#include "store/turn_record.h"
#include "tools/tool.h"

namespace ibid {

struct Exchange {
  std::string question;
  std::string answer;
};

// What every request of a mode starts with. It never changes, so an engine can keep it cached.
struct Prefix {
  Mode mode = Mode::notes;
  std::vector<ToolSpec> tools;
  std::string instructions;  // The user's own, which end the system message.
};

inline constexpr std::size_t kBytesPerToken = 2;  // A cautious guess.
int tokens_of(std::span<const ToolSpec> tools);

// How a context is shared out. Sizes are bytes.
struct PromptBudget {
  int output_tokens;
  std::size_t evidence;
  std::size_t history;
  std::size_t tools;
};

// Throws Fault::limit if the question alone does not fit, with the `background` that goes with it.
PromptBudget prompt_budget(int context_tokens, const Prefix& prefix, std::string_view question,
                           std::string_view background);

// What the user has on the screen, for a model with tools. Paths past `path_bytes` are only
// counted.
std::string screen_text(const Screen& screen, std::size_t path_bytes);

// The evidence as the model reads it. Excerpts are numbered from 1, in their order.
struct PromptNotes {
  std::string text;
  std::size_t excerpts = 0;  // How many had room; the others are left out.
};

// A model with tools is also told each note's path.
PromptNotes prompt_notes(const Evidence& evidence, std::span<const Pinned> pinned,
                         const PromptBudget& budget, Mode mode);

// Sent ahead of a question, it leaves the prefix in the engine's cache.
ChatRequest warm_request(const Prefix& prefix);

// All that changes comes last.
ChatRequest build_request(const Prefix& prefix, std::string_view question, std::string_view notes,
                          std::span<const Exchange> history, const PromptBudget& budget);

// About how many tokens each part of a turn's first request takes: `Context` in docs/models.md.
Json context_spent(const ChatRequest& request, int context_tokens, std::string_view memory,
                   std::string_view notes);

// Asks for a summary of about that many bytes, which takes in the one before.
ChatRequest summary_request(std::string_view summary_so_far, std::span<const Exchange> exchanges,
                            std::size_t bytes);
// A summary as the opening of a history.
Exchange summary_exchange(std::string_view summary);

}  // namespace ibid
