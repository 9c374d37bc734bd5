#include "base/file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "base/clock.h"
#include "base/error.h"

namespace ibid {
namespace {

std::uint64_t size_of(const Descriptor& file, const Path& name) {
  struct stat status{};
  if (fstat(file.get(), &status) != 0) fail_errno("read", name.native());
  return status.st_size;
}

}  // namespace

Descriptor::~Descriptor() {
  if (fd_ >= 0) close(fd_);
}

Descriptor open_file(const Path& path, int flags) {
  Descriptor file(open(path.c_str(), flags | O_CLOEXEC, 0600));
  if (!file) fail_errno("open", path.native());
  return file;
}

void write_all(const Descriptor& file, std::string_view bytes, const Path& name) {
  while (!bytes.empty()) {
    const ssize_t written = write(file.get(), bytes.data(), bytes.size());
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) fail_errno("write", name.native());
    bytes.remove_prefix(written);
  }
}

std::string read_file(const Path& path, std::uint64_t limit) {
  // Without O_NONBLOCK, opening a named pipe would wait for ever.
  const Descriptor file = open_file(path, O_RDONLY | O_NONBLOCK);
  const std::uint64_t size = size_of(file, path);
  if (size > limit) fail(Fault::limit, "larger than the limit of {} MB", limit / 1'000'000);
  std::string bytes(size, '\0');
  std::size_t filled = 0;
  while (filled < size) {
    const ssize_t count = read(file.get(), bytes.data() + filled, size - filled);
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) fail_errno("read", path.native());
    if (count == 0) break;
    filled += count;
  }
  bytes.resize(filled);
  return bytes;
}

std::optional<std::string> read_file_if_present(const Path& path) {
  if (access(path.c_str(), F_OK) != 0 && (errno == ENOENT || errno == ENOTDIR)) return std::nullopt;
  return read_file(path);
}

void replace_file(const Path& path, std::string_view bytes) {
  std::string draft = path.native() + ".XXXXXX";
  const Descriptor file(mkostemp(draft.data(), O_CLOEXEC));
  if (!file) fail_errno("write", path.native());
  try {
    write_all(file, bytes, path);
    if (fsync(file.get()) != 0 || rename(draft.c_str(), path.c_str()) != 0) {
      fail_errno("write", path.native());
    }
  } catch (const Error&) {
    unlink(draft.c_str());
    throw;
  }
}

void make_private_folder(const Path& folder) {
  if (mkdir(folder.c_str(), 0700) == 0 || errno == EEXIST) return;
  if (errno != ENOENT || !folder.has_parent_path()) fail_errno("create", folder.native());
  make_private_folder(folder.parent_path());
  if (mkdir(folder.c_str(), 0700) != 0 && errno != EEXIST) fail_errno("create", folder.native());
}

MappedFile::MappedFile(const Path& path) {
  const Descriptor file = open_file(path, O_RDONLY);
  const std::uint64_t size = size_of(file, path);
  if (size == 0) return;
  void* memory = mmap(nullptr, size, PROT_READ, MAP_SHARED, file.get(), 0);
  if (memory == MAP_FAILED) fail_errno("read", path.native());
  bytes_ = {static_cast<const char*>(memory), size};
}

MappedFile::~MappedFile() {
  if (!bytes_.empty()) munmap(const_cast<char*>(bytes_.data()), bytes_.size());
}

std::optional<FileLock> FileLock::try_take(const Path& path, Mode mode) {
  Descriptor file = open_file(path, O_RDWR | O_CREAT);
  if (flock(file.get(), (mode == Mode::shared ? LOCK_SH : LOCK_EX) | LOCK_NB) == 0) {
    return FileLock(std::move(file));
  }
  if (errno != EWOULDBLOCK) fail_errno("lock", path.native());
  return std::nullopt;
}

FileLock FileLock::take(const Path& path, const std::stop_token& stop, Mode mode) {
  while (true) {
    if (auto lock = try_take(path, mode)) return std::move(*lock);
    pause_for(Millis(5), stop);
  }
}

}  // namespace ibid
