#include "document/ontology.h"

#include <set>

#include "base/text.h"
#include "document/scanning.h"

namespace ibid {
namespace {

// The same for "Jane Doe", "@jane.doe" and "JaneDoe", and for "reports to" and "reports_to".
std::string key_of(std::string_view name) {
  std::string key = fold(name);
  std::erase_if(key, [](char c) { return std::string_view(" @._-").contains(c); });
  return key;
}

// The entry for a name, which keeps the spelling that came first.
template <typename Entry>
Entry& entry_for(std::map<std::string, Entry>& entries, const std::string& name) {
  return entries.try_emplace(key_of(name), Entry{.name = name}).first->second;
}

template <typename Entry>
std::vector<Entry> most_used_first(const std::map<std::string, Entry>& entries,
                                   std::size_t Entry::* uses) {
  std::vector<Entry> list;
  list.reserve(entries.size());
  for (const auto& [key, entry] : entries) list.push_back(entry);
  std::ranges::stable_sort(list, std::greater(), uses);
  return list;
}

}  // namespace

std::size_t Roster::add(std::string_view name, std::string_view path) {
  if (name.starts_with('@')) name.remove_prefix(1);
  const std::size_t person = people_.size();
  people_.push_back({.name = std::string(name), .path = std::string(path)});
  spell(person, name);
  if (name.contains(' ')) by_first_name_[key_of(name.substr(0, name.find(' ')))].insert(person);
  return person;
}

void Roster::spell(std::size_t person, std::string_view spelling) {
  if (spelling.starts_with('@')) spelling.remove_prefix(1);
  if (spelling.empty() || !spelled_.emplace(person, fold(spelling)).second) return;
  people_[person].spellings.emplace_back(spelling);
  by_spelling_[key_of(spelling)].insert(person);
}

const std::set<std::size_t>& Roster::named(std::string_view name) const {
  static const std::set<std::size_t> nobody;
  const std::string key = key_of(name);
  for (const auto* names : {&by_spelling_, &by_first_name_}) {
    if (const auto found = names->find(key); found != names->end()) return found->second;
  }
  return nobody;
}

std::optional<std::size_t> Roster::identify(std::string_view name) {
  const std::set<std::size_t>& candidates = named(name);
  if (candidates.size() > 1) return std::nullopt;
  const std::size_t person = candidates.empty() ? add(name) : *candidates.begin();
  spell(person, name);
  return person;
}

const Person* Roster::find(std::string_view name) const {
  const std::set<std::size_t>& candidates = named(name);
  return candidates.size() == 1 ? &people_[*candidates.begin()] : nullptr;
}

void Ontology::add(std::string_view path, std::string_view title, const Fact& fact) {
  Note& note = notes_[std::string(path)];
  note.title = title;
  note.facts.insert(fact);
}

template <typename Visit>
void Ontology::each(FactKind kind, const Visit& visit) const {
  for (const auto& [path, note] : notes_) {
    for (const Fact& fact : note.facts) {
      if (fact.kind == kind) visit(fact, path);
    }
  }
}

std::vector<NoteType> Ontology::note_types() const {
  std::map<std::string, NoteType> types;
  each(FactKind::declared_type, [&](const Fact& fact, const std::string&) {
    NoteType& type = entry_for(types, fact.name);
    if (!fact.value.empty()) type.parent = fact.value;
  });
  each(FactKind::type,
       [&](const Fact& fact, const std::string&) { ++entry_for(types, fact.name).notes; });
  return most_used_first(types, &NoteType::notes);
}

std::vector<LinkType> Ontology::link_types() const {
  std::map<std::string, LinkType> types;
  each(FactKind::declared_link, [&](const Fact& fact, const std::string&) {
    LinkType& type = entry_for(types, fact.name);
    if (fact.value.empty()) return;
    type.inverse = fact.value;
    entry_for(types, fact.value).inverse = fact.name;
  });
  each(FactKind::link,
       [&](const Fact& fact, const std::string&) { ++entry_for(types, fact.name).links; });
  return most_used_first(types, &LinkType::links);
}

std::vector<std::string> Ontology::kinds_of(std::string_view type) const {
  std::multimap<std::string, std::string> children;
  each(FactKind::declared_type, [&](const Fact& fact, const std::string&) {
    children.emplace(key_of(fact.value), fact.name);
  });
  std::vector<std::string> kinds = {std::string(type)};
  for (std::size_t next = 0; next < kinds.size(); ++next) {
    // Each is taken out, so that a circle ends.
    const auto [first, last] = children.equal_range(key_of(kinds[next]));
    for (auto child = first; child != last; ++child) kinds.push_back(child->second);
    children.erase(first, last);
  }
  return kinds;
}

Roster Ontology::roster() const {
  Roster roster;
  std::set<std::string> kinds;
  for (const std::string& kind : kinds_of("person")) kinds.insert(key_of(kind));
  for (const auto& [path, note] : notes_) {
    const bool about_person = std::ranges::any_of(note.facts, [&](const Fact& fact) {
      return fact.kind == FactKind::person_note ||
             (fact.kind == FactKind::type && kinds.contains(key_of(fact.name)));
    });
    if (!about_person) continue;
    const std::size_t person = roster.add(note.title, path);
    roster.spell(person, without_extension(file_name(path)));
    for (const Fact& fact : note.facts) {
      if (fact.kind == FactKind::alias || fact.kind == FactKind::handle)
        roster.spell(person, fact.name);
    }
  }
  each(FactKind::declared_person, [&](const Fact& fact, const std::string&) {
    if (const auto person = roster.identify(fact.name)) roster.spell(*person, fact.value);
  });
  // Full names first, so that a first name finds its owner whichever note comes first.
  each(FactKind::person, [&](const Fact& fact, const std::string&) {
    if (fact.name.contains(' ')) roster.identify(fact.name);
  });
  std::set<std::pair<std::size_t, std::string_view>> counted;
  each(FactKind::person, [&](const Fact& fact, const std::string& path) {
    const auto person = roster.identify(fact.name);
    if (person && counted.emplace(*person, path).second) ++roster.people_[*person].mentions;
  });
  return roster;
}

std::vector<Person> Ontology::people() const {
  std::vector<Person> people = roster().people();
  std::ranges::stable_sort(people, std::greater(), &Person::mentions);
  return people;
}

}  // namespace ibid
