#include "app/agents/agent_steps.h"

#include <algorithm>

#include "base/hash.h"
#include "base/text.h"
#include "llm/wire.h"
#include "tools/preview.h"
#include "vault/paths.h"

namespace ibid {
namespace {

constexpr std::size_t kMaxTextBytes = 4'000'000;
constexpr std::size_t kMaxSteps = 2000;
constexpr std::size_t kShownBytes = 2000;
constexpr std::size_t kTitleBytes = 200;
constexpr std::size_t kDiffLines = 400;

bool only_looks(std::string_view kind) {
  return kind == "read" || kind == "search" || kind == "think";
}

bool changes_files(std::string_view kind) {
  return kind == "edit" || kind == "move" || kind == "delete";
}

const char* effect_of(std::string_view kind) {
  if (kind == "fetch") return "network";
  if (kind == "delete") return "delete";
  return only_looks(kind) ? "read" : "write";
}

std::string shortened(std::string_view text, std::size_t bytes) {
  return formatted("{}{}", clip(text, bytes), text.size() > bytes ? "…" : "");
}

Json preview(const FileChange& file, std::size_t& room) {
  if (file.from.empty()) return {{"action", "create"}, {"path", file.to}};
  if (file.to.empty()) return {{"action", "delete"}, {"path", file.from}};
  if (file.from != file.to) return {{"action", "move"}, {"path", file.from}, {"to", file.to}};
  Json shown = {{"action", "edit"}, {"path", file.from}};
  if (file.before && file.after && room > 0 && !file.before->contains('\0') &&
      !file.after->contains('\0')) {
    shown["diff"] = line_diff(*file.before, *file.after, room);
  }
  return shown;
}

}  // namespace

void AgentSteps::add_update(const Json& update) {
  const std::string kind = text_in(update, "sessionUpdate");
  const std::string text = text_in(member(update, "content"), "text");
  if (kind == "agent_message_chunk" && !text.empty()) {
    add_text(text);
  } else if (kind == "agent_thought_chunk" && !text.empty()) {
    on_event_({Event::Kind::reasoning, text});
  } else if (kind == "tool_call" || kind == "tool_call_update") {
    add_call(update);
  } else if (kind == "plan") {
    add_plan(member(update, "entries"));
  }
}

void AgentSteps::add_text(const std::string& text) {
  const std::string more = std::exchange(breaks_, false) ? "\n\n" + text : text;
  if (text_.size() + more.size() > kMaxTextBytes) {
    fail(Fault::limit, "the agent's answer is longer than {}", size_text(kMaxTextBytes));
  }
  text_ += more;
  on_event_({Event::Kind::text, more});
}

Json AgentSteps::new_call(const std::string& id, std::string_view tool) {
  start_paragraph();
  return {
      {"id", id}, {"tool", tool}, {"arguments", "{}"}, {"state", "running"}, {"at", text_.size()}};
}

// An update has only the fields that have changed.
AgentSteps::Step& AgentSteps::merge(const Json& update) {
  const auto [found, is_new] = steps_.try_emplace(text_in(update, "toolCallId"));
  if (steps_.size() > kMaxSteps) fail(Fault::limit, "the agent made over {} calls", kMaxSteps);
  Step& step = found->second;
  if (is_new) step.call = new_call(formatted("agent-{}", steps_.size()), "");
  if (const auto kind = text_in(update, "kind"); !kind.empty()) step.kind = clip(kind, kTitleBytes);
  step.call["tool"] = step.kind;
  step.call["effect"] = effect_of(step.kind);
  if (const std::string title = text_in(update, "title"); !title.empty()) {
    step.call["summary"] = shortened(collapse_spaces(title), kTitleBytes);
  }
  if (const Json& input = member(update, "rawInput"); !input.is_null()) {
    step.call["arguments"] = json_text(input);
  }
  std::string output;
  for (const char* list : {"locations", "content"}) {
    for (const Json& one : member(update, list)) {
      if (auto path = text_in(one, "path"); !path.empty()) step.paths.push_back(std::move(path));
      output += text_in(member(one, "content"), "text");
    }
  }
  if (!output.empty()) step.output = shortened(output, kShownBytes);
  return step;
}

void AgentSteps::add_call(const Json& update) {
  const auto known = steps_.find(text_in(update, "toolCallId"));
  const Json before = known == steps_.end() ? Json() : known->second.call;
  Step& step = merge(update);
  const std::string status = text_in(update, "status");
  if (step.call["state"] == "denied") return;
  if (status == "completed" || status == "failed") {
    finish(step, status == "failed" ? "failed" : "done");
  } else if (step.call != before) {
    publish(step.call);
  }
  add_used(step.paths);
  if (status != "completed" || step.kind != "read" || step.paths.empty()) return;
  for (const std::string& path : step.paths) {
    read_by_call_[text_in(step.call, "id")].insert(in_vault(path).value_or(path));
  }
  set_sent(sent_);
}

void AgentSteps::set_sent(Json sent) {
  sent_ = std::move(sent);
  sent_["calls"] = read_by_call_;
  add_detail(on_event_, "sent", sent_);
}

void AgentSteps::finish(Step& step, const char* state) {
  step.call["state"] = state;
  step.call["result"] = step.output;
  step.call["milliseconds"] = std::chrono::floor<Millis>(Clock::now() - step.started).count();
  publish(step.call);
}

void AgentSteps::add_plan(const Json& entries) {
  std::vector<std::string> lines;
  std::size_t done = 0;
  for (const Json& entry : entries) {
    const std::string status = text_in(entry, "status");
    if (status == "completed") ++done;
    const char* mark = status == "completed" ? "✓" : status == "in_progress" ? "→" : "·";
    lines.push_back(formatted("{} {}", mark, collapse_spaces(text_in(entry, "content"))));
  }
  if (lines.empty()) return;
  if (plan_.is_null()) plan_ = new_call("agent-plan", "plan");
  plan_.update({{"state", "done"},
                {"summary", formatted("plan: {} of {} done", done, lines.size())},
                {"result", shortened(join(lines, "\n"), kShownBytes)}});
  publish(plan_);
}

std::optional<std::string> AgentSteps::in_vault(const std::string& path) const try {
  const Path& root = vault_.root();
  std::string relative = (root / path).lexically_normal().lexically_relative(root);
  if (relative.ends_with('/')) relative.pop_back();
  // After a symbolic link, ".." leads elsewhere than it seems to.
  if (std::ranges::contains(Path(path), Path(".."))) return std::nullopt;
  if (relative == ".") return "";
  return PathChecker(root).contained(relative).lexically_relative(root);
} catch (const Error&) {
  return std::nullopt;
}

bool AgentSteps::permits(const Json& request, const std::stop_token& stop) {
  Step& step = merge(request);
  const bool stays_inside = std::ranges::all_of(
      step.paths, [&](const std::string& path) { return in_vault(path).has_value(); });
  const bool can_be_undone = changes_files(step.kind) && !step.paths.empty();
  if (stays_inside && (only_looks(step.kind) || (may_change_ && can_be_undone))) return true;
  if (!stays_inside) {
    step.output = "Refused: it is outside the vault, or hidden.";
  } else if (!may_change_) {
    step.output = "Refused: the mode is not Change.";
  } else if (step.kind == "switch_mode") {
    step.output = "Refused: the mode is chosen in ibid.";
  } else if (ask(step, stop)) {
    return true;
  }
  finish(step, "denied");
  return false;
}

bool AgentSteps::ask(Step& step, const std::stop_token& stop) {
  if (!approver_) {
    step.output = "Refused: it needs approval, and there is no terminal or app in which to ask.";
    return false;
  }
  // No file shows what would happen, and with these two effects a card shows the arguments.
  const Json arguments = parse_json(text_in(step.call, "arguments"), "an agent's call");
  Json card = {{"id", random_id()},
               {"tool", step.kind},
               {"kind", "approval"},
               {"summary", step.call.value("summary", step.kind)},
               {"effect", step.kind == "fetch" ? "network" : "read"},
               {"vault", vault_.id()},
               {"arguments", arguments.is_object() ? arguments : Json{{"input", arguments}}},
               {"grantable", false},
               {"files", Json::array()}};
  const auto show = [&] {
    step.call["state"] = "waiting";
    step.call["card"] = card;
    publish(step.call);
  };
  const Decision decision = approver_({.json = [&] { return card; }, .show = show}, stop);
  step.started = Clock::now();
  if (decision.kind != Decision::Kind::allow) {
    step.output = decision.kind == Decision::Kind::deny ? "The user declined." : "Nobody answered.";
    return false;
  }
  step.call["state"] = "running";
  publish(step.call);
  return true;
}

// So that history leaves this turn out if one of them is closed or ignored, now or later.
void AgentSteps::add_used(const std::vector<std::string>& paths) {
  const std::size_t known = used_.size();
  for (const std::string& path : paths) {
    std::error_code absent;
    const auto inside = in_vault(path);
    if (inside && format_of(*inside) && is_regular_file(vault_.root() / *inside, absent)) {
      used_.insert(*inside);
    }
  }
  if (used_.size() == known) return;
  Json list = Json::array();
  for (const std::string& path : used_) list.push_back({{"vault_id", vault_.id()}, {"path", path}});
  add_detail(on_event_, "tool_notes", std::move(list));
}

void AgentSteps::add_changes(const Checkpoint::Outcome& outcome) {
  PathChecker paths(vault_.root());
  std::size_t room = kDiffLines;
  for (const JournalEntry& change : outcome.changes) {
    Json files = Json::array();
    std::vector<std::string> written;
    for (const FileChange& file : change.files) {
      std::size_t none = 0;
      const bool is_open = paths.is_open(file.to.empty() ? file.from : file.to);
      files.push_back(preview(file, is_open ? room : none));
      if (is_open) written.push_back(file.to);
    }
    const std::string id = std::to_string(change.about.id);
    const Json made = {{"vault", vault_.id()}, {"id", id}, {"summary", change.about.summary}};
    Json call = new_call("agent-change-" + id, "changes");
    call.update({{"state", "done"},
                 {"effect", "write"},
                 {"summary", change.about.summary},
                 {"result", change.about.summary + '.'},
                 {"files", std::move(files)},
                 {"changes", Json::array({made})}});
    publish(call);
    add_used(written);
  }
}

std::vector<std::string> AgentSteps::unreported(const Checkpoint::Outcome& outcome) const {
  std::set<std::string> named;
  for (const auto& [id, step] : steps_) {
    if (only_looks(step.kind) || step.call["state"] == "denied") continue;
    for (const std::string& path : step.paths) named.insert(in_vault(path).value_or(""));
  }
  named.erase("");
  std::set<std::string> others;
  for (const JournalEntry& change : outcome.changes) {
    for (const FileChange& file : change.files) {
      if (!named.contains(file.from) && !named.contains(file.to)) {
        others.insert(file.to.empty() ? file.from : file.to);
      }
    }
  }
  return {others.begin(), others.end()};
}

// A card has the whole arguments; the step needs only their start.
void AgentSteps::publish(const Json& call) const {
  Json shown = call;
  shown["arguments"] = shortened(text_in(call, "arguments"), kShownBytes);
  on_event_({.kind = Event::Kind::call, .details = &shown});
}

}  // namespace ibid
