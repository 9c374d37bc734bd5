#include "app/insight/queries.h"

#include <nlohmann/json.hpp>

#include "app/assistant/tool_access.h"
#include "base/text.h"
#include "document/markdown/markdown_text.h"
#include "edits/tasks.h"
#include "edits/text_edits.h"
#include "grounding/markers.h"
#include "retrieval/filters/facets.h"
#include "tools/files/arrangement.h"
#include "tools/tasks/places.h"

namespace ibid {
namespace {

constexpr std::size_t kRowsInAnswer = 25;
constexpr std::size_t kRowsWithCount = 5;
constexpr std::size_t kLongestLine = 400;
constexpr std::size_t kLongestTitle = 200;

// Longer than any run of backticks in the text.
std::string fence_around(std::string_view text, std::size_t least) {
  std::string fence(least, '`');
  while (text.contains(fence)) fence += '`';
  return fence;
}

// A note's own "[2]" would read as a citation.
std::string as_text(std::string_view text) {
  const auto in_brackets = [](int number) { return formatted("({})", number); };
  std::string markdown =
      markdown_text(replace_markers(clip(text, kLongestLine), in_brackets, "(!)"));
  // A task's people stay people.
  for (std::size_t at = 0; (at = markdown.find(" \\@", at)) != std::string::npos;)
    markdown.erase(++at, 1);
  return markdown;
}

// A message that is written as a query, and has a sign or a clause that no sentence would have.
bool is_typed_query(std::string_view message) try {
  const VaultQuery query = parse_query(message);
  return query.gives_totals() || query.group || query.limit || !query.order.empty() ||
         query.where_text.find_first_of("=<>#@") != std::string::npos;
} catch (const Error&) {
  return false;
}

// A row may name other notes than its own: one that links to it, or a person's.
std::vector<std::uint32_t> named_in_rows(Index& index, const QueryResult& result) {
  const Snapshot& snapshot = *result.snapshot;
  const auto roster = index.roster(snapshot);
  std::set<std::string_view> paths;
  const auto add = [&](const std::string& value) {
    const Person* person = roster->find(value);
    paths.insert(person != nullptr && person->name == value ? person->path : value);
  };
  for (const QueryRow& row : result.rows) {
    add(row.group);
    for (const QueryRow::Cell& cell : row.cells) std::ranges::for_each(cell, add);
  }
  std::vector<std::uint32_t> notes;
  for (std::uint32_t note = 0; note < snapshot.note_slots(); ++note) {
    if (snapshot.is_live(note) && paths.contains(snapshot.path(note))) notes.push_back(note);
  }
  return notes;
}

class QueryAnswer {
 public:
  explicit QueryAnswer(const InsightTurn& turn) : turn_(turn) {}

  // False if the message is not for this vault's queries.
  bool add(OpenVault& vault) {
    const OffLimits& off_limits = turn_.reach.off_limits;
    const std::shared_ptr<OpenVault> borrowed(std::shared_ptr<void>(), &vault);
    // What the rules for problems learn from one note may show in the row of another.
    const auto access = off_limits.overlaps(vault) ? tool_access(borrowed) : user_access(borrowed);
    QueriedVault asked = queried(*access, turn_.monitor);
    asked.is_closed = [&](std::string_view path) { return off_limits.covers(vault, path); };
    asked.masks_properties = true;
    auto text = query_in_words(asked, turn_.question, turn_.reach.folder);
    if (!text && turn_.reach.folder.empty() && is_typed_query(turn_.question)) {
      text = trim(turn_.question);
    }
    if (!text) return false;
    try {
      QueryResult result = run_query(asked, *text, {.most = kRowsInAnswer});
      if (result.query.count && !result.query.group && result.query.measures.empty()) {
        result = run_query(asked, result.rows.empty() ? *text : result.rows[0].members,
                           {.most = kRowsWithCount});
      }
      write(vault, result, *text);
      trace(vault, result);
    } catch (const QueryError&) {
      return false;
    }
    queries_.push_back({{"query", *text}, {"vault_id", vault.id()}});
    return true;
  }

  Answer told() && {
    const EventSink& on_event = turn_.context.on_event;
    add_detail(on_event, "queries", std::move(queries_));
    add_detail(on_event, "tool_notes", std::move(drawn_on_));
    return said_at_once(std::move(answer_), on_event);
  }

 private:
  void write(const OpenVault& vault, const QueryResult& result, const std::string& query) {
    std::string& text = answer_.text;
    if (!text.empty()) text += "\n\n";
    text += result.matches == 0
                ? formatted("**No {}** match", result.query.source.text)
                : formatted("**{}** match{}", result.counted(), result.matches == 1 ? "es" : "");
    if (turn_.reach.vaults.size() > 1) text += " in " + as_text(vault.root().filename().native());
    text += result.rows.empty() ? ".\n" : ":\n\n";
    for (const QueryRow& row : result.rows) {
      std::string line = line_of(result, row, false);
      if (!row.place) {
        text += formatted("- {}\n", as_text(line));
        continue;
      }
      const Span span = result.span_of(row);
      const std::string& title = span.note->document.title;
      const int number = static_cast<int>(answer_.sources.size()) + 1;
      answer_.sources.push_back({number, span, true});
      const bool names_note = result.query.source.text == "notes" && line.contains(title);
      if (!names_note) (line += line.empty() ? "" : " · ") += title;
      text += formatted("- {} [{}]\n", as_text(line), number);
    }
    if (result.total > result.rows.size()) {
      text += formatted("- and {} more\n", result.total - result.rows.size());
    }
    for (const std::string& remark : result.remarks) text += formatted("\n{}\n", as_text(remark));
    text += formatted("\nQuery: {0}{1}{2}{1}{0}", fence_around(query, 1),
                      query.contains('`') ? " " : "", collapse_spaces(query));
  }

