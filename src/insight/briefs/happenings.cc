#include "insight/briefs/happenings.h"

#include "base/format.h"
#include "base/text.h"
#include "document/dates/tokens.h"
#include "document/dates/when_words.h"
#include "document/scanning.h"
#include "document/task_facts.h"
#include "edits/tasks.h"
#include "insight/briefs/briefing.h"

namespace ibid {
namespace {

using Minutes = std::chrono::minutes;

// Properties that say when a note was handled, and plan nothing.
constexpr std::string_view kBookkeeping =
    "created modified updated edited lastmod reviewed verified checked saved clipped accessed";

struct ClockWords {
  int hour = 0;
  int minute = 0;
  char half = 0;         // 'a' or 'p', if it says so.
  bool is_sure = false;  // A bare number is a time only at the start of a stretch.
  int end = 0;           // The word after it.
};

std::optional<ClockWords> clock_at(const Tokens& in, int at) {
  std::string_view word = in.word(at);
  if (word.size() == 5 && word[2] == 't' && in.gap(at) == "-") word.remove_prefix(3);
  const std::size_t digits = std::min(word.find_first_not_of("0123456789"), word.size());
  if (digits == 0 || digits > 2 || in.gap(at) == ":" || in.gap(at) == ".") return std::nullopt;
  ClockWords time{.hour = std::stoi(std::string(word)), .end = at + 1};
  std::string_view rest = word.substr(digits);
  if (const std::string_view next = in.word(at + 1);
      rest.empty() && is_one_of(in.gap(at + 1), ": .") && next.size() >= 2 && is_digit(next[0]) &&
      is_digit(next[1])) {
    time.minute = std::stoi(std::string(next.substr(0, 2)));
    time.is_sure = in.gap(at + 1) == ":" && !(digits == 1 && at > 0 && in.is_capital(at - 1));
    rest = next.substr(2);
    ++time.end;
  }
  const bool is_dotted = in.gap(time.end + 1) == "." && in.is(time.end + 1, "m");
  if (rest.empty() && (in.is(time.end, "am pm") || (is_dotted && in.is(time.end, "a p")))) {
    time.half = in.word(time.end++).front();
  } else if (rest == "am" || rest == "pm" ||
             ((rest == "a" || rest == "p") && in.gap(time.end) == "." && in.is(time.end, "m"))) {
    time.half = rest.front();
  }
  if (time.hour < 1 || time.hour > 12) time.half = 0;
  if (time.half != 0) time.hour = (time.hour % 12) + (time.half == 'p' ? 12 : 0);
  time.is_sure = time.is_sure || time.half != 0;
  return time.hour < 24 && time.minute < 60 ? std::optional(time) : std::nullopt;
}

// "14:30", "9.05 p.m.", "2-3pm", "2027-01-04T10:00"; not "1:1" or "John 3:16".
std::optional<Minutes> time_in(std::string_view text) {
  const Tokens in(text);
  for (int at = 0; at < in.size(); ++at) {
    auto time = clock_at(in, at);
    if (!time) continue;
    // A stretch may name the half of the day only at its end. A date's last number starts none.
    const bool may_start =
        time->half == 0 && time->hour >= 1 && time->hour <= 12 &&
        (time->is_sure || (in.gap(at) != "-" && is_one_of(in.gap(time->end), "- –")));
    const int next = time->end + (in.is(time->end, "to until") ? 1 : 0);
    const bool is_stretch = next > time->end || is_one_of(trim(in.gap(next)), "- –");
    if (const auto end = may_start && is_stretch ? clock_at(in, next) : std::nullopt;
        end && end->half != 0) {
      if (time->hour + 12 <= end->hour) time->hour += 12;
      time->is_sure = true;
    }
    if (time->is_sure) return Minutes((time->hour * 60) + time->minute);
  }
  return std::nullopt;
}

bool says_one_to_one(std::string_view text) {
  const Tokens in(text);
  for (int at = 0; at < in.size(); ++at) {
    if (in.is(at, "1on1 1to1") ||
        (in.is(at, "1 one") && in.is(at + 1, "to on") && in.is(at + 2, "1 1s one ones")) ||
        (in.is(at, "1") && in.is(at + 1, "1 1s") && !in.gap(at).ends_with('-') &&
         (in.gap(at + 1) == ":" || in.gap(at + 1) == "-") && in.gap(at + 2) != "-")) {
      return true;
    }
  }
  return false;
}

// "2027-01-04 Budget review" is named for more than its day.
bool has_subject(std::string_view path) {
  const std::string_view name = without_extension(file_name(path));
  const auto date = find_date(name);
  if (!date) return false;
  const std::string rest = formatted("{} {}", name.substr(0, date->start), name.substr(date->end));
  const Tokens in(rest);
  return in.size() > 1 || (in.size() == 1 && !weekday_named(in.word(0)));
}

// Nothing if the day is only the one on which it was written.
std::optional<Happening> dated_note(const Span& opening) {
  const Document& document = opening.note->document;
  Happening found{.span = opening,
                  .text = short_text(document.title),
                  .is_whole_note = true,
                  .is_one_to_one = is_one_to_one(document)};
  bool is_planned = found.is_one_to_one || find_date(document.path) || find_date(document.title);
  for (const Property& property : document.properties) {
    const std::string name = ascii_lower(property.name);
    if (!property.of_note || !is_one_of(name, "date time start starts starttime when at")) continue;
    is_planned = true;
    if (found.time) continue;
    found.time = time_in(document.slice(property.value));
    if (found.time) found.span = span_at(opening.vault, opening.note, property.range);
  }
  return is_planned ? std::optional(std::move(found)) : std::nullopt;
}

// `is_plan` if it stands in the day's own note, or under a heading with its date.
std::optional<Happening> planned_by(Span sentence, Date day, bool is_plan) {
  const Document& document = sentence.note->document;
  const auto blocks = overlapping(document.blocks, sentence.range);
  const auto dates = overlapping(document.dates, sentence.range);
  const bool names_day = std::ranges::contains(dates, day, &DateMention::date);
  if (blocks.empty() || blocks[0].kind == BlockKind::code || !(names_day || is_plan) ||
      !overlapping(document.tasks, sentence.range).empty()) {
    return std::nullopt;
  }
  const std::string text = readable_text(document, intersection(sentence.range, blocks[0].content));
  if (blocks[0].kind == BlockKind::property &&
      (document.date == day ||
       Tokens(std::string_view(text).substr(0, text.find(':'))).has_any(kBookkeeping))) {
    return std::nullopt;
  }
  Happening found{.span = std::move(sentence),
                  .text = short_text(text),
                  .time = time_in(text),
                  .is_one_to_one = says_one_to_one(text)};
  if (!names_day && (!dates.empty() || !(found.time || found.is_one_to_one))) return std::nullopt;
  return found;
}

}  // namespace

bool is_one_to_one(const Document& note) {
  return says_one_to_one(note.path) || says_one_to_one(note.title) ||
         std::ranges::any_of(note.types, says_one_to_one) ||
         (note.front_matter && std::ranges::any_of(overlapping(note.tags, *note.front_matter),
                                                   says_one_to_one, &Mention::name));
}

std::string words_of(const Task& task) {
  const Document words = read_document("task.md", task.text, {});
  return short_text(readable_text(words, whole(words)));
}

std::vector<Happening> happenings_in(const std::string& vault,
                                     const std::shared_ptr<const Note>& note, Date day,
                                     const Conventions& conventions) {
  const Document& document = note->document;
  std::vector<Happening> found;
  if (document.format == Format::code) return found;
  const auto span_of = [&](Range range) { return span_at(vault, note, range); };
  const bool is_daily =
      conventions.day_of(note->path) == day && !is_one_to_one(document) && !has_subject(note->path);
  for (const Task& task : document.tasks) {
    const auto when = when_of(document, task);
    // An undated task in the day's own note is for that day.
    if (standing_of(task) != kOpenTask || (when ? when->day != day : !is_daily)) continue;
    const auto time = when && when->time ? when->time : time_in(task.text);
    found.push_back({.span = span_of(task.range),
                     .text = words_of(task),
                     .time = time,
                     .is_task = true,
                     .is_one_to_one = time && says_one_to_one(task.text)});
  }
  if (!is_daily && document.date == day) {
    if (auto one = dated_note(span_of(opening_of(document)))) found.push_back(*std::move(one));
  }
  for (const Passage& passage : document.passages) {
    const bool is_plan = passage.date == day && (is_daily || document.date != day);
    if (!is_plan && overlapping(document.dates, passage.range).empty()) continue;
    for (const Range sentence : sentences(document, passage)) {
      if (auto one = planned_by(span_of(sentence), day, is_plan)) found.push_back(*std::move(one));
    }
  }
  return found;
}

}  // namespace ibid
