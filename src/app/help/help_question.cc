#include "app/help/help_question.h"

#include <algorithm>

#include "app/help/about_ibid.h"
#include "base/text.h"
#include "document/scanning.h"
#include "retrieval/follow_up.h"
#include "tools/help/manual_search.h"

namespace ibid {
namespace {

constexpr std::size_t kNotesCompared = 5;
constexpr std::size_t kSectionsOffered = 4;
constexpr std::size_t kFollowUps = 4;

// What share of a question's words one passage of the docs must have, and by how much that must be
// ahead of the notes.
struct Bar {
  float least;
  float lead;
};
constexpr float kAll = 0.99F;
constexpr float kInHeadings = 0.4F;
constexpr std::size_t kWordsMetByChance = 3;
constexpr Bar kWithOwnWord{0.25F, -0.3F};
constexpr Bar kForFollowUp{0.4F, 0.01F};
constexpr Bar kOtherwise{0.6F, 0.01F};

// The examples in the docs are about made-up notes, and no sign that a question is about ibid.
std::string without_examples(const Span& passage) {
  const Document& document = passage.note->document;
  std::string text = passage.trail();
  for (const Block& block : overlapping(document.blocks, passage.range)) {
    if (block.kind != BlockKind::code) (text += '\n') += readable_text(document, block.range);
  }
  return text;
}

std::vector<Span> passages_of(const Ranking& ranking) {
  std::vector<Span> spans;
  for (const Hit& hit : ranking.hits) {
    for (const RankedPassage& passage : hit.passages) {
      spans.push_back(
          {"", hit.note, passage.index, hit.note->document.passages[passage.index].range});
    }
  }
  return spans;
}

// The most of a question's words that any one of the best passages has.
float best_share(const Ranking& ranking, std::string (*text_of)(const Span&)) {
  float best = 0;
  for (const Span& passage : passages_of(ranking)) {
    best = std::max(best, ranking.matcher.share(ranking.matcher.matches(text_of(passage))));
  }
  return best;
}

struct NotesFit {
  float share = 0;
  bool is_topic = false;  // A passage has all of the words, and its headings have many.
};

bool has_topic(const Ranking& ranking) {
  const auto share = [&](const std::string& text) {
    return ranking.matcher.share(ranking.matcher.matches(text));
  };
  return std::ranges::any_of(passages_of(ranking), [&](const Span& passage) {
    return share(passage.trail()) >= kInHeadings && share(source_text(passage)) >= kAll;
  });
}

NotesFit fit_of_notes(const Query& query, const Reach& reach, const Monitor& monitor) {
  NotesFit best;
  for (OpenVault* vault : reach.vaults) {
    vault->freshen(monitor);
    const auto found = vault->find(query, {.limit = kNotesCompared, .keyword_only = true}, monitor);
    best.share = std::max(best.share, best_share(found.result.ranking, source_text));
    best.is_topic = best.is_topic || has_topic(found.result.ranking);
  }
  return best;
}

bool docs_fit_better(const Query& query, Bar bar, const Reach& reach, const Monitor& monitor) {
  const float docs = best_share(rank_help(query), without_examples);
  if (docs < bar.least) return false;
  const auto [notes, is_topic] = fit_of_notes(query, reach, monitor);
  // Notes about another note-taking program use ibid's own words too.
  if (is_topic || (notes >= kAll && (docs < kAll || query.subjects > kWordsMetByChance)))
    return false;
  return docs - notes > bar.lead;
}

// "Explain this", "Summarise it".
bool asks_to_retell(const Query& query) {
  return std::ranges::all_of(query.terms, [](const Term& term) {
    return is_one_of(term.words.front(), "explain summarise summarize section simply briefly");
  });
}

// "/help TOPIC", "/help QUESTION", or "/help ADDRESS QUESTION".
HelpQuestion commanded(std::string_view words) {
  HelpQuestion question;
  const std::string_view first = words.substr(0, words.find_first_of(" \t\r\n"));
  const std::string_view rest = trim(words.substr(first.size()));
  // Some pages are named by a word with which a topic may start.
  if (first.contains('#') || rest.empty() || reads_as_question(rest)) {
    question.section = help_section(first);
  }
  if (question.section != nullptr) {
    question.words = rest;
  } else if (reads_as_question(words)) {
    question.words = words;
  } else {
    for (const HelpHit& hit : search_help(words, kSectionsOffered)) {
      if (question.section == nullptr) {
        question.section = hit.section;
      } else {
        question.related.push_back(hit.section);
      }
    }
    if (question.section == nullptr) question.words = words;
  }
  const bool only_shows = question.words.empty() && question.section != nullptr;
  question.query =
      help_query(parse_question(only_shows ? question.section->title : question.words));
  return question;
}

std::optional<HelpQuestion> read_question(std::string_view message,
                                          const std::optional<HelpQuestion>& before,
                                          const Reach& reach, const Monitor& monitor) {
  if (const auto topic = help_topic(message)) return commanded(*topic);
  // Asking again with a wider search is the way back to the notes.
  if (reach.deeper) return std::nullopt;
  const HelpWording wording = help_wording(message);
  if (wording == HelpWording::none && !(before && reads_as_question(message))) return std::nullopt;
  const Query own = help_query(parse_question(message));
  HelpQuestion question{.words = std::string(trim(message)), .query = own, .is_guess = true};
  const bool has_section = before && before->section != nullptr;
  if (has_section && reach.pinned.empty() && asks_to_retell(own)) {
    return HelpQuestion{question.words, before->query, before->section};
  }
  bool follows = false;
  if (before) {
    Query whole = help_query(whole_question(message, before->query));
    follows = std::ranges::any_of(whole.terms, &Term::carried);
    if (follows) {
      question.query = std::move(whole);
      question.section = before->section;
    }
  }
  if (wording == HelpWording::named) return question;
  // What the user points at is what the question is about.
  const bool points = std::ranges::any_of(
      reach.pinned, [](const Pinned& one) { return one.selection || one.vault.empty(); });
  if (points || (!reach.pinned.empty() && wording != HelpWording::own_word)) return std::nullopt;
  if (wording == HelpWording::none && !follows && !has_section) return std::nullopt;
  const bool is_own = wording == HelpWording::own_word && help_has_all_words(own);
  const Bar bar = is_own ? kWithOwnWord : follows ? kForFollowUp : kOtherwise;
  const Query& judged = follows && own.subjects < 2 ? question.query : own;
  if (!docs_fit_better(judged, bar, reach, monitor)) return std::nullopt;
  if (has_section && wording == HelpWording::none) question.section = before->section;
  return question;
}

}  // namespace

bool reads_as_question(std::string_view words) {
  const std::string lower = ascii_lower(trim(words));
  const std::string_view first = std::string_view(lower).substr(0, lower.find_first_of(" '"));
  return lower.ends_with('?') ||
         (first.size() < lower.size() && is_one_of(first,
                                                   "how what where why which when who can does do "
                                                   "is are and explain summarise summarize"));
}

std::optional<HelpQuestion> help_question(std::string_view message,
                                          std::span<const std::string> asked, const Reach& reach,
                                          const Monitor& monitor) {
  std::optional<HelpQuestion> before;
  for (const std::string& earlier : asked.last(std::min(asked.size(), kFollowUps))) {
    before = read_question(earlier, before, reach, monitor);
  }
  return read_question(message, before, reach, monitor);
}

}  // namespace ibid
