#pragma once

#include "inference/embedder.h"
#include "insight/summaries/plan.h"

namespace ibid {

// Has a model write points. Each is held against the notes' own sentences (docs/claims.md), also
// when it joins earlier points, and is dropped unless they support it.
class SummaryWriter {
 public:
  struct Setup {
    ChatModel& model;
    // What a chat's prompts start with. Each request goes on from it, and so leaves it cached.
    ChatRequest opening;
    SummaryLimits limits;
    std::stop_token stop;
    // These may be null.
    std::function<std::vector<Embedding>(std::span<const std::string> texts)> embed;
    std::function<void(std::string_view)> on_status;
    std::function<void(const Usage&)> on_usage;
  };

  explicit SummaryWriter(Setup setup) : setup_(std::move(setup)) {}

  // There may be none.
  std::vector<SummaryPoint> overview(const SummaryPlan& plan);
  // Each has a section.
  std::vector<SummaryPoint> digest(const SummaryPlan& plan);
  // What the points that fit one request say to `task`. Each group has its turn.
  std::vector<SummaryPoint> join(std::span<const std::vector<SummaryPoint>> groups,
                                 std::string_view task);

  // Sentences that the notes did not support.
  std::size_t dropped() const { return dropped_; }

 private:
  std::vector<SummaryPoint> write(std::span<const Span> sources, std::string_view prompt);
  std::string ask(std::string_view prompt);
  void announce(std::size_t call, std::size_t calls, std::string_view what) const;

  Setup setup_;
  std::size_t dropped_ = 0;
};

}  // namespace ibid
