#include "index/update.h"

#include <tsl/robin_map.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <random>
#include <set>

#include "base/clock.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/parallel.h"
#include "document/extract.h"
#include "document/pdf/pdf_tools.h"
#include "index/segment_writer.h"
#include "index/superseding.h"
#include "vault/exclusions.h"

namespace ibid {
namespace {

// Bounds the memory of each thread, the work that a kill loses, and the cost of one merge.
constexpr std::size_t kSegmentWeight = 16'000'000;
constexpr std::size_t kSmallSegmentBytes = 4'000'000;
constexpr std::size_t kMaxSmallSegments = 8;
constexpr std::size_t kMaxThreads = 6;
constexpr std::size_t kJobsPerThread = 100;
constexpr Millis kRound{3000};

struct Job {
  const FoundFile* file;
  const FileRecord* known;  // Null for a new file.
  // Set when the note only moves out of a segment that is being merged, which has its bytes.
  const Segment* from = nullptr;

  bool runs_a_reader() const { return from == nullptr && is_extracted(file->path); }
};

// Segments are merged by indexing their notes again: those that are a third dead, and small ones
// once there are many. Each note moves a logarithmic number of times.
tsl::robin_map<std::int64_t, const Segment*> segments_to_merge(
    const Snapshot& snapshot, const tsl::robin_map<std::int64_t, std::uint32_t>& staying,
    bool drop_dead) {
  tsl::robin_map<std::int64_t, const Segment*> chosen;
  std::vector<const Snapshot::Part*> small;
  for (const Snapshot::Part& part : snapshot.parts()) {
    const auto notes = staying.find(part.id);
    if (notes == staying.end()) continue;
    if (notes->second * 3 < part.segment.note_count() * (drop_dead ? 3 : 2)) {
      chosen[part.id] = &part.segment;
    } else if (part.segment.file_size() < kSmallSegmentBytes) {
      small.push_back(&part);
    }
  }
  if (small.size() < kMaxSmallSegments) return chosen;
  std::ranges::sort(small, {}, [](const auto* part) { return part->segment.file_size(); });
  std::size_t bytes = 0;
  for (std::size_t i = 0; i < small.size(); ++i) {
    if (i >= 2 && small[i]->segment.file_size() > 2 * bytes) break;
    bytes += small[i]->segment.file_size();
    chosen[small[i]->id] = &small[i]->segment;
  }
  return chosen;
}

// What the rounds of one update have done so far.
struct Tally {
  Changes changes;
  std::size_t jobs = 0;
  std::set<std::string> given_to_readers;
};

// One round. Readers may have hours of work, and a note that is edited or ignored meanwhile cannot
// wait for that, so a round starts readers only for a few seconds.
class Update {
 public:
  Update(const Path& folder, Catalog& catalog, const Path& root, const Scan& scan,
         const UpdateOptions& options, const Monitor& monitor, Tally& tally)
      : folder_(folder),
        catalog_(catalog),
        root_(root),
        scan_(scan),
        options_(options),
        monitor_(monitor),
        tally_(tally),
        before_(folder, catalog, scan.conventions),
        known_(catalog.files()),
        settings_(scan.conventions.fingerprint()),
        superseding_(options.history, root, before_, known_.empty() && catalog.digest() == 0) {}

  // Returns whether nothing is left for another round.
  bool run() {
    plan();
    // The slow files come last, so that the notes are searchable meanwhile.
    const std::size_t slow =
        std::ranges::stable_partition(jobs_, std::not_fn(&Job::runs_a_reader)).size();
    const std::size_t threads = std::max(slow, 1 + (jobs_.size() / kJobsPerThread));
    run_on_threads(std::min({core_count(), kMaxThreads, threads}), [&] {
      try {
        work();
      } catch (...) {
        next_job_ = jobs_.size();
        throw;
      }
    });
    check_stop(monitor_.stop);
    const std::size_t done = std::min(next_job_.load(), jobs_.size());
    catalog_.finish(try_again_ || done < jobs_.size() ? 0 : scan_.digest);
    remove_unused_files();
    tally_.jobs += done;
    for (const Job& job : std::span(jobs_).first(done)) {
      if (job.runs_a_reader()) tally_.given_to_readers.insert(job.file->path);
    }
    return done == jobs_.size();
  }

