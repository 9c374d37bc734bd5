#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "grounding/answer.h"
#include "llm/model.h"

namespace ibid {

// What happens in a turn, in order. Every interface draws from these alone.
struct Event {
  enum class Kind {
    status,     // What is being waited for; replaces the one before.
    notice,     // Something that the user should know about this answer.
    model,      // Which model writes.
    sources,    // All that has been read for the answer; before the text that cites it.
    reasoning,  // More of the model's reasoning.
    text,       // More of the answer.
    rethink,    // The text so far was reasoning; the answer starts again.
    usage,      // What one request to the model took.
    details,    // More to show with the answer: some fields of `Details` in docs/api.md.
    call,       // In `details`: a `Call` of docs/api-assistant.md, which replaces that of its id.
    mode,       // The name of the mode, if it is not the one that the turn started in.
  };

  Kind kind;
  std::string_view text;
  const ChatModel* model = nullptr;
  std::span<const Source> sources;
  Usage usage;
  const Json* details = nullptr;
};

using EventSink = std::function<void(const Event&)>;

void add_detail(const EventSink& on_event, const char* name, Json value);

}  // namespace ibid
