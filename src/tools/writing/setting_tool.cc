#include "base/error.h"
#include "base/text.h"
#include "tools/writing/writing.h"

namespace ibid {
namespace {

// None decides what is sent, where to, or what needs approval.
constexpr std::string_view kHarmless = "rerank|rewrite|earlier-answers|answers-folder|inbox";

std::string checked_value(const Draft& draft, const Setting& setting, std::string_view given) {
  if (setting.choices.empty()) {
    const std::string path = draft.checked(given);
    const bool is_note = setting.name == setting::kInbox.name;
    return is_note && !format_of(path) ? draft.checked(path + ".md") : path;
  }
  std::string value = ascii_lower(trim(given));
  if (value == "true" || value == "false") value = value == "true" ? "on" : "off";
  if (!std::ranges::contains(split(setting.choices, '|'), value)) {
    fail(Fault::usage, "{} is one of {}", setting.name, setting.choices);
  }
  return value;
}

Outcome change_setting(ToolContext& context, const Arguments& arguments) {
  const Setting& setting = find_setting(arguments.text("name"));
  const std::string value = checked_value(context.draft, setting, arguments.text("value"));
  Settings settings = context.vault.settings();
  const std::string old = settings.text(setting);
  if (old == value) return {.summary = formatted("Keep the setting {} at {}", setting.name, old)};
  return {.summary = formatted("Change the setting {} from \"{}\" to \"{}\". {}", setting.name, old,
                               value, setting.help),
          .act = [settings, &setting, value]() mutable {
            settings.set(setting, value);
            return formatted("Done: {} is now {}.", setting.name, value);
          }};
}

}  // namespace

Tool setting_tool() {
  return {.name = "change_setting",
          .description = "Change one of this vault's settings.",
          .effect = Effect::setting,
          .parameters = {{.name = "name", .required = true, .choices = kHarmless},
                         {"value", "on, off or a path", true}},
          .run = change_setting};
}

}  // namespace ibid
