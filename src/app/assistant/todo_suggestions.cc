#include <set>

#include "app/assistant/todo.h"
#include "base/format.h"
#include "base/text.h"
#include "document/dates/tokens.h"
#include "document/scanning.h"

namespace ibid {
namespace {

constexpr std::size_t kMostSuggested = 3;
constexpr std::size_t kLongestSuggestion = 140;
constexpr std::size_t kMostBytesRead = 20'000;

// Without citation marks and the full stop.
std::string plain_sentence(const Document& text, Range sentence) {
  std::string words = readable_text(text, sentence);
  for (std::size_t open = 0; (open = words.find('[', open)) != std::string::npos;) {
    const std::size_t close = words.find_first_not_of("0123456789?, ", open + 1);
    if (close == std::string::npos || words[close] != ']') {
      ++open;
      continue;
    }
    if (open > 0 && words[open - 1] == ' ') --open;
    words.erase(open, close + 1 - open);
  }
  words.erase(words.find_last_not_of(" .!\n") + 1);
  return collapse_spaces(words);
}

// What follows "to" at `at`, up to the end of its clause.
std::string deed_after(const Tokens& in, int at) {
  constexpr std::string_view kWaysToAsk =
      "know find understand see remember ask figure learn be say admit look";
  if (!in.is(at, "to") || in.is(at + 1, kWaysToAsk) || in.is(at + 1, "not")) return "";
  int end = at + 1;
  while (end < in.size() && !in.is(end, "but because so although which")) {
    const std::string_view gap = in.gap(++end);
    if (gap.contains(", ") || gap.contains(';') || gap.contains("—")) break;
  }
  return end - at > 2 ? std::string(in.typed(at + 1, end)) : "";
}

std::string own_commitment(const Tokens& in) {
  for (int at = 0; at < in.size(); ++at) {
    if (!in.is(at, "i") || (at > 0 && !in.is(at - 1, "and but also") && !in.gap(at).contains(',')))
      continue;
    const int verb = in.is(at + 1, "still also") ? at + 2 : at + 1;
    if (in.is(verb, "need have promised")) return deed_after(in, verb + 1);
  }
  return "";
}

// Advice, as in "you need to restart it", is no commitment.
std::string told_commitment(const Tokens& in) {
  if (in.has_any("if unless whether not never no already")) return "";
  for (int at = 1; at < in.size(); ++at) {
    const bool is_owed = in.is(at, "still") && in.is(at + 1, "owe owes");
    const bool is_pending = (in.is(at, "still") && in.is(at + 1, "need needs have has")) ||
                            (in.is(at, "have has") && in.is(at + 1, "yet"));
    const int to = is_pending ? at + 2 : in.is(at, "promised") ? at + 1 : -1;
    if (!is_owed && !in.is(to, "to")) continue;
    if (in.is(at - 1, "you") && !is_owed) return deed_after(in, to);
    if (at <= 2 && in.is_capital(0) && !in.is(0, "i it this that the he she they")) {
      return formatted("Follow up: {}", in.text());
    }
  }
  return "";
}

std::set<std::string> telling_words(std::string_view text) {
  constexpr std::size_t kStem = 5;
  const Tokens in(text);
  std::set<std::string> words;
  for (int at = 0; at < in.size(); ++at) {
    if (in.word(at).size() > 2 &&
        !in.is(at, "the and for follow still owe owes need needs has have yet promised")) {
      words.emplace(in.word(at).substr(0, kStem));
    }
  }
  return words;
}

bool says_the_same(std::string_view a, std::string_view b) {
  const auto first = telling_words(a);
  const auto second = telling_words(b);
  const auto shared =
      std::ranges::count_if(first, [&](const auto& word) { return second.contains(word); });
  return shared > 0 && std::cmp_greater(2 * shared, std::min(first.size(), second.size()));
}

std::vector<std::string> commitments_in(std::string_view markdown,
                                        std::string (*commitment_of)(const Tokens&),
                                        bool with_lists) {
  std::vector<std::string> found;
  if (!is_utf8(markdown) || markdown.contains('\0')) return found;
  const Document text = read_document("text.md", std::string(clip(markdown, kMostBytesRead)), {});
  bool lists_actions = false;
  for (const Block& block : text.blocks) {
    if (block.kind != BlockKind::list_item) {
      const std::string lead = fold(plain_sentence(text, block.content));
      lists_actions = with_lists && (block.kind == BlockKind::heading || lead.ends_with(':')) &&
                      lead.contains("action items");
    } else if (lists_actions && block.lists == 1 && overlapping(text.tasks, block.range).empty()) {
      found.push_back(plain_sentence(text, block.content));
    }
  }
  for (const Passage& passage : text.passages) {
    for (const Range sentence : sentences(text, passage)) {
      const auto blocks = overlapping(text.blocks, sentence);
      if (blocks.empty() || blocks.front().kind == BlockKind::code || blocks.front().quotes > 0 ||
          !overlapping(text.tasks, sentence).empty())
        continue;
      const std::string words =
          plain_sentence(text, intersection(sentence, blocks.front().content));
      found.push_back(commitment_of(Tokens(words)));
    }
  }
  return found;
}

}  // namespace

std::vector<std::string> suggested_tasks(std::string_view question, std::string_view answer,
                                         std::span<const Span> cited) {
  std::vector<std::string> candidates = commitments_in(question, own_commitment, false);
  candidates.append_range(commitments_in(answer, told_commitment, true));
  std::vector<std::string> suggested;
  for (std::string& words : candidates) {
    if (words.empty() || words.size() > kLongestSuggestion || suggested.size() == kMostSuggested)
      continue;
    const auto is_same = [&](std::string_view other) { return says_the_same(words, other); };
    const bool is_a_task = std::ranges::any_of(cited, [&](const Span& span) {
      return std::ranges::any_of(span.note->document.tasks, is_same, &Task::text);
    });
    if (!is_a_task && std::ranges::none_of(suggested, is_same))
      suggested.push_back(std::move(words));
  }
  return suggested;
}

}  // namespace ibid
