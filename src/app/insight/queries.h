#pragma once

#include <map>

#include "app/insight/insight_turn.h"
#include "tools/insight/query_tool.h"

namespace ibid {

// Nothing unless the message is a query, or a question that one answers exactly. Runs no model.
std::optional<Answer> answer_by_query(const InsightTurn& turn);

// Each of these is one change set by the user, whose id it returns; 0 if it is so already.

// At the end of a Markdown note or an HTML page. Throws QueryError if the query cannot run.
std::int64_t keep_query_in(VaultAccess& vault, std::string_view path, std::string_view query);
// The title may be empty. With none, it is unpinned.
std::int64_t pin_query(VaultAccess& vault, std::string_view query,
                       std::optional<std::string> title);

struct ListedTask {
  std::string path;
  std::string hash;
  std::uint32_t start = 0;
  std::string plain;  // Finds it again in a note that has changed since.
};
// Throws Fault::conflict if the note no longer has that one task.
std::int64_t tick_task(VaultAccess& vault, const ListedTask& task, bool done);

// Each with its title.
std::map<std::string, std::string> pinned_queries(VaultAccess& vault);

}  // namespace ibid
