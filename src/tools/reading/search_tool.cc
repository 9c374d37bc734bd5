#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "tools/reading/reach.h"
#include "tools/reading/reading.h"

namespace ibid {
namespace {

constexpr std::int64_t kUsualHits = 6;
constexpr std::int64_t kMostHits = 30;
constexpr std::uint32_t kLongestSnippet = 500;
constexpr std::size_t kLabelBytes = 24;

Outcome search_vault(ToolContext& context, const Arguments& arguments) {
  VaultAccess::Search search{.text = collapse_spaces(arguments.text("query"))};
  if (search.text.empty()) fail(Fault::usage, "the query is empty; list_notes lists notes");
  search.limit = std::clamp<std::int64_t>(arguments.number("limit", kUsualHits), 1, kMostHits);
  std::string where;
  if (arguments.has("folder") || arguments.has("tag")) {
    const NotesInReach reach = reach_of(context, arguments);
    search.folder = reach.folder;
    if (reach.filtered) search.within = NoteSet{reach.snapshot, reach.notes.notes()};
    where = reach.words;
  }
  VaultAccess::Found found = context.vault.search(search, context.stop);

  Outcome outcome{formatted("Search for \"{}\"{}", clip(search.text, 100), where)};
  std::vector<std::string> lines = std::move(found.remarks);
  if (found.hits.empty()) {
    lines.push_back(formatted("No note{} matches. Try other words.", where));
  } else if (!where.empty()) {
    lines.push_back(formatted("Only notes{}.", where));
  }
  if (!found.connections.empty()) lines.push_back("Connections: " + join(found.connections, " "));
  outcome.text = join(lines, "\n");
  std::size_t used = outcome.text.size();
  for (Span& hit : found.hits) {
    if (hit.range.start < shown_part(hit.note->document).start) continue;
    hit.range.end = hit.range.start + clip(hit.source(), kLongestSnippet).size();
    used += hit.range.size() + hit.note->path.size() + kLabelBytes;
    if (used > context.room && !outcome.excerpts.empty()) break;
    outcome.excerpts.push_back(std::move(hit));
  }
  return outcome;
}

}  // namespace

Tool search_vault_tool() {
  return {.name = "search_vault",
          .description = "Search the notes. Gives each note's best sentences.",
          .parameters = {{"query", "Words or a question; may name #tags, people and dates", true},
                         kFolder,
                         kTag,
                         {.name = "limit", .type = Parameter::Type::number}},
          .run = search_vault,
          .everyday = true};
}

}  // namespace ibid
