#include "chat/compare.h"

#include <algorithm>
#include <mutex>
#include <nlohmann/json.hpp>
#include <ranges>
#include <thread>

#include "base/clock.h"
#include "base/error.h"
#include "base/text.h"
#include "llm/model_limits.h"

namespace ibid {
namespace {

using Entrant = Comparison::Entrant;

// The answers as they are being written.
class Columns {
 public:
  Columns(std::span<const Entrant> entrants, const ChatRequest& request,
          const WrittenAnswer::Grounds& grounds, const TurnContext& context)
      : entrants_(entrants),
        request_(request),
        grounds_(grounds),
        context_(context),
        answers_(entrants.size()) {
    for (const Entrant& entrant : entrants) {
      Json& column = shown_.emplace_back(
          Json{{"choice", entrant.choice}, {"state", "waiting"}, {"text", ""}, {"reasoning", ""}});
      if (entrant.model) {
        column["model"] = {{"name", entrant.model->name()}, {"local", entrant.model->is_local()}};
      } else {
        column.update({{"state", "failed"}, {"error", entrant.error}});
      }
    }
    add_detail(context.on_event, "answers", shown_);
  }

  // Safe on many threads, for different columns. A failure ends only this one.
  void write(std::size_t at) {
    Json column = [&] {
      const std::scoped_lock lock(mutex_);
      return shown_[at];
    }();
    const auto started = Clock::now();
    const auto elapsed = [&] { return std::chrono::floor<Millis>(Clock::now() - started).count(); };
    TurnContext own = context_;
    own.embed = [this](std::span<const std::string> texts) {
      const std::scoped_lock lock(embedding_);
      return context_.embed(texts);
    };
    own.on_event = [&](const Event& event) { take(at, event, column); };
    try {
      check_stop(context_.stop);
      pass_on(at, "set", {{"state", "running"}, {"started", epoch_millis()}});
      const Answer& answer = answers_[at].emplace(answer_of(entrants_[at], own));
      column.update(
          {{"state", "done"}, {"status", name_of(answer.status)}, {"cautions", answer.cautions}});
      for (const Source& source : answer.sources) {
        if (source.cited) column["cited"].push_back(source.number);
      }
    } catch (const std::exception& error) {
      const bool stopped = context_.stop.stop_requested();
      column["state"] = stopped ? "stopped" : "failed";
      if (!stopped) column["error"] = error.what();
    }
    column["milliseconds"] = elapsed();
    const std::scoped_lock lock(mutex_);
    shown_[at] = std::move(column);
    add_detail(context_.on_event, "answers", shown_);
  }

  Answer first_whole() const {
    const auto whole = std::ranges::find_if(answers_, [](const auto& one) { return !!one; });
    if (whole == answers_.end()) {
      check_stop(context_.stop);
      fail(Fault::unavailable, "none of the models answered");
    }
    const auto at = static_cast<std::size_t>(whole - answers_.begin());
    Answer answer = whole->value();
    // Not narrowed to what this one cites, since the others cite them too.
    for (std::size_t i = 0; i < answer.sources.size(); ++i) {
      answer.sources[i].span = grounds_.answer.sources[i].span;
    }
    context_.on_event({.kind = Event::Kind::model, .model = entrants_[at].model.get()});
    add_detail(context_.on_event, "chosen", at);
    add_detail(context_.on_event, "claims", shown_[at].value("claims", Json::array()));
    context_.on_event({Event::Kind::text, answer.text});
    return answer;
  }

 private:
  Answer answer_of(const Entrant& entrant, const TurnContext& own) const {
    if (!context_.images.empty()) check_sight(*entrant.model);
    ChatRequest request = request_;
    request.messages.front() =
        warm_request({.instructions = entrant.instructions}).messages.front();
    WrittenAnswer::Grounds grounds = grounds_;
    grounds.answer.model = entrant.model->name();
    WrittenAnswer written(std::move(grounds), Mode::notes, own);
    written.write(*entrant.model, request);
    return written.finish(false);
  }