 private:
  void plan() {
    tsl::robin_map<std::string_view, const FileRecord*> unseen(known_.size() * 2);
    for (const FileRecord& record : known_) {
      unseen[record.path] = &record;
      if (record.segment != 0 && is_extracted(record.path)) extracted_[record.hash] = &record;
    }
    std::vector<Job> unchanged;
    tsl::robin_map<std::int64_t, std::uint32_t> staying;
    for (const FoundFile& file : scan_.files) {
      Job job{&file, nullptr};
      if (const auto found = unseen.find(file.path); found != unseen.end()) {
        job.known = found->second;
        unseen.erase_fast(found);
      }
      const bool same = job.known != nullptr &&
                        (file.placeholder || (file.stamp != 0 && file.stamp == job.known->stamp));
      // A file that keeps failing or changing must not keep the rounds going.
      if (!same && tally_.given_to_readers.contains(file.path)) {
        try_again_ = true;
        continue;
      }
      (same ? unchanged : jobs_).push_back(job);
      if (same) ++staying[job.known->segment];
    }
    const auto merging = segments_to_merge(before_, staying, options_.drop_dead);
    for (Job& job : unchanged) {
      if (const auto found = merging.find(job.known->segment); found != merging.end()) {
        job.from = found->second;
        jobs_.push_back(job);
      }
    }
    // Removals go first, so that a newly ignored note is out even if the rest is stopped.
    CatalogChange change;
    for (const auto& [path, record] : unseen) {
      superseding_.gone(*record);
      change.removed.emplace_back(path);
      tally_.changes.removed += record->segment != 0 ? 1 : 0;
    }
    superseding_.keep();
    if (!change.removed.empty()) catalog_.apply(change);
  }

  void work() {
    SegmentWriter writer;
    CatalogChange change;
    std::optional<Clock::time_point> end;
    const auto goes_on = [&] {
      return !monitor_.stop.stop_requested() && (!end || Clock::now() < *end);
    };
    for (std::size_t i = 0; goes_on() && (i = next_job_++) < jobs_.size();) {
      if (jobs_[i].runs_a_reader()) {
        if (!end) {
          commit(std::exchange(writer, {}), change);
          end = Clock::now() + kRound;
        }
        report();
      }
      take(jobs_[i], writer, change);
      if (writer.weight() >= kSegmentWeight) commit(std::exchange(writer, {}), change);
      if (i % 64 == 0 && jobs_.size() > kJobsPerThread) report();
    }
    commit(std::move(writer), change);
  }

  void report() {
    const std::scoped_lock lock(report_mutex_);
    monitor_.report({"Reading notes", tally_.jobs + std::min(next_job_.load(), jobs_.size()) - 1,
                     tally_.jobs + jobs_.size()});
  }

  void take(const Job& job, SegmentWriter& writer, CatalogChange& change) {
    const FoundFile& file = *job.file;
    FileRecord record{.path = file.path, .stamp = (job.from ? job.known->stamp : file.stamp)};
    record.written = file.written;
    std::string bytes = job.from ? job.from->source(job.known->note) : "";
    const bool was_indexed = job.known != nullptr && job.known->segment != 0;
    try {
      if (job.from == nullptr) bytes = read(file);
      record.hash = job.from ? job.known->hash : hash64(bytes, settings_ + file.transcripts);
      if (job.from == nullptr && job.known != nullptr && record.hash == job.known->hash) {
        change.restamped.push_back(std::move(record));
        return;
      }
      if (job.from == nullptr && job.known == nullptr) superseding_.arrived(record);
      if (job.runs_a_reader()) bytes = extract(file.path, bytes, record.hash);
      const Document document = read_document(file.path, bytes, scan_.conventions);
      if (const auto reason = excluded_by_content(document)) fail(Fault::usage, "{}", *reason);
      record.note = writer.add(file.path, bytes, document);
      record.title = document.title;
      record.date = document.date ? date_text(*document.date) : "";
      record.aliases = document.aliases;
    } catch (const Error& error) {
      if (error.fault() == Fault::cancelled) return;
      record.problem = error.what();
      const bool of_disk = error.fault() == Fault::io || error.fault() == Fault::not_found;
      if (of_disk) record.problem = record.problem.substr(record.problem.rfind(": ") + 2);
      // The disk may recover, or a missing program come back, without the file changing.
      if (of_disk || (error.fault() == Fault::unavailable && !file.placeholder)) {
        record.stamp = record.hash = 0;
        try_again_ = true;
      }
    }
    if (job.from == nullptr && was_indexed) superseding_.replaced(*job.known, bytes);
    if (job.from == nullptr) count(was_indexed, record.problem.empty());
    change.written.push_back(std::move(record));
  }

