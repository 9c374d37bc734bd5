#include "vault/history.h"

#include <algorithm>
#include <ranges>

#include "base/error.h"
#include "base/text.h"
#include "vault/baseline.h"
#include "vault/merge.h"
#include "vault/paths.h"
#include "vault/plan.h"
#include "vault/writer.h"

namespace ibid {
namespace {

// Each line of the arrangement is a fact of its own.
std::string merged_as_sets(std::string_view base, std::string_view ours, std::string_view theirs) {
  if (theirs == base) return std::string(ours);
  const auto lines_of = [](std::string_view text) {
    return std::ranges::to<std::set<std::string_view>>(split(text, '\n'));
  };
  const auto base_lines = lines_of(base);
  const auto our_lines = lines_of(ours);
  auto lines = lines_of(theirs);
  std::erase_if(lines,
                [&](auto line) { return base_lines.contains(line) && !our_lines.contains(line); });
  std::ranges::set_difference(our_lines, base_lines, std::inserter(lines, lines.end()));
  std::string text;
  for (const std::string_view line : lines) {
    if (!line.empty()) text.append(line) += '\n';
  }
  return text;
}

// Plans the taking back of changes, the newest first, and notes each file where that cannot be
// done.
class Reversal {
 public:
  Reversal(const WritableVault& vault, Journal& journal, std::set<std::int64_t> changes)
      : root_(vault.root),
        journal_(journal),
        changes_(std::move(changes)),
        paths_(vault.root),
        plan_(vault, journal) {}

  ChangePlan& plan() { return plan_; }
  const std::vector<std::string>& overlaps() const { return overlaps_; }

  void add(const JournalEntry& made) {
    for (const FileChange& file : std::views::reverse(made.files)) {
      try {
        if (!blocked_.contains(file.to)) {
          take_back(file, made.about.id);
          continue;
        }
      } catch (const Error& error) {
        if (error.fault() != Fault::conflict) throw;
        overlaps_.emplace_back(error.what());
      }
      if (!file.from.empty()) blocked_.insert(file.from);
    }
    for (const std::string& folder : made.made_folders) {
      if (is_plain(folder)) plan_.remove_folder(folder);
    }
    for (const std::string& folder : made.removed_folders) {
      if (is_plain(folder) && plan_.file_at(folder) == nullptr) plan_.make_folder(folder);
    }
  }

 private:
  // A symbolic link that was put on the path since could lead anywhere.
  bool is_plain(const std::string& path) try {
    return path.empty() || path == kArrangementPath || paths_.contained(path) == root_ / path;
  } catch (const Error&) {
    return false;
  }

  void take_back(const FileChange& made, std::int64_t id) {
    const std::string path = made.to.empty() ? made.from : journal_.follow(made.to, id, changes_);
    if (!is_plain(path) || (made.from != made.to && !is_plain(made.from))) {
      fail(Fault::conflict, "{} now leads through a symbolic link", path);
    }
    if (made.to.empty()) return bring_back(made, id);
    if (!path.empty() && path != made.to && made.from != made.to) {
      fail(Fault::conflict, "{} has been moved to {} since", made.to, path);
    }
    ChangePlan::File* file = path.empty() ? nullptr : plan_.file_at(path);
    if (made.from.empty()) {
      if (file == nullptr) return;
      if (plan_.hash(*file) != made.hash) fail(Fault::conflict, "{} has been edited since", path);
      return made.trashed.empty() ? plan_.erase(*file) : plan_.trash(*file);
    }
    if (file == nullptr) fail(Fault::conflict, "{} has been moved or deleted since", made.to);
    if (made.before && made.after) {
      const std::string& now = plan_.bytes(*file);
      auto bytes = path == kArrangementPath ? merged_as_sets(*made.after, *made.before, now)
                                            : merged(*made.after, *made.before, now);
      if (!bytes) fail(Fault::conflict, "{} has been edited in the same place since", path);
      file->after = std::move(bytes);
    }
    if (made.from != made.to) plan_.move(*file, made.from);
  }

  void bring_back(const FileChange& made, std::int64_t id) {
    if (plan_.revive(made.from, made.hash)) return;
    const auto deletions = journal_.deletions(made.from);
    const auto deletion = std::ranges::find(deletions, id, &Deletion::change);
    const ChangePlan::File* there = plan_.file_at(made.from);
    const bool is_back = deletion == deletions.end() || (there && plan_.hash(*there) == made.hash);
    if (!is_back && !plan_.restore(*deletion)) {
      fail(Fault::conflict, "{} is no longer in the trash", made.from);
    }
  }

