#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "document/dates/tokens.h"
#include "retrieval/filters/facets.h"
#include "retrieval/filters/narrowing.h"

// Finds what may be filters in a question. Whether they leave enough is for narrow() to say.
namespace ibid {

// Tokens of the question, from `first` up to `last`.
struct Phrase {
  int first = 0;
  int last = 0;
};

struct Filter {
  enum class Certainty : std::uint8_t { guess, likely, certain };

  FilterLabel::Kind kind = FilterLabel::Kind::tag;
  std::string label;
  Phrase phrase;
  Certainty certainty = Certainty::guess;
  bool reported = false;     // The user meant it, so is told if it is dropped.
  bool alternative = false;  // With another of its kind it means either, not both.
  bool enumerates = false;   // All its notes are asked for, whatever else the question says.
  bool negated = false;
  bool of_tasks = false;  // Its places are tasks, which must pass the other filters one by one.
  NoteMask notes;
  std::optional<NoteMask> loosely;  // More notes to search, though not to list.
  // The note that a link filter names. It passes if there is no other filter, or whatever the
  // others say if the links are written in it.
  std::vector<std::uint32_t> named;
  bool named_has_links = false;
  std::function<std::vector<Range>(const Document&)> places;  // May be null.
};

class FilterReader {
 public:
  FilterReader(Index& index, const Snapshot& snapshot, const Tokens& question, Date today);

  // In the order of the question.
  std::vector<Filter> filters;
  // Of the people whom it names.
  std::vector<Term> other_spellings;

 private:
  struct Name {
    Phrase phrase;
    std::vector<std::uint32_t> notes;
  };
  struct LinkWording;

  // In filter_reader.cc.
  void pass_over_code();
  void read_tag(int at);
  void read_handle(int at);
  void read_plain_name(int at);
  void read_date(const WrittenRange& written, Date today);
  NoteMask notes_about(const Person& person) const;
  // A quick look that spares most questions the roster.
  bool may_be_a_person(int at) const;
  bool is_free(Phrase phrase) const;
  // "What does #card do?" is about the tag, which its manual may only show as code.
  bool is_spoken_of(Phrase phrase) const;
  // Whether it is only part of the name of a note, as in "Q4 planning".
  bool is_in_a_name(Phrase phrase);
  const std::vector<Name>& names();
  // The token after the run that starts here, such as "work/on-call".
  int end_of_joined(int at, std::string_view joiners) const;
  bool wants_list() const;
  bool is_personal() const;
  void add(Filter filter);

  // In ontology_filters.cc.
  void read_tasks(Date today);
  void read_type(int at);
  NoteMask notes_of_type(std::string_view type) const;
  void read_property(int at);
  bool read_comparison(Filter& filter, std::string_view name, int at) const;

  // In link_filters.cc.
  void read_link(int at);
  std::vector<LinkWording> link_wordings(int at) const;
  std::optional<Name> name_after(int at, const std::vector<LinkWording>& wordings);
  std::optional<Name> name_before(int at);
  std::vector<std::uint32_t> notes_called(Phrase phrase);

  Index& index_;
  const Snapshot& snapshot_;
  const Tokens& in_;
  const Ontology declared_;
  const std::vector<LinkType> declared_links_;
  std::vector<bool> used_;
  std::optional<std::vector<Name>> names_;
};

}  // namespace ibid
