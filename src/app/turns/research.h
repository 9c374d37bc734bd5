#pragma once

#include <memory>
#include <string>
#include <vector>

#include "app/assistant/assistance.h"
#include "app/turns/off_limits.h"
#include "app/vaults/open_vault.h"
#include "chat/conversation.h"
#include "retrieval/evidence/evidence.h"

namespace ibid {

// What a question may draw on.
struct Reach {
  std::vector<OpenVault*> vaults;  // Searched. With none, only `pinned` is read.
  std::string folder;              // If not empty, only notes below it are searched.
  std::vector<Pinned> pinned;      // Always in the evidence.
  OffLimits off_limits;            // Left out of what is found.
  bool deeper = false;
  std::string conversation;    // Its own answers are history, and are not searched.
  const Json* card = nullptr;  // The found notes that the question may refer to.
  std::vector<Image> images;
  std::vector<ModelChoice> compared;  // If there are any, these answer side by side.
};

// One turn, from fresh notes to the answer, with background work paused unless a card waits. The
// model is reached only if it is needed; with none, the answer is quotes.
Answer ask(App& app, const History& history, std::string_view question, const Reach& reach,
           Assistance assistance, const std::optional<ModelChoice>& model,
           const ModelOptions& options, const EventSink& on_event, const Monitor& monitor);

}  // namespace ibid
