#include "app/turns/off_limits.h"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_set>

#include "app/connections/reach.h"
#include "app/privacy/local_only.h"
#include "base/text.h"
#include "grounding/saved/saved_answer.h"
#include "vault/exclusions.h"
#include "vault/local_mark.h"

namespace ibid {
namespace {

using Reason = std::optional<std::string_view>;

constexpr std::string_view kMemory = "the assistant's memory is not a source";
constexpr std::string_view kAiOff = "AI is off for its folder";
constexpr std::string_view kLocalOnly = "it is local-only";
constexpr std::string_view kCitesLocalOnly = "it is a saved answer from local-only notes";

// From so many paths on, a set of the indexed ones is quicker than asking the disk about each.
constexpr std::size_t kFewPaths = 256;

std::string_view folder_of(std::string_view path) {
  return path.substr(0, path.contains('/') ? path.rfind('/') : 0);
}

bool runs_outside(App& app, const ModelChoice& model, const std::stop_token& stop) {
  if (is_known_remote(app, model)) return true;
  try {
    return !reach_model(app, model, {}, stop)->is_local();
  } catch (const Error&) {
    return true;
  }
}

}  // namespace

class OffLimits::Judge {
 public:
  // With no `is_outside`, the audience is a local model.
  Judge(App& app, std::function<bool()> is_outside)
      : app_(app), ask_(std::move(is_outside)), without_ai_(app.folders_without_ai()) {
    if (ask_) remembered_ = local_only_places(app);
  }

  Reason reason(OpenVault& vault, std::string_view path, const Note* note) {
    if (!ask_ && without_ai_.empty()) return std::nullopt;
    const std::scoped_lock lock(mutex_);
    // Asking the index for its newest edition would cost more than all else in a long list.
    Survey& survey = surveys_[vault.id()];
    if (survey.asked < kFewPaths) survey_of(vault);
    const Closure closure = is_indexed(survey, path) ? of_folder(survey, folder_of(path))
                                                     : of_any_path(vault.root() / path);
    if (closure.ai_off) return kAiOff;
    if (closure.local_only) return is_outside() ? Reason(kLocalOnly) : std::nullopt;
    if (!ask_) return std::nullopt;
    complete(survey);
    const bool is_derived =
        !remembered_.empty() && (is_one_of(survey.derived, path, survey) ||
                                 (note != nullptr && is_saved_answer(note->document) &&
                                  draws_on_local(note->document, survey)));
    return is_derived && is_outside() ? Reason(kCitesLocalOnly) : std::nullopt;
  }

  bool has_ai_off(const Path& root) const {
    return std::ranges::any_of(without_ai_, [&](const Path& folder) {
      return lies_within(folder, root) || lies_within(root, folder);
    });
  }

  bool keeps_local(OpenVault& vault) {
    if (!ask_) return false;
    const std::scoped_lock lock(mutex_);
    Survey& survey = survey_of(vault);
    complete(survey);
    return (survey.has_local_only || !survey.derived.empty()) && is_outside();
  }

 private:
  struct Closure {
    bool ai_off = false;
    bool local_only = false;
  };
  // Of one edition of a vault's index.
  struct Survey {
    Path root;
    std::shared_ptr<const Snapshot> snapshot;
    std::size_t asked = 0;
    std::unordered_set<std::string_view> indexed;
    std::map<std::string, Closure, std::less<>> folders;
    // All that closes an indexed folder, by how its folded path starts, if the index could tell.
    std::optional<std::vector<std::pair<std::string, Closure>>> closing;
    bool is_complete = false;  // The rest is known.
    bool has_local_only = false;
    std::set<std::string, std::less<>> derived;  // Saved answers.
  };

  bool is_outside() {
    if (!is_outside_) is_outside_ = ask_();
    return *is_outside_;
  }

  Survey& survey_of(OpenVault& vault) {
    Survey& survey = surveys_[vault.id()];
    if (auto now = vault.index().snapshot(); now != survey.snapshot) {
      survey = {.root = vault.root(), .snapshot = std::move(now)};
      if (const auto marked = vault.index().marked_folders(*survey.snapshot)) {
        list_closing(survey, *marked);
      }
    }
    return survey;
  }

  // It spares a look into each folder, of which a vault may have thousands.
  void list_closing(Survey& survey, std::span<const Path> marked) {
    survey.closing.emplace().emplace_back("", of_place(survey.root));
    const std::string root = fold((survey.root / "").native());
    const auto add = [&](const Path& place, Closure closure) {
      if (const std::string name = fold((place / "").native()); name.starts_with(root)) {
        survey.closing->emplace_back(name.substr(root.size()), closure);
      }
    };
    for (const Path& folder : marked) add(folder, of_place(folder));
    for (const Path& folder : remembered_) add(folder, {.local_only = true});
    for (const Path& folder : without_ai_) add(folder, {.ai_off = true});
  }

  // The index holds no symbolic link.
  static bool is_indexed(Survey& survey, std::string_view path) {
    if (++survey.asked == kFewPaths) {
      for (std::uint32_t note = 0; note < survey.snapshot->note_slots(); ++note) {
        if (survey.snapshot->is_live(note)) survey.indexed.insert(survey.snapshot->path(note));
      }
    }
    return survey.indexed.contains(path);
  }

  static Path resolved(const Path& path) {
    std::error_code unknown;
    return weakly_canonical(path, unknown);
  }

