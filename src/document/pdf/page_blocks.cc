#include "document/pdf/page_blocks.h"

#include <array>
#include <cmath>
#include <map>

#include "base/clock.h"
#include "base/text.h"
#include "document/pdf/page_text.h"

namespace ibid {
namespace {

using Kind = PageBlock::Kind;

constexpr float kHeadingSize = 1.14F;  // Times that of the body.

// What most of a document's text is like.
struct Body {
  explicit Body(std::span<const Page> pages) {
    std::map<float, std::size_t> by_size{{10, 0}};
    std::ptrdiff_t bold_lead = 0;
    std::ptrdiff_t monospaced_lead = 0;
    for (const Page& page : pages) {
      for (const PageWord& word : page.words) {
        by_size[word.size] += word.text.size();
        bold_lead += word.bold ? 1 : -1;
        monospaced_lead += word.monospaced ? 1 : -3;
      }
    }
    size = std::ranges::max_element(by_size, {}, [](auto& entry) { return entry.second; })->first;
    bold = bold_lead > 0;
    monospaced = monospaced_lead > 0;
  }

  float size;
  bool bold;
  bool monospaced;
};

bool same_size(const Row& a, const Row& b) { return std::abs(a.size - b.size) < 0.08F * a.size; }

const PageWord& first_word(const Row& row) {
  return *(row.reads_from_right() ? row.words.back() : row.words.front());
}

bool ends_sentence(const Row& row) {
  auto last = row.reads_from_right() ? row.words.begin() : row.words.end() - 1;
  // A footnote's mark comes after the full stop.
  if (last != row.words.begin() && (*last)->size < 0.85F * row.size) --last;
  return ibid::ends_sentence((*last)->text);
}

bool starts_in_sentence(const Row& row) { return starts_in_lower_case(first_word(row).text); }

// The paragraph that the column before broke off, perhaps above its footnotes, if this first row of
// a column of this width goes on with it.
PageBlock* left_unfinished(std::span<PageBlock> blocks, const Row& row, float width) {
  if (row.bold) return nullptr;
  for (auto block = blocks.rbegin(); block != blocks.rend() && !block->lines.empty(); ++block) {
    const Row& last = block->lines.back();
    if (last.size < row.size && !same_size(last, row)) continue;
    const bool full = block->lines.size() > 1 && last.box.width() > 0.8F * width;
    const bool broken = same_size(last, row) && block->kind != Kind::code &&
                        block->kind != Kind::heading && !last.bold && last.box.top > row.box.top &&
                        !ends_sentence(last) && (full || starts_in_sentence(row));
    return broken ? &*block : nullptr;
  }
  return nullptr;
}

// Cuts one column into blocks.
class ColumnReader {
 public:
  ColumnReader(std::span<const Row> rows, const Body& body)
      : rows_(rows), body_(body), box_(rows[0].box) {
    std::vector<float> leadings;
    for (std::size_t i = 1; i < rows.size(); ++i) {
      box_ = box_.around(rows[i].box);
      if (same_size(rows[i - 1], rows[i])) leadings.push_back(leading(rows[i - 1], rows[i]));
    }
    std::ranges::sort(leadings);
    if (leadings.size() >= 3) leading_ = std::clamp(leadings[leadings.size() / 3], 1.1F, 2.4F);
  }

  float width() const { return box_.width(); }

  void add_to(std::vector<PageBlock>& blocks) const {
    PageBlock* open = nullptr;
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      const Row& row = rows_[i];
      if (auto table = is_code(row) ? std::nullopt : table_at(rows_.subspan(i))) {
        i += table->lines - 1;
        blocks.push_back({.kind = Kind::table, .table = std::move(*table)});
        open = nullptr;
        continue;
      }
      if (i == 0) {
        const bool plain = kind_of(row) == Kind::paragraph && !is_large(row);
        open = plain ? left_unfinished(blocks, row, box_.width()) : nullptr;
      } else if (open != nullptr && !goes_on(*open, row)) {
        open = nullptr;
      }
      if (open == nullptr) open = &blocks.emplace_back(kind_of(row));
      open->lines.push_back(row);
    }
  }

 private:
  static float leading(const Row& above, const Row& row) {
    return (row.box.bottom - above.box.bottom) / row.size;
  }

  bool is_code(const Row& row) const {
    return row.monospaced && !body_.monospaced && !is_large(row);
  }
  bool is_large(const Row& row) const { return row.size >= kHeadingSize * body_.size; }

  Kind kind_of(const Row& row) const {
    if (is_code(row)) return Kind::code;
    const std::string& first = first_word(row).text;
    const bool numbered = is_digit(first[0]) && !is_digit(first.back()) && is_item_label(first);
    const bool item = is_bullet(first) || (numbered && !row.bold && !is_large(row));
    return item && row.words.size() > 1 ? Kind::item : Kind::paragraph;
  }