  const Path& root_;
  Journal& journal_;
  std::set<std::int64_t> changes_;
  PathChecker paths_;
  ChangePlan plan_;
  std::vector<std::string> overlaps_;
  std::set<std::string> blocked_;  // Earlier changes to these would only repeat an overlap.
};

std::vector<JournalEntry> chosen(Journal& journal, const UndoTarget& target) {
  std::vector<std::int64_t> ids = {target.change};
  if (target.change == 0 && target.task.empty()) {
    const auto all = journal.ids("");
    const auto last = std::ranges::find_if(
        all, [&](std::int64_t id) { return !journal.summary_of(id).value_or(Change()).undone; });
    if (last == all.end()) {
      fail(Fault::not_found, "there is no change by the assistant or an MCP client to undo");
    }
    ids = {*last};
  }
  const std::string task = target.whole_task && target.task.empty()
                               ? journal.summary_of(ids[0]).value_or(Change()).task
                               : target.task;
  if (!task.empty()) ids = journal.ids(task);
  if (ids.empty()) fail(Fault::not_found, "that task changed nothing, or is too old to undo");
  std::vector<JournalEntry> entries;
  for (const std::int64_t id : ids) {
    auto entry = journal.find(id);
    if (!entry || entry->about.action == kUndoAction) {
      fail(Fault::not_found, "that change is unknown, or too old to undo");
    }
    if (entry->state == JournalEntry::State::forgotten) {
      fail(Fault::conflict, "that cannot be undone, since a note that it changed was purged");
    }
    if (!entry->about.undone) entries.push_back(std::move(*entry));
  }
  if (entries.empty()) fail(Fault::conflict, "that has already been undone");
  return entries;
}

}  // namespace

std::vector<Change> list_changes(const WritableVault& vault, const std::string& task) {
  if (!Journal::exists_in(vault.data)) return {};
  Disk disk;
  if (Baseline::is_abandoned(vault) && is_present(vault.root)) settle_changes(vault, disk);
  Journal journal(vault.data, disk);
  std::vector<Change> changes;
  for (const std::int64_t id : journal.ids(task)) {
    if (auto change = journal.summary_of(id)) changes.push_back(std::move(*change));
  }
  return changes;
}

RecentMoves moves_after(const WritableVault& vault, std::int64_t id) {
  if (!Journal::exists_in(vault.data)) return {};
  Disk disk;
  return Journal(vault.data, disk).moves_after(id);
}

std::int64_t last_change_time(const WritableVault& vault) {
  std::error_code absent;
  const auto time = last_write_time(vault.data / Writer::kLockName, absent);
  return absent ? 0 : static_cast<std::int64_t>(time.time_since_epoch().count());
}

std::vector<Change> revert(const WritableVault& vault, const UndoTarget& target, Disk& disk) {
  Writer writer(vault, disk);
  const std::vector<JournalEntry> entries = chosen(writer.journal(), target);
  std::set<std::int64_t> ids;
  std::vector<Change> undone;
  for (const JournalEntry& entry : entries) {
    ids.insert(entry.about.id);
    undone.emplace_back(entry.about).undone = true;
  }
  Reversal reversal(vault, writer.journal(), ids);
  for (const JournalEntry& entry : entries) reversal.add(entry);
  if (!reversal.overlaps().empty()) {
    fail(Fault::conflict, "nothing was undone: {}", join(reversal.overlaps(), "; "));
  }
  JournalEntry undo = reversal.plan().entry({.author = kUser, .action = kUndoAction});
  undo.undoes.assign(ids.begin(), ids.end());
  PathChecker paths(vault.root);
  for (FileChange& file : undo.files) file.unseen = !paths.is_open(file.from);
  writer.write(std::move(undo));
  return undone;
}

Forgotten forget_in_journal(const WritableVault& vault, const std::string& path) {
  if (!Journal::exists_in(vault.data)) return {};
  Disk disk;
  Writer writer(vault, disk);
  if (Baseline::exists(vault)) Baseline(vault).forget(path);
  return writer.journal().forget(path);
}

}  // namespace ibid
