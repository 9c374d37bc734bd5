#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ibid {

// A message that starts with /create, /edit, /tag, /rename, /rewrite or /tasks.
struct SlashCommand {
  std::string words;    // Those after its name.
  std::string request;  // As the model is told it.
  std::vector<std::string> tools;
};

std::optional<SlashCommand> parse_command(std::string_view message);

// The tools for the English verbs with which the message's clauses start. They narrow the choice
// of a model that is held to JSON, which is seldom large enough to choose well.
std::vector<std::string> tools_asked_for(std::string_view message);
// False if its English wording asks for a single change, after which such a model must stop.
bool may_need_several_changes(std::string_view message);

// "Show me first", and the like.
bool asks_for_review(std::string_view message);
bool asks_to_continue(std::string_view message);

}  // namespace ibid
