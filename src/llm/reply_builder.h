#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "llm/model.h"

namespace ibid {

using DeltaSink = std::function<void(const Delta&)>;

// Collects a reply and passes it on as deltas, with the reasoning that a model writes between
// <think> tags kept apart from the answer. How the text was cut into pieces makes no difference.
class ReplyBuilder {
 public:
  explicit ReplyBuilder(const DeltaSink& on_delta) : on_delta_(on_delta) {}

  void add_content(std::string_view piece);
  // For a protocol that keeps reasoning apart itself, so that a tag is only text.
  void add_answer(std::string_view piece);
  void add_reasoning(std::string_view piece);

  // Gives each call an id of its own where the provider did not.
  Message finish(std::vector<ToolCall> calls);

 private:
  enum class State {
    start,     // Nothing but white space of the answer so far.
    thinking,  // After <think>.
    unsure,    // Text that a </think> would turn into reasoning.
    answer,
  };

  bool step();
  void release(std::size_t bytes);

  const DeltaSink& on_delta_;
  Message message_{.role = Role::assistant};
  State state_ = State::start;
  bool reasoned_ = false;
  std::string held_;  // May be the start of a tag.
};

}  // namespace ibid
