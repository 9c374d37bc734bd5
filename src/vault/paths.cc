#include "vault/paths.h"

#include <vector>

#include "base/error.h"
#include "base/text.h"
#include "vault/exclusions.h"
#include "vault/ignore.h"
#include "vault/local_mark.h"

namespace ibid {
namespace {

constexpr std::size_t kMaxPathBytes = 2'000;
constexpr std::size_t kMaxNameBytes = 255;

}  // namespace

const IgnoreRules::Shared& PathChecker::rules_in(const std::string& folder,
                                                 const IgnoreRules::Shared& outer) {
  if (const auto known = rules_.find(folder); known != rules_.end()) return known->second;
  IgnoreRules::Shared rules = rules_.empty() ? rules_above(root_) : outer;
  for (const std::string_view file : kIgnoreFiles) {
    std::error_code missing;
    if (std::filesystem::exists(folder + std::string(file), missing)) {
      rules = with_ignore_file(std::move(rules), folder, file);
    }
  }
  return rules_[folder] = std::move(rules);
}

// Asks of each name on the way what a scan would.
std::optional<std::string_view> PathChecker::refusal(std::string_view path, bool heeds_rules) {
  IgnoreRules::Shared rules;
  std::string place = root_ / "";
  const std::vector<std::string_view> names = split(path, '/');
  for (const std::string_view& name : names) {
    if (name.empty() || name == "..") return "it is not a path inside the vault";
    if (!heeds_rules && name == kLocalOnlyMark && &name == &names.back()) break;
    if (name.starts_with('.')) return "it is hidden";
    if (name.size() > kMaxNameBytes) return "its name is too long";
    if (!heeds_rules) continue;
    rules = rules_in(place, rules);
    const bool is_folder = &name != &names.back();
    place += name;
    if ((is_folder && name == kPackagesFolder) || (rules && rules->ignores(place, is_folder))) {
      return "it is ignored";
    }
    place += '/';
  }
  if (!heeds_rules) return std::nullopt;
  return excluded_by_name(names.back(), format_of(path).value_or(Format::text));
}

Path PathChecker::resolve(std::string_view path, bool heeds_rules) {
  if (path.empty() || path.size() > kMaxPathBytes || path.contains('\0')) {
    fail(Fault::usage, "that is not the path of a file in the vault");
  }
  std::error_code error;
  if (!std::filesystem::is_directory(root_, error)) {
    fail(Fault::not_found, "the vault's folder {} is missing", root_.native());
  }
  const auto check = [&](std::string_view relative) {
    if (const auto reason = refusal(relative, heeds_rules)) {
      fail(Fault::usage, "cannot use {}: {}", path, *reason);
    }
  };
  check(path);
  Path file = std::filesystem::weakly_canonical(root_ / path, error);
  if (error) fail(Fault::usage, "cannot use {}: {}", path, error.message());
  // A link that is left leads nowhere yet, and a write would follow it.
  for (Path part = file; part != root_ && part.has_relative_path(); part = part.parent_path()) {
    if (std::filesystem::is_symlink(part, error)) {
      fail(Fault::usage, "cannot use {}: it is a broken symbolic link", path);
    }
  }
  if (file != root_ / path) check(file.lexically_relative(root_).native());
  return file;
}

bool PathChecker::is_open(std::string_view path) try {
  checked(path);
  return true;
} catch (const Error&) {
  return false;
}

Path checked_path(const Path& root, std::string_view path) {
  return PathChecker(root).checked(path);
}

}  // namespace ibid
