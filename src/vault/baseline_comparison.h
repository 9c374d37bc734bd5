#pragma once

#include "vault/baseline.h"

namespace ibid {

// The change that leads from a baseline to the files as they are.
class Baseline::Comparison {
 public:
  // A copy of each file that has gone is put into the trash.
  Comparison(Baseline& baseline, const Listing& was, Listing now);

  // `mark` is the task, a line break, and the program's name. False if nothing differs.
  bool record(std::string_view mark, Writer& writer);
  const std::vector<std::string>& beyond_undo() const { return beyond_undo_; }

 private:
  void add_edit(const std::string& path, const File& was, const File& now);
  void add_deletion(const std::string& path, const File& was);
  bool is_free(const std::string& path) const;

  Baseline& baseline_;
  const WritableVault& vault_;
  JournalEntry entry_;
  std::vector<std::string> beyond_undo_;
};

}  // namespace ibid
