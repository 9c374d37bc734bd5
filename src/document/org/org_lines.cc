#include "document/org/org_lines.h"

#include "base/text.h"
#include "document/markdown/markdown_lines.h"

namespace ibid {
namespace {

using State = Task::State;

constexpr std::pair<std::string_view, std::optional<Date> Task::*> kPlans[] = {
    {"SCHEDULED:", &Task::scheduled}, {"DEADLINE:", &Task::due}, {"CLOSED:", &Task::done}};

State state_named(std::string_view word, bool finished) {
  if (is_one_of(word, "CANCELED CANCELLED KILL KILLED WONTFIX")) return State::cancelled;
  if (finished) return State::done;
  return is_one_of(word, "DOING NOW STARTED STRT IN-PROGRESS INPROGRESS") ? State::doing
                                                                          : State::open;
}

std::string_view first_word(std::string_view text) {
  return text.substr(0, text.find_first_of(" \t"));
}

bool lists_tags(std::string_view word) {
  return word.size() > 2 && word.starts_with(':') && word.ends_with(':') && !word.contains("::") &&
         std::ranges::all_of(word, [](char c) {
           return is_alnum(c) || !is_ascii(c) || std::string_view(":_@#%-").contains(c);
         });
}

}  // namespace

std::optional<OrgField> org_field(std::string_view line, std::string_view sign) {
  if (!line.starts_with(sign)) return std::nullopt;
  line.remove_prefix(sign.size());
  const std::string_view word = first_word(line);
  const std::size_t colon = sign == ":" ? word.size() - 1 : word.find(':');
  if (colon == 0 || colon >= word.size() || word[colon] != ':') return std::nullopt;
  return OrgField{line.substr(0, colon), trim(line.substr(colon + 1))};
}

OrgStates org_states(const Document& document) {
  OrgStates states;
  for (const std::string_view word :
       org_words("TODO NEXT LATER WAIT WAITING HOLD SOMEDAY DOING NOW STARTED IN-PROGRESS DONE "
                 "CANCELED CANCELLED")) {
    states[word] = state_named(word, word == "DONE");
  }
  Lines lines(document.text, whole(document));
  while (const auto line = lines.next()) {
    const auto field = org_field(trim(document.slice(*line)), "#+");
    if (!field || !is_one_of(ascii_lower(field->name), "todo seq_todo typ_todo")) continue;
    // The finished states follow a bar; without one, only the last is finished.
    const std::vector<std::string_view> words = org_words(field->value);
    const auto bar = std::ranges::find(words, "|");
    for (auto word = words.begin(); word != words.end(); ++word) {
      const std::string_view name = word->substr(0, word->find('('));
      if (word == bar || name.empty()) continue;
      states[name] = state_named(name, bar == words.end() ? word + 1 == bar : word > bar);
    }
  }
  return states;
}

std::optional<OrgHeadline> org_headline(std::string_view line, const OrgStates& states) {
  const Offset stars = line.starts_with('*') ? run_length(line) : 0;
  if (stars == 0 || stars == line.size() || !is_blank(line[stars])) return std::nullopt;
  OrgHeadline headline{.depth = stars, .text = trim(line.substr(stars))};
  std::string_view rest = headline.text;
  const auto take = [&](std::size_t size) {
    return std::exchange(rest, trim(rest.substr(size))).substr(0, size);
  };
  if (states.contains(first_word(rest))) headline.state = take(first_word(rest).size());
  if (rest.size() >= 4 && rest.starts_with("[#") && is_alnum(rest[2]) && rest[3] == ']') {
    headline.priority = take(4);
  }
  const std::string_view last = rest.substr(rest.find_last_of(" \t") + 1);
  if (lists_tags(last)) headline.tags = last;
  headline.title = trim(rest.substr(0, rest.size() - headline.tags.size()));
  return headline;
}

std::vector<std::string_view> org_words(std::string_view value, std::string_view others) {
  std::vector<std::string_view> words;
  const std::string separators = std::string(" \t").append(others);
  while (!value.empty()) {
    const bool quoted = value.starts_with('"');
    if (quoted) value.remove_prefix(1);
    const std::string_view word = value.substr(0, value.find_first_of(quoted ? "\"" : separators));
    if (!word.empty()) words.push_back(word);
    value.remove_prefix(std::min(word.size() + 1, value.size()));
  }
  return words;
}

bool is_org_planning(std::string_view line) {
  return std::ranges::any_of(kPlans,
                             [&](const auto& plan) { return line.starts_with(plan.first); });
}

void take_org_planning(std::string_view line, Task& task) {
  for (const auto& [word, field] : kPlans) {
    const std::size_t at = line.find(word);
    if (at == std::string_view::npos) continue;
    const std::string_view stamp = line.substr(at, line.find_first_of(">]", at) - at);
    if (const auto found = find_date(stamp)) task.*field = found->date;
    for (const std::string_view part : org_words(stamp)) {
      if (part.starts_with('+') || part.starts_with(".+")) task.recurrence = part;
    }
  }
}

}  // namespace ibid
