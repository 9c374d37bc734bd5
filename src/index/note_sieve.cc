#include "index/note_sieve.h"

#include <algorithm>
#include <bit>

#include "base/text.h"
#include "document/extract.h"
#include "document/scanning.h"

namespace ibid {
namespace {

// Only runs of ASCII count, since other letters change their bytes with their case.
template <typename Visit>
void each_run(std::string_view text, const Visit& visit) {
  std::uint32_t run = 0x8080'8080;
  for (const char byte : text) {
    run = (run << 8) | static_cast<unsigned char>(to_lower(byte));
    if ((run & 0x8080'8080) == 0)
      visit(static_cast<std::uint32_t>((run * 0x9E37'79B9'7F4A'7C15) >> 32));
  }
}

}  // namespace

std::string text_of(const Snapshot& snapshot, std::uint32_t note) {
  const Snapshot::Part& part = snapshot.part_of(note);
  if (!is_extracted(snapshot.path(note))) {
    std::string bytes = part.segment.source(note - part.first_note);
    if (is_utf8(bytes) && !bytes.contains('\0')) return bytes;
  }
  return snapshot.read(note)->document.text;
}

NoteSieve& NoteSieve::of(const Path& index_folder) {
  static std::mutex mutex;
  static std::map<Path, NoteSieve> all;
  const std::scoped_lock lock(mutex);
  return all[index_folder];
}

std::vector<std::uint32_t> NoteSieve::candidates(const Snapshot& snapshot,
                                                 std::vector<std::uint32_t> notes,
                                                 std::string_view text) {
  std::vector<std::uint32_t> runs;
  each_run(text, [&](std::uint32_t run) { runs.push_back(run); });
  const std::scoped_lock lock(mutex_);
  std::erase_if(segments_, [&](const auto& segment) {
    return !std::ranges::contains(snapshot.parts(), segment.first, &Snapshot::Part::id);
  });
  std::erase_if(notes, [&](std::uint32_t note) {
    const Snapshot::Part& part = snapshot.part_of(note);
    const auto segment = segments_.find(part.id);
    if (segment == segments_.end()) return false;
    const Bits& bits = segment->second[note - part.first_note];
    return !bits.empty() && std::ranges::any_of(runs, [&](std::uint32_t run) {
      return ((bits[(run / 64) & (bits.size() - 1)] >> (run % 64)) & 1) == 0;
    });
  });
  return notes;
}

void NoteSieve::learn(const Snapshot& snapshot, std::uint32_t note, std::string_view text) {
  const Snapshot::Part& part = snapshot.part_of(note);
  const std::scoped_lock lock(mutex_);
  std::vector<Bits>& segment = segments_[part.id];
  segment.resize(part.segment.note_count());
  Bits& bits = segment[note - part.first_note];
  if (!bits.empty()) return;
  bits.resize(std::bit_ceil((text.size() / 64) + 1));
  each_run(text,
           [&](std::uint32_t run) { bits[(run / 64) & (bits.size() - 1)] |= 1ULL << (run % 64); });
}

}  // namespace ibid
