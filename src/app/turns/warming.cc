#include "app/turns/warming.h"

#include <fcntl.h>

#include "app/connections/reach.h"
#include "app/models/preferences.h"
#include "app/privacy/outflow.h"
#include "chat/task_loop.h"
#include "jobs/turns.h"

namespace ibid {
namespace {

constexpr std::chrono::minutes kInUseFor{3};

// Holds the chosen mode's name, or nothing.
Path use_file(const Home& home) { return home.runtime / "chat-used"; }
Path loss_file(const Home& home) { return home.runtime / "prefix-lost"; }

void mark(const Path& file, std::string_view text) try {
  make_private_folder(file.parent_path());
  write_all(open_file(file, O_WRONLY | O_CREAT | O_TRUNC), text, file);
} catch (const Error&) {  // NOLINT(bugprone-empty-catch): no background work runs there either.
}

void note_chat_use(const Home& home) {
  std::error_code absent;
  last_write_time(use_file(home), std::filesystem::file_time_type::clock::now(), absent);
  if (absent) mark(use_file(home), "");
}

}  // namespace

bool chat_is_in_use(const Home& home) {
  std::error_code absent;
  const auto used = last_write_time(use_file(home), absent);
  return !absent && abs(std::filesystem::file_time_type::clock::now() - used) < kInUseFor;
}

std::optional<Mode> mode_last_chosen(const Home& home) {
  const auto name = read_file_if_present(use_file(home));
  for (const Mode mode : {Mode::notes, Mode::read, Mode::change}) {
    if (name == name_of(mode)) return mode;
  }
  return std::nullopt;
}

void note_prefix_lost(const Home& home) { mark(loss_file(home), ""); }

Warming::Warming(App& app) : app_(app) { note_chat_use(app_.home()); }

void Warming::warm(const ModelChoice& choice, const ModelOptions& options, Assistance assistance) {
  if (choice.provider == ModelChoice::Provider::agent || is_known_remote(app_, choice)) return;
  mark(use_file(app_.home()), assistance.mode_is_chosen ? name_of(assistance.mode) : "");
  const std::scoped_lock lock(mutex_);
  if (std::error_code absent; std::filesystem::remove(loss_file(app_.home()), absent))
    used_.reset();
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
  note_chat_use(app_.home());
  std::error_code absent;
  std::filesystem::remove(loss_file(app_.home()), absent);
  const std::scoped_lock lock(mutex_);
  used_.emplace(choice, mode);
  used_at_ = Clock::now();
}

}  // namespace ibid
