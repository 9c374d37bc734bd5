#pragma once

#include <map>
#include <memory>
#include <string>

#include "app/vaults/open_vault.h"
#include "grounding/saved/check_state.h"

namespace ibid {

// The worst state among the citations of each saved answer of a vault, by path. No model takes
// part, and no note is written. Safe on many threads; the app and the vault must outlive it.
class SavedAnswers {
 public:
  SavedAnswers(App& app, OpenVault& vault);
  SavedAnswers(const SavedAnswers&) = delete;
  SavedAnswers& operator=(const SavedAnswers&) = delete;
  ~SavedAnswers();

  // Judges by the indexes as they stand, and returns whether a state changed. Call it after each
  // refresh of any vault, since an answer may cite another. Only answers whose sources changed are
  // judged again.
  bool update();

  // As of the last update(), for which it does not wait.
  std::map<std::string, CheckState> states() const;

 private:
  struct Memory;
  std::unique_ptr<Memory> memory_;
};

}  // namespace ibid
