#include "grounding/saved/passage_bounds.h"

#include <ranges>

#include "base/format.h"
#include "base/text.h"
#include "document/readable.h"
#include "document/scanning.h"

// The bounds are looser than those of sentences(), which depend on the neighbours: a passage must
// not lose its standing because the line above lacks a full stop.
namespace ibid {
namespace {

constexpr Offset kLookAround = 400;
constexpr std::array<std::string_view, 11> kStops = {".",  "!", "?", "…", "。", "！",
                                                     "？", "।", "؟", "۔", "．"};
constexpr std::array<std::string_view, 12> kQuoteMarks = {"“", "”",  "‘",  "’",  "«",  "»",
                                                          "„", "「", "」", "（", "）", "\u00A0"};

// What a reader sees of a block on each side of a byte.
std::pair<std::string, std::string> around(const Document& document, const Block& block,
                                           Offset at) {
  const Range near{at - std::min(at, kLookAround), at + kLookAround};
  std::string text;
  std::vector<Range> sources;
  if (near.start < block.content.end && block.content.start < near.end) {
    render(document, block, intersection(block.content, near), text, &sources);
  }
  const std::size_t cut =
      std::ranges::lower_bound(sources, at, {}, &Range::start) - sources.begin();
  return {text.substr(0, cut), text.substr(cut)};
}

enum class Side { before, after };

// Whether the text on that side reaches a stop or a line's end sooner than a word.
bool reaches_bound(std::string_view text, Side side) {
  const auto take = [&](std::string_view mark) {
    if (!(side == Side::before ? text.ends_with(mark) : text.starts_with(mark))) return false;
    side == Side::before ? text.remove_suffix(mark.size()) : text.remove_prefix(mark.size());
    return true;
  };
  while (!text.empty() && !take("\n") && !std::ranges::any_of(kStops, take)) {
    if (std::ranges::any_of(kQuoteMarks, take)) continue;
    const char next = side == Side::before ? text.back() : text.front();
    if (is_alnum(next) || !is_ascii(next)) return false;
    take({&next, 1});
  }
  return true;
}

bool is_bound(const Document& document, const Block& block, Offset at) {
  const auto [before, after] = around(document, block, at);
  if (block.kind != BlockKind::code) {
    return reaches_bound(before, Side::before) || reaches_bound(after, Side::after);
  }
  return trim(std::string_view(before).substr(before.rfind('\n') + 1)).empty() ||
         trim(std::string_view(after).substr(0, after.find('\n'))).empty();
}

// The "x" of a checkbox, or Logseq's "TODO", is no word of the sentence.
bool starts_task(const Document& document, Offset at) {
  return std::ranges::any_of(document.tasks, [&](const Task& task) {
    return task.status.end <= at && at < task.range.end &&
           std::ranges::none_of(
               document.slice({task.status.end, at}),
               [](char c) { return is_alnum(c) || !is_ascii(c); });
  });
}

bool is_between_tildes(const Document& document, const Block& block, Offset at) {
  const std::string_view text = document.text;
  bool in_code = false;
  bool open = false;
  for (Offset run = block.content.start, end = run; run < block.content.end; run = end) {
    while (end < block.content.end && text[end] == text[run]) ++end;
    if (text[run] == '`') in_code = !in_code;
    if (in_code || text.substr(run, end - run) != "~~") continue;
    const bool closes = open && !is_space(text[run - 1]);
    if (run >= at && (closes || !open)) return closes;
    open = !closes && (open || (end < block.content.end && !is_space(text[end])));
  }
  return false;
}

bool is_in_element(const Document& document, std::string_view name, Offset at) {
  const std::string_view before = document.slice({0, at});
  const std::string closing = formatted("</{}>", name);
  const std::size_t closed = before.rfind(closing);
  return std::ranges::any_of(std::string_view("> "), [&](char after_name) {
    const std::size_t tag = before.rfind(formatted("<{}{}", name, after_name));
    if (tag == std::string_view::npos || (closed != std::string_view::npos && closed > tag)) {
      return false;
    }
    // A tag that a reader sees, as in code, is only text.
    const Range sign{static_cast<Offset>(tag), static_cast<Offset>(tag + 1)};
    return readable_text(document, sign).empty() &&
           document.text.find(closing, at) != std::string::npos;
  });
}

bool is_struck_out(const Document& document, const Block& block, Offset at) {
  const auto is_in = [&](std::string_view name) { return is_in_element(document, name, at); };
  return (block.kind != BlockKind::code && is_between_tildes(document, block, at)) ||
         is_in("del") || is_in("s") || is_in("strike");
}

}  // namespace

bool stands_alone(const Document& document, Range range) {
  if (trim(readable_text(document, range)).empty()) return false;
  const auto blocks = overlapping(document.blocks, range);
  return (is_bound(document, blocks.front(), range.start) || starts_task(document, range.start)) &&
         is_bound(document, blocks.back(), range.end) &&
         !is_struck_out(document, blocks.front(), range.start);
}

}  // namespace ibid