  // Whether the line was ended although the next one's first word had room on it.
  bool ends_early(const Row& above, const Row& row) const {
    const PageWord& next = first_word(row);
    const float needed = is_unspaced(first_character(next.text)) ? 2 * row.size : next.box.width();
    const float room =
        above.reads_from_right() ? above.box.left - box_.left : box_.right - above.box.right;
    // The lines of a quotation or a caption are narrower than their column.
    const bool unfinished = !ends_sentence(above) && starts_in_sentence(row) &&
                            above.box.width() > std::min(room, 12 * row.size);
    return room > needed + row.size && !unfinished;
  }

  bool goes_on(const PageBlock& block, const Row& row) const {
    const Row& above = block.lines.back();
    if (block.kind == Kind::code) return is_code(row) && leading(above, row) < 3;
    // A line may be mostly small capitals.
    const auto shares_size = [&](const PageWord* word) { return word->size == row.size; };
    if (!same_size(above, row) && std::ranges::none_of(above.words, shares_size) &&
        row.words.back()->size != above.size) {
      return false;
    }
    if (is_large(row)) return leading(above, row) < 1.6F && !is_item_label(first_word(row).text);
    if (leading(above, row) > leading_ * 1.22F || ends_early(above, row)) return false;
    if (is_code(row)) return !ends_sentence(above);
    const std::string& first = first_word(row).text;
    const bool finished = ends_sentence(above);
    const bool is_footnote = is_digit(first[0]) && first_word(row).size < 0.8F * row.size;
    if (is_footnote && (finished || first_word(block.lines[0]).size == first_word(row).size))
      return false;
    if (is_bullet(first) && (finished || block.kind == Kind::item || first.size() > 1))
      return false;
    if (kind_of(row) == Kind::item && block.kind == Kind::item) return false;
    const bool listing = is_item_label(first_word(block.lines[0]).text) && !is_digit(first[0]);
    const char last = above.words.back()->text.back();
    if (is_item_label(first) && (finished || (listing && (last == ',' || last == ';'))))
      return false;
    if (above.bold != row.bold && (finished || (above.bold && !starts_in_sentence(row))))
      return false;
    const float indent =
        row.reads_from_right() ? above.box.right - row.box.right : row.box.left - above.box.left;
    const bool hangs = block.lines.size() == 1 &&
                       (block.kind == Kind::item || is_item_label(first_word(above).text));
    if (indent > 0.6F * row.size) return hangs || !finished;
    return indent > -0.6F * row.size || !finished || (block.lines.size() == 1 && !hangs);
  }

