#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/changes/undo.h"
#include "app/vaults/writing.h"
#include "base/error.h"
#include "cli/commands.h"
#include "cli/terminal.h"

namespace ibid::cli {
namespace {

constexpr std::size_t kListedChanges = 5;

// A change that cannot be undone must not bar the way to those before it.
std::string other_changes(const WritableVault& vault) {
  std::vector<Change> changes = list_changes(vault);
  std::erase_if(changes, [](const Change& change) { return change.undone; });
  if (changes.size() < 2) return "";
  changes.resize(std::min(changes.size(), kListedChanges));
  std::string text = "\nName a change to undo that one:";
  for (const Change& change : changes) {
    text += formatted("\n  ibid undo {}  # {}", change.id, describe(change));
  }
  return text;
}

}  // namespace

int undo(const Call& call) {
  App app(call.home);
  OpenVault vault(app, app.vault_root(call.vault));
  std::vector<Change> undone;
  try {
    undone = undo_changes(vault, {.change = call.text.empty() ? 0 : change_id(call.text),
                                  .whole_task = call.whole_task});
  } catch (const Error& error) {
    if (error.fault() != Fault::conflict) throw;
    fail(error.fault(), "{}{}", error.what(), other_changes(writable(call.home, vault)));
  }
  if (call.json) {
    print_json({{"undone", to_json(undone)}});
  } else {
    for (const Change& change : undone) print("Undid: " + describe(change));
  }
  return 0;
}

}  // namespace ibid::cli
