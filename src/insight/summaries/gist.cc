#include "insight/summaries/gist.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>

#include "base/credentials.h"
#include "base/format.h"
#include "base/text.h"
#include "document/dates/dates.h"
#include "document/scanning.h"
#include "grounding/markers.h"
#include "index/stem.h"
#include "index/words.h"

namespace ibid {
namespace {

using enum DigestSection;

constexpr std::size_t kLongestLine = 500;
constexpr std::size_t kNumberBytes = 6;
constexpr std::size_t kStemsOfAFullSentence = 7;

// Folded, with a space on each side of each word.
std::string spaced(std::string_view text) {
  const Words words(text);
  std::string all = " ";
  for (const Word& word : words) {
    if (word.takes_a_position()) (all += words.text(word)) += ' ';
  }
  return all;
}

// A phrase that starts with a space must start a word, and one with "^" the text.
bool has_any(std::string_view words, std::string_view phrases) {
  return std::ranges::any_of(split(phrases, '|'), [&](std::string_view phrase) {
    return phrase.starts_with('^') ? words.substr(1).starts_with(phrase.substr(1))
                                   : words.contains(phrase);
  });
}

std::optional<DigestSection> section_under(const Passage& passage) {
  if (passage.headings.empty()) return std::nullopt;
  const std::string words = spaced(passage.headings.back());
  const auto is = [&](std::string_view names) {
    return std::ranges::contains(split(names, '|'), trim(words));
  };
  if (is("decision|decisions|decided|agreed|decision outcome|decisions made|entscheidungen")) {
    return decisions;
  }
  if (is("actions|action items|next steps|to do|todo|open items|follow ups|follow up")) {
    return open_items;
  }
  if (is("idea|ideas|someday|brainstorm|proposals|suggestions|ideen")) return ideas;
  if (is("open questions|unresolved|unresolved questions|unknowns")) return questions;
  return std::nullopt;
}

std::optional<DigestSection> section_by_wording(std::string_view text) {
  const std::string words = spaced(text);
  if (has_any(words, "^idea |^an idea |^one idea |^proposal |^what if |^maybe we |^perhaps we ")) {
    return ideas;
  }
  if (text.ends_with('?') || text.ends_with("？") ||
      has_any(words,
              "^open question| still unclear | not yet decided | not decided | undecided "
              "| t decided | tbd | remains to be seen ")) {
    return questions;
  }
  if (has_any(words, "^todo |^to do |^action item|^next step| still needs to | still need to ")) {
    return open_items;
  }
  if (has_any(words,
              "^decision |^decided |^agreed | we decided | i decided | have decided | was decided "
              "| we agreed | have agreed | was agreed | we chose | we settled on | decided to ") &&
      !has_any(words, " if | unless | whether | not agreed | never ")) {
    return decisions;
  }
  if (has_any(words,
              " we could try | i could try | worth trying | might be worth | the idea of "
              "|^we could | suggested | suggests | proposed | proposes ")) {
    return ideas;
  }
  return std::nullopt;
}

// "Who owns it? Priya." is answered, so a question in prose must end its block.
bool is_left_open(const Document& document, const Block& block, Range sentence) {
  return sentence.end >= block.content.end ||
         trim(document.slice({sentence.end, block.content.end})).empty();
}

std::optional<DigestSection> section_of(const Span& sentence, const Block& block,
                                        std::string_view text) {
  const Document& document = sentence.note->document;
  if (const auto tasks = overlapping(document.tasks, sentence.range); !tasks.empty()) {
    const Task::State state = tasks.front().state;
    const bool is_open = state == Task::State::open || state == Task::State::doing;
    return is_open ? std::optional(open_items) : std::nullopt;
  }
  if (block.kind == BlockKind::code) return std::nullopt;
  if (const auto section = section_under(sentence.context())) return section;
  const auto section = section_by_wording(text);
  if (section == questions && text.ends_with('?') &&
      (block.quotes > 0 || !is_left_open(document, block, sentence.range))) {
    return std::nullopt;
  }
  return section;
}

bool is_withdrawn(const Document& document) {
  return std::ranges::any_of(document.properties, [](const Property& property) {
    return property.of_note && ascii_lower(property.name) == "status" && !property.values.empty() &&
           is_one_of(ascii_lower(property.values.front()),
                     "superseded rejected deprecated withdrawn obsolete");
  });
}

// Such as a row of links to other notes, which says nothing by itself.
bool is_mostly_markup(const Document& document, Range range) {
  const auto markup = overlapping(document.markup, range);
  const std::string_view text = document.slice(range);
  return markup.size() > 2 && std::ranges::count_if(text, is_space) < 2 * std::ssize(markup) &&
         !text.ends_with('.');
}

struct CredentialPlace {
  Range range;
};

std::vector<CredentialPlace> secrets_in(const Document& document) {
  std::vector<CredentialPlace> secrets;
  for (const std::string_view secret : find_credentials(document.text)) {
    const auto start = static_cast<std::uint32_t>(secret.data() - document.text.data());
    secrets.push_back({{start, start + static_cast<std::uint32_t>(secret.size())}});
  }
  return secrets;
}

std::string row_text(std::string_view row, std::string_view header) {
  const auto [cells, names] = std::pair(split(row, '|'), split(header, '|'));
  if (cells.size() != names.size()) return std::string(row);
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (trim(cells[i]).empty()) continue;
    parts.push_back(trim(names[i]).empty() ? std::string(trim(cells[i]))
                                           : formatted("{}: {}", trim(names[i]), trim(cells[i])));
  }
  return join(parts, "; ");
}

std::string without_own_markers(std::string_view text) {
  return replace_markers(text, [](int number) { return formatted("({})", number); }, "(!)");
}

}  // namespace

