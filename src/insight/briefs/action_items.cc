#include "insight/briefs/action_items.h"

#include "base/text.h"
#include "document/dates/tokens.h"
#include "document/scanning.h"

namespace ibid {
namespace {

constexpr std::size_t kMostItems = 20;
constexpr std::size_t kMostTried = 200;  // Each is held against all of the note's tasks.
constexpr std::size_t kLongestAction = 200;

bool heads_actions(std::string_view text) {
  const Tokens in(text);
  std::string words;
  for (int at = 0; at < in.size() && at < 4; ++at) words += in.word(at);
  return is_one_of(words,
                   "actions actionitems actionpoints nextactions nextsteps todo todos followup "
                   "followups");
}

// What is to be done, by "TODO: ...", "I need to ..." or "@sam will ...". Empty if it says none.
std::string_view deed_in(std::string_view sentence) {
  const Tokens in(sentence);
  if (sentence.ends_with('?') || in.has_any("if not never")) return {};
  const auto from = [&](int at) { return at + 1 < in.size() ? sentence.substr(in.start(at)) : ""; };
  if (in.is(0, "todo action") && in.gap(1).starts_with(':')) {
    return in.size() > 2 ? trim(sentence.substr(in.end(0) + 1)) : "";
  }
  const int verb = in.is(1, "still also") ? 2 : 1;
  if (in.is(0, "i") && in.is(verb, "need promised") && in.is(verb + 1, "to")) return from(verb + 2);
  const bool is_assigned = sentence.starts_with('@') && in.is(1, "will to") &&
                           !in.is(2, "be have probably") && in.size() > 3;
  return is_assigned ? sentence : "";
}

}  // namespace

std::vector<ActionItem> action_items(const Document& note) {
  std::vector<ActionItem> items;
  if (note.format != Format::markdown || note.transcoded || is_saved_answer(note)) return items;
  std::size_t tried = 0;
  const auto add = [&](Range range, std::string_view deed, bool is_list_item) {
    while (deed.ends_with('.')) deed.remove_suffix(1);
    if (deed.empty() || deed.size() > kLongestAction) return;
    if (items.size() == kMostItems || ++tried > kMostTried) return;
    std::string words(deed);
    if (is_lower(words[0])) words[0] = static_cast<char>(words[0] - ('a' - 'A'));
    const auto is_same = [&](const Task& task) { return task.text.contains(deed.substr(1)); };
    if (std::ranges::none_of(note.tasks, is_same)) items.emplace_back(range, words, is_list_item);
  };
  std::vector<Range> listed;
  bool lists_actions = false;
  for (const Block& block : note.blocks) {
    if (block.kind != BlockKind::list_item) {
      lists_actions = block.content.size() < 40 && heads_actions(note.slice(block.content));
    } else if (lists_actions && block.lists == 1 && block.quotes == 0) {
      // "Next steps" that are only links are further reading.
      const std::string_view text = note.slice(block.content);
      if (text.starts_with('[') || !overlapping(note.tasks, block.range).empty()) continue;
      listed.push_back(block.content);
      add(block.content, collapse_spaces(text), true);
    }
  }
  for (const Passage& passage : note.passages) {
    const std::string_view text = note.slice(passage.range);
    const auto has = [&](std::string_view sign) { return text.contains(sign); };
    if (std::ranges::none_of(std::array{"I ", "@", "TODO", "Todo", "Action", "ACTION"}, has))
      continue;
    for (const Range sentence : sentences(note, passage)) {
      const auto blocks = overlapping(note.blocks, sentence);
      if (blocks.empty() || blocks[0].quotes > 0 || !overlapping(note.tasks, sentence).empty() ||
          (blocks[0].kind != BlockKind::paragraph && blocks[0].kind != BlockKind::list_item) ||
          std::ranges::binary_search(listed, blocks[0].content.start, {}, &Range::start)) {
        continue;
      }
      // A sentence may start with a person, too.
      for (std::string_view rest = note.slice(intersection(sentence, blocks[0].content));
           !rest.empty();) {
        const std::string_view part = rest.substr(0, rest.find(". @"));
        add(range_of(note, part), deed_in(collapse_spaces(part)), false);
        rest.remove_prefix(std::min(part.size() + 2, rest.size()));
      }
    }
  }
  std::ranges::sort(items, {}, [](const ActionItem& item) { return item.range.start; });
  return items;
}

}  // namespace ibid
