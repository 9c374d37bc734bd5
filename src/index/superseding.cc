#include "index/superseding.h"

#include <deque>

#include "base/error.h"
#include "base/hash.h"
#include "document/extract.h"
#include "document/scanning.h"

namespace ibid {

void Superseding::gone(const FileRecord& known) {
  if (history_.folder.empty() || known.segment == 0) return;
  // One that is still there has become ignored, and is none of ibid's business any more.
  std::error_code missing;
  if (exists(root_ / known.path, missing) && !is_extracted(known.path)) return;
  gone_.emplace(known.hash, known.path);
  noted_.push_back({&known, true});
}

void Superseding::replaced(const FileRecord& known, std::string_view bytes_now) {
  if (history_.folder.empty()) return;
  const std::uint64_t hash = hash64(bytes_now);
  const std::scoped_lock lock(mutex_);
  noted_.push_back({&known, false, hash});
}

void Superseding::arrived(const FileRecord& record) {
  if (history_.folder.empty() || blank_) return;
  const std::scoped_lock lock(mutex_);
  const auto [first, last] = gone_.equal_range(record.hash);
  // Of several with the same bytes, only the name tells which one this is.
  auto twin = first;
  if (first != last && std::next(first) != last) {
    twin = std::find_if(first, last, [&](const auto& one) {
      return file_name(one.second) == file_name(record.path);
    });
  }
  if (twin == last) {
    const std::int64_t time = last_touched(root_ / record.path).value_or(record.written);
    arrivals_.push_back({.path = record.path, .at = time, .by = std::string(kOutside)});
    return;
  }
  moves_.push_back({.path = std::string(twin->second), .moved_to = record.path});
  gone_.erase(twin);
}

std::optional<std::string> Superseding::bytes_of(const FileRecord& record) const try {
  const auto part = std::ranges::find(before_.parts(), record.segment, &Snapshot::Part::id);
  if (part == before_.parts().end()) return std::nullopt;
  return part->segment.source(record.note);
} catch (const Error& error) {
  if (error.fault() != Fault::damaged) throw;
  return std::nullopt;
}

void Superseding::keep_bytes(Versions& versions, std::span<const Noted> notes, bool wanted) const {
  constexpr std::size_t kBytesAtOnce = 16'000'000;
  while (!notes.empty()) {
    std::deque<std::string> texts;
    std::vector<Superseded> files;
    for (std::size_t size = 0; !notes.empty() && size < kBytesAtOnce; notes = notes.subspan(1)) {
      const auto& [record, deleted, hash_now] = notes.front();
      auto bytes = bytes_of(*record);
      if (!bytes) continue;
      if (is_extracted(record->path)) {
        versions.keep_hash(record->path, file_hash(record->path, *bytes));
      } else if (wanted && hash64(*bytes) != hash_now) {
        size += bytes->size();
        files.push_back({record->path, texts.emplace_back(*std::move(bytes)), "", deleted});
      }
    }
    versions.keep_seen(files);
  }
}

void Superseding::keep() try {
  const std::scoped_lock lock(mutex_);
  const bool starts = std::exchange(starts_history_, false) && !history_.folder.empty();
  if (noted_.empty() && moves_.empty() && arrivals_.empty() && !starts) return;
  const std::vector<Noted> noted = std::exchange(noted_, {});
  const std::vector<Superseded> moves = std::exchange(moves_, {});
  const int days = history_.days();
  Versions versions(history_.folder);
  keep_bytes(versions, noted, days > 0);
  versions.follow_moves(moves);
  versions.keep_appeared(std::exchange(arrivals_, {}));
  versions.prune(days);
} catch (const Error&) {  // NOLINT(bugprone-empty-catch)
  // Search must go on without history. Whoever asks for versions meets the same error.
}

}  // namespace ibid
