#include "llm/providers/transcript.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "base/hash.h"
#include "base/text.h"
#include "llm/event_reader.h"

namespace ibid {
namespace {

std::string fingerprint(const Message& message) {
  std::string all = message.text;
  for (const ToolCall& call : message.tool_calls)
    all += '\0' + call.id + call.name + call.arguments;
  return content_hash(all);
}

bool is_sealed_by(const Message& message, std::string_view author) {
  const Json sealed = parse_object(message.signature).value_or(Json());
  return text_in(sealed, "by") == author &&
         (!sealed.contains("of") || text_in(sealed, "of") == fingerprint(message));
}

void unseal(Message& message) {
  message.reasoning.clear();
  message.signature.clear();
  for (ToolCall& call : message.tool_calls) call.signature.clear();
}

// Nine letters and digits, the one form that every provider accepts.
bool is_portable(std::string_view id) {
  return id.size() == 9 && std::ranges::all_of(id, is_alnum);
}

void append_text(std::string& text, std::string_view more) {
  if (!text.empty() && !more.empty()) text += "\n\n";
  text += more;
}

class TranscriptMender {
 public:
  explicit TranscriptMender(std::string_view author) : author_(author) {}

  void add(Message message) {
    if (message.role == Role::assistant) return add_assistant(std::move(message));
    if (message.role == Role::tool) {
      const auto open = std::ranges::find_if(open_, [&](const OpenCall& call) {
        return !call.answered && call.given_id == message.tool_call_id;
      });
      if (open != open_.end()) {
        open->answered = true;
        all_[open->result].text =
            trim(message.text).empty() ? "(Nothing.)" : std::move(message.text);
        return;
      }
      message.text.insert(0, "Result of an earlier tool call:\n");
    }
    if (trim(message.text).empty() && message.images.empty()) return;
    const bool leading = all_.empty() || all_.back().role == Role::system;
    Message& into = last_of(message.role == Role::system && leading ? Role::system : Role::user);
    append_text(into.text, message.text);
    into.images.append_range(std::move(message.images));
  }

  std::vector<Message> finish() {
    if (all_.empty() || all_.back().role == Role::system || all_.back().role == Role::assistant) {
      all_.push_back({Role::user, "Go on."});
    }
    return std::move(all_);
  }

 private:
  struct OpenCall {
    std::string given_id;
    std::size_t result;  // Its place in the transcript.
    bool answered = false;
  };

  Message& last_of(Role role) {
    if (all_.empty() || all_.back().role != role) all_.push_back({role});
    return all_.back();
  }

  void add_assistant(Message message) {
    if (trim(message.text).empty() && message.tool_calls.empty()) return;
    if (all_.empty() || all_.back().role == Role::system) all_.push_back({Role::user, "Hello."});
    if (all_.back().role == Role::assistant) {
      append_text(all_.back().text, message.text);
      message.text = std::move(all_.back().text);
      all_.pop_back();
    }
    const bool own = is_sealed_by(message, author_);
    open_.clear();
    for (ToolCall& call : message.tool_calls) {
      open_.push_back({call.id, all_.size() + 1 + open_.size()});
      if (!own && !is_portable(call.id)) call.id.clear();
      // Counted, so that the next request starts with the same bytes and finds them cached.
      while (call.id.empty() || !ids_.insert(call.id).second) {
        call.id = formatted("call{:05}", ++renamed_);
      }
    }
    if (!own || !is_sealed_by(message, author_)) unseal(message);
    const std::vector<ToolCall> calls = message.tool_calls;
    all_.push_back(std::move(message));
    for (const ToolCall& call : calls) {
      all_.push_back(
          {.role = Role::tool, .text = "The call was not run.", .tool_call_id = call.id});
    }
  }

  std::string_view author_;
  std::vector<Message> all_;
  std::vector<OpenCall> open_;
  std::set<std::string> ids_;
  int renamed_ = 0;
};

}  // namespace

void seal(Message& message, std::string_view author, Json replay, bool holds_message) {
  Json sealed{{"by", author}, {"replay", std::move(replay)}};
  if (holds_message) sealed["of"] = fingerprint(message);
  message.signature = json_text(sealed);
}

Json replay_of(const Message& message) {
  const Json sealed = parse_object(message.signature).value_or(Json());
  return member(sealed, "replay");
}

std::vector<Message> repaired(const std::vector<Message>& messages, std::string_view author) {
  TranscriptMender mender(author);
  for (const Message& message : messages) mender.add(message);
  return mender.finish();
}

}  // namespace ibid
