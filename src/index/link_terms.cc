#include "index/link_terms.h"

#include "base/text.h"
#include "document/scanning.h"

namespace ibid {

std::string link_stem(std::string_view path) {
  while (path.ends_with('/')) path.remove_suffix(1);
  // Other files keep their extension: "Node.js" and "report.pdf" are not "Node" and "report".
  const std::string_view stem = without_extension(path);
  const Format format = stem == path ? Format::code : format_of(path).value_or(Format::code);
  const bool is_note = format == Format::markdown || format == Format::html ||
                       format == Format::text || format == Format::org;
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
