#include "retrieval/candidate.h"

#include <algorithm>

#include "base/format.h"
#include "base/text.h"

namespace ibid {
namespace {

// Sentences that can stand alone. A question takes along its answer, and a colon what it
// introduces. With `whole_lists`, a list is one.
std::vector<Range> statements(const Document& document, const Passage& passage, bool whole_lists) {
  constexpr std::uint32_t kLongestRun = 900;
  std::vector<Range> ranges;
  bool in_list = false;
  int outer_lists = 0;  // Around the sentence that opened the last statement.
  for (const Range range : sentences(document, passage)) {
    if (is_only_an_embed(document, range)) continue;
    const auto blocks = overlapping(document.blocks, range);
    const int lists = blocks.empty() ? 0 : blocks.front().lists;
    const bool listed = lists > 0 && blocks.front().kind == BlockKind::list_item;
    const std::string_view last = ranges.empty() ? "" : document.slice(ranges.back());
    const bool leads_in = last.ends_with(':') || last.ends_with('?') || last.ends_with("？");
    const bool joins = (leads_in || (in_list && listed && (whole_lists || lists > outer_lists))) &&
                       !passage.front_matter && range.end - ranges.back().start <= kLongestRun;
    if (joins && in_list && whole_lists) {
      ranges.back().start = overlapping(document.blocks, ranges.back()).front().range.start;
    }
    in_list = listed && (joins || whole_lists);
    if (joins) {
      ranges.back().end = range.end;
    } else {
      ranges.push_back(range);
      outer_lists = lists;
    }
  }
  return ranges;
}

}  // namespace

bool is_only_an_embed(const Document& document, Range range) {
  return std::ranges::any_of(overlapping(document.links, range), [&](const Link& link) {
    return link.embed && link.range.size() * 10 >= range.size() * 8;
  });
}

void read_sentences(Candidate& candidate, const TermMatcher& matcher) {
  const Document& document = candidate.span.note->document;
  const auto around = matcher.matches(formatted(
      "{} {} {}", candidate.span.note->path, join(document.aliases, " "), candidate.span.trail()));
  const auto anywhere = around | matcher.matches(candidate.span.readable());
  // If the question names only the title or the heading, no item answers it better than another.
  std::vector<Range> ranges = statements(document, candidate.span.context(), anywhere == around);
  if (ranges.empty()) ranges.push_back(candidate.span.range);
  for (const Range range : ranges) {
    std::string text = readable_text(document, range);
    const auto own = matcher.matches(text);
    // What the title says holds for every sentence; the rest of the question tells them apart.
    const float score = matcher.share(own | around) + (0.2F * matcher.share(own));
    candidate.sentences.push_back({range, std::move(text), score});
  }
  candidate.share = matcher.share(anywhere);
  candidate.only_carried = matcher.is_only_carried(anywhere);
}

Span excerpt_of(const Candidate& candidate, std::size_t room) {
  const std::vector<Sentence>& all = candidate.sentences;
  std::size_t first = std::ranges::max_element(all, {}, &Sentence::score) - all.begin();
  std::size_t last = first;
  std::size_t size = all[first].text.size();
  while (true) {
    const bool before = first > 0 && size + all[first - 1].text.size() <= room;
    const bool after = last + 1 < all.size() && size + all[last + 1].text.size() <= room;
    if (!before && !after) break;
    const bool forward = after && (!before || all[last + 1].score >= all[first - 1].score);
    size += all[forward ? ++last : --first].text.size();
  }
  Span span = candidate.span;
  span.range = {all[first].range.start, all[last].range.end};
  return span;
}

}  // namespace ibid
