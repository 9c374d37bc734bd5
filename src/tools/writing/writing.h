#pragma once

#include "edits/text_edits.h"
#include "tools/tool.h"

// What the tools that write inside notes share.
namespace ibid {

std::vector<Tool> section_tools();
std::vector<Tool> property_tools();
std::vector<Tool> tag_tools();
Tool setting_tool();

// The note that the argument "path" names.
std::shared_ptr<const Note> note_to_edit(ToolContext& context, const Arguments& arguments);

Conventions conventions_of(ToolContext& context);

// On one line, and short enough for a card's title.
std::string brief(std::string_view text);

}  // namespace ibid
