#include "document/pdf/page_layout.h"

#include <unicode/uchar.h>

#include <array>
#include <bitset>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "base/text.h"
#include "document/pdf/page_text.h"

namespace ibid {
namespace {

using Words = std::vector<const PageWord*>;

// An upright strip of white that these rows have text on both sides of.
struct Gutter {
  float x = 0;
  std::size_t first = 0;
  std::size_t end = 0;
  std::size_t words_left = 0;
};

// The longest first.
std::vector<Gutter> gutters_in(std::span<const Row> rows) {
  constexpr std::size_t kSteps = 512;
  constexpr float kHalfGutter = 0.35F;
  constexpr float kWidestBreak = 3.5F;
  Box all = rows[0].box;
  for (const Row& row : rows) all = all.around(row.box);
  const float step = std::max(all.width(), 1.0F) / kSteps;
  const auto step_at = [&](float x) {
    return static_cast<std::size_t>(std::clamp((x - all.left) / step, 0.0F, kSteps - 1.0F));
  };
  std::vector<std::bitset<kSteps>> inked(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (const PageWord* word : rows[i].words) {
      const float margin = kHalfGutter * std::min(word->size, 12.0F);
      const std::size_t last = step_at(word->box.right + margin);
      for (std::size_t at = step_at(word->box.left - margin) + 1; at <= last; ++at)
        inked[i].set(at);
    }
  }
  std::vector<Gutter> gutters;
  std::set<std::array<std::size_t, 3>> seen;
  for (std::size_t at = 1; at < kSteps; ++at) {
    Gutter gutter{all.left + (static_cast<float>(at) * step)};
    std::size_t words = 0;
    for (std::size_t i = 0; i <= rows.size(); ++i) {
      const bool crossed = i == rows.size() || inked[i][at];
      if (crossed ||
          (i > 0 && rows[i].box.top - rows[i - 1].box.bottom > kWidestBreak * rows[i].size)) {
        gutter.end = i;
        if (gutter.words_left > 0 && gutter.words_left < words && i - gutter.first >= 2 &&
            seen.insert({gutter.first, i, gutter.words_left}).second) {
          gutters.push_back(gutter);
        }
        gutter = {gutter.x, crossed ? i + 1 : i};
        words = 0;
      }
      if (crossed) continue;
      words += rows[i].words.size();
      gutter.words_left +=
          std::ranges::partition_point(
              rows[i].words, [&](const PageWord* word) { return word->box.left < gutter.x; }) -
          rows[i].words.begin();
    }
  }
  std::ranges::stable_sort(gutters, std::greater(), [](auto& one) { return one.end - one.first; });
  return gutters;
}

// How much one side of a gutter is like running text, rather than like a table's cells.
struct Prose {
  explicit Prose(std::span<const Row> rows) {
    constexpr float kShortestLine = 9;
    float width = 0;
    for (const Row& row : rows) {
      for (const Row& piece : row.pieces(1.2F)) {
        width += piece.box.width();
        if (piece.box.width() < kShortestLine * piece.size) continue;
        ++lines;
        share += piece.box.width();
        const auto first = static_cast<UChar32>(first_character(piece.words[0]->text));
        if (u_isalpha(first) && !u_isupper(first)) ++running_on;
      }
    }
    share /= std::max(width, 1.0F);
  }

  bool is_text() const { return share >= 0.6F || (lines >= 8 && share >= 0.3F); }
  bool runs_on() const { return is_text() && running_on >= 2 && running_on * 5 >= lines * 2; }
  bool is_solid() const { return lines >= 5 && share >= 0.9F; }

