#pragma once

#include <span>

#include "base/json.h"
#include "store/settings.h"

namespace ibid {

namespace setting {
inline constexpr Setting kTheme{"theme", "system", "The app's colours", "system|light|dark"};
inline constexpr Setting kFont{"font", "sans", "The typeface of notes and answers",
                               "sans|serif|mono"};
inline constexpr Setting kFontSize{"font-size", "15", "The size of their text, in pixels",
                                   "",          11,   28};
inline constexpr Setting kEditorFont{"editor-font", "sans", "The typeface of a note being edited",
                                     "sans|serif|mono"};
inline constexpr Setting kEditorFontSize{
    "editor-font-size", "15", "The size of the editor's text, in pixels", "", 11, 28};
inline constexpr Setting kLineNumbers{
    "line-numbers", "code", "With code, only files that are not Markdown have them", "code|on|off"};
inline constexpr Setting kLineWrap{"line-wrap", "on", "Whether long lines wrap", "on|off"};
inline constexpr Setting kSpellCheck{"spell-check", "on",
                                     "Whether the browser marks misspelt words", "on|off"};
inline constexpr Setting kIndent{"indent", "2", "What Tab inserts: spaces, or a tab", "2|4|tab"};
inline constexpr Setting kOpenNotes{"open-notes", "reading", "How a note opens", "reading|editing"};
inline constexpr Setting kCalendar{"calendar", "on", "Daily notes and dates, in the sidebar",
                                   "on|off"};
inline constexpr Setting kPeoplePanel{"people-panel", "on", "Who is mentioned, in the sidebar",
                                      "on|off"};
inline constexpr Setting kTagsPanel{"tags-panel", "on", "All tags, in the sidebar", "on|off"};
inline constexpr Setting kBacklinks{"backlinks", "on", "What links to a note, above it", "on|off"};
inline constexpr Setting kChips{"chips", "on", "What stands out about a note, in its bar",
                                "on|off"};
inline constexpr Setting kReminders{"reminders", "on", "A notice when a timed task is due",
                                    "on|off"};
inline constexpr Setting kDailyFolder{"daily-folder", "",
                                      "Where daily notes go; by default, as the vault has it"};
inline constexpr Setting kDailyFormat{"daily-format", "",
                                      "Their names, such as YYYY-MM-DD or YYYY/MM/DD"};
inline constexpr Setting kDailyTemplate{"daily-template", "",
                                        "The note that a new daily note starts from"};
}  // namespace setting

// A setting that may be changed by chat. None widens what leaves the machine or what is allowed
// without asking, and none is a key, an address or a program.
struct Preference {
  enum class Kind {
    view,    // Drawn by the app, so the same for all vaults.
    option,  // A chat sets it for all vaults, as the settings screen does.
    place,   // A folder or a name in one vault.
    note,    // The path of a note in one vault.
  };

  const Setting& setting;
  Kind kind;
  std::string_view label;
  std::string_view section;  // Of the settings screen.
  std::string_view words;    // What else people call it, separated by "|".
  std::string_view only_to;  // If not empty, the one value that a chat may give it.
};

// The closed list.
std::span<const Preference> preferences();
// Null for a setting that is not on it.
const Preference* preference_named(std::string_view name);

// The values of those that the app draws, and of web-search, by name.
Json view_preferences(const Settings& settings);

}  // namespace ibid
