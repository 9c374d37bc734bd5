#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "document/document.h"
#include "index/catalog.h"
#include "index/segment.h"

namespace ibid {

// A note as it was indexed.
struct Note {
  std::string path;
  std::string hash;  // content_hash() of the file.
  Document document;
  // Set if this is no file but an earlier answer, whose date is the document's.
  std::string conversation;
  std::string turn;
};

// The index at one moment. It never changes, so any number of threads may read it while updates
// go on. Notes and passages are numbered across its segments, dead ones included.
class Snapshot {
 public:
  struct Part {
    std::int64_t id;
    Segment segment;
    std::uint32_t first_note;
    std::uint32_t first_passage;
    std::uint32_t live_notes;
  };

  // Of the live notes.
  struct Totals {
    std::size_t notes = 0;
    std::size_t passages = 0;
    std::size_t words = 0;
    std::size_t english_notes = 0;
    std::size_t other_language_notes = 0;
  };

  // Throws Fault::damaged if a segment is missing or broken.
  Snapshot(const Path& folder, Catalog& catalog, Conventions conventions);

  std::int64_t revision() const { return revision_; }
  const Conventions& conventions() const { return conventions_; }
  const Totals& totals() const { return totals_; }
  const std::vector<Part>& parts() const { return parts_; }

  std::uint32_t note_slots() const { return static_cast<std::uint32_t>(live_.size()); }
  std::uint32_t passage_slots() const { return passage_slots_; }
  bool is_live(std::uint32_t note) const { return live_[note] != 0; }

  const std::vector<std::uint32_t>& saved_answers() const { return saved_answers_; }

  const Part& part_of(std::uint32_t note) const;
  // From first up to second, in the order of the document's passages.
  std::pair<std::uint32_t, std::uint32_t> passages_of(std::uint32_t note) const;
  std::string_view path(std::uint32_t note) const;
  // The live note with this path. Takes time in proportion to the vault.
  std::optional<std::uint32_t> find(std::string_view wanted) const;
  std::shared_ptr<const Note> read(std::uint32_t note) const;

  // The parts that may have a name whose key starts with these whole words (see name_terms.h). Most
  // words of a text start none, and this spares them a search in each segment.
  std::vector<const Part*> parts_naming(std::string_view key) const;

 private:
  void add_part(const Path& folder, const SegmentRecord& record);

  Conventions conventions_;
  std::int64_t revision_ = 0;
  std::vector<Part> parts_;
  std::vector<std::uint8_t> live_;
  std::vector<std::uint32_t> saved_answers_;
  std::uint32_t passage_slots_ = 0;
  Totals totals_;
  mutable std::once_flag names_sifted_;
  mutable std::vector<std::vector<bool>> name_starts_;  // For each part, by hash.
};

}  // namespace ibid