std::string_view heading_of(DigestSection section) {
  constexpr std::array<std::string_view, 5> kHeadings = {"Decisions", "Open items", "Ideas",
                                                         "Contradictions", "Open questions"};
  return kHeadings.at(std::to_underlying(section));
}

std::vector<std::string> telling_stems(std::string_view text) {
  const Words words(text);
  std::vector<std::string> stems;
  for (const Word& word : words) {
    const std::string_view letters = words.text(word);
    if ((word.kind == Word::Kind::whole || word.kind == Word::Kind::pair) &&
        !is_english_function_word(letters) && !is_other_function_word(letters)) {
      stems.push_back(stem(letters));
    }
  }
  std::ranges::sort(stems);
  stems.erase(std::ranges::unique(stems).begin(), stems.end());
  return stems;
}

std::size_t shared_stems(std::string_view one, std::string_view other) {
  std::vector<std::string> both;
  std::ranges::set_intersection(telling_stems(one), telling_stems(other), std::back_inserter(both));
  return both.size();
}

std::string line_text(const Span& sentence) {
  const Document& document = sentence.note->document;
  std::string text = collapse_spaces(sentence.readable());
  if (const auto header = table_header_at(document, sentence.range.start)) {
    text = row_text(text, readable_text(document, *header));
  }
  const std::string_view start = without_cut_credentials(text, clip(text, kLongestLine));
  std::string_view words = start;
  if (words.starts_with("- ") || words.starts_with("* ")) words.remove_prefix(2);
  return without_own_markers(words) + (start.size() < text.size() ? "…" : "");
}

SummaryPoint quoted_point(const Span& sentence) {
  std::string text = line_text(sentence);
  // In a saved summary a checkbox would be a second task.
  if (text.size() > 4 && text[0] == '[' && text.substr(2, 2) == "] ") {
    const bool is_done = to_lower(text[1]) == 'x';
    text.replace(0, 4, is_done ? "Done: " : text[1] == '-' ? "Cancelled: " : "To do: ");
  }
  return {std::move(text), {sentence}};
}

SummaryPoint with_title(SummaryPoint point) {
  const std::string& title = point.spans.front().note->document.title;
  point.text = formatted("**{}**: {}", without_own_markers(collapse_spaces(title)), point.text);
  return point;
}

std::string after_title(const SummaryPoint& point) {
  const std::string& title = point.spans.front().note->document.title;
  return formatted("{}: {}", without_own_markers(collapse_spaces(title)), point.text);
}

SummaryPoint key_point(const Gist& gist) {
  SummaryPoint point = quoted_point(gist.span_of(gist.lines.front()));
  point.text = after_title(point);
  return point;
}

std::size_t Gist::bytes() const {
  std::size_t all = 0;
  for (const Line& line : lines) all += line.bytes;
  return all;
}

std::vector<Span> Gist::best(std::size_t room) const {
  std::vector<Span> taken;
  for (const Line& line : lines) {
    if (line.bytes > room && !taken.empty()) break;
    room -= std::min(room, line.bytes);
    taken.push_back(span_of(line));
  }
  std::ranges::sort(taken, {}, [](const Span& span) { return span.range.start; });
  return taken;
}

