#include "tools/tasks/places.h"

#include <set>

#include "base/clock.h"
#include "base/error.h"
#include "base/text.h"
#include "document/scanning.h"
#include "document/task_facts.h"
#include "edits/text_edits.h"
#include "index/fact_terms.h"
#include "tools/tasks/templates.h"

namespace ibid {
namespace {

constexpr std::size_t kSampledNotes = 24;
constexpr std::size_t kLongestTask = 1000;

ReceivingNote at_path(const Draft& draft, std::string_view path) {
  const std::string spelled =
      draft.checked(existing_spelling(draft.vault().writable().root, draft.checked(path)));
  if (draft.has_file(spelled)) return {spelled};
  return {spelled, new_note_bytes(spelled, "")};
}

// Links to people in the note's tasks, less their @mentions.
int linked_people(const Document& note, const Roster& roster) {
  int votes = 0;
  for (const Mention& person : note.people)
    votes -= overlapping(note.tasks, person.range).empty() ? 0 : 1;
  for (const Link& link : note.links) {
    const bool is_plain =
        link.syntax == Link::Syntax::wiki && overlapping(note.people, link.range).empty();
    if (is_plain && !overlapping(note.tasks, link.range).empty() &&
        roster.find(link.target) != nullptr)
      ++votes;
  }
  return votes;
}

}  // namespace

ReceivingNote daily_destination(const Draft& draft, Date day) {
  DailyNote daily = daily_note(draft.vault().writable().root, day, draft.vault().settings());
  ReceivingNote place = at_path(draft, daily.path);
  if (place.first_text && !draft.vault().is_closed(daily.template_path)) {
    place.first_text = std::move(daily.first_text);
  }
  return place;
}

ReceivingNote destination_named(const ToolContext& context, std::string_view name) {
  const std::string word = ascii_lower(trim(name));
  if (word.empty() || word == "inbox") {
    const std::string inbox = context.vault.settings().text(setting::kInbox);
    return at_path(context.draft, format_of(inbox) ? inbox : inbox + ".md");
  }
  if (word == "daily" || word == "today") return daily_destination(context.draft, today());
  if (word == "open") {
    if (context.screen.open_note.empty()) fail(Fault::usage, "no note is open");
    return {context.draft.find(context.screen.open_note)};
  }
  try {
    return {context.draft.find(name)};
  } catch (const Error& error) {
    // Where several notes go by the name, or one is close, a new note is hardly what was meant.
    const bool is_unlike_any = !std::string_view(error.what()).contains("; ");
    if (error.fault() != Fault::not_found || !format_of(trim(name)) ||
        !(is_unlike_any || name.contains('/')))
      throw;
  }
  return at_path(context.draft, name);
}

void add_to(Draft& draft, const ReceivingNote& place,
            const std::function<Splice(const Document&)>& addition) {
  const auto note = place.first_text ? draft.vault().note_from(place.path, *place.first_text)
                                     : draft.editable(place.path);
  const Splice splice = addition(note->document);
  if (place.first_text) {
    draft.create(place.path, spliced(note->document.text, {&splice, 1}));
  } else {
    draft.splice(*note, {&splice, 1});
  }
}

std::vector<std::uint32_t> notes_with_tasks(const Snapshot& snapshot, std::string_view standing) {
  std::set<std::uint32_t> notes;
  each_fact(snapshot, facts_start(FactKind::date), [&](const StoredFact& fact) {
    if (fact.value == standing) fact.each_note([&](std::uint32_t note) { notes.insert(note); });
  });
  return {notes.begin(), notes.end()};
}

TaskHabits::TaskHabits(VaultAccess& vault) {
  const auto snapshot = vault.index().snapshot();
  const auto roster = vault.index().roster(*snapshot);
  TaskCensus census;
  int links = 0;
  std::set<std::uint32_t> sample;
  for (const std::string_view standing : {kOpenTask, kDoneTask}) {
    // By path, so that the sample does not change with how the index was built.
    std::vector<std::uint32_t> notes = notes_with_tasks(*snapshot, standing);
    std::ranges::sort(notes, {}, [&](std::uint32_t note) { return snapshot->path(note); });
    const std::size_t count = std::min(notes.size(), kSampledNotes);
    for (std::size_t n = 0; n < count; ++n) sample.insert(notes[n * notes.size() / count]);
  }
  for (const std::uint32_t number : sample) {
    const auto note = snapshot->read(number);
    census.count(note->document);
    links += linked_people(note->document, *roster);
  }
  const TaskStyle configured = configured_style(vault.writable().root, snapshot->conventions());
  style_ = census.applied_to(configured);
  // The plugin reads only the notation that it is set to.
  if (configured.plugin) style_.notation = configured.notation;
  style_.links_people = links > 0;
}

TaskStyle TaskHabits::in(const Document& note) const {
  TaskCensus census;
  census.count(note);
  return census.applied_to(style_);
}

std::chrono::sys_seconds present_moment() {
  return std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
}

std::string task_words(std::string_view text) {
  if (text.size() > kLongestTask)
    fail(Fault::limit, "a task has at most {} bytes of words", kLongestTask);
  text = trim(text);
  for (const std::string_view marker : {"- ", "[ ] ", "TODO "}) {
    if (text.starts_with(marker)) text.remove_prefix(marker.size());
  }
  return collapse_spaces(text);
}

std::optional<Task::Priority> priority_named(std::string_view name) {
  const auto* const found = std::ranges::find(kPriorityNames, name);
  if (found == kPriorityNames.end()) return std::nullopt;
  return static_cast<Task::Priority>(found - kPriorityNames.begin());
}

}  // namespace ibid
