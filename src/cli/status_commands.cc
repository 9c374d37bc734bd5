#include <nlohmann/json.hpp>

#include "app/checkup.h"
#include "app/insight/upkeep.h"
#include "app/vaults/open_vault.h"
#include "base/format.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/terminal.h"
#include "llm/runtime.h"

namespace ibid::cli {
namespace {

Json ontology_json(const Ontology& ontology) {
  Json json = {
      {"note_types", Json::array()}, {"link_types", Json::array()}, {"people", Json::array()}};
  for (const NoteType& type : ontology.note_types()) {
    json["note_types"].push_back(
        {{"name", type.name}, {"parent", type.parent}, {"notes", type.notes}});
  }
  for (const LinkType& type : ontology.link_types()) {
    json["link_types"].push_back(
        {{"name", type.name}, {"inverse", type.inverse}, {"links", type.links}});
  }
  for (const Person& person : ontology.people()) {
    json["people"].push_back(
        {{"name", person.name}, {"path", person.path}, {"spellings", person.spellings}});
  }
  return json;
}

std::string first_names(const Json& entries) {
  constexpr std::size_t kShown = 6;
  std::vector<std::string> names;
  for (const Json& entry : entries) {
    if (names.size() < kShown) names.push_back(entry["name"]);
  }
  if (entries.size() > kShown) names.push_back(formatted("and {} more", entries.size() - kShown));
  return names.empty() ? "none" : join(names, ", ");
}

std::string runtime_text(const std::optional<RuntimeStatus>& runtime) {
  if (!runtime) return "not running";
  std::string text = formatted("running as process {}", runtime->pid);
  if (!runtime->model.empty()) text += formatted("; {} is loaded", runtime->model);
  if (runtime->backlog) text += formatted("; building vectors for {}", runtime->backlog->native());
  if (runtime->paused != Pause::none) text += formatted(", paused {}", describe(runtime->paused));
  return text;
}

std::string job_text(const Json& job) {
  if (job["on"] == false) return "off";
  if (job["done"] == job["total"]) return "up to date";
  return formatted("{} of {} done; the app or `ibid index --insights` does the rest",
                   count_of(job["done"], ""), count_of(job["total"], ""));
}

void print_row(std::string_view label, std::string_view text) {
  write(stdout, formatted("{:<13} ", label), Style::dim);
  print(text);
}

}  // namespace

int status(const Call& call) {
  App app(call.home);
  OpenVault vault(app, app.vault_root(call.vault));
  vault.index().refresh(progress_monitor());
  const Snapshot::Totals totals = vault.index().snapshot()->totals();
  const std::size_t skipped = vault.index().skipped().size();
  const Coverage coverage = vault.coverage();
  const SearchModel search_model = vault.search_model();
  const bool installed = is_installed(search_model, app.home());
  const std::string_view language = vault.language() == Language::many ? "many" : "english";
  const std::string chat_model = vault.settings().text(setting::kChatModel);
  const auto runtime = runtime_status(app.home());
  const Json ontology = ontology_json(vault.index().ontology());
  const Json jobs = upkeep_json(vault);
  if (call.json) {
    Json json = {
        {"vault", vault.root().native()},
        {"notes", totals.notes},
        {"passages", totals.passages},
        {"skipped", skipped},
        {"language", language},
        {"search_model", {{"name", search_model.name}, {"installed", installed}}},
        {"vectors", {{"embedded", coverage.embedded}, {"passages", coverage.passages}}},
        {"chat_model", chat_model.empty() ? Json() : Json(chat_model)},
        {"runtime", runtime ? Json{{"pid", runtime->pid}, {"model", runtime->model}} : Json()}};
    json["jobs"] = jobs;
    json.update(ontology);
    print_json(json);
    return 0;
  }
  print_row("Vault", vault.root().native());
  print_row("Notes", formatted("{} in {}; {} skipped", count_of(totals.notes, ""),
                               count_of(totals.passages, "passage"), count_of(skipped, "file")));
  print_row("Note types", first_names(ontology["note_types"]));
  print_row("Link types", first_names(ontology["link_types"]));
  print_row("People", first_names(ontology["people"]));
  print_row("Language", language);
  print_row("Search model", search_model.name + (installed ? "" : " (not installed yet)"));
  print_row("Vectors", formatted("{} of {}", count_of(coverage.embedded, ""),
                                 count_of(coverage.passages, "passage")));
  for (const Json& job : jobs) print_row(job["label"].get<std::string>(), job_text(job));
  print_row("Chat model", chat_model.empty() ? "none, so answers are quotes" : chat_model);
  print_row("Runtime", runtime_text(runtime));
  return 0;
}

int doctor(const Call& call) {
  constexpr std::array<std::pair<std::string_view, Style>, 3> kLevels = {
      {{"ok", Style::good}, {"note", Style::caution}, {"fault", Style::bad}}};
  int status = 0;
  for (const Finding& finding : check_set_up(call.home, call.vault)) {
    const auto [level, style] = kLevels[std::to_underlying(finding.level)];
    if (finding.level == Finding::Level::fault) status = 1;
    if (call.json) {
      print_json({{"level", level}, {"subject", finding.subject}, {"text", finding.text}});
    } else {
      write(stdout, formatted("{:<6}", level), style);
      print_row(finding.subject, finding.text);
    }
  }
  return status;
}

}  // namespace ibid::cli
