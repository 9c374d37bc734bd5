#include "app/changes/undo.h"

#include <charconv>
#include <nlohmann/json.hpp>

#include "app/vaults/writing.h"
#include "base/error.h"
#include "base/text.h"

namespace ibid {

std::vector<Change> undo_changes(OpenVault& vault, const UndoTarget& target) {
  Disk disk;
  return revert(writable(vault.app().home(), vault), target, disk);
}

std::int64_t change_id(std::string_view text) {
  std::int64_t id = 0;
  if (std::from_chars(text.begin(), text.end(), id).ptr != text.end() || id <= 0) {
    fail(Fault::not_found, "there is no change {}", text);
  }
  return id;
}

std::string describe(const Change& change) {
  if (!change.summary.empty()) return collapse_spaces(change.summary);
  return formatted(
      "{} {}", change.action,
      change.paths.size() == 1 ? change.paths[0] : count_of(change.paths.size(), "path"));
}

Json to_json(std::span<const Change> changes) {
  Json list = Json::array();
  for (const Change& change : changes) {
    list.push_back({{"id", std::to_string(change.id)},
                    {"author", change.author},
                    {"summary", describe(change)},
                    {"at", change.time * 1000},
                    {"paths", change.paths},
                    {"undone", change.undone}});
    if (!change.task.empty()) list.back()["task"] = change.task;
  }
  return list;
}

}  // namespace ibid
