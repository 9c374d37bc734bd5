#include "app/turns/warming.h"

#include "app/connections/reach.h"
#include "app/models/preferences.h"
#include "app/privacy/outflow.h"
#include "chat/task_loop.h"
#include "jobs/turns.h"

namespace ibid {

void Warming::warm(const ModelChoice& choice, const ModelOptions& options, Assistance assistance) {
  if (choice.provider == ModelChoice::Provider::agent || is_known_remote(app_, choice)) return;
  const std::scoped_lock lock(mutex_);
  const std::pair use(choice, assistance.mode);
  const bool is_loaded = used_ == use && Clock::now() - used_at_ < options.keep_loaded;
  if (is_loaded || options.keep_loaded.count() == 0 || busy_.exchange(true)) return;
  used_ = use;
  used_at_ = Clock::now();
  thread_ = std::jthread(
      [this, choice, options, assistance = std::move(assistance)](const std::stop_token& stop) {
        try {
          if (const auto model = background_model(app_, choice, options, stop)) {
            const Foreground foreground(app_.home());
            warm_prefix(*model, equipment_for(app_, assistance, choice, *model, stop), stop);
          }
        } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the question reports it.
        }
        busy_ = false;
      });
}

void Warming::was_asked(const ModelChoice& choice, Mode mode) {
  note_use(app_, choice);
  const std::scoped_lock lock(mutex_);
  used_.emplace(choice, mode);
  used_at_ = Clock::now();
}

}  // namespace ibid
