#include "vault/trash_can.h"

#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <ctime>

#include "base/error.h"
#include "base/hash.h"
#include "base/home.h"
#include "base/text.h"

namespace ibid {
namespace {

// With these, a name has room for a mark that tells it apart, and for ".trashinfo".
constexpr std::size_t kLongestStem = 200;
constexpr std::size_t kLongestExtension = 30;

Path top_of_disk(const Path& file) {
  const auto device = device_of(file);
  Path top = file.parent_path();
  while (top.has_relative_path() && device_of(top.parent_path()) == device) top = top.parent_path();
  return top;
}

// Another user could have put a link or a folder of theirs there.
bool make_own_folder(const Path& folder) {
  mkdir(folder.c_str(), 0700);
  struct stat status{};
  return lstat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) &&
         status.st_uid == getuid() && access(folder.c_str(), W_OK | X_OK) == 0;
}

std::optional<Path> trash_of_disk(const Path& top) {
  const std::string user = std::to_string(getuid());
#ifdef __APPLE__
  if (Path own = top / ".Trashes" / user; make_own_folder(own)) return own;
#else
  struct stat shared{};
  if (lstat((top / ".Trash").c_str(), &shared) == 0 && S_ISDIR(shared.st_mode) &&
      (shared.st_mode & S_ISVTX) != 0 && make_own_folder(top / ".Trash" / user)) {
    return top / ".Trash" / user;
  }
  if (Path own = top / (".Trash-" + user); make_own_folder(own)) return own;
#endif
  return std::nullopt;
}

Path folder_for(const WritableVault& vault, const Path& file) {
  Path trash = vault.trash.empty() ? vault.data / "Trash" : vault.trash;
  if (vault.uses_other_trashes && device_of(file) != device_of(trash)) {
    trash = trash_of_disk(top_of_disk(file)).value_or(trash);
  }
#ifdef __APPLE__
  if (vault.uses_other_trashes) return make_private_folder(trash), trash;
#endif
  make_private_folder(trash / "info");
  make_private_folder(trash / "files");
  return trash / "files";
}

std::string label_head(const Path& trashed, Path original) {
  // On another disk the path is relative, so that it holds wherever that disk is mounted.
  const Path trash = trashed.parent_path().parent_path();
  if (trash.filename().native().starts_with(".Trash-")) {
    original = original.lexically_relative(trash.parent_path());
  } else if (trash.parent_path().filename() == ".Trash") {
    original = original.lexically_relative(trash.parent_path().parent_path());
  }
  std::string head = "[Trash Info]\nPath=";
  for (const char c : original.native()) {
    const bool is_plain = is_alnum(c) || std::string_view("/-_.~").contains(c);
    head += is_plain ? std::string(1, c) : formatted("%{:02X}", static_cast<unsigned char>(c));
  }
  return head + '\n';
}

}  // namespace

Path users_home_trash() {
#ifdef __APPLE__
  return user_folder() / ".Trash";
#else
  const Path chosen = environment("XDG_DATA_HOME").value_or("");
  return (chosen.is_absolute() ? chosen : user_folder() / ".local/share") / "Trash";
#endif
}

Path place_in_trash(const WritableVault& vault, const Path& file, const std::set<Path>& taken) {
  const Path folder = folder_for(vault, file);
  const std::string stem(clip(file.stem().native(), kLongestStem));
  const std::string extension(clip(file.extension().native(), kLongestExtension));
  Path place = folder / (stem + extension);
  while (taken.contains(place) || is_present(place) ||
         is_present(trash_label(place).value_or(place))) {
    place = folder / formatted("{}.{}{}", stem, random_id().substr(0, 6), extension);
  }
  return place;
}

std::optional<Path> trash_label(const Path& trashed) {
  const Path folder = trashed.parent_path();
  if (folder.filename() != "files") return std::nullopt;
  return folder.parent_path() / "info" / (trashed.filename().native() + ".trashinfo");
}

std::string trash_label_text(const Path& trashed, const Path& original) {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  std::array<char, 32> date{};
  std::strftime(date.data(), date.size(), "%Y-%m-%dT%H:%M:%S", localtime_r(&now, &local));
  return formatted("{}DeletionDate={}\n", label_head(trashed, original), date.data());
}

bool is_label_of(const Path& trashed, const Path& original) {
  const auto text = trash_label(trashed).and_then(read_file_if_present);
  return text && (text->empty() || text->starts_with(label_head(trashed, original)));
}

}  // namespace ibid
