#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>

// The disk. Every function throws Error, naming the path and the system's reason.
namespace ibid {

using Path = std::filesystem::path;

// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int fd = -1) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Descriptor();

  int get() const { return fd_; }
  explicit operator bool() const { return fd_ >= 0; }

 private:
  int fd_;
};

// open(2), never inherited by child processes. A file that it creates is private to the user.
Descriptor open_file(const Path& path, int flags);
void write_all(const Descriptor& file, std::string_view bytes, const Path& name);

// Throws Fault::limit, without reading, for a file larger than `limit`.
std::string read_file(const Path& path,
                      std::uint64_t limit = std::numeric_limits<std::uint64_t>::max());
std::optional<std::string> read_file_if_present(const Path& path);

// After a crash the file holds either all of the old bytes or all of the new.
void replace_file(const Path& path, std::string_view bytes);

// Creates the folder and its missing parents, readable by the user alone.
void make_private_folder(const Path& folder);

// A read-only view of a file as long as it was when opened. It outlives the file's removal.
class MappedFile {
 public:
  MappedFile() = default;
  explicit MappedFile(const Path& path);
  MappedFile(MappedFile&& other) noexcept : bytes_(std::exchange(other.bytes_, {})) {}
  MappedFile& operator=(MappedFile&& other) noexcept {
    std::swap(bytes_, other.bytes_);
    return *this;
  }
  ~MappedFile();

  std::string_view bytes() const { return bytes_; }

 private:
  std::string_view bytes_;
};

// A lock between processes, and between threads, that ends with its holder, even on a kill.
class FileLock {
 public:
  enum class Mode { exclusive, shared };

  static std::optional<FileLock> try_take(const Path& path, Mode mode = Mode::exclusive);
  static FileLock take(const Path& path, const std::stop_token& stop, Mode mode = Mode::exclusive);

 private:
  explicit FileLock(Descriptor file) : file_(std::move(file)) {}
  Descriptor file_;
};

}  // namespace ibid
