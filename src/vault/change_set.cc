#include "vault/change_set.h"

#include <set>

#include "base/error.h"
#include "vault/local_mark.h"
#include "vault/paths.h"
#include "vault/plan.h"
#include "vault/writer.h"

namespace ibid {
namespace {

// Checks each operation, and adds it to a plan.
class Planner {
 public:
  Planner(const WritableVault& vault, Journal& journal)
      : root_(vault.root), journal_(journal), paths_(vault.root), plan_(vault, journal) {}

  ChangePlan& plan() { return plan_; }

  void operator()(const CreateFile& create) { plan_.create(new_path(create.path), create.bytes); }

  void operator()(const EditFile& edit) {
    const bool is_unseen = edit.mends_links && !paths_.is_open(edit.path);
    ChangePlan::File& file = existing(edit.path == kArrangementPath ? edit.path
                                      : is_unseen ? relative(paths_.contained(edit.path))
                                                  : resolved(edit.path));
    file.unseen = is_unseen;
    splice(file, edit.hash, edit.splices);
  }

  void operator()(const MoveFile& move) {
    if (is_mark(move.path) && is_mark(move.to)) {
      return plan_.move(existing(mark_at(move.path)), mark_at(move.to));
    }
    ChangePlan::File& file = existing(resolved(move.path));
    if (!move.splices.empty()) splice(file, move.hash, move.splices);
    const std::string to = new_path(move.to);
    if (to == file.to) fail(Fault::conflict, "{} already has that name", to);
    plan_.move(file, to);
  }

  void operator()(const TrashFile& trash) {
    ChangePlan::File& file =
        existing(is_mark(trash.path) ? mark_at(trash.path) : resolved(trash.path));
    if (!trash.hash.empty()) expect(file, trash.hash);
    plan_.trash(file);
  }

  void operator()(const RestoreFile& restore) {
    for (const Deletion& deletion : journal_.deletions(resolved(restore.path))) {
      if (plan_.restore(deletion)) return;
    }
    fail(Fault::not_found, "{} is not among the deleted files that ibid can bring back",
         restore.path);
  }

  void operator()(const MakeFolder& make) {
    const std::string folder = resolved(make.path);
    require_spelling(Path(folder) / "");
    plan_.make_folder(folder);
  }

  void operator()(const RemoveFolder& remove) {
    const std::string folder = resolved(remove.path);
    std::error_code absent;
    if (is_directory(root_ / folder, absent)) plan_.remove_folder(folder);
  }

 private:
  std::string relative(const Path& file) const { return file.lexically_relative(root_); }
  // What a link leads to is changed, not the link.
  std::string resolved(std::string_view path) { return relative(paths_.checked(path)); }

  static bool is_mark(const Path& path) { return path.filename() == kLocalOnlyMark; }
  std::string mark_at(const Path& path) {
    return Path(resolved(path.parent_path().native())) / kLocalOnlyMark;
  }

  void require_spelling(const Path& path) {
    const std::string folder = path.parent_path();
    if (const std::string known = plan_.known_spelling(folder); known != folder) {
      fail(Fault::conflict, "the folder {} already exists; spell it that way", known);
    }
  }

  std::string new_path(std::string_view wanted) {
    std::string path = resolved(wanted);
    require_spelling(path);
    return path;
  }

  ChangePlan::File& existing(const std::string& path) {
    ChangePlan::File* file = plan_.file_at(path);
    if (!named_.insert(path).second || (file != nullptr && file->from != path)) {
      fail(Fault::usage, "this change names {} twice", path);
    }
    if (file == nullptr) fail_changed(path);
    return *file;
  }

  void expect(ChangePlan::File& file, const std::string& hash) {
    plan_.bytes(file);
    if (plan_.hash(file) != hash) fail_changed(file.from);
  }

  void splice(ChangePlan::File& file, const std::string& hash, std::span<const Splice> splices) {
    expect(file, hash);
    file.after = spliced(plan_.bytes(file), splices);
  }

  const Path& root_;
  Journal& journal_;
  PathChecker paths_;
  ChangePlan plan_;
  std::set<std::string> named_;
};

// A model may read the message, and must not learn the name of an ignored file or its folder.
bool names_unseen_file(const ChangeSet& change, std::string_view message) {
  return std::ranges::any_of(change.operations, [&](const Operation& operation) {
    const auto* edit = std::get_if<EditFile>(&operation);
    if (edit == nullptr || !edit->mends_links) return false;
    const std::string folder = Path(edit->path).parent_path();
    return message.contains(edit->path) || (!folder.empty() && message.contains('/' + folder));
  });
}

}  // namespace

std::int64_t apply_change(const ChangeSet& change, Disk& disk) try {
  Writer writer(change.vault, disk);
  Planner planner(change.vault, writer.journal());
  for (const Operation& operation : change.operations) std::visit(planner, operation);
  return writer.write(planner.plan().entry({.author = change.author,
                                            .action = change.action,
                                            .task = change.task,
                                            .summary = change.summary}));
} catch (const Error& error) {
  if (!names_unseen_file(change, error.what())) throw;
  fail(error.fault(), "the links in another note could not be mended; nothing was written");
}

void settle_changes(const WritableVault& vault, Disk& disk) {
  if (Journal::exists_in(vault.data)) const Writer settling(vault, disk);
}

std::string read_arrangement(const WritableVault& vault) {
  return read_file_if_present(location_of(vault, std::string(kArrangementPath))).value_or("");
}

std::string existing_spelling(const Path& root, std::string_view path) {
  return Spellings(root).of(path);
}

}  // namespace ibid
