#include <algorithm>

#include "base/text.h"
#include "document/readable.h"
#include "document/scanning.h"
#include "document/sentences.h"
#include "insight/facts/phrase.h"
#include "insight/queries/tables.h"

namespace ibid::facts {
namespace {

constexpr std::size_t kLongestSentence = 700;
constexpr std::size_t kLongestLabel = 120;
constexpr std::size_t kMostAliases = 6;
constexpr std::size_t kMostColumns = 24;
// Past this, a note is a data set.
constexpr std::size_t kMostAssertions = 5000;

// Most sentences have no value, and this spares them being read.
bool may_state(std::string_view text) {
  std::string word;
  for (std::size_t at = 0; at <= text.size(); ++at) {
    const char c = at < text.size() ? text[at] : ' ';
    if (is_digit(c)) return true;
    if (is_alnum(c)) {
      word += to_lower(c);
    } else if (!word.empty()) {
      if (signals(word, Signal::may_start_value) || signals(word, Signal::may_name_owner))
        return true;
      word.clear();
    }
  }
  return false;
}

bool has_word(std::string_view text, std::string_view words) {
  const Phrase phrase(text, true);
  for (int at = 0; at < phrase.size(); ++at) {
    if (phrase.is(at, words)) return true;
  }
  return false;
}

// It says of itself that it no longer holds, or it only repeats other notes.
bool is_void(const Document& document) {
  if (document.format == Format::code || is_saved_answer(document)) return true;
  return std::ranges::any_of(document.properties, [](const Property& property) {
    return property.of_note && ascii_lower(property.name) == "status" && !property.values.empty() &&
           has_word(property.values[0], "superseded obsolete rejected withdrawn outdated");
  });
}

class NoteReader {
 public:
  explicit NoteReader(const Document& document) : document_(document) {
    constexpr std::size_t kSample = 1500;
    const Range body = document.passages.back().range;
    const claims::Language language = claims::language_of(clip(document.slice(body), kSample));
    around_.english =
        language == claims::Language::english || language == claims::Language::unknown;
    around_.dated =
        find_date(document.title).has_value() || find_date(file_name(document.path)).has_value();
  }

  std::vector<Assertion> read() && {
    for (const Property& property : document_.properties) read_property(property);
    for (const Block& block : document_.blocks) {
      if (assertions_.size() >= kMostAssertions) break;
      around_.labels.clear();
      around_.before.clear();
      if (block.kind != BlockKind::table_row && block.kind != BlockKind::hidden) columns_.clear();
      switch (block.kind) {
        case BlockKind::heading:
          read_heading(block);
          break;
        case BlockKind::table_header:
          columns_ = cells_in(document_, block);
          break;
        case BlockKind::table_row:
          read_row(block);
          break;
        case BlockKind::paragraph:
        case BlockKind::list_item:
          read_prose(block);
          break;
        default:
      }
    }
    std::ranges::stable_sort(assertions_, {},
                             [](const Assertion& one) { return one.sentence.start; });
    return std::move(assertions_);
  }

 private:
  struct Heading {
    int level = 0;
    std::string text;
  };

  std::string text_of(const Block& block, Range range) const {
    std::string text;
    render(document_, block, range, text);
    return collapse_spaces(text);
  }

  void read_heading(const Block& block) {
    std::erase_if(headings_, [&](const Heading& one) { return one.level >= block.level; });
    std::string text(clip(heading_text(document_, block), kLongestLabel));
    if (text != document_.title) headings_.push_back({block.level, std::move(text)});
    lead_ins_.clear();
  }

  void read_property(const Property& property) {
    const std::string name = fold(property.name);
    if (property.values.empty() || signals(name, Signal::own_state) ||
        has_word(name, "created updated modified version status edited")) {
      return;
    }
    const auto blocks = overlapping(document_.blocks, property.range);
    if (blocks.empty() || blocks[0].kind != BlockKind::property ||
        property.range.size() > kLongestSentence)
      return;
    std::string value = join(property.values, " and ");
    std::erase_if(value, [](char c) { return c == '[' || c == ']'; });
    if (!value.contains("://")) read_sentence(property.name + ": " + value, property.range);
  }

