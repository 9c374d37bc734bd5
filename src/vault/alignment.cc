#include "vault/alignment.h"

#include <algorithm>
#include <ranges>

#include "base/text.h"
#include "vault/diff.h"

namespace ibid {
namespace {

using Pieces = std::vector<std::string_view>;

// An edited line is looked for this far from where it would be.
constexpr std::size_t kReach = 12;
// The share of the shorter line's words, by their bytes, that an edited line has kept.
constexpr double kKeptShare = 0.6;

// With their ends.
Pieces lines_of(std::string_view text) {
  Pieces lines;
  std::size_t start = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool is_last = at + 1 == text.size();
    if (!is_last && text[at] != '\n' && (text[at] != '\r' || text[at + 1] == '\n')) continue;
    lines.push_back(text.substr(start, at + 1 - start));
    start = at + 1;
  }
  return lines;
}

// A date, a number or an address stays whole, so that no merge makes up one that nobody wrote.
// Tags of HTML stand apart, and so does each character of the scripts that have no spaces.
Pieces words_of(std::string_view line) {
  const auto is_wide = [](char c) { return static_cast<unsigned char>(c) >= 0xE3; };
  const auto continues = [](char c) { return (static_cast<unsigned char>(c) & 0xC0) == 0x80; };
  Pieces words;
  std::size_t start = 0;
  for (std::size_t at = 1; at <= line.size(); ++at) {
    if (at < line.size()) {
      const char c = line[at];
      const bool parts = is_space(c) != is_space(line[at - 1]) || c == '<' || line[at - 1] == '>' ||
                         is_wide(c) || (is_wide(line[start]) && !continues(c));
      if (!parts) continue;
    }
    words.push_back(line.substr(start, at - start));
    start = at;
  }
  return words;
}

std::vector<Difference> differences_from(Side side, Pieces before, Pieces after) {
  if (side == Side::start) return differences(before, after);
  std::ranges::reverse(before);
  std::ranges::reverse(after);
  std::vector<Difference> found = differences(before, after);
  std::ranges::reverse(found);
  for (Difference& one : found) {
    one = {before.size() - one.old_end, before.size() - one.old_start, after.size() - one.new_end,
           after.size() - one.new_start};
  }
  return found;
}

// The words of a line, in any order.
class Bag {
 public:
  explicit Bag(std::string_view line) : words_(words_of(line)) {
    std::erase_if(words_, [](std::string_view word) { return is_space(word.front()); });
    std::ranges::sort(words_);
    bytes_ = bytes_in(words_);
  }

  // From 0, if one is not an edit of the other, to 1.
  double likeness(const Bag& other) const {
    Pieces shared;
    std::ranges::set_intersection(words_, other.words_, std::back_inserter(shared));
    const double kept = bytes_in(shared);
    if (kept == 0 || kept < kKeptShare * std::min(bytes_, other.bytes_)) return 0;
    return 2 * kept / (bytes_ + other.bytes_);
  }

 private:
  static double bytes_in(const Pieces& words) {
    double bytes = 0;
    for (const std::string_view word : words) bytes += static_cast<double>(word.size());
    return bytes;
  }

  Pieces words_;
  double bytes_ = 0;
};

// The one of those near `middle` that is more like the line than any other is.
std::optional<std::size_t> likest(const Bag& line, std::span<const Bag> others,
                                  std::size_t middle) {
  std::optional<std::size_t> found;
  double best = 0;
  const std::size_t end = std::min(others.size(), middle + kReach);
  for (std::size_t at = middle - std::min(middle, kReach); at < end; ++at) {
    const double likeness = line.likeness(others[at]);
    if (likeness >= best) found = likeness > best ? std::optional(at) : std::nullopt;
    best = std::max(best, likeness);
  }
  return found;
}

// A text in pieces.
struct Cut {
  std::string_view text;
  Pieces pieces;

