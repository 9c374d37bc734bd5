#include "app/insight/topic_summaries.h"

#include <nlohmann/json.hpp>

#include "app/assistant/tool_support.h"
#include "app/connections/reach.h"
#include "app/models/preferences.h"
#include "app/privacy/outflow.h"
#include "app/turns/warming.h"
#include "base/hash.h"
#include "base/text.h"
#include "chat/task_loop.h"
#include "grounding/saved/passage_match.h"
#include "insight/store.h"
#include "insight/summaries/stepping.h"
#include "insight/summaries/writer.h"
#include "jobs/turns.h"

namespace ibid {
namespace {

constexpr std::string_view kName = "topic-summaries";
constexpr std::size_t kMostTopics = 20;
constexpr std::size_t kLeastNotes = 3;
constexpr SummaryLimits kLimits{
    .notes = 6, .batches = 1, .batch_bytes = 1400, .reply_tokens = 100, .sentences = 3};
constexpr Millis kMostADay = std::chrono::minutes(10);
// Between the steps of a prompt the engine must not unload the model.
constexpr std::chrono::seconds kLeastKept{15};

// By topic id: {members, read: [path], points: [{text, cites: [{path, start, quote}]}]}.
InsightStore store_of(OpenVault& vault) { return {vault.index().folder(), kName, 1}; }

std::string members_of(const Topic& topic) {
  std::vector<std::string> paths = topic.notes;
  std::ranges::sort(paths);
  return content_hash(join(paths, "\n"));
}

struct Stored {
  std::vector<SummaryPoint> points;
  bool is_current = false;  // No note has joined or left since.
};

std::optional<Stored> stored(OpenVault& vault, InsightStore& store, const Topic& topic) try {
  const auto row = store.get(topic.id);
  if (!row) return std::nullopt;
  const Json kept = Json::parse(*row);
  for (const Json& path : kept.at("read")) {
    if (!std::ranges::contains(topic.notes, path.get<std::string>())) return std::nullopt;
  }
  const auto snapshot = vault.index().snapshot();
  Stored found{.is_current = kept.at("members") == members_of(topic)};
  for (const Json& one : kept.at("points")) {
    SummaryPoint& point = found.points.emplace_back(one.at("text").get<std::string>());
    for (const Json& cite : one.at("cites")) {
      const auto number = snapshot->find(cite.at("path").get<std::string>());
      if (!number) return std::nullopt;
      auto note = snapshot->read(*number);
      const auto range =
          find_whole(note->document.text, cite.at("quote").get<std::string>(), cite.at("start"));
      if (!range) return std::nullopt;
      point.spans.push_back(span_at(vault.root(), std::move(note), *range));
    }
  }
  return found;
} catch (const Json::exception&) {
  return std::nullopt;
}

std::string row_of(const Topic& topic, const SummaryPlan& plan,
                   std::span<const SummaryPoint> points) {
  Json row = {{"members", members_of(topic)}, {"read", Json::array()}, {"points", Json::array()}};
  for (const Gist& gist : plan.notes) row["read"].push_back(gist.note->path);
  for (const SummaryPoint& point : points) {
    Json cites = Json::array();
    for (const Span& span : point.spans) {
      cites.push_back(
          {{"path", span.note->path}, {"start", span.range.start}, {"quote", span.source()}});
    }
    row["points"].push_back({{"text", point.text}, {"cites", std::move(cites)}});
  }
  return json_text(row);
}

// The model's time today, over all vaults, in a file whose first line is the day.
class Allowance {
 public:
  explicit Allowance(const Home& home) : file_(home.runtime / "summarising") {}

  Millis spent() const {
    const std::string text = read_file_if_present(file_).value_or("");
    return Millis(text.starts_with(day()) ? std::strtoll(&text[day().size()], nullptr, 10) : 0);
  }
  void spend(Clock::duration time) const {
    replace_file(file_, day() + std::to_string((spent() + floor<Millis>(time)).count()));
  }

