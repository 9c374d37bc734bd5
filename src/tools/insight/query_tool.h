#pragma once

#include "insight/queries/queries.h"
#include "tools/tool.h"

namespace ibid {

// The vault must outlive it.
QueriedVault queried(VaultAccess& vault, const Monitor& monitor = {});

Tool query_vault_tool();

}  // namespace ibid