  // A later turn must do without this one if a note that it counted is closed by then. Those that
  // are local-only now are always on record; of the others, the first few hundred.
  void trace(OpenVault& vault, const QueryResult& result) {
    constexpr std::size_t kMostTraced = 300;
    const OffLimits outside(turn_.app, Audience::outside);
    const bool keeps_local = outside.overlaps(vault);
    std::set<std::uint32_t> traced;
    for (const std::uint32_t note : result.notes) {
      const std::size_t most = keeps_local && outside.covers(vault, result.snapshot->path(note))
                                   ? 2 * kMostTraced
                                   : kMostTraced;
      if (traced.size() < most) traced.insert(note);
    }
    for (const QueryRow& row : result.rows) {
      if (result.matches > 0) traced.insert(row.note);
    }
    traced.insert_range(named_in_rows(vault.index(), result));
    for (const std::uint32_t note : traced) {
      drawn_on_.push_back({{"vault_id", vault.id()}, {"path", result.snapshot->path(note)}});
    }
  }

  const InsightTurn& turn_;
  Answer answer_{.status = AnswerStatus::grounded};
  Json queries_ = Json::array();
  Json drawn_on_ = Json::array();
};

std::int64_t apply_as_user(const Draft& draft, std::string action, std::string summary) {
  return apply_draft(
      draft, {.author = "user", .action = std::move(action), .summary = std::move(summary)});
}

}  // namespace

std::optional<Answer> answer_by_query(const InsightTurn& turn) {
  // With a selection or an attachment, "list the tasks" is about that.
  const auto is_pointed_at = [](const Pinned& one) { return !one.is_open || one.selection; };
  if (std::ranges::any_of(turn.reach.pinned, is_pointed_at)) return std::nullopt;
  // A query would only say the same again.
  if (turn.reach.deeper) return std::nullopt;
  QueryAnswer answer(turn);
  bool is_taken = false;
  for (OpenVault* vault : turn.reach.vaults) is_taken = answer.add(*vault) || is_taken;
  return is_taken ? std::optional(std::move(answer).told()) : std::nullopt;
}

std::int64_t keep_query_in(VaultAccess& vault, std::string_view path, std::string_view query) {
  run_query(queried(vault), query, {.most = 0});
  Draft draft(vault);
  const auto note = draft.editable(path);
  if (note->document.format != Format::markdown && note->document.format != Format::html) {
    fail(Fault::usage, "a live query goes into a Markdown note or an HTML page, which {} is not",
         note->path);
  }
  const Splice added =
      appended(note->document,
               formatted("{0}{1}\n{2}\n{0}\n", fence_around(query, 3), kQueryFence, trim(query)));
  draft.splice(*note, {&added, 1});
  return apply_as_user(draft, "keep", "Add a live query to " + note->path);
}

std::int64_t pin_query(VaultAccess& vault, std::string_view query,
                       std::optional<std::string> title) {
  if (title) {
    run_query(queried(vault), query, {.most = 0});
    title = clip(collapse_spaces(*title), kLongestTitle);
  }
  Draft draft(vault);
  std::string summary = draft_query_pin(draft, std::string(trim(query)), std::move(title));
  return draft.files().empty() ? 0 : apply_as_user(draft, "pin", std::move(summary));
}

std::int64_t tick_task(VaultAccess& vault, const ListedTask& task, bool done) {
  Draft draft(vault);
  const auto note = draft.editable(task.path);
  const Document& document = note->document;
  const auto is_it = [&](const Task& one) {
    return note->hash == task.hash ? one.range.start == task.start
                                   : readable_text(document, one.range) == task.plain;
  };
  if (std::ranges::count_if(document.tasks, is_it) != 1) {
    fail(Fault::conflict, "that task has changed in {}; try again", note->path);
  }
  const auto found = std::ranges::find_if(document.tasks, is_it);
  if ((found->state == Task::State::done) == done) return 0;
  const ChangedTask changed = task_changed(document, found - document.tasks.begin(),
                                           {.state = done ? Task::State::done : Task::State::open},
                                           TaskHabits(vault).in(document), today());
  draft.splice(*note, {&changed.splice, 1});
  return apply_as_user(draft, "update_task",
                       formatted("{} “{}”", done ? "Tick off" : "Reopen", found->text));
}

std::map<std::string, std::string> pinned_queries(VaultAccess& vault) {
  return arrangement_from(read_arrangement(vault.writable())).queries;
}

}  // namespace ibid
