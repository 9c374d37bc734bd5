#pragma once

#include <optional>
#include <string_view>

#include "document/scanning.h"

// What one line of Markdown can be. Each function takes the line from its first character that is
// neither indentation nor the marker of a quote or list around it, and results point into it.
namespace ibid {

Offset run_length(std::string_view text);

bool is_rule(std::string_view line);
// 1 for `===`, 2 for `---`, else 0.
int underline_level(std::string_view line);
// Of `-`, `12.` and the like; 0 if the line starts no item.
Offset list_marker_length(std::string_view line);
// 0 if the line opens no code.
Offset fence_length(std::string_view line);

struct HashHeading {
  int level = 0;
  std::string_view text;
};
std::optional<HashHeading> hash_heading(std::string_view line);

// Whether the line is the `|---|---|` below this header.
bool is_table_delimiter(std::string_view line, std::string_view header);

// `[label]: address "title"`
struct LinkDefinition {
  std::string_view label;
  std::string_view address;
};
std::optional<LinkDefinition> link_definition(std::string_view line);

// `name:: value`. The value runs to the end of the text, untrimmed.
struct Field {
  std::string_view name;
  std::string_view value;
};
std::optional<Field> field_in(std::string_view text);

// Whether Logseq wrote the field for its own use.
bool is_bookkeeping(const Field& field);
bool is_uuid(std::string_view text);

}  // namespace ibid
