#include "app/keeping/keeping.h"

#include <nlohmann/json.hpp>

#include "app/keeping/checks.h"
#include "app/privacy/local_only.h"
#include "app/vaults/writing.h"
#include "base/clock.h"
#include "base/hash.h"
#include "base/text.h"
#include "grounding/saved/appending.h"
#include "tools/tasks/templates.h"
#include "vault/paths.h"

namespace ibid {
namespace {

// Another program may write the note between our reading and our writing it.
constexpr int kAttempts = 5;

template <typename Write>
Kept with_retries(const Write& write) {
  for (int attempt = 1;; ++attempt) {
    try {
      return write();
    } catch (const Error& error) {
      if (error.fault() != Fault::conflict || attempt == kAttempts) throw;
    }
  }
}

std::string clean_folder(std::string_view folder) {
  folder = trim(folder);
  while (folder.ends_with('/')) folder.remove_suffix(1);
  return std::string(folder);
}

std::string note_path(const std::string& folder, std::string_view name) {
  return Path(clean_folder(folder)) / formatted("{}.md", name);
}

bool has_answer(const TurnRecord& turn) {
  return turn.state != TurnRecord::State::running && !trim(turn.text).empty();
}

void require_answer(std::span<const TurnRecord> turns) {
  if (std::ranges::any_of(turns, has_answer)) return;
  if (turns.size() == 1 && turns[0].state == TurnRecord::State::running) {
    fail(Fault::conflict, "the answer is still being written; wait for it, or stop it");
  }
  fail(Fault::usage, "there is no answer to keep");
}

// In place of an earlier answer stand the passages that it cited, which can be linked and checked.
std::vector<SourceRecord> sources_in_notes(const TurnRecord& turn, Conversations& store) {
  std::vector<SourceRecord> all;
  for (const SourceRecord& source : turn.sources) {
    try {
      if (source.turn.empty()) {
        all.push_back(source);
        continue;
      }
      for (SourceRecord& behind : store.turn(source.turn).sources) {
        behind.number = source.number;
        if (behind.cited) all.push_back(std::move(behind));
      }
    } catch (const Error& error) {
      if (error.fault() != Fault::not_found) throw;
      all.push_back(source);
    }
  }
  return all;
}

// A note that the model may have known of, and that is local-only by now.
std::optional<std::string> local_only_behind(std::span<const TurnRecord> turns, App& app) {
  const std::vector<VaultRecord> vaults = app.store().vaults();
  for (const TurnRecord& turn : turns) {
    for (const NoteRef& note : app.conversations().notes_behind(turn.id)) {
      const auto vault = std::ranges::find(vaults, note.vault, &VaultRecord::id);
      if (vault != vaults.end() && is_local_only(app, vault->root / note.path)) return note.path;
    }
  }
  return std::nullopt;
}

// Outside a local-only folder, only a saved answer's citations can keep its text from being sent.
void check_stays_local(App& app, const Path& file, std::span<const TurnRecord> turns) {
  if (is_local_only(app, file)) return;
  if (const auto note = local_only_behind(turns, app)) {
    fail(Fault::usage,
         "this answer may tell of {}, which is local-only; keep it in a local-only folder", *note);
  }
}

// The detail `summary` of docs/summaries.md; empty for any other turn.
Json summary_in(const TurnRecord& turn) {
  return parse_json(turn.details, "a saved turn").value("summary", Json::object());
}

bool takes_answers(std::optional<Format> format) {
  // A file of no known kind is refused when it is opened.
  return !format || format == Format::markdown || format == Format::html || format == Format::text;
}

}  // namespace

std::string Keeper::folder() const { return vault_.settings().text(setting::kAnswersFolder); }

std::string Keeper::folder_for(const TurnRecord& turn) const {
  const Json summary = summary_in(turn);
  return summary.value("vault_id", "") == vault_.id() ? summary.value("folder", "") : folder();
}

std::string Keeper::title_for(const TurnRecord& turn) {
  return summary_in(turn).value("title", turn.question);
}

void Keeper::remember_folder(const std::string& folder) {
  vault_.settings().set(setting::kAnswersFolder, clean_folder(folder));
}

std::string Keeper::free_name(const std::string& folder, std::string_view title) const {
  if (ascii_lower(title).ends_with(".md")) title.remove_suffix(3);
  const std::string wanted = safe_name(title);
  checked_path(vault_.root(), note_path(folder, wanted));
  std::string name = wanted;
  for (int number = 2;
       is_present(vault_.root() / existing_spelling(vault_.root(), note_path(folder, name)));
       ++number) {
    name = formatted("{} {}", wanted, number);
  }
  return name;
}

std::string Keeper::vault_name(const std::string& id, const std::string& fallback) const {
  if (id == vault_.id()) return std::string(kOwnVault);
  for (const VaultRecord& record : app_.store().vaults()) {
    if (record.id == id) return record.root;
  }
  return fallback == vault_.root() ? std::string(kOwnVault) : fallback;
}

AnswerText Keeper::compose(std::span<const TurnRecord> turns, std::string_view title,
                           const std::string& path) {
  std::vector<KeptTurn> kept;
  std::vector<Citation> own;
  for (const TurnRecord& turn : turns) {
    if (!has_answer(turn)) continue;
    KeptTurn& one = kept.emplace_back(KeptTurn{title_for(turn), turn.text, {}, turn.cautions});
    if (turn.state != TurnRecord::State::done)
      one.cautions.emplace_back("This answer was cut short.");
    for (const SourceRecord& source : sources_in_notes(turn, app_.conversations())) {
      const Citation citation = citation_of(source, vault_name(source.vault_id, source.vault));
      one.sources.push_back({.citation = citation,
                             .title = source.title,
                             .heading = source.headings.empty() ? "" : source.headings.back(),
                             .is_earlier_answer = !source.turn.empty()});
      if (citation.source.vault == kOwnVault) own.push_back(citation);
    }
  }
  // A source may have been renamed or deleted since it was read.
  Judges judges(app_, vault_);
  const std::vector<Verdict> verdicts = judges.judge(own);
  auto verdict = verdicts.begin();
  for (KeptTurn& turn : kept) {
    for (KeptSource& source : turn.sources) {
      if (source.citation.source.vault != kOwnVault) continue;
      const Verdict& found = *verdict++;
      const bool still_there = !found.rests_on.empty() && found.rests_on.front().second != 0;
      source.link_path = found.now     ? found.now->note->path
                         : still_there ? source.citation.source.path
                                       : "";
    }
  }
  return answer_text(kept, title,
                     LinkWriter(judges.snapshot(), read_conventions(vault_.root()), path));
}

Kept Keeper::save(std::span<const TurnRecord> turns, std::string_view title,
                  const std::string& folder, std::string_view name) {
  require_answer(turns);
  const TurnRecord& first = *std::ranges::find_if(turns, has_answer);
  SavedAnswer answer{.question = summary_in(first).value("request", first.question),
                     .asked = std::chrono::sys_seconds(std::chrono::seconds(first.started / 1000)),
                     .model = first.model,
                     .folder = first.scope.folder};
  for (const std::string& id : first.scope.vaults) answer.vaults.push_back(vault_name(id));
  std::erase(answer.vaults, "");
  for (const NoteRef& note : first.scope.notes)
    answer.notes.push_back({vault_name(note.vault), note.path});
  if (first.scope.kind == Scope::Kind::file && first.open) {
    answer.file = {vault_name(first.open->vault), first.open->path};
  }
  return with_retries([&] {
    const std::string path = existing_spelling(
        vault_.root(),
        note_path(folder, free_name(folder, trim(name).empty() ? title : trim(name))));
    AnswerText text = compose(turns, title, path);
    answer.citations = std::move(text.citations);
    const bool cites_local = std::ranges::any_of(answer.citations, [&](const Citation& citation) {
      const auto& [vault, source] = citation.source;
      return !vault.empty() &&
             is_local_only(app_, (vault == kOwnVault ? vault_.root() : Path(vault)) / source);
    });
    if (!cites_local) check_stays_local(app_, vault_.root() / path, turns);
    return Kept{path,
                write_as_user(app_.home(), vault_, "keep",
                              CreateFile{path, front_matter_of(answer) + '\n' + text.markdown})};
  });
}

Kept Keeper::append(const TurnRecord& turn, const std::string& path,
                    const std::optional<std::string>& if_absent) {
  require_answer({&turn, 1});
  if (!takes_answers(format_of(path))) {
    fail(Fault::usage, "an answer goes into a Markdown, HTML or text note, which {} is not", path);
  }
  check_stays_local(app_, vault_.root() / path, {&turn, 1});
  const std::string markdown = compose({&turn, 1}, "", path).markdown;
  return with_retries([&] {
    const std::optional<std::string> bytes = editable_bytes(vault_, path);
    if (!bytes && !if_absent) fail(Fault::not_found, "there is no note {}", path);
    const std::string& note = bytes ? *bytes : *if_absent;
    const Splice added = format_of(path) == Format::html ? appended_to_html(note, markdown)
                                                         : appended_to_markdown(note, markdown);
    if (!bytes) {
      return Kept{path,
                  write_as_user(app_.home(), vault_, "keep", CreateFile{path, note + added.text})};
    }
    return Kept{path, write_as_user(app_.home(), vault_, "keep",
                                    EditFile{path, content_hash(note), {added}})};
  });
}

Kept Keeper::insert(const TurnRecord& turn, const std::string& path) {
  return append(turn, path, std::nullopt);
}

Kept Keeper::capture(const TurnRecord& turn) {
  const DailyNote today = daily_note(vault_.root(), ibid::today(), vault_.settings());
  return append(turn, today.path, today.first_text);
}

std::string Keeper::markdown(std::span<const TurnRecord> turns, std::string_view title) {
  return compose(turns, title, "").markdown;
}

std::optional<NoteRef> note_ref_of(const VaultPath& place, App& app, const OpenVault& vault) {
  if (place.vault == kOwnVault) return NoteRef{vault.id(), place.path};
  return app.store().vault_known_as(place.vault).transform([&](const VaultRecord& record) {
    return NoteRef{record.id, place.path};
  });
}

Scope scope_of(const SavedAnswer& answer, App& app, const OpenVault& vault) {
  Scope scope{.kind = answer.file ? Scope::Kind::file : Scope::Kind::vault,
              .folder = answer.folder};
  for (const std::string& name : answer.vaults) {
    if (const auto known = note_ref_of({.vault = name}, app, vault))
      scope.vaults.push_back(known->vault);
  }
  if (scope.vaults.empty()) scope.vaults = {vault.id()};
  for (const VaultPath& note : answer.notes) {
    if (const auto known = note_ref_of(note, app, vault)) scope.notes.push_back(*known);
  }
  return scope;
}

}  // namespace ibid
