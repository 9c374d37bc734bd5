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

std::set<std::string> kinds_of_person(const std::vector<NoteType>& types) {
  std::multimap<std::string, std::string> children;
  for (const NoteType& type : types) children.emplace(key_of(type.parent), key_of(type.name));
  std::set<std::string> kinds;
  for (std::vector<std::string> next = {"person"}; !next.empty();) {
    const std::string kind = std::move(next.back());
    next.pop_back();
    if (!kinds.insert(kind).second) continue;
    for (auto [child, end] = children.equal_range(kind); child != end; ++child) {
      next.push_back(child->second);
    }
  }
  return kinds;
}

}  // namespace

// People, found by any of their spellings.
class Ontology::Roster {
 public:
  std::vector<Person> people;

  std::size_t add(std::string_view name, std::string_view path = {}) {
    if (name.starts_with('@')) name.remove_prefix(1);
    people.push_back({.name = std::string(name), .path = std::string(path)});
    spell(people.size() - 1, name);
    if (name.contains(' '))
      by_first_name_[key_of(name.substr(0, name.find(' ')))].insert(people.size() - 1);
    return people.size() - 1;
  }

  void spell(std::size_t person, std::string_view spelling) {
    if (spelling.starts_with('@')) spelling.remove_prefix(1);
    if (spelling.empty() || !spelled_.emplace(person, fold(spelling)).second) return;
    people[person].spellings.emplace_back(spelling);
    by_spelling_[key_of(spelling)].insert(person);
  }

  // Those who are spelled so; failing that, those who have it as their first name.
  const std::set<std::size_t>& named(std::string_view name) const {
    static const std::set<std::size_t> nobody;
    const std::string key = key_of(name);
    for (const auto* names : {&by_spelling_, &by_first_name_}) {
      if (const auto found = names->find(key); found != names->end()) return found->second;
    }
    return nobody;
  }

  // The one person of this name, who is added if unknown. Nothing if there are several.
  std::optional<std::size_t> identify(std::string_view name) {
    const std::set<std::size_t>& candidates = named(name);
    if (candidates.size() > 1) return std::nullopt;
    const std::size_t person = candidates.empty() ? add(name) : *candidates.begin();
    spell(person, name);
    return person;
  }

 private:
  std::map<std::string, std::set<std::size_t>> by_spelling_;
  std::map<std::string, std::set<std::size_t>> by_first_name_;
  std::set<std::pair<std::size_t, std::string>> spelled_;
};

void Ontology::add(std::string_view path, std::string_view title, const Fact& fact) {
  if (fact.kind == FactKind::tag) return;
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

Ontology::Roster Ontology::roster() const {
  Roster roster;
  const std::set<std::string> kinds = kinds_of_person(note_types());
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
    if (person && counted.emplace(*person, path).second) ++roster.people[*person].mentions;
  });
  return roster;
}

std::vector<Person> Ontology::people() const {
  std::vector<Person> people = roster().people;
  std::ranges::stable_sort(people, std::greater(), &Person::mentions);
  return people;
}

std::vector<std::string> Ontology::spellings_of(std::string_view name) const {
  const Roster everyone = roster();
  const std::set<std::size_t>& candidates = everyone.named(name);
  if (candidates.size() != 1) return {};
  return everyone.people[*candidates.begin()].spellings;
}

}  // namespace ibid
