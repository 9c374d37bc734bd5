#include "tools/writing/setting_tool.h"

#include <charconv>
#include <nlohmann/json.hpp>

#include "base/clock.h"
#include "base/error.h"
#include "base/text.h"
#include "document/conventions.h"
#include "document/dates/moment.h"
#include "document/scanning.h"
#include "grounding/saved/link_writer.h"
#include "tools/tasks/templates.h"
#include "tools/writing/writing.h"
#include "vault/local_mark.h"

namespace ibid {
namespace {

using Kind = Preference::Kind;

constexpr std::size_t kLongestValue = 300;

std::string_view names() {
  static const std::string names = [] {
    std::vector<std::string> all;
    for (const Preference& one : preferences()) all.emplace_back(one.setting.name);
    return join(all, "|");
  }();
  return names;
}

std::string checked_place(std::string_view name, std::string_view path) {
  while (path.ends_with('/')) path.remove_suffix(1);
  const auto is_odd = [](std::string_view part) { return part.empty() || part.starts_with('.'); };
  if (!path.empty() && std::ranges::any_of(split(path, '/'), is_odd)) {
    fail(Fault::usage, "{} must be inside the vault, and not hidden", name);
  }
  return std::string(path);
}

// The calendar and the filters know a daily note by its name alone.
void check_daily_format(std::string_view format) {
  using namespace std::chrono;
  for (const year_month_day day : {2031y / 2 / 3, 2031y / 11 / 24}) {
    const std::string name = format_moment(local_days(day), format);
    if (Conventions().day_of(name + ".md") != Date(day)) {
      fail(Fault::usage,
           "a note named {} could not be told as a day's; try YYYY-MM-DD, YYYYMMDD, YYYY/MM/DD or "
           "YYYY/MM/YYYY-MM-DD",
           name);
    }
  }
}

// Whether the change could send new text, or a template's, out of a local-only folder.
bool leaves_local_only(const Setting& setting, std::string_view value, const VaultAccess& vault) {
  const Path& root = vault.writable().root;
  const auto is_in_one = [&](std::string_view path) {
    Path place = root;
    return std::ranges::any_of(split(path, '/'), [&](std::string_view part) {
      return has_local_only_mark(place /= part);
    });
  };
  const Settings settings = vault.settings();
  if (&setting == &setting::kDailyFolder || &setting == &setting::kDailyFormat) {
    return is_in_one(daily_note(root, today(), settings).path);
  }
  return is_in_one(settings.text(setting)) ||
         (&setting == &setting::kDailyTemplate && is_in_one(existing_spelling(root, value)));
}

struct ShownChange {
  std::string label;
  std::string before;
  std::string after;
  std::string_view section;
  std::string remark;
};

Outcome on_card(const ShownChange& change, std::function<void()> apply) {
  const auto shown = [](const std::string& value) { return value.empty() ? "(not set)" : value; };
  const Json form = {{"kind", "setting"},
                     {"label", change.label},
                     {"before", shown(change.before)},
                     {"after", shown(change.after)},
                     {"section", change.section},
                     {"remark", change.remark}};
  const std::string now =
      formatted("{} set to **{}**. You can also change it in {}.", change.label,
                as_plain_markdown(shown(change.after)), settings_link(change.section));
  return {.summary = formatted(R"(Change {} from "{}" to "{}")", ascii_lower(change.label),
                               change.before, change.after),
          .act =
              [apply = std::move(apply), now] {
                apply();
                return "Done: " + now;
              },
          .form = json_text(form)};
}

Outcome change_setting(ToolContext& context, const Arguments& arguments) {
  const Preference& preference = *preference_named(arguments.text("name"));
  const Setting& setting = preference.setting;
  const bool is_of_vault = preference.kind == Kind::place || preference.kind == Kind::note;
  std::string value = checked_preference(setting, arguments.text("value"));
  if (is_of_vault && &setting != &setting::kDailyFormat) {
    value = context.draft.checked(value);
    if (preference.kind == Kind::note && !format_of(value)) {
      value = context.draft.checked(value + ".md");
    }
  }
  if (&setting == &setting::kDailyTemplate && !context.draft.has_file(value)) {
    fail(Fault::not_found, "there is no note {}", value);
  }
  if (is_of_vault && leaves_local_only(setting, value, context.vault)) {
    fail(Fault::usage, "that concerns a local-only folder, so only you can change it, in {}",
         settings_link(preference.section));
  }
  Settings settings = context.vault.settings();
  const std::string old = settings.text(setting);
  if (old == value) {
    return {.summary = formatted("Keep {} at {}", ascii_lower(preference.label), old),
            .text = "It is so already; nothing was changed."};
  }
  if (!preference.only_to.empty() && value != preference.only_to) {
    fail(Fault::usage, "only you can turn that {}, in {}", value,
         settings_link(preference.section));
  }
  // The vault's own value would hide one that is set for all.
  const bool for_vault = is_of_vault || settings.of_all_vaults().text(setting) != old;
  return on_card({std::string(preference.label), old, value, preference.section,
                  formatted("{}.{}", setting.help, for_vault ? " For this vault only." : "")},
                 [target = for_vault ? settings : settings.of_all_vaults(), &setting,
                  value]() mutable { target.set(setting, value); });
}

Outcome set_agent_program(const AgentPrograms& programs, ToolContext&, const Arguments& arguments) {
  if (!programs.set) fail(Fault::unavailable, "there are no external agents here");
  const std::string agent = arguments.text("agent");
  const std::string program(trim(arguments.text("program")));
  const auto [label, old] = programs.check(agent, program);
  if (old == program) return {.text = "That is its program already."};
  return on_card({"Program of " + label, old.contains('/') ? "(a path)" : old, program, "agents",
                  "The agent is then off, until you enable it in the settings."},
                 [set = programs.set, agent, program] { set(agent, program); });
}

}  // namespace

std::string checked_preference(const Setting& setting, std::string_view value) {
  const Preference* preference = preference_named(setting.name);
  if (preference == nullptr) return std::string(value);
  value = trim(value);
  if (value.size() > kLongestValue) {
    fail(Fault::limit, "{} has at most {} bytes", setting.name, kLongestValue);
  }
  if (setting.most != 0) {
    if (value.ends_with("px")) value = trim(value.substr(0, value.size() - 2));
    int number = 0;
    const auto [end, error] = std::from_chars(value.begin(), value.end(), number);
    if (error != std::errc() || end != value.end() || number < setting.least ||
        number > setting.most) {
      fail(Fault::usage, "{} is a whole number from {} to {}", setting.name, setting.least,
           setting.most);
    }
    return std::to_string(number);
  }
  if (setting.choices.empty()) {
    std::string place = checked_place(setting.name, value);
    if (&setting == &setting::kDailyFormat && !place.empty()) check_daily_format(place);
    return place;
  }
  std::string word = ascii_lower(value);
  if (is_one_of(word, "true yes")) word = "on";
  if (is_one_of(word, "false no")) word = "off";
  if (!std::ranges::contains(split(setting.choices, '|'), word)) {
    fail(Fault::usage, "{} is one of {}", setting.name, setting.choices);
  }
  return word;
}

std::string settings_link(std::string_view section) {
  return formatted("[the settings](ibid://settings/{})", section);
}

Tool setting_tool() {
  return {.name = std::string(kChangeSetting),
          .description =
              "Change a setting. For keys, addresses, program paths and any other, answer with "
              "the link [Settings](ibid://settings/general).",
          .effect = Effect::setting,
          .parameters = {{.name = "name", .required = true, .choices = names()},
                         {"value", "on, off, a word, a number or a path", true}},
          .run = change_setting};
}

Tool agent_program_tool(AgentPrograms programs) {
  return {.name = std::string(kSetAgentProgram),
          .description = "Name the program that starts an external agent.",
          .effect = Effect::setting,
          .parameters = {{"agent", "", true}, {"program", "A name, never a path", true}},
          .run = std::bind_front(set_agent_program, std::move(programs)),
          .needs_chat = true};
}

}  // namespace ibid
