#include "insight/summaries/kept.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <unordered_map>

#include "insight/store.h"

namespace ibid {
namespace {

constexpr float kLeastShare = 0.5F;
constexpr std::size_t kMostMatches = 3;
constexpr std::size_t kMostTried = 20;

// By the note's path: {hash, points: [{text, ranges: [[start, end]]}]}.
InsightStore store_of(const Index& index) { return {index.folder(), "note-summaries", 1}; }

std::vector<SummaryPoint> points_in(std::string_view row, const std::string& vault,
                                    const std::shared_ptr<const Note>& note) try {
  const Json kept = Json::parse(row);
  if (kept.at("hash") != note->hash) return {};
  std::vector<SummaryPoint> points;
  for (const Json& one : kept.at("points")) {
    SummaryPoint& point = points.emplace_back(one.at("text").get<std::string>());
    for (const Json& ends : one.at("ranges")) {
      const Range range{ends.at(0), ends.at(1)};
      // A scan's text changes under the same hash when it is read again.
      if (range.start > range.end || range.end > note->document.text.size()) return {};
      point.spans.push_back(span_at(vault, note, range));
    }
  }
  return points;
} catch (const Json::exception&) {
  return {};
}

std::string words_in(std::string_view row) {
  const Json kept = Json::parse(row, nullptr, false);
  std::string words;
  if (!kept.is_object()) return words;
  for (const Json& point : kept.value("points", Json::array())) {
    (words += point.value("text", "")) += '\n';
  }
  return words;
}

bool passes(const Query& query, const Snapshot& snapshot, std::uint32_t note) {
  return (query.folder.empty() || snapshot.path(note).starts_with(query.folder + '/')) &&
         (!query.within || std::ranges::binary_search(query.within->notes, note));
}

float share_in(const TermMatcher& matcher, std::string_view text) {
  return matcher.share(matcher.matches(text));
}

float share_in(const TermMatcher& matcher, const Document& document, Range range) {
  return share_in(matcher, document.title + '\n' + readable_text(document, range));
}

}  // namespace

void keep_note_summary(Index& index, const Note& note, std::span<const SummaryPoint> points) {
  InsightStore store = store_of(index);
  const auto snapshot = index.snapshot();
  std::unordered_map<std::string, std::string> rows;
  store.each([&](std::string_view path, std::string_view row) { rows.emplace(path, row); });
  std::set<std::string, std::less<>> current;
  for (std::uint32_t other = 0; other < snapshot->note_slots() && !rows.empty(); ++other) {
    if (!snapshot->is_live(other)) continue;
    const auto row = rows.find(std::string(snapshot->path(other)));
    if (row != rows.end() && !points_in(row->second, "", snapshot->read(other)).empty()) {
      current.insert(row->first);
    }
  }
  store.erase_if([&](std::string_view path) { return !current.contains(path); });
  Json list = Json::array();
  for (const SummaryPoint& point : points) {
    Json ranges = Json::array();
    for (const Span& span : point.spans) ranges.push_back({span.range.start, span.range.end});
    list.push_back({{"text", point.text}, {"ranges", std::move(ranges)}});
  }
  store.put(note.path, json_text({{"hash", note.hash}, {"points", std::move(list)}}));
}

std::vector<SummaryPoint> kept_note_summary(Index& index, const std::string& vault,
                                            const std::shared_ptr<const Note>& note) {
  const auto row = store_of(index).get(note->path);
  return row ? points_in(*row, vault, note) : std::vector<SummaryPoint>();
}

std::vector<SummaryMatch> match_summaries(Index& index, const std::string& vault,
                                          const Query& query, const TermMatcher& matcher) {
  // Operators are about the note's own words.
  if (query.terms.empty() || !query.required.empty() || !query.excluded.empty()) return {};
  struct Near {
    float share;
    std::string path;
    std::string row;
  };
  std::vector<Near> near;
  store_of(index).each([&](std::string_view path, std::string_view row) {
    const float share = share_in(matcher, words_in(row));
    if (share >= kLeastShare) near.push_back({share, std::string(path), std::string(row)});
  });
  if (near.empty()) return {};
  std::ranges::stable_sort(near, std::greater(), &Near::share);
  near.resize(std::min(near.size(), kMostTried));
  const auto snapshot = query.within ? query.within->snapshot : index.snapshot();
  std::vector<SummaryMatch> matches;
  for (const Near& one : near) {
    const auto number = snapshot->find(one.path);
    if (!number || !passes(query, *snapshot, *number)) continue;
    const auto note = snapshot->read(*number);
    const std::vector<SummaryPoint> points = points_in(one.row, vault, note);
    const bool note_says_as_much =
        std::ranges::any_of(note->document.passages, [&](const Passage& passage) {
          return share_in(matcher, note->document, passage.range) >= one.share;
        });
    if (points.empty() || note_says_as_much) continue;
    const SummaryPoint& best = *std::ranges::max_element(
        points, {}, [&](const SummaryPoint& point) { return share_in(matcher, point.text); });
    if (!best.spans.empty()) matches.push_back({best.spans, one.share});
    if (matches.size() == kMostMatches) break;
  }
  return matches;
}

void add_summarised(Ranking& ranking, std::span<const SummaryMatch> matches, std::size_t limit) {
  std::vector<Hit>& hits = ranking.hits;
  std::ptrdiff_t from = 0;
  for (const SummaryMatch& match : matches) {
    const Span& span = match.spans.front();
    const auto is_it = [&](const Hit& hit) { return hit.note->path == span.note->path; };
    const auto place = std::find_if(hits.begin() + from, hits.end(), [&](const Hit& hit) {
      return is_it(hit) ||
             share_in(ranking.matcher, hit.note->document, hit.best_passage().range) < match.share;
    });
    if (std::any_of(hits.begin(), place, is_it)) continue;
    const float score =
        hits.empty() ? match.share : (place == hits.end() ? hits.back() : *place).score;
    from = place - hits.begin() + 1;
    std::erase_if(hits, is_it);
    hits.insert(hits.begin() + from - 1, Hit{span.note, score, {{span.passage, score}}});
  }
  if (!matches.empty() && hits.size() > limit) hits.resize(limit);
}

}  // namespace ibid
