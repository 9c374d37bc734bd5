#include "retrieval/filters/typed_links.h"

#include <map>
#include <set>

#include "base/text.h"
#include "index/fact_terms.h"
#include "retrieval/ranking/written_names.h"

namespace ibid {
namespace {

bool same_type(std::string_view a, std::string_view b) {
  return facts_start(FactKind::link, a) == facts_start(FactKind::link, b);
}

void add_targets(const Snapshot& snapshot, const Document& document, std::string_view type,
                 std::set<std::uint32_t>& found) {
  for (const Fact& fact : facts_of(document)) {
    if (fact.kind != FactKind::link || !same_type(fact.name, type)) continue;
    if (const auto target = linked_note(snapshot, document.path, fact.value)) found.insert(*target);
  }
}

void add_sources(const Snapshot& snapshot, std::uint32_t note, const Document& document,
                 std::string_view type, std::set<std::uint32_t>& found) {
  std::set<std::string> starts = {facts_start(FactKind::link, type, document.path),
                                  facts_start(FactKind::link, type, document.title)};
  for (const std::string& alias : document.aliases) {
    starts.insert(facts_start(FactKind::link, type, alias));
  }
  for (const std::string& start : starts) {
    each_fact(snapshot, start, [&](const StoredFact& link) {
      // Where a name leads depends on the folder alone, and notes come folder by folder.
      std::optional<std::string_view> folder;
      bool leads_here = false;
      link.each_note([&](std::uint32_t source) {
        const std::string_view path = snapshot.path(source);
        if (const auto own = path.substr(0, path.rfind('/') + 1); folder != own) {
          folder = own;
          leads_here = linked_note(snapshot, path, link.value) == note;
        }
        if (leads_here) found.insert(source);
      });
    });
  }
}

}  // namespace

std::vector<std::uint32_t> linked_by(const Snapshot& snapshot, std::uint32_t note,
                                     const LinkType& type, Way way) {
  const auto read = snapshot.read(note);
  const std::string& forwards = way == Way::outgoing ? type.name : type.inverse;
  const std::string& backwards = way == Way::outgoing ? type.inverse : type.name;
  std::set<std::uint32_t> found;
  if (!forwards.empty()) add_targets(snapshot, read->document, forwards, found);
  if (!backwards.empty()) add_sources(snapshot, note, read->document, backwards, found);
  found.erase(note);
  return {found.begin(), found.end()};
}

std::vector<Connection> connections_among(const Snapshot& snapshot, const std::string& vault,
                                          std::span<const std::shared_ptr<const Note>> notes,
                                          std::size_t limit) {
  std::map<std::string_view, std::shared_ptr<const Note>> by_path;
  for (const auto& note : notes) by_path.emplace(note->path, note);
  if (by_path.size() < 2) return {};
  std::map<std::string, std::string> inverses;
  for (const LinkType& type : declarations_of(snapshot).link_types()) {
    inverses.emplace(facts_start(FactKind::link, type.name),
                     facts_start(FactKind::link, type.inverse));
  }
  std::vector<Connection> connections;
  std::set<std::string_view> read;
  std::set<std::tuple<const Note*, std::string, const Note*>> said;
  for (const auto& note : notes) {
    if (!read.insert(note->path).second || is_saved_answer(note->document)) continue;
    const auto& from = by_path.at(note->path);
    for (const Fact& fact : facts_of(from->document)) {
      if (fact.kind != FactKind::link) continue;
      const auto target = linked_note(snapshot, from->path, fact.value);
      const auto to = target ? by_path.find(snapshot.path(*target)) : by_path.end();
      if (to == by_path.end() || to->second == from) continue;
      const std::string type = facts_start(FactKind::link, fact.name);
      if (!said.emplace(from.get(), type, to->second.get()).second) continue;
      said.emplace(to->second.get(), inverses[type], from.get());
      if (connections.size() == limit) return connections;
      connections.push_back({vault, from, fact.name, to->second});
    }
  }
  return connections;
}

std::string in_words(std::string_view property) {
  std::string words;
  char last = 0;
  for (const char c : property) {
    if (is_upper(c) && is_lower(last)) words += ' ';
    words += c == '_' || c == '-' ? ' ' : to_lower(c);
    last = c;
  }
  return words;
}

}  // namespace ibid
