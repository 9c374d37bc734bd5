#include "chat/task_loop.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"
#include "chat/commands.h"
#include "chat/compare.h"
#include "chat/examples.h"
#include "llm/model_limits.h"
#include "llm/tool_calling.h"
#include "tools/web/web_tool.h"

namespace ibid {
namespace {

constexpr int kMostRepeats = 3;
constexpr std::size_t kNamedBytes = 120;
// Servers scale an image down to about this, or less.
constexpr int kImageTokens = 1500;
constexpr std::string_view kAboutImages =
    "\n\n(Use what I attached as an image too. What you see there takes no number.)";

// The same for the same arguments, whatever their order and spacing.
std::string key_of(const ToolCall& call) {
  try {
    const nlohmann::json sorted = parse_json(call.arguments, "the arguments");
    return formatted("{} {}", call.name, sorted.dump());
  } catch (const Error&) {
    return formatted("{} {}", call.name, trim(call.arguments));
  }
}

Mode mode_with(const Equipment& equipment, const ToolMenu& menu) {
  return menu.shown().empty() ? Mode::notes : equipment.mode;
}

}  // namespace

TaskLoop::TaskLoop(ChatModel& model, Equipment equipment, std::string_view question,
                   const TurnContext& context)
    : model_(model),
      comparison_(dynamic_cast<Comparison*>(&model)),
      equipment_(std::move(equipment)),
      context_(context),
      menu_(equipment_.tools, model),
      mode_(mode_with(equipment_, menu_)) {
  if (!context.images.empty()) check_sight(model);
  if (menu_.crowded_out() > 0) {
    notify(
        formatted("A context of {} tokens has room for only {}. For more, raise the setting "
                  "context-tokens, or choose another model.",
                  model.context_tokens(), count_of(menu_.shown().size(), "tool")));
  }
  if (mode_ != equipment_.mode) context.on_event({Event::Kind::mode, name_of(mode_)});
  if (mode_ != Mode::notes && equipment_.through_json) {
    json_model_ = with_json_tools(model);
    one_change_only_ = !may_need_several_changes(question);
    notify(formatted("{} cannot call tools, so it is held to JSON instead. Expect more mistakes.",
                     model.name()));
  }
  if (const auto command = parse_command(question);
      mode_ == Mode::change && (command || json_model_)) {
    expected_tools_ = meant_tools_ =
        menu_.add(command ? command->tools : tools_asked_for(question));
    if (json_model_) examples_ = worked_examples(question, meant_tools_);
  }

  ToolSetting setting = equipment_.tools;
  if (mode_ == Mode::notes) setting.tools.clear();
  if (auto asking = menu_.asking_tool()) setting.tools.push_back(*std::move(asking));
  setting.on_call = [this](Json call) {
    call["at"] = answer_->size();
    last_summary_ = call.value("summary", "");
    context_.on_event({.kind = Event::Kind::call, .details = &call});
  };
  toolbox_.emplace(std::move(setting));
}

int TaskLoop::context_tokens() const {
  const int all = model_.context_tokens();
  const int left = all - (static_cast<int>(context_.images.size()) * kImageTokens);
  if (left < all / 5) {
    fail(Fault::limit,
         "a context of {} tokens has no room for {}; attach fewer, or raise the setting "
         "context-tokens",
         all, count_of(context_.images.size(), "image"));
  }
  return left;
}

Prefix TaskLoop::prefix() const {
  return {mode_, menu_.shown(),
          comparison_ != nullptr ? comparison_->longest_instructions() : equipment_.instructions};
}

std::string TaskLoop::screen() const {
  if (mode_ == Mode::notes) return "";
  Screen screen = equipment_.tools.screen;
  // The excerpts have it already; only an edit needs its very bytes.
  if (mode_ == Mode::read) screen.selection.clear();
  return screen_text(screen, model_.context_tokens() / (mode_ == Mode::read ? 16 : 4));
}

void TaskLoop::notify(std::string_view text) const {
  context_.on_event({Event::Kind::notice, text});
}

bool TaskLoop::only_reads(const ToolCall& call) const {
  const auto tools = toolbox_->tools();
  const auto tool = std::ranges::find(tools, call.name, &Tool::name);
  return tool == tools.end() || tool->effect == Effect::read;
}

std::optional<TaskLoop::Limit> TaskLoop::time_limit() const {
  const auto limit = equipment_.limits.time;
  if (Clock::now() - started_ - toolbox_->waited() < limit) return std::nullopt;
  return Limit{"time", formatted("Paused after {} of work.", count_of(limit.count(), "second"))};
}

// Lookups are made again, so that they are up to date and can be cited.
void TaskLoop::recall_earlier_calls() {
  if (mode_ == Mode::notes || equipment_.earlier.empty()) return;
  Toolbox unseen({.vaults = equipment_.tools.vaults,
                  .tools = std::ranges::to<std::vector>(toolbox_->tools()),
                  .screen = equipment_.tools.screen});
  int count = 0;
  for (const EarlierCall& earlier : equipment_.earlier) {
    // Some providers take only ids of nine letters and digits.
    const ToolCall call{formatted("past{:05}", ++count), earlier.tool, earlier.arguments};
    ToolResult result{.text = earlier.result};
    if (earlier.is_lookup && only_reads(call)) {
      result = unseen.call(call.name, call.arguments, request_->result_room(), context_.stop);
    } else {
      if (call.name != kWebSearchTool) answer_->own_words().add_attempt();
      changed_ = changed_ || earlier.result.contains("Done: ");
    }
    if (equipment_.on_result) equipment_.on_result(result);
    request_->add({.role = Role::assistant, .tool_calls = {call}});
    request_->add({.role = Role::tool, .text = answer_->tell(result), .tool_call_id = call.id});
  }
  request_->add({Role::user, "Go on from there. Do not repeat what is done."});
  expected_tools_.clear();
}

void TaskLoop::read_steering() {
  if (context_.steering == nullptr) return;
  const std::vector<std::string> added = context_.steering->take();
  if (added.empty()) return;
  request_->add({Role::user, join(added, "\n")});
  meant_tools_.clear();
  one_change_only_ = false;
  expected_tools_.clear();
}

std::optional<TaskLoop::Limit> TaskLoop::run_call(const ToolCall& call) {
  const std::string key = key_of(call);
  if (Repeats& repeats = repeats_[key]; ++repeats.count == kMostRepeats) {
    return Limit{"repeat",
                 formatted("Stopped, because the model asked for the same thing three times: {}.",
                           repeats.summary.empty() ? clip(key, kNamedBytes) : repeats.summary)};
  }
  // Such a model tends to copy its last call, and may then have all that it needs.
  if (json_model_ && repeats_[key].count > 1) {
    request_->add(
        {.role = Role::tool, .text = "You have made that call already.", .tool_call_id = call.id});
    expected_tools_ = {kAnswer};
    return std::nullopt;
  }
  ++calls_;
  if (!only_reads(call) && call.name != kWebSearchTool) answer_->own_words().add_attempt();
  const ToolResult result =
      toolbox_->call(call.name, call.arguments, request_->result_room(), context_.stop);
  if (equipment_.on_result) equipment_.on_result(result);
  repeats_[key].is_lookup = only_reads(call);
  repeats_[key].summary = last_summary_;
  if (result.changed) {
    // What is looked up may now be different.
    std::erase_if(repeats_, [](const auto& entry) { return entry.second.is_lookup; });
    changed_ = changed_ || result.state == ToolResult::State::done;
  }
  // Left free, a small model that is held to JSON goes on to change what nobody asked for.
  if (!meant_tools_.empty()) {
    expected_tools_ = meant_tools_;
    expected_tools_.append_range(std::array{"search_vault", "read_note", kAnswer});
  }
  if (result.state == ToolResult::State::denied || (result.changed && one_change_only_)) {
    expected_tools_ = {kAnswer};
  }
  request_->add({.role = Role::tool, .text = answer_->tell(result), .tool_call_id = call.id});
  return std::nullopt;
}

std::optional<TaskLoop::Limit> TaskLoop::run_calls(const Reply& reply) {
  for (const ToolCall& call : reply.message.tool_calls) {
    const auto skip = [&](const char* why) {
      request_->add({.role = Role::tool, .text = why, .tool_call_id = call.id});
    };
    check_stop(context_.stop);
    if (reply.cut_short && &call == &reply.message.tool_calls.back()) {
      skip("Not run: your reply was too long and was cut off. Do it in smaller parts.");
      notify("A call was cut off at the model's length limit, and was not run.");
      continue;
    }
    if (context_.steering != nullptr && context_.steering->has_any() && !only_reads(call)) {
      skip(
          "Not run: the user has just added something. Read it, then call again if it still fits.");
      continue;
    }
    if (calls_ == equipment_.limits.calls) {
      return Limit{"calls", formatted("Paused after {}.", count_of(calls_, "tool call"))};
    }
    if (auto limit = calls_ > 0 ? time_limit() : std::nullopt) return limit;
    if (auto limit = run_call(call)) return limit;
  }
  return std::nullopt;
}

std::optional<TaskLoop::Limit> TaskLoop::take_steps() {
  bool shortened = false;
  for (int step = 1;; ++step) {
    read_steering();
    ChatRequest& request = request_->request();
    request.tools = menu_.shown();
    request.expected_tools = std::exchange(expected_tools_, {});
    if (request_->fit() && !std::exchange(shortened, true)) {
      notify("The model's context is full, so some of what it read earlier was shortened.");
    }
    context_.on_event({Event::Kind::status, formatted("Waiting for {}", model_.name())});
    // Later, the model would take them for part of its own work.
    Reply reply = answer_->write(model(), request_->with_examples(std::exchange(examples_, {})));
    if (mode_ == Mode::notes) reply.message.tool_calls.clear();
    if (reply.message.text.empty() && reply.message.tool_calls.empty()) {
      reply.message.text = "(No answer.)";  // Some providers refuse an empty message.
    }
    request_->add(reply.message);
    if (reply.message.tool_calls.empty()) {
      if (context_.steering == nullptr || context_.steering->close_if_read()) return std::nullopt;
      continue;
    }
    if (auto limit = run_calls(reply)) return limit;
    if (step >= equipment_.limits.steps) {
      return Limit{"steps", formatted("Paused after {}.", count_of(step, "step"))};
    }
    if (auto limit = time_limit()) return limit;
  }
}

Answer TaskLoop::run(ChatRequest first, WrittenAnswer::Grounds grounds) {
  if (!context_.images.empty()) {
    if (!model_.is_local()) {
      notify(formatted("Also sent, with nothing in it masked: {}.",
                       count_of(context_.images.size(), "image")));
    }
    first.messages.back().text += kAboutImages;
    first.messages.back().images.assign_range(context_.images);
  }
  if (comparison_ != nullptr) return comparison_->run(first, grounds, context_);
  request_.emplace(std::move(first), context_tokens(), model_.is_local());
  answer_.emplace(std::move(grounds), mode_, context_);
  std::optional<Limit> limit;
  try {
    recall_earlier_calls();
    limit = take_steps();
  } catch (const Error&) {
    if (!toolbox_->has_staged()) throw;
    if (context_.stop.stop_requested()) {
      notify("The changes that were gathered for review were not made.");
    } else {
      notify("The task failed midway, so the changes for review may be incomplete.");
      toolbox_->review(context_.stop);
    }
    throw;
  }
  if (limit) add_detail(context_.on_event, "limit", {{"kind", limit->kind}, {"text", limit->text}});
  if (toolbox_->has_staged() && toolbox_->review(context_.stop).changed) changed_ = true;
  if (!changed_ && answer_->claims_a_change()) {
    notify(mode_ == Mode::change
               ? "No note was changed, whatever the answer says."
               : "No note was changed, whatever the answer says. That takes Change mode.");
  }
  return answer_->finish(calls_ > 0 || limit || !equipment_.earlier.empty());
}

void warm_prefix(ChatModel& model, const Equipment& equipment, const std::stop_token& stop) {
  const ToolMenu menu(equipment.tools, model);
  const auto json_model = equipment.through_json ? with_json_tools(model) : nullptr;
  (json_model ? *json_model : model)
      .stream(
          warm_request({mode_with(equipment, menu), menu.shown(), equipment.instructions}),
          [](const Delta&) {}, stop);
}

}  // namespace ibid
