#pragma once

#include "document/document.h"

namespace ibid {

// Adds the tasks of a Markdown document whose blocks and markup are complete.
void read_tasks(Document& document);

}  // namespace ibid
