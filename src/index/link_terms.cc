#include "index/link_terms.h"

#include "base/text.h"
#include "document/scanning.h"

namespace ibid {

std::string link_stem(std::string_view path) {
  while (path.ends_with('/')) path.remove_suffix(1);
  // Code keeps its extension: "Node.js" is also the name of a note.
  const std::string_view stem = without_extension(path);
  const bool is_note = stem != path && format_of(path).value_or(Format::code) != Format::code;
  return fold(is_note ? stem : path);
}

std::string_view folder_stood_for(std::string_view stem) {
  const std::string_view name = file_name(stem);
  if (name == stem || !is_one_of(name, "index _index readme")) return {};
  return stem.substr(0, stem.size() - name.size() - 1);
}

std::string link_key_start(std::string_view path) {
  const std::string stem = link_stem(path);
  std::string_view name = file_name(folder_stood_for(stem));
  if (name.empty() || name.starts_with('.')) name = file_name(stem);
  if (name.starts_with('.')) name = "index";
  return kLinkMark + std::string(name) + kLinkMark;
}

std::string link_key(std::string_view target) { return link_key_start(target).append(target); }

std::string_view target_of_key(std::string_view key) {
  return key.substr(key.find(kLinkMark, 1) + 1);
}

}  // namespace ibid
