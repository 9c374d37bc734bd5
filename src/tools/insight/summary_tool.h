#pragma once

#include "tools/tool.h"

namespace ibid {

// The key sentences of a note or a folder. It asks no model: its caller is one.
Tool summarise_tool();

}  // namespace ibid
