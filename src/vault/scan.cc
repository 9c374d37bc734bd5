#include "vault/scan.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <condition_variable>
#include <mutex>

#include "base/error.h"
#include "base/hash.h"
#include "base/parallel.h"
#include "document/extract.h"
#include "document/pdf/transcripts.h"
#include "vault/exclusions.h"
#include "vault/folders.h"
#include "vault/ignore.h"
#include "vault/local_mark.h"

namespace ibid {
namespace {

constexpr std::size_t kMaxThreads = 8;
constexpr std::string_view kCloudSuffix = ".icloud";

struct Folder {
  std::string path;  // Absolute, ending in a slash.
  IgnoreRules::Shared rules;
};

struct Entry {
  std::string name;
  unsigned char type;
};

class Walk {
 public:
  Walk(const Path& root, Watch* watch, Scan& result)
      : root_(root / ""),
        root_descriptor_(open_file(root, O_RDONLY | O_DIRECTORY)),
        watch_(watch),
        result_(result),
        seed_(result.conventions.fingerprint()) {
    const auto also_watch = [&](const std::string& path) {
      if (watch_ != nullptr) watch_->add(path);
    };
    also_watch(root_ + ".obsidian");
    list({root_, rules_above(root, also_watch)}, result_, waiting_);
  }

  void work(const std::stop_token& stop) {
    Scan found;
    std::vector<Folder> mine;
    while (share_or_take(mine)) {
      const Folder folder = std::move(mine.back());
      mine.pop_back();
      try {
        if (!stop.stop_requested()) list(folder, found, mine);
      } catch (const Error& error) {
        found.skipped.push_back({folder.path.substr(root_.size()), error.what()});
      }
    }
    const std::scoped_lock lock(mutex_);
    std::ranges::move(found.files, std::back_inserter(result_.files));
    std::ranges::move(found.skipped, std::back_inserter(result_.skipped));
    result_.marked.append_range(found.marked);
  }

  void expect_workers(std::size_t count) { workers_ = count; }

 private:
  // A thread keeps the folders that it finds, and takes the lock only to feed an idle one.
  bool share_or_take(std::vector<Folder>& mine) {
    if (!mine.empty() && (idle_ == 0 || mine.size() == 1)) return true;
    std::unique_lock lock(mutex_);
    if (!mine.empty()) {
      const auto half = mine.begin() + std::ssize(mine) / 2;
      std::move(mine.begin(), half, std::back_inserter(waiting_));
      mine.erase(mine.begin(), half);
      wake_.notify_all();
      return true;
    }
    if (++idle_ == workers_) wake_.notify_all();
    wake_.wait(lock, [&] { return !waiting_.empty() || idle_ == workers_; });
    if (waiting_.empty()) return false;
    --idle_;
    mine.swap(waiting_);
    return true;
  }

