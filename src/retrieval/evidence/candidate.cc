#include "retrieval/evidence/candidate.h"

#include <algorithm>

#include "base/format.h"
#include "base/text.h"
#include "document/scanning.h"
#include "index/stem.h"
#include "index/words.h"

namespace ibid {
namespace {

enum class Pointer { none, to_a_thing, to_a_statement };

Pointer pointer_in(std::string_view text) {
  // "In 1990 she left" points back, while in "Ada lost her keys" the sentence has its own subject.
  constexpr std::uint32_t kSubjectWithin = 4;
  constexpr std::size_t kOpeningBytes = 60;
  const Words words(clip(text, kOpeningBytes));
  for (const Word& word : words) {
    if (word.position >= kSubjectWithin) break;
    const std::string_view said = words.text(word);
    if (is_one_of(said, "he she they он она они 他 她 彼 彼女")) return Pointer::to_a_thing;
    if (word.position > 0) continue;
    if (is_one_of(said, "it its his her their er sie il elle ils ele ela eles его ее их 它")) {
      return Pointer::to_a_thing;
    }
    if (is_one_of(said,
                  "this that these those such both however instead otherwise therefore dies diese "
                  "cela cette esto isso это этот эти 这 その それ この هذا هذه")) {
      return Pointer::to_a_statement;
    }
  }
  return Pointer::none;
}

const Block& block_of(const Document& document, const Sentence& sentence) {
  static const Block kNone;
  const auto blocks = overlapping(document.blocks, sentence.range);
  return blocks.empty() ? kNone : blocks.front();
}

bool is_drawn(const Document& document, const Block& code) {
  const std::string_view opening = document.slice({code.range.start, code.content.start});
  const std::size_t start = opening.find_first_not_of("`~>- \t");
  if (start == std::string_view::npos) return false;
  const std::string_view language = opening.substr(start);
  return is_one_of(ascii_lower(language.substr(0, language.find_first_of(" \t\r\n"))),
                   "mermaid plantuml dot graphviz dataview dataviewjs tasks query base");
}

void link_pronouns(const Document& document, std::vector<Sentence>& all) {
  std::size_t named = 0;  // The last sentence that has a subject of its own.
  for (std::size_t i = 1; i < all.size(); ++i) {
    const bool goes_on = &block_of(document, all[i]) == &block_of(document, all[i - 1]);
    const Pointer pointer = goes_on ? pointer_in(all[i].text) : Pointer::none;
    if (pointer != Pointer::none) all[i].leans_on = pointer == Pointer::to_a_thing ? named : i - 1;
    if (pointer != Pointer::to_a_thing) named = i;
  }
}

// A question introduces its answer, a colon what follows it, and an item those nested in it.
void link_lead_ins(const Document& document, std::vector<Sentence>& all) {
  for (std::size_t i = 0; i + 1 < all.size(); ++i) {
    const std::string_view text = all[i].text;
    const Block& block = block_of(document, all[i]);
    const bool leads_in = std::ranges::any_of(std::array{":", "?", "：", "？"},
                                              [&](const char* end) { return text.ends_with(end); });
    if (!leads_in && block.lists == 0) continue;
    std::size_t last = i;
    while (last + 1 < all.size() && block_of(document, all[last + 1]).lists > block.lists) ++last;
    if (leads_in) last = std::max(last, i + 1);
    all[i].introduces = last - i;
    for (std::size_t next = i + 1; next <= last; ++next) {
      if (all[next].leans_on.value_or(0) <= i) all[next].leans_on = i;
    }
  }
}

// If the question names only the title or the heading, no item answers it better than another.
void join_lists(const Document& document, std::vector<Sentence>& all) {
  for (std::size_t first = 0, end = 0; first < all.size(); first = end + 1) {
    for (end = first; end < all.size() && is_item(block_of(document, all[end]));) ++end;
    if (end > first) all[first].introduces = end - first - 1;
  }
}

}  // namespace

bool has_figure(const Sentence& sentence) {
  return std::ranges::any_of(sentence.text, is_digit) || sentence.text.contains("十") ||
         std::ranges::any_of(split(ascii_lower(sentence.text), ' '), [](std::string_view word) {
           return is_one_of(word,
                            "two three four five six seven eight nine ten eleven twelve twenty "
                            "thirty forty fifty hundred thousand million half twice");
         });
}

bool is_item(const Block& block) { return block.lists > 0 || block.kind == BlockKind::table_row; }

bool is_only_an_embed(const Document& document, Range range) {
  return std::ranges::any_of(overlapping(document.links, range), [&](const Link& link) {
    return link.embed && link.range.size() * 10 >= range.size() * 8;
  });
}

void read_sentences(Candidate& candidate, const TermMatcher& matcher) {
  const Document& document = candidate.span.note->document;
  candidate.matcher = &matcher;
  candidate.around = matcher.matches(formatted(
      "{} {} {}", candidate.span.note->path, join(document.aliases, " "), candidate.span.trail()));
  candidate.matches = candidate.around | matcher.matches(candidate.span.readable());
  candidate.share = matcher.share(candidate.matches);
  std::vector<Range> ranges = sentences(document, candidate.span.context());
  std::erase_if(ranges, [&](Range range) { return is_only_an_embed(document, range); });
  if (ranges.empty()) ranges.push_back(candidate.span.range);
  for (const Range range : ranges) {
    std::string text = readable_text(document, range);
    const auto own = matcher.matches(text);
    // What the title says holds for every sentence; the rest of the question tells them apart.
    const float score = matcher.share(own | candidate.around) + (0.2F * matcher.share(own));
    Sentence& sentence = candidate.sentences.emplace_back(range, std::move(text), score, own);
    const Block& block = block_of(document, sentence);
    sentence.is_code = block.kind == BlockKind::code;
    sentence.is_drawn = sentence.is_code && is_drawn(document, block);
  }
  if (candidate.span.context().front_matter) return;
  link_pronouns(document, candidate.sentences);
  link_lead_ins(document, candidate.sentences);
  if (candidate.around.any() && candidate.matches == candidate.around)
    join_lists(document, candidate.sentences);
}

void mark_places(Candidate& candidate, std::span<const std::uint32_t> places) {
  const auto holds_one = [&](Range range) {
    const auto place = std::ranges::lower_bound(places, range.start);
    return place != places.end() && *place < range.end;
  };
  const bool in_heading =
      std::ranges::any_of(overlapping(candidate.span.note->document.blocks, candidate.span.range),
                          [&](const Block& block) {
                            return block.kind == BlockKind::heading && holds_one(block.range);
                          });
  // From the marker of a list item, where a task starts.
  const Block& first = block_of(candidate.span.note->document, candidate.sentences.front());
  std::uint32_t from = std::max(first.range.start, candidate.span.range.start);
  for (Sentence& sentence : candidate.sentences) {
    sentence.passes_filter = in_heading || holds_one({from, sentence.range.end});
    from = sentence.range.end;
  }
}

std::vector<std::uint32_t> places_in(const Document& document, const Query& query) {
  if (!query.within || !query.within->places) return {};
  std::vector<std::uint32_t> places = query.within->places(document);
  std::ranges::sort(places);
  return places;
}

Span span_of(const Candidate& candidate, std::size_t first, std::size_t last) {
  const Document& document = candidate.span.note->document;
  Span span = candidate.span;
  span.range = {candidate.sentences[first].range.start, candidate.sentences[last].range.end};
  const Block& block = block_of(document, candidate.sentences[first]);
  const bool opens_item =
      block.kind == BlockKind::list_item && candidate.span.range.start <= block.range.start &&
      (first == 0 || candidate.sentences[first - 1].range.end <= block.range.start);
  // Whether a task is done is in its marker.
  const bool is_task = !overlapping(document.tasks, span.range).empty();
  const bool has_sibling = &block != &block_of(document, candidate.sentences[last]) &&
                           !candidate.sentences[first].text.ends_with(':');
  if (opens_item && (is_task || has_sibling)) span.range.start = block.range.start;
  return span;
}

Span quote_of(const Candidate& candidate, std::size_t sentence) {
  constexpr std::size_t kLongestQuote = 900;
  constexpr std::size_t kShortPair = 320;
  const std::vector<Sentence>& all = candidate.sentences;
  std::size_t size = all[sentence].text.size();
  std::size_t last = sentence;
  while (last < sentence + all[sentence].introduces && !all[last + 1].is_drawn &&
         size + all[last + 1].text.size() <= kLongestQuote) {
    size += all[++last].text.size();
  }
  const bool with_previous = sentence > 0 && all[sentence].leans_on == sentence - 1 &&
                             all[sentence - 1].introduces <= last - sentence + 1 &&
                             size + all[sentence - 1].text.size() <= kShortPair;
  return span_of(candidate, with_previous ? sentence - 1 : sentence, last);
}

Span excerpt_of(const Candidate& candidate, std::size_t room) {
  const std::vector<Sentence>& all = candidate.sentences;
  std::size_t first = std::ranges::max_element(all, {}, &Sentence::score) - all.begin();
  std::size_t last = first;
  std::size_t size = all[first].text.size();
  while (true) {
    const bool before = first > 0 && size + all[first - 1].text.size() <= room;
    const bool after = last + 1 < all.size() && size + all[last + 1].text.size() <= room;
    if (!before && !after) break;
    const bool forward = after && (!before || all[last + 1].score >= all[first - 1].score);
    size += all[forward ? ++last : --first].text.size();
  }
  return span_of(candidate, first, last);
}

std::string gist_of(std::string_view text) {
  const Words words(text);
  std::string gist;
  for (const Word& word : words) {
    if (!word.takes_a_position() || is_english_function_word(words.text(word))) continue;
    (gist += stem(words.text(word))) += ' ';
  }
  return gist;
}

}  // namespace ibid
