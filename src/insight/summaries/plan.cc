#include "insight/summaries/plan.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "base/clock.h"
#include "base/format.h"
#include "base/text.h"
#include "insight/problems/standing.h"

namespace ibid {
namespace {

constexpr std::size_t kLeastShare = 300;  // Bytes of a note that are still worth reading.
constexpr std::size_t kLongestTitle = 100;
constexpr std::size_t kQuotedBytes = 700;
constexpr std::size_t kMostInASection = 30;
constexpr std::size_t kBytesPerToken = 3;
constexpr std::size_t kInstructionTokens = 200;

std::size_t label_bytes(const Gist& gist) {
  return std::min(gist.note->document.title.size(), kLongestTitle) + 16;
}

// The most that each note may have, so that all fit. Short ones leave their room to the long.
std::size_t fair_share(std::span<const Gist> notes, std::size_t room) {
  std::vector<std::size_t> sizes;
  for (const Gist& gist : notes) {
    sizes.push_back(gist.bytes());
    room -= std::min(room, label_bytes(gist));
  }
  std::ranges::sort(sizes);
  std::size_t left = sizes.size();
  for (const std::size_t size : sizes) {
    if (size * left > room) return room / left;
    room -= size;
    --left;
  }
  return SIZE_MAX;
}

std::size_t prompt_bytes(std::span<const Span> batch) {
  std::size_t bytes = 0;
  for (const Span& sentence : batch) bytes += line_text(sentence).size() + 12;
  return bytes;
}

auto place_of(const Span& span) { return std::pair(span.note->path, span.range.start); }

// A decision or a task of several sentences is one point.
void add_by_rule(const Gist& gist, std::vector<SummaryPoint>& points) {
  std::vector<Gist::Line> lines = gist.lines;
  std::erase_if(lines, [](const Gist::Line& line) { return !line.section; });
  std::ranges::sort(lines, {}, [](const Gist::Line& line) { return line.range.start; });
  const Document& document = gist.note->document;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    Gist::Line line = lines[i];
    while (i + 1 < lines.size() && lines[i + 1].section == line.section &&
           line.bytes + lines[i + 1].bytes < 400 &&
           document.slice({line.range.end, std::max(line.range.end, lines[i + 1].range.start)}) ==
               " ") {
      line.range.end = lines[++i].range.end;
      line.bytes += lines[i].bytes;
    }
    SummaryPoint& point = points.emplace_back(quoted_point(gist.span_of(line)));
    point.section = line.section;
    if (point.text.starts_with("To do: ")) point.text.erase(0, 7);
  }
}

bool is_done_task(const Span& span) {
  return std::ranges::any_of(overlapping(span.note->document.tasks, span.range), [](auto& task) {
    return task.state == Task::State::done || task.state == Task::State::cancelled;
  });
}

}  // namespace

