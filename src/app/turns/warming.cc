#include "app/turns/warming.h"

#include "chat/prompt.h"
#include "jobs/turns.h"

namespace ibid {

void Warming::warm(const ModelChoice& choice, const ModelOptions& options) {
  const std::scoped_lock lock(mutex_);
  const bool is_loaded = used_ == choice && Clock::now() - used_at_ < options.keep_loaded;
  if (is_loaded || options.keep_loaded.count() == 0 || busy_.exchange(true)) return;
  used_ = choice;
  used_at_ = Clock::now();
  thread_ = std::jthread([this, choice, options](const std::stop_token& stop) {
    try {
      const auto model = connect(choice, options, home_, stop);
      if (model->is_local()) {
        const Foreground foreground(home_);
        model->stream(warm_request(), [](const Delta&) {}, stop);
      }
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the question reports it.
    }
    busy_ = false;
  });
}

void Warming::was_asked(const ModelChoice& choice) {
  const std::scoped_lock lock(mutex_);
  used_ = choice;
  used_at_ = Clock::now();
}

}  // namespace ibid
