#pragma once

#include <mutex>
#include <stop_token>

#include "app/activity.h"
#include "app/app.h"

namespace ibid {

// Turns a recording into text for the message box. Safe on many threads.
class Dictation {
 public:
  explicit Dictation(App& app) : app_(app) {}

  std::string model() const;
  bool is_ready() const;
  std::optional<Activity> progress() const { return meter_.current(); }

  // These two wait for the work, and throw Fault::cancelled after cancel().
  void install(const std::stop_token& stop);
  // See transcribe. The browser's language counts unless the settings name one.
  std::string text_of(std::string_view sound, std::string_view browser_language,
                      const std::stop_token& stop);
  void cancel();

 private:
  void run(const std::stop_token& stop, const std::function<void(const std::stop_token&)>& work);

  App& app_;
  ActivityMeter meter_;
  std::mutex mutex_;
  std::stop_source cancelled_;
};

}  // namespace ibid
