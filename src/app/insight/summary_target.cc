#include "app/insight/summary_target.h"

#include <set>

#include "base/text.h"
#include "document/scanning.h"
#include "retrieval/names.h"

namespace ibid {
namespace {

using Of = SummaryRequest::Of;

std::string folder_of(std::string_view path) { return Path(path).parent_path(); }

SummaryTarget note_target(const InsightTurn& turn, OpenVault& vault, std::string_view path) {
  auto note = vault.read_note(path);
  if (const auto reason = turn.reach.off_limits.reason(vault, *note)) {
    fail(Fault::unavailable, "{} cannot be summarised by this model: {}", path, *reason);
  }
  return {&vault, std::move(note), folder_of(path)};
}

SummaryTarget folder_target(const InsightTurn& turn, OpenVault& vault, std::string folder) {
  while (folder.ends_with('/')) folder.pop_back();
  if (const auto reason = turn.reach.off_limits.reason(vault, folder)) {
    fail(Fault::unavailable, "{} cannot be summarised by this model: {}",
         folder.empty() ? "the vault" : folder, *reason);
  }
  return {&vault, nullptr, std::move(folder)};
}

std::optional<SummaryTarget> open_note(const InsightTurn& turn) {
  const auto& vaults = turn.assistance.vaults;
  const auto& pinned = turn.reach.pinned;
  // As it is in the editor, or else the one note that the chat is about.
  auto open = std::ranges::find_if(pinned, &Pinned::is_open);
  if (open == pinned.end() && pinned.size() == 1) open = pinned.begin();
  if (open != pinned.end()) {
    const auto vault = std::ranges::find(vaults, Path(open->vault), &OpenVault::root);
    return SummaryTarget{vault == vaults.end() ? nullptr : vault->get(), open->note,
                         folder_of(open->note->path)};
  }
  const std::string& path = turn.assistance.screen.open_note;
  if (path.empty()) return std::nullopt;
  return note_target(turn, *vaults.front(), path);
}

// The notes and folders, with a final slash, of one vault that a name may mean.
struct Named {
  std::set<std::string> by_path;
  std::set<std::string> by_name;

  void offer(const std::string& path, std::string_view spelt, std::string_view wanted) {
    const std::string folded = fold(spelt);
    if (folded == wanted) by_path.insert(path);
    if (folded.ends_with(formatted("/{}", wanted))) by_name.insert(path);
  }
};

std::set<std::string> paths_named(const InsightTurn& turn, OpenVault& vault, std::string_view name,
                                  bool only_folders) {
  const std::string wanted = fold(name);
  Named named;
  std::set<std::string> folders;
  const auto names = vault.names();
  for (const NoteEntry& note : names->notes()) {
    if (note.path == name && !only_folders) return {note.path};
    for (std::string folder = folder_of(note.path);
         !folder.empty() && folders.insert(folder).second; folder = folder_of(folder)) {
      named.offer(folder + '/', folder, wanted);
    }
    if (only_folders) continue;
    named.offer(note.path, note.path, wanted);
    named.offer(note.path, without_extension(note.path), wanted);
    if (fold(note.title) == wanted) named.by_name.insert(note.path);
  }
  if (folders.contains(std::string(name))) return {formatted("{}/", name)};
  std::set<std::string>& found = named.by_path.empty() ? named.by_name : named.by_path;
  // Only a closed one that is named in full is refused; any other is not there.
  if (named.by_path.size() != 1) {
    std::erase_if(found, [&](std::string_view path) {
      return turn.reach.off_limits.covers(vault, path.substr(0, path.find_last_not_of('/') + 1));
    });
  }
  return found;
}

std::string_view unwrapped(std::string_view name) {
  for (const auto& [opening, closing] :
       {std::pair<std::string_view, std::string_view>("[[", "]]"), {"\"", "\""}, {"“", "”"}}) {
    if (name.size() > opening.size() + closing.size() && name.starts_with(opening) &&
        name.ends_with(closing)) {
      name = name.substr(opening.size(), name.size() - opening.size() - closing.size());
    }
  }
  return name.starts_with("./") ? name.substr(2) : name;
}

std::optional<SummaryTarget> named_target(const InsightTurn& turn, const SummaryRequest& request) {
  std::string_view name = unwrapped(request.name);
  const bool only_folders = request.of == Of::folder_name || name.ends_with('/');
  while (name.ends_with('/')) name.remove_suffix(1);
  if (name.empty() || name == ".") return folder_target(turn, *turn.assistance.vaults.front(), "");
  std::vector<std::string_view> tries = {name};
  if (is_one_of(ascii_lower(name.substr(0, name.find(' '))), "the my our") && name.contains(' ')) {
    tries.push_back(unwrapped(name.substr(name.find(' ') + 1)));
  }
  for (const auto& vault : turn.assistance.vaults) {
    if (!std::ranges::contains(turn.reach.vaults, vault.get())) {
      if (!request.is_command) continue;
      vault->freshen(turn.monitor);
    }
    for (const std::string_view one : tries) {
      const std::set<std::string> paths = paths_named(turn, *vault, one, only_folders);
      if (paths.empty()) continue;
      const std::string& path = *paths.begin();
      if (paths.size() > 1) {
        if (!request.is_command) return std::nullopt;
        fail(Fault::usage, "{} could be {} or {}; give its path", name, path,
             *std::next(paths.begin()));
      }
      return path.ends_with('/') ? folder_target(turn, *vault, path)
                                 : note_target(turn, *vault, path);
    }
  }
  if (!request.is_command) return std::nullopt;
  fail(Fault::not_found, "there is no note or folder {}", name);
}

}  // namespace

std::optional<SummaryTarget> summary_target(const InsightTurn& turn,
                                            const SummaryRequest& request) {
  const bool has_selection = std::ranges::any_of(
      turn.reach.pinned, [](const Pinned& one) { return one.selection.has_value(); });
  if (has_selection && !request.is_command) return std::nullopt;
  if (request.of == Of::open_note || request.of == Of::whatever_is_open) {
    if (auto open = open_note(turn); open || request.of == Of::open_note) return open;
  }
  if (turn.assistance.vaults.empty()) return std::nullopt;
  if (request.of == Of::name || request.of == Of::folder_name) return named_target(turn, request);
  // Chosen notes are read by an ordinary question.
  if (turn.reach.vaults.empty()) return std::nullopt;
  const std::string& open = turn.assistance.screen.open_note;
  if (turn.reach.folder.empty() && !open.empty()) {
    return folder_target(turn, *turn.assistance.vaults.front(), folder_of(open));
  }
  return folder_target(turn, *turn.reach.vaults.front(), turn.reach.folder);
}

}  // namespace ibid
