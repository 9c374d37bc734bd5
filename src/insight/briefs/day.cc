#include <map>
#include <ranges>
#include <set>

#include "base/clock.h"
#include "base/format.h"
#include "base/text.h"
#include "document/dates/tokens.h"
#include "document/dates/when.h"
#include "document/scanning.h"
#include "insight/briefs/briefing.h"
#include "insight/briefs/happenings.h"
#include "insight/queries/tasks.h"
#include "retrieval/filters/facets.h"

namespace ibid {
namespace {

constexpr std::size_t kMostNotesRead = 300;
constexpr std::size_t kOpenItems = 4;

std::string days_late(Date due, Date day) {
  const int days = DateRange{due, day}.days() - 1;
  return formatted("due {}, {} late", moment_text(start_of_day(due), "D MMM"),
                   count_of(days, "day"));
}

class DayBriefing {
 public:
  DayBriefing(const BriefedVault& vault, Date day, std::size_t most)
      : vault_(vault),
        snapshot_(vault.index.snapshot()),
        roster_(vault.index.roster(*snapshot_)),
        day_(day),
        most_(most),
        tasks_(all_tasks(*snapshot_)) {
    std::optional<std::pair<std::uint32_t, bool>> last;
    std::erase_if(tasks_, [&](const VaultTask& one) {
      if (standing_of(one.task) != kOpenTask) return true;
      if (!last || last->first != one.note) last = {one.note, is_read(one.note)};
      return !last->second;
    });
    std::ranges::stable_sort(tasks_, {}, [](const VaultTask& one) {
      return std::pair(due_day(one.task).value_or(DateRange::kLatest),
                       -std::to_underlying(one.task.priority));
    });
  }

  Briefing gather() {
    const std::string name = moment_text(start_of_day(day_), "dddd D MMMM YYYY");
    const bool is_today = day_ == today();
    Briefing briefing{.title = name,
                      .if_none = formatted("Nothing is due or overdue, and no note plans anything "
                                           "for {}.",
                                           is_today ? "today" : name)};
    std::size_t read = 0;
    for (const std::uint32_t note : notes_mentioning(*snapshot_, {day_, day_}).notes()) {
      if (!is_read(note)) continue;
      if (++read > kMostNotesRead) continue;
      happenings_.append_range(
          happenings_in(vault_.root, note_at(note), day_, snapshot_->conventions()));
    }
    if (read > kMostNotesRead) {
      briefing.remarks.push_back(formatted("{} mention that day; only {} were read.",
                                           count_of(read, "note"), kMostNotesRead));
    }
    std::ranges::stable_sort(happenings_, {}, [](const Happening& one) {
      return std::pair(one.time.value_or(std::chrono::minutes::max()),
                       std::string_view(one.span.note->path));
    });
    BriefSection timed{"Appointments"};
    BriefSection talks{"One-to-ones"};
    BriefSection due{is_today ? "Due today" : "Due that day"};
    BriefSection others{is_today ? "Also today" : "Also that day"};
    for (const Happening& one : happenings_) {
      const bool is_talk = one.is_one_to_one;
      BriefSection& section = is_talk ? talks : one.time ? timed : one.is_task ? due : others;
      if (++section.total > most_) continue;
      BriefLine& line = section.lines.emplace_back(line_of(one));
      const std::vector<Named> people = people_in(
          *one.span.note, one.is_whole_note ? whole(one.span.note->document) : one.span.range);
      if (is_talk && !people.empty()) line.details = preparation(people.front(), one);
      if (!is_talk) meet(people, one.span);
    }
    BriefSection late = overdue();
    for (BriefSection section : {timed, talks, due, late, others, people()}) {
      if (!section.lines.empty()) briefing.sections.push_back(std::move(section));
    }
    for (const Met& met : met_) {
      if (!met.person.path.empty()) briefing.people.insert(met.person.path);
    }
    return briefing;
  }

 private:
  struct Named {
    Person person;
    Range range;
  };
  struct Met {
    Person person;
    Span first;
    std::size_t times = 0;
  };

  // A saved answer repeats other notes.
  bool is_read(std::uint32_t note) const {
    return !std::ranges::contains(snapshot_->saved_answers(), note) &&
           vault_.admits(snapshot_->path(note));
  }

  std::shared_ptr<const Note> note_at(std::uint32_t number) {
    auto& note = notes_[number];
    if (!note) note = snapshot_->read(number);
    return note;
  }

  BriefLine line_of(const VaultTask& one, const std::string& aside) {
    const auto note = note_at(one.note);
    return {.text = words_of(one.task),
            .aside = (aside.empty() ? "" : aside + "; ") + short_text(note->document.title),
            .span = span_at(vault_.root, note, one.task.range)};
  }

  BriefLine line_of(const Happening& one) const {
    BriefLine line{.text = one.text, .span = one.span};
    const std::string& title = one.span.note->document.title;
    const auto named_day = find_date(title);
    if (!one.is_whole_note && (!named_day || named_day->date != day_))
      line.aside = short_text(title);
    if (!one.time) return line;
    line.lead = time_text(*one.time);
    const std::string first = line.text.substr(0, line.text.find(' '));
    const bool is_time = first == line.lead || (is_digit(first[0]) && first.ends_with('m'));
    if (is_time && first != line.text) line.text.erase(0, first.size() + 1);
    return line;
  }

