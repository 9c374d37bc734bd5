#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "base/sqlite.h"

namespace ibid {

// What one job has worked out from the notes, as values by key, in a file of the index's folder.
// Key a value by the hash of what it was made from, and it is never stale. A file that is damaged
// or of another version reads as empty. Any number of processes may use it; an object is for one
// thread. Open it for one piece of work, before reading the notes: it may be deleted meanwhile.
class InsightStore {
 public:
  using Row = std::pair<std::string, std::string>;

  // Makes no file until something is put.
  InsightStore(const Path& index_folder, std::string_view name, int version);

  std::optional<std::string> get(std::string_view key);
  // By key. The views last for the call, which must not use the store.
  void each(const std::function<void(std::string_view key, std::string_view value)>& visit);

  // Any bytes. Nothing is kept once the index's folder has gone.
  void put(std::string_view key, std::string_view value);
  // All or none, and far quicker than one by one.
  void put(std::span<const Row> rows);
  void erase_if(const std::function<bool(std::string_view key)>& unwanted);

  // For a job with tables of its own: `results` is empty whenever they must be made anew. After
  // damage, `work` runs once more. Unless it `writes`, it does not run while there is no file.
  void use(bool writes, const std::function<void(Database&)>& work);

  static void discard(const Path& index_folder, std::string_view name);
  static void discard_all(const Path& index_folder);

 private:
  void open();

  Path file_;
  int version_;
  std::optional<Database> database_;
};

}  // namespace ibid
