#include "insight/graph/note_links.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "index/link_terms.h"

namespace ibid {
namespace {

template <typename Item>
std::vector<Item> sorted_once(std::vector<Item> items) {
  std::ranges::sort(items);
  items.erase(std::ranges::unique(items).begin(), items.end());
  return items;
}

}  // namespace

NoteLinks::NoteLinks(const Snapshot& snapshot, const NoteNames& names, ClosedPaths closed)
    : snapshot_(snapshot),
      names_(names),
      closed_(std::move(closed)),
      entries_(snapshot.note_slots()) {
  numbers_.reserve(snapshot.totals().notes);
  for (std::uint32_t note = 0; note < snapshot.note_slots(); ++note) {
    if (snapshot.is_live(note)) numbers_.emplace(snapshot.path(note), note);
  }
  for (const NoteEntry& entry : names.notes()) {
    const auto known = numbers_.find(entry.path);
    if (known != numbers_.end()) entries_[known->second] = &entry;
  }
}

bool NoteLinks::is_open(std::uint32_t note) const {
  return entries_[note] != nullptr && !(closed_ && closed_(entries_[note]->path));
}

std::optional<std::uint32_t> NoteLinks::find(std::string_view path) const {
  const auto known = numbers_.find(path);
  if (known == numbers_.end() || !is_open(known->second)) return std::nullopt;
  return known->second;
}

std::uint32_t NoteLinks::named(std::string_view name) const {
  if (const auto note = find(name)) return *note;
  const NoteEntry* file = names_.resolve("", name);
  if (const auto note = file != nullptr ? find(file->path) : std::nullopt) return *note;
  fail(Fault::not_found, "there is no note {}", name);
}

std::vector<std::uint32_t> NoteLinks::notes() const {
  std::vector<std::uint32_t> open;
  for (std::uint32_t note = 0; note < entries_.size(); ++note) {
    if (is_open(note)) open.push_back(note);
  }
  std::ranges::sort(open, {},
                    [&](std::uint32_t note) -> const std::string& { return entry(note).path; });
  return open;
}

std::optional<std::uint32_t> NoteLinks::target_of(std::uint32_t from,
                                                  std::string_view target) const {
  const NoteEntry* file = names_.resolve(entry(from).path, target);
  const auto to = file != nullptr ? find(file->path) : std::nullopt;
  return to == from ? std::nullopt : to;
}

void NoteLinks::each_link(std::string_view key_start,
                          const std::function<bool(NoteLink)>& visit) const {
  for (const Snapshot::Part& part : snapshot_.parts()) {
    const auto [first, last] = part.segment.terms_starting(key_start);
    for (std::uint32_t term = first; term < last; ++term) {
      const std::string_view target = target_of_key(part.segment.key(term));
      std::optional<std::uint32_t> before;
      for (Postings postings = part.segment.postings(term); postings.next();) {
        const auto from = part.first_note + part.segment.passages()[postings.passage()].note;
        if (std::exchange(before, from) == from || !is_open(from)) continue;
        const auto to = target_of(from, target);
        if (to && !visit({from, *to})) return;
      }
    }
  }
}

std::vector<NoteLink> NoteLinks::all() const {
  std::vector<NoteLink> links;
  each_link({&kLinkMark, 1}, [&](NoteLink link) {
    links.push_back(link);
    return true;
  });
  return sorted_once(std::move(links));
}

std::vector<std::uint32_t> NoteLinks::from(std::uint32_t note) const {
  const auto read = snapshot_.read(note);
  std::vector<std::uint32_t> targets;
  for (const Link& link : read->document.links) {
    if (link.external) continue;
    if (const auto to = target_of(note, link.target)) targets.push_back(*to);
  }
  return sorted_once(std::move(targets));
}

std::vector<std::uint32_t> NoteLinks::to(std::uint32_t note, std::size_t most) const {
  std::set<std::string> key_starts;
  for (const std::string& name : names_.link_names(entry(note).path)) {
    key_starts.insert(link_key_start(name));
  }
  std::vector<std::uint32_t> linkers;
  for (const std::string& start : key_starts) {
    each_link(start, [&](NoteLink link) {
      if (link.to == note && linkers.size() < most) linkers.push_back(link.from);
      return linkers.size() < most;
    });
  }
  return sorted_once(std::move(linkers));
}

}  // namespace ibid
