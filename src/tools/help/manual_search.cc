#include "tools/help/manual_search.h"

#include <algorithm>
#include <climits>
#include <cstdlib>

#include "base/error.h"
#include "base/text.h"
#include "document/scanning.h"
#include "index/segment_writer.h"
#include "retrieval/ranking/snippet.h"

namespace ibid {
namespace {

constexpr std::size_t kPages = 12;
// Addresses with these repeat the words of every feature, but seldom say how to use it.
constexpr std::array<std::string_view, 7> kReferences = {
    "#http", "#working-on-it", "readme#documentation", "performance", "api#", "api-", "tools#"};
constexpr float kReferenceWeight = 0.5F;
// "How do I get to see…" asks the same without them.
constexpr std::string_view kFillers =
    "ibid app program way possible get let make want need happens everywhere another";

struct TemporaryFolder {
  TemporaryFolder() {
    std::error_code unknown;
    path = std::filesystem::temp_directory_path(unknown) / "ibid-help-XXXXXX";
    if (unknown) fail(Fault::io, "there is no folder for temporary files; check TMPDIR");
    if (mkdtemp(path.data()) == nullptr) fail_errno("create", path);
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }

  std::string path;
};

// The pages are quick to index, so nothing is kept that could go stale. The snapshot maps its
// segment, and so outlives the folder.
Snapshot index_pages() {
  const TemporaryFolder temporary;
  const Path folder = temporary.path;
  SegmentWriter writer;
  CatalogChange change{.new_segment = 1};
  for (const HelpPage& page : help_pages()) {
    const Document& document = page.note->document;
    change.written.push_back({.path = document.path,
                              .segment = change.new_segment,
                              .note = writer.add(document.path, document.text, document)});
  }
  replace_file(Catalog::segment_file(folder, change.new_segment), std::move(writer).finish());
  Catalog catalog(folder);
  catalog.apply(change);
  return {folder, catalog, {}};
}

const Snapshot& help_snapshot() {
  static const Snapshot snapshot = index_pages();
  return snapshot;
}

bool is_reference(const HelpSection& section) {
  return std::ranges::any_of(
      kReferences, [&](std::string_view part) { return (section.address + '#').contains(part); });
}

Span span_of(const Hit& hit, const RankedPassage& passage) {
  return {std::string(kHelpVault), hit.note, passage.index,
          hit.note->document.passages[passage.index].range};
}

void lower_references(Hit& hit) {
  const float before = hit.passages.front().score;
  for (RankedPassage& passage : hit.passages) {
    if (is_reference(section_around(span_of(hit, passage)))) passage.score *= kReferenceWeight;
  }
  std::ranges::stable_sort(hit.passages, std::greater(), &RankedPassage::score);
  if (before > 0) hit.score *= hit.passages.front().score / before;
}

// Without the marks of code and tables.
std::string one_line(std::string text) {
  std::erase(text, '`');
  std::vector<std::string> cells;
  for (const std::string_view cell : split(text, '|')) {
    if (!trim(cell).empty()) cells.push_back(collapse_spaces(cell));
  }
  return join(cells, " · ");
}

std::string first_words(const HelpSection& section) {
  const Document& document = section.span.note->document;
  for (const Block& block : overlapping(document.blocks, section.span.range)) {
    if (block.kind != BlockKind::paragraph) continue;
    return one_line(readable_text(document, block.range));
  }
  return {};
}

std::vector<const HelpSection*> sections_named(std::string_view topic, bool typing) {
  std::vector<const HelpSection*> named;
  if (const HelpSection* section = help_section(topic)) named.push_back(section);
  const std::string wanted = fold(collapse_spaces(topic));
  for (const bool whole : {true, false}) {
    for (const HelpPage& page : help_pages()) {
      for (const HelpSection& section : page.sections) {
        const std::string title = fold(section.title);
        const bool starts =
            typing && (title.starts_with(wanted) || section.address == wanted ||
                       (wanted.contains('#') && section.address.starts_with(wanted)));
        if (whole ? title == wanted : starts) named.push_back(&section);
      }
    }
  }
  std::ranges::stable_partition(
      named, [&](const HelpSection* one) { return one->address == wanted || !is_reference(*one); });
  return named;
}

}  // namespace

Query help_query(Query query) {
  const auto is_filler = [](const Term& term) {
    return !term.is_phrase() && is_one_of(term.words.front(), kFillers);
  };
  if (query.lookup || std::ranges::all_of(query.terms, is_filler)) return query;
  const std::size_t dropped = std::erase_if(query.terms, is_filler);
  query.subjects = std::max(query.subjects, dropped + 1) - dropped;
  return query;
}

Ranking rank_help(const Query& query, const Relevance& relevance) {
  const Snapshot& snapshot = help_snapshot();
  Ranking ranking = rank(snapshot, query, Language::english,
                         score_keywords(snapshot, query, Language::english), {}, kPages, relevance);
  const std::string asked = ascii_lower(query.text);
  if (asked.contains("http") || asked.contains("tool") || asked.contains("fast")) return ranking;
  std::ranges::for_each(ranking.hits, lower_references);
  std::ranges::stable_sort(ranking.hits, std::greater(), &Hit::score);
  return ranking;
}

bool help_has_all_words(const Query& query) {
  KeywordScores::TermBits found = 0;
  for (const auto bits : score_keywords(help_snapshot(), query, Language::english).terms)
    found |= bits;
  for (std::size_t i = 0; i < query.terms.size(); ++i) {
    const bool is_found = i < sizeof found * CHAR_BIT && ((found >> i) & 1) != 0;
    if (!is_found && !query.terms[i].is_phrase()) return false;
  }
  return true;
}

std::vector<HelpHit> search_help(std::string_view topic, std::size_t limit, bool typing) {
  const Query query = help_query(parse_search(topic, typing));
  std::vector<HelpHit> hits;
  if (query.terms.empty()) return hits;
  const auto is_wanted = [&](const HelpSection* section) {
    return hits.size() < limit && !std::ranges::contains(hits, section, &HelpHit::section);
  };
  for (const HelpSection* section : sections_named(topic, typing)) {
    if (is_wanted(section)) hits.push_back({section, first_words(*section), true});
  }
  if (hits.size() == limit) return hits;
  const Ranking ranking = rank_help(query);
  std::vector<std::pair<float, Span>> passages;
  for (const Hit& hit : ranking.hits) {
    for (const RankedPassage& passage : hit.passages) {
      if (passage.score > 0) passages.emplace_back(passage.score, span_of(hit, passage));
    }
  }
  std::ranges::stable_sort(passages, std::greater(), &std::pair<float, Span>::first);
  for (const auto& [score, span] : passages) {
    if (const HelpSection* section = &section_around(span); is_wanted(section)) {
      hits.push_back({section, one_line(snippet(span, ranking.matcher).readable())});
    }
  }
  return hits;
}

}  // namespace ibid
