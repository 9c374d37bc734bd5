#include <charconv>

#include "base/format.h"
#include "base/text.h"
#include "document/task_facts.h"
#include "index/fact_terms.h"
#include "index/stem.h"
#include "retrieval/filters/filter_reader.h"
#include "retrieval/filters/typed_links.h"

// Tasks, note types and properties, which are filters only where the vault has them.
namespace ibid {
namespace {

using Kind = FilterLabel::Kind;
using Certainty = Filter::Certainty;

constexpr int kLongestName = 3;
constexpr int kLongestValue = 5;

std::string singular(std::string_view plural) {
  std::string word = fold(plural);
  if (word == "people") return "person";
  if (word.ends_with("ies")) return word.replace(word.size() - 3, 3, "y");
  if (word.ends_with('s') && !word.ends_with("ss")) word.pop_back();
  return word;
}

std::optional<double> number_in(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number)
                                                                  : std::nullopt;
}

constexpr std::string_view kOpenWords =
    "open outstanding pending unfinished undone incomplete remaining remain left unchecked";
constexpr std::string_view kDoneWords = "done completed finished complete finish closed ticked";

// The word at which a question speaks of tasks, or -1.
int task_cue(const Tokens& in) {
  for (int at = 0; at < in.size(); ++at) {
    // "What do I have to do?", but not "what do I have to do to deploy?".
    const bool to_do = in.is(at, "do") && in.is(at - 1, "to") &&
                       (in.gap(at) == "-" || in.is(at + 1, "list") ||
                        (in.is(at - 2, "have need left still got") &&
                         in.is(at + 1, "today tomorrow this next") == (at + 1 < in.size())));
    if (to_do || in.is(at, "tasks todo overdue") || (in.is(at, "dos") && in.is(at - 1, "to")) ||
        (in.is(at, "todos") && (in.is(at - 1, "my our open all") || in.size() == 1)) ||
        (in.is(at, "items points") && in.is(at - 1, "action")) ||
        (in.is(at, "task") && in.is(at - 1, "every open")) ||
        (in.is(at, "due") && in.is(at - 1, "past"))) {
      return at;
    }
  }
  return -1;
}

// "Action items are still open": the words around the cue that only say which tasks.
Phrase task_phrase(const Tokens& in, int cue) {
  const auto tells = [&](int at) {
    return in.is(at, kOpenWords) || in.is(at, kDoneWords) ||
           in.is(at, "tasks overdue late past action list not t haven aren isn yet");
  };
  const auto joins = [&](int at) { return in.is(at, "are is still i we have did my our that to"); };
  Phrase phrase{cue, cue + 1};
  for (int at = cue - 1; tells(at) || joins(at); --at) phrase.first = tells(at) ? at : phrase.first;
  for (int at = cue + 1; tells(at) || joins(at); ++at)
    phrase.last = tells(at) ? at + 1 : phrase.last;
  return phrase;
}

}  // namespace

void FilterReader::read_tasks(Date today) {
  const int cue = task_cue(in_);
  // "How do I find overdue tasks?" is about no particular ones.
  if (cue < 0 || in_.is(0, "why does") || (in_.is(0, "can could") && !in_.is(1, "you")) ||
      (in_.is(0, "how") && !in_.is(1, "many")))
    return;
  const Phrase phrase = task_phrase(in_, cue);
  if (!is_free(phrase) || is_spoken_of(phrase)) return;
  const Tokens said(in_.typed(phrase.first, phrase.last));
  const bool overdue = said.has_any("overdue late") || in_.is(cue, "due");
  const bool done = said.has_any(kDoneWords) && !said.has_any("not t yet") && !overdue;
  // Not the "overdue" of "overdue invoices".
  const bool meant = is_personal() || said.has_any(kOpenWords) ||
                     (overdue && (said.has_any("tasks") || phrase.last == in_.size()));
  // What a meeting agreed on includes what has been done since.
  if (!meant && !done && said.has_any("action")) return;
  // "What are recurring tasks?" is about the word.
  const bool picks = cue == 0 || in_.is(0, "list show all every") || in_.has_any("due") ||
                     in_.is(cue - 1, "which what many any") || !filters.empty();
  if (!meant && !done && !picks && in_.is(cue, "tasks")) return;
  const std::string_view standing = done ? kDoneTask : kOpenTask;
  Filter filter{.kind = Kind::type,
                .label = formatted("{} tasks", overdue ? "overdue" : standing),
                .phrase = phrase,
                .reported = meant,
                .of_tasks = true,
                .notes = NoteMask(snapshot_)};
  const std::string now = date_text(today);
  bool has_tasks = false;
  each_fact(snapshot_, facts_start(FactKind::date), [&](const StoredFact& fact) {
    has_tasks = has_tasks || fact.value == kOpenTask || fact.value == kDoneTask;
    if (fact.value != standing || (overdue && fact.name >= now)) return;
    fact.each_note([&](std::uint32_t note) { filter.notes.add(note); });
  });
  if (!has_tasks) return;
  filter.places = [=](const Document& note) {
    std::vector<Range> places;
    for (const Task& task : note.tasks) {
      if (standing_of(task) == standing && (!overdue || due_day(task).value_or(today) < today)) {
        places.push_back(task.range);
      }
    }
    return places;
  };
  add(std::move(filter));
}

