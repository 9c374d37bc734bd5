#include "edits/definitions.h"

#include <map>
#include <set>

#include "base/format.h"
#include "base/text.h"
#include "document/markdown/markdown_lines.h"
#include "document/scanning.h"

namespace ibid {
namespace {

constexpr auto kNone = std::string_view::npos;

using Labels = std::set<std::string>;

std::string key_of(std::string_view label) { return fold(collapse_spaces(label)); }

// A footnote's label starts with "^".
struct Definition {
  std::string key;
  Range range;  // With a footnote's further paragraphs.
};

std::vector<Definition> definitions_of(const Document& note) {
  std::vector<Definition> found;
  bool in_footnote = false;
  for (const Block& block : note.blocks) {
    const std::string_view line =
        note.slice({line_start(note, block.range.start), block.range.end});
    if (in_footnote && (line.starts_with("    ") || line.starts_with('\t'))) {
      found.back().range.end = block.range.end;
      continue;
    }
    in_footnote = false;
    if (block.lists > 0 || block.quotes > 0 || block.kind == BlockKind::code) continue;
    const std::string_view text = note.slice(block.content);
    const std::size_t close = text.find(']');
    in_footnote = text.starts_with("[^") && close != kNone && text.substr(close).starts_with("]:");
    if (in_footnote || (block.kind == BlockKind::hidden && link_definition(text))) {
      found.push_back({key_of(text.substr(1, close - 1)), block.range});
    }
  }
  return found;
}

// A label in brackets, where it is used or defined.
struct Reference {
  std::string key;
  Range range;
  // The label is the link's words too, as in `[words]` and `[words][]`.
  bool is_shown = false;
};

// The end of the code span, or of the backticks that open none.
std::size_t after_code(std::string_view text, std::size_t at) {
  const std::size_t length = run_length(text.substr(at));
  const std::size_t close = length > 3 ? kNone : text.find(text.substr(at, length), at + length);
  return (close == kNone ? at : close) + length;
}

void add_references(const Document& note, const Block& block, std::vector<Reference>& found) {
  const std::string_view text = note.slice(block.content);
  std::size_t open = kNone;
  for (std::size_t at = 0; (at = text.find_first_of("[]`\\", at)) != kNone; ++at) {
    if (text[at] == '`') {
      at = after_code(text, at) - 1;
    } else if (text[at] == '\\') {
      ++at;
    } else if (text[at] == '[') {
      open = at;
    } else if (open != kNone) {
      const std::string_view label = text.substr(open + 1, at - open - 1);
      const std::string_view before = text.substr(0, std::exchange(open, kNone));
      const std::string_view rest = text.substr(at + 1);
      const bool is_words =
          rest.starts_with('(') ||
          (rest.starts_with('[') && !rest.starts_with("[]") && !rest.starts_with("[^"));
      const bool is_footnote = label.starts_with('^');
      if (!is_footnote && (is_words || (before.ends_with('[') && rest.starts_with(']')))) continue;
      const bool is_defined = before.empty() && rest.starts_with(':');
      found.push_back({key_of(label), range_of(note, label),
                       !is_footnote && !is_defined && !before.ends_with(']')});
    }
  }
}

std::vector<Reference> references_of(const Document& note) {
  std::vector<Reference> found;
  for (const Block& block : note.blocks) {
    if (block.kind != BlockKind::code) add_references(note, block, found);
  }
  return found;
}

// Which definitions the text inside a range needs, and which the text outside it.
class Needs {
 public:
  Needs(const Document& note, const std::vector<Definition>& definitions, Range range) {
    std::multimap<std::string, std::string> nested;
    for (const Reference& use : references_of(note)) {
      if (const auto around = overlapping(definitions, use.range); !around.empty()) {
        nested.emplace(around.front().key, use.key);
      } else {
        (range.contains(use.range) ? inside : outside).insert(use.key);
      }
    }
    follow(nested, inside);
    follow(nested, outside);
    // One that nothing uses belongs to the text around it.
    for (const auto& [key, place] : definitions) {
      if (inside.contains(key) || outside.contains(key)) continue;
      (range.contains(place) ? inside : outside).insert(key);
    }
    follow(nested, inside);
    follow(nested, outside);
  }

  Labels inside;
  Labels outside;

