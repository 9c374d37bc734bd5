#pragma once

#include <functional>
#include <memory>
#include <mutex>

#include "base/clock.h"
#include "base/home.h"
#include "index/vector_store.h"
#include "inference/search_model.h"
#include "retrieval/evidence/evidence.h"

namespace ibid {

class OpenVault;
class Reranker;

// One search model with its vectors for one vault. Safe on many threads, which take turns.
class SemanticSearch {
 public:
  // The vault must outlive its calls.
  SemanticSearch(OpenVault& vault, SearchModel model);

  const SearchModel& model() const { return model_; }
  // Downloads the model if need be.
  void install(const Monitor& monitor);

  // Whether it is an endpoint on another machine. Such a one is given queries and the passages that
  // may leave this machine, and never a text whose note is not known.
  bool is_remote() const;

  // Loads no model. Passages that may not be sent do not count.
  Coverage coverage(const std::shared_ptr<const Snapshot>& snapshot);
  // See embed_backlog(). Those below need the model to be installed.
  std::size_t build(const std::shared_ptr<const Snapshot>& snapshot, const Monitor& monitor,
                    const std::function<void()>& before_batch = {});

  struct Reading {
    std::vector<float> cosines;  // For each passage of the snapshot.
    Likeness likeness;           // Valid as long as this object. Empty if it is remote.
  };
  // With `others`, only the notes that it names, and those with a passage that is roughly near the
  // query, are compared; all else is VectorStore::kNotCompared. It is called as late as can be.
  using Notes = std::function<std::vector<std::uint32_t>()>;
  Reading read(const std::shared_ptr<const Snapshot>& snapshot, std::string_view query,
               const Notes& others = {});
  // Nothing from an endpoint that is remote, or fails.
  std::vector<Embedding> embed(std::span<const std::string> texts);

 private:
  Embedder& embedder();

  OpenVault& vault_;
  const Home home_;
  const SearchModel model_;
  std::mutex mutex_;
  VectorStore store_;
  std::unique_ptr<Embedder> embedder_;
  float related_from_ = 0;  // At the last query.
};

// A reranker that is fetched and opened on first use. Safe on many threads.
class Reranking {
 public:
  // Does nothing offline. Throws as install() does, and then does not try again for a while.
  void install(const Home& home, Language language, const Monitor& monitor);
  // Empty if the model is not installed. It stays valid after this object has gone.
  Relevance relevance_to(std::string question, const Home& home, Language language,
                         std::stop_token stop);

 private:
  std::mutex mutex_;
  std::optional<Clock::time_point> failed_;
  Language language_ = Language::english;
  std::shared_ptr<Reranker> reranker_;
};

}  // namespace ibid
