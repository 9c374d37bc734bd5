#include "index/name_terms.h"

#include <algorithm>

#include "index/link_terms.h"
#include "index/words.h"

namespace ibid {

std::string name_key(std::string_view name) {
  const Words words(name);
  if (words.length() == 0 || words.length() > kMaxNameWords) return {};
  std::string key(1, kNameMark);
  for (const Word& word : words) {
    if (word.takes_a_position()) key.append(words.text(word)) += ' ';
  }
  return key;
}

std::string file_name_key(std::string_view path) { return name_key(link_key_start(path)); }

std::string_view without_qualifier(std::string_view title) {
  if (title.ends_with(')')) title = title.substr(0, title.rfind(" ("));
  const std::size_t comma = title.find(", ");
  return comma == title.rfind(", ") ? title.substr(0, comma) : title;
}

std::vector<std::string> name_keys(std::string_view path, const Document& document) {
  std::vector<std::string> keys = {file_name_key(path), name_key(document.title),
                                   name_key(without_qualifier(document.title))};
  for (const std::string& alias : document.aliases) keys.push_back(name_key(alias));
  std::erase(keys, "");
  return keys;
}

}  // namespace ibid
