#pragma once

#include "insight/briefs/chips.h"
#include "tools/tool.h"

namespace ibid {

// It holds on to `vault`. With a folder, all outside it counts as closed.
BriefedVault briefed_vault(VaultAccess& vault, std::string folder = {});

// The index need not have the note yet. Without a monitor, it does not wait for the facts of other
// notes to be read, and may miss one that disagrees.
std::vector<Chip> chips_of(VaultAccess& vault, std::shared_ptr<const Note> note,
                           const std::optional<Monitor>& monitor = {});

// One for each line and each of its details, which are indented, with "path:line" after it.
std::vector<std::string> placed_lines(std::span<const BriefLine> lines);

std::vector<Tool> brief_tools();

}  // namespace ibid
