#pragma once

#include "tools/tool.h"

// The parts of read_tools().
namespace ibid {

Tool search_vault_tool();
Tool read_note_tool();
Tool find_text_tool();
Tool outline_note_tool();
Tool list_notes_tool();
Tool list_links_tool();
Tool list_tags_tool();
Tool list_properties_tool();
Tool list_tasks_tool();
Tool read_table_tool();
Tool note_versions_tool();
Tool restore_version_tool();

}  // namespace ibid