  std::string read(const FoundFile& file) const {
    if (file.placeholder) fail(Fault::unavailable, "in the cloud, not yet on this machine");
    if (is_extracted(file.path) && format_of(file.path) == Format::pdf) require_pdf_programs();
    return read_file(root_.native() + '/' + file.path, is_extracted(file.path)
                                                           ? kMaxExtractedFileBytes
                                                           : segment_format::kMaxNoteBytes);
  }

  // A file that was only moved or copied needs no reader.
  std::string extract(std::string_view path, std::string_view bytes, std::uint64_t hash) const {
    if (const auto twin = extracted_.find(hash);
        twin != extracted_.end() && format_of(twin->second->path) == format_of(path)) {
      const auto part =
          std::ranges::find(before_.parts(), twin->second->segment, &Snapshot::Part::id);
      try {
        if (part != before_.parts().end()) return part->segment.source(twin->second->note);
      } catch (const Error& error) {
        if (error.fault() != Fault::damaged) throw;
      }
    }
    return extract_from(path, bytes, monitor_.stop);
  }

  void count(bool was_indexed, bool is_indexed) {
    const std::scoped_lock lock(report_mutex_);
    if (is_indexed) {
      ++(was_indexed ? tally_.changes.updated : tally_.changes.added);
    } else if (was_indexed) {
      ++tally_.changes.removed;
    }
  }

  void commit(SegmentWriter writer, CatalogChange& change) {
    if (writer.weight() > 0) {
      std::random_device random;
      change.new_segment = std::uniform_int_distribution<std::int64_t>(1)(random);
      replace_file(Catalog::segment_file(folder_, change.new_segment), std::move(writer).finish());
    }
    for (FileRecord& record : change.written) {
      if (record.problem.empty()) record.segment = change.new_segment;
    }
    if (change.written.empty() && change.restamped.empty()) return;
    superseding_.keep();
    const std::scoped_lock lock(catalog_mutex_);
    catalog_.apply(std::exchange(change, {}));
  }

  void remove_unused_files() {
    std::set<Path> used;
    for (const SegmentRecord& record : catalog_.segments().first) {
      used.insert(Catalog::segment_file(folder_, record.id));
    }
    for (const Path& file : std::filesystem::directory_iterator(folder_)) {
      if (file.filename().native().contains(".segment") && !used.contains(file)) {
        std::filesystem::remove(file);
      }
    }
  }

  const Path& folder_;
  Catalog& catalog_;
  const Path& root_;
  const Scan& scan_;
  const UpdateOptions& options_;
  const Monitor& monitor_;
  Tally& tally_;
  const Snapshot before_;
  const std::vector<FileRecord> known_;
  const std::uint64_t settings_;
  Superseding superseding_;

  std::vector<Job> jobs_;
  tsl::robin_map<std::uint64_t, const FileRecord*> extracted_;  // By hash.
  std::atomic<std::size_t> next_job_ = 0;
  std::atomic<bool> try_again_ = false;
  std::mutex catalog_mutex_;
  std::mutex report_mutex_;
};

}  // namespace

Changes update_index(const Path& folder, Catalog& catalog, const Path& root, const Scan& scan,
                     const UpdateOptions& options, const Monitor& monitor) {
  Tally tally;
  for (std::optional<Scan> newer;
       !Update(folder, catalog, root, newer ? *newer : scan, options, monitor, tally).run();) {
    newer = scan_vault(root, nullptr, monitor.stop);
  }
  return tally.changes;
}

}  // namespace ibid
