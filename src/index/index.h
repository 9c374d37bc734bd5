#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "document/ontology.h"
#include "index/update.h"

namespace ibid {

// The keyword index of one vault, kept in its own folder. Any number of threads and processes may
// use it at once: one at a time updates it, and readers never wait.
class Index {
 public:
  Index(Path root, Path folder, VersionKeeping history = {});

  const Path& folder() const { return folder_; }

  // For a process that refreshes often: asks the system for changes, to skip needless scans.
  Watch& watch();

  // Picks up what changed on disk, after waiting for any other update. A damaged index is rebuilt.
  // Throws if the vault's folder is gone, and then changes nothing.
  Changes refresh(const Monitor& monitor = {});

  // The same, but also reads the whole index, to find damage that a search would not notice.
  Changes refresh_and_check(const Monitor& monitor = {});

  // Refreshes, and leaves nothing in the folder of the notes that have changed or gone.
  void drop_dead(const Monitor& monitor = {});

  // For a reader that met Fault::damaged: the next refresh starts from nothing. Vectors are kept.
  void discard(const std::stop_token& stop = {});

  // All that has been committed so far, by any process.
  std::shared_ptr<const Snapshot> snapshot();

  // Changes with any note or attachment.
  std::uint64_t edition();

  // By path, as of the last refresh.
  std::vector<Skipped> skipped();
  // See Scan::marked. Nothing unless the last refresh was what led to this snapshot.
  std::optional<std::vector<Path>> marked_folders(const Snapshot& snapshot);

  // Snapshots do not wait for any of these.
  Ontology ontology();
  // Kept until another snapshot is asked about. Mentions are not counted.
  std::shared_ptr<const Roster> roster(const Snapshot& snapshot);
  // In no order.
  std::vector<NoteEntry> entries() const;
  // The snapshot's notes that were last written from `first` up to `end`, each with that time.
  std::vector<std::pair<std::uint32_t, std::int64_t>> written_between(const Snapshot& snapshot,
                                                                      std::int64_t first,
                                                                      std::int64_t end) const;

 private:
  Changes update(const Monitor& monitor, bool drop_dead = false);
  Catalog& catalog();

  const Path root_;
  const Path folder_;
  const VersionKeeping history_;

  std::mutex refreshing_;
  std::optional<Watch> watch_;

  std::mutex roster_mutex_;
  std::shared_ptr<const Roster> roster_;
  std::int64_t roster_revision_ = 0;

  std::mutex mutex_;  // For those below.
  std::optional<Catalog> catalog_;
  std::optional<Conventions> conventions_;
  std::vector<Skipped> not_read_;
  std::uint64_t not_read_digest_ = 0;
  std::vector<Path> marked_;
  std::optional<std::int64_t> marked_revision_;
  std::shared_ptr<const Snapshot> snapshot_;
};

}  // namespace ibid