  void read_row(const Block& block) {
    if (block.content.size() > 4 * kLongestSentence ||
        !(may_state(document_.slice(block.content)) || std::ranges::any_of(columns_, may_state))) {
      return;
    }
    const std::vector<std::string> cells = cells_in(document_, block);
    const auto column = [&](std::size_t i) {
      return i < columns_.size() ? clip(columns_[i], kLongestLabel) : "";
    };
    if (cells.size() < 2 || cells.size() > kMostColumns) return;
    // A row is about its first cell that is no date.
    const std::size_t key = find_date(cells[0]) && cells.size() <= 3 ? 1 : 0;
    if (cells[key].size() > kLongestLabel) return;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (i == key || !may_state(std::string(column(i)) + ' ' + cells[i])) continue;
      if (signals(fold(cells[key]), Signal::own_state) ||
          has_word(column(i), "version status example old previous before was proposed"))
        continue;
      // "Timeout (s)" gives its unit to a bare number.
      std::string_view name = column(i);
      std::string cell = cells[i];
      if (const std::size_t open = name.rfind('('); name.ends_with(')') &&
                                                    open != std::string_view::npos &&
                                                    !cell.empty() && is_digit(cell.back())) {
        cell.append(" ").append(name.substr(open + 1, name.size() - open - 2));
        name = name.substr(0, open);
      }
      const bool is_generic =
          name.empty() ||
          is_one_of(fold(name), "value values details description notes note when what");
      around_.labels.clear();
      if (!is_generic) around_.labels.push_back(cells[key]);
      read_sentence(std::string(is_generic ? cells[key] : name) + ": " + cell, block.content);
    }
  }

  void read_prose(const Block& block) {
    const int depth = block.kind == BlockKind::list_item ? block.lists : 0;
    std::erase_if(lead_ins_, [&](const Heading& one) { return one.level >= depth; });
    const bool is_task = !overlapping(document_.tasks, block.content).empty();
    if (!is_task && may_state(document_.slice(block.content))) {
      std::vector<Range> sentences;
      split_block(document_, block, block.content, sentences);
      for (const Range sentence : sentences) {
        std::string text = text_of(block, sentence);
        if (!document_.slice(sentence).contains("~~")) read_sentence(text, sentence);
        around_.before = std::move(text);
      }
    }
    if (block.content.size() > kLongestLabel) return;
    std::string text = text_of(block, block.content);
    if (depth > 0 || !text.ends_with('.')) lead_ins_.push_back({depth, std::move(text)});
  }

  void add_name(std::string_view text, Place place, Assertion& to) const {
    const std::size_t first = to.cues.size();
    const Phrase phrase(clip(text, kLongestLabel), around_.english);
    phrase.add_cues({0, phrase.size()}, place, domain_of(to), to.cues);
    if (first < to.cues.size()) to.cues[first].opens = true;
  }

  // Returns whether what stands under it is said to hold.
  bool add_heading(const Heading& heading, Assertion& to) const {
    const std::size_t first = to.cues.size();
    add_name(heading.text, Place::heading, to);
    // "Staging" sets the case for all under it, and "Taking notes on a mobile phone" does not.
    for (std::size_t i = first; to.cues.size() > first + 3 && i < to.cues.size(); ++i) {
      if (to.cues[i].role == Role::setting) to.cues[i].role = Role::plain;
    }
    to.tentative = to.tentative || has_word(heading.text, "example examples result results");
    return !has_word(heading.text,
                     "alternatives considered rejected proposal proposals proposed ideas changelog "
                     "previously superseded");
  }

  void read_sentence(std::string_view text, Range range) {
    if (text.size() > kLongestSentence || !may_state(text)) return;
    for (Assertion& made : assertions_in(text, around_)) {
      made.sentence = range;
      const auto passages = overlapping(document_.passages, range);
      if (const auto date = passages.empty() ? document_.date : passages[0].date) {
        made.day = std::chrono::sys_days(*date).time_since_epoch().count();
      }
      bool holds = true;
      for (const Heading& heading : headings_) holds = add_heading(heading, made) && holds;
      constexpr std::size_t kMostLeadIns = 3;
      for (std::size_t i = lead_ins_.size() - std::min(lead_ins_.size(), kMostLeadIns);
           i < lead_ins_.size(); ++i) {
        holds = add_heading(lead_ins_[i], made) && holds;
      }
      // "[[Billing database|the ledger]]" names both.
      for (auto link = std::ranges::lower_bound(document_.links, range.start, {},
                                                [](const Link& one) { return one.range.start; });
           link != document_.links.end() && link->range.start < range.end; ++link) {
        if (link->syntax == Link::Syntax::wiki && !link->label.empty() &&
            made.kind != StatedKind::owner) {
          add_name(file_name(link->target), Place::aside, made);
        }
      }
      add_name(document_.title, Place::title, made);
      for (std::size_t i = 0; i < std::min(document_.aliases.size(), kMostAliases); ++i) {
        add_name(document_.aliases[i], Place::title, made);
      }
      if (holds) assertions_.push_back(std::move(made));
    }
  }

  const Document& document_;
  Surroundings around_;
  std::vector<Heading> headings_;
  std::vector<Heading> lead_ins_;  // What a list hangs from, by depth.
  std::vector<std::string> columns_;
  std::vector<Assertion> assertions_;
};

}  // namespace

std::vector<Assertion> assertions_in(const Document& document) {
  return is_void(document) ? std::vector<Assertion>() : NoteReader(document).read();
}

}  // namespace ibid::facts
