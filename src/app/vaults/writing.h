#pragma once

#include <optional>
#include <string>

#include "app/vaults/open_vault.h"
#include "vault/history.h"

// What the editor and the buttons that keep an answer share.
namespace ibid {

WritableVault writable(const Home& home, const OpenVault& vault);
WritableVault writable(const Home& home, const VaultRecord& vault);

// Nothing if there is no such file. Throws Fault::usage for one that is no note or is not UTF-8.
std::optional<std::string> editable_bytes(const OpenVault& vault, const std::string& path);

// Returns the id of the change.
std::string write_as_user(const Home& home, const OpenVault& vault, std::string action,
                          std::variant<CreateFile, EditFile> operation);

}  // namespace ibid
