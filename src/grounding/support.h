#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ibid {

// Holds a sentence of an answer against the sources, by their words alone.
class Support {
 public:
  // Each source as the model saw it: a line with its title and date, then its text.
  explicit Support(std::span<const std::string> sources);

  // The source in which one sentence, with the title, has nearly all this one's words, all its
  // numbers, and its "not" if it has one or none if it has none.
  std::optional<std::size_t> source_of(std::string_view sentence) const;

  // Whether the sentence has a number that none of these sources has, or few of their words.
  bool strays_from(std::string_view sentence, std::span<const std::size_t> cited) const;
  bool has_unknown_number(std::string_view sentence) const;

 private:
  struct Gist {
    std::set<std::string> stems;
    std::set<std::string> numbers;
    bool negates = false;
  };
  struct Source {
    Gist whole;
    std::vector<Gist> sentences;
  };

  static Gist gist_of(std::string_view text);

  std::vector<Source> sources_;
};

}  // namespace ibid
