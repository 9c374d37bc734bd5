#include "app/assistant/todo.h"

#include <nlohmann/json.hpp>

#include "base/format.h"
#include "base/json.h"
#include "base/text.h"
#include "document/dates/tokens.h"
#include "document/dates/when.h"
#include "document/dates/when_words.h"

namespace ibid {
namespace {

constexpr std::size_t kLongestRequest = 500;
constexpr std::string_view kQuestionWords = "what who whom which when where why how whether";

std::string_view rest_from(const Tokens& in, int at) {
  // With what opens the word, such as "@" or "[[".
  const std::string_view gap = in.gap(at);
  const std::size_t space = gap.find_last_of(" :");
  return in.text().substr(in.start(at) -
                          (space == std::string_view::npos ? 0 : gap.size() - space - 1));
}

struct Place {
  std::string_view note;
  int end;
};

// "To today's daily note", "in this note", "to my inbox".
std::optional<Place> place_at(const Tokens& in, int at) {
  if (!in.is(at++, "to in on into")) return std::nullopt;
  if (in.is(at, "my the")) ++at;
  if (in.is(at, "inbox")) return Place{"inbox", at + 1};
  if (in.is(at, "this open current") && in.is(at + 1, "note page")) return Place{"open", at + 2};
  const bool is_todays = in.is(at, "today") && in.is(at + 1, "s");
  if (is_todays) at += 2;
  const bool is_daily = in.is(at, "daily");
  if (is_daily) ++at;
  if ((is_todays || is_daily) && in.is(at, "note page journal")) return Place{"daily", at + 1};
  return std::nullopt;
}

struct Request {
  std::string words;
  std::string note;
  std::string priority;
};

// `at` follows "remind me".
std::optional<Request> reminder_at(const Tokens& in, int at) {
  const auto when = when_words_at(in, at);
  const int link = when ? when->end : at;
  if (!in.is(link, "to about of that") || in.is(link + 1, kQuestionWords) ||
      link + 1 >= in.size()) {
    return std::nullopt;
  }
  const std::string_view words = rest_from(in, link + 1);
  if (when) return Request{formatted("{}, {}", in.typed(at, link), words)};
  if (in.is(link, "to")) return Request{std::string(words)};
  // "Remind me about the budget" asks what the notes say.
  const std::string said = split_when(words).when;
  const Tokens time(said);
  const bool looks_ahead =
      time.has_any("tomorrow tonight at in every") && !time.has_any("yesterday last ago");
  return looks_ahead ? std::optional(Request{std::string(words)}) : std::nullopt;
}

// `at` follows "add a task".
std::optional<Request> task_at(const Tokens& in, int at) {
  if (at >= in.size()) return std::nullopt;
  Request request;
  if (const auto place = place_at(in, at)) {
    request.note = place->note;
    at = place->end;
  } else if (const std::size_t colon = in.text().find(": ", in.start(at));
             in.is(at, "to in") && !in.gap(at).contains(':') && colon != std::string_view::npos &&
             (in.is_capital(at + 1) || in.gap(at + 1).contains('['))) {
    const std::string_view name = rest_from(in, at + 1);
    request.note = name.substr(0, name.find(": "));
    at = in.at_byte(colon);
  }
  if (in.gap(at).find_first_of(":\"“") == std::string_view::npos) {
    if (in.is(at, "for") && when_words_at(in, at + 1)) ++at;
    if (when_words_at(in, at)) {
      return reminder_at(in, at).transform(
          [&](const Request& found) { return Request{found.words, request.note}; });
    }
    // What names a note, or several tasks, is for a model to work out.
    if (in.is(at, "list lists section column for in under from about that which with on"))
      return std::nullopt;
    if (in.is(at, "to") && (in.is_capital(at + 1) || in.is(at + 1, "the my this each every all")))
      return std::nullopt;
    if (in.is(at, "to called")) ++at;
  }
  if (at >= in.size()) return std::nullopt;
  request.words = rest_from(in, at);
  return request;
}

std::optional<Request> request_in(std::string_view message) {
  if (message.size() > kLongestRequest || message.contains('\n')) return std::nullopt;
  const Tokens in(message);
  if (in.start(0) > 0) return std::nullopt;
  int at = 0;
  const bool is_polite = in.is(0, "can could would will") && in.is(1, "you");
  if (is_polite) at = 2;
  if (in.is(at, "please")) ++at;
  if (message.contains('?') && (!is_polite || message.find('?') + 1 < message.size()))
    return std::nullopt;
  if (in.is(at, "remind") && in.is(at + 1, "me")) return reminder_at(in, at + 2);
  const bool has_verb = in.is(at, "add create make set");
  if (has_verb) ++at;
  if (has_verb && in.is(at, "a")) ++at;
  if (in.is(at, "new")) ++at;
  std::string priority;
  if (in.is(at, "low medium high") && in.is(at + 1, "priority")) {
    priority = in.word(at);
    at += 2;
  }
  if (in.is(at, "to") && in.is(at + 1, "do")) {
    ++at;
  } else if (!in.is(at, "task todo reminder")) {
    return std::nullopt;
  }
  auto request = has_verb || in.gap(at + 1).starts_with(':') ? task_at(in, at + 1) : std::nullopt;
  if (request) request->priority = std::move(priority);
  return request;
}

// Without a closing "please", full stop or place, or quotes around it all.
void tidy(Request& request) {
  std::string_view words = trim(request.words);
  const auto drop = [&](std::string_view end) {
    if (words.ends_with(end)) words = trim(words.substr(0, words.size() - end.size()));
  };
  for (const std::string_view end : {"?", "!", ".", " please", ","}) drop(end);
  const Tokens in(words);
  for (int at = std::max(1, in.size() - 6); at < in.size() && request.note.empty(); ++at) {
    const auto place = place_at(in, at);
    if (!place || place->end != in.size()) continue;
    request.note = place->note;
    words = trim(words.substr(0, in.start(at)));
  }
  for (const auto& [open, close] :
       {std::pair<std::string_view, std::string_view>{"\"", "\""}, {"“", "”"}}) {
    if (words.starts_with(open) && words.find(close, open.size()) == words.size() - close.size()) {
      words = words.substr(open.size(), words.size() - open.size() - close.size());
    }
  }
  request.words = std::string(words);
}

}  // namespace

std::optional<std::string> todo_arguments(std::string_view message) {
  constexpr std::string_view kCommand = "/todo";
  message = trim(message);
  const bool is_command = ascii_lower(message.substr(0, kCommand.size())) == kCommand &&
                          (message.size() == kCommand.size() || is_space(message[kCommand.size()]));
  if (is_command) message = trim(message.substr(kCommand.size()));
  std::optional<Request> request = request_in(message);
  if (!request && is_command) request = Request{std::string(message)};
  if (!request) return std::nullopt;
  tidy(*request);
  Json arguments = {{"text", request->words}, {"card", true}};
  if (!request->note.empty()) arguments["note"] = request->note;
  if (!request->priority.empty()) arguments["priority"] = request->priority;
  return json_text(arguments);
}

}  // namespace ibid
