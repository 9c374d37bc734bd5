#include "edits/written_lists.h"

#include <map>
#include <set>

#include "base/text.h"

namespace ibid {

std::size_t quoted_length(std::string_view text) {
  if (!text.starts_with('"') && !text.starts_with('\'')) return 0;
  for (std::size_t at = 1; at < text.size(); ++at) {
    if (text[0] == '"' ? text[at] == '\\' : text.substr(at).starts_with("''")) {
      ++at;
    } else if (text[at] == text[0]) {
      return at + 1;
    }
  }
  return 0;
}

std::vector<WrittenItem> split_items(std::string_view text, std::string_view separators) {
  std::vector<WrittenItem> items;
  for (text = trim(text); !text.empty();) {
    std::size_t end = quoted_length(text);
    for (int depth = 0; end < text.size() && (depth > 0 || !separators.contains(text[end]));
         ++end) {
      if (text[end] == '[' || text[end] == '(') ++depth;
      if ((text[end] == ']' || text[end] == ')') && depth > 0) --depth;
    }
    const std::string_view item = trim(text.substr(0, end));
    if (!item.empty()) items.emplace_back(item, std::string(item));
    text = trim(text.substr(std::min(end + 1, text.size())));
  }
  return items;
}

std::vector<std::string> values_of(std::span<const WrittenItem> items) {
  std::vector<std::string> values;
  for (const WrittenItem& item : items) {
    if (!item.value.empty()) values.push_back(item.value);
  }
  return values;
}

std::vector<const WrittenItem*> kept_items(std::span<const WrittenItem> old,
                                           std::span<const std::string> wanted) {
  std::map<std::string_view, std::set<const WrittenItem*>> by_value;
  for (const WrittenItem& item : old) by_value[item.value].insert(&item);
  std::vector<const WrittenItem*> kept;
  const WrittenItem* next = old.data();
  for (const std::string& value : wanted) {
    const auto& same = by_value[value];
    const auto found = same.lower_bound(next);
    kept.push_back(found == same.end() ? nullptr : *found);
    if (found != same.end()) next = *found + 1;
  }
  return kept;
}

std::string rejoined(std::span<const WrittenItem> old, std::span<const std::string> wanted,
                     const ItemWriter& write, std::string_view separator) {
  const auto gap_before = [](const WrittenItem* item) {
    return std::string_view(item[-1].written.end(), item->written.begin());
  };
  if (old.size() > 1) separator = gap_before(&old.back());
  std::string text;
  const auto kept = kept_items(old, wanted);
  for (std::size_t at = 0; at < wanted.size(); ++at) {
    if (at > 0) text += kept[at] && kept[at] != old.data() ? gap_before(kept[at]) : separator;
    text += kept[at] ? std::string(kept[at]->written) : write(wanted[at]);
  }
  return text;
}

}  // namespace ibid
