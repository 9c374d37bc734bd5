#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "document/document.h"

namespace ibid {

// The numbers are stored in indexes.
enum class FactKind {
  type = 0,    // The note is a `name`.
  alias = 1,   // The note is also called `name`.
  tag = 2,     // It has the tag `name`.
  person = 3,  // It mentions the person `name`.
  link = 4,    // Its property `name` links to `value`.
  handle = 5,  // The note's subject goes by @`name`.
  // What an ontology note declares. `value` may be empty.
  declared_type = 6,    // The note type `name`, a kind of `value`.
  declared_link = 7,    // The link type `name`, whose inverse is `value`.
  declared_person = 8,  // The person `name`, also spelled `value`.
  person_note = 9,      // The note is about the person `name`, by its type, folder or tag.
  date = 10,            // It mentions the day `name`. `value` is kOwnDate if that is its date.
  property = 11,        // Its property `name` has the short text `value`.
};

inline constexpr std::string_view kOwnDate = "own";

struct Fact {
  FactKind kind = FactKind::type;
  std::string name;
  std::string value;

  auto operator<=>(const Fact&) const = default;
};

// What the note adds to the knowledge of the whole vault, each fact once.
std::vector<Fact> facts_of(const Document& document);

struct NoteType {
  std::string name;
  std::string parent;     // Empty unless declared.
  std::size_t notes = 0;  // Of exactly this type.
};

struct LinkType {
  std::string name;
  std::string inverse;  // Empty unless declared, in either direction.
  std::size_t links = 0;
};

struct Person {
  std::string name;
  std::string path;                    // Of the person's own note, if there is one.
  std::vector<std::string> spellings;  // The name first. Handles come without their "@".
  std::size_t mentions = 0;            // Notes that mention any of the spellings.
};

// A vault's people, found by any of their spellings.
class Roster {
 public:
  const std::vector<Person>& people() const { return people_; }
  // The one person who goes by this name, first name or @handle. Null if nobody does, or several.
  const Person* find(std::string_view name) const;

 private:
  friend class Ontology;

  std::size_t add(std::string_view name, std::string_view path = {});
  void spell(std::size_t person, std::string_view spelling);
  // Those who are spelled so; failing that, those who have it as their first name.
  const std::set<std::size_t>& named(std::string_view name) const;
  // The one person of this name, who is added if unknown. Nothing if there are several.
  std::optional<std::size_t> identify(std::string_view name);

  std::vector<Person> people_;
  std::map<std::string, std::set<std::size_t>> by_spelling_;
  std::map<std::string, std::set<std::size_t>> by_first_name_;
  std::set<std::pair<std::size_t, std::string>> spelled_;
};

// The kinds of notes and links in a vault, and its people. Names match whatever their case and
// accents. Facts may be added in any order; every answer is worked out from all of them, and lists
// come most used first.
class Ontology {
 public:
  void add(std::string_view path, std::string_view title, const Fact& fact);

  std::vector<NoteType> note_types() const;
  std::vector<LinkType> link_types() const;
  std::vector<Person> people() const;
  Roster roster() const;

  // The type, and all that are declared to be kinds of it.
  std::vector<std::string> kinds_of(std::string_view type) const;

 private:
  struct Note {
    std::string title;
    std::set<Fact> facts;
  };

  template <typename Visit>
  void each(FactKind kind, const Visit& visit) const;

  std::map<std::string, Note> notes_;
};

}  // namespace ibid
