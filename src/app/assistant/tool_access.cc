#include "app/assistant/tool_access.h"

#include <algorithm>
#include <set>

#include "app/insight/topics.h"
#include "app/turns/filtering.h"
#include "app/vaults/writing.h"
#include "base/text.h"
#include "jobs/turns.h"
#include "retrieval/filters/facets.h"
#include "retrieval/ranking/snippet.h"

namespace ibid {
namespace {

// Such a filter may have learnt a name or a link from any note, also a closed one.
bool draws_on_other_notes(const FilterLabel& label) {
  using enum FilterLabel::Kind;
  return label.kind == person || label.kind == link || label.kind == type;
}

class Access final : public VaultAccess {
 public:
  Access(std::shared_ptr<OpenVault> vault, ToolScope scope)
      : vault_(std::move(vault)),
        writable_(ibid::writable(vault_->app().home(), *vault_)),
        scope_(std::move(scope)),
        chosen_(scope_.notes.begin(), scope_.notes.end()),
        off_limits_(vault_->app(), scope_.audience) {}

  const std::string& id() const override { return vault_->id(); }
  const WritableVault& writable() const override { return writable_; }
  Settings settings() const override { return vault_->settings(); }
  Index& index() override { return vault_->index(); }
  std::shared_ptr<const NoteNames> names() override { return vault_->names(); }
  std::shared_ptr<const NoteVectors> note_vectors() override { return vault_->note_vectors(); }
  InsightCache& cache() override { return vault_->cache(); }

  std::shared_ptr<const Topics> topics(const std::stop_token& stop) override {
    auto all = topics_of(*vault_, {.stop = stop});
    if (!serves_model() || !hides_notes()) return all;
    return std::make_shared<Topics>(without_closed(
        *all, *vault_->index().snapshot(), [&](std::string_view path) { return is_closed(path); }));
  }

  void freshen(const std::stop_token& stop) override {
    // A model's first call is seldom its last.
    if (serves_model()) vault_->watch();
    vault_->freshen({.stop = stop});
    off_limits_ = OffLimits(vault_->app(), scope_.audience);
  }

  bool is_closed(std::string_view path) const override {
    return serves_model() && (!is_in_scope(path) || off_limits_.covers(*vault_, path));
  }
  bool bars_memory() const override { return off_limits_.bars_memory(*vault_); }
  bool serves_model() const override { return scope_.audience != Audience::user; }

  std::shared_ptr<const Note> read_note(std::string_view path) override {
    return vault_->read_note(path);
  }
  std::shared_ptr<const Note> note_from(std::string_view path, std::string bytes) override {
    return vault_->note_from(path, std::move(bytes));
  }

  Found search(const Search& search, const std::stop_token& stop) override {
    const Foreground foreground(vault_->app().home());
    Found found;
    const Query query = query_of(search, found.remarks);
    const OpenVault::Found all =
        vault_->find(query, {.limit = search.limit, .from_model = true}, {.stop = stop});
    for (const Hit& hit : all.result.ranking.hits) {
      if (is_closed(hit.note->path)) continue;
      found.hits.push_back(snippet(vault_->best_span(hit), all.result.ranking.matcher));
    }
    for (const std::string& notice : all.result.notices) {
      if (!hides_notes() || std::ranges::none_of(notice, is_digit)) found.remarks.push_back(notice);
    }
    for (const Connection& connection : connections_among(*vault_, found.hits)) {
      found.connections.push_back(statement_of(connection));
    }
    return found;
  }

 private:
  bool hides_notes() const { return scope_.confines || off_limits_.overlaps(*vault_); }

  // The empty path is the vault itself.
  bool is_in_scope(std::string_view path) const {
    if (!scope_.confines || path.empty() || chosen_.contains(path)) return true;
    return !scope_.folder.empty() &&
           (path == scope_.folder || path.starts_with(scope_.folder + '/'));
  }

  Query query_of(const Search& search, std::vector<std::string>& remarks) const {
    Query plain = parse_search(search.text);
    plain.folder = search.folder.empty() ? scope_.folder : search.folder;
    if (search.folder.empty() && !scope_.folder.empty()) {
      remarks.push_back(formatted("Only in the folder {}.", scope_.folder));
    }
    Narrowed narrowed = narrow(*vault_, plain);
    if (hides_notes() && std::ranges::any_of(narrowed.labels, draws_on_other_notes)) {
      narrowed = {plain};
    }
    std::array<std::vector<std::string>, 2> labels;
    for (const FilterLabel& label : narrowed.labels) {
      labels.at(label.applied ? 0 : 1).push_back(label.label);
    }
    if (!labels[0].empty()) remarks.push_back(formatted("Filters: {}.", join(labels[0], ", ")));
    if (!labels[1].empty()) {
      remarks.push_back(
          formatted("Not applied, as too little is left: {}.", join(labels[1], ", ")));
    }
    if (search.within) keep_to(narrowed.query, *search.within);
    if (hides_notes()) keep_to(narrowed.query, open_notes());
    return std::move(narrowed.query);
  }

  NoteSet open_notes() const {
    NoteSet open{vault_->index().snapshot()};
    for (const std::uint32_t note : NoteMask::of_folder(*open.snapshot, "").notes()) {
      if (!is_closed(open.snapshot->path(note))) open.notes.push_back(note);
    }
    return open;
  }

  // By path, since the index may have moved on between the two sets.
  static void keep_to(Query& query, NoteSet set) {
    if (!query.within) {
      query.within = std::move(set);
      return;
    }
    std::vector<std::string_view> paths;
    paths.reserve(set.notes.size());
    for (const std::uint32_t note : set.notes) paths.push_back(set.snapshot->path(note));
    std::ranges::sort(paths);
    std::erase_if(query.within->notes, [&](std::uint32_t note) {
      return !std::ranges::binary_search(paths, query.within->snapshot->path(note));
    });
  }

  const std::shared_ptr<OpenVault> vault_;
  const WritableVault writable_;
  const ToolScope scope_;
  const std::set<std::string_view> chosen_;
  OffLimits off_limits_;
};

}  // namespace

std::shared_ptr<VaultAccess> tool_access(std::shared_ptr<OpenVault> vault, ToolScope scope) {
  return std::make_shared<Access>(std::move(vault), std::move(scope));
}

std::shared_ptr<VaultAccess> user_access(std::shared_ptr<OpenVault> vault) {
  return std::make_shared<Access>(std::move(vault), ToolScope{.audience = Audience::user});
}

}  // namespace ibid
