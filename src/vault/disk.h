#pragma once

#include <functional>
#include <string_view>

#include "base/file.h"

namespace ibid {

// All that a change set does to the disk. Each function throws Error, naming the path and the
// system's reason.
class Disk {
 public:
  Disk() = default;
  Disk(const Disk&) = delete;
  Disk& operator=(const Disk&) = delete;
  virtual ~Disk() = default;

  // Every write passes through here, so a test can fail or interrupt any. The result is that of a
  // system call: negative, with errno set, for a failure.
  virtual int attempt(const std::function<int()>& write) { return write(); }

  void make_folder(const Path& folder);
  // Durable on return. It has the permissions and extended attributes of `file` or, if there is
  // none, the permissions of the umask.
  void write_draft(const Path& draft, const Path& file, std::string_view bytes);
  void replace(const Path& draft, const Path& file);
  // Throws Fault::conflict if there is such a file.
  void create(const Path& draft, const Path& file);
  // These two do nothing if it is not there, and a folder that holds something stays.
  void remove_file(const Path& file);
  void remove_folder(const Path& folder);
  // Makes the folder's names durable, where the file system can.
  void sync_folder(const Path& folder);

 private:
  void must(std::string_view action, const Path& subject, const std::function<int()>& write);
};

// Whether there is anything of that name, a broken link included.
bool is_present(const Path& path);

}  // namespace ibid
