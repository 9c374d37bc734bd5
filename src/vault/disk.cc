#include "vault/disk.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __APPLE__
#include <copyfile.h>
#else
#include <linux/limits.h>
#include <linux/magic.h>
#include <sys/vfs.h>
#include <sys/xattr.h>
#endif

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <set>
#include <thread>

#include "base/error.h"
#include "base/hash.h"

namespace ibid {
namespace {

int rename_to_new(const Path& from, const Path& to) {
#ifdef __APPLE__
  const int result = renamex_np(from.c_str(), to.c_str(), RENAME_EXCL);
#else
  const int result = renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE);
#endif
  // Some network file systems cannot do that; the caller has just seen that the name is free.
  if (result == 0 || (errno != EINVAL && errno != ENOTSUP && errno != ENOSYS)) return result;
  return rename(from.c_str(), to.c_str());
}

// Only a lack of room counts as a failure: a file system may have no attributes, and some are not
// the user's to set.
int copy_attributes(const Path& file, const Descriptor& out) {
  const auto lacks_room = [](int result) {
    return result < 0 && (errno == ENOSPC || errno == EDQUOT);
  };
#ifdef __APPLE__
  const Descriptor in(open(file.c_str(), O_RDONLY | O_CLOEXEC));
  if (in && lacks_room(fcopyfile(in.get(), out.get(), nullptr, COPYFILE_XATTR))) return -1;
#else
  if (listxattr(file.c_str(), nullptr, 0) <= 0) return 0;
  std::string names(XATTR_LIST_MAX, '\0');
  std::string value(XATTR_SIZE_MAX, '\0');
  const ssize_t listed = listxattr(file.c_str(), names.data(), names.size());
  for (const char* name = names.data(); name - names.data() < listed;
       name += std::strlen(name) + 1) {
    const ssize_t size = getxattr(file.c_str(), name, value.data(), value.size());
    if (size >= 0 && lacks_room(fsetxattr(out.get(), name, value.data(), size, 0))) return -1;
  }
#endif
  return 0;
}

// Returns errno, or 0.
int sync_one(const Path& path) {
  const Descriptor opened(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!opened || fsync(opened.get()) == 0) return 0;
  const int reason = errno;
  std::error_code unknown;
  return is_directory(path, unknown) ? 0 : reason;
}

#ifdef __linux__
// A change of more files than this is worth doing in bulk.
constexpr std::size_t kFewFiles = 16;
constexpr std::size_t kMostHeldFiles = 20'000;
constexpr std::int64_t kFuseMagic = 0x65735546;  // Older headers lack it.

bool is_on(const Path& path, std::int64_t file_system) {
  struct statfs status{};
  return statfs(path.c_str(), &status) == 0 && status.f_type == file_system;
}

int sync_file_systems(std::span<const Path> paths) {
  std::set<std::uint64_t> devices;
  for (const Path& path : paths) {
    if (!is_present(path) || !devices.insert(device_of(path)).second) continue;
    if (syncfs(Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC)).get()) != 0) return -1;
  }
  return 0;
}
#endif

int copy_with_time(const Path& from, const Path& to) {
  std::error_code error;
  const auto time = last_write_time(from, error);
  if (!error) copy_file(from, to, std::filesystem::copy_options::overwrite_existing, error);
  if (!error) last_write_time(to, time, error);
  if (!error) return copy_attributes(from, Descriptor(open(to.c_str(), O_RDONLY | O_CLOEXEC)));
  errno = error.value();
  return -1;
}

}  // namespace

Path copy_for(const Path& file) {
  return Path(file).replace_filename(formatted(".ibid-{:x}.copy", hash64(file.native())));
}

std::uint64_t device_of(const Path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) == 0 || !path.has_relative_path()) return status.st_dev;
  return device_of(path.parent_path());
}

std::string fingerprint(const Path& file) {
  struct stat status{};
  if (lstat(file.c_str(), &status) != 0) return "";
  if (!S_ISREG(status.st_mode)) return "not a file";
  if (std::cmp_less_equal(status.st_size, kMaxReadBytes)) return content_hash(read_file(file));
  return formatted("{} at {}", status.st_size, status.st_mtime);
}

