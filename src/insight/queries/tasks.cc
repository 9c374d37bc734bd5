#include "insight/queries/tasks.h"

#include <algorithm>

#include "index/fact_terms.h"
#include "index/link_terms.h"
#include "retrieval/filters/facets.h"

namespace ibid {

std::vector<VaultTask> all_tasks(const Snapshot& snapshot) {
  const std::vector<NoteDigest> digests = digests_of(snapshot);
  std::vector<VaultTask> tasks;
  for (std::uint32_t note = 0; note < digests.size(); ++note) {
    if (!snapshot.is_live(note)) continue;
    for (IndexedTask& task : digests[note].tasks()) tasks.push_back({std::move(task), note});
  }
  return tasks;
}

TaskOwner::TaskOwner(const Person& person, std::string_view name)
    : keys_(keys_naming(person)), name_(phrase_of(name)) {}

bool TaskOwner::is_named_in(const IndexedTask& task) const {
  const auto is_theirs = [&](const std::string& key) { return keys_.contains(key); };
  const auto person_key = [](const auto& name) { return facts_start(FactKind::person, name); };
  return std::ranges::any_of(task.people, is_theirs, person_key) ||
         std::ranges::any_of(task.links, is_theirs, link_key_start) ||
         (!name_.words.empty() &&
          std::ranges::contains_subrange(phrase_of(task.task.text).words, name_.words));
}

}  // namespace ibid