  std::size_t lines = 0;       // Those long enough for prose.
  std::size_t running_on = 0;  // Those of them that start within a sentence.
  float share = 0;             // Theirs, of all the text.
};

// A table's cells stand on the same lines, and those of its first column are short or stand alone.
bool are_columns(std::span<const Row> first, std::span<const Row> second) {
  const Prose one(first);
  const Prose other(second);
  if (one.runs_on() && other.is_text()) return other.lines >= 2 || one.lines >= 6;
  if (one.is_solid() && other.is_solid()) return true;
  if (std::min(one.share, other.share) >= 0.75F && one.lines >= 2 &&
      (other.runs_on() || (one.running_on > 0 && other.running_on > 0))) {
    return true;
  }
  if (std::min(first.size(), second.size()) < 5 || !(one.runs_on() || other.runs_on()))
    return false;
  // A sidebar keeps lines of its own.
  if (first.size() > second.size()) std::swap(first, second);
  const std::size_t level = std::ranges::count_if(first, [&](const Row& row) {
    const auto beside = std::ranges::partition_point(second, [&](const Row& next) {
      return next.box.middle() < row.box.middle() - (0.15F * row.size);
    });
    return beside != second.end() && beside->box.middle() < row.box.middle() + (0.15F * row.size);
  });
  return level * 2 < first.size() && one.lines + other.lines >= 10 &&
         first.size() * 2 > second.size();
}

// The short heading of what follows the columns does not cross their gutter, but is none of theirs.
void leave_out_next_heading(std::span<const Row> rows, Gutter& gutter) {
  constexpr std::size_t kMostRows = 3;
  if (gutter.end == rows.size()) return;
  const std::size_t end = gutter.end;
  for (std::size_t i = end - 1; i > gutter.first + 1 && end - i <= kMostRows; --i) {
    if (rows[i].box.left < gutter.x && rows[i].box.right > gutter.x) break;
    if (rows[i].box.top - rows[i - 1].box.bottom > 0.6F * rows[i - 1].size) gutter.end = i;
  }
}

void add_columns(std::vector<Row> rows, int depth, std::vector<std::vector<Row>>& columns) {
  constexpr int kDeepest = 12;
  constexpr std::size_t kMostTried = 30;
  if (rows.empty()) return;
  std::vector<Gutter> gutters = depth < kDeepest ? gutters_in(rows) : std::vector<Gutter>();
  gutters.resize(std::min(gutters.size(), kMostTried));
  for (Gutter& gutter : gutters) {
    leave_out_next_heading(rows, gutter);
    Words left;
    Words right;
    std::size_t from_right = 0;
    for (const Row& row : std::span(rows).subspan(gutter.first, gutter.end - gutter.first)) {
      for (const PageWord* word : row.words)
        (word->box.left < gutter.x ? left : right).push_back(word);
      from_right += row.reads_from_right() ? 1 : 0;
    }
    if (from_right * 2 > gutter.end - gutter.first) left.swap(right);
    std::vector<Row> first = rows_of(std::move(left));
    std::vector<Row> second = rows_of(std::move(right));
    if (!are_columns(first, second)) continue;
    const auto row_at = [&](std::size_t i) {
      return rows.begin() + static_cast<std::ptrdiff_t>(i);
    };
    add_columns({rows.begin(), row_at(gutter.first)}, depth + 1, columns);
    add_columns(std::move(first), depth + 1, columns);
    add_columns(std::move(second), depth + 1, columns);
    add_columns({row_at(gutter.end), rows.end()}, depth + 1, columns);
    return;
  }
  columns.push_back(std::move(rows));
}

// Not one in a column, with the next column's text or nothing beside it.
bool is_across(const Table& table, std::span<const Row> rows, std::size_t first) {
  Box all = rows[0].box;
  for (const Row& row : rows) all = all.around(row.box);
  const Prose prose(rows.subspan(first, table.lines));
  return table.columns.size() > 2 && prose.share < 0.8F && prose.running_on * 4 <= prose.lines &&
         table.columns.back().right - table.columns.front().left > 0.75F * all.width();
}

}  // namespace

Row::Row(Words all) : words(std::move(all)), box(words[0]->box) {
  std::ranges::stable_sort(words, {}, [](const PageWord* word) { return word->box.left; });
  std::map<float, std::size_t> bytes;
  for (const PageWord* word : words) {
    box = box.around(word->box);
    bytes[word->size] += word->text.size();
    bold &= word->bold;
    monospaced &= word->monospaced;
  }
  size = std::ranges::max_element(bytes, {}, [](auto& entry) { return entry.second; })->first;
}

std::string Row::text() const {
  std::string text;
  for (const PageWord* word : words) (text += text.empty() ? "" : " ") += word->text;
  return text;
}

bool Row::reads_from_right() const {
  int lead = 0;
  for (const PageWord* word : words) {
    const Direction direction = direction_of(word->text);
    if (direction != Direction::neutral) lead += direction == Direction::right_to_left ? 2 : -1;
  }
  return lead > 0;
}

std::vector<Row> Row::pieces(float ems) const {
  std::vector<Row> all;
  Words piece;
  float right = box.left;
  for (const PageWord* word : words) {
    if (word->box.left - right > ems * size) all.emplace_back(std::exchange(piece, {}));
    right = std::max(right, word->box.right);
    piece.push_back(word);
  }
  all.emplace_back(std::move(piece));
  return all;
}

std::vector<Row> rows_of(Words words) {
  std::ranges::stable_sort(words, {}, [](const PageWord* word) { return word->box.middle(); });
  std::vector<Row> rows;
  Words row;
  const PageWord* anchor = nullptr;  // Not a raised footnote mark, which comes first.
  for (const PageWord* word : words) {
    if (anchor != nullptr) {
      const auto [small, large] = std::minmax(word->size, anchor->size);
      const float reach = small * (small < 0.85F * large ? 0.7F : 0.4F);
      if (word->box.middle() - anchor->box.middle() > reach)
        rows.emplace_back(std::exchange(row, {}));
    }
    if (row.empty() || word->size > 1.1F * anchor->size) anchor = word;
    row.push_back(word);
  }
  if (!row.empty()) rows.emplace_back(std::move(row));
  return rows;
}

std::vector<std::vector<Row>> columns_of(std::span<const Row> rows) {
  std::vector<std::vector<Row>> columns;
  // A table across the page comes first, as the columns' gutters may happen to run on through it.
  for (std::size_t i = 0; i < rows.size();) {
    const bool apart = i == 0 || rows[i].box.top - rows[i - 1].box.bottom > 0.5F * rows[i].size ||
                       rows[i - 1].pieces(0.75F).size() == 1;
    const auto table = apart ? table_at(rows.subspan(i)) : std::nullopt;
    if (!table || !is_across(*table, rows, i)) {
      i += table && Prose(rows.subspan(i, table->lines)).share < 0.8F ? table->lines : 1;
      continue;
    }
    add_columns({std::from_range, rows.first(i)}, 0, columns);
    columns.emplace_back(std::from_range, rows.subspan(i, table->lines));
    rows = rows.subspan(i + table->lines);
    i = 0;
  }
  add_columns({std::from_range, rows}, 0, columns);
  return columns;
}

}  // namespace ibid
