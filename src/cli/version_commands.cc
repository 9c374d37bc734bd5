#include <iostream>
#include <nlohmann/json.hpp>

#include "app/assistant/tool_access.h"
#include "app/changes/versions.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/terminal.h"
#include "tools/draft.h"
#include "tools/reading/times.h"

namespace ibid::cli {
namespace {

// The note may be gone or ignored, so a path that leads nowhere is taken as it is.
std::string path_meant(const std::shared_ptr<OpenVault>& vault, const std::string& given) {
  const Path inside = weakly_canonical(absolute(Path(given))).lexically_relative(vault->root());
  const bool from_here = Path(given).is_absolute() ||
                         (is_regular_file(Path(given)) && !inside.native().starts_with(".."));
  std::string path = from_here ? inside : Path(given).lexically_normal();
  if (format_of(path)) return path;
  if (is_regular_file(vault->root() / (path + ".md")) ||
      !list_versions(*vault, path + ".md", progress_monitor()).empty()) {
    return path + ".md";
  }
  return Draft(*user_access(vault)).find(path);
}

void print_versions(const Call& call, const std::vector<Version>& versions, bool with_paths) {
  if (call.json) return print_json({{"versions", to_json(versions)}});
  for (const Version& version : versions) {
    print(formatted("{:>6}  until {}  {:>7}  {}{}", version.id, clock_text(version.until),
                    size_text(version.size), with_paths ? version.path + ", " : "then ",
                    fate_of(version)));
  }
}

void print_bytes(const std::string& bytes) {
  if (is_terminal(stdout)) return write(stdout, bytes);
  if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) != bytes.size() ||
      std::fflush(stdout) != 0) {
    fail_errno("write", "the version");
  }
}

bool confirms(const std::string& path) {
  if (!is_terminal(stdin)) fail(Fault::usage, "there is no terminal in which to ask; add --yes");
  write(stderr, formatted("Forget the versions of {}, its undoable changes, and what conversations "
                          "hold of it? This cannot be undone. [y/N] ",
                          path));
  std::string answer;
  std::getline(std::cin, answer);
  answer = ascii_lower(trim(answer));
  return answer == "y" || answer == "yes";
}

}  // namespace

int versions(const Call& call) {
  if (call.yes && call.value.empty())
    fail(Fault::usage, "name the note and the version to restore");
  App app(call.home);
  const auto vault = std::make_shared<OpenVault>(app, app.vault_root(call.vault));
  if (call.text.empty()) {
    const std::vector<Version> deleted = list_deleted(*vault, progress_monitor());
    if (deleted.empty()) tell("No deleted note is kept. Name a note to see its versions.");
    print_versions(call, deleted, true);
    return 0;
  }
  const std::string path = path_meant(vault, call.text);
  if (call.value.empty()) {
    const std::vector<Version> all = list_versions(*vault, path, progress_monitor());
    if (all.empty() && !exists(vault->root() / path)) {
      fail(Fault::not_found, "there is no note {}, and no version of one", path);
    }
    if (all.empty()) tell(formatted("{} has no earlier version.", path));
    print_versions(call, all, false);
  } else if (!call.yes) {
    const std::string bytes = version_bytes(*vault, path, version_id(call.value));
    call.json ? print_json({{"path", path}, {"text", bytes}}) : print_bytes(bytes);
  } else {
    vault->freshen(progress_monitor());
    const auto change = restore_version(*vault, path, version_id(call.value), std::nullopt);
    if (call.json) {
      print_json({{"path", path}, {"changed", change.has_value()}});
    } else {
      print(formatted("{} {} version {}.", path, change ? "is back at" : "already equals",
                      call.value));
    }
  }
  return 0;
}

int purge(const Call& call) {
  App app(call.home);
  const auto vault = std::make_shared<OpenVault>(app, app.vault_root(call.vault));
  const std::string path = path_meant(vault, call.text);
  if (!call.yes && !confirms(path)) {
    tell("Nothing was forgotten.");
    return 1;
  }
  const Purged purged = purge_note(*vault, path, progress_monitor());
  print(formatted("{}: {}", path, summary_of(purged)));
  for (const Path& copy : purged.in_trash) print("  " + copy.native());
  return 0;
}

}  // namespace ibid::cli
