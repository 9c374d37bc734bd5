#pragma once

#include <list>
#include <memory>
#include <nlohmann/json.hpp>

#include "base/clock.h"
#include "llm/model.h"
#include "tools/approval.h"
#include "tools/tool.h"

namespace ibid {

struct ToolSetting {
  // The first is the one meant, unless a call names another. `screen` is of the first.
  std::vector<std::shared_ptr<VaultAccess>> vaults;
  std::vector<Tool> tools;  // Any other is refused.
  std::string author;
  std::string task;
  Screen screen;
  bool review_first = false;       // Changes are gathered until review().
  std::shared_ptr<Grants> grants;  // If null, nothing can be granted.
  Approver approver;               // If null, what needs approval is refused.
  // Gets a `Call` of docs/api-assistant.md, with the same id each time that it changes. Optional.
  std::function<void(const Json& call)> on_call;
  bool has_read_web = false;  // No grant holds any more.
};

struct ToolResult {
  enum class State { done, staged, denied, failed };

  State state = State::done;
  std::string text;
  std::vector<Span> excerpts;
  bool changed = false;  // Something was written, or staged.
};

// The text, and each excerpt under its path and line. `number_of` gives those that can be cited.
std::string told(const ToolResult& result, const std::function<int(const Span&)>& number_of = {});

// Runs one task's calls: checks, drafts, asks, applies. The only way from a model or an MCP client
// to the disk. One call at a time.
class Toolbox {
 public:
  explicit Toolbox(ToolSetting setting) : setting_(std::move(setting)) {}

  std::span<const Tool> tools() const { return setting_.tools; }
  ToolSpec spec_of(const Tool& tool) const;

  // `arguments` is JSON text, which may be broken. Throws only Fault::cancelled.
  ToolResult call(std::string_view name, std::string_view arguments, std::size_t room,
                  const std::stop_token& stop);

  bool has_staged() const { return !staged_.empty(); }
  // Shows the staged changes on one card, and applies those that are chosen.
  ToolResult review(const std::stop_token& stop);

  // Spent on cards so far.
  Millis waited() const { return waited_; }

 private:
  struct Step;
  struct Staged {
    std::unique_ptr<Draft> draft;
    std::string tool;
    std::string summary;
    std::string arguments;
  };

  ToolResult track(Step& step, const std::function<ToolResult()>& work);
  void publish(const Step& step) const;
  void choose_vault(Step& step, Json& arguments) const;
  void prepare(Step& step, const Json& arguments, const std::stop_token& stop);
  ToolResult settle(Step& step, const std::stop_token& stop);
  ToolResult fetch(const Outcome& outcome);
  Decision approve(Step& step, const std::stop_token& stop);
  Decision put(Step& step, Card card, const std::stop_token& stop);
  Json apply(const Draft& draft, const std::string& tool, const std::string& summary) const;
  std::unique_ptr<Draft> redrafted(const Staged& staged, std::span<const Draft* const> missing);

  ToolSetting setting_;
  std::list<Staged> staged_;
  Millis waited_{0};
};

}  // namespace ibid
