#pragma once

#include <map>
#include <string>
#include <string_view>

#include "base/file.h"

namespace ibid {

// The same for two names or paths that some file system takes for one.
std::string spelling_key(std::string_view name);

// existing_spelling() for the many paths of one job: it lists each folder once.
class Spellings {
 public:
  explicit Spellings(Path root) : root_(std::move(root)) {}
  std::string of(std::string_view path);

 private:
  Path root_;
  std::map<std::string, std::multimap<std::string, std::string>> names_by_key_;  // By folder.
};

}  // namespace ibid
