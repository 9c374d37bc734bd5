#pragma once

#include <string>

#include "edits/links.h"
#include "tools/files/vault_files.h"

namespace ibid {

// Rewrites the links of the whole vault for moves that the draft has just been given. `before` is
// what the vault held until then. Returns the end of a summary, such as ", and update 3 links in 2
// notes", which names no ignored or closed file. Throws Fault::usage if a new name cannot be
// written in a link that needs it.
std::string mend_links(Draft& draft, const Moves& moves, const VaultFiles& before,
                       const std::stop_token& stop);

// Whether a tool may name the file.
bool is_open(const Draft& draft, std::string_view path);

}  // namespace ibid
