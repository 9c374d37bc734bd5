#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "edits/links_spelling.h"
#include "retrieval/names.h"

namespace ibid {

// Paths before and after. A folder is listed as well as each file that goes with it.
using Moves = std::map<std::string, std::string, std::less<>>;

// Where the path is afterwards, by its own move or that of a folder around it.
std::string path_after(const Moves& moves, std::string_view path);

// Keeps links leading where they did while files move. A link keeps its style, and changes only if
// it would lead elsewhere, nowhere or to either of two files, or stop being the true relative path
// that other programs need. Not safe on many threads.
class LinkMender {
 public:
  struct Vault {
    std::vector<NoteEntry> files;      // Notes and attachments, before the moves.
    std::vector<std::string> ignored;  // Only a link that finds no other file leads to these.
    // By new path, of the notes whose title changes with their name.
    std::map<std::string, std::string> new_titles;
    Conventions conventions;
    // Whether a model may know of the file. A note that it reads is never told where another is.
    std::function<bool(const std::string&)> is_open = [](const std::string&) { return true; };
  };
  struct Mended {
    std::string text;
    std::size_t links = 0;  // How many changed.
  };

  LinkMender(Vault vault, Moves moves);
  ~LinkMender();

  // A link of a note that stays can change only if it ends in one of these.
  const std::set<std::string>& names_at_stake() const { return names_at_stake_; }
  // Cheaper than reading the file as a note. False only if none of its links ends in such a name.
  bool may_concern(std::string_view bytes) const;

  // `document` is at its path before the moves. Nothing if a new name cannot be written in its
  // links, as one with "#" cannot in a wikilink.
  std::optional<Mended> mend(const Document& document);

 private:
  struct View;

  std::string moved(const std::string& file) const;
  bool would_reveal(const std::string& from, const std::string& target,
                    const std::string& file) const;
  View& view(bool with_ignored);
  std::vector<std::string> targets_for(const std::string& from, const WrittenLink& link,
                                       const std::string& was) const;
  // The link's own if it may stay; nothing if no target would do.
  std::optional<std::string> target_after(const std::string& from, const WrittenLink& link);
  std::string outside_target_after(const std::string& from, const WrittenLink& link) const;

  Vault vault_;
  Moves moves_;
  std::set<std::string> names_at_stake_;
  std::set<std::string> needles_;
  std::array<std::unique_ptr<View>, 2> views_;
};

}  // namespace ibid
