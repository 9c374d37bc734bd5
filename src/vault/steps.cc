#include "vault/steps.h"

#include <set>

#include "base/error.h"
#include "base/hash.h"
#include "vault/merge.h"
#include "vault/plan.h"

namespace ibid {
namespace {

using Kind = Rename::Kind;

// Nothing if there is no such file.
std::optional<std::string> bytes_at(const Rename& step) {
  std::error_code absent;
  if (is_regular_file(symlink_status(step.to, absent))) return read_file(step.to);
  return step.file->from == kArrangementPath ? std::optional<std::string>("") : std::nullopt;
}

void make_folders(const Path& folder, Disk& disk) {
  if (is_present(folder)) return;
  make_folders(folder.parent_path(), disk);
  disk.make_folder(folder);
}

void unwrite(const Rename& step, const std::string& written, Disk& disk) {
  const Path draft = Path(step.from).replace_extension(".old");
  disk.remove_file(draft);
  // A file whose draft is still there was never replaced, whatever it holds now.
  const auto now = is_present(step.from) ? std::nullopt : bytes_at(step);
  if (!now) return;
  if (!step.file->before) {
    if (*now == written) disk.remove_file(step.to);
    return;
  }
  const auto bytes = merged(written, *step.file->before, *now);
  if (!bytes || bytes == now) return;
  disk.write_draft(draft, step.to, *bytes);
  disk.sync({&draft, 1});
  bytes_at(step) == now ? disk.replace(draft, step.to) : disk.remove_file(draft);
}

void unmove(const Rename& step, Disk& disk) {
  disk.remove_file(copy_for(step.from));
  disk.remove_file(copy_for(step.to));
  if (!is_present(step.to)) return;
  if (!is_present(step.from)) {
    make_folders(step.from.parent_path(), disk);
    disk.move(step.to, step.from);
  } else if (step.kind == Kind::park) {
    // Its name has been taken since, and it must not stay hidden.
    const std::string name =
        formatted("Recovered {}{}", random_id().substr(0, 6), step.from.extension().native());
    disk.move(step.to, step.from.parent_path() / name);
  } else if (device_of(step.from) != device_of(step.to) &&
             fingerprint(step.from) == fingerprint(step.to)) {
    disk.remove_file(step.to);
  }
}

}  // namespace

void fail_changed(std::string_view path) {
  fail(Fault::conflict, "{} was changed or removed by something else; nothing was written", path);
}

Phases phases_of(const WritableVault& vault, const JournalEntry& entry) {
  std::set<std::string> being_left;
  for (const FileChange& file : entry.files) {
    if (file.from != file.to) being_left.insert(spelling_key(file.from));
  }
  Phases phases;
  auto& [rewrite, leave, arrive, rewrite_restored] = phases;
  for (const FileChange& file : entry.files) {
    // Hidden, so that no scan reads it, and short, since the file's own name may be the longest.
    const auto beside = [&](const Path& path, std::string_view ending) {
      return path.parent_path() / formatted(".ibid-{}-{:x}{}", entry.about.id,
                                            hash64(file.to, hash64(file.from)), ending);
    };
    const Path from = file.from.empty() ? file.trashed : location_of(vault, file.from);
    const Path to = file.to.empty() ? file.trashed : location_of(vault, file.to);
    if (file.after) {
      const Path& place = file.from.empty() ? to : from;
      auto& phase = from.empty() ? arrive : file.from.empty() ? rewrite_restored : rewrite;
      phase.push_back({Kind::write, &file, beside(place, ".new"), place});
    }
    if (from.empty() || from == to) continue;
    if (file.from.empty()) {
      arrive.push_back({Kind::move, &file, from, to});
    } else if (to.empty() || (!file.to.empty() && being_left.contains(spelling_key(file.to)))) {
      const Path parked = beside(from, ".moving");
      leave.push_back({Kind::park, &file, from, parked});
      if (!to.empty()) arrive.push_back({Kind::move, &file, parked, to});
    } else {
      leave.push_back({Kind::move, &file, from, to});
    }
  }
  return phases;
}

void take_step(const Rename& step, Disk& disk) {
  const FileChange& file = *step.file;
  // Other programs do not take the lock, so these checks are the last thing before the rename.
  if (step.kind == Kind::write && file.before) {
    if (bytes_at(step) != file.before) fail_changed(file.from.empty() ? file.to : file.from);
    return disk.replace(step.from, step.to);
  }
  if (file.to.empty() && fingerprint(step.from) != file.hash) fail_changed(file.from);
  disk.move(step.from, step.to);
}

bool was_taken(const Rename& step) {
  // A cut in power can lose a draft's name.
  return !is_present(step.from) &&
         (step.kind != Kind::write || bytes_at(step) != step.file->before);
}

void take_back(const Rename& step, Disk& disk) {
  const auto& written = step.file->after;
  step.kind == Kind::write&& written ? unwrite(step, *written, disk) : unmove(step, disk);
}

}  // namespace ibid
