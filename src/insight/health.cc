#include "insight/health.h"

#include <algorithm>
#include <unordered_map>

#include "index/link_terms.h"

namespace ibid {
namespace {

// Code, tables and PDF files cannot be expected to link anywhere.
bool may_be_orphan(std::string_view path) {
  const auto format = format_of(path);
  return format == Format::markdown || format == Format::org || format == Format::html;
}

class LinkCensus {
 public:
  LinkCensus(const Snapshot& snapshot, const NoteNames& names,
             const std::function<bool(std::string_view)>& closed)
      : snapshot_(snapshot),
        names_(names),
        closed_(closed),
        listed_(snapshot.note_slots()),
        linked_(snapshot.note_slots()) {
    for (std::uint32_t note = 0; note < snapshot.note_slots(); ++note) {
      if (!snapshot.is_live(note) || (closed && closed(snapshot.path(note)))) continue;
      listed_[note] = true;
      numbers_.emplace(snapshot.path(note), note);
    }
  }

  void add(const Snapshot::Part& part, std::uint32_t term) {
    const std::string_view target = target_of_key(part.segment.key(term));
    if (target.contains("{{") || target.contains("<%")) return;  // A template fills it in.
    // A path from the vault's root leads to one file, or to one of several that share its ending.
    const bool same_from_anywhere = target.starts_with('/') && target.rfind('/') > 0;
    std::optional<const NoteEntry*> file;
    const std::size_t first_broken = found_.broken.size();
    for (Postings postings = part.segment.postings(term); postings.next();) {
      const std::uint32_t note = part.first_note + part.segment.passages()[postings.passage()].note;
      if (!listed_[note]) continue;
      if (!file || !same_from_anywhere) file = leads_to(note, target);
      if (*file != nullptr) {
        join(note, **file);
      } else if (found_.broken.size() > first_broken && found_.broken.back().note == note) {
        found_.broken.back().count += postings.count();
      } else {
        found_.broken.push_back({note, std::string(target), postings.count()});
      }
    }
  }

  LinkHealth finish() && {
    // In Logseq a page needs no file: linking to it is how it is made.
    if (snapshot_.conventions().logseq) {
      std::erase_if(found_.broken, [](const BrokenLink& link) {
        return !link.target.starts_with("./") && !link.target.starts_with("../");
      });
    }
    for (const auto& [path, note] : numbers_) {
      if (!linked_[note] && may_be_orphan(path)) found_.orphans.push_back(note);
    }
    std::ranges::sort(found_.orphans, {}, [&](std::uint32_t note) { return snapshot_.path(note); });
    std::ranges::sort(found_.broken, {}, [&](const BrokenLink& link) {
      return std::pair(snapshot_.path(link.note), std::string_view(link.target));
    });
    return std::move(found_);
  }

 private:
  const NoteEntry* leads_to(std::uint32_t note, std::string_view target) const {
    const NoteEntry* file = names_.resolve(snapshot_.path(note), target);
    return file != nullptr && closed_ && closed_(file->path) ? &hidden_ : file;
  }

  void join(std::uint32_t note, const NoteEntry& file) {
    const auto other = numbers_.find(file.path);
    if (other == numbers_.end() || other->second == note) return;
    linked_[note] = linked_[other->second] = true;
  }

  const Snapshot& snapshot_;
  const NoteNames& names_;
  const std::function<bool(std::string_view)>& closed_;
  const NoteEntry hidden_;
  std::vector<bool> listed_;
  std::vector<bool> linked_;
  std::unordered_map<std::string_view, std::uint32_t> numbers_;
  LinkHealth found_;
};

}  // namespace

LinkHealth link_health(const Snapshot& snapshot, const NoteNames& names,
                       const std::function<bool(std::string_view path)>& closed) {
  LinkCensus census(snapshot, names, closed);
  for (const Snapshot::Part& part : snapshot.parts()) {
    const auto [first, last] = part.segment.terms_starting({&kLinkMark, 1});
    for (std::uint32_t term = first; term < last; ++term) census.add(part, term);
  }
  return std::move(census).finish();
}

Range range_of(const BrokenLink& broken, const Document& note) {
  const auto link = std::ranges::find(note.links, broken.target, &Link::target);
  return link == note.links.end() ? Range{} : link->range;
}

}  // namespace ibid
