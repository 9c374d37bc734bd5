#include "app/vaults/starters.h"

#include <algorithm>
#include <map>
#include <random>

#include "base/text.h"
#include "document/scanning.h"
#include "document/task_facts.h"

namespace ibid {
namespace {

constexpr std::size_t kQuestions = 4;
constexpr std::size_t kRecentNotesRead = 20;
constexpr std::size_t kPeopleTried = 3;
constexpr std::size_t kMaxPrompts = 200;
constexpr std::size_t kMaxOnThisDay = 10;
constexpr std::size_t kMaxSubjectBytes = 60;

bool is_prompt(std::string_view path) {
  constexpr std::string_view kFolder = "prompts/";
  return ascii_lower(path.substr(0, kFolder.size())) == kFolder;
}

// It may have changed since it was indexed.
std::shared_ptr<const Note> read_if_possible(OpenVault& vault, const std::string& path) {
  try {
    return vault.read_note(path);
  } catch (const Error&) {
    return nullptr;
  }
}

bool has_open_tasks(const Document& document) {
  return std::ranges::any_of(document.tasks, [](const Task& task) {
    return task.state == Task::State::open || task.state == Task::State::doing;
  });
}

bool is_subject(std::string_view text) {
  return !text.empty() && text.size() <= kMaxSubjectBytes && !find_date(text) &&
         !std::string_view("!?.").contains(text.back());
}

// Empty if no open task is due yet.
std::string question_on_due_tasks(const Document& document, Date day) {
  std::size_t overdue = 0;
  std::size_t due = 0;
  for (const Task& task : document.tasks) {
    const auto planned = due_day(task);
    if (standing_of(task) != kOpenTask || !planned || *planned > day) continue;
    ++(*planned < day ? overdue : due);
  }
  const std::size_t all = overdue + due;
  if (all == 0) return "";
  return formatted("Which {} here {} {}?", all == 1 ? "task" : count_of(all, "task"),
                   all == 1 ? "is" : "are",
                   due == 0       ? "overdue"
                   : overdue == 0 ? "due today"
                                  : "due or overdue");
}

std::vector<std::string> questions_about(const Document& document, Date day) {
  if (document.format == Format::code) return {"Explain this file", "What could go wrong here?"};
  std::vector<std::string> questions = {"Summarise this note"};
  if (std::string due = question_on_due_tasks(document, day); !due.empty()) {
    questions.push_back(std::move(due));
  } else if (has_open_tasks(document)) {
    questions.emplace_back("What is still to do here?");
  }
  const bool has_prose = std::ranges::any_of(document.blocks, [&](const Block& block) {
    return (block.kind == BlockKind::paragraph || block.kind == BlockKind::list_item) &&
           overlapping(document.tasks, block.range).empty();
  });
  if (has_prose) questions.emplace_back("/tasks Turn this page into tasks");
  const auto section = std::ranges::find_if(document.passages, [](const Passage& passage) {
    return !passage.headings.empty() && is_subject(passage.headings.front());
  });
  if (section != document.passages.end()) {
    questions.push_back(formatted("What does it say under “{}”?", section->headings.front()));
  }
  if (is_subject(document.title)) {
    questions.push_back(formatted("What do my other notes say about {}?", document.title));
  }
  return questions;
}

// Only somebody with a note of their own: "@media" is no person.
std::optional<std::string> most_mentioned_person(OpenVault& vault, const NoteNames& names,
                                                 const std::map<std::string, int>& mentions) {
  std::vector<std::pair<int, std::string_view>> ranked;
  ranked.reserve(mentions.size());
  for (const auto& [name, count] : mentions) ranked.emplace_back(-count, name);
  std::ranges::sort(ranked);
  ranked.resize(std::min(ranked.size(), kPeopleTried));
  for (const auto& [count, name] : ranked) {
    for (const NoteNames::Match& match : names.find(name, kPeopleTried)) {
      const auto note = read_if_possible(vault, match.note->path);
      if (note &&
          std::ranges::contains(facts_of(note->document), FactKind::person_note, &Fact::kind)) {
        return note->document.title;
      }
    }
  }
  return std::nullopt;
}

std::vector<std::string> questions_about_recent_notes(OpenVault& vault, const NoteNames& names) {
  std::vector<std::string> subjects;
  std::string unfinished;
  std::map<std::string, int> mentions;
  for (const NoteNames::Match& recent : names.find("", kRecentNotesRead)) {
    const auto note = read_if_possible(vault, recent.note->path);
    if (!note || is_prompt(note->path) || is_saved_answer(note->document)) continue;
    const Document& document = note->document;
    for (const Mention& person : document.people) ++mentions[person.name];
    if (document.format == Format::code || !is_subject(document.title)) continue;
    if (unfinished.empty() && has_open_tasks(document)) {
      unfinished = document.title;
    } else {
      subjects.push_back(document.title);
    }
  }
  std::vector<std::string> questions;
  if (!unfinished.empty()) questions.push_back(formatted("What is still open in {}?", unfinished));
  if (const auto person = most_mentioned_person(vault, names, mentions)) {
    questions.push_back(formatted("What has {} been involved in?", *person));
  }
  for (std::size_t i = 0; i < subjects.size(); ++i) {
    questions.push_back(i % 2 == 0 ? formatted("What do my notes say about {}?", subjects[i])
                                   : formatted("What are the main points of {}?", subjects[i]));
  }
  return questions;
}

std::vector<SavedPrompt> saved_prompts(OpenVault& vault, const NoteNames& names) {
  std::vector<SavedPrompt> prompts;
  for (const NoteEntry& entry : names.notes()) {
    if (!is_prompt(entry.path) || prompts.size() == kMaxPrompts) continue;
    const auto note = read_if_possible(vault, entry.path);
    if (!note) continue;
    const Document& document = note->document;
    Range body = whole(document);
    if (document.front_matter) body.start = document.front_matter->end;
    std::string text(trim(document.slice(body)));
    std::erase(text, '\r');
    if (text.empty()) continue;
    prompts.push_back(
        {std::string(without_extension(file_name(entry.path))), entry.path, std::move(text)});
  }
  std::ranges::sort(prompts, {}, &SavedPrompt::name);
  return prompts;
}

std::vector<NoteEntry> on_this_day(const NoteNames& names, Date day) {
  const std::string now = date_text(day);
  const std::string_view month_and_day = std::string_view(now).substr(now.find('-'));
  std::vector<NoteEntry> notes;
  for (const NoteEntry& note : names.notes()) {
    if (note.date.ends_with(month_and_day) && note.date < now) notes.push_back(note);
  }
  std::ranges::sort(notes, [](const NoteEntry& a, const NoteEntry& b) {
    return std::tie(b.date, a.path) < std::tie(a.date, b.path);
  });
  notes.resize(std::min(notes.size(), kMaxOnThisDay));
  return notes;
}

}  // namespace

Starters find_starters(OpenVault& vault, const NoteNames& names,
                       const std::optional<std::string>& path, Date day) {
  Starters starters{.questions = path ? questions_about(vault.read_note(*path)->document, day)
                                      : questions_about_recent_notes(vault, names),
                    .prompts = saved_prompts(vault, names),
                    .on_this_day = on_this_day(names, day)};
  starters.questions.resize(std::min(starters.questions.size(), kQuestions));
  if (const auto notes = names.notes(); !notes.empty()) {
    std::random_device random;
    starters.random = notes[random() % notes.size()].path;
  }
  return starters;
}

}  // namespace ibid
