#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "retrieval/ranking/ranking.h"
#include "retrieval/span.h"

namespace ibid {

// What the notes have on a question. Both lists are empty if nothing in them is near it.
struct Evidence {
  std::vector<Span> excerpts;  // For a model to read: the best note's first. No two say the same.
  std::vector<Span> quotes;    // The few sentences that answer best by themselves, or the list.
  std::vector<std::string> notices;
  // For a question that wants a whole list: of how many notes that fit, how many are in `excerpts`.
  struct Tally {
    std::size_t read;
    std::size_t total;
  };
  std::optional<Tally> tally;
  bool is_partial = false;               // The list that is wanted goes on beyond what was read.
  std::vector<std::string> connections;  // Typed links among the notes read, each as a statement.
};

// The cosine of each text with the question; empty if there is no search model.
using Likeness = std::function<std::vector<float>(std::span<const std::string> texts)>;

struct VaultSearch {
  std::string vault;  // Its folder.
  const Ranking* ranking;
  Likeness likeness;
  Relevance relevance;
  const Query* query = nullptr;  // As this vault's filters left it.
};

// A note that the user pointed at: the open one, a chosen one, or a file from outside any vault.
struct Pinned {
  std::string vault;  // Its folder; empty for an outside file.
  std::shared_ptr<const Note> note;
  std::optional<Range> selection;
  bool only_selection = false;  // The rest of the note is searched like any other.
  bool is_open = false;         // The user has it on the screen.
};

struct EvidenceRequest {
  const Query& query;
  std::vector<VaultSearch> searches;
  std::span<const Pinned> pinned;
  // Bytes of excerpts. A pinned note may fill them; a search takes only what it needs.
  std::size_t budget = 0;
  bool generous = false;  // The model reads fast, so whole passages cost no wait.

  const Query& query_of(const VaultSearch& search) const {
    return search.query != nullptr ? *search.query : query;
  }
};

// How many hits of each vault gather_evidence() can use.
std::size_t notes_wanted(const Query& query);

Evidence gather_evidence(const EvidenceRequest& request);

}  // namespace ibid
