#include "app/assistant/tool_access.h"

#include "app/turns/filtering.h"
#include "app/turns/off_limits.h"
#include "app/vaults/writing.h"
#include "base/text.h"
#include "vault/exclusions.h"

namespace ibid {
namespace {

class Access final : public VaultAccess {
 public:
  Access(std::shared_ptr<OpenVault> vault, std::string folder, bool by_model)
      : vault_(std::move(vault)),
        writable_(ibid::writable(vault_->app().home(), *vault_)),
        folder_(std::move(folder)),
        by_model_(by_model) {
    read_limits();
  }

  const std::string& id() const override { return vault_->id(); }
  const WritableVault& writable() const override { return writable_; }
  Settings settings() const override { return vault_->settings(); }
  Index& index() override { return vault_->index(); }

  void freshen(const std::stop_token& stop) override {
    vault_->freshen({.stop = stop});
    read_limits();
    names_.reset();
  }

  std::shared_ptr<const NoteNames> names() override {
    if (!names_) {
      names_ = std::make_shared<const NoteNames>(index().entries(), index().skipped(),
                                                 index().snapshot()->conventions());
    }
    return names_;
  }

  bool is_closed(std::string_view path) const override {
    return by_model_ && (ascii_lower(path) == ascii_lower(kMemoryPath) ||
                         off_limits_.covers(vault_->root(), path));
  }

  std::shared_ptr<const Note> read_note(std::string_view path) override {
    return vault_->read_note(path);
  }
  std::shared_ptr<const Note> note_from(std::string_view path, std::string bytes) override {
    return vault_->note_from(path, std::move(bytes));
  }

  Found search(const Search& search, const std::stop_token& stop) override {
    Query query = parse_search(search.text);
    query.folder = search.folder.empty() ? folder_ : search.folder;
    Found found;
    for (const Hit& hit :
         vault_->find(query, {.limit = search.limit}, {.stop = stop}).result.ranking.hits) {
      if (!is_closed(hit.note->path)) found.hits.push_back(vault_->best_span(hit));
    }
    return found;
  }

 private:
  void read_limits() {
    if (by_model_) off_limits_ = {vault_->app(), ModelChoice()};
  }

  const std::shared_ptr<OpenVault> vault_;
  const WritableVault writable_;
  const std::string folder_;
  const bool by_model_;
  OffLimits off_limits_;
  std::shared_ptr<const NoteNames> names_;
};

}  // namespace

std::shared_ptr<VaultAccess> tool_access(std::shared_ptr<OpenVault> vault, std::string folder) {
  return std::make_shared<Access>(std::move(vault), std::move(folder), true);
}

std::shared_ptr<VaultAccess> user_access(std::shared_ptr<OpenVault> vault) {
  return std::make_shared<Access>(std::move(vault), "", false);
}

}  // namespace ibid
