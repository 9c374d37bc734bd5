#include "app/turns/research.h"

#include <nlohmann/json.hpp>

#include "app/agents/agent_turn.h"
#include "app/assistant/notes_used.h"
#include "app/assistant/setting_words.h"
#include "app/assistant/todo.h"
#include "app/help/help_question.h"
#include "app/insight/contradiction_turn.h"
#include "app/insight/insight_turn.h"
#include "app/insight/summary_turn.h"
#include "app/turns/filtering.h"
#include "app/turns/finding.h"
#include "app/turns/turn_models.h"
#include "app/turns/turn_search.h"
#include "app/vaults/scans.h"
#include "app/web/web_turn.h"
#include "chat/commands.h"
#include "jobs/turns.h"

namespace ibid {
namespace {

// "Summarise these" reads the found notes, and the files that are attached, instead of searching.
std::optional<Reach> reach_of_card(const Reach& reach, std::string_view question,
                                   const EventSink& on_event) {
  std::vector<Pinned> notes = notes_of_card(reach, question, reach.card, on_event);
  if (notes.empty()) return std::nullopt;
  for (const Pinned& pinned : reach.pinned) {
    if (pinned.vault.empty() && !pinned.selection) notes.push_back(pinned);
  }
  return Reach{.pinned = std::move(notes), .off_limits = reach.off_limits, .deeper = reach.deeper};
}

void suggest_tasks(std::string_view question, const Answer& answer, const EventSink& on_event) {
  std::vector<Span> cited;
  for (const Source& source : answer.sources) {
    if (source.cited) cited.push_back(source.span);
  }
  if (const auto tasks = suggested_tasks(question, answer.text, cited); !tasks.empty()) {
    add_detail(on_event, "suggested_tasks", tasks);
  }
}

// Nothing unless the question is for the web or for ibid's own docs.
std::optional<Answer> answer_from_elsewhere(App& app, const History& history,
                                            std::string_view question, const Reach& reach,
                                            const Assistance& assistance,
                                            const TurnContext& context, const Monitor& monitor) {
  if (asks_the_web(question)) {
    return answer_from_web(app, assistance, reach.conversation, question, history, context);
  }
  if (!reach.images.empty()) return std::nullopt;
  const auto help = help_question(question, history.asked, reach, monitor);
  return help ? std::optional(answer_from_docs(app, *help, history, context)) : std::nullopt;
}

Answer answer_from(App& app, const History& history, std::string_view question, const Reach& reach,
                   const Assistance& assistance, NotesUsed& used_notes, const Outflow& outflow,
                   const std::optional<ModelChoice>& model, const ModelOptions& options,
                   const EventSink& on_event, const Monitor& monitor) {
  const auto open_model = [&]() -> std::unique_ptr<ChatModel> {
    if (!model) return nullptr;
    if (model->provider != ModelChoice::Provider::built_in) {
      on_event({Event::Kind::status, "Reaching the model"});
    }
    return open_turn_model(app, settings_of(app, assistance), outflow, *model, reach.compared,
                           options, on_event, monitor.stop);
  };
  const auto no_tools = [&](ChatModel& reached) {
    return equipment_for(app, {}, *model, reached, monitor.stop);
  };
  const TurnContext plain{
      .model = open_model, .equip = no_tools, .on_event = on_event, .stop = monitor.stop};
  if (auto answer =
          answer_from_elsewhere(app, history, question, reach, assistance, plain, monitor)) {
    return *std::move(answer);
  }
  const bool has_images = !reach.images.empty();
  if (assistance.mode == Mode::change && !model) {
    if (parse_command(question)) {
      fail(Fault::unavailable, "that command needs a chat model; only /todo works without one");
    }
    on_event({Event::Kind::notice, "With no chat model, only /todo can change a note."});
  }
  // "Find the plan and tag it" is no request for a card of notes.
  const bool is_task = model && (assistance.mode == Mode::change || !assistance.earlier.empty());
  std::size_t notes = reach.pinned.size();
  for (OpenVault* vault : reach.vaults) {
    vault->freshen(monitor);
    notes += vault->index().snapshot()->totals().notes;
  }
  if (!has_images && reach.compared.empty() && assistance.earlier.empty()) {
    if (auto answer =
            answer_by_insight({app, question, history, reach, assistance, plain, monitor})) {
      return *std::move(answer);
    }
  }
  const std::optional<Reach> of_card = reach_of_card(reach, question, on_event);
  if (!of_card && notes > 0 && !is_task && !has_images && reach.compared.empty()) {
    if (auto card = find_notes(reach, question, reach.card, on_event, monitor)) {
      return said_at_once(*std::move(card), on_event);
    }
  }
  const Reach& used = of_card ? *of_card : reach;
  if (auto about_scan = is_task ? std::nullopt : answer_about_scan(used, question, on_event)) {
    return said_at_once(*std::move(about_scan), on_event);
  }

  TurnSearch search(used, on_event, monitor);
  Disputes disputes(used, assistance.vaults, on_event, monitor);
  const auto find_evidence = [&](const Query& query, Readership readership) {
    return disputes.with_both_sides(search.find_evidence(query, readership));
  };
  const auto equip = [&](ChatModel& reached) {
    Equipment equipment = equipment_for(app, assistance, *model, reached, monitor.stop);
    equipment.on_result = std::bind_front(&NotesUsed::add_result, &used_notes);
    if (equipment.mode != assistance.mode) {
      on_event({Event::Kind::mode, name_of(equipment.mode)});
      if (!assistance.vaults.empty()) {
        on_event({Event::Kind::notice,
                  formatted("{} cannot call tools, so it answers in Notes only.", reached.name())});
      }
    }
    return equipment;
  };
  const bool rewrite = std::ranges::any_of(used.vaults, [](const OpenVault* vault) {
    return vault->settings().text(setting::kRewrite) == "on";
  });
  History before = history;
  if (of_card) before.asked.clear();
  Answer answer = answer_with_web(app, assistance, reach.conversation, question, before,
                                  {.has_notes = notes > 0 || is_task || has_images,
                                   .rewrite = rewrite,
                                   .pinned = used.pinned,
                                   .images = reach.images,
                                   .find_evidence = find_evidence,
                                   .model = open_model,
                                   .embed = std::bind_front(&TurnSearch::embed, &search),
                                   .equip = equip,
                                   .memory = model ? memory_text(assistance, reach.off_limits) : "",
                                   .steering = assistance.guidance.steering.get(),
                                   .on_event = on_event,
                                   .stop = monitor.stop});
  disputes.mark(answer);
  if (Json mentions = known_mentions(reach.vaults, answer.text); !mentions.empty()) {
    add_detail(on_event, "mentions", std::move(mentions));
  }
  if (answer.sources.empty()) {
    if (const auto notice = unread_scans_notice(used)) on_event({Event::Kind::notice, *notice});
  }
  if (!is_task) suggest_tasks(question, answer, on_event);
  return answer;
}

}  // namespace

Answer ask(App& app, const History& history, std::string_view question, const Reach& reach,
           Assistance assistance, const std::optional<ModelChoice>& model,
           const ModelOptions& options, const EventSink& on_event, const Monitor& monitor) {
  check_question(question);
  if (!reach.images.empty() && (!model || model->provider == ModelChoice::Provider::agent)) {
    fail(Fault::usage, "an image needs a chat model that can see; choose one, or remove the image");
  }
  if (!reach.compared.empty() && (asks_the_web(question) || parse_command(question))) {
    fail(Fault::usage, "a command cannot be compared; ask a question");
  }
  // With tools, compared models would no longer read the same.
  if (!reach.compared.empty() && std::exchange(assistance.mode, Mode::notes) != Mode::notes) {
    on_event({Event::Kind::mode, name_of(Mode::notes)});
  }
  std::optional<Foreground> foreground(app.home());
  Guidance& guidance = assistance.guidance;
  if (guidance.approver) {
    guidance.approver = [&, wait = guidance.approver](const Card& card,
                                                      const std::stop_token& stop) {
      foreground.reset();
      Decision decision = wait(card, stop);
      foreground.emplace(app.home());
      return decision;
    };
  }
  const Outflow outflow(app, reach.conversation, assistance.task, on_event);
  NotesUsed used_notes(assistance, on_event, outflow);
  const EventSink watched = [&](const Event& event) {
    outflow.watch(event);
    if (event.kind != Event::Kind::call) return on_event(event);
    const Json& call = *event.details;
    for (const Json& change : call.value("changes", Json::array())) {
      if (guidance.on_written) guidance.on_written(change.at("vault").get<std::string>());
    }
    on_event(event);
    used_notes.add_call(call);
    // With no vault: a setting or a grant may have changed.
    const std::string effect = call.value("effect", "");
    if (guidance.on_written && call.contains("result") &&
        (effect == "setting" || effect == "network")) {
      guidance.on_written({});
    }
  };
  if (auto changed = change_setting_in_words(question, assistance, watched, monitor.stop)) {
    return said_at_once(*std::move(changed), on_event);
  }
  if (auto added = add_task_in_words(question, assistance, watched, monitor.stop)) {
    return said_at_once(*std::move(added), on_event);
  }
  if (model && model->provider == ModelChoice::Provider::agent) {
    // An agent has tools that ask nobody, so it is not given what the web says.
    const TurnContext quoting{
        .model = [] { return nullptr; }, .on_event = watched, .stop = monitor.stop};
    if (auto answer =
            answer_from_elsewhere(app, history, question, reach, assistance, quoting, monitor)) {
      return *std::move(answer);
    }
    if (question.starts_with("/summari")) {
      for (OpenVault* vault : reach.vaults) vault->freshen(monitor);
      if (auto answer =
              answer_summary({app, question, history, reach, assistance, quoting, monitor})) {
        return *std::move(answer);
      }
    }
    foreground.reset();
    return ask_agent(app, history, question, reach, assistance, *model, options, on_event, monitor);
  }
  // A stand-by gets the same reach and history, which are at least as strict as its own would be.
  const Attempt attempt = [&](const std::optional<ModelChoice>& by, const EventSink& sink) {
    if (by != model) guidance.grants = std::make_shared<Grants>();
    return answer_from(app, history, question, reach, assistance, used_notes, outflow, by, options,
                       sink, monitor);
  };
  // A paused task's results may be from a tool server that only its own model may use.
  return reach.compared.empty() && assistance.earlier.empty()
             ? with_stand_by(app, settings_of(app, assistance), model, watched, monitor.stop,
                             attempt)
             : attempt(model, watched);
}

}  // namespace ibid