 private:
  static std::string day() { return formatted("{}\n", today()); }
  Path file_;
};

std::optional<ModelChoice> local_choice(OpenVault& vault) {
  auto choice = chosen_model(vault.settings());
  const bool is_local = choice && choice->provider != ModelChoice::Provider::agent &&
                        !is_known_remote(vault.app(), *choice);
  return is_local && wants_topics(vault) ? choice : std::nullopt;
}

// Those that have no summary come first. Drops each summary that can no longer be given.
std::vector<const Topic*> due_among(OpenVault& vault, const Topics& topics, InsightStore& store,
                                    UpkeepJob::Tally& tally, bool prunes) {
  std::vector<const Topic*> due;
  std::vector<const Topic*> outdated;
  std::vector<std::string_view> usable;
  for (std::size_t place = 0; place < topics.topics.size(); ++place) {
    const Topic& topic = topics.topics[place];
    if (!is_worth_summarising(topic, place)) continue;
    ++tally.total;
    const auto found = stored(vault, store, topic);
    if (found) usable.push_back(topic.id);
    if (found && found->is_current) {
      ++tally.done;
    } else {
      (found ? outdated : due).push_back(&topic);
    }
  }
  if (prunes) store.erase_if([&](auto id) { return !std::ranges::contains(usable, id); });
  due.append_range(outdated);
  return due;
}

// Takes down a request instead of answering it.
class Recorder final : public ChatModel {
 public:
  explicit Recorder(const ChatModel& model) : model_(model) {}
  std::string name() const override { return model_.name(); }
  bool is_local() const override { return true; }
  int context_tokens() const override { return model_.context_tokens(); }
  std::optional<bool> calls_tools() const override { return model_.calls_tools(); }
  ModelFacts facts() const override { return model_.facts(); }
  Reply stream(const ChatRequest& asked, const std::function<void(const Delta&)>& /*on_delta*/,
               const std::stop_token& /*stop*/) override {
    request = asked;
    return {};
  }

  ChatRequest request;

