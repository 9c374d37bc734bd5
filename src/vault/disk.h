#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"

namespace ibid {

// All that a change set does to the disk. Each function throws Error, naming the path and the
// system's reason.
class Disk {
 public:
  Disk() = default;
  Disk(const Disk&) = delete;
  Disk& operator=(const Disk&) = delete;
  virtual ~Disk();

  // Every write passes through here, so a test can fail or interrupt any. The result is that of a
  // system call: negative, with errno set, for a failure.
  virtual int attempt(const std::function<int()>& write) { return write(); }

  void make_folder(const Path& folder);
  // It has the permissions and extended attributes of `file` or, if there is none, the permissions
  // of the umask. Fails if there is such a draft.
  void write_draft(const Path& draft, const Path& file, std::string_view bytes);
  void replace(const Path& draft, const Path& file);
  // Throws Fault::conflict if there is such a file. To another disk it goes by way of copy_for(to),
  // so a kill may leave that, or the file in both places.
  void move(const Path& from, const Path& to);
  // These two do nothing if it is not there. A folder stays if it holds something or is protected.
  void remove_file(const Path& file);
  void remove_folder(const Path& folder);
  // Makes the bytes of files durable, and the names in folders where the file system can.
  void sync(std::span<const Path> paths);

 private:
  void must(std::string_view action, const Path& subject, const std::function<int()>& write);
  void hold(const Path& file);

  std::size_t replacements_ = 0;
  std::vector<MappedFile> held_;
};

// Whether there is anything of that name, a broken link included.
bool is_present(const Path& path);

Path copy_for(const Path& file);

// The device of the path, or of its nearest folder that exists.
std::uint64_t device_of(const Path& path);

inline constexpr std::uint64_t kMaxReadBytes = 100'000'000;

// The content_hash() of a file, or the size and time of one larger than kMaxReadBytes. Empty if
// there is nothing of that name.
std::string fingerprint(const Path& file);

}  // namespace ibid
