#pragma once

#include <memory>

#include "app/vaults/open_vault.h"
#include "tools/vault_access.h"

namespace ibid {

// The vault as a model's tools see it. Cheap to make. Searches keep to `folder` unless they name
// another.
std::shared_ptr<VaultAccess> tool_access(std::shared_ptr<OpenVault> vault, std::string folder = {});

// The same for what the user does by hand, to whom nothing is closed.
std::shared_ptr<VaultAccess> user_access(std::shared_ptr<OpenVault> vault);

}  // namespace ibid
