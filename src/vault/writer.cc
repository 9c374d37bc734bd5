#include "vault/writer.h"

#include <algorithm>
#include <ranges>

#include "base/clock.h"
#include "base/error.h"
#include "vault/baseline.h"
#include "vault/trash_can.h"
#include "vault/versions.h"

namespace ibid {
namespace {

constexpr Millis kLongestWait{20'000};

// JournalEntry::phase is 0 while the drafts are written, and n during the nth of the Phases. From
// this one on, there is no way back.
constexpr int kTidying = std::tuple_size_v<Phases> + 1;

FileLock take_lock(const WritableVault& vault) {
  // Without its folder, every file of the vault would seem to have been deleted.
  if (!is_present(vault.root)) fail(Fault::not_found, "the vault {} is gone", vault.root.native());
  make_private_folder(vault.data);
  for (const auto deadline = Clock::now() + kLongestWait; Clock::now() < deadline;) {
    if (auto lock = FileLock::try_take(vault.data / Writer::kLockName)) return std::move(*lock);
    pause_for(Millis(2), {});
  }
  fail(Fault::timeout, "another ibid is still writing to {}; try again", vault.root.native());
}

// The last before that one which has steps, or 0.
int phase_before(const Phases& phases, int phase) {
  --phase;
  while (phase > 0 && phases[phase - 1].empty()) --phase;
  return phase;
}

bool is_made(const JournalEntry& entry, const Phases& phases) {
  if (entry.phase == 0 || entry.phase == kTidying) return entry.phase == kTidying;
  return entry.phase == phase_before(phases, kTidying) &&
         std::ranges::all_of(phases[entry.phase - 1], was_taken);
}

// For what the next writer goes on with, or what a write can do without.
void try_to(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
  }
}

void keep_versions(const WritableVault& vault, const JournalEntry& entry) {
  std::vector<Superseded> files;
  std::vector<std::string> created;
  for (const FileChange& file : entry.files) {
    if (file.from.empty() && file.to != kArrangementPath && !file.unseen)
      created.push_back(file.to);
    if (file.from.empty() || file.from == kArrangementPath || file.unseen) continue;
    files.push_back({file.from, file.before, file.to == file.from ? "" : file.to, file.to.empty()});
  }
  if (files.empty() && created.empty()) return;
  Versions versions(vault.data);
  versions.keep_overwritten(files, entry.about.author, entry.about.action);
  if (!created.empty()) versions.keep_created(created, entry.about.author);
}

}  // namespace

Writer::Writer(WritableVault vault, Disk& disk)
    : vault_(std::move(vault)), disk_(disk), lock_(take_lock(vault_)), journal_(vault_.data, disk) {
  // Whoever began it held the lock, so it is dead or has given up.
  if (auto entry = journal_.pending()) {
    const Phases phases = phases_of(vault_, *entry);
    is_made(*entry, phases) ? finish(*entry, phases) : roll_back(*entry, phases);
  }
  if (Baseline::is_abandoned(vault_)) try_to([&] { Baseline(vault_).close(*this, true); });
}

std::int64_t Writer::record(JournalEntry entry) {
  try_to([&] { keep_versions(vault_, entry); });
  journal_.begin(entry, JournalEntry::State::applied);
  touch_lock();
  return entry.about.id;
}

void Writer::touch_lock() const {
  std::error_code ignored;
  last_write_time(vault_.data / kLockName, std::filesystem::file_time_type::clock::now(), ignored);
}

void Writer::prepare(const JournalEntry& entry, const Phases& phases) {
  std::set<Path> written;
  for (const std::string& folder : entry.made_folders) {
    if (!is_present(vault_.root / folder)) disk_.make_folder(vault_.root / folder);
    written.insert((vault_.root / folder).parent_path());
  }
  for (const auto& [kind, file, from, to] : std::views::join(phases)) {
    if (kind == Rename::Kind::write && file->after) {
      const bool is_restored = file->from.empty() && file->before;
      disk_.write_draft(from, is_restored ? file->trashed : file->before ? to : from, *file->after);
      written.insert(from);
    } else if (const auto label = trash_label(to); label && to == file->trashed) {
      disk_.write_draft(*label, *label, trash_label_text(to, from));
      written.insert({*label, label->parent_path()});
    }
  }
  disk_.sync(std::vector(written.begin(), written.end()));
}

void Writer::sync_folders(const std::vector<Rename>& steps) {
  std::set<Path> folders;
  for (const Rename& step : steps) folders.insert({step.from.parent_path(), step.to.parent_path()});
  disk_.sync(std::vector(folders.begin(), folders.end()));
}

std::int64_t Writer::write(JournalEntry entry) {
  // While another program works in the vault, its changes and this one are kept apart.
  std::optional<Baseline> baseline;
  if (Baseline::is_open(vault_)) try_to([&] { baseline.emplace(vault_).before(entry, *this); });
  journal_.begin(entry);
  const Phases phases = phases_of(vault_, entry);
  try {
    prepare(entry, phases);
    for (int phase = 1; phase < kTidying; ++phase) {
      const std::vector<Rename>& steps = phases[phase - 1];
      if (steps.empty()) continue;
      journal_.set_phase(entry, phase);
      for (const Rename& step : steps) take_step(step, disk_);
      // After the last rename the change is made, and the next writer would say the same.
      if (phase == phase_before(phases, kTidying)) {
        try_to([&] { sync_folders(steps); });
      } else {
        sync_folders(steps);
      }
    }
    if (entry.phase == 0) journal_.set_phase(entry, kTidying);
  } catch (const Error&) {
    try_to([&] { roll_back(entry, phases); });
    throw;
  }
  try_to([&] { finish(entry, phases); });
  if (baseline) try_to([&] { baseline->after(entry); });
  return entry.about.id;
}

void Writer::finish(JournalEntry& entry, const Phases& phases) {
  try_to([&] { keep_versions(vault_, entry); });
  std::vector<Path> spent;
  for (const auto& [kind, file, from, to] : std::views::join(phases)) {
    if (kind == Rename::Kind::park && file->to.empty()) spent.push_back(to);
    if (from == file->trashed && !is_present(from)) spent.push_back(trash_label(from).value_or(""));
  }
  if (!spent.empty() || !entry.removed_folders.empty()) journal_.set_phase(entry, kTidying);
  for (const Path& file : spent) disk_.remove_file(file);
  for (const std::string& folder : std::views::reverse(entry.removed_folders)) {
    disk_.remove_folder(vault_.root / folder);
  }
  journal_.finish(entry);
  touch_lock();
}

void Writer::roll_back(JournalEntry& entry, const Phases& phases) {
  while (entry.phase > 0) {
    const std::vector<Rename>& steps = phases[entry.phase - 1];
    for (const Rename& step : steps) take_back(step, disk_);
    sync_folders(steps);
    journal_.set_phase(entry, phase_before(phases, entry.phase));
  }
  for (const auto& [kind, file, from, to] : std::views::join(phases)) {
    if (kind == Rename::Kind::write) disk_.remove_file(from);
    if (to == file->trashed && !is_present(to) && is_label_of(to, from)) {
      disk_.remove_file(trash_label(to).value_or(""));
    }
  }
  for (const std::string& folder : std::views::reverse(entry.made_folders)) {
    disk_.remove_folder(vault_.root / folder);
  }
  journal_.abandon(entry);
}

}  // namespace ibid
