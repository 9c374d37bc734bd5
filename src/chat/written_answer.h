#pragma once

#include "chat/conversation.h"

namespace ibid {

// Streams the model's reply, checks each of its claims, and completes `answer`, which comes with
// its model and its sources. Those that are cited are narrowed to the sentences that matter. A
// claim may also rest on the words of the question and on the connections.
Answer written_answer(ChatModel& model, const ChatRequest& request, Answer answer,
                      const TurnContext& context, std::string_view question,
                      std::span<const std::string> connections);

}  // namespace ibid
