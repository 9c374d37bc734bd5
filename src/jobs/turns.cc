#include "jobs/turns.h"

#include <fcntl.h>

#include <utility>

#include "base/error.h"

namespace ibid {
namespace {

constexpr Millis kPowerReadEvery{5000};

// A claim is a shared record lock. Unlike a FileLock it can be looked at without being taken, so
// a thread of low priority never holds up a question.
Path claims_file(const Home& home) { return home.runtime / "foreground.lock"; }

struct flock whole_file(short type) {
  struct flock range{};
  range.l_type = type;
  range.l_whence = SEEK_SET;
  return range;
}

bool is_claimed(const Path& claims) {
  const Descriptor file(open(claims.c_str(), O_RDONLY | O_CLOEXEC));
  struct flock range = whole_file(F_WRLCK);
  return file && fcntl(file.get(), F_OFD_GETLK, &range) == 0 && range.l_type != F_UNLCK;
}

}  // namespace

Foreground::Foreground(const Home& home) {
  try {
    make_private_folder(home.runtime);
    claim_ = open_file(claims_file(home), O_RDONLY | O_CREAT);
  } catch (const Error&) {
    return;  // Where this cannot be written, no background work runs either.
  }
  struct flock range = whole_file(F_RDLCK);
  fcntl(claim_.get(), F_OFD_SETLK, &range);
}

std::string_view describe(Pause pause) {
  switch (pause) {
    case Pause::question:
      return "while a question is answered";
    case Pause::battery:
      return "while on battery";
    case Pause::none:
      break;
  }
  return "";
}

Background::Background(const Home& home, Path power_supplies)
    : claims_(claims_file(home)), power_supplies_(std::move(power_supplies)) {}

Pause Background::pause() {
  if (!power_read_at_ || Clock::now() - *power_read_at_ > kPowerReadEvery) {
    on_battery_ = on_battery(power_supplies_);
    power_read_at_ = Clock::now();
  }
  if (on_battery_) return Pause::battery;
  return is_claimed(claims_) ? Pause::question : Pause::none;
}

void Background::wait_for_turn(const std::stop_token& stop) {
  check_stop(stop);
  for (Pause reason = pause(); reason != Pause::none; reason = pause()) {
    pause_for(reason == Pause::battery ? kPowerReadEvery : Millis(100), stop);
  }
}

}  // namespace ibid
