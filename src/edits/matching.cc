#include "edits/matching.h"

#include <cstring>
#include <ranges>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "document/readable.h"
#include "document/scanning.h"

namespace ibid {
namespace {

constexpr std::size_t kMostPlaces = 6;
constexpr std::size_t kQuotedBytes = 400;

enum class Spacing { kept, collapsed, dropped };

// Text in the form in which it is compared, and for each byte the bytes that it stands for.
class Comparable {
 public:
  explicit Comparable(Spacing spacing) : spacing_(spacing) {}
  Comparable(Spacing spacing, std::string_view source) : spacing_(spacing) {
    for (Offset at = source.starts_with("\uFEFF") ? 3 : 0; at < source.size();) {
      const Offset size = source.substr(at).starts_with("\r\n") ? 2 : 1;
      add(source[at] == '\r' ? '\n' : source[at], {at, at + size});
      at += size;
    }
  }

  void add(char c, Range source) {
    // A reader shows no bars between the cells of a table.
    if (spacing_ == Spacing::dropped && (is_space(c) || c == '|')) return;
    if (spacing_ == Spacing::collapsed && is_space(c)) {
      if (text_.ends_with(' ')) return;
      c = ' ';
    }
    text_ += c;
    sources_.push_back(source);
    if (spacing_ == Spacing::collapsed && !is_ascii(c)) plain_typography();
  }

  std::vector<Range> find(std::string_view source) const {
    const std::string wanted = Comparable(spacing_, source).text_;
    std::vector<Range> places;
    for (std::size_t at = 0; !wanted.empty() && places.size() < kMostPlaces; ++at) {
      // Unlike string::find, it takes linear time on any text.
      const void* found = memmem(&text_[at], text_.size() - at, wanted.data(), wanted.size());
      if (found == nullptr) break;
      at = static_cast<std::size_t>(static_cast<const char*>(found) - text_.data());
      places.push_back({sources_[at].start, sources_[at + wanted.size() - 1].end});
    }
    return places;
  }

 private:
  // A model types the plain sign for one that an editor has made typographic.
  void plain_typography() {
    constexpr std::array<std::pair<std::string_view, char>, 7> kSigns = {{{"‘", '\''},
                                                                          {"’", '\''},
                                                                          {"“", '"'},
                                                                          {"”", '"'},
                                                                          {"–", '-'},
                                                                          {"—", '-'},
                                                                          {"\u00A0", ' '}}};
    for (const auto& [sign, plain] : kSigns) {
      if (!text_.ends_with(sign)) continue;
      const std::size_t start = text_.size() - sign.size();
      const Range source{sources_[start].start, sources_.back().end};
      text_.resize(start);
      sources_.resize(start);
      return add(plain, source);
    }
  }

  Spacing spacing_;
  std::string text_;
  std::vector<Range> sources_;
};

Comparable as_read(const Document& note, Spacing spacing) {
  Comparable comparable(spacing);
  for (const Block& block : note.blocks) {
    if (block.kind == BlockKind::hidden) continue;
    std::string text;
    std::vector<Range> sources;
    render(note, block, block.content, text, &sources);
    for (const auto [c, source] : std::views::zip(text, sources)) comparable.add(c, source);
    comparable.add('\n', {block.range.end, block.range.end});
  }
  return comparable;
}

std::set<std::string> trigrams(std::string_view text) {
  std::set<std::string> all;
  for (std::size_t at = 0; at + 3 <= text.size(); ++at) all.insert(ascii_lower(text.substr(at, 3)));
  return all;
}

// The line that shares most with the start of the text, and the lines after it.
std::string nearest(const Document& note, std::string_view text) {
  text = clip(trim(text), kQuotedBytes);
  const auto wanted = trigrams(text.substr(0, text.find('\n')));
  Range best;
  std::size_t most = wanted.size() / 3;
  Lines lines(note.text, whole(note));
  while (const auto line = lines.next()) {
    std::set<const std::string*> shared;
    for (Offset at = line->start; at + 3 <= line->end; ++at) {
      const auto found = wanted.find(ascii_lower(note.slice({at, at + 3})));
      if (found != wanted.end()) shared.insert(&*found);
    }
    if (shared.size() <= most) continue;
    most = shared.size();
    best = *line;
  }
  if (best.size() == 0) return "; read the note and copy the text from it";
  const std::string_view rest = std::string_view(note.text).substr(best.start);
  const std::size_t end = rest.find_first_of("\r\n", text.contains('\n') ? text.size() : 0);
  return formatted("; the nearest, on line {}, is \"{}\"", line_at(note, best.start),
                   clip(rest.substr(0, end), kQuotedBytes));
}

}  // namespace

Match find_once(const Document& note, std::string_view text) {
  if (text.empty()) fail(Fault::usage, "the text to find is empty");
  Match::Kind kind = Match::Kind::exact;
  auto places = Comparable(Spacing::kept, note.text).find(text);
  if (places.empty()) {
    kind = Match::Kind::spacing;
    places = Comparable(Spacing::collapsed, note.text).find(trim(text));
  }
  if (places.empty() && (note.format == Format::markdown || note.format == Format::html)) {
    kind = Match::Kind::rendered;
    places = as_read(note, Spacing::collapsed).find(trim(text));
  }
  if (places.empty()) {
    fail(Fault::not_found, "that text does not occur in {}{}", note.path, nearest(note, text));
  }
  if (places.size() == 1) return {places.front(), kind};
  std::vector<std::string> lines;
  lines.reserve(places.size());
  for (const Range place : places) lines.push_back(std::to_string(line_at(note, place.start)));
  const std::string times = places.size() == 2 ? "twice" : formatted("{} times", places.size());
  fail(Fault::usage, "that text occurs {}{} in {}, on lines {}; give more of the text around it",
       places.size() == kMostPlaces ? "at least " : "", times, note.path, join(lines, ", "));
}

std::vector<Range> places_of_selection(const Document& note, std::string_view selection) {
  const auto places = as_read(note, Spacing::dropped).find(selection);
  return places.empty() ? Comparable(Spacing::dropped, note.text).find(selection) : places;
}

}  // namespace ibid
