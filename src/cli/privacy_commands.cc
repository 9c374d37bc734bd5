#include <charconv>
#include <nlohmann/json.hpp>
#include <ranges>
#include <set>

#include "app/privacy/local_only.h"
#include "base/error.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/sent_view.h"
#include "cli/terminal.h"
#include "store/sent_log.h"
#include "tools/reading/times.h"
#include "vault/change_set.h"

namespace ibid::cli {
namespace {

// Where it is, from the current folder; or else in the vault, in any letter case.
Path folder_meant(App& app, const Call& call) {
  std::error_code missing;
  Path folder = call.text;
  if (call.vault || !is_directory(folder, missing)) {
    const Path root = app.vault_root(call.vault);
    if (folder.is_relative())
      folder = root / existing_spelling(root, folder.lexically_normal().native());
  }
  if (!is_directory(folder, missing)) fail(Fault::not_found, "there is no folder {}", call.text);
  return canonical(folder);
}

std::string amount_text(std::uint64_t bytes) {
  return bytes < 1000 ? formatted("{} B", bytes) : size_text(bytes);
}

void show_body(const Call& call) {
  std::int64_t id = 0;
  const char* const end = call.text.data() + call.text.size();
  if (std::from_chars(call.text.data(), end, id).ptr != end) {
    fail(Fault::usage, "name an entry by its number, as `ibid sent` lists it");
  }
  const std::string body = sent_body(call.home, id);
  if (call.json) return print_json({{"id", id}, {"body", body}});
  if (is_terminal(stdout)) return print(body);
  if (std::fwrite(body.data(), 1, body.size(), stdout) != body.size())
    fail_errno("write", "the text");
}

}  // namespace

void show_sent(const Json& details, const Usage& usage) {
  if (!details.contains("sent")) return;
  const Json& sent = details["sent"];
  std::set<std::string> files = sent.at("files");
  for (const Json& of_call : sent.at("calls")) files.merge(of_call.get<std::set<std::string>>());
  std::vector<std::string> parts = {amount_text(sent.at("bytes"))};
  if (!files.empty()) parts.front() += ", from " + join({files.begin(), files.end()}, ", ");
  if (sent.at("masked") > 0) parts.push_back(count_of(sent["masked"], "credential") + " masked");
  if (usage.input_tokens + usage.output_tokens > 0) {
    parts.push_back(count_of(usage.input_tokens + usage.output_tokens, "token"));
    if (usage.dollars) parts.push_back(formatted("${:.4f}", *usage.dollars));
  }
  tell(formatted("Sent off this machine: {}. See `ibid sent`.", join(parts, "; ")));
}

int sent_list(const Call& call) {
  if (!call.text.empty()) {
    show_body(call);
    return 0;
  }
  const Json entries = list_sent(call.home, {.limit = static_cast<std::int64_t>(call.limit)});
  for (const Json& entry : std::views::reverse(entries.get_ref<const Json::array_t&>())) {
    if (call.json) {
      print_json(entry);
      continue;
    }
    write(stdout, formatted("{:>5}  ", entry["id"].get<std::int64_t>()), Style::accent);
    print(formatted("{}  {:<10}  {:>8}  {}{}", clock_text(entry["at"].get<std::int64_t>() / 1000),
                    entry["kind"].get<std::string>(), amount_text(entry["bytes"]),
                    entry["to"].get<std::string>(),
                    entry["erased"] == true ? "  (text erased)" : ""));
    const std::vector<std::string> files = entry["files"];
    if (!files.empty()) print("       " + join(files, ", "), Style::dim);
  }
  if (!call.json) {
    tell(entries.empty() ? "The log is empty."
                         : "`ibid sent NUMBER` prints exactly what was sent.");
  }
  return 0;
}

int sent_clear(const Call& call) {
  print(formatted("Cleared the log of {}.", count_of(clear_sent(call.home), "request")));
  return 0;
}

int local_only_list(const Call& call) {
  App app(call.home);
  const std::vector<Path> folders =
      call.vault ? local_only_folders(app, app.vault_root(call.vault)) : local_only_folders(app);
  for (const Path& folder : folders) {
    call.json ? print_json({{"folder", folder.native()}}) : print(folder.native());
  }
  if (folders.empty() && !call.json) tell("No folder is local-only; see `ibid local-only add`.");
  return 0;
}

int local_only_add(const Call& call) {
  App app(call.home);
  const Path folder = folder_meant(app, call);
  set_local_only(app, folder, true);
  print(formatted("{} is local-only: no remote model or MCP client gets its notes.",
                  folder.native()));
  return 0;
}

int local_only_remove(const Call& call) {
  App app(call.home);
  const Path folder = folder_meant(app, call);
  if (!is_local_only(app, folder)) fail(Fault::not_found, "{} is not local-only", folder.native());
  set_local_only(app, folder, false);
  print(formatted("{} is no longer local-only.", folder.native()));
  return 0;
}

}  // namespace ibid::cli
