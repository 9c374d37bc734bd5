#pragma once

#include <functional>

#include "base/progress.h"
#include "index/vector_store.h"

namespace ibid {

// Which notes the embedder may be given, by path. Empty: all.
using Admission = std::function<bool(std::string_view path)>;

// Embeds the snapshot's passages that have no vector yet, saving each small batch as it is done,
// and returns how many that were. Processes that do this at once share the work. `before_batch`
// may block, and no lock is held while it does. `admission` is called anew for each batch.
std::size_t embed_backlog(const std::shared_ptr<const Snapshot>& snapshot, VectorStore& store,
                          Embedder& embedder, const Monitor& monitor,
                          const std::function<void()>& before_batch = {},
                          const std::function<Admission()>& admission = {});

// How many passages have no vector and are not admitted. The store is attached to the snapshot.
std::size_t count_withheld(const Snapshot& snapshot, const VectorStore& store,
                           const Admission& admits);

}  // namespace ibid
