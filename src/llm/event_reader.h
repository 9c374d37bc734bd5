#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "llm/wire.h"

namespace ibid {

inline std::optional<Json> parse_object(std::string_view text) {
  if (!trim(text).starts_with('{') || !Json::accept(text)) return std::nullopt;
  return parse_json(text, "the model's reply");
}

[[noreturn]] inline void fail_garbled(const Server& server) {
  fail(Fault::damaged, "{} sent something that is not JSON; check the address", server.url);
}

// Cuts a body into JSON objects: server-sent events, one a line, or a single document.
class EventReader {
 public:
  EventReader(const Server& server, std::function<bool(const Json&)> on_event)
      : server_(server), on_event_(std::move(on_event)) {}

  // Whether "[DONE]" came, or `on_event` returned false. What follows is ignored.
  bool ended() const { return ended_; }

  void feed(std::string_view bytes) {
    for (auto end = bytes.find('\n'); end != std::string_view::npos; end = bytes.find('\n')) {
      take_line(line_.append(bytes.substr(0, end)));
      line_.clear();
      bytes.remove_prefix(end + 1);
    }
    line_ += bytes;
    if (line_.size() + event_.size() > kMaxEventBytes) {
      fail(Fault::limit, "{} sent more than {} at once", server_.url, size_text(kMaxEventBytes));
    }
  }

  void finish() {
    take_line(line_);
    if (ended_ || event_.empty() || dispatch()) return;
    if (!trim(event_).starts_with('{')) fail_garbled(server_);
    fail_cut_off(server_);
  }

 private:
  static constexpr std::size_t kMaxEventBytes = 16'000'000;

  void take_line(std::string_view line) {
    if (ended_) return;
    if (line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);
    if (trim(line).empty()) {
      if (in_data_) fail_garbled(server_);
      return;
    }
    for (const std::string_view field : {":", "event:", "id:", "retry:"}) {
      if (line.starts_with(field)) return;
    }
    if (line.starts_with("data:")) {
      line = trim(line.substr(5));
      ended_ = line == "[DONE]";
      if (ended_ || line.empty()) return;
      in_data_ = true;
    }
    event_.append(line).push_back('\n');
    // An indented line is inside a document, which is then not parsed over and over.
    if (!is_space(line.front()) && trim(line).ends_with('}')) dispatch();
  }

  bool dispatch() {
    const auto event = parse_object(event_);
    if (!event) return false;
    event_.clear();
    in_data_ = false;
    ended_ = !on_event_(*event);
    return true;
  }

  const Server& server_;
  std::function<bool(const Json&)> on_event_;
  std::string line_;
  std::string event_;
  bool in_data_ = false;  // Within a server-sent event, which a blank line ends.
  bool ended_ = false;
};

}  // namespace ibid
