#include "tools/registry.h"

#include "tools/insight/brief_tools.h"
#include "tools/insight/graph_tools.h"
#include "tools/insight/problems.h"
#include "tools/insight/query_tool.h"
#include "tools/insight/summary_tool.h"
#include "tools/insight/topics.h"
#include "tools/web/web_tool.h"
#include "tools/writing/setting_tool.h"

namespace ibid {

std::span<const Tool> built_in_tools() {
  static const std::vector<Tool> tools = [] {
    std::vector<Tool> all;
    for (const auto group :
         {read_tools, note_tools, file_tools, task_tools, memory_tools, help_tools}) {
      all.append_range(group());
    }
    all.append_range(graph_tools());
    all.push_back(list_problems_tool());
    all.push_back(list_topics_tool());
    all.push_back(query_vault_tool());
    all.append_range(brief_tools());
    all.push_back(summarise_tool());
    all.push_back(agent_program_tool());
    all.push_back(web_search_tool());
    return all;
  }();
  return tools;
}

}  // namespace ibid
