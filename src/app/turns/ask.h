#pragma once

#include <optional>
#include <string>
#include <vector>

#include "store/conversations.h"

namespace ibid {

// What is not given is, in a rerun, as it was in the turn that is replaced, except that the open
// note is read from its file.
struct Ask {
  struct Open {
    NoteRef note;
    std::optional<std::string> unsaved;
    std::string selection;
  };

  std::optional<std::string> question;
  std::optional<Scope> scope;  // For a new turn, by default the conversation's.
  std::optional<Open> open;
  std::optional<std::vector<TurnFiles::File>> attachments;
  std::string replace;
  bool deeper = false;
  std::optional<std::string> model;  // For this turn alone. A rerun does not inherit it.
  std::optional<std::vector<std::string>> compare;  // The models that answer side by side.
  std::optional<Mode> mode;
  std::optional<bool> review;
  std::optional<std::vector<NoteRef>> selected;
};

}  // namespace ibid
