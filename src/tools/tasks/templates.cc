#include "tools/tasks/templates.h"

#include <set>

#include "base/error.h"
#include "base/text.h"
#include "document/dates/moment.h"
#include "document/extract.h"
#include "document/scanning.h"
#include "edits/html_tree.h"
#include "store/preferences.h"
#include "vault/change_set.h"
#include "vault/paths.h"

namespace ibid {
namespace {

using namespace std::chrono;

constexpr std::uint64_t kLargestTemplate = 1'000'000;
constexpr std::size_t kMostTemplates = 1000;

std::optional<std::string> core_value(std::string_view inside, std::string_view title,
                                      local_seconds time) {
  const std::size_t colon = inside.find(':');
  const std::string name = ascii_lower(trim(inside.substr(0, colon)));
  if (name == "title") return std::string(title);
  if (name.empty() || !is_one_of(name, "date time yesterday tomorrow")) return std::nullopt;
  const std::string_view usual = name == "time" ? "HH:mm" : "YYYY-MM-DD";
  return format_moment(time + days(name == "tomorrow"    ? 1
                                   : name == "yesterday" ? -1
                                                         : 0),
                       colon == std::string_view::npos ? usual : trim(inside.substr(colon + 1)));
}

std::optional<std::string> templater_value(std::string_view inside, std::string_view title,
                                           local_seconds time) {
  constexpr std::string_view kNow = "tp.date.now(";
  inside = trim(inside);
  if (inside == "tp.file.title") return std::string(title);
  if (!inside.starts_with(kNow) || !inside.ends_with(')')) return std::nullopt;
  const std::string_view format = inside.substr(kNow.size(), inside.size() - kNow.size() - 1);
  if (format.empty()) return format_moment(time, "YYYY-MM-DD");
  const bool is_one_text =
      (format[0] == '"' || format[0] == '\'') && format.find(format[0], 1) == format.size() - 1;
  if (!is_one_text) return std::nullopt;
  return format_moment(time, format.substr(1, format.size() - 2));
}

// Each place between the two marks that `value_of` knows.
template <typename ValueOf>
std::string filled_in(std::string_view text, std::string_view opening, std::string_view closing,
                      const ValueOf& value_of) {
  std::string result;
  for (std::size_t close = 0; (close = text.find(closing)) != std::string_view::npos;) {
    const std::size_t open = text.substr(0, close).rfind(opening);
    const auto value = open == std::string_view::npos
                           ? std::nullopt
                           : value_of(text.substr(open + 2, close - open - 2));
    result += text.substr(0, value ? open : close + 2);
    result += value.value_or("");
    text.remove_prefix(close + 2);
  }
  return result.append(text);
}

bool is_usable(const Path& root, const std::string& path) {
  std::error_code missing;
  try {
    return format_of(path) && !is_extracted(path) &&
           is_regular_file(checked_path(root, path), missing);
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

std::vector<std::string> template_paths(const Path& root) {
  std::vector<std::string> places = read_conventions(root).templates;
  places.push_back(existing_spelling(root, "Templates"));
  std::set<std::string> paths;
  for (const std::string& place : places) {
    if (is_usable(root, place)) paths.insert(place);
    std::error_code failed;
    try {
      checked_path(root, place);
    } catch (const Error&) {
      continue;
    }
    for (std::filesystem::recursive_directory_iterator file(root / place, failed), end;
         !failed && file != end && paths.size() < kMostTemplates; file.increment(failed)) {
      std::string path = file->path().lexically_relative(root);
      if (is_usable(root, path)) paths.insert(std::move(path));
    }
  }
  return {paths.begin(), paths.end()};
}

std::string from_template(const Path& root, const std::string& path, std::string_view title,
                          local_seconds time) {
  const std::string text =
      read_document("template.txt", read_file(checked_path(root, path), kLargestTemplate), {}).text;
  const std::string name =
      format_of(path) == Format::html ? html_escaped(title) : std::string(title);
  const std::string core = filled_in(
      text, "{{", "}}", [&](std::string_view inside) { return core_value(inside, name, time); });
  return filled_in(core, "<%", "%>",
                   [&](std::string_view inside) { return templater_value(inside, name, time); });
}

DailyNote daily_note(const Path& root, Date day, const Settings& settings) {
  DailyNotes daily = read_conventions(root).daily;
  for (const auto& [setting, value] : {std::pair(&setting::kDailyFolder, &daily.folder),
                                       std::pair(&setting::kDailyFormat, &daily.format),
                                       std::pair(&setting::kDailyTemplate, &daily.template_path)}) {
    if (std::string chosen = settings.text(*setting); !chosen.empty()) *value = std::move(chosen);
  }
  if (!daily.template_path.empty() && !format_of(daily.template_path)) daily.template_path += ".md";
  const local_seconds now = local_now();
  const local_seconds time = local_days(day) + (now - floor<days>(now));
  const std::string name = format_moment(time, daily.format);
  const std::string path = Path(daily.folder) / (name + ".md");
  checked_path(root, path);
  if (!is_usable(root, daily.template_path)) return {existing_spelling(root, path)};
  return {existing_spelling(root, path),
          from_template(root, daily.template_path, file_name(name), time), daily.template_path};
}

}  // namespace ibid
