#include <nlohmann/json.hpp>

#include "app/vaults/evaluation.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/interrupt.h"
#include "cli/terminal.h"

namespace ibid::cli {
namespace {

void print_scores(const SearchScores& scores) {
  constexpr std::size_t kMissesShown = 5;
  print(
      formatted("{} on {}", count_of(scores.questions, "question"), count_of(scores.notes, "note")),
      Style::bold);
  print(
      formatted("nDCG@10    {:.3f}\nRecall@5   {:.3f}\nRecall@10  {:.3f}\nMRR@10     {:.3f}\n"
                "Median     {:.1f} ms",
                scores.ndcg_at_10, scores.recall_at_5, scores.recall_at_10, scores.mrr_at_10,
                scores.median_milliseconds));
  if (scores.missed.empty()) return;
  print(formatted(
      "\nNo right note among the first ten, for {}{}:", count_of(scores.missed.size(), "question"),
      scores.missed.size() > kMissesShown ? " (--json lists them all)" : ""));
  for (std::size_t i = 0; i < std::min(scores.missed.size(), kMissesShown); ++i) {
    print("  " + collapse_spaces(scores.missed[i]), Style::dim);
  }
}

}  // namespace

int eval(const Call& call) {
  if (!call.text.empty() && call.vault)
    fail(Fault::usage, "name a judged set or a vault, not both");
  App app(call.home);
  const Interrupt interrupt;
  const Monitor monitor = progress_monitor(interrupt.token());
  SearchScores scores;
  if (call.text.empty()) {
    OpenVault vault(app, app.vault_root(call.vault));
    scores = score_past_questions(vault, call.keyword_only, monitor);
  } else {
    scores = score_judged_set(app, call.text, call.split, call.keyword_only, monitor);
  }
  for (const std::string& notice : scores.notices) tell(notice);
  if (!call.json) {
    print_scores(scores);
    return 0;
  }
  print_json({{"questions", scores.questions},
              {"notes", scores.notes},
              {"ndcg@10", scores.ndcg_at_10},
              {"recall@5", scores.recall_at_5},
              {"recall@10", scores.recall_at_10},
              {"mrr@10", scores.mrr_at_10},
              {"median_ms", scores.median_milliseconds},
              {"missed", scores.missed}});
  return 0;
}

}  // namespace ibid::cli
