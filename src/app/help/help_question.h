#pragma once

#include "app/turns/research.h"
#include "tools/help/manual.h"

namespace ibid {

// A message that the docs answer.
struct HelpQuestion {
  std::string words;  // Empty if it only asks to see the section, or with none the contents.
  Query query;
  const HelpSection* section = nullptr;  // Attached: it is read whole.
  std::vector<const HelpSection*> related;
  bool is_guess = false;  // It was not sent with /help, so the notes may have been meant.
};

// Nothing if the message is for the notes. `asked` are the messages before it. Unless the wording
// speaks for the docs, this reads no index.
std::optional<HelpQuestion> help_question(std::string_view message,
                                          std::span<const std::string> asked, const Reach& reach,
                                          const Monitor& monitor);

// Answers from the docs alone, with no tools. Of the context, only `model`, `equip`, `on_event` and
// `stop` need be set.
Answer answer_from_docs(App& app, const HelpQuestion& question, const History& history,
                        TurnContext context);

// Whether what follows /help is a question, and no topic.
bool reads_as_question(std::string_view words);

}  // namespace ibid
