#include "retrieval/links.h"

#include <map>
#include <set>

#include "index/link_terms.h"

namespace ibid {
namespace {

struct Linker {
  std::uint32_t note = 0;
  std::size_t links = 0;
  std::set<std::string_view> targets;  // Those of its targets that lead to the file.
};

std::map<std::string_view, Linker> linkers_to(const Snapshot& snapshot, const NoteNames& names,
                                              std::string_view path) {
  std::set<std::string> key_starts;
  for (const std::string& name : names.link_names(path)) key_starts.insert(link_key_start(name));
  std::map<std::string_view, Linker> linkers;
  const auto read_term = [&](const Snapshot::Part& part, std::uint32_t term) {
    const std::string_view target = target_of_key(part.segment.key(term));
    for (Postings postings = part.segment.postings(term); postings.next();) {
      const std::uint32_t note = part.first_note + part.segment.passages()[postings.passage()].note;
      const std::string_view from = snapshot.path(note);
      if (!snapshot.is_live(note) || from == path) continue;
      const NoteEntry* file = names.resolve(from, target);
      if (file == nullptr || file->path != path) continue;
      Linker& linker = linkers[from];
      linker.note = note;
      linker.links += postings.count();
      linker.targets.insert(target);
    }
  };
  for (const Snapshot::Part& part : snapshot.parts()) {
    for (const std::string& start : key_starts) {
      const auto [first, last] = part.segment.terms_starting(start);
      for (std::uint32_t term = first; term < last; ++term) read_term(part, term);
    }
  }
  return linkers;
}

}  // namespace

Backlinks find_backlinks(const std::string& vault, const Snapshot& snapshot, const NoteNames& names,
                         std::string_view path, std::size_t limit) {
  Backlinks found;
  for (const auto& [from, linker] : linkers_to(snapshot, names, path)) {
    if (found.blocks.size() >= limit) {
      found.total += linker.links;
      continue;
    }
    const auto note = snapshot.read(linker.note);
    Range last;
    for (const Link& link : note->document.links) {
      if (link.external || !linker.targets.contains(link.target)) continue;
      const auto blocks = overlapping(note->document.blocks, link.range);
      const Range range = blocks.empty() ? link.range : blocks.front().range;
      if (std::exchange(last, range) == range) continue;
      ++found.total;
      if (found.blocks.size() < limit) found.blocks.push_back(span_at(vault, note, range));
    }
  }
  return found;
}

}  // namespace ibid