  static bool is_one_of(const std::set<std::string, std::less<>>& paths, std::string_view path,
                        const Survey& survey) {
    if (paths.empty() || survey.indexed.contains(path)) return paths.contains(path);
    return std::ranges::any_of(paths, [&](const std::string& one) {
      std::error_code missing;
      return equivalent(survey.root / one, survey.root / path, missing);
    });
  }

  Closure of_place(const Path& place) {
    if (!place.has_relative_path()) return {};
    if (const auto known = places_.find(place.native()); known != places_.end())
      return known->second;
    const auto holds_it = [&](const Path& folder) { return lies_within(place, folder); };
    Closure closure = of_place(place.parent_path());
    closure.ai_off = closure.ai_off || std::ranges::any_of(without_ai_, holds_it);
    closure.local_only = closure.local_only || std::ranges::any_of(remembered_, holds_it);
    if (ask_ && !closure.local_only && has_local_only_mark(place)) {
      closure.local_only = true;
      remember_local_only(app_, remembered_.emplace_back(resolved(place)));
    }
    return places_[place.native()] = closure;
  }

  Closure of_any_path(const Path& path) {
    const Closure given = of_place(path);
    const Closure target = of_place(resolved(path));
    return {given.ai_off || target.ai_off, given.local_only || target.local_only};
  }

  Closure of_folder(Survey& survey, std::string_view folder) {
    if (survey.closing) {
      const std::string name = survey.closing->size() == 1 ? "" : fold(folder) + '/';
      Closure all;
      for (const auto& [start, closure] : *survey.closing) {
        if (!name.starts_with(start)) continue;
        all = {all.ai_off || closure.ai_off, all.local_only || closure.local_only};
      }
      return all;
    }
    if (const auto known = survey.folders.find(folder); known != survey.folders.end()) {
      return known->second;
    }
    return survey.folders[std::string(folder)] =
               of_place(folder.empty() ? survey.root : survey.root / folder);
  }

  // A source that is gone may have been moved into a local-only folder.
  bool draws_on_local(const Document& note, const Survey& survey) {
    const auto is_local = [&](const VaultPath& source) {
      if (source.vault.empty()) return false;
      const bool is_own = source.vault == kOwnVault;
      const Path file = (is_own ? survey.root : Path(source.vault)) / source.path;
      std::error_code missing;
      return (is_own && survey.derived.contains(source.path)) || of_any_path(file).local_only ||
             (survey.has_local_only && !exists(file, missing));
    };
    try {
      const SavedAnswer answer = read_saved_answer(note);
      return std::ranges::any_of(answer.citations, is_local, &Citation::source) ||
             std::ranges::any_of(answer.notes, is_local) || (answer.file && is_local(*answer.file));
    } catch (const Error&) {
      return survey.has_local_only;
    }
  }

  void complete(Survey& survey) {
    if (survey.is_complete) return;
    const Snapshot& snapshot = *survey.snapshot;
    std::string_view last;
    survey.has_local_only = of_folder(survey, last).local_only;
    for (std::uint32_t note = 0; note < snapshot.note_slots(); ++note) {
      if (!snapshot.is_live(note) || folder_of(snapshot.path(note)) == last) continue;
      last = folder_of(snapshot.path(note));
      survey.has_local_only |= of_folder(survey, last).local_only;
    }
    std::vector<std::shared_ptr<const Note>> answers;
    for (const std::uint32_t note : snapshot.saved_answers()) {
      if (!remembered_.empty()) answers.push_back(snapshot.read(note));
    }
    // One saved answer may cite another.
    const auto is_found = [&](const auto& answer) {
      return draws_on_local(answer->document, survey) && survey.derived.insert(answer->path).second;
    };
    while (std::erase_if(answers, is_found) > 0) {
    }
    survey.is_complete = true;
  }

  App& app_;
  const std::function<bool()> ask_;
  const std::vector<Path> without_ai_;
  std::mutex mutex_;
  std::optional<bool> is_outside_;
  std::vector<Path> remembered_;
  std::map<std::string, Closure> places_;
  std::map<std::string, Survey> surveys_;  // By vault.
};

OffLimits::OffLimits(App& app, Audience audience) {
  if (audience == Audience::local_model) judge_ = std::make_shared<Judge>(app, nullptr);
  if (audience == Audience::outside) judge_ = std::make_shared<Judge>(app, [] { return true; });
}

OffLimits::OffLimits(App& app, const std::optional<ModelChoice>& model, std::stop_token stop) {
  if (!model) return;
  std::function<bool()> is_outside;
  if (model->provider != ModelChoice::Provider::built_in) {
    is_outside = [&app, choice = *model, stop = std::move(stop)] {
      return runs_outside(app, choice, stop);
    };
  }
  judge_ = std::make_shared<Judge>(app, std::move(is_outside));
}

Reason OffLimits::reason(OpenVault& vault, std::string_view path) const {
  if (is_memory_note(path)) return kMemory;
  return judge_ ? judge_->reason(vault, path, nullptr) : std::nullopt;
}

Reason OffLimits::reason(OpenVault& vault, const Note& note) const {
  std::error_code unknown;
  if (is_memory_note(note.path) ||
      is_memory_note(weakly_canonical(vault.root() / note.path, unknown).native())) {
    return kMemory;
  }
  return judge_ ? judge_->reason(vault, note.path, &note) : std::nullopt;
}

bool OffLimits::overlaps(OpenVault& vault) const {
  return judge_ && (judge_->keeps_local(vault) || judge_->has_ai_off(vault.root()));
}

bool OffLimits::keeps_local(OpenVault& vault) const { return judge_ && judge_->keeps_local(vault); }

}  // namespace ibid
