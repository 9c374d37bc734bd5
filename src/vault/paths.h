#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/file.h"
#include "vault/ignore.h"

namespace ibid {

// The one check for a path that a client or a model gave. `path` is relative to the vault, with
// single slashes and no "." or "..". Returns where the file is or would be, with symbolic links
// resolved; neither it nor its folders need exist. Throws Fault::usage, with the reason, if the
// path or what it leads to is outside the vault, hidden, ignored, or a file of secrets, and
// Fault::not_found if the vault's folder is gone. `root` is canonical.
Path checked_path(const Path& root, std::string_view path);

// checked_path() for the many paths of one job: it reads each ignore file once.
class PathChecker {
 public:
  explicit PathChecker(Path root) : root_(std::move(root)) {}

  Path checked(std::string_view path) { return resolve(path, true); }
  // The same, but an ignored file, one of secrets or kLocalOnlyMark passes.
  Path contained(std::string_view path) { return resolve(path, false); }
  // Whether checked() takes it.
  bool is_open(std::string_view path);

 private:
  Path resolve(std::string_view path, bool heeds_rules);
  std::optional<std::string_view> refusal(std::string_view path, bool heeds_rules);
  const IgnoreRules::Shared& rules_in(const std::string& folder, const IgnoreRules::Shared& outer);

  Path root_;
  std::map<std::string, IgnoreRules::Shared> rules_;  // By folder, with its final slash.
};

}  // namespace ibid
