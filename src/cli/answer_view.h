#pragma once

#include <nlohmann/json.hpp>

#include "chat/event.h"
#include "grounding/answer.h"

namespace ibid::cli {

// Draws one turn: the answer as it streams, then its sources and what to check.
class AnswerView {
 public:
  explicit AnswerView(bool json) : json_(json) {}
  AnswerView(const AnswerView&) = delete;
  AnswerView& operator=(const AnswerView&) = delete;

  void show(const Event& event);
  void finish(const Answer& answer);
  // Before an error is shown.
  void end_line();
  bool was_paused() const { return details_.contains("limit"); }

 private:
  bool json_;
  bool mid_line_ = false;
  bool after_call_ = false;
  Usage usage_{.dollars = 0};  // Of all requests. It has no cost unless each has.
  Json calls_ = Json::array();
  Json details_ = Json::object();
};

}  // namespace ibid::cli
