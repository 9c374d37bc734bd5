#pragma once

#include <optional>
#include <string_view>

// What a message's wording says of its subject. Only English is read. Quick, and cannot fail.
namespace ibid {

// In rising order of how surely it is a question for the docs.
enum class HelpWording {
  none,
  shared_word,  // It asks how to do something, with a word that ibid shares with other things.
  own_word,     // The same, with a word for one of ibid's own things, such as "vault".
  named,        // It is a question, and names ibid.
  command,      // It starts with /help.
};

HelpWording help_wording(std::string_view message);

// What follows /help, if the message starts with that.
std::optional<std::string_view> help_topic(std::string_view message);

// Whether the message is about ibid itself, whatever the notes hold. Such a message never goes to a
// web search.
bool is_about_ibid(std::string_view message);

}  // namespace ibid
