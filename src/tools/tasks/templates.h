#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "document/conventions.h"
#include "store/settings.h"

// Notes that start from a template. `root` is the vault's.
namespace ibid {

// The paths in the folders that the vault's settings name, or else in one called Templates. None is
// ignored or hidden.
std::vector<std::string> template_paths(const Path& root);

// {{title}}, {{date}} and {{time}} are filled in, the last two also with a format, as in
// {{date:dddd}}, and so are Templater's tp.file.title and tp.date.now("FORMAT"). No code is run.
std::string from_template(const Path& root, const std::string& path, std::string_view title,
                          std::chrono::local_seconds time);

struct DailyNote {
  std::string path;
  std::string first_text;  // What it starts with if it has yet to be made.
  std::string template_path;
};

// By the folder, format and template of the settings, or else of the vault's other programs. A
// template that is missing or ignored counts as empty.
DailyNote daily_note(const Path& root, Date day, const Settings& settings);

}  // namespace ibid
