#include "vault/merge.h"

#include "vault/alignment.h"

namespace ibid {
namespace {

bool starts_line(std::string_view text, std::size_t at) {
  return at == 0 || text[at - 1] == '\n' ||
         (text[at - 1] == '\r' && !text.substr(at).starts_with('\n'));
}

// Whether it stops where a line starts, before and after it is made.
bool ends_lines(std::string_view base, const Splice& splice) {
  return starts_line(base, splice.end) &&
         (splice.text.empty() ? starts_line(base, splice.start)
                              : starts_line(splice.text, splice.text.size()));
}

// Splices of the two sides may touch only between lines, and not to add lines at one place.
bool may_follow(std::string_view base, const Splice& first, const Splice& second) {
  if (first.end != second.start) return first.end < second.start;
  return ends_lines(base, first) && (first.start != second.end || !ends_lines(base, second));
}

std::optional<std::string> combined(std::string_view base, std::span<const Splice> ours,
                                    std::span<const Splice> theirs) {
  std::vector<Splice> both;
  const auto take = [&](std::span<const Splice>& side) {
    both.push_back(side.front());
    side = side.subspan(1);
  };
  while (!ours.empty() && !theirs.empty()) {
    const Splice& our = ours.front();
    const Splice& their = theirs.front();
    if (our.start == their.start && our.end == their.end && our.text == their.text) {
      take(ours);
      theirs = theirs.subspan(1);
    } else if (may_follow(base, our, their)) {
      take(ours);
    } else if (may_follow(base, their, our)) {
      take(theirs);
    } else {
      return std::nullopt;
    }
  }
  both.append_range(ours);
  both.append_range(theirs);
  return spliced(base, both);
}

// A paragraph that comes or goes can take the blank line above it or the one below.
std::optional<std::string> merged_from(Side side, std::string_view base, std::string_view ours,
                                       std::string_view theirs) {
  for (const Side blanks : {Side::end, Side::start}) {
    auto result =
        combined(base, aligned(base, ours, side, blanks), aligned(base, theirs, side, blanks));
    if (result) return result;
  }
  return std::nullopt;
}

}  // namespace

std::vector<Splice> splices_between(std::string_view before, std::string_view after) {
  return aligned(before, after, Side::start, Side::end);
}

std::optional<std::string> merged(std::string_view base, std::string_view ours,
                                  std::string_view theirs) {
  if (theirs == base || theirs == ours) return std::string(ours);
  if (ours == base) return std::string(theirs);
  if (!starts_line(base, base.size())) {
    // The last line is then like any other.
    const std::string end(usual_line_end(base));
    auto result =
        merged(std::string(base) + end, std::string(ours) + end, std::string(theirs) + end);
    if (!result || !result->ends_with(end)) return std::nullopt;
    result->resize(result->size() - end.size());
    return result;
  }
  // Where text repeats, it can be unclear which copy was changed. Then the two readings differ.
  auto result = merged_from(Side::start, base, ours, theirs);
  return result && result == merged_from(Side::end, base, ours, theirs) ? result : std::nullopt;
}

}  // namespace ibid
