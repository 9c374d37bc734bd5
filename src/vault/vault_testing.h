#pragma once

#include <unistd.h>

#include <map>
#include <string>

#include "base/hash.h"
#include "base/testing.h"
#include "vault/history.h"

// What the tests of change sets share.
namespace ibid::testing {

// By path. A folder holds "/".
using Files = std::map<std::string, std::string>;

// The sweeps sync thousands of times, which takes a busy disk half a minute and shows nothing more.
inline const bool kInMemory = access("/dev/shm", W_OK) == 0 && setenv("TMPDIR", "/dev/shm", 1) == 0;

inline Files files_in(const Path& folder) {
  Files all;
  std::error_code absent;
  for (const Path& file : std::filesystem::recursive_directory_iterator(folder, absent)) {
    all[file.lexically_relative(folder)] = is_directory(file) ? "/" : read_file(file);
  }
  return all;
}

struct ScratchVault {
  Scratch notes;
  Scratch data;
  WritableVault place{notes.path(), data.path(), data.path() / "Trash"};
  Disk disk;

  explicit ScratchVault(const Files& files) {
    for (const auto& [path, bytes] : files) {
      bytes == "/" ? make_private_folder(notes.path() / path) : void(notes.write(path, bytes));
    }
  }

  Files files() const { return files_in(notes.path()); }

  // Puts `text` in the place of the first `old`, or at the end.
  EditFile edit(const std::string& path, std::string_view old, std::string text) const {
    const std::string bytes = read_file(notes.path() / path);
    const std::size_t at = old.empty() ? bytes.size() : bytes.find(old);
    return {path, content_hash(bytes), {{at, at + old.size(), std::move(text)}}};
  }

  std::int64_t change(std::vector<Operation> operations, std::string task = "") {
    return apply_change({place, "assistant", "test", std::move(operations), std::move(task)}, disk);
  }

  std::vector<Change> undo(const UndoTarget& target = {}) { return revert(place, target, disk); }
};

}  // namespace ibid::testing
