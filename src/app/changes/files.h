#pragma once

#include <memory>
#include <span>
#include <stop_token>
#include <string_view>

#include "app/vaults/open_vault.h"
#include "base/json.h"

// What the user does to files in the tree, through the same drafts as the tools. The JSON is that
// of docs/files.md.
namespace ibid {

Json change_files(const std::shared_ptr<OpenVault>& vault, std::string_view action,
                  const Json& body, const std::stop_token& stop);

Json deleted_json(std::shared_ptr<OpenVault> vault);

// The tree's empty folders, pins, icons and orders.
Json arrangement_json(OpenVault& vault, std::span<const std::string_view> empty_folders);

}  // namespace ibid
