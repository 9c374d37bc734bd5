#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "tools/draft.h"

namespace ibid {

// Every file and folder of a vault or of one of its folders, also those that the index leaves out.
struct VaultFiles {
  std::set<std::string> files;  // Ordinary ones that no ignore file names.
  std::set<std::string> folders;
  std::set<std::string> ignored;
  // What is never entered, moved or written: hidden names, symbolic links, installed packages.
  std::set<std::string> untouched;
  bool cut_short = false;  // The ignored folders hold more than is listed.
};

// As the draft would leave them. Opens no file. `folder` is empty for the whole vault.
VaultFiles files_in(const Draft& draft, std::string_view folder);
bool has_folder(const Draft& draft, const std::string& path);

// Of the draft and those below it, in the order in which they are to happen.
std::vector<const DraftedFile*> drafted_files(const Draft& draft);

// All lies in "", and a folder in itself.
bool lies_in(std::string_view path, std::string_view folder);
std::string parent_of(std::string_view path);
std::string path_in(std::string_view folder, std::string_view name);

}  // namespace ibid
