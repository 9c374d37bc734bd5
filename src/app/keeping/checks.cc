#include "app/keeping/checks.h"

#include <nlohmann/json.hpp>

#include "grounding/saved/word_diff.h"
#include "vault/paths.h"

namespace ibid {

Citation citation_of(const SourceRecord& source, std::string vault) {
  return {.number = source.number,
          .source = {std::move(vault), source.path},
          .hash = source.hash,
          .range = {source.start, source.end},
          .line = source.line,
          .passage = source.quote,
          .fragment = source.fragment,
          .page = source.page};
}

std::optional<VaultRecord> Judges::record_of(const std::string& vault) {
  if (vault == kOwnVault) return VaultRecord{vault_.id(), vault_.root()};
  std::error_code gone;
  auto record = app_.store().vault_known_as(vault);
  return record && is_directory(record->root, gone) ? record : std::nullopt;
}

Judges::Bench* Judges::bench(const std::string& vault) {
  auto known = benches_.find(vault);
  if (known == benches_.end()) {
    std::optional<Bench> opened;
    if (const auto record = record_of(vault)) {
      const bool own = vault == kOwnVault;
      const auto index = own ? std::shared_ptr<Index>(std::shared_ptr<void>(), &vault_.index())
                             : std::make_shared<Index>(record->root, app_.index_folder(*record),
                                                       version_keeping(app_, record->id));
      if (refreshing_ && own) vault_.freshen(*refreshing_);
      if (refreshing_ && !own) index->refresh(*refreshing_);
      opened.emplace(record->root, index, index->snapshot(),
                     CitationJudge(record->root, index->folder()));
      opened->judge.look_at(opened->snapshot);
    }
    known = benches_.emplace(vault, std::move(opened)).first;
  }
  return known->second ? &*known->second : nullptr;
}

std::shared_ptr<const Snapshot> Judges::snapshot() {
  return bench(std::string(kOwnVault))->snapshot;
}

bool Judges::catch_up() {
  // Another vault may have been added, moved or forgotten since.
  bool changed =
      std::erase_if(benches_, [&](const auto& entry) {
        const auto record = record_of(entry.first);
        return (entry.second ? entry.second->root : Path()) != (record ? record->root : Path());
      }) > 0;
  for (auto& [vault, bench] : benches_) {
    if (bench) changed |= bench->judge.look_at(bench->snapshot = bench->index->snapshot());
  }
  return changed;
}

std::vector<Verdict> Judges::judge(std::span<const Citation> citations) {
  std::map<std::string, std::vector<std::size_t>> by_vault;
  for (std::size_t i = 0; i < citations.size(); ++i)
    by_vault[citations[i].source.vault].push_back(i);
  std::vector<Verdict> verdicts(citations.size(), {.reason = "the source is outside the vaults"});
  for (const auto& [vault, positions] : by_vault) {
    Bench* const found = bench(vault);
    if (found == nullptr) continue;
    std::vector<Citation> cited;
    for (const std::size_t position : positions) cited.push_back(citations[position]);
    auto position = positions.begin();
    for (Verdict& verdict : found->judge.judge(cited)) verdicts[*position++] = std::move(verdict);
  }
  return verdicts;
}

bool Judges::still_stands(const Citation& citation, const Verdict& verdict) {
  Bench* const found = bench(citation.source.vault);
  return found != nullptr && !verdict.rests_on.empty() &&
         std::ranges::all_of(verdict.rests_on, [&](const auto& note) {
           return found->judge.version(note.first) == note.second;
         });
}

CheckState AnswerCheck::state() const {
  CheckState worst = problem.empty() ? CheckState::intact : CheckState::unverified;
  for (const Verdict& verdict : verdicts) worst = std::max(worst, verdict.state);
  return worst;
}

AnswerCheck read_answer(const Document& note) {
  try {
    return {note.path, read_saved_answer(note)};
  } catch (const Error& error) {
    return {.path = note.path, .problem = error.what()};
  }
}

std::vector<AnswerCheck> check_answers(App& app, OpenVault& vault,
                                       std::span<const std::string> paths, const Monitor& monitor) {
  Judges judges(app, vault, monitor);
  const std::shared_ptr<const Snapshot> snapshot = judges.snapshot();
  std::vector<AnswerCheck> checks;
  for (const std::string& path : paths) {
    std::string bytes = read_file(checked_path(vault.root(), path), segment_format::kMaxNoteBytes);
    checks.push_back(read_answer(read_document(path, std::move(bytes), snapshot->conventions())));
  }
  if (paths.empty()) {
    for (const std::uint32_t note : snapshot->saved_answers()) {
      checks.push_back(read_answer(snapshot->read(note)->document));
    }
    std::ranges::sort(checks, {}, &AnswerCheck::path);
  }
  std::vector<Citation> citations;
  for (const AnswerCheck& check : checks) citations.append_range(check.answer.citations);
  std::vector<Verdict> verdicts = judges.judge(citations);
  auto next = std::move_iterator(verdicts.begin());
  for (AnswerCheck& check : checks) {
    check.verdicts.assign(next, next + std::ssize(check.answer.citations));
    next += std::ssize(check.verdicts);
  }
  return checks;
}

Json to_json(const AnswerCheck& check, const std::function<Json(const Span&)>& span_json) {
  const SavedAnswer& answer = check.answer;
  Json json = {{"path", check.path},
               {"state", name_of(check.state())},
               {"question", answer.question},
               {"asked", std::chrono::milliseconds(answer.asked.time_since_epoch()).count()},
               {"citations", Json::array()}};
  if (!answer.model.empty()) json["model"] = answer.model;
  if (!check.problem.empty()) json["problem"] = check.problem;
  for (std::size_t i = 0; i < check.verdicts.size(); ++i) {
    const Citation& citation = answer.citations[i];
    const Verdict& verdict = check.verdicts[i];
    Json& entry = json["citations"].emplace_back(Json{{"n", citation.number},
                                                      {"path", citation.source.path},
                                                      {"state", name_of(verdict.state)},
                                                      {"saved", citation.passage}});
    if (citation.page != 0) entry["page"] = citation.page;
    if (!verdict.reason.empty()) entry["reason"] = verdict.reason;
    if (verdict.now) entry["now"] = span_json(*verdict.now);
    if (verdict.state != CheckState::changed) continue;
    for (const DiffPiece& piece : word_diff(citation.passage, verdict.now->source())) {
      entry["diff"].push_back({{"op", name_of(piece.op)}, {"text", piece.text}});
    }
  }
  return json;
}

}  // namespace ibid
