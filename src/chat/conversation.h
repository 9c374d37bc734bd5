#pragma once

#include <functional>
#include <memory>
#include <stop_token>

#include "chat/event.h"
#include "chat/history.h"
#include "chat/task.h"
#include "grounding/answer.h"
#include "retrieval/evidence/evidence.h"

namespace ibid {

inline constexpr std::string_view kNoMatch = "Nothing in your notes is close to this question.";

// Who reads the evidence, and how many bytes of it at most.
struct Readership {
  enum class Kind { user, local_model, remote_model };
  Kind kind;
  std::size_t budget;
};

// What a turn draws on.
struct TurnContext {
  bool has_notes = true;
  bool rewrite = false;            // The model rewords the question for the search.
  std::span<const Pinned> pinned;  // find_evidence() includes them.
  std::span<const Image> images;   // They go with the question.
  std::function<Evidence(const Query& query, Readership readership)> find_evidence;
  // Null if there is no model. Called only when one is needed.
  std::function<std::unique_ptr<ChatModel>()> model;
  // By the search model. Gives nothing if none took part in find_evidence().
  std::function<std::vector<Embedding>(std::span<const std::string> texts)> embed;
  // What the model may do. Called once, after model().
  std::function<Equipment(ChatModel& model)> equip;
  std::string memory;  // See memory_for_prompt.
  Steering* steering = nullptr;
  EventSink on_event;
  std::stop_token stop;
};

// Throws Fault::usage if it is empty, and Fault::limit if it is too long to search for.
void check_question(std::string_view question);

// Tells an answer that no model writes.
Answer said_at_once(Answer answer, const EventSink& on_event);

// The question may lean on those before it.
Answer answer_question(std::string_view question, const History& history,
                       const TurnContext& context);

}  // namespace ibid
