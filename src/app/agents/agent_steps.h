#pragma once

#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "app/assistant/assistance.h"
#include "vault/checkpoint.h"

namespace ibid {

// Turns what an agent reports into the turn's events, and answers what it asks to do.
class AgentSteps {
 public:
  AgentSteps(const OpenVault& vault, bool may_change, Approver approver, EventSink on_event)
      : vault_(vault),
        may_change_(may_change),
        approver_(std::move(approver)),
        on_event_(std::move(on_event)) {}

  void add_update(const Json& update);
  // In the vault it may read and, in Change, write. There the user is asked about anything else.
  bool permits(const Json& request, const std::stop_token& stop);
  void add_changes(const Checkpoint::Outcome& outcome);
  // The changed files that none of its writing calls named, which may be another program's work.
  std::vector<std::string> unreported(const Checkpoint::Outcome& outcome) const;
  // The detail `sent`, to which the files that its calls have read are added.
  void set_sent(Json sent);
  void start_paragraph() { breaks_ = !text_.empty(); }
  const std::string& text() const { return text_; }

 private:
  struct Step {
    Json call;  // As docs/api-assistant.md has it.
    std::string kind = "other";
    std::vector<std::string> paths;
    std::string output;
    Clock::time_point started = Clock::now();
  };

  void add_text(const std::string& text);
  void add_call(const Json& update);
  void add_plan(const Json& entries);
  Step& merge(const Json& update);
  Json new_call(const std::string& id, std::string_view tool);
  // Nothing if it is outside the vault, or hidden.
  std::optional<std::string> in_vault(const std::string& path) const;
  bool ask(Step& step, const std::stop_token& stop);
  void finish(Step& step, const char* state);
  void add_used(const std::vector<std::string>& paths);
  void publish(const Json& call) const;

  const OpenVault& vault_;
  const bool may_change_;
  const Approver approver_;
  const EventSink on_event_;
  std::map<std::string, Step> steps_;  // By the agent's id.
  Json plan_;
  Json sent_;
  std::map<std::string, std::set<std::string>> read_by_call_;
  std::set<std::string> used_;
  std::string text_;
  bool breaks_ = false;  // The next text starts a paragraph.
};

}  // namespace ibid
