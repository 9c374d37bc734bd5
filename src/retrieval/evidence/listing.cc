#include "retrieval/evidence/listing.h"

#include <algorithm>

#include "base/text.h"
#include "retrieval/evidence/candidate.h"
#include "retrieval/evidence/weighing.h"

namespace ibid {
namespace {

// A note fits if one passage has this share of the question's words. A list that is only implied
// must have them all, since most such questions are after one sentence.
constexpr float kAskedShare = 0.7F;
constexpr float kImpliedShare = 0.99F;
constexpr std::size_t kFewNotes = 7;

// The passages that the search chose, those that pass a filter, and the opening, which says what
// the note is.
std::vector<Candidate> passages_of(const Hit& hit, const std::string& vault, const Query& query,
                                   const TermMatcher& matcher) {
  constexpr std::size_t kMostPassages = 400;  // More than any model reads.
  const Document& document = hit.note->document;
  const std::vector<std::uint32_t> places = places_in(document, query);
  std::vector<Candidate> passages;
  const auto add = [&](std::uint32_t i) {
    if (i >= document.passages.size() || passages.size() == kMostPassages ||
        std::ranges::any_of(passages,
                            [&](const Candidate& one) { return one.span.passage == i; }) ||
        (document.passages[i].front_matter && is_saved_answer(document))) {
      return;
    }
    read_sentences(passages.emplace_back(Span{vault, hit.note, i, document.passages[i].range}),
                   matcher);
    mark_places(passages.back(), places);
  };
  for (const RankedPassage& passage : hit.passages) add(passage.index);
  add(0);
  add(1);
  for (const std::uint32_t place : places) add(span_at({}, hit.note, {place, place}).passage);
  return passages;
}

bool fits(const Hit& hit, const VaultSearch& search, float least_share, Intent::List list) {
  if (is_saved_answer(hit.note->document)) return false;
  if (list == Intent::List::asked && hit.passages.front().relevance > kAnswer) return true;
  const TermMatcher& matcher = search.ranking->matcher;
  // Properties, such as the note's type, hold for each of its passages.
  const Document& document = hit.note->document;
  const auto properties =
      matcher.matches(document.front_matter ? document.slice(*document.front_matter) : "");
  return std::ranges::any_of(hit.passages, [&](const RankedPassage& passage) {
    const Span span{{}, hit.note, passage.index, document.passages[passage.index].range};
    return subject_share(matcher, properties | matcher.matches(span.trail()) |
                                      matcher.matches(span.readable())) >= least_share;
  });
}

// The line that best shows why the note is on the list, by the words of the question as typed.
std::optional<Span> telling_line(const std::vector<Candidate>& passages, const TermMatcher& typed) {
  std::optional<Span> line;
  float best = -1;
  const TermMatcher::Matches subject = subject_of(typed);
  for (const Candidate& passage : passages) {
    const bool front_matter = passage.span.context().front_matter;
    for (std::size_t i = 0; i < passage.sentences.size(); ++i) {
      const Sentence& sentence = passage.sentences[i];
      // All notes of the list would say the same in these.
      const bool classifies = front_matter && (sentence.text.starts_with("type:") ||
                                               sentence.text.starts_with("tags:"));
      const float score = ((typed.share((sentence.matches | passage.around) & subject) +
                            (sentence.passes_filter ? 0.3F : 0)) *
                           (classifies ? 0 : 1)) +
                          (front_matter ? 0 : 0.01F) +
                          (passage.span.context().headings.empty() ? 0.005F : 0);
      if (score <= best || sentence.text.empty()) continue;
      best = score;
      // A list under a heading that the question names is all one line.
      line = (passage.around & subject).any() ? quote_of(passage, i) : span_of(passage, i, i);
    }
  }
  return line;
}

bool is_task(const Span& line) {
  return !overlapping(line.note->document.tasks, line.range).empty();
}

std::vector<Span> lines_that_pass(const std::vector<Candidate>& passages) {
  std::vector<Span> lines;
  for (const Candidate& passage : passages) {
    for (std::size_t i = 0; i < passage.sentences.size(); ++i) {
      if (!passage.sentences[i].passes_filter || passage.span.context().front_matter) continue;
      Span line = span_of(passage, i, i);
      // A task of several sentences is one line.
      const auto tasks = overlapping(line.note->document.tasks, line.range);
      if (!tasks.empty()) line.range = tasks.front().range;
      if (lines.empty() || lines.back().range != line.range) lines.push_back(std::move(line));
    }
  }
  return lines;
}

// "My open tasks on the move": those that passed, and have the subject or stand under it.
std::vector<Span> tasks_on_subject(const std::vector<Candidate>& passages,
                                   const TermMatcher& matcher) {
  std::vector<Span> lines = lines_that_pass(passages);
  std::erase_if(lines, [&](const Span& line) {
    const auto matches = matcher.matches(line.note->path) | matcher.matches(source_text(line));
    return !is_task(line) || subject_share(matcher, matches) < kAskedShare;
  });
  return lines;
}

// Whether the filters pick out tasks and nothing else.
bool picks_tasks(const std::vector<Hit>& hits, const Query& query) {
  return !hits.empty() && std::ranges::all_of(hits, [&](const Hit& hit) {
    const Document& document = hit.note->document;
    const std::vector<std::uint32_t> places = places_in(document, query);
    return !places.empty() && std::ranges::all_of(places, [&](std::uint32_t place) {
      const auto tasks = overlapping(document.tasks, {place, place + 1});
      return !tasks.empty() && tasks.front().range.start == place;
    });
  });
}

// A short note with no line to point at but its title, such as the note of a day that is asked
// about.
bool passes_as_a_whole(const Document& document, const Query& query) {
  constexpr std::size_t kShortNote = 1200;
  if (document.text.size() > kShortNote) return false;
  const std::vector<std::uint32_t> places = places_in(document, query);
  return places.empty() || std::ranges::any_of(places, [&](std::uint32_t place) {
           const auto blocks = overlapping(document.blocks, {place, place + 1});
           return !blocks.empty() && blocks.front().kind == BlockKind::heading &&
                  blocks.front().level == 1;
         });
}

std::vector<Span> body_of(const std::vector<Candidate>& passages) {
  std::vector<Span> body;
  for (const Candidate& passage : passages) {
    if (passage.span.context().front_matter) continue;
    body.push_back(span_of(passage, 0, passage.sentences.size() - 1));
  }
  return body;
}

}  // namespace

Listing list_notes(const EvidenceRequest& request, Intent::List list) {
  Listing listing;
  const std::vector<float> alike(request.query.terms.size(), 1);
  const TermMatcher typed(request.query, alike, Language::many);
  for (const VaultSearch& search : request.searches) {
    const Query& query = request.query_of(search);
    const bool all_fit = query.within && query.within->is_the_answer;
    const std::vector<Hit>& hits = search.ranking->hits;
    const bool of_tasks = picks_tasks(hits, query);
    if (!all_fit && !of_tasks && list == Intent::List::none) continue;
    const float least_share =
        list == Intent::List::asked || query.within ? kAskedShare : kImpliedShare;
    std::size_t fitting = 0;
    for (const Hit& hit : hits) {
      if (!all_fit && !of_tasks && !fits(hit, search, least_share, list)) continue;
      const std::vector<Candidate> passages = passages_of(hit, search.vault, query, typed);
      std::vector<Span> lines = all_fit    ? lines_that_pass(passages)
                                : of_tasks ? tasks_on_subject(passages, search.ranking->matcher)
                                           : std::vector<Span>();
      if (of_tasks && lines.empty()) continue;
      ++fitting;
      if (all_fit && hits.size() <= kFewNotes && passes_as_a_whole(hit.note->document, query)) {
        lines = body_of(passages);
      }
      // An empty note is on the list by its title.
      if (lines.empty())
        lines = {telling_line(passages, typed).value_or(Span{search.vault, hit.note})};
      listing.lines.push_back(lines.front());
      listing.more.insert(listing.more.end(), lines.begin() + 1, lines.end());
    }
    listing.by_filter = listing.by_filter || (all_fit && fitting > 0);
    listing.of_tasks = listing.of_tasks || (of_tasks && fitting > 0);
    // Short of the limit, the hits are all that may be read.
    const bool cut_off = hits.size() >= notes_wanted(query);
    listing.total += all_fit && cut_off ? std::max(fitting, query.within->notes.size()) : fitting;
    listing.open_ended =
        listing.open_ended || (!all_fit && cut_off && fitting * 10 >= hits.size() * 9);
  }
  return listing;
}

std::optional<WrittenList> written_list(const Candidate& best, const Intent& intent,
                                        std::size_t bytes) {
  if (intent.list == Intent::List::none) return std::nullopt;
  const Document& document = best.span.note->document;
  const Sentence& likeliest = *std::ranges::max_element(best.sentences, {}, &Sentence::chance);
  const auto onward = overlapping(document.blocks, {likeliest.range.start, best.span.range.end});
  const auto item = std::ranges::find_if(onward, is_item);
  if (item == onward.end()) return std::nullopt;
  // "How many days of leave?" is after a number in one item.
  const bool introduced = std::ranges::any_of(best.sentences, [&](const Sentence& sentence) {
    return sentence.introduces > 0 &&
           (&sentence == &likeliest || (best.matches & ~best.around).none());
  });
  if (intent.list == Intent::List::implied && !introduced &&
      (intent.figure || item != onward.begin())) {
    return std::nullopt;
  }
  const std::vector<Block>& blocks = document.blocks;
  const auto goes_on = [&](std::size_t i) {
    return blocks[i].kind == BlockKind::hidden ||
           (is_item(blocks[i]) && blocks[i].kind != BlockKind::heading);
  };
  std::size_t first = &*item - blocks.data();
  while (first > 0 && goes_on(first - 1)) --first;
  while (blocks[first].kind == BlockKind::hidden) ++first;
  Range range = blocks[first].range;
  if (likeliest.introduces > 0) range.start = std::min(range.start, likeliest.range.start);
  WrittenList list{span_at(best.span.vault, best.span.note, range)};
  std::size_t size = source_text(list.span).size();
  for (std::size_t i = first; i < blocks.size() && goes_on(i); ++i) {
    const bool counts = blocks[i].starts_item || blocks[i].kind == BlockKind::table_row;
    if (i > first && size <= bytes)
      size += readable_text(document, blocks[i].range).size() + (2 * blocks[i].lists) + 1;
    list.items += counts ? 1 : 0;
    if ((size > bytes && i > first) || blocks[i].kind == BlockKind::hidden) continue;
    list.items_read += counts ? 1 : 0;
    list.span.range.end = blocks[i].range.end;
  }
  return list;
}

}  // namespace ibid