  std::span<const Row> rows_;
  const Body& body_;
  Box box_;
  float leading_ = 1.35F;
};

bool is_heading(const PageBlock& block, const Body& body, bool recognised) {
  constexpr std::size_t kMostLines = 3;
  constexpr std::size_t kMostBytes = 300;
  if (block.kind != Kind::paragraph || block.lines.size() > kMostLines) return false;
  std::string text;
  for (const Row& line : block.lines) text += line.text();
  if (text.size() < 3 || text.size() > kMostBytes || !has_letter(text)) return false;
  const float size = block.lines[0].size / body.size;
  const bool sentence = text.ends_with('.') || text.ends_with(',') || text.ends_with("。");
  if (size >= (recognised ? 1.5F : kHeadingSize)) return !sentence || size > 1.3F;
  return !body.bold && size > 0.85F && !sentence && std::ranges::all_of(block.lines, &Row::bold);
}

// The larger a heading, the higher its level. Only a title, which nothing else is as large as, has
// the first.
void rank_headings(std::span<std::vector<PageBlock>> pages) {
  constexpr int kDeepest = 6;
  std::map<float, std::size_t, std::greater<>> uses;
  const auto size_of = [](const PageBlock& block) { return std::round(block.lines[0].size); };
  for (const auto& page : pages) {
    for (const PageBlock& block : page) {
      if (block.kind == Kind::heading) ++uses[size_of(block)];
    }
  }
  PageBlock* title = nullptr;
  for (PageBlock& block : pages[0]) {
    if (block.kind == Kind::heading && (title == nullptr || size_of(block) > size_of(*title)))
      title = &block;
  }
  if (title != nullptr && --uses[size_of(*title)] > 0 && title != pages[0].data()) title = nullptr;
  if (title != nullptr && uses[size_of(*title)] == 0) uses.erase(size_of(*title));
  for (auto& page : pages) {
    for (PageBlock& block : page) {
      if (block.kind != Kind::heading) continue;
      const auto larger =
          static_cast<int>(std::distance(uses.begin(), uses.lower_bound(size_of(block))));
      block.level = &block == title ? 1 : std::min(2 + larger, kDeepest);
    }
  }
}

void nest_items(std::span<PageBlock> blocks) {
  constexpr float kWidestStep = 5;
  std::vector<float> lefts;
  for (PageBlock& block : blocks) {
    if (block.kind != Kind::item || block.lines[0].reads_from_right()) {
      lefts.clear();
      continue;
    }
    const Row& row = block.lines[0];
    if (!lefts.empty() && row.box.left > lefts.back() + (kWidestStep * row.size)) lefts.clear();
    while (!lefts.empty() && row.box.left < lefts.back() + (0.7F * row.size)) lefts.pop_back();
    block.level = static_cast<int>(lefts.size());
    lefts.push_back(row.box.left);
  }
}

// Half a sentence cannot be quoted, and may say the opposite of the whole. So one that runs over a
// page's end is finished on the page where it starts.
void finish_sentence(std::span<PageBlock> before, std::vector<PageBlock>& blocks, float width) {
  constexpr std::size_t kMostLines = 12;
  constexpr std::size_t kLongestAbbreviation = 3;
  if (blocks[0].kind != Kind::paragraph) return;
  std::vector<Row>& lines = blocks[0].lines;
  PageBlock* open = left_unfinished(before, lines[0], width);
  for (std::size_t i = 0; open != nullptr && i < std::min(lines.size(), kMostLines); ++i) {
    std::vector<const PageWord*> words = lines[i].words;
    if (lines[i].reads_from_right()) std::ranges::reverse(words);
    auto end = std::ranges::adjacent_find(words, [](const PageWord* word, const PageWord* next) {
      return ibid::ends_sentence(word->text) && !word->text.ends_with(':') &&
             word->text.size() > kLongestAbbreviation && !starts_in_lower_case(next->text) &&
             next->size > 0.85F * word->size;
    });
    if (end == words.end() && !ends_sentence(lines[i])) continue;
    if (end != words.end()) ++end;
    const auto line = lines.begin() + static_cast<std::ptrdiff_t>(i);
    open->lines.insert(open->lines.end(), lines.begin(), line);
    open->lines.emplace_back(std::vector(words.begin(), end));
    if (end != words.end()) *line = Row({end, words.end()});
    lines.erase(lines.begin(), end == words.end() ? line + 1 : line);
    if (lines.empty()) blocks.erase(blocks.begin());
    return;
  }
}

// Without the dots that lead the eye across a table of contents.
std::array<std::vector<const PageWord*>, 4> words_by_turns(const Page& page) {
  constexpr std::size_t kFewestDots = 4;
  std::array<std::vector<const PageWord*>, 4> all;
  for (std::size_t at = 0; at < page.words.size();) {
    std::size_t end = at;
    std::size_t dots = 0;
    while (end < page.words.size() &&
           page.words[end].text.find_first_not_of('.') == std::string::npos) {
      dots += page.words[end++].text.size();
    }
    for (end = std::max(end, at + 1); at < end; ++at) {
      if (dots < kFewestDots && (dots != 2 || page.words[at].monospaced))
        all[page.words[at].turns].push_back(&page.words[at]);
    }
  }
  std::ranges::stable_sort(all, std::greater(), [](const auto& words) { return words.size(); });
  return all;
}

}  // namespace

std::vector<std::vector<PageBlock>> blocks_of(std::span<const Page> pages,
                                              const std::stop_token& stop) {
  const Body body(pages);
  std::vector<std::vector<PageBlock>> all;
  for (const Page& page : pages) {
    check_stop(stop);
    const Body own = page.recognised ? Body({&page, 1}) : body;
    std::vector<PageBlock> blocks;
    float first_width = 0;
    auto by_turns = words_by_turns(page);
    const int main_turns = by_turns[0].empty() ? 0 : by_turns[0][0]->turns;
    for (auto& words : by_turns) {
      for (const auto& column : columns_of(rows_of(std::move(words)))) {
        const ColumnReader reader(column, own);
        if (blocks.empty()) first_width = reader.width();
        reader.add_to(blocks);
      }
    }
    for (PageBlock& block : blocks) {
      if (is_heading(block, own, page.recognised) && block.lines[0].words[0]->turns == main_turns)
        block.kind = Kind::heading;
    }
    nest_items(blocks);
    if (!all.empty() && !all.back().empty() && !blocks.empty()) {
      if (all.back().back().kind == Kind::table && blocks[0].kind == Kind::table) {
        repeat_header(all.back().back().table, blocks[0].table);
      }
      finish_sentence(all.back(), blocks, first_width);
    }
    all.push_back(std::move(blocks));
  }
  if (!all.empty()) rank_headings(all);
  return all;
}

}  // namespace ibid