bool is_present(const Path& path) {
  struct stat status{};
  return lstat(path.c_str(), &status) == 0;
}

void Disk::must(std::string_view action, const Path& subject, const std::function<int()>& write) {
  if (attempt(write) < 0) fail_errno(action, subject.native());
}

void Disk::make_folder(const Path& folder) {
  must("create", folder, [&] { return mkdir(folder.c_str(), 0777); });
}

void Disk::write_draft(const Path& draft, const Path& file, std::string_view bytes) {
  struct stat old{};
  const bool replaces = stat(file.c_str(), &old) == 0;
  // Renaming would get past a file's own protection.
  if (replaces && access(file.c_str(), W_OK) != 0) fail_errno("write", file.native());
  Descriptor out;
  must("write", file, [&] {
    const int opened =
        open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, replaces ? 0600 : 0666);
    if (opened >= 0) out = Descriptor(opened);
    return opened;
  });
  if (replaces) {
    // Before the mode, which then limits an access list among them.
    must("write", file, [&] { return copy_attributes(file, out); });
    // Only root may give a file away, but its group can often be kept.
    const bool grouped = fchown(out.get(), old.st_uid, old.st_gid) == 0 ||
                         fchown(out.get(), static_cast<uid_t>(-1), old.st_gid) == 0;
    const mode_t mode = old.st_mode & (grouped ? 07777 : 07707);
    // A file system without permissions refuses to set any.
    must("write", file, [&] { return fchmod(out.get(), mode) == 0 || errno == EPERM ? 0 : -1; });
  }
  must("write", file, [&] { return write_all(out, bytes, file), 0; });
}

// Freeing a replaced file's blocks can make ext4 wait a millisecond for the device. A mapping puts
// that off, and needs no descriptor.
void Disk::hold([[maybe_unused]] const Path& file) {
#ifdef __linux__
  if (++replacements_ <= kFewFiles || held_.size() == kMostHeldFiles) return;
  if (is_on(file, EXT4_SUPER_MAGIC)) held_.emplace_back(file);
#endif
}

Disk::~Disk() {
  if (held_.empty()) return;
  try {
    std::thread([released = std::move(held_)] {}).detach();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): they are released here.
  }
}

void Disk::replace(const Path& draft, const Path& file) {
  hold(file);
  must("write", file, [&] { return rename(draft.c_str(), file.c_str()); });
}

void Disk::move(const Path& from, const Path& to) {
  if (attempt([&] { return rename_to_new(from, to); }) == 0) return;
  if (errno == EEXIST) fail(Fault::conflict, "{} already exists", to.filename().native());
  if (errno != EXDEV) fail_errno("move a file to", to.native());
  const Path copy = copy_for(to);
  must("write", to, [&] { return copy_with_time(from, copy); });
  sync({&copy, 1});
  move(copy, to);
  sync(std::array{to.parent_path()});
  if (fingerprint(from) != fingerprint(to)) {
    fail(Fault::conflict, "{} was changed while it was being moved", from.filename().native());
  }
  remove_file(from);
}

void Disk::remove_file(const Path& file) {
  if (is_present(file)) must("remove", file, [&] { return unlink(file.c_str()); });
}

void Disk::remove_folder(const Path& folder) {
  std::error_code absent;
  if (is_directory(folder, absent) && is_empty(folder, absent)) {
    must("remove", folder, [&] {
      constexpr std::array kStays = {ENOTEMPTY, EEXIST, EACCES, EPERM, EBUSY, ENOTDIR};
      return rmdir(folder.c_str()) == 0 || std::ranges::contains(kStays, errno) ? 0 : -1;
    });
  }
}

void Disk::sync(std::span<const Path> paths) {
  if (paths.empty()) return;
  must("write in", paths.front().parent_path(), [&] {
#ifdef __linux__
    // One flush of each file system in place of one for each file. FUSE does not pass that on.
    if (paths.size() > kFewFiles && !is_on(paths.front(), kFuseMagic))
      return sync_file_systems(paths);
#endif
    for (const Path& path : paths) {
      if (errno = sync_one(path); errno != 0) return -1;
    }
    return 0;
  });
}

}  // namespace ibid
