#include <nlohmann/json.hpp>

#include "app/chat_models.h"
#include "app/insight/upkeep.h"
#include "base/format.h"
#include "cli/commands.h"
#include "cli/terminal.h"

namespace ibid::cli {
namespace {

Settings settings_for(App& app, const Call& call) {
  if (!call.vault) return app.settings();
  return Settings(app.store(), app.store().register_vault(app.vault_root(call.vault)).id);
}

}  // namespace

int config_list(const Call& call) {
  App app(call.home);
  const Settings settings = settings_for(app, call);
  Json json = Json::object();
  for (const Setting* setting : all_settings()) {
    json[setting->name] = settings.text(*setting);
    if (call.json) continue;
    write(stdout, formatted("{:<15} {:<10} ", setting->name, settings.text(*setting)));
    print(setting->help, Style::dim);
  }
  if (call.json) print_json(json);
  return 0;
}

int config_get(const Call& call) {
  App app(call.home);
  print(settings_for(app, call).text(find_setting(call.text)));
  return 0;
}

int config_set(const Call& call) {
  App app(call.home);
  const Setting& setting = find_setting(call.text);
  const std::string value = checked_setting(setting, call.value);
  settings_for(app, call).set(setting, value);
  forget_switched_off(app);
  tell(
      formatted("{} is {} for {}.", setting.name, value, call.vault ? "this vault" : "all vaults"));
  return 0;
}

int config_unset(const Call& call) {
  App app(call.home);
  settings_for(app, call).unset(find_setting(call.text));
  forget_switched_off(app);
  return 0;
}

}  // namespace ibid::cli
