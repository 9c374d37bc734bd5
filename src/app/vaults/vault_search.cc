#include <algorithm>
#include <future>

#include "app/connections/endpoint_embedder.h"
#include "app/privacy/local_only.h"
#include "app/turns/off_limits.h"
#include "app/vaults/open_vault.h"
#include "base/text.h"
#include "insight/summaries/kept.h"
#include "jobs/turns.h"
#include "llm/runtime.h"

namespace ibid {
namespace {

// A vault is searched in many languages once more than one note in this many is not in English.
constexpr std::size_t kOneNoteIn = 5;

// Below so many passages, comparing all with the query takes no time worth saving.
constexpr std::size_t kPassagesComparedWhole = 50'000;
constexpr std::size_t kLeadersCompared = 150;

// Where few notes count, those that are near in the whole vault may be none of them.
bool is_compared_whole(const Snapshot& snapshot, const Query& query) {
  return snapshot.totals().passages < kPassagesComparedWhole || query.deeper || query.within ||
         !query.folder.empty() || !query.required.empty() || !query.excluded.empty();
}

bool is_mostly_ascii(std::string_view text) {
  return std::ranges::count_if(text, is_ascii) * 2 >= std::ssize(text);
}

std::string not_reranked_notice(const Error& cause) {
  return formatted("Hits are not reranked: {}. `ibid config set rerank off` ends these tries.",
                   cause.what());
}

}  // namespace

bool OpenVault::wants_reranking() const {
  return ai_is_on(settings()) && settings().text(setting::kRerank) == "on";
}

std::optional<std::string> OpenVault::install_reranker(const Monitor& monitor) try {
  if (wants_reranking() && index_.snapshot()->totals().notes > 0) {
    reranking_.install(app_.home(), language(), monitor);
  }
  return std::nullopt;
} catch (const Error& error) {
  if (error.fault() == Fault::cancelled) throw;
  return not_reranked_notice(error);
}

void OpenVault::add_relevance(Found& found, const Query& query, const Monitor& monitor) try {
  if (auto notice = upkeep_ ? std::nullopt : install_reranker(monitor)) {
    found.result.notices.push_back(*std::move(notice));
  }
  found.relevance = reranking_.relevance_to(query.text, app_.home(), language(), monitor.stop);
} catch (const Error& error) {
  if (error.fault() == Fault::cancelled) throw;
  found.result.notices.push_back(not_reranked_notice(error));
}

bool OpenVault::wants_vectors() const {
  return ai_is_on(settings()) && settings().text(setting::kVectors) == "build";
}

void OpenVault::freshen(const Monitor& monitor) {
  if (upkeep_) {
    upkeep_->settle(monitor.stop);
  } else {
    index_.refresh(monitor);
  }
}

Language OpenVault::language() {
  const std::string chosen = settings().text(setting::kLanguage);
  if (chosen != "auto") return chosen == "many" ? Language::many : Language::english;
  const Snapshot::Totals totals = index_.snapshot()->totals();
  const std::size_t known = totals.english_notes + totals.other_language_notes;
  return totals.other_language_notes * kOneNoteIn > known ? Language::many : Language::english;
}

SearchModel OpenVault::search_model() {
  const std::string chosen = settings().text(setting::kSearchModel);
  if (chosen.starts_with('@')) return search_model_at_connection(app_, chosen);
  return chosen.empty() ? default_search_model(language()) : ibid::search_model(chosen);
}

std::shared_ptr<SemanticSearch> OpenVault::semantic() {
  SearchModel model = search_model();
  const std::scoped_lock lock(mutex_);
  if (!semantic_ || semantic_->model().id != model.id) {
    semantic_ = std::make_shared<SemanticSearch>(*this, std::move(model));
  }
  return semantic_;
}

Coverage OpenVault::coverage() { return semantic()->coverage(index_.snapshot()); }

std::size_t OpenVault::build_vectors(const Monitor& monitor,
                                     const std::function<void()>& before_batch) {
  if (!ai_is_on(settings())) return 0;
  // An endpoint is waited for with a model of its own, so that searches go on meanwhile.
  const auto search = search_model().is_endpoint()
                          ? std::make_shared<SemanticSearch>(*this, search_model())
                          : semantic();
  const auto snapshot = index_.snapshot();
  if (search->coverage(snapshot).missing() == 0) return 0;
  search->install(monitor);
  return search->build(snapshot, monitor, before_batch);
}

Coverage OpenVault::catch_up(SemanticSearch& semantic,
                             const std::shared_ptr<const Snapshot>& snapshot,
                             const Monitor& monitor) {
  if (!upkeep_ || semantic.model().is_endpoint()) {
    semantic.install(monitor);
  } else if (!is_installed(semantic.model(), app_.home())) {
    fail(Fault::unavailable, "it has not been fetched yet");
  }
  const Coverage coverage = semantic.coverage(snapshot);
  if (coverage.missing() == 0 || !wants_vectors()) return coverage;
  if (coverage.missing() <= kEmbeddedOnTheSpot) {
    semantic.build(snapshot, {.stop = monitor.stop});
    return semantic.coverage(snapshot);
  }
  // The runtime is given no key, and calls no server.
  if (upkeep_ || semantic.model().is_endpoint()) return coverage;
  const std::scoped_lock lock(mutex_);
  if (std::exchange(backlog_requested_for_, snapshot->revision()) != snapshot->revision()) {
    request_backlog(app_.home(), root());
  }
  return coverage;
}

bool OpenVault::may_embed_query(const SemanticSearch& semantic, const SearchOptions& options) {
  const bool from_model = options.from_model || settings().text(setting::kRewrite) == "on";
  if (!from_model || !semantic.is_remote()) return true;
  // One conversation may reach every vault.
  return local_only_places(app_).empty() && !OffLimits(app_, Audience::outside).keeps_local(*this);
}

OpenVault::Found OpenVault::find_once(const Query& query, const SearchOptions& options,
                                      const Monitor& monitor) {
  const auto snapshot = query.within ? query.within->snapshot : index_.snapshot();
  const Language language = this->language();
  Found found;
  SemanticSearch::Reading reading;
  if (auto notice = upkeep_ ? upkeep_->behind() : std::nullopt) {
    found.result.notices.push_back(*std::move(notice));
  }
  const bool by_meaning = !options.keyword_only && snapshot->totals().notes > 0 &&
                          !query.terms.empty() && ai_is_on(settings());
  const bool sifts = by_meaning && !is_compared_whole(*snapshot, query);
  std::vector<std::uint32_t> leaders;
  // Beside the embedding of the query, which takes about as long.
  const std::shared_future<KeywordScores> keywords =
      std::async(by_meaning ? std::launch::async : std::launch::deferred, [&] {
        KeywordScores scores = score_keywords(*snapshot, query, language);
        if (sifts) {
          leaders =
              leading_notes(*snapshot, query, language, scores, kLeadersCompared + options.limit);
        }
        return scores;
      });
  const auto await_leaders = [&] {
    keywords.wait();
    return leaders;
  };
  if (by_meaning) {
    try {
      found.keep_alive = semantic();
      const Coverage coverage = catch_up(*found.keep_alive, snapshot, monitor);
      // An English model makes noise of other scripts.
      const bool readable = language == Language::many || is_mostly_ascii(query.text) ||
                            found.keep_alive->model().is_endpoint();
      if (readable && may_embed_query(*found.keep_alive, options)) {
        reading = found.keep_alive->read(snapshot, query.text,
                                         sifts ? await_leaders : SemanticSearch::Notes());
        if (options.rerank && (is_question(query) || query.deeper) && wants_reranking()) {
          add_relevance(found, query, monitor);
        }
      }
      found.result.coverage = coverage;
      if (coverage.missing() > 0) {
        found.result.notices.push_back(formatted(
            "Search by meaning covers {}% of the passages so far; keyword search covers all.",
            coverage.embedded * 100 / coverage.passages));
        if (!upkeep_ && found.keep_alive->model().is_endpoint()) {
          found.result.notices.back() += " `ibid index` embeds the rest.";
        }
      }
    } catch (const Error& error) {
      if (error.fault() == Fault::cancelled) throw;
      found.result.notices.push_back(keyword_only_notice(error));
    }
  }
  found.likeness = std::move(reading.likeness);
  found.result.ranking = rank(*snapshot, query, language, keywords.get(), reading.cosines,
                              options.limit, found.relevance);
  Ranking& ranking = found.result.ranking;
  add_summarised(ranking, match_summaries(index_, root(), query, ranking.matcher), options.limit);
  if (ranking.phrase_dropped) {
    found.result.notices.emplace_back("No note has the quoted phrase; these have its words.");
  }
  return found;
}

OpenVault::Found OpenVault::find(const Query& query, const SearchOptions& options,
                                 const Monitor& monitor) {
  try {
    return find_once(query, options, monitor);
  } catch (const Error& error) {
    if (error.fault() != Fault::damaged) throw;
    index_.discard(monitor.stop);
    index_.refresh(monitor);
    return find_once(query, options, monitor);
  }
}

SearchResult OpenVault::search(std::string_view text, const SearchOptions& options,
                               const Monitor& monitor) {
  const Query query = parse_search(text);
  const Foreground foreground(app_.home());
  freshen(monitor);
  return find(query, options, monitor).result;
}

Span OpenVault::best_span(const Hit& hit) const {
  return {root(), hit.note, hit.passages.front().index, hit.best_passage().range};
}

std::string keyword_only_notice(const Error& cause) {
  return formatted("Search is by keyword only, without the search model: {}", cause.what());
}

void work_off_backlog(const Home& home, const Path& root, const std::stop_token& stop,
                      const std::function<void()>& wait_for_turn) {
  App app(home);
  if (!app.registered(root)) return;
  OpenVault vault(app, root);
  if (vault.search_model().is_endpoint()) return;
  // Only a command that the user sees may download.
  if (!vault.wants_vectors() || !is_installed(vault.search_model(), home)) return;
  try {
    vault.build_vectors({.stop = stop}, [&] {
      wait_for_turn();
      if (!vault.wants_vectors()) fail(Fault::cancelled, "paused");
    });
  } catch (const Error& error) {
    if (error.fault() != Fault::cancelled) throw;
  }
}

}  // namespace ibid