SummaryLimits summary_limits(const ChatModel* model, SummaryShape shape) {
  if (model == nullptr) return {.notes = shape == SummaryShape::digest ? 2000U : 40U};
  SummaryLimits limits = model->is_local() ? SummaryLimits{0, 12, 2400, 200, 4}
                                           : SummaryLimits{0, 20, 24'000, 1500, 10};
  // At a cautious two bytes a token, that leaves room for the instructions and the reply.
  limits.batch_bytes = std::min<std::size_t>(limits.batch_bytes, model->context_tokens() * 3 / 4);
  limits.reply_tokens = std::min(limits.reply_tokens, model->context_tokens() / 4);
  limits.notes = std::clamp<std::size_t>(limits.batches * limits.batch_bytes / kLeastShare, 1, 500);
  return limits;
}

std::size_t SummaryPlan::calls(SummaryShape shape) const {
  return batches.size() + (shape == SummaryShape::overview && batches.size() > 1 ? 1 : 0);
}

Usage SummaryPlan::tokens(SummaryShape shape) const {
  std::size_t bytes = calls(shape) > batches.size() ? limits.batch_bytes : 0;
  for (const std::vector<Span>& batch : batches) bytes += prompt_bytes(batch);
  return {static_cast<int>((bytes / kBytesPerToken) + (calls(shape) * kInstructionTokens)),
          static_cast<int>(calls(shape)) * limits.reply_tokens};
}

SummaryPlan plan_summary(std::vector<Gist> notes, const SummaryLimits& limits) {
  std::erase_if(notes, [](const Gist& gist) { return gist.lines.empty(); });
  std::ranges::sort(notes, {}, [](const Gist& gist) { return std::string_view(gist.note->path); });
  SummaryPlan plan{limits, std::move(notes)};
  if (limits.batches == 0) return plan;
  const std::size_t share = fair_share(plan.notes, limits.batches * limits.batch_bytes);
  std::vector<Span> all;
  for (const Gist& gist : plan.notes) {
    std::vector<Span> taken = gist.best(share);
    plan.shortened += taken.size() < gist.lines.size() ? 1 : 0;
    all.append_range(std::move(taken));
  }
  // Of even size, so that the last is no stub.
  const std::size_t total = prompt_bytes(all);
  const std::size_t count =
      std::min(limits.batches, (total + limits.batch_bytes - 1) / limits.batch_bytes);
  std::size_t before = 0;
  for (Span& sentence : all) {
    if (before * count / total >= plan.batches.size()) plan.batches.emplace_back();
    before += prompt_bytes({&sentence, 1});
    plan.batches.back().push_back(std::move(sentence));
  }
  return plan;
}

SummaryPlan plan_summary(const std::string& vault, const FolderNotes& folder,
                         const SummaryLimits& limits, const Monitor& monitor) {
  std::vector<Gist> notes;
  std::size_t read = 0;
  while (read < folder.notes.size() && notes.size() < limits.notes) {
    check_stop(monitor.stop);
    Gist gist = gist_of(vault, folder.snapshot->read(folder.notes[read++]));
    if (!gist.lines.empty()) notes.push_back(std::move(gist));
  }
  SummaryPlan plan = plan_summary(std::move(notes), limits);
  plan.left_out = folder.notes.size() - read;
  return plan;
}

std::vector<SummaryPoint> quoted_overview(std::span<const Gist> notes) {
  std::vector<SummaryPoint> points;
  for (const Gist& gist : notes) {
    for (const Span& sentence : gist.best(notes.size() == 1 ? kQuotedBytes : 0)) {
      SummaryPoint point = quoted_point(sentence);
      points.push_back(notes.size() == 1 ? std::move(point) : with_title(std::move(point)));
    }
  }
  return points;
}

Digest digest_of(std::span<const Gist> notes, std::vector<SummaryPoint> more) {
  std::vector<SummaryPoint> points;
  for (const Gist& gist : notes) add_by_rule(gist, points);
  std::set<std::vector<std::pair<std::string, std::uint32_t>>> pairs;
  for (SummaryPoint& point : more) {
    const auto is_known = [&](const Span& span) {
      return std::ranges::any_of(points, [&](const SummaryPoint& known) {
        return known.section != DigestSection::contradictions &&
               std::ranges::any_of(known.spans, [&](const Span& other) {
                 return other.note == span.note && other.range.contains(span.range);
               });
      });
    };
    if (point.section == DigestSection::contradictions) {
      std::vector places{place_of(point.spans.front()), place_of(point.spans.back())};
      std::ranges::sort(places);
      if (!pairs.insert(std::move(places)).second) continue;
    } else if (std::ranges::any_of(point.spans, is_known) ||
               std::ranges::any_of(point.spans, is_done_task)) {
      continue;
    }
    points.push_back(std::move(point));
  }
  std::ranges::stable_sort(points, std::greater(), [](const SummaryPoint& point) {
    return point.spans.front().context().date;
  });
  std::ranges::stable_sort(points, {}, &SummaryPoint::section);
  Digest digest;
  for (SummaryPoint& point : points) {
    const DigestSection section = point.section.value_or(DigestSection::ideas);
    if (digest.parts.empty() || digest.parts.back().section != section) {
      digest.parts.push_back({section});
    }
    Digest::Part& part = digest.parts.back();
    if (part.points.size() == kMostInASection) {
      ++part.more;
    } else {
      const bool needs_title = notes.size() > 1 && section != DigestSection::contradictions;
      part.points.push_back(needs_title ? with_title(std::move(point)) : std::move(point));
    }
  }
  return digest;
}

SummaryPoint contradiction_between(const Span& one, const Span& other, bool is_doubtful) {
  return {formatted("{}{} But {}", is_doubtful ? "Perhaps: " : "",
                    with_title(quoted_point(one)).text, with_title(quoted_point(other)).text),
          {one, other},
          DigestSection::contradictions};
}

std::vector<SummaryPoint> contradictions_in(Index& index, const WritableVault& vault,
                                            const Settings& settings, std::span<const Gist> notes,
                                            const IsClosed& is_closed, const Monitor& monitor) {
  if (notes.empty()) return {};
  ContradictionSearch search{.vault = notes.front().vault, .is_closed = is_closed};
  for (const Gist& gist : notes) search.paths.push_back(gist.note->path);
  std::vector<SummaryPoint> points;
  for (const Contradiction& pair :
       standing_contradictions(index, vault, settings, search, monitor).pairs) {
    points.push_back(contradiction_between(pair.here.span, pair.there.span, false));
  }
  return points;
}

std::string coverage_text(const SummaryPlan& plan, std::string_view place) {
  const std::size_t read = plan.notes.size();
  std::string text = plan.left_out == 0
                         ? formatted("{} in {}.", count_of(read, "note"), place)
                         : formatted("the newest {} of {} in {}; the cap leaves out {}.", read,
                                     count_of(read + plan.left_out, "note"), place,
                                     count_of(plan.left_out, "older note"));
  if (plan.shortened > 0) {
    text += formatted(" The model reads only the key sentences of {}.",
                      count_of(plan.shortened, "longer note"));
  }
  return text;
}

}  // namespace ibid
