#include <set>

#include "base/clock.h"
#include "base/error.h"
#include "base/text.h"
#include "edits/tags.h"
#include "index/fact_terms.h"
#include "tools/writing/writing.h"

namespace ibid {
namespace {

constexpr std::size_t kMostTags = 50;
constexpr std::size_t kToldProblems = 5;

// Edits each of many notes, and leaves out those that cannot take the edit.
class Batch {
 public:
  using Step = std::function<Splices(const Document& note)>;

  Batch(ToolContext& context, const std::set<std::string>& paths, std::span<const Step> steps) {
    for (const std::string& path : paths) {
      check_stop(context.stop);
      try {
        edit(context.draft, path, steps);
      } catch (const Error& error) {
        problems_.emplace_back(error.what());
      }
    }
    if (changed_.empty() && !problems_.empty()) fail(Fault::usage, "{}", problems());
  }

  // `action` is followed by the notes.
  Outcome outcome(std::string_view action) const {
    Outcome outcome{formatted(
        "{} {}", action, changed_.size() == 1 ? changed_[0] : count_of(changed_.size(), "note"))};
    if (problems_.empty()) return outcome;
    outcome.summary += formatted(", leaving out {}", problems_.size());
    outcome.text = formatted("Left out: {}.", problems());
    return outcome;
  }

 private:
  void edit(Draft& draft, const std::string& path, std::span<const Step> steps) {
    const auto note = draft.editable(path);
    Document now = note->document;
    for (const Step& step : steps) {
      if (const Splices splices = step(now); !splices.empty()) now = reread(now, splices);
    }
    if (now.text == note->document.text) return;
    draft.splice(*note, Splices{splice_between(note->document.text, now.text)});
    changed_.push_back(note->path);
  }

  std::string problems() const {
    std::vector<std::string> told = problems_;
    told.resize(std::min(told.size(), kToldProblems));
    told.erase(std::ranges::unique(told).begin(), told.end());
    return join(told, ". ");
  }

  std::vector<std::string> changed_;
  std::vector<std::string> problems_;
};

// A model may give "a, b" or "#a #b" as one.
std::vector<std::string> tags_in(const std::vector<std::string>& texts) {
  std::vector<std::string> tags;
  for (const std::string& text : texts) {
    for (const std::string_view part :
         split(text, text.contains(" #") && !text.contains(',') ? ' ' : ',')) {
      if (std::string name = tag_name_in(part); !name.empty()) tags.push_back(std::move(name));
    }
  }
  if (tags.size() > kMostTags) fail(Fault::limit, "give at most {} tags at once", kMostTags);
  return tags;
}

std::set<std::string> notes_meant(ToolContext& context, const Arguments& arguments) {
  std::set<std::string> paths;
  for (const std::string& name : arguments.texts("paths")) paths.insert(context.draft.find(name));
  if (!paths.empty()) return paths;
  paths.insert_range(context.screen.notes);
  if (paths.empty() && !context.screen.open_note.empty()) paths.insert(context.screen.open_note);
  std::erase_if(paths, [&](const std::string& path) { return context.vault.is_closed(path); });
  if (paths.empty()) fail(Fault::usage, "no notes are selected; give paths");
  return paths;
}

Outcome tag_notes(ToolContext& context, const Arguments& arguments) {
  const auto added = tags_in(arguments.texts("add"));
  const auto removed = tags_in(arguments.texts("remove"));
  if (added.empty() && removed.empty()) fail(Fault::usage, "give the tags to add or to remove");
  const Conventions conventions = conventions_of(context);
  std::vector<Batch::Step> steps;
  steps.reserve(added.size() + removed.size());
  // Adding first keeps the place of a list whose only tag is exchanged.
  for (const std::string& tag : added) {
    steps.emplace_back([&](const Document& note) { return tag_added(note, conventions, tag); });
  }
  for (const std::string& tag : removed) {
    steps.emplace_back([&](const Document& note) { return tag_removed(note, tag); });
  }
  const std::string add = brief("#" + join(added, " #"));
  const std::string remove = brief("#" + join(removed, " #"));
  return Batch(context, notes_meant(context, arguments), steps)
      .outcome(removed.empty() ? formatted("Add {} to", add)
               : added.empty() ? formatted("Remove {} from", remove)
                               : formatted("Add {} and remove {} in", add, remove));
}

Outcome rename_tag(ToolContext& context, const Arguments& arguments) {
  const std::string from = tag_name_in(arguments.text("from"));
  const std::string to = tag_name_in(arguments.text("to"));
  if (from.empty()) fail(Fault::usage, "give the tag to rename");
  const auto snapshot = context.vault.index().snapshot();
  std::set<std::string> paths;
  each_fact(*snapshot, facts_start_like(FactKind::tag, from), [&](const StoredFact& fact) {
    if (!(fold(fact.name) + '/').starts_with(fold(from) + '/')) return;
    fact.each_note([&](std::uint32_t note) { paths.emplace(snapshot->path(note)); });
  });
  std::erase_if(paths, [&](const std::string& path) { return context.vault.is_closed(path); });
  if (paths.empty()) fail(Fault::not_found, "no note has the tag #{}", brief(from));
  const Batch::Step step = [&](const Document& note) {
    return tag_renamed(note, snapshot->conventions(), from, to);
  };
  return Batch(context, paths, {&step, 1})
      .outcome(formatted("Rename #{} to #{} in", brief(from), brief(to)));
}

}  // namespace

std::vector<Tool> tag_tools() {
  constexpr auto kTexts = Parameter::Type::texts;
  return {
      {.name = "tag_notes",
       .description = "Add tags to notes, or remove tags.",
       .effect = Effect::write,
       .parameters = {{"paths", "Omit for the notes that the user selected", false, kTexts},
                      {"add", "", false, kTexts},
                      {"remove", "", false, kTexts}},
       .run = tag_notes,
       .everyday = true},
      {.name = "rename_tag",
       .description = "Rename a tag in every note.",
       .effect = Effect::write,
       .parameters = {{"from", "", true}, {"to", "", true}},
       .run = rename_tag},
  };
}

}  // namespace ibid
