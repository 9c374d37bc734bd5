#pragma once

#include <span>
#include <string>
#include <vector>

#include "app/vaults/open_vault.h"
#include "base/json.h"
#include "vault/history.h"

namespace ibid {

// As revert(): `{}` is the last change by the assistant or an MCP client, `{.whole_task = true}`
// its task, and `{.task = turn_id}` a turn. The index is not refreshed.
std::vector<Change> undo_changes(OpenVault& vault, const UndoTarget& target);

// The id of a change as the API and the terminal write it. Throws Fault::not_found.
std::int64_t change_id(std::string_view text);

// One line: its summary, or else its action and paths.
std::string describe(const Change& change);

// A list of the API's Change.
Json to_json(std::span<const Change> changes);

}  // namespace ibid
