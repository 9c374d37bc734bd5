#include "tools/preview.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "base/format.h"
#include "base/text.h"
#include "edits/remote_loads.h"
#include "tools/tasks/templates.h"
#include "tools/writing/writing.h"
#include "vault/diff.h"

namespace ibid {
namespace {

constexpr std::size_t kContextLines = 2;
constexpr std::size_t kLinesOnCard = 3000;
constexpr std::size_t kLinesOfDeleted = 12;
constexpr std::array kActions = {"create",  "edit",        "move",         "delete",
                                 "restore", "make_folder", "remove_folder"};

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines = split(text, '\n');
  if (!lines.empty() && lines.back().empty()) lines.pop_back();
  for (std::string_view& line : lines) line.remove_suffix(line.ends_with('\r') ? 1 : 0);
  return lines;
}

std::vector<std::string> changes_of(const Draft& draft) {
  std::vector<std::string> changes;
  for (const DraftedFile& file : draft.files()) {
    if (file.path == kArrangementPath) continue;
    changes.insert(changes.end(), {kActions.at(std::to_underlying(file.kind)), file.path, file.to});
    const auto before = lines_of(file.before ? *file.before : std::string_view());
    const auto after = lines_of(file.after ? *file.after : std::string_view());
    for (const Difference& run : differences(before, after)) {
      for (std::size_t at = run.old_start; at < run.old_end; ++at) {
        if (!before[at].empty()) changes.push_back(formatted("-{}", before[at]));
      }
      for (std::size_t at = run.new_start; at < run.new_end; ++at) {
        if (!after[at].empty()) changes.push_back(formatted("+{}", after[at]));
      }
    }
  }
  return changes;
}

// What only moves between the draft's files, or comes from a template, carries nothing new.
std::set<std::string> new_loads(const Draft& draft) {
  std::set<std::string> loads;
  const auto forget = [&](const std::optional<std::string>& known) {
    if (loads.empty() || !known) return;
    for (const std::string& load : remote_loads(*known)) loads.erase(load);
  };
  for (const DraftedFile& file : draft.files()) {
    if (file.after && !file.unseen) loads.merge(remote_loads(*file.after));
  }
  for (const DraftedFile& file : draft.files()) forget(file.before);
  if (loads.empty()) return loads;
  for (const std::string& path : template_paths(draft.vault().writable().root)) {
    forget(Draft(draft.vault()).own_bytes(path));
  }
  return loads;
}

}  // namespace

Json line_diff(std::string_view before, std::string_view after, std::size_t& room) {
  const auto old_lines = lines_of(before);
  const auto new_lines = lines_of(after);
  Json diff = Json::array();
  std::size_t left_out = 0;
  const auto add = [&](const char* op, const auto& lines, std::size_t from, std::size_t to) {
    for (; from < to && room > 0; ++from, --room) {
      diff.push_back({{"op", op}, {"line", from + 1}, {"text", lines[from]}});
    }
    if (from < to) left_out += to - from;
  };
  const std::vector<Difference> changes = differences(old_lines, new_lines);
  std::size_t shown = 0;
  for (std::size_t i = 0; i < changes.size(); ++i) {
    const Difference& change = changes[i];
    const std::size_t lead = std::max(shown + kContextLines, change.new_start) - kContextLines;
    if (i > 0 && lead > shown && room > 0) diff.push_back({{"op", "gap"}, {"text", ""}});
    add("same", new_lines, lead, change.new_start);
    add("removed", old_lines, change.old_start, change.old_end);
    add("added", new_lines, change.new_start, change.new_end);
    shown = std::min(change.new_end + kContextLines,
                     i + 1 < changes.size() ? changes[i + 1].new_start : new_lines.size());
    add("same", new_lines, change.new_end, shown);
  }
  if (left_out > 0) diff.push_back({{"op", "gap"}, {"text", count_of(left_out, "more line")}});
  return diff;
}

Json preview_of(const Draft& draft) {
  Json files = Json::array();
  std::size_t room = kLinesOnCard;
  for (const DraftedFile& file : draft.files()) {
    if (file.path == kArrangementPath) continue;
    Json& shown = files.emplace_back(
        Json{{"action", kActions.at(std::to_underlying(file.kind))}, {"path", file.path}});
    if (!file.to.empty()) shown["to"] = file.to;
    if (file.unseen) continue;
    if (file.after) {
      shown["diff"] = line_diff(file.before.value_or(""), *file.after, room);
    } else if (file.before && room > kLinesOfDeleted) {
      std::size_t few = kLinesOfDeleted;
      shown["diff"] = line_diff(*file.before, "", few);
      room -= kLinesOfDeleted - few;
    }
  }
  return files;
}

bool shows_alike(const Draft& one, const Draft& other) {
  return changes_of(one) == changes_of(other);
}

std::string caution_about(const Draft& draft) {
  const std::set<std::string> loads = new_loads(draft);
  if (loads.empty()) return "";
  return formatted(
      "It adds what other programs load or run by themselves, which can send text from notes out: "
      "{}{}",
      brief(*loads.begin()), loads.size() > 1 ? formatted(" and {} more", loads.size() - 1) : "");
}

}  // namespace ibid
