#include "cli/answer_view.h"

#include <algorithm>
#include <utility>

#include "base/format.h"
#include "cli/card_view.h"
#include "cli/details_view.h"
#include "cli/sent_view.h"
#include "cli/terminal.h"
#include "grounding/web_source.h"
#include "tools/help/manual.h"

namespace ibid::cli {
namespace {

std::string place_of(const Span& span) {
  const Note& note = *span.note;
  if (is_from_web(span)) return "Web: " + note.path;
  if (span.vault == kHelpVault) return "Docs: ibid help " + section_around(span).address;
  if (!note.turn.empty()) return formatted("an earlier answer, of {}", *note.document.date);
  return place_text(note.path, span.line(), span.page().value_or(0));
}

}  // namespace

void AnswerView::end_line() {
  if (std::exchange(mid_line_, false)) print("");
}

void AnswerView::show(const Event& event) {
  switch (event.kind) {
    case Event::Kind::status:
    case Event::Kind::reasoning:
      if (mid_line_) return;
      return show_status(
          formatted("{}…", event.kind == Event::Kind::status ? event.text : "Thinking"));
    case Event::Kind::notice:
      end_line();
      return tell(event.text);
    case Event::Kind::rethink:
      if (!mid_line_) return;
      end_line();
      return print("\n(That was the model's reasoning. Its answer:)\n", Style::dim);
    case Event::Kind::details:
      details_.update(*event.details);
      if (!json_) show_early_details(*event.details);
      return;
    case Event::Kind::call:
      if (!event.details->contains("result")) return;
      calls_.push_back(*event.details);
      after_call_ = true;
      end_line();
      return show_call(*event.details);
    case Event::Kind::mode:
    case Event::Kind::model:
    case Event::Kind::sources:
      return;
    case Event::Kind::usage:
      usage_.input_tokens += event.usage.input_tokens;
      usage_.output_tokens += event.usage.output_tokens;
      usage_.dollars = usage_.dollars && event.usage.dollars
                           ? std::optional(*usage_.dollars + *event.usage.dollars)
                           : std::nullopt;
      return;
    case Event::Kind::text:
      if (json_) return;
      // The step between two replies sets them apart already.
      write(stdout,
            event.text.substr(
                std::exchange(after_call_, false) && event.text.starts_with("\n\n") ? 2 : 0));
      mid_line_ = true;
  }
}

void AnswerView::finish(const Answer& answer) {
  if (json_) {
    Json json = to_json(answer);
    json.update(details_);
    if (!calls_.empty()) json["calls"] = calls_;
    if (details_.contains("sent") && usage_.input_tokens > 0 && usage_.dollars) {
      json["dollars"] = *usage_.dollars;
    }
    return print_json(json);
  }
  end_line();
  show_sent(details_, usage_);
  if (details_.contains("card")) return show_card(details_["card"], answer.sources);
  const bool cites = std::ranges::any_of(answer.sources, &Source::cited);
  const bool only_reports = answer.status == AnswerStatus::unverified && answer.cautions.empty();
  if (was_paused()) tell(details_["limit"]["text"].get<std::string>(), Style::caution);
  if (only_reports) return;
  if (!answer.sources.empty()) print(cites ? "" : "\nRead, but not cited:", Style::dim);
  for (const Source& source : answer.sources) {
    if (source.cited != cites) continue;
    write(stdout, cites ? formatted("[{}] ", source.number) : "    ");
    write(stdout, place_of(source.span), Style::accent);
    print("  " + source.span.trail(), Style::dim);
  }
  if (details_.contains("connections")) show_connections(details_["connections"]);
  if (details_.contains("docs") && details_["docs"]["guessed"]) {
    tell("That is from ibid's docs. /deeper, or --deeper, searches your notes instead.");
  }
  if (!answer.cautions.empty()) print("");
  for (const std::string& caution : answer.cautions) {
    print(caution.starts_with("[!]") ? caution : "! " + caution, Style::caution);
  }
  if (const Json offer = details_.value("web_offer", Json::object()); offer.value("on", false)) {
    tell("Search the web? /web " + offer.value("query", ""));
  }
  for (const Json& task : details_.value("suggested_tasks", Json::array())) {
    tell("Add as a task? /todo " + task.get<std::string>());
  }
}

}  // namespace ibid::cli
