#include <algorithm>
#include <unordered_map>

#include "base/hash.h"
#include "index/link_terms.h"
#include "insight/queries/sources.h"

namespace ibid::queries {
namespace {

constexpr std::uint32_t kNoNote = ResolvedLinks::kNoNote;

// A sum, since an edit changes the order of the files.
std::uint64_t digest_of(const NoteNames& names, const QueriedVault& vault, bool logseq) {
  std::uint64_t sum = logseq ? 1 : 0;
  for (const NoteEntry& note : names.notes()) {
    std::uint64_t hash = hash64(logseq ? note.title : std::string_view(), hash64(note.path));
    for (const std::string& alias : note.aliases) hash = hash64(alias, hash);
    sum += hash;
  }
  for (const Skipped& file : vault.index.skipped()) sum += hash64(file.path);
  return sum;
}

class LinkResolver {
 public:
  LinkResolver(std::shared_ptr<const Snapshot> of, const QueriedVault& vault)
      : links_{std::move(of), vault.names()}, before_(vault.cache.last<ResolvedLinks>()) {
    links_.names_digest = digest_of(*links_.names, vault, snapshot_.conventions().logseq);
    links_.out.resize(snapshot_.note_slots());
    links_.into.resize(snapshot_.note_slots());
    numbers_.reserve(snapshot_.note_slots());
    for (std::uint32_t note = 0; note < snapshot_.note_slots(); ++note) {
      if (snapshot_.is_live(note)) numbers_.emplace(snapshot_.path(note), note);
    }
    if (before_ && before_->names_digest != links_.names_digest) before_.reset();
    if (!before_) return;
    links_.names = before_->names;  // Its entries point into them.
    links_.entries.reserve(before_->entries.size());
    for (std::uint32_t note = 0; note < before_->snapshot->note_slots(); ++note) {
      renumbered_.push_back(number_of(before_->snapshot->path(note)));
    }
  }

  ResolvedLinks all(const std::stop_token& stop) && {
    for (const Snapshot::Part& part : snapshot_.parts()) {
      check_stop(stop);
      links_.part_starts.push_back(links_.entries.size());
      if (!take_over(part)) resolve(part);
    }
    links_.part_starts.push_back(links_.entries.size());
    return std::move(links_);
  }

 private:
  std::uint32_t number_of(std::string_view path) const {
    const auto found = numbers_.find(path);
    return found == numbers_.end() ? kNoNote : found->second;
  }

  void add(const ResolvedLinks::Entry& link) {
    links_.out[link.from].push_back(links_.entries.size());
    if (link.to != kNoNote) links_.into[link.to].push_back(links_.entries.size());
    links_.entries.push_back(link);
  }

  bool take_over(const Snapshot::Part& part) {
    if (!before_) return false;
    const auto& parts = before_->snapshot->parts();
    const auto same = std::ranges::find(parts, part.id, &Snapshot::Part::id);
    // A query that began earlier may still see notes that were dead by then.
    if (same == parts.end() || same->live_notes < part.live_notes) return false;
    const std::size_t place = same - parts.begin();
    for (auto at = before_->part_starts[place]; at < before_->part_starts[place + 1]; ++at) {
      ResolvedLinks::Entry link = before_->entries[at];
      link.from = link.from - same->first_note + part.first_note;
      if (!snapshot_.is_live(link.from)) continue;
      if (link.to != kNoNote) link.to = renumbered_[link.to];
      link.target = target_of_key(part.segment.key(link.term));
      add(link);
    }
    return true;
  }

  void resolve(const Snapshot::Part& part) {
    for (auto [term, last] = part.segment.terms_starting({&kLinkMark, 1}); term < last; ++term) {
      ResolvedLinks::Entry link{kNoNote, 0, target_of_key(part.segment.key(term)), nullptr, term};
      const bool same_from_anywhere = link.target.starts_with('/') && link.target.rfind('/') > 0;
      for (Postings postings = part.segment.postings(term); postings.next();) {
        const auto note = part.first_note + part.segment.passages()[postings.passage()].note;
        if (!snapshot_.is_live(note) || note == link.from) continue;
        if (link.from == kNoNote || !same_from_anywhere) {
          link.file = links_.names->resolve(snapshot_.path(note), link.target);
          link.to = link.file == nullptr ? kNoNote : number_of(link.file->path);
        }
        link.from = note;
        add(link);
      }
    }
  }

  ResolvedLinks links_;
  const Snapshot& snapshot_ = *links_.snapshot;
  std::shared_ptr<const ResolvedLinks> before_;
  std::unordered_map<std::string_view, std::uint32_t> numbers_;
  std::vector<std::uint32_t> renumbered_;  // By the numbers of `before_`.
};

}  // namespace

ResolvedLinks resolve_links(std::shared_ptr<const Snapshot> snapshot, const QueriedVault& vault) {
  return LinkResolver(std::move(snapshot), vault).all(vault.stop);
}

}  // namespace ibid::queries
