#include "retrieval/filters/mentions.h"

#include <set>

#include "base/error.h"
#include "base/text.h"
#include "document/dates/tokens.h"
#include "index/fact_terms.h"
#include "index/stem.h"

namespace ibid {
namespace {

// By their own date, or else by the day of their last change.
std::vector<std::uint32_t> latest_first(const Index& index, const Snapshot& snapshot,
                                        const NoteMask& notes) {
  constexpr std::int64_t kEver = 1LL << 60;
  std::vector<std::int64_t> times(snapshot.note_slots());
  for (const auto [note, written] : index.written_between(snapshot, -kEver, kEver))
    times[note] = written;
  each_fact(snapshot, facts_start(FactKind::date), [&](const StoredFact& day) {
    const auto date = day.value == kOwnDate ? parse_date(day.name, "YYYY-MM-DD") : std::nullopt;
    if (!date) return;
    const std::chrono::sys_seconds time = std::chrono::sys_days(*date);
    day.each_note([&](std::uint32_t note) { times[note] = time.time_since_epoch().count(); });
  });
  std::vector<std::uint32_t> order = notes.notes();
  std::ranges::sort(order, [&](std::uint32_t a, std::uint32_t b) {
    return times[a] != times[b] ? times[a] > times[b] : snapshot.path(a) < snapshot.path(b);
  });
  return order;
}

// Names that stand in prose, with no "@": "Priya Raman", or "Priya" if the vault says who that is.
void add_plain_names(const Roster& roster, const Document& text, std::vector<KnownMention>& found) {
  constexpr int kLongestName = 4;
  for (const Block& block : text.blocks) {
    if (block.kind == BlockKind::code) continue;
    const Tokens in(text.slice(block.content));
    for (int at = 0; at < in.size(); ++at) {
      if (!in.is_capital(at) || in.gap(at).ends_with('@') || is_english_function_word(in.word(at)))
        continue;
      for (int last = std::min(at + kLongestName, in.size()); last > at; --last) {
        const Person* person = roster.find(in.typed(at, last));
        if (person == nullptr || !in.is_capital(last - 1)) continue;
        // A lone word may be somebody else's first name, or a handle that is also a word.
        const bool doubtful = (in.gap(last) == " " && in.is_capital(last)) ||
                              (person->path.empty() && !person->name.contains(' '));
        if (last == at + 1 && doubtful) continue;
        found.push_back({KnownMention::Kind::person, std::string(in.typed(at, last)), person->name,
                         person->path});
        at = last - 1;
        break;
      }
    }
  }
}

}  // namespace

Mentions mentions_in(const Index& index, const Snapshot& snapshot, const std::string& vault,
                     const NoteMask& notes,
                     const std::function<std::vector<Range>(const Document&)>& places,
                     std::size_t limit) {
  Mentions found;
  for (const std::uint32_t number : latest_first(index, snapshot, notes)) {
    if (found.blocks.size() >= limit) {
      ++found.total;
      continue;
    }
    const auto note = snapshot.read(number);
    std::vector<Range> blocks;
    for (const Range place : places(note->document)) {
      const auto around = overlapping(note->document.blocks, place);
      blocks.push_back(around.empty() ? place : around.front().range);
    }
    blocks.erase(std::ranges::unique(blocks).begin(), blocks.end());
    if (blocks.empty()) {
      const auto& passages = note->document.passages;
      blocks.push_back(passages[passages.size() > 1 && passages[0].front_matter ? 1 : 0].range);
    }
    found.total += blocks.size();
    for (const Range block : blocks) {
      if (found.blocks.size() < limit) found.blocks.push_back(span_at(vault, note, block));
    }
  }
  return found;
}

std::vector<TagUse> tags_in_use(const Snapshot& snapshot) {
  std::map<std::string, std::pair<std::string_view, std::vector<std::uint32_t>>> tags;
  each_fact(snapshot, facts_start(FactKind::tag), [&](const StoredFact& tag) {
    if (!tag.a_note()) return;
    for (std::string_view name = tag.name; !name.empty();) {
      auto& [written, notes] = tags[fold(name)];
      // Of "Ops" and "ops", the same whichever came first.
      written = std::max(written, name);
      tag.each_note([&](std::uint32_t note) { notes.push_back(note); });
      name = name.substr(0, name.contains('/') ? name.rfind('/') : 0);
    }
  });
  std::vector<TagUse> uses;
  for (auto& [key, use] : tags) {
    auto& [written, notes] = use;
    std::ranges::sort(notes);
    uses.push_back({std::string(written), notes.size() - std::ranges::unique(notes).size()});
  }
  std::ranges::stable_sort(uses, std::greater(), &TagUse::notes);
  return uses;
}

std::map<Date, std::size_t> notes_by_day(const Snapshot& snapshot, DateRange range) {
  std::map<Date, std::size_t> counts;
  for (std::chrono::sys_days day = range.first; Date(day) <= range.last; ++day) {
    if (const std::size_t count = notes_mentioning(snapshot, {day, day}).count())
      counts[day] = count;
  }
  return counts;
}

std::vector<KnownMention> known_mentions(Index& index, std::string_view markdown) {
  using Kind = KnownMention::Kind;
  const auto snapshot = index.snapshot();
  Document text;
  try {
    // With a line before it, so that nothing is taken for front matter.
    text = read_document("answer.md", "Answer\n\n" + std::string(markdown), {});
  } catch (const Error&) {
    return {};  // A model may write bytes that are no text.
  }
  const auto written = [&](Range range) { return std::string(text.slice(range)); };
  std::vector<KnownMention> found;
  const auto roster = index.roster(*snapshot);
  for (const Mention& mention : text.people) {
    if (const Person* person = roster->find(mention.name)) {
      found.push_back({Kind::person, written(mention.range), person->name, person->path});
    }
  }
  if (!roster->people().empty()) add_plain_names(*roster, text, found);
  for (const Mention& tag : text.tags) {
    if (!notes_tagged(*snapshot, tag.name).empty())
      found.push_back({Kind::tag, written(tag.range), tag.name});
  }
  for (const auto& [date, range] : text.dates) {
    if (find_fact(*snapshot, facts_start(FactKind::date, date_text(date)))) {
      found.push_back({Kind::date, written(range), date_text(date)});
    }
  }
  std::set<std::string> seen;
  std::erase_if(found, [&](const KnownMention& one) {
    return one.text.empty() || !seen.insert(one.text).second;
  });
  return found;
}

}  // namespace ibid
