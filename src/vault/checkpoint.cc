#include "vault/checkpoint.h"

#include <ranges>

#include "vault/baseline.h"
#include "vault/writer.h"

namespace ibid {
namespace {

FileLock take_turn(const WritableVault& vault, const Monitor& monitor) {
  make_private_folder(vault.data);
  if (auto lock = FileLock::try_take(vault.data / Baseline::kLockName)) return *std::move(lock);
  monitor.report({"Waiting for another agent in this folder"});
  return FileLock::take(vault.data / Baseline::kLockName, monitor.stop);
}

}  // namespace

Checkpoint::Checkpoint(WritableVault vault, std::string task, const std::string& program,
                       const Monitor& monitor)
    : vault_(std::move(vault)), task_(std::move(task)), lock_(take_turn(vault_, monitor)) {
  Disk disk;
  Baseline baseline(vault_);
  if (Baseline::is_open(vault_)) {
    Writer writer(vault_, disk);
    if (Baseline::is_open(vault_)) baseline.close(writer, true);
  }
  // The long part holds up no save; only a change by ibid meanwhile calls for a second look.
  const std::int64_t last_change = last_change_time(vault_);
  uncovered_ = baseline.take(monitor);
  const Writer writer(vault_, disk);
  if (last_change_time(vault_) != last_change) uncovered_ = baseline.take(monitor);
  baseline.open(task_, program);
}

void Checkpoint::discard_copy(const WritableVault& vault) {
  if (!Baseline::exists(vault)) return;
  const auto lock = FileLock::try_take(vault.data / Baseline::kLockName);
  if (!lock) return;
  Disk disk;
  Writer writer(vault, disk);
  if (Baseline::is_open(vault)) Baseline(vault).close(writer, true);
  Baseline::erase(vault);
}

void Checkpoint::pulse() const { Baseline::pulse(vault_); }

Checkpoint::Outcome Checkpoint::finish() {
  Disk disk;
  Writer writer(vault_, disk);
  Outcome outcome{.beyond_undo = Baseline(vault_).close(writer, false)};
  for (const std::int64_t id : std::views::reverse(writer.journal().ids(task_))) {
    if (auto change = writer.journal().find(id)) outcome.changes.push_back(*std::move(change));
  }
  return outcome;
}

}  // namespace ibid
