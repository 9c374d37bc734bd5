#include "index/snapshot.h"

#include <algorithm>
#include <bit>

#include "base/error.h"
#include "base/hash.h"
#include "document/extract.h"
#include "index/name_terms.h"

namespace ibid {

using segment_format::Tongue;

Snapshot::Snapshot(const Path& folder, Catalog& catalog, Conventions conventions)
    : conventions_(std::move(conventions)) {
  while (true) {
    const auto [records, revision] = catalog.segments();
    revision_ = revision;
    try {
      for (const SegmentRecord& record : records) add_part(folder, record);
      return;
    } catch (const Error& error) {
      if (error.fault() != Fault::not_found) throw;
      // Another process may have just merged that segment away.
      if (std::ranges::equal(catalog.segments().first, records, {}, &SegmentRecord::id,
                             &SegmentRecord::id)) {
        fail(Fault::damaged, "part of the index is missing");
      }
      parts_.clear();
      live_.clear();
      saved_answers_.clear();
      passage_slots_ = 0;
      totals_ = {};
    }
  }
}

void Snapshot::add_part(const Path& folder, const SegmentRecord& record) {
  Part& part = parts_.emplace_back(record.id, Segment(Catalog::segment_file(folder, record.id)),
                                   note_slots(), passage_slots_, 0);
  const Segment& segment = part.segment;
  live_.resize(live_.size() + segment.note_count(), 1);
  passage_slots_ += segment.passages().size();
  for (const std::uint32_t note : record.dead) {
    if (note < segment.note_count()) live_[part.first_note + note] = 0;
  }
  const auto rows = segment.notes();
  for (std::uint32_t note = 0; note < segment.note_count(); ++note) {
    if (!is_live(part.first_note + note)) continue;
    ++part.live_notes;
    if (rows[note].saved_answer != 0) saved_answers_.push_back(part.first_note + note);
    totals_.passages += rows[note + 1].first_passage - rows[note].first_passage;
    totals_.words += rows[note].length;
    totals_.english_notes += rows[note].tongue == Tongue::english ? 1 : 0;
    totals_.other_language_notes += rows[note].tongue == Tongue::other ? 1 : 0;
  }
  totals_.notes += part.live_notes;
}

std::vector<const Snapshot::Part*> Snapshot::parts_naming(std::string_view key) const {
  std::call_once(names_sifted_, [&] {
    constexpr std::size_t kBitsPerName = 64;
    name_starts_.clear();
    for (const Part& part : parts_) {
      const auto [first, last] = part.segment.terms_starting({&kNameMark, 1});
      auto& bits = name_starts_.emplace_back(std::bit_ceil(kBitsPerName * (last - first + 1)));
      for (std::uint32_t term = first; term < last; ++term) {
        const std::string_view name = part.segment.key(term);
        for (std::size_t end = 0; (end = name.find(' ', end) + 1) != 0;) {
          bits[hash64(name.substr(0, end)) & (bits.size() - 1)] = true;
        }
      }
    }
  });
  const std::uint64_t hash = hash64(key);
  std::vector<const Part*> found;
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    if (name_starts_[i][hash & (name_starts_[i].size() - 1)]) found.push_back(&parts_[i]);
  }
  return found;
}

const Snapshot::Part& Snapshot::part_of(std::uint32_t note) const {
  return *std::prev(std::ranges::upper_bound(parts_, note, {}, &Part::first_note));
}

std::pair<std::uint32_t, std::uint32_t> Snapshot::passages_of(std::uint32_t note) const {
  const Part& part = part_of(note);
  const auto rows = part.segment.notes().subspan(note - part.first_note);
  return {part.first_passage + rows[0].first_passage, part.first_passage + rows[1].first_passage};
}

std::string_view Snapshot::path(std::uint32_t note) const {
  const Part& part = part_of(note);
  return part.segment.path(note - part.first_note);
}

std::optional<std::uint32_t> Snapshot::find(std::string_view wanted) const {
  for (std::uint32_t note = 0; note < note_slots(); ++note) {
    if (is_live(note) && path(note) == wanted) return note;
  }
  return std::nullopt;
}

std::shared_ptr<const Note> Snapshot::read(std::uint32_t note) const {
  const Part& part = part_of(note);
  std::string bytes = part.segment.source(note - part.first_note);
  auto stored = std::make_shared<Note>(std::string(path(note)), file_hash(path(note), bytes));
  stored->document = read_document(stored->path, std::move(bytes), conventions_);
  const auto [first, last] = passages_of(note);
  if (stored->document.passages.size() != last - first) {
    fail(Fault::damaged, "the index does not match {}", stored->path);
  }
  return stored;
}

}  // namespace ibid
