#pragma once

#include <string>
#include <string_view>

#include "app/vaults/open_vault.h"

// What the user writes in the editor. Each call is one journaled change set, and checks its path as
// every other write does. Text that could not be read back as a note is refused before anything is
// written. The index is not refreshed.
namespace ibid {

// `hash` is that of the file as the editor loaded it. `text` may have any line ends, and a BOM or
// none: the file keeps its own, and every byte that the user did not touch. Throws Fault::conflict
// if the file has changed or gone since, and Fault::usage if it is not UTF-8. Returns the note as
// it was written.
std::shared_ptr<const Note> save_note(const Home& home, OpenVault& vault, const std::string& path,
                                      std::string_view text, std::string_view hash);

// Creates its folders too. Throws Fault::conflict if the name is taken, in any letter case.
std::shared_ptr<const Note> create_note(const Home& home, OpenVault& vault, const std::string& path,
                                        std::string_view text);

// Takes back the change that a killed process left half made, if there is one. Every write does
// this first; call it on opening a vault too.
void recover_changes(const Home& home, const OpenVault& vault);

}  // namespace ibid
