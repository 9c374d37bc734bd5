#include "cli/answer_view.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/format.h"
#include "cli/terminal.h"

namespace ibid::cli {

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
    case Event::Kind::model:
    case Event::Kind::sources:
    case Event::Kind::usage:
      return;
    case Event::Kind::text:
      if (json_) return;
      write(stdout, event.text);
      mid_line_ = true;
  }
}

void AnswerView::finish(const Answer& answer) {
  if (json_) return print_json(to_json(answer));
  end_line();
  const bool cites = std::ranges::any_of(answer.sources, &Source::cited);
  if (!answer.sources.empty()) print(cites ? "" : "\nRead, but not cited:", Style::dim);
  for (const Source& source : answer.sources) {
    if (source.cited != cites) continue;
    write(stdout, cites ? formatted("[{}] ", source.number) : "    ");
    write(stdout, formatted("{}:{}", source.span.note->path, source.span.line()), Style::accent);
    print("  " + source.span.trail(), Style::dim);
  }
  if (!answer.cautions.empty()) print("");
  for (const std::string& caution : answer.cautions) print("! " + caution, Style::caution);
}

}  // namespace ibid::cli
