#pragma once

#include <map>
#include <memory>
#include <optional>

#include "chat/task_request.h"
#include "chat/tool_menu.h"
#include "chat/written_answer.h"

namespace ibid {

class Comparison;

// The model replies, its calls are run, and it replies again, until it calls nothing or a limit
// pauses the task. Without tools that is one reply, unless the user steers.
class TaskLoop {
 public:
  TaskLoop(ChatModel& model, Equipment equipment, std::string_view question,
           const TurnContext& context);
  TaskLoop(const TaskLoop&) = delete;
  TaskLoop& operator=(const TaskLoop&) = delete;

  // The one to which requests with prefix() are sent.
  ChatModel& model() { return json_model_ ? *json_model_ : model_; }
  // Those of the model, less what the attached images take.
  int context_tokens() const;
  Prefix prefix() const;
  std::string screen() const;
  // The model is held to JSON, and the wording has told which change is wanted.
  bool is_guided() const { return !examples_.empty(); }

  Answer run(ChatRequest first, WrittenAnswer::Grounds grounds);

 private:
  struct Limit {
    std::string_view kind;
    std::string text;
  };

  std::optional<Limit> take_steps();
  void recall_earlier_calls();
  void read_steering();
  std::optional<Limit> run_calls(const Reply& reply);
  std::optional<Limit> run_call(const ToolCall& call);
  std::optional<Limit> time_limit() const;
  bool only_reads(const ToolCall& call) const;
  void notify(std::string_view text) const;

  ChatModel& model_;
  Comparison* const comparison_;  // The model, if it is one.
  const Equipment equipment_;
  const TurnContext& context_;
  ToolMenu menu_;
  const Mode mode_;
  std::unique_ptr<ChatModel> json_model_;
  std::vector<std::string> meant_tools_;     // By a command, or by the request's verbs.
  std::vector<std::string> expected_tools_;  // In the next reply.
  std::vector<Message> examples_;
  bool one_change_only_ = false;
  std::optional<Toolbox> toolbox_;
  std::optional<TaskRequest> request_;
  std::optional<WrittenAnswer> answer_;

  const Clock::time_point started_ = Clock::now();
  int calls_ = 0;
  bool changed_ = false;
  std::string last_summary_;
  struct Repeats {
    int count = 0;
    bool is_lookup = false;
    std::string summary;
  };
  std::map<std::string, Repeats> repeats_;  // By tool and arguments.
};

// What a turn with this equipment starts with, sent ahead of it.
void warm_prefix(ChatModel& model, const Equipment& equipment, const std::stop_token& stop);

}  // namespace ibid
