#include "vault/ignore.h"

#include <fnmatch.h>

#include <algorithm>
#include <ranges>

#include "base/error.h"
#include "base/text.h"
#include "document/document.h"

namespace ibid {
namespace {

constexpr std::string_view kAnyFolders = "**";

// Backtracks only to the latest "**", which keeps the cost at patterns times names.
bool matches(const std::vector<std::string>& patterns, const std::vector<std::string>& names) {
  std::size_t pattern = 0;
  std::size_t name = 0;
  std::size_t retry_pattern = 0;
  std::size_t retry_name = 0;
  while (name < names.size()) {
    if (pattern < patterns.size() && patterns[pattern] == kAnyFolders) {
      retry_pattern = ++pattern;
      retry_name = name;
    } else if (pattern < patterns.size() &&
               fnmatch(patterns[pattern].c_str(), names[name].c_str(), 0) == 0) {
      ++pattern;
      ++name;
    } else if (retry_pattern != 0) {
      pattern = retry_pattern;
      name = ++retry_name;
    } else {
      return false;
    }
  }
  return pattern == patterns.size();
}

}  // namespace

IgnoreRules::IgnoreRules(Shared earlier, std::string folder, std::string_view text,
                         Matching matching)
    : earlier_(std::move(earlier)), folder_(std::move(folder)), matching_(matching) {
  if (text.starts_with("\uFEFF")) text.remove_prefix(3);
  for (const std::string_view line : split(text, '\n')) {
    for (const std::string_view rule : split(line, '\r')) add_rule(rule);
  }
}

void IgnoreRules::add_rule(std::string_view line) {
  while (!line.empty() && is_space(line.back()) && !line.ends_with("\\ ")) line.remove_suffix(1);
  if (line.empty() || line.starts_with('#')) return;
  Rule rule{.allows = line.starts_with('!'), .folders_only = line.ends_with('/')};
  if (rule.allows) line.remove_prefix(1);
  if (rule.folders_only) line.remove_suffix(1);
  if (!line.contains('/')) rule.parts.emplace_back(kAnyFolders);
  for (const std::string_view part : split(line, '/')) {
    if (part.empty() || part == ".") continue;
    rule.parts.push_back(matching_ == Matching::exact ? std::string(part) : fold(part));
  }
  // A final "**" means what is inside, not the folder itself.
  if (!rule.parts.empty() && rule.parts.back() == kAnyFolders) rule.parts.emplace_back("*");
  rules_.push_back(std::move(rule));
}

bool IgnoreRules::ignores(std::string_view path, bool is_folder) const {
  std::vector<std::string> names;
  for (const std::string_view name : split(path.substr(folder_.size()), '/')) {
    names.push_back(matching_ == Matching::exact ? std::string(name) : fold(name));
  }
  for (const Rule& rule : std::views::reverse(rules_)) {
    if ((is_folder || !rule.folders_only) && matches(rule.parts, names)) return !rule.allows;
  }
  return earlier_ && earlier_->ignores(path, is_folder);
}

IgnoreRules::Shared with_ignore_file(IgnoreRules::Shared rules, const std::string& folder,
                                     std::string_view name) {
  const auto matching =
      name == ".gitignore" ? IgnoreRules::Matching::exact : IgnoreRules::Matching::blind_to_case;
  const auto bytes = read_file_if_present(folder + std::string(name));
  const std::string text = read_document("rules.txt", bytes.value_or(""), {}).text;
  return std::make_shared<const IgnoreRules>(std::move(rules), folder, text, matching);
}

IgnoreRules::Shared rules_above(const Path& root,
                                const std::function<void(const std::string& file)>& on_read) {
  std::vector<Path> around;  // Outermost first.
  for (Path folder = root; folder != root.root_path();) {
    around.insert(around.begin(), folder = folder.parent_path());
  }
  const auto has = [](const Path& folder, std::string_view name) {
    std::error_code missing;
    return std::filesystem::exists(folder / name, missing);
  };
  // Adds the files of that name from `first` inwards, unless one of them ignores the vault itself.
  const auto add = [&](IgnoreRules::Shared& rules, std::string_view name, auto first) {
    IgnoreRules::Shared own;
    IgnoreRules::Shared all = rules;
    for (auto folder = first; folder != around.end(); ++folder) {
      if (has(*folder, name)) {
        if (on_read) on_read(*folder / name);
        own = with_ignore_file(std::move(own), *folder / "", name);
        all = with_ignore_file(std::move(all), *folder / "", name);
      }
      const Path& next = folder + 1 == around.end() ? root : folder[1];
      if (own && own->ignores(next.native(), true)) return false;
    }
    rules = std::move(all);
    return true;
  };
  IgnoreRules::Shared rules;
  // A folder that its repository ignores is no part of it, and none of its rules apply there.
  const auto repository =
      std::ranges::find_last_if(around, [&](const Path& folder) { return has(folder, ".git"); });
  if (!has(root, ".git")) add(rules, ".gitignore", repository.begin());
  if (!add(rules, ".ibidignore", around.begin())) {
    fail(Fault::unavailable, "{} is ignored by an .ibidignore in a folder above it", root.native());
  }
  return rules;
}

}  // namespace ibid
