#include "app/vaults/scan_desk.h"

#include <algorithm>

#include "app/vaults/scans.h"

namespace ibid {

std::vector<ScanDesk::Status> ScanDesk::scans() {
  const std::scoped_lock lock(mutex_);
  std::vector<Status> all;
  all.reserve(jobs_.size());
  for (const auto& job : jobs_) {
    all.push_back({job->vault->id(), job->path,
                   job->error.empty() ? job->meter.current() : std::nullopt, job->error});
  }
  return all;
}

void ScanDesk::start(std::shared_ptr<OpenVault> vault, const std::string& path) {
  if (format_of(path) != Format::pdf) fail(Fault::usage, "{} is not a PDF", path);
  const std::size_t pages = vault->read_note(path)->document.scanned_pages.size();
  const std::scoped_lock lock(mutex_);
  const auto earlier = std::ranges::find_if(
      jobs_, [&](const auto& job) { return job->vault->id() == vault->id() && job->path == path; });
  if (earlier != jobs_.end()) {
    if ((*earlier)->error.empty()) return;
    jobs_.erase(earlier);
  }
  jobs_.push_back(std::make_shared<Job>(std::move(vault), path));
  jobs_.back()->meter.record({"Waiting to read the scan", 0, pages});
  if (!worker_.joinable()) worker_ = std::jthread(std::bind_front(&ScanDesk::work, this));
  changed_.notify_all();
  feed_.post_state();
}

void ScanDesk::stop(std::string_view vault, const std::optional<std::string>& path) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(jobs_, [&](const auto& job) {
    const bool meant = job->vault->id() == vault && (!path || job->path == *path);
    if (meant) job->stop.request_stop();
    return meant;
  });
  feed_.post_state();
}

void ScanDesk::work(const std::stop_token& stop) {
  const auto next = [&] {
    return std::ranges::find_if(jobs_, [](const auto& job) { return job->error.empty(); });
  };
  while (!stop.stop_requested()) {
    std::unique_lock lock(mutex_);
    if (!changed_.wait(lock, stop, [&] { return next() != jobs_.end(); })) return;
    const std::shared_ptr<Job> job = *next();
    lock.unlock();
    const std::stop_callback on_stop(stop, [&] { job->stop.request_stop(); });
    run(*job);
  }
}

void ScanDesk::run(Job& job) {
  const auto show = [&](const Progress& progress) {
    job.meter.record(progress);
    feed_.post_state();
  };
  std::string error;
  try {
    // Whoever asks again when the job is gone must find the text, and freshen() waits only briefly.
    if (make_searchable(*job.vault, job.path, {show, job.stop.get_token()}) > 0) {
      job.vault->index().refresh({.stop = job.stop.get_token()});
    }
  } catch (const std::exception& failure) {
    error = failure.what();
  }
  const std::scoped_lock lock(mutex_);
  job.error = error;
  if (error.empty()) std::erase_if(jobs_, [&](const auto& one) { return one.get() == &job; });
  feed_.post_state();
}

}  // namespace ibid
