#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "document/conventions.h"

namespace ibid {

// Bytes of Document::text, from `start` up to `end`.
struct Range {
  std::uint32_t start = 0;
  std::uint32_t end = 0;

  std::uint32_t size() const { return end - start; }
  bool contains(Range other) const { return start <= other.start && other.end <= end; }
  bool operator==(const Range&) const = default;
};

enum class Format { markdown, html, text, code, csv, org, canvas, pdf, docx };

// What is searched, ranked and cited: a run of whole blocks under one heading.
struct Passage {
  Range range;
  std::vector<std::string> headings;  // Outermost first, without the one that is the note's title.
  std::optional<Date> date;           // Of a dated heading above it, else the note's.
  bool front_matter = false;
};

enum class BlockKind : std::uint8_t {
  property,  // One key of the front matter with its value, or a `key:: value` line.
  heading,
  paragraph,
  list_item,  // An item's marker and first paragraph. What is nested in it follows as other blocks.
  table_header,
  table_row,
  code,    // With its fences. Also a formula between `$$` lines.
  html,    // Raw HTML in Markdown.
  hidden,  // Nothing to read: a comment, a rule, a link definition, an editor's own property.
};

// Blocks do not nest: one in a quote or a list starts at the marker (`>`, `-`) on its first line.
struct Block {
  BlockKind kind = BlockKind::paragraph;
  std::uint8_t level = 0;   // Of a heading, 1 to 6.
  std::uint8_t quotes = 0;  // How many quotes or callouts are around it.
  std::uint8_t lists = 0;   // How many list items are around it, its own included.
  bool starts_item = false;
  Range range;    // Without the line end.
  Range content;  // Without its markers, fences or underline.
};

struct Property {
  std::string name;                 // As written.
  std::vector<std::string> values;  // Without quoting; one for each item of a list.
  Range range;                      // The name and the value.
  Range value;                      // As written.
  bool of_note = true;              // False for one that describes only its own block.
};

// A tag without its "#", or a person without the "@".
struct Mention {
  std::string name;
  Range range;  // As written, with the sign if it has one.
};

struct DateMention {
  Date date;
  Range range;
};

struct Link {
  enum class Syntax : std::uint8_t { wiki, markdown, html, block_reference };

  Syntax syntax = Syntax::wiki;
  bool embed = false;     // An embedded note or an image.
  bool external = false;  // To an address with a scheme, which is kept whole in `target`.
  std::string target;     // Escapes decoded. Empty for a link within the note.
  std::string heading;
  std::string block;  // A block's id, without the "^".
  std::string label;
  std::string property;  // The link's type: the property in whose value it stands.
  Range range;
  Range target_range;  // The bytes to replace when the target is renamed.
};

// A name by which links reach a block: `^name`, or Logseq's `id:: name`.
struct Anchor {
  std::string name;
  Range range;
};

struct Task {
  enum class State : std::uint8_t { open, doing, done, cancelled };
  enum class Priority : std::uint8_t { lowest, low, normal, medium, high, highest };

  State state = State::open;
  Priority priority = Priority::normal;
  std::string text;  // Without the status, and without the fields below.
  std::optional<Date> due;
  std::optional<Date> scheduled;
  std::optional<Date> start;
  std::optional<Date> done;
  std::string recurrence;
  Range range;
  Range status;  // The character in the checkbox, or Logseq's word.
};

// Bytes that a reader does not see, such as a link's target or an HTML tag.
struct Markup {
  Range range;
  std::array<char, 4> shown{};  // What is seen instead, padded with zeros.
};

// Every list of things with a range is in the order of the text.
struct Document {
  std::string path;
  Format format = Format::text;
  // The file as UTF-8. For a UTF-8 file these are its very bytes, BOM and line ends included.
  std::string text;
  std::string title;
  bool title_from_name = false;  // The text gives no title, so the file's name stands in.
  std::vector<std::string> aliases;
  std::optional<Date> date;
  // In order, never overlapping, and at least one: an empty note has one empty passage.
  std::vector<Passage> passages;
  bool drawing = false;     // The data of a drawing, which is no note.
  bool transcoded = false;  // The file is not UTF-8, so ranges do not count its bytes.
  std::vector<std::uint32_t> page_starts;    // Where each page of a PDF starts in the text.
  std::vector<std::uint32_t> scanned_pages;  // Pages, from 1, that are a picture with no text yet.

  std::vector<std::string> types;     // From `type:`. Nearly always one or none.
  std::optional<Range> front_matter;  // With both fences.
  bool front_matter_broken = false;   // Not valid YAML; `properties` has what could be made out.
  std::vector<Block> blocks;
  std::vector<Property> properties;
  std::vector<Mention> tags;
  std::vector<Mention> people;
  std::vector<DateMention> dates;
  std::vector<Link> links;
  std::vector<Anchor> anchors;
  std::vector<Task> tasks;
  std::vector<Markup> markup;
  std::vector<Markup> encoded_data;  // Base64, which is in no passage.

  std::string_view slice(Range range) const {
    return std::string_view(text).substr(range.start, range.size());
  }
};

// Those of a document's blocks, dates or other things that share a byte with the range. Not for
// links and properties, which may nest.
template <typename Thing>
std::span<const Thing> overlapping(const std::vector<Thing>& things, Range range) {
  const auto first = std::ranges::partition_point(
      things, [&](const Thing& thing) { return thing.range.end <= range.start; });
  return {first, std::partition_point(first, things.end(), [&](const Thing& thing) {
            return thing.range.start < range.end;
          })};
}

// An answer that ibid saved as a note. Its front matter repeats passages of other notes.
inline constexpr std::string_view kSavedAnswerType = "saved-answer";
inline bool is_saved_answer(const Document& document) {
  return !document.types.empty() && document.types.front() == kSavedAnswerType;
}

// Goes up whenever the same file would give other passages or facts, so that indexes are rebuilt.
inline constexpr int kReaderVersion = 3;

// By the file's name alone. Nothing for a kind of file that ibid does not read.
std::optional<Format> format_of(std::string_view path);

// `path` is relative to the vault. Safe on many threads at once; time and memory are linear in the
// file's size. Throws Error, whose message is the reason, for a file that is not text, is minified
// code, or is larger than 256 MB.
Document read_document(std::string_view path, std::string bytes, const Conventions& conventions);

// The range as a person would read it, for prompts, embeddings and the screen.
std::string readable_text(const Document& document, Range range);

// The passage's quotable units in order: sentences, list items, table rows, properties, runs of
// code. Headings and the headers of tables are not among them.
std::vector<Range> sentences(const Document& document, const Passage& passage);

// The header of the table whose row holds this byte, without which the row means little.
std::optional<Range> table_header_at(const Document& document, std::uint32_t offset);

// The line, from 1, that holds this byte.
std::uint32_t line_at(const Document& document, std::uint32_t offset);

}  // namespace ibid