  void pass_on(std::size_t at, const char* name, Json value) const {
    add_detail(context_.on_event, "piece", {{"of", at}, {name, std::move(value)}});
  }

  void take(std::size_t at, const Event& event, Json& column) const {
    const auto add = [&](const char* name, std::string_view more) {
      column[name].get_ref<std::string&>() += more;
      pass_on(at, name, more);
    };
    switch (event.kind) {
      case Event::Kind::text:
        return add("text", event.text);
      case Event::Kind::reasoning:
        return add("reasoning", event.text);
      case Event::Kind::rethink:
        add("reasoning", std::exchange(column["text"].get_ref<std::string&>(), {}));
        return pass_on(at, "set", {{"text", ""}});
      case Event::Kind::status:
        return pass_on(at, "set", {{"step", event.text}});
      case Event::Kind::details:
        return column.update(*event.details);
      case Event::Kind::usage:
        column["usage"] = to_json(
            TokenCount{event.usage.input_tokens, event.usage.output_tokens, event.usage.dollars});
        [[fallthrough]];
      default:
        context_.on_event(event);
    }
  }

  const std::span<const Entrant> entrants_;
  const ChatRequest& request_;
  const WrittenAnswer::Grounds& grounds_;
  const TurnContext& context_;
  std::vector<std::optional<Answer>> answers_;
  std::mutex embedding_;
  std::mutex mutex_;
  Json shown_ = Json::array();
};

}  // namespace

Comparison::Comparison(std::vector<Entrant> entrants) : entrants_(std::move(entrants)) {
  std::vector<std::string> errors;
  for (const Entrant& entrant : entrants_) {
    if (entrant.model) models_.push_back(entrant.model.get());
    errors.push_back(formatted("{}: {}", entrant.choice, entrant.error));
  }
  if (models_.empty()) {
    fail(Fault::unavailable, "none of the models can be reached. {}", join(errors, ". "));
  }
}

std::string Comparison::name() const {
  const auto remote = std::ranges::find(models_, false, &ChatModel::is_local);
  return (remote == models_.end() ? models_.front() : *remote)->name();
}

bool Comparison::is_local() const { return std::ranges::all_of(models_, &ChatModel::is_local); }

int Comparison::context_tokens() const {
  return std::ranges::min(models_, {}, &ChatModel::context_tokens)->context_tokens();
}

Reply Comparison::stream(const ChatRequest& request,
                         const std::function<void(const Delta&)>& on_delta,
                         const std::stop_token& stop) {
  for (ChatModel* model : std::span(models_).first(models_.size() - 1)) {
    try {
      return model->stream(request, on_delta, stop);
    } catch (const Error&) {
      check_stop(stop);
    }
  }
  return models_.back()->stream(request, on_delta, stop);
}

std::string Comparison::longest_instructions() const {
  const auto size = [](const Entrant& entrant) { return entrant.instructions.size(); };
  return std::ranges::max_element(entrants_, {}, size)->instructions;
}

Answer Comparison::run(const ChatRequest& request, const WrittenAnswer::Grounds& grounds,
                       const TurnContext& context) {
  context.on_event(
      {Event::Kind::status, formatted("Asking {}", count_of(models_.size(), "model"))});
  // The turn has said so of the first.
  for (const ChatModel* model :
       models_ | std::views::filter(std::not_fn(&ChatModel::is_local)) | std::views::drop(1)) {
    context.on_event({Event::Kind::notice, formatted("The same goes to {}.", model->name())});
  }
  Columns columns(entrants_, request, grounds, context);
  {
    const auto runs = [&](std::size_t at, bool locally) {
      return entrants_[at].model && entrants_[at].model->is_local() == locally;
    };
    std::vector<std::jthread> remote;
    for (std::size_t at = 0; at < entrants_.size(); ++at) {
      if (runs(at, false)) remote.emplace_back([&columns, at] { columns.write(at); });
    }
    // They would only take the cores and the memory from each other.
    for (std::size_t at = 0; at < entrants_.size(); ++at) {
      if (runs(at, true)) columns.write(at);
    }
  }
  return columns.first_whole();
}

}  // namespace ibid
