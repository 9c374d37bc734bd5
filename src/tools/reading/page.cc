#include "tools/reading/page.h"

#include <algorithm>

#include "base/credentials.h"
#include "base/format.h"
#include "base/text.h"

namespace ibid {
namespace {

constexpr std::size_t kFrameBytes = 200;  // The heading, and how to go on.
constexpr std::size_t kLabelBytes = 24;   // What an excerpt gets besides its path.
constexpr std::size_t kLongestEntry = 600;

}  // namespace

ResultPage::ResultPage(const ToolContext& context, const Arguments& arguments, std::size_t most)
    : room_(std::max(context.room, 2 * kFrameBytes) - kFrameBytes),
      most_(most),
      skip_(std::max<std::int64_t>(arguments.number("skip", 0), 0)) {}

bool ResultPage::passes_over() {
  if (skipped_ == skip_) return false;
  ++skipped_;
  return true;
}

bool ResultPage::takes(std::size_t bytes) {
  full_ = full_ || shown_ == most_ || (shown_ > 0 && bytes > room_);
  if (full_) return false;
  room_ -= std::min(room_, bytes);
  ++shown_;
  return true;
}

bool ResultPage::add(std::string_view line) {
  if (passes_over()) return true;
  if (line.size() > kLongestEntry) line = without_cut_credentials(line, clip(line, kLongestEntry));
  if (!takes(line.size() + 1)) return false;
  (lines_ += '\n') += line;
  return true;
}

bool ResultPage::add(Span excerpt) {
  if (passes_over()) return true;
  if (shown_ == 0) excerpt.range.end = excerpt.range.start + clip(excerpt.source(), room_).size();
  if (!takes(excerpt.range.size() + excerpt.note->path.size() + kLabelBytes)) return false;
  excerpts_.push_back(std::move(excerpt));
  return true;
}

bool ResultPage::extend(Span excerpt) {
  if (excerpts_.empty()) return add(std::move(excerpt));
  if (!takes(excerpt.range.end - excerpts_.back().range.end)) return false;
  excerpts_.back().range.end = excerpt.range.end;
  return true;
}

Outcome ResultPage::finish(std::string summary, std::string_view heading,
                           std::string_view if_none) && {
  if (shown_ == 0) {
    return {std::move(summary),
            skipped_ == 0 ? std::string(if_none) : formatted("There are only {}.", skipped_)};
  }
  std::string text = std::string(heading) + lines_;
  if (full_) text += formatted("\nThere are more; go on with skip={}.", skip_ + shown_);
  return {std::move(summary), std::string(trim(text)), std::move(excerpts_)};
}

}  // namespace ibid
