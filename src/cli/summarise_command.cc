#include <nlohmann/json.hpp>

#include "app/keeping/keeping.h"
#include "base/text.h"
#include "cli/asker.h"
#include "cli/keyboard.h"
#include "cli/terminal.h"

namespace ibid::cli {
namespace {

// A path from the current folder, if that is in the vault; else the name as it was given.
std::string name_in_vault(const std::string& given, const Path& root) {
  std::error_code missing;
  const Path file = canonical(Path(given.empty() ? "." : given), missing);
  const Path inside = missing ? Path() : file.lexically_relative(root);
  if (inside.empty() || *inside.begin() == "..") return given.empty() ? "/" : given;
  if (inside == ".") return "/";
  return inside.native() + (is_directory(file, missing) ? "/" : "");
}

bool has_detail(const TurnRecord& turn, const char* name) {
  return parse_json(turn.details, "a saved turn").contains(name);
}

}  // namespace

// It is a conversation, so that a summary which was paid for can be found again in the app.
int summarise(const Call& call) {
  Asker asker(call);
  asker.set_mode(Mode::notes);
  const auto ask = [&](std::string_view message) {
    asker.ask_and_save(message, [](const std::optional<std::string>&, Steering&) {});
    return asker.turns().back();
  };
  TurnRecord turn = ask(formatted("/summarise {}{}{}{}", call.digest ? "--digest " : "",
                                  call.quotes ? "--quotes " : "", call.yes ? "--yes " : "",
                                  name_in_vault(call.text, asker.vault().root())));
  while (has_detail(turn, "summary_plan")) {
    if (!has_keyboard()) fail(Fault::conflict, "nothing was summarised; agree with --yes");
    discard_typed();
    write(stderr, formatted("Go ahead with the {}? [y/N] ", call.digest ? "digest" : "overview"));
    const std::string reply = ascii_lower(typed_line(Clock::time_point::max(), {}).line);
    if (reply != "y" && reply != "yes" && reply != "overview" && reply != "digest") return 1;
    turn = ask(reply);
  }
  if (!call.save) return 0;
  if (!has_detail(turn, "summary")) fail(Fault::not_found, "there is no summary to save");
  Keeper keeper(asker.vault().app(), asker.vault());
  const Kept kept = keeper.save({&turn, 1}, Keeper::title_for(turn), keeper.folder_for(turn), "");
  if (call.json) print_json({{"saved", kept.path}});
  if (!call.json) tell(formatted("Saved as {}", kept.path));
  return 0;
}

}  // namespace ibid::cli
