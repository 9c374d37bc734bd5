#include "llm/reply_builder.h"

#include <algorithm>
#include <random>
#include <set>
#include <utility>

#include "base/format.h"
#include "base/text.h"

namespace ibid {
namespace {

constexpr std::string_view kOpen = "<think>";
constexpr std::string_view kClose = "</think>";

// Where a tag that is not complete yet may begin; the end of the text if nowhere.
std::size_t unfinished_tag(std::string_view text) {
  const std::size_t at = text.rfind('<');
  if (at == std::string_view::npos) return text.size();
  return kOpen.starts_with(text.substr(at)) || kClose.starts_with(text.substr(at)) ? at
                                                                                   : text.size();
}

// Nine letters and digits, the one form that every provider accepts.
std::string new_call_id() { return formatted("c{:08x}", std::random_device()()); }

}  // namespace

void ReplyBuilder::add_content(std::string_view piece) {
  held_ += piece;
  while (!held_.empty() && step()) {
  }
}

void ReplyBuilder::add_answer(std::string_view piece) {
  state_ = State::answer;
  add_content(piece);
}

void ReplyBuilder::add_reasoning(std::string_view piece) {
  if (piece.empty()) return;
  reasoned_ = true;
  message_.reasoning += piece;
  on_delta_({Delta::Kind::reasoning, piece});
}

// Whether the state changed, so that what is still held must be looked at again.
bool ReplyBuilder::step() {
  if (state_ == State::answer) {
    release(held_.size());
    return false;
  }
  if (state_ == State::start) {
    held_.erase(held_.begin(), std::ranges::find_if_not(held_, is_space));
    for (const std::string_view tag : {kOpen, kClose}) {
      if (!held_.starts_with(tag)) continue;
      held_.erase(0, tag.size());
      reasoned_ = true;
      if (tag == kOpen) state_ = State::thinking;
      return true;
    }
    if (unfinished_tag(held_) == 0) return false;
    state_ = reasoned_ ? State::answer : State::unsure;
    return true;
  }

  const std::size_t close = held_.find(kClose);
  if (state_ == State::unsure && held_.find(kOpen) < close) {
    state_ = State::answer;  // A tag in the middle of an answer is something it talks about.
    return true;
  }
  if (close == std::string::npos) {
    release(unfinished_tag(held_));
    return false;
  }
  release(close);
  if (state_ == State::unsure) {
    if (message_.text.ends_with('`')) {
      state_ = State::answer;
      return true;
    }
    message_.reasoning += std::exchange(message_.text, {});
    on_delta_({Delta::Kind::rethink, {}});
  }
  state_ = State::start;
  return true;
}

void ReplyBuilder::release(std::size_t bytes) {
  if (bytes == 0) return;
  const std::string piece = held_.substr(0, bytes);
  held_.erase(0, bytes);
  if (state_ == State::thinking) return add_reasoning(piece);
  message_.text += piece;
  on_delta_({Delta::Kind::text, piece});
}

Message ReplyBuilder::finish(std::vector<ToolCall> calls) {
  release(held_.size());
  std::set<std::string> ids;
  for (ToolCall& call : calls) {
    if (call.id.empty() || !ids.insert(call.id).second) call.id = new_call_id();
    if (trim(call.arguments).empty()) call.arguments = "{}";
  }
  message_.tool_calls = std::move(calls);
  return std::move(message_);
}

}  // namespace ibid
