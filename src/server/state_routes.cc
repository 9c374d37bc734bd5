#include <nlohmann/json.hpp>

#include "app/chat_models.h"
#include "app/connections/reach.h"
#include "app/model_desk.h"
#include "app/turns/turns.h"
#include "app/vaults/live_vault.h"
#include "app/vaults/workspace.h"
#include "base/text.h"
#include "server/model_routes.h"
#include "server/workspace_routes.h"
#include "store/preferences.h"
#include "vault/folders.h"

namespace ibid {
namespace {

constexpr std::string_view kLayout = "layout";
constexpr std::size_t kMaxLayoutBytes = 1'000'000;

Json vault_json(LiveVault& live) {
  const LiveVault::Status status = live.status();
  const Path& root = live.vault().root();
  Json json = {{"id", live.vault().id()}, {"name", root.filename().native()},
               {"root", root.native()},   {"present", status.present},
               {"notes", status.notes},   {"paused", status.paused}};
  if (status.indexing) json["indexing"] = to_json(*status.indexing);
  if (status.upkeep) json["upkeep"] = to_json(*status.upkeep);
  json["insight"] = status.insight;
  if (!status.notice.empty()) json["notice"] = status.notice;
  return json;
}

class StateCalls {
 public:
  StateCalls(Workspace& workspace, ModelDesk& models, Turns& turns, std::string start_vault)
      : workspace_(workspace),
        app_(workspace.app()),
        models_(models),
        turns_(turns),
        start_vault_(std::move(start_vault)) {}

  Json state(const Request&) { return state_json(); }

  void follow(EventStream& stream) {
    const ChangeFeed& feed = workspace_.feed();
    const auto window = turns_.tasks().window();
    Json shown;
    for (ChangeFeed::News news{.position = feed.position(), .state = true};
         !stream.stop().stop_requested(); news = feed.wait(news.position, stream.stop())) {
      if (Json now = news.state ? state_json() : shown; now != shown) {
        stream.send("state", shown = std::move(now));
      }
      for (const std::string& vault : news.notes) stream.send("notes", {{"vault", vault}});
      if (news.conversations) stream.send("conversations", Json::object());
    }
  }

  Json settings(const Request& request) {
    const Settings settings = settings_of(request);
    Json all = Json::array();
    for (const Setting* setting : all_settings()) {
      Json& json = all.emplace_back(Json{{"name", setting->name},
                                         {"value", settings.text(*setting)},
                                         {"fallback", setting->fallback},
                                         {"help", setting->help}});
      if (!setting->choices.empty()) json["choices"] = split(setting->choices, '|');
    }
    return {{"settings", std::move(all)}};
  }

  Json change_setting(const Request& request) {
    const Setting& setting = find_setting(request.parameter("name"));
    const Json value = request.json().at("value");
    if (value.is_null()) {
      settings_of(request).unset(setting);
    } else {
      const std::string text = value.is_number() ? json_text(value) : value.get<std::string>();
      settings_of(request).set(setting, checked_setting(setting, text));
    }
    turns_.settings_changed();
    workspace_.settings_changed();
    return settings(request);
  }

  Json layout(const Request&) {
    return parse_json(app_.store().setting(kLayout, "").value_or("{}"), "the stored layout");
  }

  Json change_layout(const Request& request) {
    const std::scoped_lock lock(layout_mutex_);
    Json json = layout(request);
    json.update(request.json());
    const std::string text = json_text(json);
    if (text.size() > kMaxLayoutBytes) {
      fail(Fault::limit, "the layout may hold {}", size_text(kMaxLayoutBytes));
    }
    app_.store().set_setting(kLayout, "", text);
    return json;
  }

  Json add_vault(const Request& request) {
    return vault_json(*workspace_.add(typed_folder(request.json().at("root").get<std::string>())));
  }

  Json change_vault(const Request& request) {
    const Json change = request.json();
    const std::string& id = request.parameter("id");
    const auto live =
        change.contains("root")
            ? workspace_.reconnect(id, typed_folder(change["root"].get<std::string>()))
            : workspace_.live_vault(id);
    if (change.contains("paused")) {
      live->vault().settings().set(setting::kVectors,
                                   change["paused"].get<bool>() ? "paused" : "build");
      workspace_.settings_changed();
    }
    return vault_json(*live);
  }

  Json remove_vault(const Request& request) {
    workspace_.remove(request.parameter("id"));
    turns_.settings_changed();
    return {};
  }

