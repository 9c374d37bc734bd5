#pragma once

#include <string_view>

#include "app/vaults/open_vault.h"
#include "base/json.h"

namespace ibid {

// Where an ibid:// link leads, as a `LinkTarget` of docs/help.md. Nothing is changed. The link
// stands in the note `from` of `vault`; either may be absent. Throws, with the reason, if it leads
// nowhere.
Json resolve_app_link(std::string_view link, OpenVault* vault, std::string_view from);

}  // namespace ibid
