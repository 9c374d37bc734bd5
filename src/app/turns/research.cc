#include "app/turns/research.h"

#include <nlohmann/json.hpp>
#include <set>

#include "app/agents/agent_turn.h"
#include "app/assistant/notes_used.h"
#include "app/assistant/setting_words.h"
#include "app/assistant/todo.h"
#include "app/help/help_question.h"
#include "app/turns/earlier_answers.h"
#include "app/turns/filtering.h"
#include "app/turns/finding.h"
#include "app/turns/turn_models.h"
#include "app/vaults/scans.h"
#include "app/web/web_turn.h"
#include "chat/commands.h"
#include "jobs/turns.h"

namespace ibid {
namespace {

// So that the notes which are left out do not crowd out the rest.
constexpr std::size_t kNotesSifted = 200;

// The searches of one turn.
class Research {
 public:
  Research(const Reach& reach, const EventSink& on_event, const Monitor& monitor)
      : reach_(reach), on_event_(on_event), monitor_(monitor) {}

  Evidence find_evidence(Query query, Readership readership) {
    on_event_({Event::Kind::status, reach_.vaults.empty() ? "Reading the notes" : "Searching"});
    query.folder = reach_.folder;
    query.deeper = reach_.deeper;
    const bool quoted = readership.kind == Readership::Kind::user;
    FilterLine line;
    std::vector<Query> queries = narrow_each(query, line);
    Evidence evidence = search(query, queries, readership);
    // The answer may lie in a vault that the filters shut out, or be in other words than those by
    // which they were judged.
    const bool lists = std::ranges::any_of(
        queries, [](const Query& one) { return one.within && one.within->is_the_answer; });
    if (line.narrows() && !lists && (quoted ? evidence.quotes : evidence.excerpts).empty()) {
      // "Books" is worth searching for, and "last week" is not.
      const bool as_typed = std::ranges::any_of(line.labels(), [](const FilterLabel& label) {
        return label.applied && label.kind == FilterLabel::Kind::type;
      });
      std::vector<Query> open = as_typed ? std::vector(queries.size(), query) : queries;
      for (Query& one : open) one.within.reset();
      Evidence wider = search(query, open, readership);
      if (!(quoted ? wider.quotes : wider.excerpts).empty()) {
        evidence = std::move(wider);
        queries = std::move(open);
        line.drop_all();
      }
    }
    line.show(on_event_);
    add_connections(evidence, quoted ? evidence.quotes : evidence.excerpts);
    if (!quoted) {
      evidence.excerpts.append_range(
          earlier_answers(reach_, queries, reach_.conversation, monitor_));
    }
    return evidence;
  }

  std::vector<Embedding> embed(std::span<const std::string> texts) const {
    return search_model_ ? search_model_->embed(texts) : std::vector<Embedding>();
  }

 private:
  // One for each vault. A vault where other filters apply than the line says has no notes in it.
  std::vector<Query> narrow_each(const Query& query, FilterLine& line) const {
    std::vector<Narrowed> all;
    all.reserve(reach_.vaults.size());
    for (OpenVault* vault : reach_.vaults)
      line.offer(all.emplace_back(narrow(*vault, query)).labels);
    std::vector<Query> queries;
    for (std::size_t i = 0; i < all.size(); ++i) {
      Query& narrowed = queries.emplace_back(std::move(all[i].query));
      if (!line.holds_for(all[i].labels)) {
        narrowed.within = NoteSet{reach_.vaults[i]->index().snapshot()};
      }
    }
    return queries;
  }

  Evidence search(const Query& query, std::span<Query> queries, Readership readership) {
    std::vector<OpenVault::Found> all;
    all.reserve(queries.size());
    EvidenceRequest request{.query = query,
                            .pinned = reach_.pinned,
                            .budget = readership.budget,
                            .generous = readership.kind == Readership::Kind::remote_model};
    for (std::size_t i = 0; i < queries.size(); ++i) {
      OpenVault& vault = *reach_.vaults[i];
      const auto& found = all.emplace_back(find_within_limits(vault, queries[i]));
      for (const auto& notice : found.result.notices) {
        if (told_.insert(notice).second) on_event_({Event::Kind::notice, notice});
      }
      request.searches.push_back(
          {vault.root(), &found.result.ranking, found.likeness, found.relevance, &queries[i]});
      if (found.result.coverage) search_model_ = found.keep_alive;
    }
    return gather_evidence(request);
  }

