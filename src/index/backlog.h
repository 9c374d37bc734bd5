#pragma once

#include <functional>

#include "base/progress.h"
#include "index/vector_store.h"

namespace ibid {

// Embeds the snapshot's passages that have no vector yet, saving each small batch as it is done,
// and returns how many that were. Processes that do this at once share the work. `before_batch`
// may block, and no lock is held while it does.
std::size_t embed_backlog(const std::shared_ptr<const Snapshot>& snapshot, VectorStore& store,
                          Embedder& embedder, const Monitor& monitor,
                          const std::function<void()>& before_batch = {});

}  // namespace ibid
