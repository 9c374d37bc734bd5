#pragma once

#include <atomic>
#include <string>

#include "base/clock.h"
#include "base/file.h"

namespace ibid {

// Lets a long-running process skip a scan when nothing has changed since the last one. Where the
// system cannot tell, or has no watches left, it is blind, and always says that something may have.
// Safe on many threads.
class Watch {
 public:
  Watch();

  // Called by a scan before it lists the folder.
  void add(const std::string& folder);
  bool blind() const { return blind_; }

  // Network and cloud folders change without an event, so a scan is believed only for a time.
  void trust_for(Millis time) { trusted_for_ = time; }

  // Whether there was an event since the last scan, or that scan is no longer believed.
  bool is_due();
  // Blocks until there is an event, wake() is called or the time is up. Returns is_due().
  bool wait(Millis longest);
  void wake();

  // Whether a scan is needed. The caller then makes one, or calls forget().
  bool take_changes();
  void forget() { changed_ = true; }

 private:
  void read_events();

  Descriptor events_;
  Descriptor woken_;
  Descriptor waker_;
  std::atomic<bool> blind_ = false;
  std::atomic<bool> changed_ = true;
  std::atomic<Millis> trusted_for_ = Millis(10'000);
  std::atomic<Clock::time_point> scanned_;
};

}  // namespace ibid
