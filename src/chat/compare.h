#pragma once

#include <memory>
#include <vector>

#include "chat/written_answer.h"

namespace ibid {

// Several models that a turn is prepared for as if they were one: its context is the smallest of
// theirs, and it is local only if all are. So each reads the same evidence and the same history.
class Comparison final : public ChatModel {
 public:
  struct Entrant {
    std::string choice;                // As ModelChoice::text().
    std::unique_ptr<ChatModel> model;  // Null if it cannot take part.
    std::string error;                 // Why not.
    std::string instructions;          // See Prefix.
  };

  // Throws Fault::unavailable if none can take part.
  explicit Comparison(std::vector<Entrant> entrants);

  std::string name() const override;
  bool is_local() const override;
  int context_tokens() const override;
  std::optional<bool> calls_tools() const override { return false; }
  // For what is written once for all, such as a summary: by the first that can.
  Reply stream(const ChatRequest& request, const std::function<void(const Delta&)>& on_delta,
               const std::stop_token& stop) override;
  // The prompt must leave room for these.
  std::string longest_instructions() const;

  // Remote models answer at once, and local ones in turn. The events are those of docs/compare.md,
  // and come from several threads. The first answer that is whole stands for the turn; only if
  // there is none does this throw.
  Answer run(const ChatRequest& request, const WrittenAnswer::Grounds& grounds,
             const TurnContext& context);

 private:
  std::vector<Entrant> entrants_;
  std::vector<ChatModel*> models_;  // Never empty.
};

}  // namespace ibid
