#include "store/preferences.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

namespace ibid {

std::span<const Preference> preferences() {
  using namespace setting;
  using enum Preference::Kind;
  static constexpr auto kAll = std::to_array<Preference>({
      {kTheme, view, "Theme", "general", "mode|colour scheme|color scheme|appearance"},
      {kFont, view, "Font", "general", "typeface|text font"},
      {kFontSize, view, "Font size", "general", "font|text size"},
      {kEditorFont, view, "Editor font", "editor", "editor typeface|font editor"},
      {kEditorFontSize, view, "Editor font size", "editor",
       "editor font|editor text size|font size editor|font editor"},
      {kLineNumbers, view, "Line numbers", "editor", "editor line numbers|line numbers editor"},
      {kLineWrap, view, "Wrap long lines", "editor", "word wrap|line wrapping|wrapping|soft wrap"},
      {kSpellCheck, view, "Spell check", "editor", "spellcheck|spell checking|spell checker"},
      {kIndent, view, "Indent", "editor", "indentation|tab size"},
      {kOpenNotes, view, "Open notes for", "editor", "default view"},
      {kCalendar, view, "Calendar", "features", "calendar panel"},
      {kPeoplePanel, view, "People panel", "features"},
      {kTagsPanel, view, "Tags panel", "features", "tag panel"},
      {kBacklinks, view, "Backlinks", "features", "backlinks panel"},
      {kChips, view, "Chips", "features", "note chips"},
      {kReminders, view, "Reminders", "features", "task reminders"},
      {kContradictions, option, "Flag contradictions", "features", "contradictions"},
      {kTopics, option, "Group notes into topics", "features", "topics|topics panel"},
      {kDailyFolder, place, "Daily notes folder", "features", "daily note folder"},
      {kDailyFormat, place, "Daily notes format", "features", "daily note format"},
      {kDailyTemplate, note, "Daily notes template", "features", "daily note template"},
      {kInbox, note, "Inbox", "features", "inbox note"},
      {kAnswersFolder, place, "Answers folder", "features"},
      {kContradictionModel, option, "Let the model judge doubtful contradictions", "features"},
      {kRerank, option, "Rerank the best passages", "search", "reranking|reranker"},
      {kRewrite, option, "Reword questions", "search", "question rewording|question rewriting"},
      // With it on, a remote model is sent more.
      {kEarlierAnswers, option, "Search earlier answers", "search", "", "off"},
      {kTopicSummaries, option, "Summarise topics", "models", "topic summaries"},
      {kKeepLoaded, option, "Seconds a model stays loaded", "models"},
      {kTimeout, option, "Seconds to wait for a model", "models", "model timeout"},
  });
  return kAll;
}

const Preference* preference_named(std::string_view name) {
  const auto found = std::ranges::find_if(
      preferences(), [&](const Preference& one) { return one.setting.name == name; });
  return found == preferences().end() ? nullptr : &*found;
}

Json view_preferences(const Settings& settings) {
  Json json = {{setting::kWebSearch.name, settings.text(setting::kWebSearch)},
               {setting::kTopics.name, settings.text(setting::kTopics)}};
  for (const Preference& one : preferences()) {
    if (one.kind == Preference::Kind::view) json[one.setting.name] = settings.text(one.setting);
  }
  return json;
}

}  // namespace ibid
