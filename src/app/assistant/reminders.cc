#include "app/assistant/reminders.h"

#include <set>

#include "base/clock.h"
#include "base/error.h"
#include "base/hash.h"
#include "document/task_facts.h"
#include "retrieval/filters/facets.h"
#include "tools/tasks/places.h"

namespace ibid {
namespace {

std::optional<Reminder> reminder_of(const VaultAccess& vault,
                                    const std::shared_ptr<const Note>& note, const Task& task) {
  if (standing_of(task) != kOpenTask) return std::nullopt;
  const auto when = when_of(note->document, task);
  if (!when || !when->time) return std::nullopt;
  return Reminder{content_hash(formatted("{}\n{}\n{}", vault.id(), when_text(*when), task.text)),
                  task.text, moment_of(when->day, *when->time),
                  span_at(vault.writable().root, note, task.range)};
}

}  // namespace

std::vector<Reminder> reminders_in(VaultAccess& vault) {
  using namespace std::chrono;
  const sys_days day(today());
  const DateRange near{day - weeks(1), day + days(1)};
  const auto snapshot = vault.index().snapshot();
  std::vector<Reminder> reminders;
  const NoteMask dated = notes_mentioning(*snapshot, near);
  if (dated.empty()) return reminders;
  for (const std::uint32_t number : notes_with_tasks(*snapshot, kOpenTask)) {
    if (!dated.has(number)) continue;
    const auto note = snapshot->read(number);
    for (const Task& task : note->document.tasks) {
      if (!near.contains(due_day(task).value_or(DateRange::kLatest))) continue;
      if (auto reminder = reminder_of(vault, note, task)) reminders.push_back(*std::move(reminder));
    }
  }
  std::ranges::stable_sort(reminders, {}, &Reminder::at);
  std::set<std::string> keys;
  std::erase_if(reminders, [&](const Reminder& one) { return !keys.insert(one.key).second; });
  return reminders;
}

void finish_reminder(VaultAccess& vault, std::string_view path, std::string_view key) {
  Draft draft(vault);
  const auto note = draft.editable(path);
  const Document& document = note->document;
  for (std::size_t index = 0; index < document.tasks.size(); ++index) {
    const auto reminder = reminder_of(vault, note, document.tasks[index]);
    if (!reminder || reminder->key != key) continue;
    const ChangedTask changed = task_changed(document, index, {.state = Task::State::done},
                                             TaskHabits(vault).in(document), today());
    draft.splice(*note, {&changed.splice, 1});
    apply_draft(draft, {.author = "user",
                        .action = "update_task",
                        .summary = formatted("Tick off “{}”", reminder->text)});
    return;
  }
  fail(Fault::not_found, "that task is no longer open in {}", path);
}

}  // namespace ibid
