#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "store/store.h"

namespace ibid {

struct Setting {
  std::string_view name;
  std::string_view fallback;
  std::string_view help;
  std::string_view choices;  // Separated by "|"; empty if it is not one of a few words.
  int least = 0;             // A whole number, if `most` is not 0.
  int most = 0;
};

namespace setting {
inline constexpr Setting kAi{"ai", "on", "With off, no model runs and search is by keyword",
                             "on|off"};
inline constexpr Setting kVectors{
    "vectors", "build", "Whether vectors for search by meaning are built in the background",
    "build|paused"};
inline constexpr Setting kLanguage{
    "language", "auto", "The search language; auto follows the notes", "auto|english|many"};
inline constexpr Setting kSearchModel{
    "search-model", "",
    "A Hugging Face name, a folder or @CONNECTION/MODEL; by default, the language's own model"};
inline constexpr Setting kRerank{
    "rerank", "on", "Whether a second, slower model reads the best passages again", "on|off"};
inline constexpr Setting kRewrite{
    "rewrite", "off", "Whether the chat model rewords a question before it is searched", "on|off"};
inline constexpr Setting kContradictions{
    "contradictions", "on", "Whether notes that state a fact differently are flagged", "on|off"};
inline constexpr Setting kEarlierAnswers{
    "earlier-answers", "on", "Whether earlier cited answers are searched too", "on|off"};
inline constexpr Setting kTopics{"topics", "on", "Whether notes are grouped into topics", "on|off"};
inline constexpr Setting kContradictionModel{
    "contradiction-model", "off",
    "Whether a local chat model reads the pairs of facts that the rules cannot decide", "on|off"};
inline constexpr Setting kTopicSummaries{
    "topic-summaries", "on", "Whether a local model summarises topics in the background", "on|off"};
inline constexpr Setting kScanLanguages{"scan-languages", "eng",
                                        "The languages in which scans are read, such as eng+deu"};
inline constexpr Setting kChatModel{"chat-model", "",
                                    "The model that writes answers; see `ibid model use`"};
inline constexpr Setting kContextTokens{
    "context-tokens", "8192", "The most that a prompt and its answer may hold", "", 512, 2'000'000};
inline constexpr Setting kKeepLoaded{
    "keep-loaded", "600", "Seconds for which a model stays loaded after use", "", 0, 604'800};
inline constexpr Setting kTimeout{
    "timeout", "300", "Seconds of silence after which a model is given up on", "", 1, 86'400};
inline constexpr Setting kAnswersFolder{"answers-folder", "Answers",
                                        "The folder in which answers are saved as notes"};
inline constexpr Setting kMaxSteps{
    "max-steps", "12", "Replies of the model after which a task pauses", "", 1, 1000};
inline constexpr Setting kMaxCalls{"max-calls", "40", "Tool calls after which a task pauses",
                                   "",          1,    10'000};
inline constexpr Setting kMaxTaskTime{
    "max-task-time", "600", "Seconds of work after which a task pauses", "", 1, 86'400};
inline constexpr Setting kCardTime{
    "card-time", "600", "Seconds after which an unanswered card is declined", "", 1, 86'400};
inline constexpr Setting kKeepVersions{
    "keep-versions", "30", "Days for which earlier versions of notes are kept", "", 0, 3650};
inline constexpr Setting kInbox{"inbox", "Inbox.md", "The note that takes captures"};
inline constexpr Setting kInstructions{"instructions", "",
                                       "What every model is told about how to answer"};
inline constexpr Setting kStallTime{
    "stall-time", "15", "Seconds for which a local engine may idle before Restart is offered",
    "",           1,    3600};
inline constexpr Setting kStandBy{
    "stand-by", "", "Models to try in turn when the chosen one fails, separated by spaces"};
inline constexpr Setting kRemoteOllama{
    "remote-ollama", "off", "Whether an Ollama on another machine may be used", "on|off"};
inline constexpr Setting kWebSearch{"web-search", "off", "The service that searches the web",
                                    "off|searxng|brave"};
inline constexpr Setting kSearxng{"searxng-address", "", "The address of your SearXNG server"};
inline constexpr Setting kDictationModel{
    "dictation-model", "openai/whisper-base",
    "The Whisper model for dictation: a Hugging Face name, or a whisper.cpp file"};
inline constexpr Setting kDictationLanguage{
    "dictation-language", "",
    "The language that you dictate in, such as de, or auto; by default, the browser's"};
}  // namespace setting

std::span<const Setting* const> all_settings();
// Throws Fault::usage, listing the names there are.
const Setting& find_setting(std::string_view name);

// The settings as one vault sees them or, with no vault, those of all vaults.
class Settings {
 public:
  explicit Settings(Store& store, std::string vault = {})
      : store_(store), vault_(std::move(vault)) {}

  std::string text(const Setting& setting) const;
  int number(const Setting& setting) const;
  // Throws Fault::usage, saying what is allowed, for any other value.
  void set(const Setting& setting, std::string_view value);
  void unset(const Setting& setting);
  Settings of_all_vaults() const { return Settings(store_); }

 private:
  Store& store_;
  std::string vault_;
};

}  // namespace ibid
