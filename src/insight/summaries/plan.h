#pragma once

#include "base/progress.h"
#include "insight/summaries/gist.h"
#include "llm/model.h"
#include "store/settings.h"
#include "vault/change_set.h"

// What a summary will read, and what can be said of it with no model. See docs/summaries.md.
namespace ibid {

enum class SummaryShape : std::uint8_t { overview, digest };

struct SummaryLimits {
  std::size_t notes = 0;
  std::size_t batches = 0;  // None if no model reads.
  std::size_t batch_bytes = 0;
  int reply_tokens = 0;
  std::size_t sentences = 0;  // That a reply is asked for.
};

// A local model gets small batches, since the user waits while it reads. `model` may be null.
SummaryLimits summary_limits(const ChatModel* model, SummaryShape shape);

struct SummaryPlan {
  SummaryLimits limits;
  std::vector<Gist> notes;                 // Those that are read, by path. None is empty.
  std::vector<std::vector<Span>> batches;  // Their sentences, in that order.
  std::size_t left_out = 0;                // The oldest notes, for which the cap has no room.
  std::size_t shortened = 0;               // Notes of which only the key sentences are read.

  // One for each batch, and one more to join those of an overview.
  std::size_t calls(SummaryShape shape) const;
  // An estimate, with each reply as long as it may be.
  Usage tokens(SummaryShape shape) const;
};

SummaryPlan plan_summary(std::vector<Gist> notes, const SummaryLimits& limits);
SummaryPlan plan_summary(const std::string& vault, const FolderNotes& folder,
                         const SummaryLimits& limits, const Monitor& monitor);

// The key sentences of one note, or the best one of each of several.
std::vector<SummaryPoint> quoted_overview(std::span<const Gist> notes);

struct Digest {
  struct Part {
    DigestSection section;
    std::vector<SummaryPoint> points;  // At least one, and those of the newest notes first.
    std::size_t more = 0;              // That had no room.
  };
  std::vector<Part> parts;
};

// What the rules find in the notes, with `more`: a model's points, and contradictions. One that
// rests on a sentence which is in the digest already adds nothing.
Digest digest_of(std::span<const Gist> notes, std::vector<SummaryPoint> more);

// Those with at least one side among the notes, as the Problems panel has them.
std::vector<SummaryPoint> contradictions_in(Index& index, const WritableVault& vault,
                                            const Settings& settings, std::span<const Gist> notes,
                                            const IsClosed& is_closed, const Monitor& monitor);
SummaryPoint contradiction_between(const Span& one, const Span& other, bool is_doubtful);

// "the newest 40 of 52 notes in Work; …": all that a cap left out.
std::string coverage_text(const SummaryPlan& plan, std::string_view place);

}  // namespace ibid