  // Also takes the notes that are off limits out of the query's filter, so that none is counted.
  OpenVault::Found find_within_limits(OpenVault& vault, Query& query) const {
    const std::size_t wanted = notes_wanted(query);
    if (!reach_.off_limits.overlaps(vault)) {
      return vault.find(query, {.limit = wanted}, monitor_);
    }
    std::size_t left_out = 0;
    if (query.within) {
      left_out = std::erase_if(query.within->notes, [&](std::uint32_t note) {
        return reach_.off_limits.covers(vault, query.within->snapshot->path(note));
      });
    }
    OpenVault::Found found = vault.find(query, {.limit = wanted + kNotesSifted}, monitor_);
    std::vector<Hit>& hits = found.result.ranking.hits;
    left_out += std::erase_if(
        hits, [&](const Hit& hit) { return reach_.off_limits.covers(vault, hit.note->path); });
    if (left_out > 0) {
      found.result.notices.emplace_back(
          reach_.off_limits.keeps_local(vault)
              ? "Local-only notes were left out; a model on this machine can read them."
              : "Notes in a folder for which AI is off were left out.");
    }
    hits.resize(std::min(hits.size(), wanted));
    return found;
  }

  void add_connections(Evidence& evidence, std::span<const Span> read) const {
    Json shown = Json::array();
    for (OpenVault* vault : reach_.vaults) {
      for (const Connection& connection : connections_among(*vault, read)) {
        if (shown.size() == kMaxConnections) break;
        evidence.connections.push_back(statement_of(connection));
        shown.push_back(to_json(connection));
      }
    }
    if (!shown.empty()) add_detail(on_event_, "connections", std::move(shown));
  }

  const Reach& reach_;
  const EventSink& on_event_;
  const Monitor& monitor_;
  std::shared_ptr<SemanticSearch> search_model_;
  std::set<std::string> told_;
};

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

Answer answer_from(App& app, const History& history, std::string_view question, const Reach& reach,
                   const Assistance& assistance, NotesUsed& used_notes, const Outflow& outflow,
                   const std::optional<ModelChoice>& model, const ModelOptions& options,
                   const EventSink& on_event, const Monitor& monitor) {
  const auto open_model = [&]() -> std::unique_ptr<ChatModel> {
    if (!model) return nullptr;
    if (model->provider != ModelChoice::Provider::built_in) {
      on_event({Event::Kind::status, "Reaching the model"});
    }
    return open_turn_model(app, outflow, *model, reach.compared, options, on_event, monitor.stop);
  };
  const auto no_tools = [&](ChatModel& reached) {
    return equipment_for(app, {}, *model, reached, monitor.stop);
  };
  if (asks_the_web(question)) {
    return answer_from_web(
        app, assistance, reach.conversation, question, history,
        {.model = open_model, .equip = no_tools, .on_event = on_event, .stop = monitor.stop});
  }
  const bool has_images = !reach.images.empty();

  if (const auto help =
          has_images ? std::nullopt : help_question(question, history.asked, reach, monitor)) {
    return answer_from_docs(
        app, *help, history,
        {.model = open_model, .equip = no_tools, .on_event = on_event, .stop = monitor.stop});
  }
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

  Research research(used, on_event, monitor);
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
  Answer answer =
      answer_with_web(app, assistance, reach.conversation, question, before,
                      {.has_notes = notes > 0 || is_task || has_images,
                       .rewrite = rewrite,
                       .pinned = used.pinned,
                       .images = reach.images,
                       .find_evidence = std::bind_front(&Research::find_evidence, &research),
                       .model = open_model,
                       .embed = std::bind_front(&Research::embed, &research),
                       .equip = equip,
                       .memory = model ? memory_text(assistance, reach.off_limits) : "",
                       .steering = assistance.guidance.steering.get(),
                       .on_event = on_event,
                       .stop = monitor.stop});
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
    if (asks_the_web(question)) {
      // An agent has tools that ask nobody, so it is not given the results.
      return answer_from_web(
          app, assistance, reach.conversation, question, history,
          {.model = [] { return nullptr; }, .on_event = watched, .stop = monitor.stop});
    }
    if (const auto help = help_question(question, history.asked, reach, monitor)) {
      return answer_from_docs(
          app, *help, history,
          {.model = [] { return nullptr; }, .on_event = on_event, .stop = monitor.stop});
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
             ? with_stand_by(app, model, watched, monitor.stop, attempt)
             : attempt(model, watched);
}

}  // namespace ibid
