#include "app/help/about_ibid.h"

#include <algorithm>
#include <string>

#include "base/text.h"

namespace ibid {
namespace {

// Each of these is a list of phrases, parted by "|".
constexpr std::string_view kNames = "ibid|this app|this program|this assistant";
constexpr std::string_view kGreetings = "hi|hello|hey|ok|okay|so|and|but|also|please";
constexpr std::string_view kQuestions =
    "how|what|where|why|which|when|who|can|could|does|do|is|are|will|should|explain|tell me";
// These ask for something to be done, or for what the user wrote.
constexpr std::string_view kRequests = "can you|could you|will you|would you";
constexpr std::string_view kOwnWriting =
    "did i|did we|have i|have we|according to|my notes say|notes say about|do we|can we|should we|"
    "our";
constexpr std::string_view kHowTo =
    "how do i|how can i|how would i|how should i|how might i|how do you|how does one|how to|can i|"
    "could i|where do i|where can i|is there a way|is there any way|is it possible|why can t i|"
    "what happens when i|what happens if i|what is the shortcut|what s the shortcut|"
    "is there a shortcut|what is the keyboard shortcut|which shortcut";
// These are just as often about something in the notes.
constexpr std::string_view kWhatIs =
    "what does the|what is a|what s a|how does the|how does|how are";

// A plural counts too.
constexpr std::string_view kOwnWords =
    "vault|a note|the note|this note|my note|new note|deleted note|daily note|two note|notes|"
    "wikilink|backlink|citation|mcp|ollama|a chat|the chat|my chat|new chat|chat "
    "model|assistant|saved answer|an answer|the answer|"
    "reranker|reranking|slash command|command palette|sidebar|front matter|frontmatter|callout|"
    "claim check|change mode|read mode|local model|remote model|cloud model|search model|"
    "dictation|ibidignore|dig deeper|privacy badge|local only|web search|ontology";
constexpr std::string_view kSharedWords =
    "note|answer|question|conversation|model|provider|api "
    "key|keyring|agent|claude|openai|anthropic|"
    "gemini|openrouter|lm studio|obsidian|logseq|undo|trash|version|purge|search|searchable|index|"
    "indexing|indexed|filter|tag|property|properties|folder|file|tab|editor|shortcut|setting|theme|"
    "dark mode|font|pdf|scan|ocr|markdown|mermaid|diagram|chart|formula|task|reminder|template|"
    "memory|ai|dictate|offline|chat|command line|approve|approval|link";

// In lower case, with one space around each word.
std::string spaced_words(std::string_view message) {
  std::string words = ascii_lower(message);
  for (std::size_t at = 0; (at = words.find("’", at)) != std::string::npos;) {
    words.replace(at, std::string_view("’").size(), " ");
  }
  std::ranges::replace_if(words, [](char c) { return is_ascii(c) && !is_alnum(c); }, ' ');
  return ' ' + collapse_spaces(words) + ' ';
}

bool has_any(std::string_view words, std::string_view phrases) {
  return std::ranges::any_of(split(phrases, '|'), [&](std::string_view phrase) {
    const std::string start = ' ' + std::string(phrase);
    return words.contains(start + ' ') || words.contains(start + "s ");
  });
}

// The size of the phrase with the space before it, or 0.
std::size_t opening(std::string_view words, std::string_view phrases) {
  for (const std::string_view phrase : split(phrases, '|')) {
    if (words.starts_with(' ' + std::string(phrase) + ' ')) return phrase.size() + 1;
  }
  return 0;
}

// As in a footnote: "ibid., p. 4".
bool is_the_abbreviation(std::string_view message) {
  const std::string lower = ascii_lower(message);
  return lower.contains("ibid.,") || lower.contains("ibid. p") || lower.contains("ibid. mean");
}

bool names_ibid(std::string_view message, std::string_view words) {
  return has_any(words, kNames) && !is_the_abbreviation(message);
}

}  // namespace

std::optional<std::string_view> help_topic(std::string_view message) {
  message = trim(message);
  const std::string_view name = message.substr(0, message.find_first_of(" \t\r\n"));
  if (ascii_lower(name) != "/help") return std::nullopt;
  return trim(message.substr(name.size()));
}

HelpWording help_wording(std::string_view message) {
  using enum HelpWording;
  if (help_topic(message)) return command;
  if (trim(message).starts_with('/')) return none;
  const std::string all = spaced_words(message);
  std::string_view words = all;
  words.remove_prefix(opening(words, kGreetings));
  if (opening(words, kRequests) > 0 || has_any(words, kOwnWriting)) return none;
  if (names_ibid(message, words)) {
    return opening(words, kQuestions) > 0 || trim(message).ends_with('?') ? named : none;
  }
  const bool is_own = has_any(words, kOwnWords);
  if (opening(words, kHowTo) == 0)
    return is_own && opening(words, kWhatIs) > 0 ? shared_word : none;
  if (is_own) return own_word;
  return has_any(words, kSharedWords) ? shared_word : none;
}

bool is_about_ibid(std::string_view message) {
  return help_wording(message) >= HelpWording::own_word ||
         (has_any(spaced_words(message), "ibid") && !is_the_abbreviation(message));
}

}  // namespace ibid
