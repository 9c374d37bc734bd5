#pragma once

#include "grounding/saved/citation_judge.h"
#include "insight/problems/standing.h"
#include "tools/tool.h"

// What needs attention in a vault, for the panel, the command and the tool alike.
namespace ibid {

inline constexpr std::string_view kProblemKinds =
    "contradictions|broken-links|stale-citations|orphans|dismissed";

struct DeadLink {
  std::string path;
  std::string target;
  std::uint32_t count = 0;
};

struct StaleCitation {
  std::string path;  // Of the saved answer.
  int number = 0;
  std::string source;
  CheckState state = CheckState::missing;
};

struct ProblemList {
  StandingContradictions contradictions;
  std::vector<DeadLink> broken_links;
  std::vector<StaleCitation> stale_citations;
  std::vector<std::string> orphans;
};

struct ProblemSearch {
  std::string kind;  // One of kProblemKinds; empty for all.
  std::string path;  // A note or a folder.
  bool wait = true;  // As ContradictionSearch::wait.
  // Without it, citations of other vaults are passed over.
  std::function<std::vector<Verdict>(std::span<const Citation>)> judge;
};

// By the index as it is, each list by path, with nothing of a closed note. Throws Fault::usage for
// an unknown kind.
ProblemList find_problems(VaultAccess& vault, const ProblemSearch& search, const Monitor& monitor);

Tool list_problems_tool();

}  // namespace ibid
