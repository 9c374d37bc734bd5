#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "app/app.h"
#include "app/vaults/semantic_search.h"
#include "base/error.h"
#include "index/index.h"
#include "insight/cache.h"

namespace ibid {

class NoteNames;
class NoteVectors;

struct SearchOptions {
  std::size_t limit = 10;
  bool keyword_only = false;  // Loads and starts no model.
  bool rerank = true;         // If the settings allow it.
  // A model worded the query, maybe from notes that must not reach a remote search model.
  bool from_model = false;
};

struct SearchResult {
  Ranking ranking;
  std::optional<Coverage> coverage;  // Nothing if no search model took part.
  std::vector<std::string> notices;  // How the search fell short of what was asked.
};

// A folder of notes with its index, its search model and its settings. Opening registers it.
// Nothing here writes into the folder. Safe on many threads.
class OpenVault {
 public:
  // So few take less time to embed than to hand over: a note or two that was just edited.
  static constexpr std::size_t kEmbeddedOnTheSpot = 24;

  OpenVault(App& app, const Path& root);

  const std::string& id() const { return record_.id; }
  const Path& root() const { return record_.root; }
  App& app() { return app_; }
  Index& index() { return index_; }
  Settings settings() const { return Settings(app_.store(), record_.id); }

  // Of the notes and attachments indexed so far. Made once for each edition of the index.
  std::shared_ptr<const NoteNames> names();

  // The note as it is on disk now, by a path that a client gave (see checked_path). Throws
  // Fault::not_found, and Fault::usage or Fault::limit for a file that is no note.
  std::shared_ptr<const Note> read_note(std::string_view path);
  // The note that a file with these bytes would be. Throws as above if it would be none.
  std::shared_ptr<const Note> note_from(std::string_view path, std::string bytes);

  // The setting, or else what fits the notes indexed so far.
  Language language();
  SearchModel search_model();
  Coverage coverage();
  // Of the notes and vectors so far; loads no model. Null if there are none, or AI is off.
  std::shared_ptr<const NoteVectors> note_vectors();
  InsightCache& cache() { return cache_; }

  // Downloads it, if the settings want it. Search works without, so a failure is only a notice.
  std::optional<std::string> install_reranker(const Monitor& monitor);
  // Installs the search model and embeds all that lacks a vector; returns how many passages.
  std::size_t build_vectors(const Monitor& monitor, const std::function<void()>& before_batch = {});

  // First picks up what changed on disk, and hands a backlog of vectors to the runtime.
  SearchResult search(std::string_view text, const SearchOptions& options, const Monitor& monitor);

  Span best_span(const Hit& hit) const;

  // The two halves of a search. freshen() picks up what changed on disk.
  struct Found {
    SearchResult result;
    Likeness likeness;
    Relevance relevance;
    std::shared_ptr<SemanticSearch> keep_alive;
  };
  void freshen(const Monitor& monitor);
  Found find(const Query& query, const SearchOptions& options, const Monitor& monitor);

  // For a vault that something else keeps indexed. Searches then never scan, download or hand over
  // a backlog; they use what is committed.
  struct Upkeep {
    std::function<void(const std::stop_token&)> settle;  // Waits, briefly, for a running update.
    std::function<std::optional<std::string>()> behind;  // What to say while notes are still read.
  };
  // Before the first search.
  void leave_upkeep_to(Upkeep upkeep) { upkeep_ = std::move(upkeep); }
  // For a process that will freshen often: from now on that costs a scan only after a change.
  void watch();
  // Whether the settings let vectors be built.
  bool wants_vectors() const;
  bool wants_reranking() const;

 private:
  std::shared_ptr<SemanticSearch> semantic();
  bool may_embed_query(const SemanticSearch& semantic, const SearchOptions& options);
  Found find_once(const Query& query, const SearchOptions& options, const Monitor& monitor);
  void add_relevance(Found& found, const Query& query, const Monitor& monitor);
  Coverage catch_up(SemanticSearch& semantic, const std::shared_ptr<const Snapshot>& snapshot,
                    const Monitor& monitor);

  App& app_;
  const VaultRecord record_;
  Index index_;
  std::optional<Upkeep> upkeep_;
  Reranking reranking_;
  InsightCache cache_;

  std::mutex names_mutex_;
  std::shared_ptr<const NoteNames> names_;
  std::uint64_t names_edition_ = 0;

  std::mutex mutex_;
  std::shared_ptr<SemanticSearch> semantic_;
  std::optional<std::int64_t> backlog_requested_for_;
};

// Where the vault's versions are kept, and for how long.
VersionKeeping version_keeping(App& app, const std::string& vault_id);

std::string keyword_only_notice(const Error& cause);

// What the runtime does for a vault that was handed to it.
void work_off_backlog(const Home& home, const Path& root, const std::stop_token& stop,
                      const std::function<void()>& wait_for_turn);

}  // namespace ibid
