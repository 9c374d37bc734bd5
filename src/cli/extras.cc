#include "cli/extras.h"

#include <nlohmann/json.hpp>

#include "app/turns/comparing.h"
#include "app/turns/images.h"
#include "app/turns/scopes.h"
#include "base/error.h"
#include "base/text.h"
#include "cli/keyboard.h"
#include "cli/terminal.h"
#include "llm/engine_watch.h"

namespace ibid::cli {

Extras::Extras(const Call& call) {
  for (const std::string& path : call.attached) {
    files_.attachments.push_back(
        {Path(path).filename(), read_file(path, kMaxAttachedDocumentBytes)});
  }
  check_attachments(files_);
  if (call.models.size() < 2) return;
  std::vector<std::string> names = call.models;
  if (!call.endpoint.empty()) {
    for (std::string& name : names) name = formatted("{}#{}", call.endpoint, name);
  }
  always_ = comparable_models(names);
}

void Extras::attach(std::string_view path) {
  if (path.empty()) {
    files_ = {};
    return tell("Nothing is attached.");
  }
  const Path file = path.starts_with("~/") ? user_folder() / path.substr(2) : Path(path);
  TurnFiles more = files_;
  more.attachments.push_back({file.filename(), read_file(file, kMaxAttachedDocumentBytes)});
  check_attachments(more);
  files_ = std::move(more);
  tell(formatted("{} goes with each question, until /attach alone.", file.filename().native()));
}

std::string Extras::compare(std::string_view line) {
  const std::string_view names = line.substr(0, line.find(' '));
  const std::string_view question = trim(line.substr(names.size()));
  if (!names.contains(',') || question.empty()) {
    fail(Fault::usage, "say /compare MODEL,MODEL QUESTION; `ibid model list` has their names");
  }
  check_question(question);
  next_ = comparable_models(std::ranges::to<std::vector<std::string>>(split(names, ',')));
  return std::string(question);
}

ModelChoice Extras::pick(App& app, std::span<const TurnRecord> turns, std::string_view number) {
  if (turns.empty() || compared_in(turns.back()).empty())
    fail(Fault::usage, "/compare comes first");
  if (number.size() != 1 || !is_digit(number[0]) || number == "0")
    fail(Fault::usage, "say which answer, as in /pick 2");
  const TurnRecord turn = continue_with(app, turns.back().id, number[0] - '1');
  always_.clear();
  tell(formatted("Going on with {}.", turn.model));
  return ModelChoice::parse(turn.choice);
}

std::optional<ModelChoice> Extras::model_for(App& app, TurnRecord& turn,
                                             std::optional<ModelChoice> usual) {
  for (const TurnFiles::File& file : files_.attachments) turn.attachments.push_back(file.name);
  const std::vector<ModelChoice> compared = next_.empty() ? always_ : std::exchange(next_, {});
  if (compared.empty()) return usual;
  if (!ai_is_on(app.settings())) fail(Fault::usage, "AI is turned off");
  turn.details = starting_details(compared);
  return strictest_of(app, compared);
}

std::optional<ModelChoice> Extras::model_for(App& app, std::optional<ModelChoice> usual) const {
  return always_.empty() ? std::move(usual) : strictest_of(app, always_);
}

void Extras::add_to(Reach& reach) const {
  reach.compared = always_;
  reach.images = images_in(files_);
  for (const TurnFiles::File& file : without_images(files_).attachments) {
    reach.pinned.push_back({.note = read_attachment(file)});
  }
}

bool RestartOffer::show(const Event& event) {
  if (event.kind != Event::Kind::details || !event.details->contains("stalled")) return false;
  listening_ = {};
  const int seconds = event.details->at("stalled");
  if (seconds == 0) return true;
  tell(formatted("The engine has been neither loading nor working for {} s. {}", seconds,
                 has_keyboard() ? "Type /restart to restart it and ask again."
                                : "`ibid runtime restart` restarts it and asks again."),
       Style::caution);
  if (is_heard_ || !has_keyboard()) return true;
  listening_ = std::jthread([this](const std::stop_token& stop) {
    for (Typed typed{Typed::Kind::line};
         typed.kind == Typed::Kind::line && !take(home_, typed.line);) {
      typed = typed_line(Clock::time_point::max(), stop);
    }
  });
  return true;
}

bool RestartOffer::take(const Home& home, std::string_view line) {
  if (line != "/restart") return false;
  try {
    request_restart(home);
  } catch (const Error& error) {
    tell(error.what(), Style::bad);
  }
  return true;
}

int runtime_restart(const Call& call) {
  request_restart(call.home);
  tell("An engine that has stalled restarts now; one that is working is left alone.");
  return 0;
}

}  // namespace ibid::cli
