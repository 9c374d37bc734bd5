#include "index/index.h"

#include <algorithm>

#include "base/error.h"
#include "base/hash.h"
#include "index/fact_terms.h"
#include "index/vector_store.h"

namespace ibid {
namespace {

constexpr const char* kLockName = "update.lock";
// Scans that nothing asked for take one part in this many of the time.
constexpr int kRestPerScan = 500;

std::uint64_t digest_of(const std::vector<Skipped>& files) {
  std::uint64_t sum = 0;
  for (const Skipped& file : files) sum += hash64(file.path, hash64(file.reason));
  return sum;
}

}  // namespace

Index::Index(Path root, Path folder, VersionKeeping history)
    : root_(std::move(root)), folder_(std::move(folder)), history_(std::move(history)) {
  make_private_folder(folder_);
}

Watch& Index::watch() {
  const std::scoped_lock lock(refreshing_);
  return watch_ ? *watch_ : watch_.emplace();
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

void Index::drop_dead(const Monitor& monitor) {
  refresh(monitor);
  {
    const std::scoped_lock lock(refreshing_);
    update(monitor, true);
  }
  // Freed pages still hold titles and paths.
  Database(folder_ / "catalog.db").execute("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)");
  std::vector<Path> files(std::filesystem::directory_iterator(folder_), {});
  for (const Path& file : files) {
    if (file.extension() != ".vectors") continue;
    VectorStore vectors(folder_, file.stem());
    const FileLock lock = FileLock::take(vectors.lock_file(), monitor.stop);
    vectors.attach(snapshot());
    vectors.drop_unused();
  }
}

Changes Index::update(const Monitor& monitor, bool drop_dead) {
  using namespace std::chrono_literals;
  const auto started = Clock::now();
  Watch* const watch = watch_ ? &*watch_ : nullptr;
  // Opened anew, because another process may have discarded the one that this process knew.
  make_private_folder(folder_);
  Catalog own(folder_);
  const std::int64_t scanned_at = own.revision();
  Scan scan = scan_vault(root_, watch, monitor.stop);
  Changes changes;
  std::int64_t revision = scanned_at;
  if (drop_dead || scan.digest == 0 || scan.digest != own.digest()) {
    std::optional<FileLock> lock = FileLock::try_take(folder_ / kLockName);
    if (!lock) {
      monitor.report({"Waiting for another ibid to finish indexing"});
      lock = FileLock::take(folder_ / kLockName, monitor.stop);
    }
    own = Catalog(folder_);
    // An update that came in between may know of later changes, which this scan would undo.
    if (own.revision() != scanned_at) scan = scan_vault(root_, watch, monitor.stop);
    if (drop_dead || scan.digest == 0 || scan.digest != own.digest()) {
      changes = update_index(folder_, own, root_, scan, {history_, drop_dead}, monitor);
    }
    revision = own.revision();
  }
  {
    const std::scoped_lock lock(mutex_);
    catalog_ = std::move(own);
    marked_ = std::move(scan.marked);
    marked_revision_ = revision;
    conventions_ = std::move(scan.conventions);
    not_read_ = std::move(scan.skipped);
    not_read_digest_ = digest_of(not_read_);
  }
  if (watch != nullptr && changes.added + changes.updated == 0) {
    const auto rest = std::chrono::ceil<Millis>((Clock::now() - started) * kRestPerScan);
    watch->trust_for(std::clamp<Millis>(rest, watch->blind() ? 500ms : 10s, 5min));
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

std::uint64_t Index::edition() {
  const auto revision = static_cast<std::uint64_t>(snapshot()->revision());
  const std::scoped_lock lock(mutex_);
  return revision + not_read_digest_;
}

std::optional<std::vector<Path>> Index::marked_folders(const Snapshot& snapshot) {
  const std::scoped_lock lock(mutex_);
  return marked_revision_ == snapshot.revision() ? std::optional(marked_) : std::nullopt;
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
