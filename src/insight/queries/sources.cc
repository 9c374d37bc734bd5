#include "insight/queries/sources.h"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "base/text.h"
#include "edits/tasks_style.h"
#include "insight/health.h"
#include "insight/queries/tasks.h"

namespace ibid::queries {
namespace {

using enum Field::Kind;

std::function<Range(const Document&)> at(Range range) {
  return [range](const Document&) { return range; };
}

// The note's first block below its properties.
Range opening_of(const Document& note) {
  const auto first = std::ranges::find_if(note.blocks, [](const Block& block) {
    return block.kind != BlockKind::property && block.kind != BlockKind::hidden;
  });
  return first == note.blocks.end() ? Range{} : first->range;
}

std::function<Range(const Document&)> at_link(std::string_view target) {
  return [link = BrokenLink{.target = std::string(target)}](const Document& note) {
    return range_of(link, note);
  };
}

ItemSource note_items(const Notes& notes) {
  ItemSource source{.fields = notes.fields(), .shown = {"title", "folder"}};
  for (const std::uint32_t note : notes.chosen) source.items.push_back({note});
  source.place = [](Item) { return opening_of; };
  return source;
}

ItemSource task_items(const Notes& notes) {
  ItemSource source{.shown = {"text", "due", "note"}, .order = "due"};
  const auto all = std::make_shared<std::vector<IndexedTask>>();
  for (const std::uint32_t note : notes.chosen) {
    for (IndexedTask& task : notes.digests[note].tasks()) {
      source.items.emplace_back(note, all->size());
      all->push_back(std::move(task));
    }
  }
  const auto of = [all](auto read) {
    return one([all, read](Item item) { return read((*all)[item.number].task); });
  };
  const auto day_of = [&](auto read) {
    return of([read](const Task& task) {
      return std::invoke(read, task).transform(date_text).value_or("");
    });
  };
  const auto status = [](const Task& task) {
    return task.state == Task::State::cancelled ? "cancelled" : standing_of(task);
  };
  const auto is = [&](std::string_view name) {
    return Field{std::string(name), flag,
                 of([=](const Task& task) { return yes_or_no(status(task) == name); })};
  };
  const auto overdue = [today = notes.vault.day](const Task& task) {
    return yes_or_no(standing_of(task) == kOpenTask && due_day(task).value_or(today) < today);
  };
  const auto listed = [all](std::vector<std::string> IndexedTask::* list) {
    return
        [all, list](Item item, Values& values) { values.append_range((*all)[item.number].*list); };
  };
  const auto naming = [all, &notes](std::string_view name) -> Predicate {
    if (name.starts_with('@')) name.remove_prefix(1);
    return [all, owner = TaskOwner(notes.person_named(name), name)](Item item) {
      return owner.is_named_in((*all)[item.number]);
    };
  };
  // Those whom it links to count too, and each goes by one name.
  const auto roster = std::make_shared<std::shared_ptr<const Roster>>();
  const auto people = [all, &notes, roster](Item item, Values& values) {
    if (!*roster) *roster = notes.vault.index.roster(*notes.snapshot);
    const auto add = [&](const std::string& name, bool is_link) {
      const Person* known = (*roster)->find(is_link ? name.substr(name.rfind('/') + 1) : name);
      const bool has_note =
          known != nullptr && !known->path.empty() && !notes.is_closed(known->path);
      const std::string& shown = has_note ? known->name : name;
      if ((has_note || !is_link) && !std::ranges::contains(values, shown)) values.push_back(shown);
    };
    for (const std::string& name : (*all)[item.number].people) add(name, false);
    for (const std::string& target : (*all)[item.number].links) add(target, true);
  };
  source.fields = {
      {"text", text, of([](const Task& task) { return std::string_view(task.text); })},
      {"status", choice, of(status), "open done cancelled"},
      is("open"),
      is("done"),
      is("cancelled"),
      {"doing", flag,
       of([](const Task& one) { return yes_or_no(one.state == Task::State::doing); })},
      {"overdue", flag, of(overdue)},
      {"due", deadline, day_of(due_day)},
      {"scheduled", deadline, day_of(&Task::scheduled)},
      {"start", deadline, day_of(&Task::start)},
      {"completed", date, day_of(&Task::done)},
      {"priority", choice,
       of([](const Task& task) { return kPriorityNames.at(std::to_underlying(task.priority)); }),
       "lowest low normal medium high highest"},
      {"repeats", text, of([](const Task& task) { return std::string_view(task.recurrence); })},
      {"tags", tag, listed(&IndexedTask::tags)},
      {.name = "people", .read = people, .matching = naming},
  };
  source.place = [all](Item item) { return at((*all)[item.number].task.range); };
  source.state = [all](Item item) { return (*all)[item.number].task.state; };
  return source;
}

ItemSource property_items(const Notes& notes) {
  ItemSource source{.shown = {"name", "value", "note"}};
  const auto all = std::make_shared<std::vector<NoteDigest::Field>>();
  for (const std::uint32_t note : notes.chosen) {
    for (const NoteDigest::Field& field : notes.digests[note].properties()) {
      source.items.emplace_back(note, all->size());
      all->push_back(field);
    }
  }
  const auto value = [all, &notes](Item item, Values& values) {
    notes.add_values((*all)[item.number], values);
  };
  source.fields = {{"name", text, one([all](Item item) { return (*all)[item.number].name; })},
                   {"value", written, value}};
  source.place = [all](Item item) { return at((*all)[item.number].range); };
  return source;
}

ItemSource link_items(const Notes& notes) {
  ItemSource source{.shown = {"target", "to", "from"}};
  const ResolvedLinks& links = notes.links();
  for (const std::uint32_t note : notes.chosen) {
    for (const std::uint32_t place : links.out[note]) {
      if (notes.is_open(links.entries[place])) source.items.push_back({note, place});
    }
  }
  const auto file_of = [&links](Item item) { return links.entries[item.number].file; };
  const auto to = [=](Item item) {
    return file_of(item) == nullptr ? std::string_view() : file_of(item)->path;
  };
  // A link to an ignored file leads to nothing here, but is not broken.
  const auto dead =
      std::make_shared<std::optional<std::set<std::pair<std::string, std::string>>>>();
  const auto broken = [=, &links, &notes](Item item) {
    if (file_of(item) != nullptr) return yes_or_no(false);
    if (!*dead) {
      dead->emplace();
      for (const auto& link : notes.vault.problems("broken_link"))
        (*dead)->emplace(link.path, link.detail);
    }
    return yes_or_no((*dead)->contains(
        {std::string(notes.paths[item.note]), std::string(links.entries[item.number].target)}));
  };
  source.fields = {
      {"from", file, one([&notes](Item item) { return notes.paths[item.note]; })},
      {"to", file, one(to)},
      {"target", text, one([&links](Item item) { return links.entries[item.number].target; })},
      {"broken", flag, one(broken)}};
  source.place = [&links](Item item) { return at_link(links.entries[item.number].target); };
  return source;
}

// False if the filter surely passes no problem of this kind, which then need not be looked for.
bool may_want(const QueryCondition& where, std::string_view kind) {
  const auto may = [&](const QueryCondition& part) { return may_want(part, kind); };
  if (where.kind == QueryCondition::Kind::all) return std::ranges::all_of(where.parts, may);
  if (where.kind == QueryCondition::Kind::any) return std::ranges::any_of(where.parts, may);
  return where.kind != QueryCondition::Kind::comparison || where.sign > Sign::exactly ||
         field_key(where.field.text) != "kind" || field_key(where.value.text) == kind;
}

ItemSource problem_items(const VaultQuery& query, const Notes& notes) {
  constexpr std::string_view kKinds = "contradiction broken_link stale_citation orphan";
  struct Listed : QueriedProblem {
    std::string_view kind;
  };
  ItemSource source{.shown = {"detail", "kind", "note"}, .order = "kind"};
  const auto numbers = std::make_shared<std::unordered_map<std::string_view, std::uint32_t>>();
  for (std::uint32_t note = 0; note < notes.paths.size(); ++note) {
    if (!notes.paths[note].empty()) numbers->emplace(notes.paths[note], note);
  }
  const auto is_chosen = [&](const std::string& path) {
    return numbers->contains(path) && std::ranges::binary_search(notes.chosen, numbers->at(path));
  };
  const auto all = std::make_shared<std::vector<Listed>>();
  for (const std::string_view kind : split(kKinds, ' ')) {
    if (!may_want(query.where, kind)) continue;
    try {
      for (QueriedProblem& problem : notes.vault.problems(kind)) {
        const bool is_open = numbers->contains(problem.path) &&
                             (problem.other.empty() || numbers->contains(problem.other));
        if (!is_open || !(is_chosen(problem.path) || is_chosen(problem.other))) continue;
        source.items.emplace_back(numbers->at(problem.path), all->size());
        all->push_back({std::move(problem), kind});
      }
    } catch (const Error& error) {
      if (error.fault() != Fault::unavailable) throw;
      source.remarks.emplace_back(error.what());
    }
  }
  source.other_note = [all, numbers](Item item) {
    const std::string& other = (*all)[item.number].other;
    return other.empty() ? item.note : numbers->at(other);
  };
  source.fields = {
      {"kind", choice, one([all](Item item) { return (*all)[item.number].kind; }), kKinds},
      {"detail", text, one([all](Item item) { return (*all)[item.number].detail; })},
      {"other", file, one([all](Item item) { return (*all)[item.number].other; })}};
  source.place = [all](Item item) -> std::function<Range(const Document&)> {
    const Listed& problem = (*all)[item.number];
    if (problem.range) return at(*problem.range);
    return problem.kind == "broken_link" ? at_link(problem.detail) : opening_of;
  };
  return source;
}

}  // namespace

ItemSource source_of(const VaultQuery& query, const Notes& notes) {
  const std::string& name = query.source.text;
  if (name == "notes") return note_items(notes);
  ItemSource source = name == "tasks"        ? task_items(notes)
                      : name == "properties" ? property_items(notes)
                      : name == "links"      ? link_items(notes)
                      : name == "rows"       ? table_rows(query, notes)
                                             : problem_items(query, notes);
  for (Field& field : notes.fields()) {
    const bool is_place = field.name == "note" || field.name == "path" || field.name == "folder";
    const bool is_about = field.name == "tags" || field.name == "people";
    if (field.name == "note" || (name != "rows" && (is_place || (is_about && name != "tasks")))) {
      source.fields.push_back(std::move(field));
    }
  }
  return source;
}

}  // namespace ibid::queries
