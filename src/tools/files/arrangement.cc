#include "tools/files/arrangement.h"

#include <unicode/uchar.h>

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"
#include "document/scanning.h"
#include "tools/files/file_changes.h"
#include "tools/files/vault_files.h"

namespace ibid {
namespace {

constexpr int kVersion = 1;
constexpr std::size_t kLongestEmoji = 40;

// A line is [version, path, kind] and then the fact's values.
bool read_fact(std::string_view line, Arrangement& arrangement) {
  const Json fact = Json::parse(line, nullptr, false);
  if (!fact.is_array() || fact.size() < 3 || fact[0] != Json(kVersion)) return false;
  std::vector<std::string> words;
  for (std::size_t at = 1; at < fact.size(); ++at) {
    if (!fact[at].is_string()) return false;
    words.push_back(fact[at].get<std::string>());
  }
  if (words[1] == "pin") {
    arrangement.pins.insert(words[0]);
  } else if (words[1] == "icon" && words.size() == 3) {
    arrangement.icons[words[0]] = words[2];
  } else if (words[1] == "query" && words.size() == 3) {
    arrangement.queries[words[0]] = words[2];
  } else if (words[1] == "order") {
    arrangement.orders[words[0]].assign(words.begin() + 2, words.end());
  } else {
    return false;
  }
  return true;
}

void change(Draft& draft, const std::function<void(Arrangement&)>& edit) {
  const std::string path(kArrangementPath);
  Arrangement arrangement = arrangement_from(draft.own_bytes(path).value_or(""));
  const std::string before = text_of(arrangement);
  edit(arrangement);
  if (std::string after = text_of(arrangement); after != before) {
    draft.write_own(path, std::move(after));
  }
}

bool is_emoji(std::string_view text) {
  if (text.size() > kLongestEmoji || !is_utf8(text) || std::ranges::all_of(text, is_ascii)) {
    return false;
  }
  for (Offset at = 0; at < text.size();) {
    const auto c = static_cast<UChar32>(next_character(text, at));
    if (u_hasBinaryProperty(c, UCHAR_EXTENDED_PICTOGRAPHIC) == 0 &&
        u_hasBinaryProperty(c, UCHAR_EMOJI_COMPONENT) == 0) {
      return false;
    }
  }
  return true;
}

// What was said of a file that once had the new name is dropped.
template <typename Facts>
Facts after_moves(Facts facts, const Moves& moves, const auto& path_of) {
  for (const auto& [from, to] : moves) facts.erase(to);
  Facts after;
  while (!facts.empty()) {
    auto fact = facts.extract(facts.begin());
    std::string& path = path_of(fact);
    if (moves.contains(path)) path = moves.at(path);
    after.insert(std::move(fact));
  }
  return after;
}

}  // namespace

Arrangement arrangement_from(std::string_view text) {
  Arrangement arrangement;
  for (const std::string_view line : split(text, '\n')) {
    if (!line.empty() && !read_fact(line, arrangement))
      arrangement.unknown_lines.emplace_back(line);
  }
  return arrangement;
}

std::string text_of(const Arrangement& arrangement) {
  std::vector<std::string> lines = arrangement.unknown_lines;
  const auto add = [&](const std::string& path, const char* kind,
                       const std::vector<std::string>& values) {
    Json fact = Json::array({kVersion, path, kind});
    for (const std::string& value : values) fact.push_back(value);
    lines.push_back(json_text(fact));
  };
  for (const std::string& path : arrangement.pins) add(path, "pin", {});
  for (const auto& [path, icon] : arrangement.icons) add(path, "icon", {icon});
  for (const auto& [query, title] : arrangement.queries) add(query, "query", {title});
  for (const auto& [path, names] : arrangement.orders) {
    if (!names.empty()) add(path, "order", names);
  }
  std::ranges::sort(lines);
  return lines.empty() ? "" : join(lines, "\n") + '\n';
}

std::string draft_pin(Draft& draft, std::string_view name, bool pinned) {
  const std::string path = find_file_or_folder(draft, name).path;
  change(draft, [&](Arrangement& arrangement) {
    arrangement.pins.erase(path);
    if (pinned) arrangement.pins.insert(path);
  });
  return formatted("{} {}", pinned ? "Pin" : "Unpin", path);
}

std::string draft_query_pin(Draft& draft, const std::string& query,
                            std::optional<std::string> title) {
  change(draft, [&](Arrangement& arrangement) {
    arrangement.queries.erase(query);
    if (title) arrangement.queries[query] = *title;
  });
  return title ? "Pin a query" : "Unpin a query";
}

std::string draft_icon(Draft& draft, std::string_view folder, std::string_view icon) {
  const std::string path = find_folder(draft, folder);
  icon = trim(icon);
  if (!icon.empty() && !is_emoji(icon)) fail(Fault::usage, "an icon is one emoji, such as 📁");
  change(draft, [&](Arrangement& arrangement) {
    arrangement.icons.erase(path);
    if (!icon.empty()) arrangement.icons[path] = icon;
  });
  return icon.empty() ? formatted("Remove the icon of {}", path)
                      : formatted("Give {} the icon {}", path, icon);
}

std::string draft_order(Draft& draft, std::string_view folder, std::span<const std::string> names) {
  const std::string path = is_top(folder) ? "" : find_folder(draft, folder);
  const VaultFiles inside = files_in(draft, path);
  std::vector<std::string> order;
  std::set<std::string> seen;
  for (const std::string& name : names) {
    const std::string wanted = draft.checked(path_in(path, file_name(trim(name))));
    const std::string child =
        inside.files.contains(wanted) || inside.folders.contains(wanted) ? wanted : wanted + ".md";
    if (!inside.files.contains(child) && !inside.folders.contains(child)) {
      fail(Fault::not_found, "there is no {}; list the folder for its names", wanted);
    }
    if (seen.insert(child).second) order.emplace_back(file_name(child));
  }
  change(draft, [&](Arrangement& arrangement) { arrangement.orders[path] = order; });
  const std::string place = path.empty() ? "the top folder" : path;
  return order.empty() ? formatted("Sort {} by name", place)
                       : formatted("Order {}: {}", place, some_of(order));
}

void follow_moves(Draft& draft, const Moves& moves) {
  change(draft, [&](Arrangement& now) {
    const auto key = [](auto& fact) -> std::string& { return fact.key(); };
    for (auto& [folder, names] : now.orders) {
      const std::string new_folder = moves.contains(folder) ? moves.at(folder) : folder;
      for (std::string& name : names) {
        const auto move = moves.find(path_in(folder, name));
        if (move == moves.end()) continue;
        name = parent_of(move->second) == new_folder ? file_name(move->second) : "";
      }
      std::erase(names, "");
    }
    now.pins = after_moves(now.pins, moves, [](auto& pin) -> std::string& { return pin.value(); });
    now.icons = after_moves(now.icons, moves, key);
    now.orders = after_moves(now.orders, moves, key);
  });
}

}  // namespace ibid