 private:
  const ChatModel& model_;
};

Equipment chat_equipment(OpenVault& vault, const ModelChoice& choice, ChatModel& model,
                         const std::stop_token& stop) {
  App& app = vault.app();
  const std::optional<Mode> chosen = mode_last_chosen(app.home());
  const std::shared_ptr<OpenVault> unowned(std::shared_ptr<OpenVault>(), &vault);
  return equipment_for(app,
                       {.mode = chosen.value_or(default_mode(app, choice)),
                        .mode_is_chosen = chosen.has_value(),
                        .vaults = {unowned}},
                       choice, model, stop);
}

void summarise(OpenVault& vault, std::span<const Topic* const> due, UpkeepJob::Tally tally,
               const ModelChoice& choice, InsightStore& store, const Monitor& monitor) {
  App& app = vault.app();
  ModelOptions options = tuned_options(app, choice, model_options(vault.settings()));
  options.keep_loaded = std::max(options.keep_loaded, kLeastKept);
  const auto reached = background_model(app, choice, options, monitor.stop);
  if (!reached) return;
  // Two vaults' prompts would push each other out of the engine's cache at every step.
  make_private_folder(app.home().runtime);
  const FileLock turn = FileLock::take(app.home().runtime / "summarising.lock", monitor.stop);
  SteppingModel stepping(*reached,
                         [&] { return Background(app.home()).pause() == Pause::question; });
  // Other servers drop a prompt as soon as its connection closes.
  const bool is_ollama = choice.provider == ModelChoice::Provider::built_in ||
                         choice.provider == ModelChoice::Provider::ollama;
  ChatModel& model = is_ollama ? stepping : *reached;

  monitor.report({"Summarising topics", tally.done, tally.total});
  const Equipment chat = chat_equipment(vault, choice, model, monitor.stop);
  // Behind the chat's own prefix, a question that comes meanwhile finds that still cached.
  const bool shares_prefix = chat.mode != Mode::change && !chat.through_json;
  Recorder opening(model);
  if (shares_prefix) {
    warm_prefix(opening, chat, monitor.stop);
  } else {
    opening.request = warm_request({.instructions = chat.instructions});
    note_prefix_lost(app.home());
  }
  const Allowance allowance(app.home());
  for (const Topic* topic : due) {
    const auto started = Clock::now();
    SummaryLimits limits = kLimits;
    limits.batch_bytes =
        std::min(limits.batch_bytes, summary_limits(&model, SummaryShape::overview).batch_bytes);
    const SummaryPlan plan = plan_summary(typical_notes(vault, *topic, limits.notes), limits);
    std::vector<SummaryPoint> points;
    try {
      if (!plan.batches.empty()) {
        points = SummaryWriter({model, opening.request, limits, monitor.stop}).overview(plan);
      }
    } catch (const Error&) {
      allowance.spend(Clock::now() - started);
      throw;
    }
    // Quotes stand in for a reply that came to nothing, so that the topic is not tried for ever.
    if (points.empty()) {
      for (const Gist& gist : typical_notes(vault, *topic, 2)) {
        points.push_back(key_point(gist));
      }
    }
    check_stop(monitor.stop);
    store.put(topic->id, row_of(*topic, plan, points));
    allowance.spend(Clock::now() - started);
    monitor.report({"Summarising topics", ++tally.done, tally.total});
  }
  if (!shares_prefix) warm_prefix(model, chat, monitor.stop);
}

void advance(OpenVault& vault, const Monitor& monitor) {
  InsightStore store = store_of(vault);
  const auto topics = topics_of(vault, monitor, OffLimits(vault.app(), Audience::local_model));
  UpkeepJob::Tally tally;
  const std::vector<const Topic*> due = due_among(vault, *topics, store, tally, true);
  if (const auto choice = local_choice(vault); choice && !due.empty()) {
    summarise(vault, due, tally, *choice, store, monitor);
  }
}

UpkeepJob::Tally tally_of(OpenVault& vault) {
  UpkeepJob::Tally tally;
  if (!local_choice(vault) || !has_current_topics(vault)) return tally;
  InsightStore store = store_of(vault);
  const auto topics = topics_of(vault, {}, OffLimits(vault.app(), Audience::local_model));
  due_among(vault, *topics, store, tally, false);
  return tally;
}

bool is_held(OpenVault& vault) {
  const Home& home = vault.app().home();
  return chat_is_in_use(home) || Allowance(home).spent() >= kMostADay;
}

}  // namespace

UpkeepJob topic_summaries_job() {
  return {.name = kName,
          .label = "Topic summaries",
          .setting = &setting::kTopicSummaries,
          .advance = advance,
          .tally = tally_of,
          .uses_model = true,
          .is_held = is_held};
}

bool is_worth_summarising(const Topic& topic, std::size_t place) {
  return place < kMostTopics && topic.notes.size() >= kLeastNotes;
}

std::vector<SummaryPoint> topic_summary(OpenVault& vault, const Topic& topic) {
  if (vault.settings().text(setting::kTopicSummaries) != "on") return {};
  InsightStore store = store_of(vault);
  return stored(vault, store, topic).value_or(Stored()).points;
}

std::vector<Gist> typical_notes(OpenVault& vault, const Topic& topic, std::size_t count) {
  const auto snapshot = vault.index().snapshot();
  std::vector<Gist> notes;
  for (std::size_t i = 0; i < std::min(topic.notes.size(), 3 * count) && notes.size() < count;
       ++i) {
    const auto number = snapshot->find(topic.notes[i]);
    if (!number) continue;
    Gist gist = gist_of(vault.root(), snapshot->read(*number));
    if (!gist.lines.empty() && !is_saved_answer(gist.note->document)) {
      notes.push_back(std::move(gist));
    }
  }
  return notes;
}

}  // namespace ibid