  void list(const Folder& folder, Scan& found, std::vector<Folder>& subfolders) const {
    if (watch_ != nullptr) watch_->add(folder.path);
    const char* relative = folder.path == root_ ? "." : folder.path.c_str() + root_.size();
    const int descriptor =
        openat(root_descriptor_.get(), relative, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    const std::unique_ptr<DIR, int (*)(DIR*)> listing(fdopendir(descriptor), closedir);
    if (descriptor < 0) fail_errno("list", "this folder");
    std::vector<Entry> entries;
    while (const dirent* entry = readdir(listing.get())) {
      const std::string_view name = entry->d_name;
      if (name != "." && name != "..") entries.push_back({std::string(name), entry->d_type});
    }
    if (entries.empty() && watch_ != nullptr && folder.path != root_) {
      found.skipped.push_back({relative, std::string(kEmptyFolder)});
    }
    if (std::ranges::contains(entries, kLocalOnlyMark, &Entry::name)) {
      found.marked.push_back(Path(folder.path).parent_path());
    }
    // An ignore file that cannot be read throws, and so keeps the whole folder out.
    IgnoreRules::Shared rules = folder.rules;
    for (const std::string_view name : kIgnoreFiles) {
      if (std::ranges::contains(entries, name, &Entry::name)) {
        rules = with_ignore_file(std::move(rules), folder.path, name);
      }
    }
    for (Entry& entry : entries) {
      const bool placeholder = entry.name.starts_with('.') && entry.name.ends_with(kCloudSuffix) &&
                               entry.name.size() > kCloudSuffix.size() + 1;
      if (placeholder) {
        entry.name = entry.name.substr(1, entry.name.size() - kCloudSuffix.size() - 1);
        if (faccessat(descriptor, entry.name.c_str(), F_OK, 0) == 0) continue;
      }
      if (entry.name.starts_with('.')) continue;
      if (entry.type == DT_UNKNOWN) entry.type = type_of(descriptor, entry.name);
      const std::string path = folder.path + entry.name;
      if (rules && rules->ignores(path, entry.type == DT_DIR)) continue;
      if (entry.type != DT_DIR) {
        add_file(descriptor, entry, path.substr(root_.size()), placeholder, found);
      } else if (entry.name == kPackagesFolder) {
        found.skipped.push_back({path.substr(root_.size()) + '/', "installed packages"});
      } else {
        subfolders.push_back({path + '/', rules});
      }
    }
  }

  static unsigned char type_of(int folder, const std::string& name) {
    struct stat status{};
    fstatat(folder, name.c_str(), &status, AT_SYMLINK_NOFOLLOW);
    return IFTODT(status.st_mode);
  }

  std::optional<std::string_view> exclusion(const Entry& entry, std::string_view path) const {
    if (entry.type == DT_LNK) return "symbolic link";
    if (entry.type != DT_REG) return "not an ordinary file";
    const auto format = format_of(entry.name);
    if (!format) return "not a kind of file that ibid reads";
    if (is_memory_note(path)) return "the assistant's memory";
    if (const auto reason = excluded_by_name(entry.name, *format)) return reason;
    return result_.conventions.excludes(path);
  }

  void add_file(int folder, const Entry& entry, std::string path, bool placeholder,
                Scan& found) const {
    struct stat status{};
    if (const auto reason = exclusion(entry, path)) {
      found.skipped.push_back({std::move(path), std::string(*reason)});
    } else if (placeholder) {
      found.files.push_back({.path = std::move(path), .stamp = 1, .placeholder = true});
    } else if (fstatat(folder, entry.name.c_str(), &status, AT_SYMLINK_NOFOLLOW) == 0) {
      found.files.push_back(describe(std::move(path), status));
    } else if (errno != ENOENT) {
      found.skipped.push_back({std::move(path), std::generic_category().message(errno)});
    }
  }

  FoundFile describe(std::string path, const struct stat& status) const {
    using namespace std::chrono;
#ifdef __APPLE__
    const timespec written = status.st_mtimespec;
    const timespec changed = status.st_ctimespec;
    const bool placeholder = (status.st_flags & SF_DATALESS) != 0;
#else
    const timespec written = status.st_mtim;
    const timespec changed = status.st_ctim;
    const bool placeholder = false;
#endif
    // The time of change cannot be set back, so it shows edits that keep size and time of writing.
    const std::array<std::int64_t, 5> facts = {status.st_size, written.tv_sec, written.tv_nsec,
                                               changed.tv_sec, changed.tv_nsec};
    const auto age = started_ - seconds(changed.tv_sec) - nanoseconds(changed.tv_nsec);
    const auto tick = changed.tv_nsec == 0 ? Millis(2000) : Millis(20);
    const std::uint64_t stamp =
        hash64({reinterpret_cast<const char*>(facts.data()), sizeof facts}, seed_) | 1;
    return {std::move(path), age < tick && age > -minutes(1) ? 0 : stamp,
            static_cast<std::uint64_t>(status.st_size), placeholder, written.tv_sec};
  }

  const std::string root_;
  const Descriptor root_descriptor_;
  Watch* const watch_;
  Scan& result_;
  const std::uint64_t seed_;
  const std::chrono::nanoseconds started_ = std::chrono::system_clock::now().time_since_epoch();

  std::mutex mutex_;
  std::condition_variable wake_;
  std::vector<Folder> waiting_;
  std::size_t workers_ = 1;
  std::atomic<std::size_t> idle_ = 0;
};

// A scan gets its text without its file changing, and perhaps from another process.
void heed_transcripts(std::vector<FoundFile>& files, Watch* watch) {
  std::optional<std::map<std::uint64_t, std::uint64_t>> editions;
  for (FoundFile& file : files) {
    if (!is_extracted(file.path)) continue;
    if (!editions && watch != nullptr) {
      make_private_folder(transcripts_folder());
      watch->add(transcripts_folder());
    }
    if (!editions) editions = transcript_editions();
    if (const auto edition = editions->find(file.size); edition != editions->end()) {
      file.transcripts = edition->second;
      if (file.stamp != 0) file.stamp = (file.stamp + file.transcripts) | 1;
    }
  }
}

std::uint64_t digest_of(const std::vector<FoundFile>& files) {
  std::uint64_t sum = 0;
  for (const FoundFile& file : files) {
    if (file.stamp == 0) return 0;
    sum += hash64(file.path, file.stamp);
  }
  return sum | 1;
}

}  // namespace

Scan scan_vault(const Path& root, Watch* watch, const std::stop_token& stop) {
  Scan scan{.conventions = read_conventions(root)};
  Walk walk(root, watch, scan);
  const std::size_t threads = std::min(core_count(), kMaxThreads);
  walk.expect_workers(threads);
  run_on_threads(threads, [&] { walk.work(stop); });
  check_stop(stop);
  heed_transcripts(scan.files, watch);
  scan.digest = digest_of(scan.files);
  return scan;
}

}  // namespace ibid
