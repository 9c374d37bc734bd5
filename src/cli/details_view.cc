#include "cli/details_view.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/format.h"
#include "base/text.h"
#include "cli/terminal.h"

namespace ibid::cli {
namespace {

std::string one_line(const Json& text, std::size_t bytes) {
  const std::string whole = collapse_spaces(text.get<std::string>());
  return whole.size() <= bytes ? whole : formatted("{}…", clip(whole, bytes));
}

std::string place_of(const Json& span) {
  return place_text(span.at("path"), span.at("line"), span.value("page", 0U));
}

void tell_filters(const Json& filters, bool applied, std::string_view lead) {
  std::vector<std::string> labels;
  for (const Json& filter : filters) {
    if (filter.at("applied") == applied) labels.push_back(filter.at("label"));
  }
  if (!labels.empty()) tell(formatted("{}: {}", lead, join(labels, ", ")));
}

void show_rows(const Json& card) {
  int number = 0;
  for (const Json& note : card.at("notes")) {
    const bool is_ahead = card.value("open", -1) == number;
    write(stdout, formatted("\n{}{} ", ++number, is_ahead ? '>' : '.'));
    write(stdout, one_line(note.at("title"), 80), Style::bold);
    write(stdout, "  " + place_of(note), Style::accent);
    const std::string date = note.value("when", note.value("date", ""));
    print(date.empty() ? "" : "  " + date, Style::dim);
    print("   " + one_line(note.at("plain"), 200));
    const auto why = note.at("why").get<std::vector<std::string>>();
    if (!why.empty()) print("   " + join(why, "; "), Style::dim);
  }
}

void show_note(const Span& span) {
  constexpr std::size_t kMostShown = 3000;
  const std::string_view text = trim(span.note->document.text);
  std::string_view shown = clip(text, kMostShown);
  if (shown.size() < text.size()) shown = shown.substr(0, shown.rfind('\n'));
  print(formatted("\n{}/{}", span.vault, span.note->path), Style::accent);
  for (const std::string_view line : split(shown, '\n')) {
    print(line.substr(0, line.find_last_not_of('\r') + 1));
  }
  if (shown.size() < text.size()) {
    print(formatted("… and {} more", size_text(text.size() - shown.size())), Style::dim);
  }
}

}  // namespace

void show_early_details(const Json& details) {
  if (details.contains("rewritten")) {
    tell(formatted("Also searched as: {}", one_line(details["rewritten"], 300)));
  }
  if (details.contains("filters")) {
    tell_filters(details["filters"], true, "Searched only");
    tell_filters(details["filters"], false, "Left too little, so not applied");
  }
  for (const Json& topic : details.value("topics", Json::object()).value("used", Json::array())) {
    std::vector<std::string> titles;
    for (const Json& note : topic.at("notes")) titles.push_back(note.at("title"));
    tell(formatted("Topic {}: {}", one_line(topic.at("label"), 80),
                   one_line(join(titles, "; "), 160)));
  }
  if (details.contains("tally")) {
    tell(formatted("Read {} of {}.", details["tally"].at("read").get<int>(),
                   count_of(details["tally"].at("total"), "note")));
  }
  if (details.contains("quote") && is_terminal(stderr)) {
    const Json& quote = details["quote"];
    tell(formatted("“{}”  {}\n", one_line(quote.at("plain"), 300), place_of(quote)));
  }
}

void show_card(const Json& card, std::span<const Source> sources) {
  // When a row is picked, it alone is cited, and the list is on the screen already.
  if (!card.contains("open") || std::ranges::all_of(sources, &Source::cited)) show_rows(card);
  if (card.contains("open")) show_note(sources[card["open"].get<std::size_t>()].span);
}

void show_connections(const Json& connections) {
  if (!connections.empty()) print("\nConnections:", Style::dim);
  for (const Json& link : connections) {
    print(formatted("    {} ─{}→ {}", one_line(link.at("from").at("title"), 80),
                    one_line(link.at("type"), 40), one_line(link.at("to").at("title"), 80)));
  }
}

}  // namespace ibid::cli
