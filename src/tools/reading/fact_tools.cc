#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/format.h"
#include "base/text.h"
#include "index/fact_terms.h"
#include "retrieval/links.h"
#include "tools/reading/page.h"
#include "tools/reading/reach.h"
#include "tools/reading/reading.h"

// Links, tags and properties.
namespace ibid {
namespace {

constexpr std::size_t kMostNames = 200;
constexpr std::size_t kMostBacklinks = 20;
constexpr std::uint32_t kShownBytes = 300;

Outcome links_from(ToolContext& context, const Arguments& arguments) {
  const auto note = context.draft.note(arguments.text("path"));
  const auto names = context.vault.names();
  ResultPage page(context, arguments, kMostNames);
  std::set<std::string> seen;
  for (const Link& link : note->document.links) {
    if (link.target.empty() || !shown_part(note->document).contains(link.range)) continue;
    std::string line = link.target;
    if (!link.external) {
      const NoteEntry* file = names->resolve(note->path, link.target);
      // One that is closed must look like one that is missing.
      const bool is_open = file != nullptr && is_open_file(context.draft, file->path);
      line = is_open ? file->path : link.target + " (not found)";
    }
    if (!link.property.empty()) line = formatted("{}: {}", link.property, line);
    if (seen.insert(line).second && !page.add(line)) break;
  }
  return std::move(page).finish("List the links in " + note->path,
                                note->path + " links to:", note->path + " has no links.");
}

Outcome links_to(ToolContext& context, const Arguments& arguments) {
  const std::string path = context.draft.find(arguments.text("path"));
  const NotesInReach reach = reach_of(context, arguments);
  // The count must not include closed notes, so if there are any, all links are read.
  const bool all_open = reach.notes.count() == reach.snapshot->totals().notes;
  const std::size_t wanted =
      std::clamp<std::int64_t>(arguments.number("skip", 0), 0, INT32_MAX) + (2 * kMostBacklinks);
  Backlinks found = find_backlinks(context.vault.writable().root, *reach.snapshot,
                                   *context.vault.names(), path, all_open ? wanted : SIZE_MAX);
  found.total -= std::erase_if(found.blocks, [&](const Span& block) {
    return context.vault.is_closed(block.note->path) ||
           block.range.start < shown_part(block.note->document).start;
  });
  ResultPage page(context, arguments, kMostBacklinks);
  for (Span& block : found.blocks) {
    const Document& document = block.note->document;
    const auto link = std::ranges::find_if(document.links, [&](const Link& one) {
      if (one.external || !block.range.contains(one.range)) return false;
      const NoteEntry* file = context.vault.names()->resolve(document.path, one.target);
      return file != nullptr && file->path == path;
    });
    const Range part = link == document.links.end() ? block.range : link->range;
    block.range = around(document.text, block.range, part, kShownBytes);
    if (!page.add(std::move(block))) break;
  }
  return std::move(page).finish("List the backlinks of " + path,
                                formatted("{} to {}.", count_of(found.total, "link"), path),
                                formatted("No note links to {}.", path));
}

// Counts notes by name, whatever its letter case.
class Tally {
 public:
  explicit Tally(const NotesInReach& reach)
      : counted_(reach.notes), slots_(reach.snapshot->note_slots()) {
    NoteMask answers(*reach.snapshot);
    for (const std::uint32_t note : reach.snapshot->saved_answers()) answers.add(note);
    counted_ -= answers;
  }

  void add(std::string_view name, const StoredFact& fact) {
    Use* use = nullptr;
    fact.each_note([&](std::uint32_t note) {
      if (!counted_.has(note)) return;
      if (use == nullptr) use = &use_of(name);
      use->notes.push_back(note);
    });
  }

  // The most used first.
  std::size_t list(std::string_view sign, ResultPage& page) {
    std::vector<const Use*> all;
    std::vector<const Use*> last_counted_for(slots_);
    for (auto& [folded, use] : uses_) {
      for (const std::uint32_t note : use.notes) {
        if (std::exchange(last_counted_for[note], &use) != &use) ++use.count;
      }
      all.push_back(&use);
    }
    std::ranges::stable_sort(all, std::greater(), [](const Use* use) { return use->count; });
    for (const Use* use : all) {
      if (!page.add(formatted("{}{} ({})", sign, use->name, use->count))) break;
    }
    return all.size();
  }

