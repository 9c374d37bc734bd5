#pragma once

#include "app/insight/upkeep.h"
#include "tools/insight/problems.h"

namespace ibid {

// For the user, by the index as it is. Citations of other vaults are judged too.
ProblemList problems_of(const std::shared_ptr<OpenVault>& vault, ProblemSearch search,
                        const Monitor& monitor);

struct Settled {
  std::string change;  // For undo_changes().
  std::string summary;
};

// Records what the contradiction with this id is, as one change set. `how` is "newer" or "older",
// which speak of the note `path` or else of the pair's first, "contradicting", "dismiss" or
// "restore". Throws Fault::not_found if the notes no longer disagree so.
Settled settle_contradiction(const std::shared_ptr<OpenVault>& vault, std::string_view id,
                             const std::string& path, std::string_view how, const Monitor& monitor);

// The forms of docs/problems.md.
Json to_json(const ProblemList& problems, const std::function<Json(const Span&)>& span_json);

// The local chat model reads the pairs that the rules cannot decide.
UpkeepJob contradiction_model_job();

}  // namespace ibid
