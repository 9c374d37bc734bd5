#pragma once

#include <string>
#include <vector>

#include "app/vaults/open_vault.h"

// Scoring search against questions whose right notes are known.
namespace ibid {

struct SearchScores {
  double ndcg_at_10 = 0;
  double recall_at_5 = 0;
  double recall_at_10 = 0;
  double mrr_at_10 = 0;
  double median_milliseconds = 0;
  std::size_t questions = 0;
  std::size_t notes = 0;
  std::vector<std::string> missed;  // The questions with no right note among the first ten.
  std::vector<std::string> notices;
};

// Searches the vault for each question asked of it whose answer cited notes that are still there.
// Follow-ups, and questions about an open or chosen note, are left out. Throws Fault::not_found if
// that leaves none.
SearchScores score_past_questions(OpenVault& vault, bool keyword_only, const Monitor& monitor);

// `folder` is in BEIR's layout, and is only read: its documents become notes in the cache, where
// they stay indexed for the next run. They are searched with the settings for all vaults.
SearchScores score_judged_set(App& app, const Path& folder, const std::string& split,
                              bool keyword_only, const Monitor& monitor);

}  // namespace ibid
