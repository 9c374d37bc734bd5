#include "index/index.h"

#include <algorithm>

#include "base/error.h"
#include "index/fact_terms.h"

namespace ibid {
namespace {

constexpr const char* kLockName = "update.lock";

}  // namespace

Index::Index(Path root, Path folder) : root_(std::move(root)), folder_(std::move(folder)) {
  make_private_folder(folder_);
}

Watch& Index::watch() {
  const std::scoped_lock lock(refreshing_);
  return watch_.emplace();
}

Changes Index::refresh(const Monitor& monitor) {
  const std::scoped_lock lock(refreshing_);
  if (watch_ && !watch_->take_changes()) return {};
  try {
    try {
      return update(monitor);
    } catch (const Error& error) {
      if (error.fault() != Fault::damaged) throw;
      discard(monitor.stop);
      return update(monitor);
    }
  } catch (...) {
    if (watch_) watch_->forget();
    throw;
  }
}

Changes Index::refresh_and_check(const Monitor& monitor) {
  const Changes changes = refresh(monitor);
  const auto current = snapshot();
  if (std::ranges::all_of(current->parts(), &Segment::is_intact, &Snapshot::Part::segment)) {
    return changes;
  }
  discard(monitor.stop);
  return refresh(monitor);
}

Changes Index::update(const Monitor& monitor) {
  Watch* const watch = watch_ ? &*watch_ : nullptr;
  // Opened anew, because another process may have discarded the one that this process knew.
  make_private_folder(folder_);
  Catalog own(folder_);
  const std::int64_t scanned_at = own.revision();
  Scan scan = scan_vault(root_, watch, monitor.stop);
  Changes changes;
  if (scan.digest == 0 || scan.digest != own.digest()) {
    std::optional<FileLock> lock = FileLock::try_take(folder_ / kLockName);
    if (!lock) {
      monitor.report({"Waiting for another ibid to finish indexing"});
      lock = FileLock::take(folder_ / kLockName, monitor.stop);
    }
    own = Catalog(folder_);
    // An update that came in between may know of later changes, which this scan would undo.
    if (own.revision() != scanned_at) scan = scan_vault(root_, watch, monitor.stop);
    if (scan.digest == 0 || scan.digest != own.digest()) {
      changes = update_index(folder_, own, root_, scan, monitor);
    }
  }
  {
    const std::scoped_lock lock(mutex_);
    catalog_ = std::move(own);
    conventions_ = std::move(scan.conventions);
    not_read_ = std::move(scan.skipped);
  }
  snapshot();  // Finds a damaged segment now, while it can be mended.
  return changes;
}

void Index::discard(const std::stop_token& stop) {
  const FileLock updating = FileLock::take(folder_ / kLockName, stop);
  const std::scoped_lock lock(mutex_);
  catalog_.reset();
  snapshot_.reset();
  if (watch_) watch_->forget();
  // The update that follows clears away the segments.
  for (const char* name : {"catalog.db", "catalog.db-wal", "catalog.db-shm"}) {
    std::filesystem::remove(folder_ / name);
  }
}

Catalog& Index::catalog() { return catalog_ ? *catalog_ : catalog_.emplace(folder_); }

std::shared_ptr<const Snapshot> Index::snapshot() {
  const std::scoped_lock lock(mutex_);
  if (!snapshot_ || snapshot_->revision() != catalog().revision()) {
    if (!conventions_) conventions_ = read_conventions(root_);
    snapshot_ = std::make_shared<const Snapshot>(folder_, catalog(), *conventions_);
  }
  return snapshot_;
}

std::vector<Skipped> Index::skipped() {
  const std::scoped_lock lock(mutex_);
  std::vector<Skipped> all = catalog().problems();
  all.append_range(not_read_);
  std::ranges::sort(all);
  return all;
}

Ontology Index::ontology() { return ontology_of(*snapshot()); }

std::shared_ptr<const Roster> Index::roster(const Snapshot& snapshot) {
  const std::scoped_lock lock(roster_mutex_);
  if (!roster_ || roster_revision_ != snapshot.revision()) {
    roster_ = std::make_shared<const Roster>(roster_of(snapshot));
    roster_revision_ = snapshot.revision();
  }
  return roster_;
}

std::vector<std::pair<std::uint32_t, std::int64_t>> Index::written_between(const Snapshot& snapshot,
                                                                           std::int64_t first,
                                                                           std::int64_t end) const {
  std::vector<std::pair<std::uint32_t, std::int64_t>> notes;
  for (const auto [segment, note, written] : Catalog(folder_).written_between(first, end)) {
    // The catalog may be newer than the snapshot.
    const auto part = std::ranges::find(snapshot.parts(), segment, &Snapshot::Part::id);
    if (part != snapshot.parts().end() && note < part->segment.note_count()) {
      notes.emplace_back(part->first_note + note, written);
    }
  }
  return notes;
}

std::vector<NoteEntry> Index::entries() const { return Catalog(folder_).entries(); }

}  // namespace ibid
