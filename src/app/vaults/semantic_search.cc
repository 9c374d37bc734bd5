#include "app/vaults/semantic_search.h"

#include "app/connections/endpoint_embedder.h"
#include "app/connections/reach.h"
#include "app/turns/off_limits.h"
#include "base/error.h"
#include "base/parallel.h"
#include "index/backlog.h"
#include "inference/calibration.h"
#include "inference/reranker.h"
#include "vault/paths.h"

namespace ibid {
namespace {

// Small models gain nothing from more.
constexpr std::size_t kMaxThreads = 8;
constexpr std::size_t kRoughlyNearest = 400;
constexpr std::chrono::minutes kBetweenDownloads(10);

int model_threads() { return static_cast<int>(std::min(core_count(), kMaxThreads)); }

OffLimits limits_for(OpenVault& vault, bool remote) {
  return {vault.app(), remote ? Audience::outside : Audience::local_model};
}

// By the rules as they are now, which may be newer than the snapshot.
Admission admission_for(OpenVault& vault, bool remote) {
  return [&vault, limits = limits_for(vault, remote),
          paths = std::make_shared<PathChecker>(vault.root())](std::string_view path) {
    return !limits.covers(vault, path) && paths->is_open(path);
  };
}

}  // namespace

SemanticSearch::SemanticSearch(OpenVault& vault, SearchModel model)
    : vault_(vault),
      home_(vault.app().home()),
      model_(std::move(model)),
      store_(vault.index().folder(), model_.id) {}

bool SemanticSearch::is_remote() const {
  return model_.is_endpoint() && is_known_remote(vault_.app(), ModelChoice::parse(model_.name));
}

void SemanticSearch::install(const Monitor& monitor) {
  const std::scoped_lock lock(mutex_);
  if (model_.is_endpoint()) {
    // It may find that the server's model has changed, and drop the vectors.
    embedder().embed_passages({}, monitor.stop);
  } else if (!embedder_) {
    ibid::install(model_, home_, monitor);
  }
}

Embedder& SemanticSearch::embedder() {
  if (!embedder_) {
    embedder_ = model_.is_endpoint()
                    ? open_endpoint_embedder(vault_.app(), model_, vault_.index().folder())
                    : open_embedder(model_, home_, model_threads());
  }
  return *embedder_;
}

Coverage SemanticSearch::coverage(const std::shared_ptr<const Snapshot>& snapshot) {
  const std::scoped_lock lock(mutex_);
  Coverage coverage = store_.attach(snapshot);
  if (coverage.missing() == 0 || !model_.is_endpoint()) return coverage;
  if (const OffLimits limits = limits_for(vault_, is_remote()); limits.overlaps(vault_)) {
    coverage.passages -= count_withheld(
        *snapshot, store_, [&](std::string_view path) { return !limits.covers(vault_, path); });
  }
  return coverage;
}

std::size_t SemanticSearch::build(const std::shared_ptr<const Snapshot>& snapshot,
                                  const Monitor& monitor,
                                  const std::function<void()>& before_batch) {
  const std::scoped_lock lock(mutex_);
  if (store_.attach(snapshot).missing() == 0) return 0;
  if (!model_.is_endpoint())
    return embed_backlog(snapshot, store_, embedder(), monitor, before_batch);
  return embed_backlog(snapshot, store_, embedder(), monitor, before_batch,
                       [this] { return admission_for(vault_, is_remote()); });
}

std::vector<Embedding> SemanticSearch::embed(std::span<const std::string> texts) try {
  const std::scoped_lock lock(mutex_);
  return is_remote() ? std::vector<Embedding>() : embedder().embed_passages(texts, {});
} catch (const Error&) {
  if (!model_.is_endpoint()) throw;
  return {};
}

SemanticSearch::Reading SemanticSearch::read(const std::shared_ptr<const Snapshot>& snapshot,
                                             std::string_view query, const Notes& others) {
  const std::scoped_lock lock(mutex_);
  Embedding vector = embedder().embed_query(query);
  const float from = embedder().related_from();
  // An endpoint's model has changed, and the new vectors may fill a file of the very same size.
  if (const float before = std::exchange(related_from_, from); before != 0 && before != from) {
    store_ = VectorStore(vault_.index().folder(), model_.id);
  }
  store_.attach(snapshot);
  const auto rescaled = [from](float value) {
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
  if (is_remote()) return reading;
  reading.likeness = [this, from, vector = std::move(vector)](std::span<const std::string> texts) {
    const std::vector<Embedding> vectors = embed(texts);
    // Without an answer, each counts as just related, and its words decide.
    std::vector<float> cosines(texts.size(), on_common_scale(from, from));
    for (std::size_t i = 0; i < vectors.size(); ++i) {
      cosines[i] = on_common_scale(cosine(vector, vectors[i]), from);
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
