#pragma once

#include <tsl/robin_map.h>

#include <functional>
#include <optional>
#include <vector>

#include "index/snapshot.h"
#include "insight/cache.h"
#include "retrieval/names.h"

namespace ibid {

// True for a note that must leave no trace in a result. May be null.
using ClosedPaths = std::function<bool(std::string_view path)>;

// Between two notes of a snapshot, by their numbers.
struct NoteLink {
  std::uint32_t from;
  std::uint32_t to;

  auto operator<=>(const NoteLink&) const = default;
};

// The links among a snapshot's open notes, read from the index when asked for. A note's links to
// itself and to attachments do not count. The snapshot and the names must outlive it.
class NoteLinks {
 public:
  NoteLinks(const Snapshot& snapshot, const NoteNames& names, ClosedPaths closed = {});

  const Snapshot& snapshot() const { return snapshot_; }
  // Whether it is live, has a name and is not closed.
  bool is_open(std::uint32_t note) const;
  const NoteEntry& entry(std::uint32_t note) const { return *entries_[note]; }
  std::optional<std::uint32_t> find(std::string_view path) const;
  // By its path, or as a link would name it. Throws Fault::not_found.
  std::uint32_t named(std::string_view name) const;
  // The open notes, by path.
  std::vector<std::uint32_t> notes() const;

  // Each list is in rising order, with nothing twice.
  std::vector<NoteLink> all() const;
  std::vector<std::uint32_t> from(std::uint32_t note) const;
  // Stops looking once it has `most`.
  std::vector<std::uint32_t> to(std::uint32_t note, std::size_t most) const;

 private:
  std::optional<std::uint32_t> target_of(std::uint32_t from, std::string_view target) const;
  // Until `visit` returns false.
  void each_link(std::string_view key_start, const std::function<bool(NoteLink)>& visit) const;

  const Snapshot& snapshot_;
  const NoteNames& names_;
  ClosedPaths closed_;
  tsl::robin_map<std::string_view, std::uint32_t> numbers_;
  std::vector<const NoteEntry*> entries_;
};

inline std::vector<NoteLink> links_of(const Snapshot& snapshot, const NoteNames& names) {
  return NoteLinks(snapshot, names).all();
}

inline std::shared_ptr<const std::vector<NoteLink>> cached_links(InsightCache& cache,
                                                                 const Snapshot& snapshot,
                                                                 const NoteNames& names) {
  // While notes are read, the names may be of a later moment than the snapshot.
  const std::uint64_t stamp =
      (static_cast<std::uint64_t>(snapshot.revision()) * 1'000'003) + names.notes().size();
  return cache.get<std::vector<NoteLink>>(stamp, [&] { return links_of(snapshot, names); });
}

}  // namespace ibid
