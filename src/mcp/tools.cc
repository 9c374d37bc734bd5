#include "mcp/tools.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/assistant/tool_access.h"
#include "base/credentials.h"
#include "base/hash.h"
#include "llm/wire.h"
#include "store/sent_log.h"
#include "tools/registry.h"

namespace ibid::mcp {
namespace {

// Clients' models have large contexts, but some clients cut a result off at 25,000 tokens.
constexpr std::size_t kRoom = 48'000;
// A client does not say where a task ends, so a pause in its changes does.
constexpr std::chrono::minutes kTaskPause(5);

Json text_result(std::string text, bool is_error) {
  return {{"content", Json::array({{{"type", "text"}, {"text", std::move(text)}}})},
          {"isError", is_error}};
}

std::vector<std::string> files_in(const ToolResult& result, const Json& arguments) {
  std::set<std::string> paths;
  for (const Span& excerpt : result.excerpts) paths.insert(excerpt.note->path);
  if (paths.empty() && result.state == ToolResult::State::done)
    paths.insert(text_in(arguments, "path"));
  paths.erase("");
  return {paths.begin(), paths.end()};
}

Json annotations_of(Effect effect) {
  const bool reads = effect == Effect::read;
  // In the protocol's sense, any change that may do more than add is destructive.
  return {{"readOnlyHint", reads},
          {"destructiveHint", !reads},
          {"idempotentHint", reads},
          {"openWorldHint", effect == Effect::network}};
}

}  // namespace

class ClientTools::Place {
 public:
  explicit Place(ClientTools& tools) : tools_(tools) {
    const std::scoped_lock lock(tools_.mutex_);
    number_ = tools_.places_given_++;
    tools_.line_.insert(number_);
  }
  Place(const Place&) = delete;
  Place& operator=(const Place&) = delete;
  ~Place() {
    const std::scoped_lock lock(tools_.mutex_);
    if (is_first()) tools_.last_change_ = Clock::now();
    tools_.line_.erase(number_);
    tools_.moved_.notify_all();
  }

  bool is_first() const { return *tools_.line_.begin() == number_; }

 private:
  ClientTools& tools_;
  std::uint64_t number_ = 0;
};

const Tool* ClientTools::find(std::string_view name) {
  const auto found = std::ranges::find(built_in_tools(), name, &Tool::name);
  return found == built_in_tools().end() || found->needs_chat ? nullptr : &*found;
}

std::vector<std::shared_ptr<VaultAccess>> ClientTools::open_vaults() const {
  std::vector<std::shared_ptr<VaultAccess>> open;
  for (auto& vault : host_.vaults()) {
    if (ai_is_on(vault->settings())) open.push_back(tool_access(std::move(vault)));
  }
  return open;
}

Json ClientTools::list() const {
  const Toolbox toolbox({.vaults = open_vaults()});
  Json tools = Json::array();
  for (const Tool& tool : built_in_tools()) {
    if (tool.needs_chat) continue;
    tools.push_back({{"name", tool.name},
                     {"description", tool.description},
                     {"inputSchema", parse_json(toolbox.spec_of(tool).schema, "a schema")},
                     {"annotations", annotations_of(tool.effect)}});
  }
  return tools;
}

std::shared_ptr<ClientTools::Place> ClientTools::line_up(const Tool& tool) {
  return tool.effect == Effect::read ? nullptr : std::make_shared<Place>(*this);
}

std::string ClientTools::await_turn(const Place& place, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  moved_.wait(lock, stop, [&] { return place.is_first(); });
  check_stop(stop);
  if (task_.empty() || Clock::now() - last_change_ > kTaskPause) task_ = random_id();
  return task_;
}

Json ClientTools::call(const Tool& tool, const Json& arguments, const std::string& client,
                       const Place* place, const std::stop_token& stop) {
  ToolSetting setting{.tools = {tool}, .author = "mcp"};
  if (place != nullptr) setting.task = await_turn(*place, stop);
  setting.vaults = open_vaults();
  if (setting.vaults.empty()) {
    return text_result(host_.vaults().empty()
                           ? "Not done. There is no such vault; the user can add one in the app."
                           : "Not done. AI is off for this vault, so no model may use it. The user "
                             "can turn it on in ibid's settings.",
                       true);
  }
  const Home home = host_.vaults().at(0)->app().home();
  if (host_.allow_writes) {
    setting.grants = std::make_shared<Grants>();
    setting.grants->allow_all_edits();
  }
  bool is_unattended = false;
  setting.approver = [&](const Card& card, const std::stop_token& waiting) {
    Decision decision = host_.approver(client)(card, waiting);
    is_unattended = decision.kind == Decision::Kind::nobody;
    return decision;
  };
  const ToolResult result =
      Toolbox(std::move(setting)).call(tool.name, json_text(arguments), kRoom, stop);
  std::string text = told(result);
  if (is_unattended) {
    text += " Ask the user to run `ibid serve`, then call again.";
    if (!host_.allow_writes && tool.effect == Effect::write) {
      text += " With `ibid mcp --allow-writes`, edits need no approval.";
    }
  }
  Json reply = text_result(mask_credentials(text), result.state != ToolResult::State::done);
  log_sent(home, {.kind = Sent::Kind::mcp_client,
                  .to = formatted("{}: {}", client, tool.name),
                  .body = reply["content"][0]["text"].get_ref<const std::string&>(),
                  .files = files_in(result, arguments)});
  return reply;
}

}  // namespace ibid::mcp