NoteMask FilterReader::notes_of_type(std::string_view type) const {
  NoteMask notes(snapshot_);
  for (const std::string& kind : declared_.kinds_of(type)) {
    notes |= notes_with(snapshot_, facts_start(FactKind::type, kind));
  }
  if (type == "person") notes |= notes_with(snapshot_, facts_start(FactKind::person_note));
  return notes;
}

void FilterReader::read_type(int at) {
  if (is_english_function_word(in_.word(at)) || in_.is(at, "notes note")) return;
  // It must be what is asked for: "which decisions", "all my active projects". In "what do
  // customers pay?" it is not.
  int cue = at - 1;
  while (cue >= 0 && cue >= at - 2 && !is_english_function_word(in_.word(cue)) &&
         !in_.is(cue, "every each all list show name type summarise summarize")) {
    --cue;
  }
  const bool direct = cue == at - 1;
  bool all = in_.is(cue, "every each all");
  while (in_.is(cue, "the my our of me all")) all = in_.is(cue--, "all") || all;
  const bool named =
      direct && in_.is(at - 1, "type") && (in_.gap(at).contains(':') || in_.is(at - 2, "of with"));
  const bool goes_on = in_.is(cue, "and or") && !filters.empty() &&
                       filters.back().kind == Kind::type && filters.back().phrase.last == cue;
  const bool commanded = in_.is(cue, "list show name give summarise summarize");
  const bool asked = cue < 0 || in_.is(cue, "what which any many") ||
                     (in_.is(cue, "are were") && in_.is(cue - 1, "what which who"));
  if (!named && !goes_on && !commanded && !all && !asked) return;

  for (int last = std::min(at + kLongestName, in_.size()); last > at; --last) {
    const std::string typed = fold(in_.typed(at, last));
    const std::string one = singular(typed);
    const bool of_notes = in_.is(last, "notes");
    if (one == typed && !named && !of_notes && !in_.is(cue, "every each")) continue;
    if (!is_free({at, last}) || (named && is_spoken_of({at - 1, last}))) continue;

    Filter filter{.kind = Kind::type,
                  .phrase = {named ? at - 1 : at, of_notes ? last + 1 : last},
                  .alternative = true,
                  .enumerates = (commanded || all) &&
                                !in_.is(0, "do does did is are was were can why how when")};
    auto type = find_fact(snapshot_, facts_start(FactKind::declared_type, one));
    if (!type) type = find_fact(snapshot_, facts_start(FactKind::type, one));
    filter.notes = notes_of_type(type ? type->name : one);
    filter.label = formatted("type: {}", type ? type->name : one);
    // Other vaults say the same with a category, or with a tag.
    for (const std::string& value : {typed, one, one + 's'}) {
      for (const FactKind kind : {FactKind::link, FactKind::property}) {
        const std::string start = facts_start(kind, "category", value);
        if (filter.notes.empty()) filter.label = formatted("category: {}", value);
        filter.notes |= notes_with(snapshot_, start);
      }
    }
    for (const std::string& tag : {typed, one, one + 's'}) {
      if (!filter.enumerates || !filter.notes.empty()) break;
      filter.notes = notes_tagged(snapshot_, tag);
      filter.label = '#' + tag;
    }
    if (filter.notes.empty() || is_in_a_name({at, last})) continue;
    // A company's number of customers is written somewhere, and is not that of its notes on them.
    if (in_.is(cue, "many") && !in_.has_any("i my notes") && filters.empty() &&
        !in_.has_any("did were"))
      return;
    filter.certainty = named ? Certainty::certain : Certainty::guess;
    filter.reported = named || filter.enumerates;
    return add(std::move(filter));
  }
}

