#include "vault/watch.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "base/error.h"
#include "document/document.h"
#include "vault/ignore.h"
#include "vault/local_mark.h"

#ifdef __linux__
#include <sys/inotify.h>
#endif

namespace ibid {

#ifdef __linux__
namespace {

Descriptor open_events() { return Descriptor(inotify_init1(IN_NONBLOCK | IN_CLOEXEC)); }

// Editors write their swap files and layouts all the time, and a download grows for minutes.
bool matters(const inotify_event& event) {
  const std::string_view name = event.len == 0 ? "" : event.name;
  if (name.empty() || name == kLocalOnlyMark || std::ranges::contains(kIgnoreFiles, name))
    return true;
  if (name.starts_with('.')) return name == ".obsidian" || name.ends_with(".icloud");
  if (event.mask != IN_MODIFY) return true;
  return name != "workspace.json" && (format_of(name) || name == "config.edn");
}

}  // namespace

void Watch::add(const std::string& folder) {
  constexpr auto kChanges =
      IN_MODIFY | IN_ATTRIB | IN_CREATE | IN_DELETE | IN_MOVE | IN_DELETE_SELF | IN_MOVE_SELF;
  if (!blind_ && inotify_add_watch(events_.get(), folder.c_str(), kChanges) < 0 &&
      errno != ENOENT && errno != EACCES) {
    blind_ = true;
  }
}

void Watch::read_events() {
  alignas(inotify_event) std::array<char, 16384> bytes;
  for (ssize_t size = 0; (size = read(events_.get(), bytes.data(), bytes.size())) > 0;) {
    for (const char* next = bytes.data(); next < bytes.data() + size;) {
      const auto& event = *reinterpret_cast<const inotify_event*>(next);
      if (matters(event)) changed_ = true;
      next += sizeof event + event.len;
    }
  }
}
#else
static Descriptor open_events() { return Descriptor(); }
void Watch::add(const std::string&) {}
void Watch::read_events() {}
#endif

Watch::Watch() : events_(open_events()), blind_(!events_) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) fail_errno("create", "a pipe");
  woken_ = Descriptor(ends[0]);
  waker_ = Descriptor(ends[1]);
  for (const int end : ends) {
    fcntl(end, F_SETFD, FD_CLOEXEC);
    fcntl(end, F_SETFL, O_NONBLOCK);
  }
}

bool Watch::is_due() {
  read_events();
  return changed_ || Clock::now() - scanned_.load() > trusted_for_.load();
}

bool Watch::wait(Millis longest) {
  std::array<pollfd, 2> sources = {{{events_.get(), POLLIN, 0}, {woken_.get(), POLLIN, 0}}};
  poll(sources.data(), sources.size(), static_cast<int>(longest.count()));
  for (char byte = 0; read(woken_.get(), &byte, 1) == 1;) {
  }
  return is_due();
}

void Watch::wake() { [[maybe_unused]] const auto written = write(waker_.get(), "!", 1); }

bool Watch::take_changes() {
  if (!is_due() && !blind_) return false;
  changed_ = false;
  scanned_ = Clock::now();
  return true;
}

}  // namespace ibid
