#pragma once

#include "chat/conversation.h"

namespace ibid {

// Streams the model's reply, and completes `answer`, which comes with its model and its sources.
Answer written_answer(ChatModel& model, const ChatRequest& request, Answer answer,
                      const TurnContext& context);

}  // namespace ibid