  Json models(const Request&) {
    const auto in_use = model_in_use(app_);
    Json all = Json::array();
    for (const ModelInfo& model : available_models(app_)) {
      all.push_back(to_json(model, model.choice == in_use));
    }
    const Recommendation advice = recommend_model();
    return {{"models", std::move(all)},
            {"recommended", {{"name", advice.name}, {"bytes", advice.download_bytes}}}};
  }

  Json choose_model(const Request& request) {
    if (const Json name = request.json().at("name"); name.is_null()) {
      app_.settings().unset(setting::kChatModel);
    } else {
      models_.use(name.get<std::string>(), request.stop);
    }
    turns_.settings_changed();
    workspace_.feed().post_state();
    return state_json();
  }

  Json remove_model(const Request& request) {
    drop_model(app_, request.required("name"), {.stop = request.stop});
    workspace_.feed().post_state();
    return {};
  }

  Json start_download(const Request& request) {
    models_.start_download(request.json().at("source").get<std::string>());
    return {};
  }

  Json stop_download(const Request&) {
    models_.stop_download();
    return {};
  }

 private:
  Settings settings_of(const Request& request) {
    const auto vault = request.value("vault");
    return vault ? workspace_.vault(*vault)->settings() : app_.settings();
  }

  Json state_json() {
    Json json = {{"version", version()}, {"ai", workspace_.ai()}, {"vaults", Json::array()}};
    json["remote_search_models"] = remote_search_models(app_);
    json["preferences"] = view_preferences(app_.settings());
    for (const auto& live : workspace_.live_vaults()) {
      json["vaults"].push_back(vault_json(*live));
      if (live->vault().id() == start_vault_) json["start_vault"] = start_vault_;
    }
    for (const ScanDesk::Status& scan : workspace_.scans().scans()) {
      Json& shown = json["scans"].emplace_back(Json{{"vault", scan.vault}, {"path", scan.path}});
      if (scan.progress) shown["progress"] = to_json(*scan.progress);
      if (!scan.error.empty()) shown["error"] = scan.error;
    }
    if (Json cards = workspace_.cards().outside_cards(); !cards.empty()) json["cards"] = cards;
    // The download first: once that is over, its model is in use.
    if (const auto download = models_.download()) {
      Json& shown = json["download"] = {{"source", download->source}};
      if (download->progress) shown["progress"] = to_json(*download->progress);
      if (!download->error.empty()) shown["error"] = download->error;
    }
    if (const auto model = models_.in_use()) {
      json["model"] = {{"name", model->name}, {"local", model->local}};
      if (!model->problem.empty()) json["model"]["problem"] = model->problem;
    }
    return json;
  }

  Workspace& workspace_;
  App& app_;
  ModelDesk& models_;
  Turns& turns_;
  const std::string start_vault_;
  std::mutex layout_mutex_;
};

Json folders(const Request& request) {
  const std::string path = request.value("path").value_or("");
  const FolderListing listing = list_folders(typed_folder(path.empty() ? "~" : path));
  Json json = {{"path", listing.path.native()}, {"folders", listing.folders}};
  if (listing.path.has_relative_path()) json["parent"] = listing.path.parent_path().native();
  return json;
}

}  // namespace

void add_state_routes(Router& router, Workspace& workspace, ModelDesk& models, Turns& turns,
                      const std::string& start_vault) {
  const auto calls = std::make_shared<StateCalls>(workspace, models, turns, start_vault);
  const auto add = [&](const char* method, const char* pattern,
                       Json (StateCalls::*call)(const Request&)) {
    router.json(method, pattern, std::bind_front(call, calls));
  };
  add("GET", "/api/state", &StateCalls::state);
  router.events("/api/events",
                [calls](const Request&) { return std::bind_front(&StateCalls::follow, calls); });
  add("GET", "/api/settings", &StateCalls::settings);
  add("PUT", "/api/settings/:name", &StateCalls::change_setting);
  add("GET", "/api/layout", &StateCalls::layout);
  add("PATCH", "/api/layout", &StateCalls::change_layout);
  router.json("GET", "/api/folders", folders);
  add("POST", "/api/vaults", &StateCalls::add_vault);
  add("PATCH", "/api/vaults/:id", &StateCalls::change_vault);
  add("DELETE", "/api/vaults/:id", &StateCalls::remove_vault);
  add("GET", "/api/models", &StateCalls::models);
  add("PUT", "/api/model", &StateCalls::choose_model);
  add("DELETE", "/api/models", &StateCalls::remove_model);
  add("POST", "/api/download", &StateCalls::start_download);
  add("DELETE", "/api/download", &StateCalls::stop_download);
  add_model_routes(router, workspace, models, turns);
}

}  // namespace ibid
