#include "app/vaults/note_search.h"

#include <unicode/uchar.h>
#include <unicode/uscript.h>

#include <algorithm>

#include "document/scanning.h"
#include "jobs/turns.h"
#include "retrieval/ranking/snippet.h"

namespace ibid {
namespace {

// A word, or one character of a script that is written without spaces.
struct Piece {
  Range bytes;
  std::pair<int, int> units;
  bool unspaced;
};

std::vector<Piece> pieces_of(std::string_view text) {
  std::vector<Piece> pieces;
  int units = 0;
  for (Offset at = 0; at < text.size();) {
    const Offset start = at;
    const auto c = static_cast<UChar32>(next_character(text, at));
    const int first_unit = std::exchange(units, units + (c > 0xFFFF ? 2 : 1));
    if ((U_GET_GC_MASK(c) & (U_GC_L_MASK | U_GC_N_MASK | U_GC_M_MASK)) == 0) continue;
    UErrorCode status = U_ZERO_ERROR;
    const UScriptCode script = uscript_getScript(c, &status);
    const bool unspaced = uscript_breaksBetweenLetters(script) != 0;
    const bool goes_on = !pieces.empty() && pieces.back().bytes.end == start &&
                         (script == USCRIPT_INHERITED || !(unspaced || pieces.back().unspaced));
    if (!goes_on) pieces.push_back({{start, at}, {first_unit, units}, unspaced});
    pieces.back().bytes.end = at;
    pieces.back().units.second = units;
  }
  return pieces;
}

std::vector<std::pair<int, int>> marks_in(std::string_view text, const TermMatcher& matcher) {
  std::vector<std::pair<int, int>> marks;
  const auto mark = [&](const Piece& first, const Piece& last) {
    if (matcher.matches(text.substr(first.bytes.start, last.bytes.end - first.bytes.start))
            .none()) {
      return false;
    }
    if (marks.empty() || marks.back().second < first.units.first) marks.push_back(first.units);
    marks.back().second = last.units.second;
    return true;
  };
  const Piece* unmarked = nullptr;
  for (const std::vector<Piece> pieces = pieces_of(text); const Piece& piece : pieces) {
    const bool alone = mark(piece, piece);
    if (!alone && unmarked != nullptr && piece.unspaced) mark(*unmarked, piece);
    unmarked = piece.unspaced && !alone ? &piece : nullptr;
  }
  return marks;
}

}  // namespace

ShownHits search_notes(const Home& home, std::span<const std::shared_ptr<OpenVault>> vaults,
                       const NoteSearch& search, const std::stop_token& stop) {
  Query query = parse_search(search.text, search.typing);
  query.folder = search.folder;
  const Foreground foreground(home);
  struct Ranked {
    Span span;
    float score;
    const TermMatcher* matcher;
  };
  std::vector<Ranked> ranked;
  std::vector<SearchResult> results;
  results.reserve(vaults.size());
  ShownHits shown;
  for (const auto& vault : vaults) {
    if (!search.typing) vault->freshen({.stop = stop});
    const SearchResult& result = results.emplace_back(
        vault->find(query, {search.limit, search.typing}, {.stop = stop}).result);
    for (const Hit& hit : result.ranking.hits) {
      ranked.push_back({vault->best_span(hit), hit.score, &result.ranking.matcher});
    }
    for (const std::string& notice : result.notices) {
      if (!std::ranges::contains(shown.notices, notice)) shown.notices.push_back(notice);
    }
  }
  if (vaults.size() > 1) std::ranges::stable_sort(ranked, std::greater(), &Ranked::score);
  for (Ranked& hit : std::span(ranked).first(std::min(search.limit, ranked.size()))) {
    const Span span = snippet(std::move(hit.span), *hit.matcher);
    shown.hits.push_back({span, hit.score, marks_in(span.readable(), *hit.matcher)});
  }
  return shown;
}

}  // namespace ibid
