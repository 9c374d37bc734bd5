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
  Path root;   // Canonical.
  Path data;   // The vault's own folder for its journal and its lock, outside the vault.
  Path trash;  // The home trash. If empty, one inside `data`.
  bool uses_other_trashes = false;  // Whether a file on another disk goes to that disk's own.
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
  bool mends_links = false;  // It may then be an ignored file.
};

// A file of any kind. The folders of `to` are created too.
struct MoveFile {
  std::string path;
  std::string to;    // It may differ from `path` in letter case alone.
  std::string hash;  // Needed only with splices.
  std::vector<Splice> splices;
};

// Moves a file of any kind to the system's trash.
struct TrashFile {
  std::string path;
  std::string hash;  // If empty, whatever it holds.
};

// Brings back the file that was last trashed from that path.
struct RestoreFile {
  std::string path;
};

struct MakeFolder {
  std::string path;
};

// Done after the files. A folder that still holds something stays.
struct RemoveFolder {
  std::string path;
};

using Operation =
    std::variant<CreateFile, EditFile, MoveFile, TrashFile, RestoreFile, MakeFolder, RemoveFolder>;

struct ChangeSet {
  WritableVault vault;
  std::string author;                 // Who wants it: "user", "assistant" or "mcp".
  std::string action;                 // By what means, such as "edit".
  std::vector<Operation> operations;  // At most one for a file.
  std::string task;                   // Changes with the same one can be undone together.
  std::string summary;                // In plain words.
};

// The pins, icons and order of the tree. An EditFile with this path changes a file in the vault's
// `data` folder, so that they are journaled and undone with the notes. It starts empty.
inline constexpr std::string_view kArrangementPath = ".arrangement";
std::string read_arrangement(const WritableVault& vault);

// Makes all of the change or none, and returns its id. Throws Fault::conflict if a file does not
// have the expected hash, or if a new name is taken in any letter case.
std::int64_t apply_change(const ChangeSet& change, Disk& disk);

// Settles the change that a killed process left, as every write does first: one that reached all of
// its files stays, and any other is taken back. Edits that were made since are kept.
void settle_changes(const WritableVault& vault, Disk& disk);

// The path with each part as an existing file or folder spells it, whatever the letter case.
std::string existing_spelling(const Path& root, std::string_view path);

}  // namespace ibid
