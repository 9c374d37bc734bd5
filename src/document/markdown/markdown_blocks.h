#pragma once

#include "document/document.h"

namespace ibid {

// Adds the blocks of `body`, and as markup the markers that repeat on their lines. This is
// CommonMark with tables, and with what Obsidian and Logseq add: `key:: value` lines, `%%`
// comments, `$$` formulas, drawers, and bullets that are indented with tabs or empty.
void scan_blocks(Document& document, Range body);

}  // namespace ibid
