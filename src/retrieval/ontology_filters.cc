#include <charconv>

#include "base/format.h"
#include "base/text.h"
#include "index/fact_terms.h"
#include "index/stem.h"
#include "retrieval/filter_reader.h"
#include "retrieval/typed_links.h"

// Note types and properties, which are filters only where the vault has them.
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

}  // namespace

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
