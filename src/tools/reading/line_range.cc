#include "tools/reading/line_range.h"

#include <charconv>

#include "base/error.h"
#include "base/text.h"
#include "document/scanning.h"
#include "tools/reading/reach.h"

namespace ibid {
namespace {

std::optional<std::size_t> take_number(std::string_view& text) {
  std::size_t number = 0;
  text = trim(text);
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc()) return std::nullopt;
  text = trim(text.substr(end - text.data()));
  return number;
}

bool take(std::string_view& text, char sign) {
  if (!text.starts_with(sign)) return false;
  text.remove_prefix(1);
  return true;
}

}  // namespace

LineTable::LineTable(const Document& document)
    : text_(document.text), first_shown_(shown_part(document).start) {
  const Range all = whole(document);
  starts_.push_back(all.start);
  for (Lines lines(text_, all); const auto line = lines.next();) {
    if (line->start > all.start && line->start < all.end) starts_.push_back(line->start);
  }
}

std::size_t LineTable::line_of(std::uint32_t offset) const {
  return std::ranges::upper_bound(starts_.begin() + 1, starts_.end(), offset) - starts_.begin();
}

Range LineTable::range_of(std::string_view lines) const {
  const auto end_of = [&](std::size_t line) {
    return line < count() ? starts_[line] : static_cast<Offset>(text_.size());
  };
  if (trim(lines).empty()) return {starts_.front(), end_of(count())};
  const std::size_t first = std::max<std::size_t>(take_number(lines).value_or(1), 1);
  const std::size_t into = take(lines, ':') ? take_number(lines).value_or(0) : 0;
  const std::size_t last = take(lines, '-') ? take_number(lines).value_or(count()) : first;
  if (first > count()) fail(Fault::usage, "it has only {}", count_of(count(), "line"));
  if (!trim(lines).empty() || last < first) fail(Fault::usage, "give lines as 20-60, 20- or 20");
  const Offset start = starts_[first - 1];
  const std::string_view line = text_.substr(start, end_of(first) - start);
  return {static_cast<Offset>(start + clip(line, into).size()), end_of(last)};
}

LineTable::Piece LineTable::piece_of(Range wanted, std::size_t room) const {
  constexpr std::size_t kFrameBytes = 200;
  room = std::max(room, 2 * kFrameBytes) - kFrameBytes;
  wanted = {std::max(wanted.start, first_shown_), std::max(wanted.end, first_shown_)};
  Range range = wanted;
  if (range.size() > room) {
    range.end = range.start + clip(text_.substr(range.start), room).size();
    const Offset line_start = starts_[line_of(range.end) - 1];
    if (line_start > range.start) range.end = line_start;
  }
  if (range.start == starts_.front() && range.end == text_.size()) return {range};
  std::string remark = formatted("Lines {}-{} of {}.", line_of(range.start),
                                 line_of(std::max(range.end, range.start + 1) - 1), count());
  if (range.end < wanted.end) {
    const std::size_t next = line_of(range.end);
    const Offset into = range.end - starts_[next - 1];
    remark += formatted(" Go on with lines=\"{}{}-{}\".", next,
                        into == 0 ? "" : formatted(":{}", into), line_of(wanted.end - 1));
  }
  return {range, std::move(remark)};
}

}  // namespace ibid
