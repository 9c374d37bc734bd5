#include "app/vaults/live_vault.h"

#if __has_include(<malloc.h>)
#include <malloc.h>
#endif

#include "app/vaults/editing.h"
#include "app/vaults/writing.h"
#include "base/text.h"

namespace ibid {
namespace {

using namespace std::chrono_literals;

// How often to look whether the folder is still there, and whether another process has indexed.
constexpr Millis kTick = 1s;
// Lets an editor finish its save, and the file become old enough for its stamp to count.
constexpr Millis kAfterEvent = 30ms;
// A log that never stops growing must not keep a core busy.
constexpr Millis kBetweenScans = 300ms;
constexpr Millis kLongestSettling = 1500ms;
constexpr Millis kAfterFailure = 5s;

bool is_folder(const Path& root) {
  std::error_code missing;
  return std::filesystem::is_directory(root, missing);
}

// The allocator would keep what indexing needed for as long as the server runs.
void return_free_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

}  // namespace

LiveVault::LiveVault(App& app, ChangeFeed& feed, const Path& root,
                     std::function<void()> on_notes_changed)
    : app_(app),
      feed_(feed),
      on_notes_changed_(std::move(on_notes_changed)),
      vault_(app, root),
      watch_(vault_.index().watch()),
      saved_answers_(app, vault_),
      vectors_(app.home(), vault_, feed),
      insight_(vault_, feed) {
  vault_.leave_upkeep_to({.settle = [this](const std::stop_token& stop) { settle(stop); },
                          .behind = [this] { return behind(); }});
  reading_.record({"Looking for notes"});
  thread_ = std::jthread(std::bind_front(&LiveVault::run, this));
}

void LiveVault::close() {
  thread_ = {};
  vectors_.close();
  insight_.close();
  const std::scoped_lock lock(mutex_);
  served_ = std::numeric_limits<std::uint64_t>::max();
  settled_.notify_all();
}

LiveVault::Status LiveVault::status() {
  Status status{.present = is_folder(vault_.root()),
                .paused = vault_.settings().text(setting::kVectors) == "paused",
                .indexing = reading_.current(),
                .notice = vectors_.notice(),
                .upkeep = insight_.activity(),
                .insight = insight_.edition()};
  if (status.notice.empty()) status.notice = insight_.notice();
  if (!status.indexing) status.indexing = vectors_.activity();
  try {
    status.notes = vault_.index().snapshot()->totals().notes;
  } catch (const Error& error) {
    status.notice = error.what();
  }
  const std::scoped_lock lock(mutex_);
  if (!problem_.empty()) status.notice = problem_;
  return status;
}

std::optional<std::string> LiveVault::behind() const {
  const auto reading = reading_.current();
  if (!reading) return std::nullopt;
  if (reading->total == 0) return "The notes are still being indexed, so some may be missed.";
  return formatted("Indexing has read {} of {}, so some may be missed.",
                   count_of(reading->done, ""), count_of(reading->total, "note"));
}

void LiveVault::settle(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  const std::uint64_t ticket = ++asked_;
  watch_.wake();
  settled_.notify_all();
  settled_.wait_until(lock, stop, busy_since_.value_or(Clock::now()) + kLongestSettling,
                      [&] { return served_ >= ticket; });
}

void LiveVault::review() {
  review_wanted_ = true;
  watch_.wake();
}

void LiveVault::run(const std::stop_token& stop) {
  const std::stop_callback on_stop(stop, [&] { watch_.wake(); });
  Clock::time_point next_try;
  for (bool due = true; !stop.stop_requested(); due = watch_.wait(kTick)) {
    if (due && scanned_at_) std::this_thread::sleep_for(kAfterEvent);
    std::unique_lock lock(mutex_);
    if (due && scanned_at_) {
      settled_.wait_until(lock, stop, *scanned_at_ + kBetweenScans,
                          [&] { return asked_ > served_; });
    }
    const std::uint64_t serving = asked_;
    const bool awaited = serving > served_;
    busy_since_ = Clock::now();
    lock.unlock();
    try {
      if (awaited || Clock::now() >= next_try)
        pass(due || (awaited && (watch_.blind() || watch_.is_due())), stop);
    } catch (const std::exception& error) {
      set_problem(formatted("Indexing has stopped: {}", error.what()));
      watch_.forget();
      next_try = Clock::now() + kAfterFailure;
    }
    if (reading_.clear()) {
      return_free_memory();
      feed_.post_state();
    }
    lock.lock();
    served_ = serving;
    busy_since_.reset();
    settled_.notify_all();
  }
}

void LiveVault::pass(bool scan, const std::stop_token& stop) {
  if (is_folder(vault_.root())) {
    // Caches get cleaned; but the index of a vault that was forgotten must not come back.
    if (!is_folder(vault_.index().folder())) {
      if (!app_.registered(vault_.root())) return;
      watch_.forget();
    }
    if (scan) refresh(stop);
    set_problem("");
  } else {
    watch_.forget();
    set_problem("The folder is missing. Bring it back, or reconnect the vault to where it is now.");
  }
  const bool changed = announce_notes();
  if (changed) on_notes_changed_();
  const bool reviews = review_wanted_.exchange(false) || changed;
  const bool pending = vectors_.activity().has_value();
  if (std::exchange(vectors_pending_, pending) != pending || reviews) insight_.look(pending);
  if (reviews) {
    vectors_.look();
    if (saved_answers_.update()) feed_.post_notes(vault_.id());
  }
}

void LiveVault::refresh(const std::stop_token& stop) {
  if (!scanned_at_) recover_changes(app_.home(), vault_);
  const auto show = [&](const Progress& progress) {
    if (!reading_.record(progress)) return;
    feed_.post_state();
    if (announce_notes()) review_wanted_ = true;
  };
  vault_.index().refresh({show, stop});
  scanned_at_ = Clock::now();
}

bool LiveVault::announce_notes() {
  // A change of only folders, pins or icons shows in the journal alone.
  const std::uint64_t now =
      vault_.index().edition() +
      static_cast<std::uint64_t>(last_change_time(writable(app_.home(), vault_)));
  if (std::exchange(announced_, now) == now) return false;
  feed_.post_notes(vault_.id());
  feed_.post_state();
  return true;
}

void LiveVault::set_problem(std::string problem) {
  const std::scoped_lock lock(mutex_);
  if (problem_ == problem) return;
  problem_ = std::move(problem);
  feed_.post_state();
}

}  // namespace ibid
