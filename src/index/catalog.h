#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "base/sqlite.h"
#include "vault/scan.h"

namespace ibid {

struct FileRecord {
  std::string path;
  std::uint64_t stamp = 0;
  std::uint64_t hash = 0;    // Of the bytes and of the settings that they were read under.
  std::int64_t segment = 0;  // 0 if the file is not indexed, for the reason in `problem`.
  std::uint32_t note = 0;
  std::string problem;
  std::string title;
  std::vector<std::string> aliases;
  std::string date;
  std::int64_t written = 0;
};

// What is known of a note without reading it.
struct NoteEntry {
  std::string path;
  std::string title;
  std::vector<std::string> aliases;
  std::string date;          // Such as "2026-03-03", or empty.
  std::int64_t written = 0;  // In seconds since 1970.
};

struct NoteTime {
  std::int64_t segment = 0;
  std::uint32_t note = 0;
  std::int64_t written = 0;
};

struct SegmentRecord {
  std::int64_t id = 0;
  std::vector<std::uint32_t> dead;  // Its notes that have since changed or gone.
};

// One step of an update, which happens whole or not at all.
struct CatalogChange {
  std::int64_t new_segment = 0;
  std::vector<FileRecord> written;
  std::vector<FileRecord> restamped;
  std::vector<std::string> removed;
};

// The index's table of contents: which version of each file is in which segment. Any process may
// read it; only the holder of the index's lock writes. Throws Fault::damaged for another format
// too.
class Catalog {
 public:
  explicit Catalog(const Path& folder);

  static Path segment_file(const Path& folder, std::int64_t id);

  // The digest of the scan that the index matches, or 0.
  std::uint64_t digest();
  // Changes with every step.
  std::int64_t revision();
  // With the revision that they belong to.
  std::pair<std::vector<SegmentRecord>, std::int64_t> segments();
  // Without titles and aliases.
  std::vector<FileRecord> files();
  std::vector<NoteEntry> entries();
  std::vector<Skipped> problems();
  // The notes that were last written from `first` up to `end`, in seconds since 1970.
  std::vector<NoteTime> written_between(std::int64_t first, std::int64_t end);

  void apply(const CatalogChange& change);
  // Ends an update: forgets segments with no note left, and records the digest.
  void finish(std::uint64_t digest);

 private:
  Database database_;
};

}  // namespace ibid
