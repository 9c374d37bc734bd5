#include "insight/graph/related.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <ranges>

#include "base/format.h"
#include "base/text.h"
#include "index/stem.h"
#include "index/words.h"
#include "insight/topics/note_vectors.h"
#include "retrieval/ranking/keyword_scores.h"

namespace ibid {
namespace {

constexpr std::size_t kMostLinkers = 300;
constexpr std::size_t kNeighboursFollowed = 12;  // In each direction.
// Having a neighbour with more links than this in common says nothing.
constexpr std::size_t kHubLinks = 40;
constexpr std::size_t kAlike = 30;
constexpr float kCloseInMeaning = 0.25F;
constexpr float kLeastScore = 0.15F;

struct Kinship {
  bool linked_from_here = false;
  bool links_here = false;
  std::vector<std::uint32_t> shared;
  float shared_weight = 0;  // A neighbour weighs the more, the fewer links it has.
  float likeness = 0;       // From 0 to 1.
  std::string likeness_in_words;

  float score() const {
    const float links = linked_from_here && links_here   ? 0.6F
                        : linked_from_here || links_here ? 0.4F
                                                         : 0;
    return links + (0.45F * (1 - std::exp(-shared_weight / 1.5F))) + likeness;
  }
};
using Kin = std::map<std::uint32_t, Kinship>;

// Evenly spread, and the same however the index numbers them.
std::vector<std::uint32_t> some_of(std::vector<std::uint32_t> notes, const NoteLinks& links) {
  if (notes.size() <= kNeighboursFollowed) return notes;
  std::ranges::sort(notes, {}, [&](std::uint32_t note) { return links.snapshot().path(note); });
  std::vector<std::uint32_t> some(kNeighboursFollowed);
  for (std::size_t i = 0; i < some.size(); ++i) some[i] = notes[i * notes.size() / some.size()];
  return some;
}

void add_links(Kin& kin, const NoteLinks& links, std::uint32_t note) {
  const auto share = [&](std::uint32_t neighbour, const std::vector<std::uint32_t>& others) {
    if (others.size() > kHubLinks) return;
    for (const std::uint32_t other : others) {
      Kinship& kinship = kin[other];
      if (std::ranges::contains(kinship.shared, neighbour)) continue;
      kinship.shared.push_back(neighbour);
      kinship.shared_weight += 1 / std::log2(1 + static_cast<float>(others.size()));
    }
  };
  const auto targets = links.from(note);
  const auto linkers = links.to(note, kMostLinkers);
  for (const std::uint32_t other : targets) kin[other].linked_from_here = true;
  for (const std::uint32_t other : linkers) kin[other].links_here = true;
  for (const std::uint32_t target : some_of(targets, links)) {
    share(target, links.to(target, 2 * kHubLinks));
  }
  for (const std::uint32_t linker : some_of(linkers, links)) {
    const auto [first, last] = links.snapshot().passages_of(linker);
    if (last - first <= kHubLinks) share(linker, links.from(linker));
  }
}

void add_meaning(Kin& kin, const NoteVectors& vectors, std::uint32_t note) {
  for (const NearNote& near : vectors.nearest(note, kAlike)) {
    if (near.similarity >= kCloseInMeaning) kin[near.note];
  }
  for (auto& [other, kinship] : kin) {
    kinship.likeness = std::max(vectors.similarity(note, other), 0.0F);
    if (kinship.likeness >= kCloseInMeaning) kinship.likeness_in_words = "similar in meaning";
  }
}

Query strongest(std::vector<Term> terms, std::size_t count) {
  std::ranges::stable_sort(terms, std::greater(), &Term::weight);
  Query query;
  for (Term& term : terms | std::views::take(count)) query.add(std::move(term));
  query.subjects = query.terms.size();
  return query;
}

// The words that are frequent in this note and rare in others.
Query telling_words(const Snapshot& snapshot, std::uint32_t note) {
  constexpr std::uint32_t kBytesRead = 20'000;
  const auto read = snapshot.read(note);
  const Document& document = read->document;
  std::map<std::string, float> counts;
  const auto count = [&](std::string_view text, float weight) {
    const Words words(text);
    for (const Word& word : words) {
      const std::string_view letters = words.text(word);
      if (word.kind != Word::Kind::pair && (word.kind != Word::Kind::whole || letters.size() < 3))
        continue;
      if (is_digit(letters.front()) || is_english_function_word(letters) ||
          is_other_function_word(letters))
        continue;
      counts[std::string(letters)] += weight;
    }
  };
  count(document.title, 3);
  for (const Passage& passage : document.passages) {
    if (passage.range.start > kBytesRead) break;
    if (!passage.front_matter) count(readable_text(document, passage.range), 1);
  }
  std::vector<Term> terms;
  terms.reserve(counts.size());
  for (const auto& [word, times] : counts) terms.push_back({{word}, 1 + std::log(times)});
  Query frequent = strongest(std::move(terms), 40);
  const auto rarities = score_keywords(snapshot, frequent, Language::many).rarities;
  for (auto [term, rarity] : std::views::zip(frequent.terms, rarities)) term.weight *= rarity;
  Query telling = strongest(std::move(frequent.terms), 16);
  for (Term& term : telling.terms) term.weight = 1;
  return telling;
}

void add_words(Kin& kin, const Snapshot& snapshot, std::uint32_t note) {
  const Query query = telling_words(snapshot, note);
  if (query.terms.empty()) return;
  const KeywordScores scores = score_keywords(snapshot, query, Language::many);
  if (scores.notes[note] <= 0) return;
  std::vector<std::uint32_t> best;
  for (std::uint32_t other = 0; other < scores.notes.size(); ++other) {
    if (snapshot.is_live(other) && scores.notes[other] > 0) best.push_back(other);
  }
  const auto end = best.begin() + static_cast<std::ptrdiff_t>(std::min(best.size(), kAlike));
  std::ranges::partial_sort(best, end, std::greater(),
                            [&](std::uint32_t other) { return scores.notes[other]; });
  std::for_each(best.begin(), end, [&](std::uint32_t other) { kin[other]; });
  for (auto& [other, kinship] : kin) {
    KeywordScores::TermBits held = 0;
    const auto [first, last] = snapshot.passages_of(other);
    for (std::uint32_t passage = first; passage < last; ++passage) held |= scores.terms[passage];
    std::vector<std::string> words;
    for (std::size_t term = 0; term < query.terms.size() && words.size() < 3; ++term) {
      if (((held >> term) & 1) != 0) words.push_back(query.terms[term].words.front());
    }
    if (words.size() < 2) continue;
    kinship.likeness = std::min(1.6F * scores.notes[other] / scores.notes[note], 0.9F);
    if (kinship.likeness >= kLeastScore)
      kinship.likeness_in_words = "also says " + join(words, ", ");
  }
}

std::string why(const Kinship& kinship, const NoteLinks& links) {
  std::vector<std::string> reasons;
  if (kinship.linked_from_here) {
    reasons.emplace_back(kinship.links_here ? "linked both ways" : "linked from here");
  } else if (kinship.links_here) {
    reasons.emplace_back("links here");
  }
  if (kinship.shared.size() > 1) {
    reasons.push_back(count_of(kinship.shared.size(), "neighbour") + " in common");
  } else if (!kinship.shared.empty() && reasons.empty()) {
    reasons.push_back("also linked with " + links.entry(kinship.shared.front()).title);
  }
  if (!kinship.likeness_in_words.empty()) reasons.push_back(kinship.likeness_in_words);
  std::string text = join(reasons, "; ");
  if (!text.empty() && is_lower(text.front())) text.front() -= 'a' - 'A';
  return text;
}

}  // namespace

std::vector<RelatedNote> related_notes(const NoteLinks& links, std::uint32_t note,
                                       std::size_t limit, const NoteVectors* vectors) {
  const Snapshot& snapshot = links.snapshot();
  Kin kin;
  add_links(kin, links, note);
  if (vectors != nullptr && vectors->snapshot()->revision() == snapshot.revision() &&
      vectors->has(note)) {
    add_meaning(kin, *vectors, note);
  } else {
    add_words(kin, snapshot, note);
  }
  kin.erase(note);
  std::vector<RelatedNote> related;
  for (const auto& [other, kinship] : kin) {
    if (kinship.score() < kLeastScore || !links.is_open(other)) continue;
    const NoteEntry& entry = links.entry(other);
    RelatedNote found{entry.path, entry.title, kinship.score(),
                      kinship.linked_from_here || kinship.links_here, why(kinship, links)};
    if (!found.why.empty()) related.push_back(std::move(found));
  }
  std::ranges::sort(related, [](const RelatedNote& a, const RelatedNote& b) {
    return std::tie(b.score, a.path) < std::tie(a.score, b.path);
  });
  related.resize(std::min(related.size(), limit));
  return related;
}

std::vector<RelatedNote> related_notes(const Snapshot& snapshot, const NoteNames& names,
                                       std::string_view path, const RelatedSearch& search) {
  const NoteLinks links(snapshot, names, search.closed);
  return related_notes(links, links.named(path), search.limit, search.vectors);
}

Json related_json(const std::vector<RelatedNote>& notes) {
  Json list = Json::array();
  for (const RelatedNote& note : notes) {
    list.push_back({{"path", note.path},
                    {"title", note.title},
                    {"score", std::round(note.score * 1000.0) / 1000},
                    {"linked", note.linked},
                    {"why", note.why}});
  }
  return {{"related", std::move(list)}};
}

}  // namespace ibid