 private:
  static void follow(const std::multimap<std::string, std::string>& nested, Labels& labels) {
    for (std::vector<std::string> open(labels.begin(), labels.end()); !open.empty();) {
      const auto [first, last] = nested.equal_range(open.back());
      open.pop_back();
      for (const auto& [key, used] : std::ranges::subrange(first, last)) {
        if (labels.insert(used).second) open.push_back(used);
      }
    }
  }
};

// The note without the ranges' lines, and without the gaps that only they needed.
std::string without(const Document& note, std::span<const Range> ranges) {
  if (ranges.empty()) return note.text;
  const std::string_view text = note.text;
  std::string kept;
  Offset at = 0;
  for (const Range range : ranges) {
    kept += text.substr(at, std::max(at, line_start(note, range.start)) - at);
    at = next_line(note, range.end);
    const bool follows_gap = kept.ends_with("\n\n") || kept.ends_with("\n\r\n");
    if (follows_gap && line_end(note, at) == at) at = next_line(note, at);
  }
  if (at < text.size()) return kept += text.substr(at);
  kept.resize(kept.find_last_not_of("\r\n") + 1);
  return kept += text.substr(text.find_last_not_of("\r\n") + 1);
}

Document with_definitions(const Document& note, std::span<const Range> dropped,
                          const std::vector<std::string>& added) {
  Document rest = read_document(note.path, without(note, dropped), {});
  if (added.empty()) return rest;
  std::string lines;
  bool follows_link = false;
  for (const std::string& definition : added) {
    // Right below a footnote, a link definition would be part of its text.
    const bool is_link = !definition.starts_with("[^");
    lines += formatted("{}{}\n", is_link && !follows_link ? "\n" : "", definition);
    follows_link = is_link;
  }
  return reread(rest, Splices{appended(rest, lines)});
}

// Gives new labels to those that the destination has.
Document relabelled(const Document& part, const Document& destination) {
  Labels theirs;
  for (const Definition& definition : definitions_of(destination)) theirs.insert(definition.key);
  const std::vector<Reference> uses = references_of(part);
  Labels taken;
  for (const Reference& use : references_of(destination)) taken.insert(use.key);
  for (const Reference& use : uses) taken.insert(use.key);
  std::map<std::string, std::string> renamed;
  int number = 1;
  for (const auto& [key, range] : definitions_of(part)) {
    if (!theirs.contains(key)) continue;
    const bool is_numbered = key.find_first_not_of("^0123456789") == kNone;
    const std::string stem = is_numbered ? key.substr(0, key.starts_with('^') ? 1 : 0) : key + '-';
    while (!taken.insert(formatted("{}{}", stem, ++number)).second) continue;
    renamed.emplace(key, formatted("{}{}", stem, number));
  }
  Splices splices;
  for (const auto& [key, range, is_shown] : uses) {
    const auto label = renamed.find(key);
    if (label == renamed.end()) continue;
    if (!is_shown) {
      splices.emplace_back(range.start, range.end, label->second);
      continue;
    }
    const Offset end = range.end + (part.text.compare(range.end, 3, "][]") == 0 ? 2 : 0);
    splices.emplace_back(range.end, end, "][" + label->second);
  }
  return reread(part, splices);
}

}  // namespace

PartedSection section_parted(const Document& note, const Section& section,
                             const Document& destination) {
  const Splices removal{section_removed(note, section)};
  Document part = read_document(note.path, section_text(note, section), {});
  const auto definitions =
      note.format == Format::markdown ? definitions_of(note) : std::vector<Definition>();
  if (definitions.empty()) return {std::move(part), removal};

  const Needs needs(note, definitions, section.range);
  // Each side drops what it no longer needs, and gets what it lacks.
  const auto completed = [&](const Document& side, const Labels& needed, bool is_inside) {
    std::vector<Range> dropped;
    for (const auto& [key, range] : definitions_of(side)) {
      if (!needed.contains(key)) dropped.push_back(range);
    }
    std::vector<std::string> added;
    for (const auto& [key, range] : definitions) {
      if (needed.contains(key) && section.range.contains(range) != is_inside) {
        added.emplace_back(note.slice(range));
      }
    }
    return with_definitions(side, dropped, added);
  };
  const Document rest = completed(reread(note, removal), needs.outside, false);
  return {relabelled(completed(part, needs.inside, true), destination),
          {splice_between(note.text, rest.text)}};
}

}  // namespace ibid
