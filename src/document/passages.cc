#include "document/passages.h"

#include "base/text.h"
#include "document/readable.h"
#include "document/scanning.h"
#include "document/sentences.h"

namespace ibid {
namespace {

constexpr Offset kLongest = 1800;
constexpr Offset kAim = 1200;             // A longer section is cut in even parts of at most this.
constexpr Offset kLongestHeadings = 300;  // Headings up to this size ride on top of kLongest.

// What is never cut further.
struct Piece {
  Range range;
  Offset size = 0;
  Offset gap = 0;  // Between it and the piece before.
  bool heading = false;
};

class Cutter {
 public:
  Cutter(Document& document, const Block* title)
      : document_(document), title_(title), has_returns_(document.text.contains('\r')) {}

  void cut() {
    const std::vector<Passage> parts = std::exchange(document_.passages, {});
    auto part = parts.begin();
    for (const Block& block : document_.blocks) {
      if (block.kind == BlockKind::hidden) continue;
      for (; part != parts.end() && part->range.start <= block.range.start; ++part) enter(*part);
      if (!pieces_.empty() && starts_page(pieces_.back().range.start, block.range.start)) {
        end_section();
      }
      const bool front_matter =
          document_.front_matter && document_.front_matter->contains(block.range);
      if (front_matter != in_front_matter_) end_section();
      in_front_matter_ = front_matter;
      if (block.kind == BlockKind::heading) {
        enter(block);
      } else if (!headings_.empty() && block.level > 0 && block.level <= headings_.back().level) {
        // An Org headline that is read as an item still ends the sections before it.
        end_section();
        leave_headings(block.level);
      }
      add_block(block);
    }
    end_section();
  }

 private:
  struct Heading {
    int level;
    std::string text;
    std::optional<Date> date;
  };

  // A web page is mostly tags, so only its text counts. Line ends count as one byte.
  Offset size_of(Range range) const {
    Offset size = range.size();
    if (document_.format == Format::html) {
      for (const Markup& markup : overlapping(document_.markup, range)) {
        size -= std::max<Offset>(intersection(markup.range, range).size(), 1) - 1;
      }
    } else if (has_returns_) {
      for (Offset at = range.start; at < range.end; ++at) {
        if (document_.text[at] == '\r' && document_.text[at + 1] == '\n') --size;
      }
    }
    return size;
  }

  bool starts_page(Offset previous, Offset start) const {
    const auto page = std::ranges::upper_bound(document_.page_starts, previous);
    return page != document_.page_starts.end() && *page <= start;
  }

  void leave_headings(int level) {
    while (!headings_.empty() && headings_.back().level >= level) headings_.pop_back();
  }

  void enter(const Passage& part) {
    end_section();
    headings_.clear();
    for (const std::string& heading : part.headings) headings_.push_back({0, heading, {}});
  }

  void enter(const Block& heading) {
    if (!pieces_.empty() && (!pieces_.back().heading || size_ > kLongest)) end_section();
    leave_headings(heading.level);
    if (&heading == title_) return;
    const auto dates = overlapping(document_.dates, heading.range);
    headings_.push_back({heading.level, heading_text(document_, heading),
                         dates.empty() ? std::nullopt : std::optional(dates[0].date)});
  }

  void add_block(const Block& block) {
    Range rest = block.range;
    for (const Markup& data : overlapping(document_.encoded_data, block.range)) {
      add_part(block, trimmed(document_, intersection(rest, {0, data.range.start})));
      rest.start = std::min(data.range.end, rest.end);
    }
    add_part(block, rest);
  }

  void add_part(const Block& block, Range part) {
    // What is left of an embedded image is not worth a passage.
    if (part != block.range && readable_text(document_, part).empty()) return;
    if (size_of(part) <= kLongest) return add_piece(block, part);
    std::vector<Range> units;
    split_block(document_, block, part, units);
    if (units.empty()) return;
    units.front().start = part.start;
    units.back().end = part.end;
    for (Range unit : units) {
      for (Offset size = size_of(unit); size > kLongest;) {
        const Range piece{unit.start, forced_end(unit)};
        add_piece(block, piece);
        size -= std::min(size, size_of(piece));
        unit.start = piece.end;
      }
      add_piece(block, unit);
    }
  }

  // Where to cut what has no sentences: at a line's end, else a space, else between characters.
  Offset forced_end(Range unit) const {
    const std::string_view head = clip(document_.slice(unit), kAim);
    for (const std::string_view separators : {"\n\r", " \t"}) {
      const std::size_t at = head.find_last_of(separators);
      if (at != std::string_view::npos && at > kAim / 2) return unit.start + at + 1;
    }
    // Nor within an escape, such as JSON's for a letter.
    const Offset end = unit.start + head.size();
    const auto markup = overlapping(document_.markup, {end, end});
    return !markup.empty() && markup[0].range.start > unit.start + (kAim / 2)
               ? markup[0].range.start
               : end;
  }

  void add_piece(const Block& block, Range range) {
    if (range.size() == 0) return;
    Piece piece{range, size_of(range), 0, block.kind == BlockKind::heading};
    if (!pieces_.empty()) {
      const Range gap{pieces_.back().range.end, range.start};
      piece.gap = document_.format == Format::html ? 1 : size_of(gap);
      if (piece.gap > kLongestHeadings || !overlapping(document_.encoded_data, gap).empty()) {
        // Rather than stand alone, a heading is only named by the passages below it.
        if (pieces_.back().heading && !piece.heading) {
          size_ -= pieces_.back().gap + pieces_.back().size;
          pieces_.pop_back();
        }
        end_section();
        piece.gap = 0;
      }
    }
    size_ += piece.gap + piece.size;
    pieces_.push_back(piece);
  }

  void end_section() {
    for (auto piece = pieces_.begin(); piece != pieces_.end();) {
      const Offset aim = size_ <= kLongest ? kLongest * 2 : size_ / ((size_ + kAim - 1) / kAim);
      Range range = piece->range;
      Offset size = piece->size;
      size_ -= piece->gap;
      for (++piece; piece != pieces_.end(); ++piece) {
        const Offset more = piece->gap + piece->size;
        const bool only_headings = piece[-1].heading && size + piece->gap <= kLongestHeadings;
        if (!only_headings && (size + more > kLongest || size + more / 2 > aim)) break;
        size += more;
        range.end = piece->range.end;
      }
      size_ -= size;
      add_passage(range);
    }
    pieces_.clear();
  }

  void add_passage(Range range) {
    Passage passage{.range = range, .date = document_.date, .front_matter = in_front_matter_};
    passage.headings.reserve(headings_.size());
    for (const Heading& heading : headings_) {
      if (!heading.text.empty()) passage.headings.push_back(heading.text);
      if (heading.date) passage.date = heading.date;
    }
    document_.passages.push_back(std::move(passage));
  }

  Document& document_;
  const Block* title_;
  bool has_returns_;
  bool in_front_matter_ = false;
  std::vector<Heading> headings_;
  std::vector<Piece> pieces_;  // Of the section so far.
  Offset size_ = 0;            // Theirs, with the gaps.
};

}  // namespace

void cut_passages(Document& document, const Block* title) {
  Cutter(document, title).cut();
  if (document.passages.empty()) document.passages.push_back({.date = document.date});
}

}  // namespace ibid
