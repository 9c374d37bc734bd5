#include "app/insight/chips.h"

#include <nlohmann/json.hpp>

#include "app/insight/briefs.h"
#include "base/clock.h"
#include "base/text.h"
#include "insight/briefs/action_items.h"
#include "tools/preview.h"
#include "tools/tasks/places.h"
#include "vault/history.h"

namespace ibid {
namespace {

constexpr std::size_t kDiffLines = 300;
constexpr std::size_t kLongestKey = 40;
constexpr std::size_t kMostDismissed = 24;

}  // namespace

Json chips_json(const Note& note, std::span<const Chip> chips) {
  Json list = Json::array();
  for (const Chip& chip : chips) {
    Json& json = list.emplace_back(Json{{"kind", name_of(chip.kind)},
                                        {"key", chip.key},
                                        {"label", chip.label},
                                        {"lines", to_json(chip.lines)}});
    if (!chip.path.empty()) json["path"] = chip.path;
    std::size_t room = kDiffLines;
    if (chip.before) json["diff"] = line_diff(*chip.before, note.document.text, room);
  }
  return {{"path", note.path}, {"hash", note.hash}, {"chips", std::move(list)}};
}

void dismiss_chips(VaultAccess& vault, std::string_view path, std::span<const std::string> keys) {
  Versions history(vault.writable().data);
  std::vector<std::string> all;
  if (!keys.empty()) all = history.last_visit(path).dismissed;
  for (const std::string& key : keys) {
    if (key.empty() || key.size() > kLongestKey || key.contains(' ')) {
      fail(Fault::usage, "that is not the key of a chip");
    }
    std::erase(all, key);
    all.push_back(key);
    if (all.size() > kMostDismissed) all.erase(all.begin());
  }
  history.set_dismissed(path, all);
}

Json make_tasks(VaultAccess& vault, std::string_view path, std::string_view hash,
                std::span<const std::uint32_t> starts) {
  Draft draft(vault);
  const auto note = draft.editable(path);
  if (note->hash != hash)
    fail(Fault::conflict, "{} has changed meanwhile; nothing was written", path);
  std::vector<ActionItem> items = action_items(note->document);
  std::erase_if(items,
                [&](const auto& item) { return !std::ranges::contains(starts, item.range.start); });
  if (items.empty() || items.size() != starts.size()) {
    fail(Fault::usage, "name the start of each action item to make a task of");
  }
  const TaskStyle style = TaskHabits(vault).in(note->document);
  const char* const box = vault.index().snapshot()->conventions().logseq ? "TODO " : "[ ] ";
  std::vector<Splice> boxes;
  for (const ActionItem& item : items) {
    if (item.is_list_item) boxes.push_back({item.range.start, item.range.start, box});
  }
  if (!boxes.empty()) draft.splice(*note, boxes);
  for (const ActionItem& item : items) {
    if (item.is_list_item) continue;
    const auto now = draft.editable(note->path);
    const Splice task = task_added(now->document, {.words = item.words}, style, today());
    draft.splice(*now, {&task, 1});
  }
  const std::string summary = "Made " + count_of(items.size(), "task");
  const std::int64_t change =
      apply_draft(draft, {.author = kUser, .action = "add_task", .summary = summary});
  return {{"change", std::to_string(change)}, {"summary", summary}};
}

}  // namespace ibid
