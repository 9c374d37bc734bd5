#include "app/vaults/semantic_search.h"

#include "base/error.h"
#include "base/parallel.h"
#include "index/backlog.h"
#include "inference/calibration.h"
#include "inference/reranker.h"

namespace ibid {
namespace {

// Small models gain nothing from more.
constexpr std::size_t kMaxThreads = 8;
constexpr std::size_t kRoughlyNearest = 400;
constexpr std::chrono::minutes kBetweenDownloads(10);

int model_threads() { return static_cast<int>(std::min(core_count(), kMaxThreads)); }

}  // namespace

SemanticSearch::SemanticSearch(Home home, SearchModel model, const Path& index_folder)
    : home_(std::move(home)), model_(std::move(model)), store_(index_folder, model_.id) {}

void SemanticSearch::install(const Monitor& monitor) {
  const std::scoped_lock lock(mutex_);
  if (!embedder_) ibid::install(model_, home_, monitor);
}

Embedder& SemanticSearch::embedder() {
  if (!embedder_) embedder_ = open_embedder(model_, home_, model_threads());
  return *embedder_;
}

Coverage SemanticSearch::coverage(const std::shared_ptr<const Snapshot>& snapshot) {
  const std::scoped_lock lock(mutex_);
  return store_.attach(snapshot);
}

std::size_t SemanticSearch::build(const std::shared_ptr<const Snapshot>& snapshot,
                                  const Monitor& monitor,
                                  const std::function<void()>& before_batch) {
  const std::scoped_lock lock(mutex_);
  if (store_.attach(snapshot).missing() == 0) return 0;
  return embed_backlog(snapshot, store_, embedder(), monitor, before_batch);
}

std::vector<Embedding> SemanticSearch::embed(std::span<const std::string> texts) {
  const std::scoped_lock lock(mutex_);
  return embedder().embed_passages(texts, {});
}

SemanticSearch::Reading SemanticSearch::read(const std::shared_ptr<const Snapshot>& snapshot,
                                             std::string_view query, const Notes& others) {
  const std::scoped_lock lock(mutex_);
  Embedding vector = embedder().embed_query(query);
  store_.attach(snapshot);
  const auto rescaled = [from = embedder().related_from()](float value) {
    return value == VectorStore::kNoVector ? value : on_common_scale(value, from);
  };
  Reading reading;
  if (others) {
    std::vector<std::uint32_t> notes;
    auto part = snapshot->parts().begin();
    for (const std::uint32_t passage : store_.roughly_nearest(vector, kRoughlyNearest)) {
      while (passage - part->first_passage >= part->segment.passages().size()) ++part;
      notes.push_back(part->first_note +
                      part->segment.passages()[passage - part->first_passage].note);
    }
    reading.cosines.assign(snapshot->passage_slots(), VectorStore::kNotCompared);
    notes.append_range(others());
    for (const std::uint32_t note : notes) {
      auto [passage, last] = snapshot->passages_of(note);
      for (; passage < last && reading.cosines[passage] == VectorStore::kNotCompared; ++passage) {
        reading.cosines[passage] = rescaled(store_.similarity(vector, passage));
      }
    }
  } else {
    reading.cosines = store_.similarities(vector);
    std::ranges::transform(reading.cosines, reading.cosines.begin(), rescaled);
  }
  reading.likeness = [this, vector = std::move(vector)](std::span<const std::string> texts) {
    const std::scoped_lock again(mutex_);
    std::vector<float> cosines;
    for (const Embedding& text : embedder().embed_passages(texts, {})) {
      cosines.push_back(on_common_scale(cosine(vector, text), embedder().related_from()));
    }
    return cosines;
  };
  return reading;
}

void Reranking::install(const Home& home, Language language, const Monitor& monitor) {
  if (const std::scoped_lock lock(mutex_);
      home.offline || (failed_ && Clock::now() - *failed_ < kBetweenDownloads)) {
    return;
  }
  try {
    ibid::install(reranking_model(language), home, monitor);
  } catch (const Error& error) {
    const std::scoped_lock lock(mutex_);
    if (error.fault() != Fault::cancelled) failed_ = Clock::now();
    throw;
  }
}

Relevance Reranking::relevance_to(std::string question, const Home& home, Language language,
                                  std::stop_token stop) {
  const std::scoped_lock lock(mutex_);
  if (!reranker_ || language_ != language) {
    const SearchModel model = reranking_model(language);
    if (!is_installed(model, home)) return {};
    reranker_ = open_reranker(model, home, model_threads());
    language_ = language;
  }
  return [reranker = reranker_, question = std::move(question), stop = std::move(stop)](
             std::span<const std::string> texts) { return reranker->score(question, texts, stop); };
}

}  // namespace ibid
