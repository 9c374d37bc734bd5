#include <map>
#include <ranges>

#include "base/error.h"
#include "base/text.h"
#include "document/html/html_syntax.h"
#include "document/markdown/markdown_lines.h"
#include "document/readable.h"
#include "edits/html_tree.h"
#include "edits/matching.h"
#include "edits/text_edits.h"
#include "vault/diff.h"

namespace ibid {
namespace {

// Markup that opens and closes, such as ** and **, or <p> and </p>.
struct Pair {
  Range open;
  Range close;
  bool is_block = false;
};

std::vector<Pair> markdown_pairs(const Document& note, Range range) {
  std::vector<Pair> pairs;
  for (const Link& link : note.links) {
    const auto marks = overlapping(note.markup, link.range);
    if (marks.size() > 1) pairs.push_back({marks.front().range, marks.back().range});
  }
  for (const Block& block : overlapping(note.blocks, range)) {
    std::map<std::string, Range> open;
    for (const Markup& markup : overlapping(note.markup, block.range)) {
      const std::string_view mark = note.slice(markup.range);
      const bool is_emphasis = mark.find_first_not_of("*_=^") == std::string_view::npos;
      const std::string name = is_emphasis ? std::string(mark) : tag_name(mark);
      if (name.empty()) continue;
      const auto [opener, is_first] = open.try_emplace(name, markup.range);
      if (is_first) continue;
      pairs.push_back({opener->second, markup.range});
      open.erase(opener);
    }
  }
  return pairs;
}

// Inner ones first.
std::vector<Pair> pairs_of(const Document& note, Range range) {
  std::vector<Pair> pairs;
  if (note.format == Format::markdown) pairs = markdown_pairs(note, range);
  if (note.format == Format::html) {
    for (const HtmlTree tree(note); const Element& element : tree.elements()) {
      if (element.inner.start == element.range.end) continue;
      pairs.push_back({{element.range.start, element.inner.start},
                       {element.inner.end, element.range.end},
                       is_block_element(element.name)});
    }
  }
  std::ranges::sort(pairs, {}, [](const Pair& pair) { return pair.close.end - pair.open.start; });
  return pairs;
}

// A range, and the markup in it that must stay because its other half is outside.
struct Cut {
  Range range;
  std::string before;
  std::string after;
};

Cut cut_out(const Document& note, std::span<const Pair> pairs, Range range) {
  for (const Pair& pair : pairs) {
    if (pair.is_block) continue;
    if (pair.open.end == range.start && range.contains(pair.close)) range.start = pair.open.start;
    if (pair.close.start == range.end && range.contains(pair.open)) range.end = pair.close.end;
  }
  std::map<Offset, std::pair<Range, bool>> halves;
  for (const Pair& pair : pairs) {
    if (range.contains(pair.open) == range.contains(pair.close)) continue;
    const bool closes = range.contains(pair.close);
    const Range half = closes ? pair.close : pair.open;
    if (half.size() > 0) halves[half.start] = {half, closes && !pair.is_block};
  }
  Cut cut{range};
  for (const auto& [start, half] : halves) {
    (half.second ? cut.before : cut.after) += note.slice(half.first);
  }
  // Emphasis neither closes after a space nor opens before one.
  if (!cut.before.empty() && is_blank(note.text[range.start - 1])) {
    cut.before += note.text[--cut.range.start];
  }
  if (!cut.after.empty() && is_blank(note.text[range.end])) {
    cut.after.insert(0, 1, note.text[cut.range.end++]);
  }
  return cut;
}

Splice rewritten_in_page(const Document& page, Range range, std::string_view markdown) {
  const HtmlTree tree(page);
  const auto blocks = overlapping(page.blocks, range);
  if (!blocks.empty() && blocks.front().kind == BlockKind::code) {
    const Cut cut = cut_out(page, pairs_of(page, range), range);
    return {cut.range.start, cut.range.end,
            cut.before + in_manner_of_page(page, html_escaped(markdown)) + cut.after};
  }
  std::string html(trim(page_html(markdown)));
  const bool is_phrase = html.starts_with("<p>") && html.find("</p>") == html.size() - 4;
  // Whole paragraphs give way to whole blocks.
  if ((!is_phrase || blocks.size() > 1) && !blocks.empty() &&
      range.contains({blocks.front().range.start, blocks.back().range.end})) {
    constexpr std::string_view kBlocks = "p h1 h2 h3 h4 h5 h6 ul ol";
    const Element* first = tree.around(blocks.front().range, kBlocks);
    const Element* last = tree.around(blocks.back().range, kBlocks);
    if (first != nullptr && last != nullptr && first->parent == last->parent) {
      const Range all{first->range.start, last->range.end};
      if (overlapping(page.blocks, all).size() == blocks.size()) {
        return {all.start, all.end, in_manner_of_page(page, html)};
      }
    }
  }
  if (is_phrase) html = html.substr(3, html.size() - 7);
  const Cut cut = cut_out(page, pairs_of(page, range), range);
  return {cut.range.start, cut.range.end, cut.before + in_manner_of_page(page, html) + cut.after};
}

std::vector<std::string_view> words_in(std::string_view text) {
  std::vector<std::string_view> words;
  const auto in_word = [&](std::size_t at) { return is_alnum(text[at]) || !is_ascii(text[at]); };
  for (std::size_t at = 0, end = 0; at < text.size(); at = end) {
    for (end = at + 1; end < text.size() && in_word(at) && in_word(end);) ++end;
    if (!is_space(text[at])) words.push_back(text.substr(at, end - at));
  }
  return words;
}

// Adds a splice for each run of words that differs between a part of a block and the text.
void reword(const Document& note, std::span<const Pair> pairs, const Block& block, Range part,
            std::string_view text, Splices& splices) {
  std::string shown;
  std::vector<Range> sources;
  render(note, block, part, shown, &sources);
  const auto before = words_in(shown);
  const auto after = words_in(text);
  for (const Difference& run : differences(before, after)) {
    // From the word that stays before the run to the one after it, less the spaces that stay.
    const auto between = [](std::string_view all, const auto& words, auto start, auto end) {
      return std::string_view(start == 0 ? all.begin() : words[start - 1].end(),
                              end == words.size() ? all.end() : words[end].begin());
    };
    std::string_view old = between(shown, before, run.old_start, run.old_end);
    std::string_view now = between(text, after, run.new_start, run.new_end);
    if (old.starts_with(' ') && now.starts_with(' ')) old.remove_prefix(1), now.remove_prefix(1);
    if (old.ends_with(' ') && now.ends_with(' ')) old.remove_suffix(1), now.remove_suffix(1);
    const std::size_t first = old.data() - shown.data();
    const Offset start = first < sources.size() ? sources[first].start : part.end;
    const Cut cut =
        cut_out(note, pairs, {start, old.empty() ? start : sources[first + old.size() - 1].end});
    const std::string written = note.format == Format::html
                                    ? in_manner_of_page(note, html_escaped(now))
                                    : with_line_ends(now, usual_line_end(note.text));
    splices.emplace_back(cut.range.start, cut.range.end, cut.before + written + cut.after);
  }
}

// Whoever saw no markup cannot have meant to drop it. So plain text in as many blocks changes only
// the words that differ, and links and emphasis on the others stay.
std::optional<Splice> reworded(const Document& note, Range range, std::string_view markdown) {
  constexpr std::size_t kLongest = 20'000;
  const auto blocks = overlapping(note.blocks, range);
  if (range.size() > kLongest || markdown.size() > kLongest) return std::nullopt;
  const Document text = read_document("new.md", std::string(markdown), {});
  if (!text.markup.empty() || text.blocks.size() != blocks.size()) return std::nullopt;
  const std::vector<Pair> pairs = pairs_of(note, range);
  Splices splices;
  for (const auto& [old, now] : std::views::zip(blocks, text.blocks)) {
    using enum BlockKind;
    const bool is_alike = now.kind == paragraph ? old.kind == paragraph || old.kind == heading ||
                                                      (old.kind == list_item && blocks.size() == 1)
                                                : old.kind == list_item && now.kind == list_item;
    if (!is_alike) return std::nullopt;
    reword(note, pairs, old, intersection(old.content, range), text.slice(now.content), splices);
  }
  Splice all{splices.empty() ? range.start : splices.front().start};
  all.end = all.start;
  for (const Splice& splice : splices) {
    if (splice.start < all.end) return std::nullopt;
    all.text += note.text.substr(all.end, splice.start - all.end) + splice.text;
    all.end = splice.end;
  }
  return all;
}

// The range may cut through markup.
Splice rewritten(const Document& note, Range range, std::string_view markdown) {
  markdown = trim(markdown);
  if (note.format == Format::html) return rewritten_in_page(note, range, markdown);
  Cut cut = cut_out(note, pairs_of(note, range), range);
  // The new text may bring the "- " or "## " that a reader did not show.
  const Range marker = trimmed(note, {line_start(note, cut.range.start), cut.range.start});
  const auto blocks = overlapping(note.blocks, range);
  const std::string_view first_line = markdown.substr(0, markdown.find('\n'));
  if (note.format == Format::markdown && marker.size() > 0 && !blocks.empty() &&
      blocks.front().content.start == cut.range.start && !first_line.empty() &&
      (first_line.starts_with(formatted("{} ", note.slice(marker))) ||
       (blocks.front().kind == BlockKind::heading && hash_heading(first_line)))) {
    cut.range.start = marker.start;
  }
  return {cut.range.start, cut.range.end,
          cut.before + with_line_ends(markdown, usual_line_end(note.text)) + cut.after};
}

// Words that replace words of a page are text, unless they bring tags or references of their own.
bool needs_escaping(const Document& page, Range range, std::string_view replacement) {
  const auto blocks = overlapping(page.blocks, range);
  if (blocks.empty() || page.slice(range).contains('<')) return false;
  for (Offset at = 0; at < replacement.size(); ++at) {
    if (replacement[at] == '&' && entity_at(replacement, at)) return false;
    if (replacement[at] != '<') continue;
    const std::string name = tag_name(replacement.substr(at));
    if (name == "br" || is_block_element(name) || is_inline_element(name)) return false;
  }
  return true;
}

}  // namespace

Splice replaced_once(const Document& note, std::string_view old, std::string_view replacement) {
  if (replacement.starts_with("\uFEFF")) replacement.remove_prefix(3);
  const auto [range, kind] = find_once(note, old);
  // An empty line in place of an item or a row would part its list or table.
  if (const auto blocks = overlapping(note.blocks, range);
      replacement.empty() && note.format == Format::markdown && blocks.size() == 1 &&
      (blocks[0].starts_item || blocks[0].kind == BlockKind::table_row) &&
      trimmed(note, {line_start(note, range.start), line_end(note, range.end)}) == range) {
    return lines_removed(note, range);
  }
  if (kind == Match::Kind::rendered) {
    return reworded(note, range, replacement).value_or(rewritten(note, range, replacement));
  }
  if (kind == Match::Kind::spacing) {
    // The white space around the place stays, so that around the new text goes.
    while (is_space(old.front()) && !replacement.empty() && is_space(replacement.front())) {
      replacement.remove_prefix(1);
    }
    while (is_space(old.back()) && !replacement.empty() && is_space(replacement.back())) {
      replacement.remove_suffix(1);
    }
  }
  std::string text(replacement);
  if (note.format == Format::html) {
    if (needs_escaping(note, range, text)) {
      text.clear();
      for (const char c : replacement) {
        text += c == '&' || c == '<' ? html_escaped({&c, 1}) : std::string(1, c);
      }
    }
    text = in_manner_of_page(note, text);
  }
  const std::string_view before = note.slice(range);
  return {range.start, range.end,
          std::ranges::any_of(before, is_line_end)
              ? in_manner_of(before, with_line_ends(text, "\n"))
              : with_line_ends(text, usual_line_end(note.text))};
}

Splice replaced_selection(const Document& note, std::string_view selection,
                          std::string_view markdown) {
  const std::vector<Range> places = places_of_selection(note, selection);
  if (places.empty()) fail(Fault::not_found, "the selected text is no longer in {}", note.path);
  if (places.size() > 1) {
    fail(Fault::usage,
         "the selected text occurs more than once in {}; give old, with text around it", note.path);
  }
  // An editor gives the source, in which the user chose each sign.
  const Range range = places.front();
  const std::string_view source = trim(selection);
  const bool is_source = note.format == Format::html ? source.contains("</") : source.contains('|');
  if (is_source && with_line_ends(note.text, "\n").contains(with_line_ends(source, "\n"))) {
    return replaced_once(note, source, trim(markdown));
  }
  const bool is_rendered = collapse_spaces(note.slice(range)) != collapse_spaces(source) &&
                           (note.format == Format::markdown || note.format == Format::html);
  const auto kept = is_rendered ? reworded(note, range, markdown) : std::nullopt;
  return kept ? *kept : rewritten(note, range, markdown);
}

}  // namespace ibid