// A sentence counts by how often the note uses its words, and by how early it stands in the note
// and in its section, so that the best few are spread over the whole note.
Gist gist_of(std::string vault, std::shared_ptr<const Note> note) {
  Gist gist{std::move(vault), std::move(note)};
  const Document& document = gist.note->document;
  const bool withdrawn = is_withdrawn(document);
  // A credential is no part of a summary, and a piece of one could not be masked on its way out.
  const std::vector<CredentialPlace> secrets = secrets_in(document);
  std::unordered_map<std::string, int> uses;
  for (const std::string& word : telling_stems(document.title)) uses[word] = 2;
  std::vector<std::vector<std::string>> stems;
  for (const Passage& passage : document.passages) {
    if (passage.front_matter) continue;
    std::size_t place = 0;
    for (const Range range : sentences(document, passage)) {
      const auto blocks = overlapping(document.blocks, range);
      if (blocks.empty() || blocks.back().kind == BlockKind::property) continue;
      if (!overlapping(secrets, range).empty()) continue;
      const Block& block = blocks.back();
      if (block.kind == BlockKind::code && document.format != Format::code) continue;
      const Span span = span_at(gist.vault, gist.note, range);
      const std::string text = line_text(span);
      std::vector<std::string> own = telling_stems(text);
      if (own.empty()) continue;
      for (const std::string& word : own) ++uses[word];
      auto section = section_of(span, block, text);
      if (withdrawn && section == decisions) section.reset();
      const bool is_prose = block.kind != BlockKind::table_row && !text.ends_with(':') &&
                            !is_mostly_markup(document, range) &&
                            overlapping(document.tasks, range).empty();
      const float weight = (is_prose ? 1 : 0.4F) * (gist.lines.empty() ? 1.6F : 1) *
                           (section == decisions ? 2.0F : 1) *
                           (0.5F + (0.5F / static_cast<float>(++place))) *
                           static_cast<float>(std::min(own.size(), kStemsOfAFullSentence));
      const std::size_t label = place == 1 && !passage.headings.empty()
                                    ? passage.headings.back().size() + kNumberBytes
                                    : 0;
      gist.lines.push_back({range, text.size() + kNumberBytes + label, weight, section});
      stems.push_back(std::move(own));
    }
  }
  for (std::size_t i = 0; i < stems.size(); ++i) {
    float sum = 0;
    for (const std::string& word : stems[i]) sum += std::log(static_cast<float>(uses[word]));
    gist.lines[i].weight *= 1 + std::sqrt(sum / static_cast<float>(stems[i].size()));
  }
  std::ranges::stable_sort(gist.lines, std::greater(), &Gist::Line::weight);
  return gist;
}

FolderNotes notes_to_summarise(Index& index, std::string_view folder, const IsClosed& is_closed) {
  FolderNotes found{index.snapshot()};
  const Snapshot& snapshot = *found.snapshot;
  const std::string start = folder.empty() ? "" : formatted("{}/", folder);
  std::map<std::string, std::pair<std::string, std::int64_t>, std::less<>> dates;
  for (NoteEntry& entry : index.entries()) {
    if (!entry.path.starts_with(start)) continue;
    if (entry.date.empty()) {
      const std::chrono::sys_seconds written{std::chrono::seconds(entry.written)};
      entry.date = date_text(floor<std::chrono::days>(written));
    }
    dates.try_emplace(std::move(entry.path), std::move(entry.date), entry.written);
  }
  std::vector<std::uint32_t> answers = snapshot.saved_answers();
  std::ranges::sort(answers);
  std::vector<std::pair<decltype(dates)::const_iterator, std::uint32_t>> dated;
  for (std::uint32_t note = 0; note < snapshot.note_slots(); ++note) {
    if (!snapshot.is_live(note) || std::ranges::binary_search(answers, note)) continue;
    const std::string_view path = snapshot.path(note);
    const auto date = dates.find(path);
    const bool is_form = folder.empty() && is_one_of(ascii_lower(path.substr(0, path.find('/'))),
                                                     "templates prompts");
    if (date != dates.end() && !is_form && !is_closed(path)) dated.emplace_back(date, note);
  }
  std::ranges::sort(dated, [](const auto& a, const auto& b) {
    return std::tie(b.first->second, a.first->first) < std::tie(a.first->second, b.first->first);
  });
  for (const auto& [date, note] : dated) found.notes.push_back(note);
  return found;
}

}  // namespace ibid
