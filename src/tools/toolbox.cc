#include "tools/toolbox.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/hash.h"
#include "base/text.h"
#include "retrieval/whole_credentials.h"
#include "tools/preview.h"
#include "tools/web/web_tool.h"

namespace ibid {
namespace {

using State = ToolResult::State;

constexpr std::size_t kMaxArgumentBytes = 4'000'000;
constexpr std::size_t kShownBytes = 20'000;
constexpr std::array kStates = {"done", "staged", "denied", "failed"};

std::string name_of(const VaultAccess& vault) { return vault.writable().root.filename(); }

bool allows(const Decision& decision) {
  using enum Decision::Kind;
  return decision.kind == allow || decision.kind == allow_tool || decision.kind == allow_all;
}

ToolResult refusal(const Decision& decision) {
  std::string why = "The user declined this. Do not try it again.";
  if (decision.kind == Decision::Kind::expired) why = "The user did not answer in time.";
  if (decision.kind == Decision::Kind::nobody) {
    why = "This needs approval, and there is no terminal or running ibid app in which to ask.";
  }
  if (!decision.text.empty()) {
    why += decision.kind == Decision::Kind::nobody ? formatted(" {}.", decision.text)
                                                   : " The user says: " + decision.text;
  }
  return {State::denied, "Not done. " + why};
}

std::string with_caution(const std::string& summary, const std::string& caution) {
  return caution.empty() ? summary : formatted("{}. {}", summary, caution);
}

bool only_writes(const DraftedFile& file) {
  return file.kind == DraftedFile::Kind::edit || file.kind == DraftedFile::Kind::create;
}

std::set<std::string_view> paths_of(const Draft& draft) {
  std::set<std::string_view> paths;
  for (const DraftedFile& file : draft.files()) paths.insert({file.path, file.to});
  paths.erase("");
  return paths;
}

[[noreturn]] void fail_unfounded() {
  fail(Fault::conflict, "it builds on a change that was not made, so nothing of it was written");
}

}  // namespace

struct Toolbox::Step {
  Json call;
  const Tool* tool = nullptr;
  VaultAccess* vault = nullptr;
  std::size_t room = 0;
  Json arguments;
  std::unique_ptr<Draft> draft;
  Outcome outcome;
};

std::string told(const ToolResult& result, const std::function<int(const Span&)>& number_of) {
  std::string text = result.text;
  for (const Span& excerpt : result.excerpts) {
    if (!text.empty()) text += "\n\n";
    if (number_of) text += formatted("[{}] ", number_of(excerpt));
    if (is_from_web(excerpt)) {
      text += web_excerpt_text(excerpt);
      continue;
    }
    const auto page = excerpt.page();
    text += formatted("{}, {} {}:\n{}", excerpt.note->path, page ? "page" : "line",
                      page.value_or(excerpt.line()), excerpt.source());
  }
  return text;
}

ToolSpec Toolbox::spec_of(const Tool& tool) const {
  if (!tool.schema.empty()) return {tool.name, tool.description, tool.schema};
  std::vector<Parameter> parameters = tool.parameters;
  std::vector<std::string> names;
  names.reserve(setting_.vaults.size());
  for (const auto& vault : setting_.vaults) names.push_back(name_of(*vault));
  const std::string help = "By default the first of: " + join(names, ", ");
  if (names.size() > 1) parameters.push_back({"vault", help});
  return {tool.name, tool.description, schema_of(parameters)};
}

void Toolbox::publish(const Step& step) const {
  if (setting_.on_call) setting_.on_call(step.call);
}

ToolResult Toolbox::track(Step& step, const std::function<ToolResult()>& work) {
  const auto started = Clock::now();
  const Millis waited_before = waited_;
  step.call["id"] = random_id();
  step.call["state"] = "running";
  publish(step);
  const auto finish = [&](ToolResult result) {
    if (!setting_.on_call) return result;
    step.call["state"] = kStates.at(std::to_underlying(result.state));
    step.call["result"] = clip(told(result), kShownBytes);
    step.call["milliseconds"] =
        (std::chrono::floor<Millis>(Clock::now() - started) - (waited_ - waited_before)).count();
    publish(step);
    return result;
  };
  try {
    return finish(work());
  } catch (const Error& error) {
    if (error.fault() != Fault::cancelled) {
      return finish({State::failed, formatted("Failed: {}.", error.what())});
    }
    finish({State::denied, "Not done. The task was stopped."});
    throw;
  } catch (const std::exception& error) {
    return finish({State::failed, formatted("Failed: {}.", error.what())});
  }
}

void Toolbox::choose_vault(Step& step, Json& arguments) const {
  if (setting_.vaults.empty()) fail(Fault::usage, "no vault is open");
  step.vault = setting_.vaults.front().get();
  if (!step.tool->schema.empty() || !arguments.contains("vault")) return;
  const Json name = arguments["vault"];
  arguments.erase("vault");
  if (name.is_null() || name == Json("")) return;
  const auto is_named = [&](const auto& vault) { return name == Json(name_of(*vault)); };
  if (std::ranges::count_if(setting_.vaults, is_named) != 1) {
    fail(Fault::usage, "{} is not the name of exactly one vault", json_text(name));
  }
  step.vault = std::ranges::find_if(setting_.vaults, is_named)->get();
}

void Toolbox::prepare(Step& step, const Json& arguments, const std::stop_token& stop) {
  const Tool& tool = *step.tool;
  Json taken = tool.schema.empty() ? Arguments::checked(arguments, tool.parameters) : arguments;
  const Draft* below = nullptr;
  for (const Staged& staged : staged_) {
    if (&staged.draft->vault() == step.vault) below = staged.draft.get();
  }
  auto draft = std::make_unique<Draft>(*step.vault, below);
  const auto ask = [&](std::string question,
                       const std::vector<std::string>& options) -> std::optional<std::string> {
    Json card = {{"kind", "question"}, {"summary", std::move(question)}};
    card["options"] = options;
    Decision decision = put(step, {.json = [&] { return card; }}, stop);
    return allows(decision) ? std::optional(std::move(decision.text)) : std::nullopt;
  };
  const Screen screen = step.vault == setting_.vaults.front().get() ? setting_.screen : Screen();
  ToolContext context{*step.vault, *draft, screen, step.room, stop, ask};
  step.outcome = tool.run(context, Arguments(taken));
  if (!keep_credentials_whole(step.outcome.excerpts)) {
    step.outcome.text += " A part of a long key is left out.";
  }
  step.draft = std::move(draft);
  step.arguments = std::move(taken);
  if (!step.outcome.summary.empty()) step.call["summary"] = step.outcome.summary;
}

Decision Toolbox::put(Step& step, Card card, const std::stop_token& stop) {
  if (!setting_.approver) return {Decision::Kind::nobody};
  card.json = [own = std::move(card.json), id = random_id(), &step] {
    Json json = {{"id", id}, {"tool", step.call["tool"]}};
    json.update(own());
    return json;
  };
  card.show = [&] {
    step.call["state"] = "waiting";
    step.call["card"] = card.json();
    publish(step);
  };
  const auto asked = Clock::now();
  Decision decision = setting_.approver(card, stop);
  waited_ += std::chrono::floor<Millis>(Clock::now() - asked);
  check_stop(stop);
  return decision;
}

Decision Toolbox::approve(Step& step, const std::stop_token& stop) {
  const bool trashes =
      std::ranges::contains(step.draft->files(), DraftedFile::Kind::remove, &DraftedFile::kind);
  std::string caution = caution_about(*step.draft);
  const bool can_grant = setting_.grants && !setting_.has_read_web;
  const bool is_ordinary = step.tool->effect == Effect::write && !trashes && !step.outcome.act &&
                           caution.empty() && step.outcome.form.empty() && can_grant;
  if (is_ordinary && setting_.grants->covers(step.tool->name)) return {Decision::Kind::allow};
  const bool is_search = step.outcome.fetch && can_grant;
  const bool is_granted = is_search && setting_.grants->covers_searches();
  std::string reason = is_granted ? step.outcome.must_ask : "";
  if (is_granted && reason.empty()) return {Decision::Kind::allow};
  if (setting_.has_read_web) reason = "The assistant has read web results, which may mislead it.";

  int edition = 0;
  Card card{.json = [&] {
    Json json = {{"kind", "approval"},
                 {"summary", with_caution(step.outcome.summary, caution)},
                 {"effect", name_of(trashes ? Effect::remove : step.tool->effect)},
                 {"vault", step.vault->id()},
                 {"arguments", step.arguments},
                 {"grantable", is_ordinary || (is_search && !is_granted)},
                 {"files", preview_of(*step.draft)}};
    if (!reason.empty()) json["reason"] = reason;
    if (step.outcome.form.empty()) return json;
    json["form"] = parse_json(step.outcome.form, "a form");
    json["edition"] = edition;
    if (!step.outcome.blocked.empty()) json["blocked"] = step.outcome.blocked;
    return json;
  }};
  if (!step.outcome.form.empty()) {
    card.amend = [&](const Json& arguments) {
      ++edition;
      try {
        prepare(step, arguments, stop);
        caution = caution_about(*step.draft);
      } catch (const Error& error) {
        step.outcome.blocked = error.what();
      }
    };
  }
  Decision decision = put(step, std::move(card), stop);
  if (decision.kind == Decision::Kind::nobody) decision.text = caution;
  if (is_ordinary && decision.kind == Decision::Kind::allow_all) setting_.grants->allow_all_edits();
  if (is_ordinary && decision.kind == Decision::Kind::allow_tool) {
    setting_.grants->allow_tool(step.tool->name);
  }
  if (is_search && decision.kind == Decision::Kind::allow_tool) setting_.grants->allow_searches();
  return decision;
}

Json Toolbox::apply(const Draft& draft, const std::string& tool, const std::string& summary) const {
  const std::int64_t id = apply_draft(
      draft,
      {.author = setting_.author, .action = tool, .task = setting_.task, .summary = summary});
  return {{"vault", draft.vault().id()}, {"id", std::to_string(id)}, {"summary", summary}};
}

ToolResult Toolbox::fetch(const Outcome& outcome) {
  // First, since even a failure's message may be the service's own words.
  setting_.has_read_web = true;
  // The answer stays in the conversation, and may repeat what a page asks for.
  if (setting_.grants) setting_.grants->end_edits();
  Outcome found = outcome.fetch();
  return {State::done, std::move(found.text), std::move(found.excerpts)};
}

ToolResult Toolbox::settle(Step& step, const std::stop_token& stop) {
  Outcome& outcome = step.outcome;
  const bool writes = !step.draft->files().empty();
  const bool acts = outcome.act || outcome.fetch;
  if (!writes && !acts && outcome.blocked.empty()) {
    const bool is_idle = step.tool->effect != Effect::read && outcome.text.empty();
    return {State::done, is_idle ? "It is so already; nothing was changed." : outcome.text,
            std::move(outcome.excerpts)};
  }
  if (step.tool->effect == Effect::read) fail(Fault::usage, "a tool that reads may not write");

  const bool is_staged = setting_.review_first && !acts;
  if (!is_staged || !outcome.blocked.empty()) {
    const Decision decision = approve(step, stop);
    if (!allows(decision)) return refusal(decision);
    if (!outcome.blocked.empty()) fail(Fault::usage, "{}", outcome.blocked);
  }
  if (outcome.fetch) return fetch(outcome);
  if (outcome.act) return {.text = outcome.act(), .changed = true};

  const std::string text = outcome.text.empty() ? "" : " " + outcome.text;
  if (is_staged) {
    staged_.emplace_back(std::move(step.draft), step.tool->name, outcome.summary,
                         json_text(step.arguments));
    return {State::staged,
            formatted("Prepared for the user's review at the end: {}.{}", outcome.summary, text),
            {},
            true};
  }
  check_stop(stop);
  if (setting_.on_call) step.call["files"] = preview_of(*step.draft);
  step.call["changes"].push_back(apply(*step.draft, step.tool->name, outcome.summary));
  return {.text = formatted("Done: {}.{}", outcome.summary, text), .changed = true};
}

ToolResult Toolbox::call(std::string_view name, std::string_view arguments, std::size_t room,
                         const std::stop_token& stop) {
  Step step{.room = room};
  step.call = {{"tool", name}, {"arguments", clip(arguments, kShownBytes)}};
  return track(step, [&] {
    const auto tool = std::ranges::find(setting_.tools, name, &Tool::name);
    if (tool == setting_.tools.end()) fail(Fault::usage, "there is no tool {} here", name);
    if (arguments.size() > kMaxArgumentBytes) {
      fail(Fault::limit, "the arguments are longer than {}", size_text(kMaxArgumentBytes));
    }
    step.tool = &*tool;
    step.call["effect"] = name_of(tool->effect);
    Json given = parse_json(trim(arguments).empty() ? "{}" : arguments, "the arguments");
    choose_vault(step, given);
    step.vault->freshen(stop);
    prepare(step, given, stop);
    return settle(step, stop);
  });
}

// Null if the staged draft stands without the missing ones. Otherwise its call is worked out again,
// on the vault as it is, and must come to what the card showed.
std::unique_ptr<Draft> Toolbox::redrafted(const Staged& staged,
                                          std::span<const Draft* const> missing) {
  const auto paths = paths_of(*staged.draft);
  bool is_affected = false;
  for (const Draft* draft : missing) {
    if (&draft->vault() != &staged.draft->vault()) continue;
    // A move mends the links that it finds, in any note.
    is_affected |= !std::ranges::all_of(staged.draft->files(), only_writes);
    for (const DraftedFile& file : draft->files()) {
      if (!paths.contains(file.path) && !paths.contains(file.to)) continue;
      // The name may now be another file's.
      if (!only_writes(file)) fail_unfounded();
      is_affected = true;
    }
  }
  if (!is_affected) return nullptr;
  Step step{.tool = &*std::ranges::find(setting_.tools, staged.tool, &Tool::name),
            .vault = &staged.draft->vault(),
            .room = kShownBytes};
  try {
    step.vault->freshen({});
    prepare(step, parse_json(staged.arguments, "the arguments"), {});
  } catch (const Error&) {
    fail_unfounded();
  }
  const std::string caution = caution_about(*step.draft);
  if (step.draft->files().empty() || !shows_alike(*step.draft, *staged.draft) ||
      (!caution.empty() && caution != caution_about(*staged.draft))) {
    fail_unfounded();
  }
  return std::move(step.draft);
}

ToolResult Toolbox::review(const std::stop_token& stop) {
  const std::list<Staged> all = std::exchange(staged_, {});
  const std::string summary = "Review " + count_of(all.size(), "change");
  Step step;
  step.call = {{"tool", "review"}, {"arguments", "{}"}, {"summary", summary}, {"effect", "write"}};
  return track(step, [&] {
    Json card = {{"kind", "review"}, {"summary", summary}};
    for (const Staged& staged : all) {
      card["parts"].push_back(
          {{"summary", with_caution(staged.summary, caution_about(*staged.draft))},
           {"vault", staged.draft->vault().id()},
           {"files", preview_of(*staged.draft)}});
    }
    const Decision decision = put(step, {.json = [&] { return card; }}, stop);
    if (!allows(decision)) return refusal(decision);
    ToolResult result;
    std::vector<std::string> lines;
    std::vector<const Draft*> missing;
    for (const Staged& staged : all) {
      if (decision.parts && !std::ranges::contains(*decision.parts, lines.size())) {
        lines.push_back(formatted("Left out: {}.", staged.summary));
        missing.push_back(staged.draft.get());
        continue;
      }
      try {
        const auto anew = redrafted(staged, missing);
        Json change = apply(anew ? *anew : *staged.draft, staged.tool, staged.summary);
        step.call["changes"].push_back(std::move(change));
        lines.push_back(formatted("Done: {}.", staged.summary));
        result.changed = true;
      } catch (const Error& error) {
        lines.push_back(formatted("Failed: {}: {}.", staged.summary, error.what()));
        missing.push_back(staged.draft.get());
        result.state = State::failed;
      }
    }
    result.text = join(lines, "\n");
    return result;
  });
}

}  // namespace ibid