// "Above 4", "at least 4", "4 or more", ">= 4".
bool FilterReader::read_comparison(Filter& filter, std::string_view name, int at) const {
  const int side_word = in_.is(at, "at") ? at + 1 : at;
  int side = in_.is(side_word, "above over more greater higher least") ? 1
             : in_.is(side_word, "below under less fewer lower most")  ? -1
                                                                       : 0;
  bool or_equal = side_word != at;
  if (side != 0) at = in_.is(side_word + 1, "than") ? side_word + 2 : side_word + 1;
  int last = end_of_joined(at, ".");
  const std::string_view typed = at < in_.size() ? in_.typed(at, last) : std::string_view();
  const std::optional<double> bound = number_in(typed);
  if (!bound) return false;
  if (const std::string_view gap = in_.gap(at); gap.contains('>') || gap.contains('<')) {
    side = gap.contains('>') ? 1 : -1;
    or_equal = gap.contains('=');
  } else if (in_.is(last, "or and") &&
             in_.is(last + 1, "more higher above up better less lower below")) {
    side = in_.is(last + 1, "less lower below") ? -1 : 1;
    or_equal = true;
    last += 2;
  }
  if (side == 0) return false;
  each_fact(snapshot_, facts_start(FactKind::property, name), [&](const StoredFact& fact) {
    const std::optional<double> value = number_in(fact.value);
    if (!value || (*value == *bound ? !or_equal : (*value > *bound) != (side > 0))) return;
    fact.each_note([&](std::uint32_t note) { filter.notes.add(note); });
  });
  const std::string_view sign = side > 0 ? (or_equal ? "≥" : ">") : (or_equal ? "≤" : "<");
  filter.label = formatted("{} {} {}", in_words(name), sign, typed);
  filter.phrase.last = last;
  return true;
}

void FilterReader::read_property(int at) {
  if (is_english_function_word(in_.word(at))) return;
  const int cue = in_.is(at - 1, "a an the") ? at - 2 : at - 1;
  const bool introduced = in_.is(cue, "with without where whose has have");
  for (int end = std::min(at + kLongestName, in_.size() - 1); end > at; --end) {
    const bool signed_value = in_.gap(end).find_first_of(":=<>") != std::string_view::npos;
    if ((!signed_value && !introduced && !wants_list()) || !is_free({at, end + 1})) continue;
    const auto known = find_fact(snapshot_, facts_start(FactKind::property, in_.typed(at, end)));
    if (!known) continue;
    const std::string name(known->name);
    Filter filter{.kind = Kind::property,
                  .phrase = {at, end},
                  .certainty = signed_value || (introduced && wants_list()) ? Certainty::likely
                                                                            : Certainty::guess,
                  .notes = NoteMask(snapshot_)};
    filter.reported = filter.certainty == Certainty::likely;
    filter.places = [key = facts_start(FactKind::property, name)](const Document& note) {
      std::vector<Range> places;
      for (const Property& property : note.properties) {
        if (facts_start(FactKind::property, property.name) == key) places.push_back(property.range);
      }
      return places;
    };
    int value = end;
    while (in_.is(value, "is are was of as set to equals")) ++value;
    if (read_comparison(filter, name, value)) return add(std::move(filter));
    // "Status active or done."
    std::vector<std::string> values;
    for (; values.empty() || in_.is(value - 1, "or"); value = filter.phrase.last + 1) {
      if (!is_free({value, value + 1})) break;
      const int word_end = end_of_joined(value, ".-");
      int last = std::max(word_end, std::min(value + kLongestValue, in_.size()));
      const auto start = [&] {
        return facts_start(FactKind::property, name, in_.typed(value, last));
      };
      while (last > word_end && (!is_free({value, last}) || !find_fact(snapshot_, start()))) --last;
      const NoteMask notes = notes_with(snapshot_, start());
      if (notes.empty() && (!filter.reported || is_english_function_word(in_.word(value)))) break;
      filter.notes |= notes;
      filter.phrase.last = last;
      values.emplace_back(in_.typed(value, last));
    }
    if (values.empty() || is_spoken_of(filter.phrase)) return;
    filter.label = formatted("{}: {}", in_words(name), join(values, " or "));
    return add(std::move(filter));
  }
}

}  // namespace ibid
