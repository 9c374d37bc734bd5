#pragma once

#include "app/assistant/assistance.h"
#include "chat/conversation.h"

namespace ibid {

// "/web WORDS", or "Search the web for WORDS".
bool asks_the_web(std::string_view message);

// Puts such a message's words on a card, and answers from the results alone. Of the context it
// needs the model, an equipment without tools, the sink and the stop.
Answer answer_from_web(App& app, const Assistance& assistance, const std::string& conversation,
                       std::string_view message, const History& history, TurnContext context);

// answer_question(), where a model's web_search can send. If the notes have no answer, the detail
// `web_offer` says what could be searched for.
Answer answer_with_web(App& app, const Assistance& assistance, const std::string& conversation,
                       std::string_view message, const History& history, TurnContext context);

}  // namespace ibid
