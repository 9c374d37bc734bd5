#pragma once

#include <memory>

#include "app/turns/off_limits.h"
#include "tools/vault_access.h"

namespace ibid {

struct ToolScope {
  std::string folder;     // Searches keep to it unless they name another.
  bool confines = false;  // All is closed but that folder and these notes.
  std::vector<std::string> notes;
  Audience audience = Audience::outside;
};

// The vault as a model's tools see it. Cheap to make.
std::shared_ptr<VaultAccess> tool_access(std::shared_ptr<OpenVault> vault, ToolScope scope = {});

// The same for what the user does by hand, to whom nothing is closed.
std::shared_ptr<VaultAccess> user_access(std::shared_ptr<OpenVault> vault);

}  // namespace ibid