  BriefSection overdue() {
    BriefSection section{"Overdue"};
    const Date before = std::min(day_, today());
    // The latest first: what was missed a year ago must not crowd out yesterday.
    for (const VaultTask& one : std::views::reverse(tasks_)) {
      const Date due = due_day(one.task).value_or(DateRange::kLatest);
      if (due >= before || ++section.total > most_) continue;
      const Span& span = *section.lines.emplace_back(line_of(one, days_late(due, before))).span;
      meet(people_in(*span.note, span.range), span);
    }
    return section;
  }

  // What a closed note says about who is who stays there.
  std::optional<Person> known(std::string_view name) const {
    const Person* person = roster_->find(name);
    if (person == nullptr || person->path.empty() || !vault_.admits(person->path)) return {};
    return *person;
  }

  std::vector<Named> people_in(const Note& note, Range range) const {
    const Document& document = note.document;
    std::vector<Named> found;
    for (const Mention& mention : overlapping(document.people, range)) {
      found.emplace_back(known(mention.name).value_or(Person{mention.name, "", {mention.name}}),
                         mention.range);
    }
    for (const Link& link : document.links) {
      if (link.external || !range.contains(link.range)) continue;
      if (auto person = known(without_extension(file_name(link.target)))) {
        found.emplace_back(*std::move(person), link.range);
      }
    }
    // "1:1 with Priya", or a note that is called "Priya 2027-01-04".
    const bool is_whole = range == whole(document);
    const Tokens in(is_whole ? std::string_view(document.title) : document.slice(range));
    for (int at = 0; at < in.size(); ++at) {
      if (!in.is_capital(at) || !(is_whole || in.is(at - 1, "with"))) continue;
      if (auto person = known(in.word(at))) found.emplace_back(*std::move(person), range);
    }
    std::ranges::stable_sort(found, {}, [](const Named& one) { return one.range.start; });
    std::set<std::string> seen;
    std::erase_if(found,
                  [&](const Named& one) { return !seen.insert(fold(one.person.name)).second; });
    return found;
  }

  void meet(std::span<const Named> people, const Span& where) {
    for (const Named& one : people) {
      const auto [place, is_new] = places_.try_emplace(fold(one.person.name), met_.size());
      if (is_new) met_.push_back({one.person, where});
      ++met_[place->second].times;
    }
  }

  BriefSection people() const {
    BriefSection section{.title = "People", .total = met_.size()};
    for (const Met& met : met_ | std::views::take(most_)) {
      const TaskOwner owner(met.person, met.person.name);
      const auto open = std::ranges::count_if(
          tasks_, [&](const VaultTask& one) { return owner.is_named_in(one); });
      section.lines.push_back(
          {.lead = short_text(met.person.name),
           .text = formatted("in {} above{}", count_of(met.times, "item"),
                             open == 0 ? "" : "; " + count_of(open, "open task") + " in all"),
           .span = met.first});
    }
    return section;
  }

  // The last one-to-one with the person, and what is open from it or names them.
  std::vector<BriefLine> preparation(const Named& with, const Happening& talk) {
    meet({&with, 1}, talk.span);
    const std::vector<NoteDigest> digests = digests_of(*snapshot_);
    const std::string date = date_text(day_);
    const NoteMask naming = notes_naming(*snapshot_, with.person);
    const std::string first_name(Tokens(with.person.name).word(0));
    std::optional<std::uint32_t> last;
    for (std::uint32_t note = 0; note < digests.size(); ++note) {
      const NoteDigest& digest = digests[note];
      if (!snapshot_->is_live(note) || digest.date().empty() || digest.date() >= date ||
          (last && digest.date() <= digests[*last].date()) ||
          !(naming.has(note) || fold(digest.title()).contains(first_name)) || !is_read(note)) {
        continue;
      }
      const Note& earlier = *note_at(note);
      if (!is_one_to_one(earlier.document)) continue;
      const auto people = people_in(earlier, whole(earlier.document));
      if (!people.empty() && people.front().person.name == with.person.name) last = note;
    }
    std::vector<BriefLine> lines;
    if (last) {
      const auto note = note_at(*last);
      lines.push_back({"Last time", short_text(note->document.title),
                       range_text({*note->document.date, *note->document.date}),
                       span_at(vault_.root, note, opening_of(note->document))});
    }
    const TaskOwner owner(with.person, with.person.name);
    std::size_t open = 0;
    for (const VaultTask& one : tasks_) {
      if (one.note != last && !owner.is_named_in(one)) continue;
      if (talk.is_task && snapshot_->path(one.note) == talk.span.note->path &&
          one.task.range == talk.span.range) {
        continue;
      }
      if (++open > kOpenItems) continue;
      const auto due = due_day(one.task);
      lines.push_back(line_of(one, due ? "due " + moment_text(start_of_day(*due), "D MMM") : ""));
      lines.back().lead = "Open";
    }
    if (open > kOpenItems) lines.push_back({.text = formatted("and {} more", open - kOpenItems)});
    return lines;
  }

  const BriefedVault& vault_;
  const std::shared_ptr<const Snapshot> snapshot_;
  const std::shared_ptr<const Roster> roster_;
  const Date day_;
  const std::size_t most_;
  std::vector<VaultTask> tasks_;  // The open ones, by when they are due.
  std::map<std::uint32_t, std::shared_ptr<const Note>> notes_;
  std::vector<Happening> happenings_;
  std::vector<Met> met_;
  std::map<std::string, std::size_t> places_;  // In `met_`, by name.
};

}  // namespace

Briefing brief_day(const BriefedVault& vault, Date day, std::size_t most) {
  return DayBriefing(vault, day, most).gather();
}

}  // namespace ibid