 private:
  struct Use {
    std::string name;
    std::vector<std::uint32_t> notes;  // Once for each of its values.
    std::size_t count = 0;
  };

  Use& use_of(std::string_view name) {
    if (last_ == nullptr || last_name_ != name) {
      last_name_ = name;
      last_ = &uses_.try_emplace(fold(name), std::string(name)).first->second;
    }
    return *last_;
  }

  NoteMask counted_;
  std::size_t slots_;
  std::map<std::string, Use> uses_;
  std::string_view last_name_;
  Use* last_ = nullptr;
};

Outcome list_tags(ToolContext& context, const Arguments& arguments) {
  const NotesInReach reach = reach_of(context, arguments);
  Tally tally(reach);
  each_fact(*reach.snapshot, facts_start(FactKind::tag),
            [&](const StoredFact& fact) { tally.add(fact.name, fact); });
  ResultPage page(context, arguments, kMostNames);
  const std::size_t count = tally.list("#", page);
  return std::move(page).finish(
      "List the tags" + reach.words,
      formatted("{}{}, with how many notes have each:", count_of(count, "tag"), reach.words),
      formatted("No note{} has a tag.", reach.words));
}

Outcome properties_of_note(ToolContext& context, const Arguments& arguments) {
  const auto note = context.draft.note(arguments.text("path"));
  const std::string name = fold(trim(arguments.text("name")));
  ResultPage page(context, arguments, kMostNames);
  Range last;
  for (const Property& property : note->document.properties) {
    if (!shown_part(note->document).contains(property.range)) continue;
    if (!name.empty() && fold(property.name) != name) continue;
    const bool follows = last.size() > 0 && last.end <= property.range.start &&
                         trim(note->document.slice({last.end, property.range.start})).empty();
    Span span = span_in(context, note, last = property.range);
    if (!(follows ? page.extend(std::move(span)) : page.add(std::move(span)))) break;
  }
  return std::move(page).finish(
      "Read the properties of " + note->path,
      note->document.front_matter_broken ? "Its front matter is not valid YAML." : "",
      formatted("{} has no {}.", note->path, name.empty() ? "properties" : "property " + name));
}

Outcome list_properties(ToolContext& context, const Arguments& arguments) {
  if (!trim(arguments.text("path")).empty()) return properties_of_note(context, arguments);
  const NotesInReach reach = reach_of(context, arguments);
  const std::string name(trim(arguments.text("name")));
  Tally tally(reach);
  for (const FactKind kind : {FactKind::property, FactKind::link}) {
    each_fact(
        *reach.snapshot, name.empty() ? facts_start(kind) : facts_start(kind, name),
        [&](const StoredFact& fact) { tally.add(name.empty() ? fact.name : fact.value, fact); });
  }
  if (name.empty() || ascii_lower(name) == "type") {
    each_fact(*reach.snapshot, facts_start(FactKind::type),
              [&](const StoredFact& fact) { tally.add(name.empty() ? "type" : fact.name, fact); });
  }
  ResultPage page(context, arguments, kMostNames);
  tally.list("", page);
  const std::string what = (name.empty() ? "properties" : "values of " + name) + reach.words;
  return std::move(page).finish(
      "List the " + what,
      formatted("The {}, with how many notes have each (long values are not counted):", what),
      formatted("There are no {}, unless long ones; find_text finds those.", what));
}

}  // namespace

Tool list_links_tool() {
  return {.name = "list_links",
          .description = "The backlinks of a note or file, or the links in it.",
          .parameters = {{"path", "", true},
                         {.name = "outgoing", .type = Parameter::Type::flag},
                         kSkip},
          .run = [](ToolContext& context, const Arguments& arguments) {
            return (arguments.flag("outgoing") ? links_from : links_to)(context, arguments);
          }};
}

Tool list_tags_tool() {
  return {.name = "list_tags",
          .description = "The tags in use.",
          .parameters = {kFolder, kSkip},
          .run = list_tags};
}

Tool list_properties_tool() {
  return {
      .name = "list_properties",
      .description = "A note's properties; or, without a path, those in use or the values of one.",
      .parameters = {{"path"}, {"name"}, kFolder, kSkip},
      .run = list_properties};
}

}  // namespace ibid
