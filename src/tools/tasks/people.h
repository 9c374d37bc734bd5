#pragma once

#include <functional>
#include <string>
#include <vector>

#include "document/ontology.h"

namespace ibid {

// The people of a task, held against those of the vault.
class TaskPeople {
 public:
  // The roster must outlive it. A person whose note `is_closed` counts as unknown.
  TaskPeople(const Roster& roster, std::function<bool(std::string_view path)> is_closed)
      : roster_(roster), is_closed_(std::move(is_closed)) {}

  // Null for somebody new.
  const Person* known(std::string_view name) const;
  // The known people of whose name this may be a slip, or the first name.
  std::vector<std::string> like(std::string_view name) const;
  std::vector<std::string> names(std::size_t limit) const;

  // Those written with "@", which is taken out of the words.
  static std::vector<std::string> take_marked(std::string& words);
  // Known people, and whoever is to be called, asked or the like.
  std::vector<std::string> named_in(std::string_view words) const;
  // Each person once.
  std::vector<std::string> distinct(const std::vector<std::string>& names) const;

  // The words with a mention of each person, in place of the name or a slip of it, or else after
  // them.
  std::string mentioning(std::string words, const std::vector<std::string>& names,
                         bool as_links) const;

 private:
  bool is_open(const Person& person) const;
  std::string mention_of(std::string_view name, bool as_link) const;

  const Roster& roster_;
  std::function<bool(std::string_view)> is_closed_;
};

}  // namespace ibid
