#include "retrieval/filters/filter_reader.h"

#include <set>
#include <utility>

#include "base/format.h"
#include "base/text.h"
#include "index/fact_terms.h"
#include "index/stem.h"
#include "retrieval/ranking/written_names.h"

namespace ibid {
namespace {

using Kind = FilterLabel::Kind;
using Certainty = Filter::Certainty;
using Form = WrittenRange::Form;

// Not the sign in "a@b.org", "C#" or "page.html#top".
bool has_sign(const Tokens& in, int at, std::string_view sign) {
  std::string_view gap = in.gap(at);
  if (!gap.ends_with(sign)) return false;
  gap.remove_suffix(sign.size());
  if (gap.empty()) return at == 0 || !is_ascii(in.word(at - 1).back());
  return !std::string_view("/@#&.=").contains(gap.back());
}

bool looks_like_code(const Tokens& in, int at) {
  const std::string_view word = in.word(at);
  const bool colour = (word.size() == 3 || word.size() == 6 || word.size() == 8) &&
                      word.find_first_not_of("0123456789abcdef") == std::string_view::npos;
  return colour ||
         in.is(at, "include define pragma if ifdef ifndef else endif undef import region");
}

// The tag itself if the vault has it, else those that end in it: "work/ops" for "ops".
std::set<std::string> tags_meant(const Snapshot& snapshot, std::string_view typed, bool nested) {
  if (!notes_tagged(snapshot, typed).empty()) return {std::string(typed)};
  std::set<std::string> tags;
  if (!nested) return tags;
  const std::string end = '/' + fold(typed);
  each_fact(snapshot, facts_start(FactKind::tag), [&](const StoredFact& tag) {
    if (!tag.name.contains('/')) return;
    if (std::string name = fold(tag.name); name.ends_with(end) && tag.a_note()) {
      tags.insert(std::move(name));
    }
  });
  return tags;
}

// "In 1998" and "on 19 January" are no whole dates, so the index has them only as words.
NoteMask notes_spelling_out(const Snapshot& snapshot, DateRange range, Date today) {
  using std::chrono::year;
  NoteMask notes(snapshot);
  const auto add = [&](const std::string& text) {
    notes |= notes_saying(snapshot, phrase_of(text));
  };
  const std::string_view month = month_name(static_cast<int>(unsigned{range.first.month()}));
  const int last_year = std::max(int{today.year()}, int{range.first.year()}) + 10;
  for (int y = std::max(int{range.first.year()}, 1900); y <= last_year; ++y) {
    if (range.contains(year(y) / 1 / 1) && range.contains(year(y) / 12 / 31))
      add(std::to_string(y));
  }
  if (range.first == range.last) {
    // With a year after it, it is a whole date, and may be of another year.
    const unsigned day = unsigned{range.first.day()};
    add(formatted("{} {}", day, month));
    add(formatted("{} {}", month, day));
    for (int y = last_year - 40; y <= last_year; ++y) {
      const Date same = year(y) / range.first.month() / range.first.day();
      if (same != range.first)
        notes -= notes_with(snapshot, facts_start(FactKind::date, date_text(same)));
    }
  } else if (range.days() >= 28 && range.days() <= 31 && unsigned{range.first.day()} == 1) {
    add(formatted("{} {}", month, int{range.first.year()}));
  }
  return notes;
}

}  // namespace

FilterReader::FilterReader(Index& index, const Snapshot& snapshot, const Tokens& question,
                           Date today)
    : index_(index),
      snapshot_(snapshot),
      in_(question),
      declared_(declarations_of(snapshot)),
      declared_links_(declared_.link_types()),
      used_(question.size()) {
  const auto read_each = [&](void (FilterReader::*read)(int)) {
    for (int at = 0; at < in_.size(); ++at) {
      if (!used_[at]) (this->*read)(at);
    }
  };
  // The clearest first, since a word serves one filter only.
  pass_over_code();
  read_each(&FilterReader::read_tag);
  read_each(&FilterReader::read_link);
  read_each(&FilterReader::read_handle);
  read_tasks(today);
  read_each(&FilterReader::read_type);
  for (const WrittenRange& written : find_date_ranges(in_.text(), today)) read_date(written, today);
  read_each(&FilterReader::read_property);
  read_each(&FilterReader::read_plain_name);
  // All notes but those of a person, a time or a link are too many to mean anything.
  if (!std::ranges::contains(filters, Kind::type, &Filter::kind)) {
    std::erase_if(filters, [](const Filter& filter) {
      return filter.negated && filter.kind != Kind::tag && filter.kind != Kind::property;
    });
  }
  std::ranges::sort(filters, {}, [](const Filter& filter) { return filter.phrase.first; });
}

void FilterReader::pass_over_code() {
  bool in_code = false;
  for (int at = 0; at < in_.size(); ++at) {
    if (std::ranges::count(in_.gap(at), '`') % 2 == 1) in_code = !in_code;
    used_[at] = in_code;
  }
}

void FilterReader::read_tag(int at) {
  const bool bracketed = has_sign(in_, at, "#[[");
  const bool signed_tag = bracketed || has_sign(in_, at, "#");
  int first = in_.is(at - 1, "with as") && in_.is(at - 2, "tagged") ? at - 2 : at - 1;
  const bool tagged =
      in_.is(first, "tagged") || (in_.is(first, "tag tags") && in_.gap(at).contains(':'));
  if (!tagged && !in_.is(first, "tag")) first = at;
  int last = end_of_joined(at, "/-_");
  while (bracketed && last < in_.size() && !in_.gap(last).contains(']')) ++last;
  const std::string typed(in_.typed(at, last));
  if (first == at && !signed_tag) {
    // "Tagged ops or billing."
    const bool goes_on =
        in_.is(at - 1, "and or") && !filters.empty() && filters.back().phrase.last == at - 1;
    if (!goes_on && !in_.is(last, "tag")) return;
    if (!goes_on) ++last;
  }
  if (typed.find_first_not_of("0123456789-_") == std::string::npos) return;
  if (!signed_tag && is_english_function_word(in_.word(at))) return;
  if (is_spoken_of({first, last})) return;

  const bool meant = signed_tag ? !looks_like_code(in_, at) : tagged;
  const std::set<std::string> tags = tags_meant(snapshot_, typed, meant);
  // "What is a tagged union?"
  const bool is_adjective = is_english_function_word(in_.word(first - 1)) && !wants_list();
  if (tags.empty() &&
      (!meant ||
       (!signed_tag && (is_adjective || !find_fact(snapshot_, facts_start(FactKind::tag)))))) {
    return;
  }
  Filter filter{.kind = Kind::tag,
                .label = '#' + (tags.size() == 1 ? *tags.begin() : typed),
                .phrase = {first, last},
                .certainty = meant ? Certainty::certain : Certainty::guess,
                .reported = meant,
                .notes = NoteMask(snapshot_)};
  for (const std::string& tag : tags) filter.notes |= notes_tagged(snapshot_, tag);
  // A real "#include" is in code, where it is no tag.
  if (signed_tag && !meant) filter.loosely = notes_saying(snapshot_, phrase_of(typed));
  filter.places = [tags](const Document& document) {
    std::vector<Range> places;
    for (const std::string& tag : tags) places.append_range(places_of_tag(document, tag));
    return places;
  };
  add(std::move(filter));
}

NoteMask FilterReader::notes_about(const Person& person) const {
  NoteMask notes = notes_naming(snapshot_, person);
  std::vector<std::string> spellings = person.spellings;
  const std::string first_name = person.name.substr(0, person.name.find(' '));
  if (const Person* owner = index_.roster(snapshot_)->find(first_name); owner == &person) {
    spellings.push_back(first_name);
  }
  for (const std::string& spelling : spellings) {
    const Term term = phrase_of(spelling);
    if (term.is_phrase() || !is_english_function_word(fold(spelling))) {
      notes |= notes_saying(snapshot_, term);
    }
  }
  return notes;
}

void FilterReader::read_handle(int at) {
  const bool bracketed = has_sign(in_, at, "@[[");
  if ((!bracketed && !has_sign(in_, at, "@")) || is_digit(in_.word(at).front())) return;
  const auto roster = index_.roster(snapshot_);
  int last = end_of_joined(at, "._-");
  if (in_.gap(last).starts_with('/') || in_.gap(last).starts_with('(')) return;
  if (in_.gap(last) == " " && roster->find(in_.typed(at, last + 1)) != nullptr) ++last;
  const std::string typed(in_.typed(at, last));
  const Person* known = roster->find(typed);
  const Person person = known != nullptr ? *known : Person{.name = typed, .spellings = {typed}};
  Filter filter{
      .kind = Kind::person,
      .label = '@' + person.name,
      .phrase = {at, last},
      .certainty = Certainty::certain,
      .reported = true,
      .notes = notes_about(known != nullptr ? *known : person),
      .places = [person](const Document& note) { return places_of_person(note, person); }};
  // "@Override" and "@media" are words like any other. A first name that several people share is
  // not.
  if (person.path.empty() && !filter.notes.empty()) {
    constexpr std::size_t kMostPlainUses = 30;
    const std::size_t marked = notes_naming(snapshot_, person).count();
    const bool is_thing = is_spoken_of({at, last}) || (at == 2 && in_.is(0, "what") &&
                                                       in_.is(1, "is s") && in_.is(last, "for"));
    if (is_thing || (known == nullptr && marked == 0) ||
        filter.notes.count() > kMostPlainUses + (10 * marked)) {
      return;
    }
  }
  add(std::move(filter));
}

bool FilterReader::may_be_a_person(int at) const {
  const auto starts_a_name = [&](FactKind kind) {
    return find_fact(snapshot_, facts_start(kind, in_.word(at))) ||
           find_fact(snapshot_, facts_start_like(kind, in_.word(at)) + ' ');
  };
  return find_fact(snapshot_, facts_start(FactKind::declared_person)) ||
         std::ranges::any_of(
             std::array{FactKind::person_note, FactKind::person, FactKind::alias, FactKind::handle},
             starts_a_name);
}

void FilterReader::read_plain_name(int at) {
  constexpr int kLongestName = 4;
  const bool is_name = in_.is_capital(at) || in_.is(at - 1, "with without");
  if (!is_name || is_english_function_word(in_.word(at)) || !may_be_a_person(at)) return;
  const auto roster = index_.roster(snapshot_);
  for (int last = std::min(at + kLongestName, in_.size()); last > at; --last) {
    const Person* person = roster->find(in_.typed(at, last));
    if (person == nullptr || !is_free({at, last})) continue;
    // Another Sam, with another surname.
    if ((in_.gap(last) == " " && in_.is_capital(last) && !in_.is(last, "i")) ||
        is_in_a_name({at, last})) {
      return;
    }
    const Term typed = phrase_of(in_.typed(at, last));
    for (const std::string& spelling : person->spellings) {
      Term other = phrase_of(spelling);
      if (other.words.empty() ||
          std::ranges::find_first_of(other.words, typed.words) != other.words.end())
        continue;
      other_spellings.push_back(std::move(other));
    }
    // "What did @ada do? And what about Sam?"
    const bool replaces = last == in_.size() && in_.is(at - 1, "about and") &&
                          std::ranges::any_of(filters, [&](const Filter& earlier) {
                            return earlier.kind == Kind::person &&
                                   in_.typed(earlier.phrase.first, last).contains('?');
                          });
    if (!wants_list() && !replaces) return;
    add({.kind = Kind::person,
         .label = '@' + person->name,
         .phrase = {at, last},
         .certainty = replaces ? Certainty::likely : Certainty::guess,
         .notes = notes_about(*person),
         .places = [one = *person](const Document& note) { return places_of_person(note, one); }});
    return;
  }
}

void FilterReader::read_date(const WrittenRange& written, Date today) {
  DateRange range = written.range;
  // "19 January" may be the one to come.
  std::optional<DateRange> other = written.in_other_year;
  if (other && notes_mentioning(snapshot_, range).empty() &&
      !notes_mentioning(snapshot_, *other).empty()) {
    std::swap(range, *other);
  }
  Filter filter{.kind = Kind::date,
                .label = range_text(range),
                .phrase = {in_.at_byte(written.start), in_.at_byte(written.end - 1) + 1},
                .alternative = range.first != DateRange::kEarliest &&
                               range.last != DateRange::kLatest &&
                               !in_.is(in_.at_byte(written.start), "since")};
  if (!is_free(filter.phrase) || (written.bare && !wants_list())) return;
  // "How do I find the tasks that are due today?" is about any day.
  if (in_.is(0, "how") && in_.is(1, "do can should would to")) return;
  const bool personal = is_personal();
  const bool of_notes = in_.has_any("notes files pages documents");
  const bool of_edits = (in_.has_any("edit edited") && (personal || of_notes || in_.size() < 8)) ||
                        (in_.has_any("modify modified changed updated touched") && of_notes) ||
                        (in_.has_any("modify touch update") && personal && in_.has_any("did"));
  if (of_edits) {
    filter.kind = Kind::edited;
    filter.label = "edited " + filter.label;
    filter.certainty = Certainty::likely;
    filter.reported = true;
    filter.notes = notes_edited(index_, snapshot_, range);
    return add(std::move(filter));
  }

  // Notes without dates of their own, such as articles, speak of times in ways that no filter sees.
  const bool precise = written.form == Form::relative || written.form == Form::day;
  const bool of_tasks = in_.has_any("due deadline deadlines scheduled task tasks");
  const bool in_diary = !notes_dated(snapshot_, range).empty();
  const bool listed = wants_list() && (personal || of_notes || !filters.empty());
  const bool own = personal || of_tasks;
  if (!precise && !in_diary && !listed && (!own || written.form == Form::year)) return;
  if (is_in_a_name(filter.phrase)) return;

  // "What is the price today?" means nowadays.
  const bool nowadays = range.contains(today) && !of_tasks && !listed &&
                        !in_.has_any("did was were happened have has had since");
  const bool likely = listed || (own && written.form != Form::year) || (precise && in_diary);
  filter.certainty = likely && !nowadays ? Certainty::likely : Certainty::guess;
  const bool in_general = nowadays && !personal;
  filter.notes = of_tasks || in_general ? notes_mentioning(snapshot_, range)
                                        : notes_of_time(index_, snapshot_, range);
  const bool only_in_words = filter.notes.empty();
  if (!in_general) filter.notes |= notes_spelling_out(snapshot_, range, today);
  // The "7 November" that a note has may be of any year.
  if (other && range.days() == 1 && only_in_words && !filter.notes.empty()) {
    filter.label.erase(filter.label.rfind(' '));
  }
  filter.reported =
      !nowadays &&
      (likely || (precise && filter.notes.empty() && !notes_dated(snapshot_, {}).empty()));
  filter.loosely = other ? notes_mentioning(snapshot_, *other) : NoteMask(snapshot_);
  if (!precise && written.form != Form::year) {
    for (int at = filter.phrase.first; at < filter.phrase.last; ++at) {
      const bool names_it = month_named(in_.word(at)) != 0 || in_.is(at, "q1 q2 q3 q4");
      if (names_it) *filter.loosely |= notes_saying(snapshot_, phrase_of(in_.word(at)));
    }
  }
  filter.places = [range](const Document& note) { return places_of_days(note, range); };
  add(std::move(filter));
}

bool FilterReader::is_free(Phrase phrase) const {
  return phrase.first >= 0 && phrase.last <= in_.size() &&
         std::none_of(used_.begin() + phrase.first, used_.begin() + phrase.last, std::identity());
}

bool FilterReader::is_spoken_of(Phrase phrase) const {
  return in_.is(phrase.first - 1, "use using") ||
         (in_.is(phrase.first - 1, "does") && in_.is(phrase.last, "do mean"));
}

const std::vector<FilterReader::Name>& FilterReader::names() {
  if (names_) return *names_;
  names_.emplace();
  for (const WrittenName& name : written_names(snapshot_, in_.text())) {
    if (name.notes.empty()) continue;
    for (int first = 0; first < in_.size(); ++first) {
      if (!in_.word(first).starts_with(name.words.front())) continue;
      for (int last = first + 1; last <= std::min<int>(first + std::ssize(name.words), in_.size());
           ++last) {
        if (phrase_of(in_.typed(first, last)).words == name.words) {
          names_->push_back({{first, last}, name.notes});
        }
      }
    }
  }
  return *names_;
}

bool FilterReader::is_in_a_name(Phrase phrase) {
  return std::ranges::any_of(names(), [&](const Name& name) {
    const auto [first, last] = name.phrase;
    if (last <= phrase.first || first >= phrase.last) return false;
    for (int at = first; at < last; ++at) {
      const bool outside = at < phrase.first || at >= phrase.last;
      if (outside && !is_english_function_word(in_.word(at))) return true;
    }
    return false;
  });
}

int FilterReader::end_of_joined(int at, std::string_view joiners) const {
  int last = at + 1;
  while (last < in_.size() && in_.gap(last).size() == 1 && joiners.contains(in_.gap(last))) ++last;
  return last;
}

bool FilterReader::wants_list() const {
  return in_.is(0, "list all every") || in_.has_any("everything notes") ||
         std::ranges::contains(filters, Kind::type, &Filter::kind);
}

bool FilterReader::is_personal() const {
  for (int at = 0; at < in_.size(); ++at) {
    // Not "Elizabeth I".
    if (in_.is(at, "we my our") || (in_.is(at, "i") && (at < 2 || !in_.is_capital(at - 1)))) {
      return true;
    }
  }
  return false;
}

void FilterReader::add(Filter filter) {
  std::fill(used_.begin() + filter.phrase.first, used_.begin() + filter.phrase.last, true);
  int before = filter.phrase.first - 1;
  while (in_.is(before, "the a for with in have")) --before;
  const bool negated = in_.is(before, "not t without except excluding besides no") ||
                       (in_.is(before, "than") && in_.is(before - 1, "other"));
  if (negated) {
    if (filter.kind == Kind::type || filter.notes.empty()) return;
    for (const std::uint32_t note : std::exchange(filter.named, {})) filter.notes.add(note);
    filter.negated = true;
    filter.alternative = false;
    filter.loosely.reset();
    filter.phrase.first = before;
    filter.label = "not " + filter.label;
    filter.notes = NoteMask::of_folder(snapshot_, {}) - filter.notes;
    filter.places = nullptr;
  }
  filters.push_back(std::move(filter));
}

}  // namespace ibid
