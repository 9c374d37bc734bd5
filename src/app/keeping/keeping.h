#pragma once

#include <optional>
#include <span>
#include <string>

#include "app/vaults/open_vault.h"
#include "grounding/saved/answer_note.h"
#include "store/turn_record.h"

namespace ibid {

struct Kept {
  std::string path;
  std::string change;  // For undo_changes().
};

// Writes answers into one vault, each as one change set. Those that write throw Fault::usage if no
// turn has an answer, and Fault::conflict for a lone turn that still runs.
class Keeper {
 public:
  Keeper(App& app, OpenVault& vault) : app_(app), vault_(vault) {}

  // Where a note would go by default. The name, without ".md", is one that is free.
  std::string folder() const;
  // A summary goes beside what it sums up, under a dated title; another answer, into folder().
  std::string folder_for(const TurnRecord& turn) const;
  static std::string title_for(const TurnRecord& turn);
  std::string free_name(const std::string& folder, std::string_view title) const;
  void remember_folder(const std::string& folder);

  // A saved answer. A name that is taken gets a number.
  Kept save(std::span<const TurnRecord> turns, std::string_view title, const std::string& folder,
            std::string_view name);
  // At the end of a note or page.
  Kept insert(const TurnRecord& turn, const std::string& path);
  // At the end of today's daily note, which is made from its template if need be.
  Kept capture(const TurnRecord& turn);

  // As a note at the top of the vault would have it, without front matter.
  std::string markdown(std::span<const TurnRecord> turns, std::string_view title);

 private:
  AnswerText compose(std::span<const TurnRecord> turns, std::string_view title,
                     const std::string& path);
  Kept append(const TurnRecord& turn, const std::string& path,
              const std::optional<std::string>& if_absent);
  // How a saved answer of this vault names that one.
  std::string vault_name(const std::string& id, const std::string& fallback = {}) const;

  App& app_;
  OpenVault& vault_;
};

// A saved answer's scope as a new turn takes it. What is in a vault that is not registered is left
// out.
Scope scope_of(const SavedAnswer& answer, App& app, const OpenVault& vault);
std::optional<NoteRef> note_ref_of(const VaultPath& place, App& app, const OpenVault& vault);

}  // namespace ibid
