#pragma once

#include <string>

#include "base/file.h"

namespace ibid {

struct DailyNote {
  std::string path;
  std::string first_text;  // What it starts with if it has yet to be made.
};

// By the vault's folder, format and template, on the user's own clock. In the template, {{title}},
// {{date}} and {{time}} are filled in, the last two also with a format, as in {{date:dddd}}. A
// template that is missing or ignored counts as empty.
DailyNote todays_note(const Path& root);

}  // namespace ibid
