#include "cli/card_prompt.h"

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"
#include "cli/card_view.h"
#include "cli/keyboard.h"
#include "cli/terminal.h"
#include "llm/wire.h"

namespace ibid::cli {
namespace {

// From 0, if the text is one of the numbers from 1 to `count`.
std::optional<std::size_t> index_in(std::string_view text, std::size_t count) {
  std::size_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end() || number < 1 || number > count)
    return std::nullopt;
  return number - 1;
}

// "1 3", "1, 3" or "2-4".
std::vector<std::size_t> parts_in(std::string line, std::size_t count) {
  std::ranges::replace(line, ',', ' ');
  line = collapse_spaces(line);
  std::vector<std::size_t> parts;
  for (const std::string_view word : split(line, ' ')) {
    const auto first = index_in(word.substr(0, word.find('-')), count);
    const auto last = index_in(word.substr(word.find('-') + 1), count);
    if (!first || !last || *last < *first) fail(Fault::usage, "the numbers go from 1 to {}", count);
    for (std::size_t part = *first; part <= *last; ++part) parts.push_back(part);
  }
  return parts;
}

std::string choices_of(const Json& card) {
  if (card["kind"] == "question") return "A number, or your own answer (nothing to skip)";
  if (card["kind"] == "review") return "y apply all, NUMBERS apply those (1 3-4), n none";
  std::string choices = card.contains("blocked") ? "" : "y allow once, ";
  if (card.value("grantable", false) && card["effect"] == "network") {
    choices += "t allow searches in this conversation, ";
  } else if (card.value("grantable", false)) {
    choices +=
        formatted("t allow {} and a allow all edits in this conversation, ", text_in(card, "tool"));
  }
  if (member(card, "form").contains("fields")) choices += "NUMBER TEXT change a field, ";
  return choices + "n [WHY] deny, r raw arguments";
}

// An `Answer`, or null if the card still waits.
Json take(const std::string& line, const Card& card, const Json& shown) {
  if (shown["kind"] == "question") {
    const auto option = index_in(line, shown["options"].size());
    return {{"choice", line.empty() ? "deny" : "allow"},
            {"text", option ? shown["options"][*option] : Json(line)}};
  }
  const std::string word = ascii_lower(line.substr(0, line.find(' ')));
  const std::string rest(trim(std::string_view(line).substr(word.size())));
  if (word == "n" || word == "no") return {{"choice", "deny"}, {"text", rest}};
  // "A different title" must not allow all edits.
  if (rest.empty()) {
    if (word == "y" || word == "yes") return {{"choice", "allow"}};
    if (word == "t") return {{"choice", "allow_tool"}};
    if (word == "a") return {{"choice", "allow_all"}};
    if (word == "r")
      tell(member(shown, "arguments").dump(2, ' ', false, Json::error_handler_t::replace),
           Style::plain);
  }
  if (shown["kind"] == "review" && !word.empty() && is_digit(word.front())) {
    return {{"choice", "allow"}, {"parts", parts_in(line, shown["parts"].size())}};
  }
  const Json& form = member(shown, "form");
  if (const auto field = index_in(word, member(form, "fields").size()); field && card.amend) {
    Json arguments = form["arguments"];
    arguments[text_in(form["fields"][*field], "name")] = rest;
    card.amend(arguments);
    card.show();
    show_waiting_card(card.json());
  }
  return {};
}

}  // namespace

Decision put_card(const Card& card, std::chrono::seconds patience, const std::stop_token& stop) {
  const auto deadline = Clock::now() + patience;
  card.show();
  discard_typed();
  show_waiting_card(card.json());
  while (true) {
    const Json shown = card.json();
    write(stderr, choices_of(shown) + "\n? ", Style::caution);
    const Typed typed = typed_line(deadline, stop);
    if (typed.kind != Typed::Kind::line) {
      tell("");
      check_stop(stop);
      return {typed.kind == Typed::Kind::ended ? Decision::Kind::deny : Decision::Kind::expired};
    }
    try {
      if (const Json answer = take(typed.line, card, shown); !answer.is_null()) {
        return decision_from(answer, shown);
      }
    } catch (const Error& error) {
      tell(error.what(), Style::bad);
    }
  }
}

}  // namespace ibid::cli
