#pragma once

#include "base/json.h"
#include "tools/insight/brief_tools.h"

// What the user does with a note's chips. The JSON is that of docs/briefings.md.
namespace ibid {

Json chips_json(const Note& note, std::span<const Chip> chips);

// Until what they are about changes. With no keys, all of the note's come back.
void dismiss_chips(VaultAccess& vault, std::string_view path, std::span<const std::string> keys);

// Makes tasks of the action items that start at these bytes, as one change of the user's:
// {change, summary}. Throws Fault::conflict if the note no longer has that hash.
Json make_tasks(VaultAccess& vault, std::string_view path, std::string_view hash,
                std::span<const std::uint32_t> starts);

}  // namespace ibid
