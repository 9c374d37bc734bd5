#include "tools/insight/summary_tool.h"

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"
#include "insight/summaries/kept.h"
#include "insight/summaries/plan.h"
#include "tools/reading/reach.h"

namespace ibid {
namespace {

constexpr std::size_t kLabelBytes = 24;

// Takes each point's sentences while there is room, and gives how many points had none.
std::size_t add_excerpts(std::span<const SummaryPoint> points, std::size_t room, Outcome& outcome) {
  std::size_t left = points.size();
  for (const SummaryPoint& point : points) {
    std::size_t bytes = 0;
    for (const Span& span : point.spans) {
      bytes += span.range.size() + span.note->path.size() + kLabelBytes;
    }
    if (bytes > room) continue;
    room -= bytes;
    outcome.excerpts.append_range(point.spans);
    --left;
  }
  return left;
}

Outcome summarise(ToolContext& context, const Arguments& arguments) {
  const std::string path(trim(arguments.text("path")));
  const bool is_digest = arguments.text("shape") == "digest";
  const SummaryLimits limits =
      summary_limits(nullptr, is_digest ? SummaryShape::digest : SummaryShape::overview);
  Index& index = context.vault.index();
  const std::string root = context.vault.writable().root;
  const IsClosed is_closed = [&](std::string_view note) { return context.vault.is_closed(note); };
  const Monitor monitor{.stop = context.stop};
  Outcome outcome{.summary = formatted("Summarise {}", path.empty() ? "the vault" : path)};
  SummaryPlan plan;
  const auto snapshot = index.snapshot();
  if (const auto number = snapshot->find(path); number && !is_closed(path)) {
    const auto note = snapshot->read(*number);
    plan = plan_summary({gist_of(root, note)}, limits);
    std::vector<std::string> kept;
    for (SummaryPoint& point : kept_note_summary(index, root, note)) {
      kept.push_back(std::move(point.text));
    }
    if (!kept.empty()) {
      outcome.text = formatted("Its summary: {}\n", clip(join(kept, " "), context.room / 3));
    }
  } else {
    const Json where = {{"folder", path}};
    const std::string folder = reach_of(context, Arguments(where)).folder;
    plan = plan_summary(root, notes_to_summarise(index, folder, is_closed), limits, monitor);
    outcome.text = "From " + coverage_text(plan, folder.empty() ? "the vault" : folder) + '\n';
  }
  const std::size_t room = context.room - std::min(context.room, outcome.text.size() + 300);
  const auto add = [&](std::string_view name, std::span<const SummaryPoint> points,
                       std::size_t more, std::size_t share) {
    const std::size_t first = outcome.excerpts.size() + 1;
    more += add_excerpts(points, share, outcome);
    outcome.text += formatted("{}: ", name);
    outcome.text += first > outcome.excerpts.size()
                        ? "none shown"
                        : formatted("passages {} to {} below", first, outcome.excerpts.size());
    outcome.text += more == 0 ? ".\n" : formatted("; {} more had no room.\n", more);
  };
  if (is_digest) {
    const Digest digest = digest_of(
        plan.notes, contradictions_in(index, context.vault.writable(), context.vault.settings(),
                                      plan.notes, is_closed, monitor));
    for (const Digest::Part& part : digest.parts) {
      add(heading_of(part.section), part.points, part.more, room / digest.parts.size());
    }
    if (digest.parts.empty()) outcome.text += "No decisions, open items, ideas or questions.";
  } else if (plan.notes.empty()) {
    outcome.text += "There is no text to summarise.";
  } else {
    add("Key sentences", quoted_overview(plan.notes), 0, room);
  }
  outcome.text = std::string(trim(outcome.text));
  return outcome;
}

}  // namespace

Tool summarise_tool() {
  return {.name = "summarise",
          .description = "The key sentences of a note or folder.",
          .parameters = {{.name = "path"},
                         {.name = "shape",
                          .help = "digest: decisions, open items, ideas, contradictions, questions",
                          .choices = "overview|digest"}},
          .run = summarise};
}

}  // namespace ibid
