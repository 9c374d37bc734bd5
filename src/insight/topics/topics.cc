#include "insight/topics/topics.h"

#include <tsl/robin_map.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <set>

#include "base/error.h"
#include "base/hash.h"
#include "base/text.h"
#include "insight/store.h"
#include "insight/topics/grouping.h"
#include "insight/topics/labels.h"
#include "insight/topics/note_vectors.h"
#include "vault/exclusions.h"

namespace ibid {
namespace {

constexpr int kVersion = 1;

// What is stored, as rows of fields that each end in a zero byte.
struct Stored {
  std::string stamp;
  std::vector<Placement> notes;
  std::map<std::string, Topic> labels;  // By id, without notes.
};

std::vector<bool> counted_notes(const Snapshot& snapshot) {
  std::vector<bool> counted(snapshot.note_slots());
  for (std::uint32_t note = 0; note < counted.size(); ++note) {
    counted[note] = snapshot.is_live(note) && !is_memory_note(snapshot.path(note));
  }
  return counted;
}

// By path, and in no topic yet.
std::vector<Placement> notes_of(const TopicSources& sources, const std::vector<bool>& counted) {
  std::vector<Placement> notes;
  for (std::uint32_t note = 0; note < counted.size(); ++note) {
    if (!counted[note]) continue;
    const Snapshot::Part& part = sources.snapshot.part_of(note);
    const auto [first, end] = sources.snapshot.passages_of(note);
    const auto keys = part.segment.vector_keys().subspan(first - part.first_passage, end - first);
    const bool has_vector = sources.vectors != nullptr && sources.vectors->has(note);
    notes.push_back({std::string(sources.snapshot.path(note)), note,
                     hash64({reinterpret_cast<const char*>(keys.data()), keys.size_bytes()},
                            has_vector ? 1 : 0)});
  }
  std::ranges::sort(notes, {}, &Placement::path);
  return notes;
}

std::string stamp_of(const std::vector<Placement>& notes) {
  std::uint64_t stamp = 0;
  for (const Placement& note : notes) stamp = hash64(note.path, stamp + note.content);
  return std::to_string(stamp);
}

template <typename Number>
Number number_in(std::string_view text) {
  Number number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

constexpr float kStrengthSteps = 10'000;

Stored load(InsightStore& store) {
  Stored stored;
  store.each([&](std::string_view key, std::string_view value) {
    const auto fields = split(value, '\0');
    if (key == "stamp") stored.stamp = value;
    for (std::size_t i = 0; key == "notes" && i + 5 <= fields.size(); i += 5) {
      stored.notes.push_back({std::string(fields[i]), 0, number_in<std::uint64_t>(fields[i + 1]),
                              std::string(fields[i + 2]),
                              static_cast<float>(number_in<int>(fields[i + 3])) / kStrengthSteps,
                              fields[i + 4] == "1"});
    }
    for (std::size_t i = 0; key == "labels" && i + 3 <= fields.size(); i += 3) {
      Topic& topic = stored.labels[std::string(fields[i])];
      topic.label = fields[i + 1];
      for (const std::string_view keyword : split(fields[i + 2], '\n')) {
        if (!keyword.empty()) topic.keywords.emplace_back(keyword);
      }
    }
  });
  return stored;
}

int steps_of(float strength) { return static_cast<int>(std::lround(strength * kStrengthSteps)); }

void save(InsightStore& store, const std::vector<Placement>& notes, const Topics& topics) {
  std::array<InsightStore::Row, 3> rows = {
      {{"notes", ""}, {"labels", ""}, {"stamp", stamp_of(notes)}}};
  const auto add = [](InsightStore::Row& row, std::initializer_list<std::string_view> fields) {
    for (const std::string_view field : fields) {
      row.second.append(field.substr(0, field.find('\0'))) += '\0';
    }
  };
  for (const Placement& note : notes) {
    add(rows[0], {note.path, std::to_string(note.content), note.topic,
                  std::to_string(steps_of(note.strength)), note.settled ? "1" : "0"});
  }
  for (const Topic& topic : topics.topics) {
    add(rows[1], {topic.id, topic.label, join(topic.keywords, "\n")});
  }
  store.put(rows);
}

// Each note starts where it was, also under a new name.
void carry_over(const std::vector<Placement>& before, std::vector<Placement>& notes) {
  tsl::robin_map<std::string_view, const Placement*> by_path;
  for (const Placement& old : before) by_path[old.path] = &old;
  const auto inherit = [](Placement& note, const Placement& old) {
    note.topic = old.topic;
    note.strength = old.strength;
    note.settled = old.settled && old.content == note.content;
  };
  std::vector<Placement*> arrived;
  for (Placement& note : notes) {
    if (const auto found = by_path.find(note.path); found != by_path.end()) {
      inherit(note, *found->second);
      by_path.erase_fast(found);
    } else {
      arrived.push_back(&note);
    }
  }
  // Empty notes and copies share their content, which then tells nothing.
  tsl::robin_map<std::uint64_t, const Placement*> gone;
  for (const auto& [path, old] : by_path)
    gone[old->content] = gone.contains(old->content) ? nullptr : old;
  for (Placement* note : arrived) {
    if (const Placement* old = std::exchange(gone[note->content], nullptr)) inherit(*note, *old);
  }
}

std::map<std::string_view, std::uint64_t> digests_of(const std::vector<Placement>& notes) {
  std::map<std::string_view, std::uint64_t> digests;
  for (const Placement& note : notes) digests[note.topic] += hash64(note.path, note.content);
  return digests;
}

// A topic of one note is none.
void tidy(Topics& topics) {
  for (const Topic& topic : topics.topics) {
    if (topic.notes.size() == 1) topics.loose.push_back(topic.notes.front());
  }
  std::erase_if(topics.topics, [](const Topic& topic) { return topic.notes.size() < 2; });
  std::ranges::stable_sort(topics.topics, std::greater(),
                           [](const Topic& topic) { return topic.notes.size(); });
  std::ranges::sort(topics.loose);
}

Topics topics_from(std::vector<Placement> notes, std::map<std::string, Topic> labels) {
  std::ranges::stable_sort(notes, std::greater(),
                           [](const Placement& note) { return steps_of(note.strength); });
  Topics topics;
  for (Placement& note : notes) {
    (note.topic.empty() ? topics.loose : labels[note.topic].notes).push_back(std::move(note.path));
  }
  for (auto& [id, topic] : labels) {
    topic.id = id;
    topics.topics.push_back(std::move(topic));
  }
  tidy(topics);
  return topics;
}

}  // namespace

const Topic& Topics::find(std::string_view wanted) const {
  const std::string folded = fold(trim(wanted));
  for (const Topic& topic : topics) {
    if (topic.id == folded || fold(topic.label) == folded) return topic;
  }
  const Topic* best = nullptr;
  std::size_t best_rank = SIZE_MAX;
  for (const Topic& topic : topics) {
    for (std::size_t rank = 0; rank < std::min(best_rank, topic.keywords.size()); ++rank) {
      const std::string keyword = fold(topic.keywords[rank]);
      if (keyword != folded && !std::ranges::contains(split(keyword, ' '), folded)) continue;
      best = &topic;
      best_rank = rank;
    }
  }
  if (best == nullptr) fail(Fault::not_found, "no topic has the id or keyword \"{}\"", wanted);
  return *best;
}

bool topics_are_current(const TopicSources& sources) {
  return InsightStore(sources.index_folder, kTopicStore, kVersion).get("stamp") ==
         stamp_of(notes_of(sources, counted_notes(sources.snapshot)));
}

Topics update_topics(const TopicSources& sources, const Monitor& monitor) {
  InsightStore store(sources.index_folder, kTopicStore, kVersion);
  const std::vector<bool> counted = counted_notes(sources.snapshot);
  std::vector<Placement> notes = notes_of(sources, counted);
  Stored stored = load(store);
  Topics topics;
  if (stored.stamp == stamp_of(notes)) {
    topics = topics_from(std::move(stored.notes), std::move(stored.labels));
  } else {
    carry_over(stored.notes, notes);
    group_notes(notes, counted, sources, monitor);
    topics = topics_from(notes, std::move(stored.labels));
    auto before = digests_of(stored.notes);
    auto now = digests_of(notes);
    std::vector<Topic*> changed;
    for (Topic& topic : topics.topics) {
      if (before[topic.id] != now[topic.id]) changed.push_back(&topic);
    }
    label_topics(changed, sources.snapshot, counted, for_step(monitor, "Naming topics"));
    save(store, notes, topics);
  }
  topics.by_meaning = sources.vectors != nullptr;
  return topics;
}

Topics without_closed(const Topics& topics, const Snapshot& snapshot,
                      const std::function<bool(std::string_view)>& is_closed) {
  Topics open = topics;
  std::erase_if(open.loose, is_closed);
  for (Topic& topic : open.topics) topic.partial = std::erase_if(topic.notes, is_closed) > 0;
  tidy(open);
  std::vector<Topic*> changed;
  for (Topic& topic : open.topics) {
    if (!topic.partial) continue;
    topic.keywords.clear();
    changed.push_back(&topic);
  }
  if (changed.empty()) return open;
  std::vector<bool> counted = counted_notes(snapshot);
  for (std::uint32_t note = 0; note < counted.size(); ++note) {
    counted[note] = counted[note] && !is_closed(snapshot.path(note));
  }
  label_topics(changed, snapshot, counted, {});
  return open;
}

}  // namespace ibid
