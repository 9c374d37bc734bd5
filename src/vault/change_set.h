#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "vault/disk.h"
#include "vault/splice.h"

// The one way in which ibid writes into a vault. Safe on many threads and in many processes, which
// take turns under the vault's write lock.
namespace ibid {

struct WritableVault {
  Path root;  // Canonical.
  Path data;  // The vault's own folder for its journal and its lock, outside the vault.
};

// Its folders are created too.
struct CreateFile {
  std::string path;
  std::string bytes;
};

struct EditFile {
  std::string path;
  std::string hash;  // content_hash() of the bytes that the splices count in.
  std::vector<Splice> splices;
};

struct ChangeSet {
  WritableVault vault;
  std::string author;                                          // Who wants it, such as "user".
  std::string action;                                          // By what means, such as "edit".
  std::vector<std::variant<CreateFile, EditFile>> operations;  // At most one for a file.
};

// Makes all of the change or none, and returns its id. Throws Fault::conflict if a file does not
// have the expected hash, or if a new name is taken in any letter case.
std::int64_t apply_change(const ChangeSet& change, Disk& disk);

// Takes a change back, as a change of its own. Later edits elsewhere in a file stay; one in or next
// to what is taken back, or in a file that was created, throws Fault::conflict.
void revert_change(const WritableVault& vault, std::int64_t id, const std::string& author,
                   Disk& disk);

// Settles the change that a killed process left, as the two above do first: one that reached all of
// its files stays, and any other is taken back, except from files that were edited since.
void settle_changes(const WritableVault& vault, Disk& disk);

// The path with each part as an existing file or folder spells it, whatever the letter case.
std::string existing_spelling(const Path& root, std::string_view path);

}  // namespace ibid
