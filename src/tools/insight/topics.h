#pragma once

#include "tools/tool.h"

namespace ibid {

Tool list_topics_tool();

}  // namespace ibid
