#include "app/insight/upkeep.h"

#include <future>
#include <nlohmann/json.hpp>

#include "app/insight/facts_job.h"
#include "app/insight/problems.h"
#include "app/insight/topic_summaries.h"
#include "app/insight/topics.h"
#include "insight/store.h"
#include "jobs/turns.h"

namespace ibid {
namespace {

using namespace std::chrono_literals;

// Somebody who types saves often; but a log that never rests must not put the work off for good.
constexpr Millis kQuiet = 1500ms;
constexpr Millis kLongestDelay = 30s;
constexpr Millis kBetweenGlances = 20ms;
// The next question is often close behind.
constexpr Millis kAfterQuestion = 500ms;
constexpr Millis kWhileHeld = 5s;
constexpr Millis kAfterFailure = 5min;
constexpr Millis kUntilAsked = 24h;

UpkeepJob topics_job() {
  return {.name = kTopicStore,
          .label = "Topics",
          .setting = &setting::kTopics,
          .advance = [](OpenVault& vault, const Monitor& monitor) { topics_of(vault, monitor); },
          .tally = [](OpenVault& vault) -> UpkeepJob::Tally {
            const std::size_t notes = vault.index().snapshot()->totals().notes;
            return {has_current_topics(vault) ? notes : 0, notes};
          },
          .waits_in_place = true};
}

bool is_off(const UpkeepJob& job, const Settings& settings) {
  return job.setting != nullptr && settings.text(*job.setting) == "off";
}

bool may_run(const UpkeepJob& job, const Settings& settings) {
  return !is_off(job, settings) && (!job.uses_model || ai_is_on(settings));
}

// Returns false if the work was stopped. It gets a thread of its own, so that this one notices a
// question however low the work's priority is, and however long it waits for a model.
bool run_watched(const std::function<void(const std::stop_token&)>& work,
                 const std::function<bool()>& must_stop) {
  std::stop_source halt;
  auto running = std::async(std::launch::async, work, halt.get_token());
  while (running.wait_for(kBetweenGlances) != std::future_status::ready) {
    if (must_stop()) halt.request_stop();
  }
  try {
    running.get();
  } catch (const Error&) {
    if (!halt.stop_requested()) throw;
  }
  return !halt.stop_requested();
}

// Even for a user who waits, the model is left to any question of another process.
void advance_now(const UpkeepJob& job, OpenVault& vault, const Monitor& monitor) {
  if (!job.uses_model) return job.advance(vault, monitor);
  Background questions(vault.app().home(), "");
  const auto work = [&](const std::stop_token& halt) {
    job.advance(vault, {monitor.on_progress, halt});
  };
  const auto must_stop = [&] {
    return monitor.stop.stop_requested() || questions.pause() != Pause::none;
  };
  for (bool done = false; !done; done = run_watched(work, must_stop)) {
    questions.wait_for_turn(monitor.stop);
  }
}

std::string failure_notice(const UpkeepJob& job, const std::exception& error) {
  return formatted("{} could not be brought up to date: {}", job.label, error.what());
}

}  // namespace

std::span<const UpkeepJob> upkeep_jobs() {
  static const std::vector<UpkeepJob> jobs = {facts_job(), topics_job(), contradiction_model_job(),
                                              topic_summaries_job()};
  return jobs;
}

std::vector<std::string> run_upkeep(OpenVault& vault, bool with_model, const Monitor& monitor) {
  forget_switched_off(vault.app());
  std::vector<std::string> notices;
  for (const UpkeepJob& job : upkeep_jobs()) {
    if (job.uses_model && !with_model) continue;
    try {
      if (may_run(job, vault.settings())) advance_now(job, vault, monitor);
    } catch (const Error& error) {
      if (error.fault() == Fault::cancelled) throw;
      notices.push_back(failure_notice(job, error));
    }
  }
  return notices;
}

void forget_switched_off(App& app) {
  for (const VaultRecord& vault : app.store().vaults()) {
    for (const UpkeepJob& job : upkeep_jobs()) {
      if (!is_off(job, Settings(app.store(), vault.id))) continue;
      InsightStore::discard(app.index_folder(vault), job.name);
    }
  }
}

Json upkeep_json(OpenVault& vault) {
  Json json = Json::array();
  for (const UpkeepJob& job : upkeep_jobs()) {
    const bool on = may_run(job, vault.settings());
    const auto tally = on ? job.tally(vault) : UpkeepJob::Tally();
    json.push_back({{"name", job.name},
                    {"label", job.label},
                    {"on", on},
                    {"done", tally.done},
                    {"total", tally.total}});
  }
  return json;
}

InsightUpkeep::InsightUpkeep(OpenVault& vault, ChangeFeed& feed)
    : vault_(vault), feed_(feed), thread_(std::bind_front(&InsightUpkeep::run, this)) {}

void InsightUpkeep::look(bool vectors_pending) {
  const std::scoped_lock lock(mutex_);
  vectors_pending_ = vectors_pending;
  ++looks_;
  asked_.notify_all();
}

void InsightUpkeep::close() { thread_ = {}; }

std::string InsightUpkeep::notice() const {
  const std::scoped_lock lock(mutex_);
  return notice_;
}

void InsightUpkeep::set_notice(std::string notice) {
  const std::scoped_lock lock(mutex_);
  if (notice_ == notice) return;
  notice_ = std::move(notice);
  feed_.post_state();
}

bool InsightUpkeep::is_wanted(const UpkeepJob& job) const {
  const Settings settings = vault_.settings();
  const bool paused = vectors_pending_ || settings.text(setting::kVectors) == "paused";
  return may_run(job, settings) && !(job.uses_model && paused);
}

void InsightUpkeep::run(const std::stop_token& stop) {
  std::uint64_t seen = 0;
  std::vector<const UpkeepJob*> failed;
  Clock::time_point failed_at;
  std::string notice;
  const auto is_asked = [&] { return seen != looks_; };
  for (Millis pause = kUntilAsked; !stop.stop_requested();) {
    std::unique_lock lock(mutex_);
    const bool asked = asked_.wait_for(lock, stop, pause, is_asked);
    const auto latest = Clock::now() + kLongestDelay;
    for (bool more = asked; more && Clock::now() < latest;) {
      seen = looks_;
      more = asked_.wait_for(lock, stop, kQuiet, is_asked);
    }
    lock.unlock();
    if (asked || Clock::now() - failed_at >= kAfterFailure) {
      failed.clear();
      notice.clear();
    }
    pause = failed.empty() ? kUntilAsked : kAfterFailure;
    for (const UpkeepJob& job : upkeep_jobs()) {
      if (std::ranges::contains(failed, &job)) continue;
      try {
        if (!stop.stop_requested()) pause = std::min(pause, attempt(job, stop));
      } catch (const std::exception& error) {
        if (notice.empty()) notice = failure_notice(job, error);
        failed.push_back(&job);
        failed_at = Clock::now();
        pause = std::min(pause, kAfterFailure);
      }
      if (meter_.clear()) {
        ++edition_;
        feed_.post_state();
      }
    }
    if (!stop.stop_requested()) set_notice(notice);
  }
}

Millis InsightUpkeep::attempt(const UpkeepJob& job, const std::stop_token& stop) {
  if (is_off(job, vault_.settings())) {
    InsightStore::discard(vault_.index().folder(), job.name);
    if (std::erase(switched_on_, &job) > 0) vault_.cache().clear();
  } else if (!std::ranges::contains(switched_on_, &job)) {
    switched_on_.push_back(&job);
  }
  std::uint64_t seen = looks_;
  if (!is_wanted(job)) return kUntilAsked;
  // Work that needs no model is brief, so a battery does not stop it.
  const Path power = job.uses_model ? kPowerSupplies : "";
  Background watcher(vault_.app().home(), power);
  Background worker(vault_.app().home(), power);
  const auto is_held = [&] { return job.is_held != nullptr && job.is_held(vault_); };
  if (is_held() || watcher.pause() == Pause::battery) return kWhileHeld;
  if (watcher.pause() != Pause::none) return kAfterQuestion;

  // They are made under a lock that a question needs, which a thread of low priority must not hold.
  vault_.names();
  const auto work = [&](const std::stop_token& halt) {
    const auto show = [&](const Progress& progress) {
      if (job.waits_in_place) worker.wait_for_turn(halt);
      if (meter_.record(progress)) feed_.post_state();
    };
    // An engine that the job starts would inherit it, and answer questions too.
    if (!job.uses_model) lower_thread_priority();
    job.advance(vault_, {show, halt});
  };
  const auto must_stop = [&] {
    const std::uint64_t before = std::exchange(seen, looks_.load());
    return stop.stop_requested() || (before != seen && !is_wanted(job)) || is_held() ||
           (!job.waits_in_place && watcher.pause() != Pause::none);
  };
  return run_watched(work, must_stop) ? kUntilAsked : kAfterQuestion;
}

}  // namespace ibid
