#include "index/backlog.h"

#include <algorithm>

#include "index/embedding_input.h"

namespace ibid {
namespace {

// Enough to group passages of a length, and few enough to give way within about a second.
constexpr std::size_t kBatch = 48;

struct Pending {
  std::uint32_t note;
  std::uint32_t passage;  // Within the note.
  std::uint64_t key;
};

std::vector<Pending> pending_passages(const Snapshot& snapshot, const VectorStore& store) {
  std::vector<Pending> pending;
  for (const Snapshot::Part& part : snapshot.parts()) {
    const auto keys = part.segment.vector_keys();
    for (std::uint32_t i = 0; i < keys.size(); ++i) {
      const std::uint32_t note = part.segment.passages()[i].note;
      if (keys[i] != 0 && snapshot.is_live(part.first_note + note) && !store.contains(keys[i])) {
        pending.push_back(
            {part.first_note + note, i - part.segment.notes()[note].first_passage, keys[i]});
      }
    }
  }
  return pending;
}

}  // namespace

std::size_t embed_backlog(const std::shared_ptr<const Snapshot>& snapshot, VectorStore& store,
                          Embedder& embedder, const Monitor& monitor,
                          const std::function<void()>& before_batch,
                          const std::function<Admission()>& admission) {
  store.attach(snapshot);
  const std::vector<Pending> pending = pending_passages(*snapshot, store);
  std::size_t embedded = 0;
  std::shared_ptr<const Note> note;
  std::uint32_t note_number = 0;
  for (std::size_t next = 0; next < pending.size();) {
    if (before_batch) before_batch();
    monitor.report({"Building vectors", next, pending.size()});
    const FileLock lock = FileLock::take(store.lock_file(), monitor.stop);
    store.reload();
    const Admission admits = admission ? admission() : Admission();
    std::vector<std::uint64_t> keys;
    std::vector<std::string> inputs;
    for (; next < pending.size() && keys.size() < kBatch; ++next) {
      const Pending& item = pending[next];
      if (store.contains(item.key) || std::ranges::contains(keys, item.key)) continue;
      if (admits && !admits(snapshot->path(item.note))) continue;
      if (!note || note_number != item.note) note = snapshot->read(note_number = item.note);
      keys.push_back(item.key);
      inputs.push_back(embedding_input(note->document, note->document.passages[item.passage]));
    }
    store.append(keys, embedder.embed_passages(inputs, monitor.stop));
    embedded += keys.size();
  }
  if (const auto lock = FileLock::try_take(store.lock_file())) store.compact();
  return embedded;
}

std::size_t count_withheld(const Snapshot& snapshot, const VectorStore& store,
                           const Admission& admits) {
  return std::ranges::count_if(pending_passages(snapshot, store), [&](const Pending& item) {
    return !admits(snapshot.path(item.note));
  });
}

}  // namespace ibid
