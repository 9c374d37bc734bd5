#pragma once

#include "insight/queries/queries.h"
#include "tools/tool.h"

namespace ibid {

// The vault must outlive it.
QueriedVault queried(VaultAccess& vault, const std::stop_token& stop = {});

Tool query_vault_tool();

}  // namespace ibid
