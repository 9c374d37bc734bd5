#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "index/index.h"
#include "retrieval/span.h"

// What a note says, sentence by sentence, worked out with no model.
namespace ibid {

enum class DigestSection : std::uint8_t { decisions, open_items, ideas, contradictions, questions };
std::string_view heading_of(DigestSection section);

// One sentence of a summary, with the sentences of the notes that say it.
struct SummaryPoint {
  std::string text;  // Markdown on one line, without markers.
  std::vector<Span> spans;
  std::optional<DigestSection> section;
};

struct Gist {
  struct Line {
    Range range;
    std::size_t bytes = 0;  // In a prompt.
    float weight = 0;
    std::optional<DigestSection> section;  // By its heading, its checkbox or its English wording.
  };

  std::string vault;
  std::shared_ptr<const Note> note;
  std::vector<Line> lines;  // The most telling first. No front matter, credentials or code blocks.

  std::size_t bytes() const;
  Span span_of(const Line& line) const { return span_at(vault, note, line.range); }
  // The best that fit, and at least one, in the order of the note.
  std::vector<Span> best(std::size_t room) const;
};

Gist gist_of(std::string vault, std::shared_ptr<const Note> note);

// The sentence on one line, readable alone: a table's row names its columns. A long one is cut.
std::string line_text(const Span& sentence);
SummaryPoint quoted_point(const Span& sentence);
// "**Title**: " before the text, for a list of several notes.
SummaryPoint with_title(SummaryPoint point);
// The same within a paragraph: "Title: text".
std::string after_title(const SummaryPoint& point);
// The best sentence of a note that has any, after the note's title.
SummaryPoint key_point(const Gist& gist);

// The stems of the words that carry meaning: sorted, each once.
std::vector<std::string> telling_stems(std::string_view text);
std::size_t shared_stems(std::string_view one, std::string_view other);

using IsClosed = std::function<bool(std::string_view path)>;

struct FolderNotes {
  std::shared_ptr<const Snapshot> snapshot;
  std::vector<std::uint32_t> notes;  // The newest first.
};

// Below the folder, which is empty for the vault. Never saved answers, and so no earlier summary;
// nor the vault's templates and prompts, unless that is the folder.
FolderNotes notes_to_summarise(Index& index, std::string_view folder, const IsClosed& is_closed);

}  // namespace ibid
