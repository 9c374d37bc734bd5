#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ibid {

// How a family of models marks the turns of a conversation.
struct ChatFormat {
  std::string prompt_template;  // In the engine's template language.
  std::vector<std::string> stop_words;
};

// The engine cannot run a model's own Jinja template, and recognises only near copies of a few.
// This goes by the markers that occur in `evidence`: such a template, or a model's special tokens.
std::optional<ChatFormat> recognise_chat_format(std::string_view evidence);

}  // namespace ibid
