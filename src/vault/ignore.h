#pragma once

#include <array>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"

namespace ibid {

// The rules of one ignore file, on top of those that come before it. Immutable.
class IgnoreRules {
 public:
  using Shared = std::shared_ptr<const IgnoreRules>;
  enum class Matching { exact, blind_to_case };

  // `text` is in Git's syntax. `folder` holds the file, and ends in a slash.
  IgnoreRules(Shared earlier, std::string folder, std::string_view text, Matching matching);

  // `path` starts with the folder. As in Git, the caller asks about each folder on the way first.
  bool ignores(std::string_view path, bool is_folder) const;

 private:
  struct Rule {
    std::vector<std::string> parts;
    bool allows = false;
    bool folders_only = false;
  };

  void add_rule(std::string_view line);

  Shared earlier_;
  std::string folder_;
  Matching matching_;
  std::vector<Rule> rules_;
};

// In the order in which they apply.
inline constexpr std::array<std::string_view, 2> kIgnoreFiles = {".gitignore", ".ibidignore"};
// Left out although no ignore file names it.
inline constexpr std::string_view kPackagesFolder = "node_modules";

// Reads that ignore file of the folder. Throws if it cannot.
IgnoreRules::Shared with_ignore_file(IgnoreRules::Shared rules, const std::string& folder,
                                     std::string_view name);

// Those of the folders around a vault: opening part of one must not uncover what the whole hides.
// Throws if an .ibidignore hides all of it.
IgnoreRules::Shared rules_above(const Path& root,
                                const std::function<void(const std::string& file)>& on_read = {});

}  // namespace ibid