  std::size_t offset(std::size_t piece) const {
    return piece == pieces.size() ? text.size() : pieces[piece].data() - text.data();
  }
  std::vector<Bag> bags(std::size_t start, std::size_t end) const {
    return std::vector<Bag>(pieces.begin() + static_cast<std::ptrdiff_t>(start),
                            pieces.begin() + static_cast<std::ptrdiff_t>(end));
  }
};

void add_splice(std::vector<Splice>& splices, const Cut& before, const Cut& after,
                const Difference& one, std::size_t shift = 0) {
  if (one.old_start == one.old_end && one.new_start == one.new_end) return;
  const std::size_t start = after.offset(one.new_start);
  splices.push_back({shift + before.offset(one.old_start), shift + before.offset(one.old_end),
                     std::string(after.text.substr(start, after.offset(one.new_end) - start))});
}

void add_refined(std::vector<Splice>& splices, const Cut& before, const Cut& after,
                 const Difference& block, Side side) {
  const std::vector<Bag> old_lines = before.bags(block.old_start, block.old_end);
  const std::vector<Bag> new_lines = after.bags(block.new_start, block.new_end);
  Difference rest = block;
  for (std::size_t i = 0; i < old_lines.size(); ++i) {
    const std::size_t next = rest.new_start - block.new_start;
    const auto j = likest(old_lines[i], new_lines, next);
    if (!j || *j < next || likest(new_lines[*j], old_lines, i) != i) continue;
    const std::size_t old_line = block.old_start + i;
    const std::size_t new_line = block.new_start + *j;
    add_splice(splices, before, after, {rest.old_start, old_line, rest.new_start, new_line});
    const Cut old_words{before.pieces[old_line], words_of(before.pieces[old_line])};
    const Cut new_words{after.pieces[new_line], words_of(after.pieces[new_line])};
    for (const Difference& one : differences_from(side, old_words.pieces, new_words.pieces)) {
      add_splice(splices, old_words, new_words, one, before.offset(old_line));
    }
    rest.old_start = old_line + 1;
    rest.new_start = new_line + 1;
  }
  add_splice(splices, before, after, rest);
}

// It stays between the old lines `low` and `high`.
void shift_over_blanks(Difference& one, const Pieces& before, const Pieces& after, Side towards,
                       std::size_t low, std::size_t high) {
  const bool adds = one.old_start == one.old_end;
  if (!adds && one.new_start != one.new_end) return;
  const Pieces& lines = adds ? after : before;
  const std::size_t& start = adds ? one.new_start : one.old_start;
  const std::size_t& end = adds ? one.new_end : one.old_end;
  const auto are_blank = [&](std::size_t a, std::size_t b) {
    return lines[a] == lines[b] && trim(lines[a]).empty();
  };
  while (towards == Side::end && one.old_end < high && are_blank(start, end)) {
    one = {one.old_start + 1, one.old_end + 1, one.new_start + 1, one.new_end + 1};
  }
  while (towards == Side::start && one.old_start > low && are_blank(start - 1, end - 1)) {
    one = {one.old_start - 1, one.old_end - 1, one.new_start - 1, one.new_end - 1};
  }
}

}  // namespace

std::vector<Splice> aligned(std::string_view before, std::string_view after, Side side,
                            Side blanks) {
  const Cut old_lines{before, lines_of(before)};
  const Cut new_lines{after, lines_of(after)};
  std::vector<Difference> blocks = differences_from(side, old_lines.pieces, new_lines.pieces);
  std::vector<Splice> splices;
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    shift_over_blanks(blocks[i], old_lines.pieces, new_lines.pieces, blanks,
                      i == 0 ? 0 : blocks[i - 1].old_end,
                      i + 1 == blocks.size() ? old_lines.pieces.size() : blocks[i + 1].old_start);
    add_refined(splices, old_lines, new_lines, blocks[i], side);
  }
  return splices;
}

}  // namespace ibid
