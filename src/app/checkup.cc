#include "app/checkup.h"

#include "app/connections/connection_report.h"
#include "app/connections/reach.h"
#include "app/vaults/open_vault.h"
#include "base/error.h"
#include "base/text.h"
#include "document/pdf/pdf_tools.h"
#include "inference/reranker.h"
#include "llm/model_library.h"
#include "llm/ollama.h"
#include "llm/runtime.h"
#include "store/keyring.h"

namespace ibid {
namespace {

using Level = Finding::Level;
using Result = std::pair<Level, std::string>;

std::string_view place_text(bool local) {
  return local ? "on this machine" : "NOT on this machine";
}

Result check_folders(const Home& home) {
  constexpr std::uint64_t kRoom = 500'000'000;
  for (const Path& folder : {home.data, home.indexes, home.models, home.runtime}) {
    make_private_folder(folder);
    replace_file(folder / "write-check", "");
    std::filesystem::remove(folder / "write-check");
    if (const auto room = std::filesystem::space(folder).available; room < kRoom) {
      return {Level::advice, formatted("only {} is free for {}", size_text(room), folder.native())};
    }
  }
  return {Level::fine, formatted("settings in {}, indexes in {}, models in {}", home.data.native(),
                                 home.indexes.native(), home.models.native())};
}

Result check_index(OpenVault& vault) {
  vault.index().refresh_and_check();
  const std::size_t notes = vault.index().snapshot()->totals().notes;
  const std::size_t skipped = vault.index().skipped().size();
  std::string text = formatted("{} in {}", count_of(notes, "note"), vault.root().native());
  if (skipped > 0) text += formatted("; `ibid index` names {} left out", count_of(skipped, "file"));
  return {notes == 0 ? Level::advice : Level::fine, text};
}

Result check_search_model(const SearchModel& model, App& app) {
  const Home& home = app.home();
  if (model.is_endpoint()) {
    const ModelChoice choice = ModelChoice::parse(model.name);
    const std::string url = saved_connection(app, choice.connection).url;
    return {Level::fine, formatted("{} at {}, {}; not called", model.name, url,
                                   place_text(!is_known_remote(app, choice)))};
  }
  if (!is_installed(model, home)) {
    return {Level::advice,
            formatted("{} is not installed, so search is by keyword only; {}", model.name,
                      home.offline ? "unset IBID_OFFLINE, or set search-model to a folder"
                                   : "`ibid index` downloads it")};
  }
  open_embedder(model, home, 1)->embed_query("a trial");
  return {Level::fine, formatted("{} runs", model.name)};
}

Result check_reranker(const SearchModel& model, const Home& home) {
  if (!is_installed(model, home)) {
    return {Level::advice, formatted("{} is not installed; `ibid index` downloads it", model.name)};
  }
  const std::string text = "a trial";
  open_reranker(model, home, 1)->score(text, {&text, 1}, {});
  return {Level::fine, formatted("{} runs", model.name)};
}

Result check_engine() {
  const auto engine = engine_program();
  if (!engine) return {Level::fault, "the built-in runtime's engine is missing; reinstall ibid"};
  return {Level::fine, engine->native()};
}

Result check_documents(const Settings& settings) {
  require_pdf_programs();
  const std::string languages = settings.text(setting::kScanLanguages);
  require_scan_languages(languages);
  return {Level::fine, formatted("Poppler reads PDF files, and Tesseract scans in {}", languages)};
}

Result check_chat_model(const Settings& settings, App& app) {
  const auto choice = chosen_model(settings);
  if (!choice) return {Level::advice, "none, so answers are quotes. " + model_offer()};
  if (choice->provider == ModelChoice::Provider::connection)
    saved_connection(app, choice->connection);
  if (is_known_remote(app, *choice)) {
    if (choice->provider == ModelChoice::Provider::ollama && choice->url.empty() &&
        !may_use_ollama(app)) {
      return {Level::fault, "OLLAMA_HOST does not name this machine, and remote-ollama is off"};
    }
    return {Level::fine, formatted("{}, {}; not called", choice->text(), place_text(false))};
  }
  const auto model = reach_model(app, *choice, model_options(settings));
  return {Level::fine, formatted("{}, {}", model->name(), place_text(model->is_local()))};
}

Result check_keyring(App& app) {
  const std::string problem = Keyring(app.home()).problem();
  if (problem.empty()) return {Level::fine, "the system keyring answers"};
  if (std::ranges::any_of(saved_connections(app), &SavedConnection::key_in_keyring)) {
    return {Level::fault, problem + ", so the keys in it cannot be read"};
  }
  return {Level::advice, problem + "; keys can come from the environment"};
}

Result check_connections(App& app) {
  const std::vector<SavedConnection> connections = saved_connections(app);
  if (connections.empty()) return {Level::fine, "none"};
  std::vector<std::string> parts;
  parts.reserve(connections.size());
  for (const SavedConnection& one : connections) {
    parts.push_back(
        formatted("{} ({}, {})", one.id, one.is_local() ? "local" : "remote", key_text(one)));
  }
  return {std::ranges::any_of(connections, lacks_key) ? Level::advice : Level::fine,
          join(parts, ", ") + "; `ibid connection check` calls them"};
}

}  // namespace

std::string model_offer() {
  const Recommendation advice = recommend_model();
  std::string offer = formatted("For written answers: `ibid model pull {}` ({})", advice.name,
                                size_text(advice.download_bytes));
  if (!ollama_is_on_this_machine()) return offer + '.';
  for (const ModelInfo& model : ollama_models().value_or(std::vector<ModelInfo>())) {
    if (!model.local) continue;
    return formatted("{}, or from your Ollama: `ibid model use {}`.", offer, model.choice.text());
  }
  return offer + '.';
}

std::vector<Finding> check_set_up(const Home& home, const std::optional<Path>& vault_folder) {
  std::vector<Finding> findings;
  const auto check = [&](const char* subject, const std::function<Result()>& trial) {
    try {
      auto [level, text] = trial();
      findings.push_back({level, subject, std::move(text)});
    } catch (const std::exception& error) {
      findings.push_back({Level::fault, subject, error.what()});
    }
  };
  std::optional<App> app;
  check("Folders", [&] {
    app.emplace(home);
    return check_folders(home);
  });
  if (!app) return findings;
  std::optional<OpenVault> vault;
  check("Vault", [&]() -> Result {
    try {
      const Path root = app->vault_root(vault_folder);
      if (vault_folder || app->registered(root)) return check_index(vault.emplace(*app, root));
    } catch (const Error& error) {
      if (vault_folder || error.fault() != Fault::usage) throw;
    }
    return {Level::advice, "none is open here; name one with --vault to have it checked"};
  });
  check("Search model", [&] {
    if (vault) return check_search_model(vault->search_model(), *app);
    const std::string chosen = app->settings().text(setting::kSearchModel);
    return check_search_model(
        chosen.empty() ? default_search_model(Language::english) : search_model(chosen), *app);
  });
  check("Reranker", [&] {
    if ((vault ? vault->settings() : app->settings()).text(setting::kRerank) == "off") {
      return Result{Level::fine, "turned off"};
    }
    return check_reranker(reranking_model(vault ? vault->language() : Language::english), home);
  });
  check("Documents", [&] { return check_documents(vault ? vault->settings() : app->settings()); });
  check("Engine", check_engine);
  check("Chat model",
        [&] { return check_chat_model(vault ? vault->settings() : app->settings(), *app); });
  check("Keyring", [&] { return check_keyring(*app); });
  check("Connections", [&] { return check_connections(*app); });
  return findings;
}

}  // namespace ibid
