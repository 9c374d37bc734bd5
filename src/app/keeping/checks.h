#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "app/vaults/open_vault.h"
#include "grounding/saved/citation_judge.h"

// Whether the citations of saved answers still hold.
namespace ibid {

// `vault` is its name in a saved answer.
Citation citation_of(const SourceRecord& source, std::string vault);

// A judge for each vault that one vault's answers cite. For one thread at a time.
class Judges {
 public:
  // With a monitor, each vault's index is refreshed before its first use.
  Judges(App& app, OpenVault& vault, std::optional<Monitor> refreshing = std::nullopt)
      : app_(app), vault_(vault), refreshing_(std::move(refreshing)) {}

  // The index of the answers' own vault.
  std::shared_ptr<const Snapshot> snapshot();
  // Turns to the indexes as they now stand. Returns whether one that was used has changed.
  bool catch_up();

  std::vector<Verdict> judge(std::span<const Citation> citations);
  bool still_stands(const Citation& citation, const Verdict& verdict);

 private:
  struct Bench {
    Path root;
    std::shared_ptr<Index> index;
    std::shared_ptr<const Snapshot> snapshot;
    CitationJudge judge;
  };

  // Nothing for a folder that never was a registered vault's, or if that vault is gone.
  std::optional<VaultRecord> record_of(const std::string& vault);
  Bench* bench(const std::string& vault);

  App& app_;
  OpenVault& vault_;
  std::optional<Monitor> refreshing_;
  std::map<std::string, std::optional<Bench>> benches_;
};

struct AnswerCheck {
  std::string path;
  SavedAnswer answer;
  std::string problem;            // Why its front matter cannot be read.
  std::vector<Verdict> verdicts;  // One for each citation.

  CheckState state() const;
};

// Not yet judged.
AnswerCheck read_answer(const Document& note);

// Against the files as they are now. With no paths, every saved answer of the vault, by path.
// Throws for a path that is not a file of the vault.
std::vector<AnswerCheck> check_answers(App& app, OpenVault& vault,
                                       std::span<const std::string> paths, const Monitor& monitor);

// The API's Checks without the scope. `span_json` writes where a passage is now.
Json to_json(const AnswerCheck& check, const std::function<Json(const Span&)>& span_json);

}  // namespace ibid
