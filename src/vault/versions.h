#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/sqlite.h"

namespace ibid {

// The author of what ibid only saw happen.
inline constexpr std::string_view kOutside = "outside";

// A note's bytes that are about to be replaced, moved or deleted, or that have been.
struct Superseded {
  std::string path;
  std::optional<std::string_view> bytes;  // Nothing for a move that leaves them as they are.
  std::string moved_to;
  bool deleted = false;
};

struct Version {
  std::int64_t id = 0;
  std::string path;
  std::int64_t until = 0;  // When it was replaced, in seconds since 1970.
  std::string by;          // Who replaced it: a change set's author, or kOutside.
  bool deleted = false;
  std::uint64_t size = 0;
  std::string hash;
};

// A note came to its path.
struct Arrival {
  std::string path;
  std::int64_t at = 0;
  std::string from;  // Empty for a new note.
  std::string by;
  std::int64_t after_version = 0;  // Versions with a greater id came later.
};

// What the user last saw of a note.
struct Visit {
  std::int64_t at = 0;
  std::string hash;
  std::vector<std::string> dismissed;  // The keys of chips.
};

// When the file was last written, moved or copied here, which no program can backdate. Nothing if
// it is gone.
std::optional<std::int64_t> last_touched(const Path& file);

// The history of one vault's notes, in its WritableVault::data folder: earlier versions, arrivals
// and visits. It all follows a note that moves. For one thread at a time; any number of processes
// may use the same folder.
class Versions {
 public:
  static constexpr std::int64_t kMaxOfOneNote = 100;
  static constexpr std::int64_t kMaxStoredBytes = 500'000'000;
  // Of a run of saves in the editor, one version is kept for each stretch of this length.
  static constexpr std::int64_t kTypingSeconds = 300;

  static std::int64_t clock();
  static bool exist_in(const Path& data);
  explicit Versions(const Path& data, std::int64_t now = clock());

  // For a change set. Files that are no notes are passed over.
  void keep_overwritten(std::span<const Superseded> files, std::string_view author,
                        std::string_view action);
  void keep_created(std::span<const std::string> paths, std::string_view author);
  // For indexing. Bytes that a change set has replaced are known already.
  void keep_seen(std::span<const Superseded> files);
  // New to the index. One from before reach() was only unread until now, and is passed over.
  void keep_appeared(std::span<const Arrival> files);
  // A note that was seen to go has turned up under another name.
  void follow_moves(std::span<const Superseded> files);
  // Of a PDF or Word file only the content_hash() is kept, by which a purge finds its scanned text.
  void keep_hash(std::string_view path, std::string_view hash);

  // Newest first.
  std::vector<Version> of(std::string_view path);
  // The last version of each note that went, newest first. It may have come back since.
  std::vector<Version> deleted();
  // Throws Fault::not_found unless it is a version of that note.
  std::string bytes(std::string_view path, std::int64_t id);
  std::vector<std::string> hashes_of(std::string_view path);
  // The other paths that the note has had.
  std::vector<std::string> former_paths(std::string_view path);

  // From then on, in seconds since 1970, changes have been recorded and not pruned for their age.
  std::int64_t reach();
  // Of all notes, the oldest first. They are filed under the path that the note had last.
  std::vector<Version> since(std::int64_t time);
  std::vector<Arrival> arrivals_since(std::int64_t time);

  Visit last_visit(std::string_view path);
  void keep_visit(std::string_view path, std::string_view hash);
  void set_dismissed(std::string_view path, const std::vector<std::string>& keys);

  // Drops what is older than that, and then the oldest until the rest fits.
  void prune(int days, std::int64_t max_bytes = kMaxStoredBytes);
  // Leaves no byte of the note in the store's files. Returns how many versions it had.
  std::size_t purge(std::string_view path);

 private:
  Database database_;
  std::int64_t now_;
};

}  // namespace ibid
