#include "tools/writing/memory.h"

#include "base/error.h"
#include "base/text.h"
#include "document/scanning.h"
#include "edits/sections.h"
#include "grounding/saved/link_writer.h"
#include "vault/exclusions.h"
#include "vault/paths.h"

namespace ibid {
namespace {

constexpr std::size_t kReadBytes = 2'000;  // About 500 tokens.
constexpr std::size_t kLongestLine = 300;
constexpr std::size_t kLargestNote = 4'000'000;
constexpr std::string_view kOlder = "No longer read";

struct Line {
  Range range;
  std::string text;  // As the prompt has it.
};

Document read_memory_note(std::string bytes) {
  return read_document(kMemoryPath, std::move(bytes), {});
}

// Where the part that is read ends.
Offset end_of_current(const Document& note) {
  for (const Block& block : note.blocks) {
    if (block.kind == BlockKind::heading && fold(note.slice(block.content)) == fold(kOlder)) {
      return line_start(note, block.range.start);
    }
  }
  return note.text.size();
}

std::vector<Line> current_lines(const Document& note) {
  std::vector<Line> lines;
  const Range part{note.front_matter.value_or(Range()).end, end_of_current(note)};
  for (const Block& block : overlapping(note.blocks, part)) {
    if (block.kind == BlockKind::heading) continue;
    const std::string text = collapse_spaces(readable_text(note, block.content));
    if (!text.empty())
      lines.emplace_back(block.range, formatted("- {}\n", clip(text, kReadBytes - 3)));
  }
  return lines;
}

// How many of the oldest do not fit.
std::size_t overflow(const std::vector<Line>& lines) {
  std::size_t count = lines.size();
  for (std::size_t bytes = 0; count > 0; --count) {
    bytes += lines[count - 1].text.size();
    if (bytes > kReadBytes) break;
  }
  return count;
}

}  // namespace

std::string memory_for_prompt(const Path& root) {
  try {
    // A link could lead to any note, such as one for which AI is off.
    const Path file = checked_path(root, kMemoryPath);
    std::error_code missing;
    if (file != root / kMemoryPath || !is_regular_file(file, missing)) return "";
    const auto lines = current_lines(read_memory_note(read_file(file, kLargestNote)));
    std::string text;
    for (const Line& line : std::span(lines).subspan(overflow(lines))) text += line.text;
    return text;
  } catch (const Error&) {
    return "";
  }
}

std::string with_memory(const std::string& bytes, std::string_view line) {
  line = trim(line);
  if (line.starts_with("- ")) line.remove_prefix(2);
  if (line.empty() || line.size() > kLongestLine || std::ranges::any_of(line, is_line_end)) {
    fail(Fault::usage, "a memory is one line of at most {} characters", kLongestLine);
  }
  Document note = read_memory_note(bytes);
  if (note.transcoded) fail(Fault::usage, "{} is not UTF-8 text", kMemoryPath);
  const std::string text = collapse_spaces(line);
  auto lines = current_lines(note);
  for (const Line& known : std::span(lines).subspan(overflow(lines))) {
    if (fold(known.text) == fold(formatted("- {}\n", text))) return bytes;
  }
  const Document current = read_memory_note(bytes.substr(0, end_of_current(note)));
  note = reread(note, Splices{appended(current, "- " + as_plain_markdown(text))});

  lines = current_lines(note);
  Splices removals;
  std::string older;
  for (const Line& old : std::span(lines).first(overflow(lines))) {
    removals.push_back(lines_removed(note, old.range));
    older += note.slice({line_start(note, old.range.start), next_line(note, old.range.end)});
  }
  if (removals.empty()) return note.text;
  note = reread(note, removals);
  const bool has_heading = end_of_current(note) < note.text.size();
  return spliced(
      note.text,
      Splices{appended(note, has_heading ? older : formatted("## {}\n\n{}", kOlder, older))});
}

}  // namespace ibid
