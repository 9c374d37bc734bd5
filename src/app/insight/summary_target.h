#pragma once

#include "app/insight/insight_turn.h"
#include "insight/summaries/requests.h"

namespace ibid {

struct SummaryTarget {
  OpenVault* vault = nullptr;        // Null for an attached file.
  std::shared_ptr<const Note> note;  // Null for a folder.
  std::string folder;                // Or the note's. Empty for the vault.
};

// Nothing if plain words name no note or folder, and so are an ordinary question. A command that
// names none, or one that is off limits, throws.
std::optional<SummaryTarget> summary_target(const InsightTurn& turn, const SummaryRequest& request);

}  // namespace ibid
