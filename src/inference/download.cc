#include "inference/download.h"

#include <fcntl.h>
#include <sodium.h>
#include <unistd.h>

#include <array>
#include <charconv>

#include "base/error.h"
#include "base/http.h"

namespace ibid {
namespace {

constexpr int kMaxFruitlessTries = 4;
constexpr int kMaxTries = 50;
constexpr Millis kFirstPause{100};

class Sha256 {
 public:
  Sha256() { crypto_hash_sha256_init(&state_); }

  void add(std::string_view bytes) {
    crypto_hash_sha256_update(&state_, reinterpret_cast<const unsigned char*>(bytes.data()),
                              bytes.size());
  }

  // Returns the file's size.
  std::uint64_t add_file(const Path& path, const std::stop_token& stop) {
    const Descriptor file = open_file(path, O_RDONLY);
    std::string block(1 << 20, '\0');
    std::uint64_t size = 0;
    while (const ssize_t count = read(file.get(), block.data(), block.size())) {
      if (count < 0) fail_errno("read", path.native());
      check_stop(stop);
      add(std::string_view(block).substr(0, count));
      size += count;
    }
    return size;
  }

  std::string digits() const {
    auto state = state_;
    std::array<unsigned char, crypto_hash_sha256_BYTES> hash{};
    crypto_hash_sha256_final(&state, hash.data());
    std::array<char, 2 * crypto_hash_sha256_BYTES + 1> text{};
    return sodium_bin2hex(text.data(), text.size(), hash.data(), hash.size());
  }

 private:
  crypto_hash_sha256_state state_{};
};

bool is_expected(const Expected& expected, std::uint64_t size, const Sha256& hash) {
  return (expected.size == 0 || size == expected.size) &&
         (expected.sha256.empty() || hash.digits() == expected.sha256);
}

bool is_present(const Path& path, const Expected& expected, const std::stop_token& stop) {
  if (access(path.c_str(), F_OK) != 0) return false;
  Sha256 hash;
  const std::uint64_t size = hash.add_file(path, stop);
  return is_expected(expected, size, hash);
}

// The bytes received so far, by this process or an earlier one.
class Part {
 public:
  Part(Path path, const std::stop_token& stop)
      : path_(std::move(path)), file_(open_file(path_, O_WRONLY | O_CREAT | O_APPEND)) {
    size_ = hash_.add_file(path_, stop);
  }

  std::uint64_t size() const { return size_; }
  bool is(const Expected& expected) const { return is_expected(expected, size_, hash_); }

  void append(std::string_view bytes) {
    write_all(file_, bytes, path_);
    hash_.add(bytes);
    size_ += bytes.size();
  }

  void clear() {
    if (ftruncate(file_.get(), 0) != 0) fail_errno("write", path_.native());
    hash_ = {};
    size_ = 0;
  }

  void become(const Path& destination) {
    if (fsync(file_.get()) != 0 || rename(path_.c_str(), destination.c_str()) != 0) {
      fail_errno("write", destination.native());
    }
  }

 private:
  Path path_;
  Descriptor file_;
  Sha256 hash_;
  std::uint64_t size_ = 0;
};

std::uint64_t content_length(const HttpResponse& head) {
  std::uint64_t length = 0;
  if (const auto found = head.headers.find("content-length"); found != head.headers.end()) {
    std::from_chars(found->second.data(), found->second.data() + found->second.size(), length);
  }
  return length;
}

class Download {
 public:
  Download(HttpRequest request, const Path& destination, const Expected& expected,
           const Monitor& monitor)
      : request_(std::move(request)),
        destination_(destination),
        expected_(expected),
        monitor_(monitor),
        what_("Downloading " + destination.filename().native()),
        part_(destination.native() + ".part", monitor.stop) {}

  void run() {
    std::uint64_t furthest = part_.size();
    for (int tries = 1, fruitless = 0;; ++tries) {
      try {
        if (attempt()) return part_.become(destination_);
      } catch (const Error& error) {
        const bool passing = error.fault() == Fault::unavailable || error.fault() == Fault::timeout;
        fruitless = part_.size() > furthest ? 0 : fruitless + 1;
        furthest = std::max(furthest, part_.size());
        if (!passing || !worth_retrying_ || fruitless == kMaxFruitlessTries || tries >= kMaxTries) {
          throw;
        }
        pause_for(kFirstPause * (1 << fruitless), monitor_.stop);
      }
    }
  }

 private:
  // False if the bytes kept from before were of no use, and have been dropped.
  bool attempt() {
    // Without a checksum, nothing would show that the two halves are of different files.
    if (expected_.sha256.empty()) part_.clear();
    if (part_.size() > 0 && part_.is(expected_)) return true;
    resumed_ = part_.size() > 0;
    const int status = transfer();
    if (status == 200 || status == 206) {
      if (part_.is(expected_)) return true;
    } else if (status != 416) {
      refuse(status);
    }
    part_.clear();
    if (resumed_) return false;
    reject();
  }

  int transfer() {
    HttpRequest request = request_;
    if (resumed_) request.headers.push_back(formatted("Range: bytes={}-", part_.size()));
    bool started = false;
    std::uint64_t total = expected_.size;
    const auto take = [&](const HttpResponse& head, std::string_view bytes) {
      if (!std::exchange(started, true)) {
        worth_retrying_ = true;
        if (head.status != 206) {
          part_.clear();
          resumed_ = false;
        }
        if (total == 0 && content_length(head) > 0) total = part_.size() + content_length(head);
      }
      if (expected_.size > 0 && part_.size() + bytes.size() > expected_.size) {
        part_.clear();
        reject();
      }
      part_.append(bytes);
      monitor_.report({what_, part_.size(), total, Progress::Unit::bytes});
    };
    return http_send(request, monitor_.stop, take).status;
  }

  [[noreturn]] void refuse(int status) {
    worth_retrying_ = status == 408 || status == 429 || status >= 500;
    fail(status == 404 ? Fault::not_found : Fault::unavailable,
         "cannot download {}: the server answered {}{}", request_.url, status,
         status == 401 || status == 403 ? " (access is denied)" : "");
  }

  [[noreturn]] void reject() const {
    fail(Fault::damaged,
         "{} does not have the expected size and checksum, and was not kept; try again, and check "
         "any proxy or mirror in between",
         request_.url);
  }

  HttpRequest request_;
  const Path& destination_;
  const Expected& expected_;
  const Monitor& monitor_;
  std::string what_;
  Part part_;
  bool resumed_ = false;
  bool worth_retrying_ = false;  // Not until the server has shown that it is there.
};

}  // namespace

void download_file(const std::string& url, const Path& destination, const Expected& expected,
                   const Monitor& monitor, const std::vector<std::string>& headers) {
  if (destination.has_parent_path()) make_private_folder(destination.parent_path());
  const Path lock_path = destination.native() + ".lock";
  const FileLock lock = FileLock::take(lock_path, monitor.stop);
  if (!is_present(destination, expected, monitor.stop)) {
    Download({.url = url, .headers = headers, .follow_redirects = true}, destination, expected,
             monitor)
        .run();
  }
  // Safe only now: whoever holds this lock or a new one finds the file, and writes nothing.
  unlink(lock_path.c_str());
}

std::string sha256(std::string_view bytes) {
  Sha256 hash;
  hash.add(bytes);
  return hash.digits();
}

}  // namespace ibid
