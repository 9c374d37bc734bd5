#include "document/conventions.h"

#include <unicode/regex.h>

#include <memory>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/hash.h"
#include "base/json.h"
#include "base/text.h"
#include "document/scanning.h"

namespace ibid {
namespace {

// Empty for a file that is missing or cannot be read.
std::string settings_text(const Path& file) {
  constexpr std::uint64_t kLargestSettings = 4'000'000;
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(file, ignored)) return {};
  try {
    return read_file(file, kLargestSettings);
  } catch (const Error&) {
    return {};
  }
}

Json settings(const Path& file) {
  const std::string text = settings_text(file);
  if (text.empty()) return {};
  try {
    return parse_json(text, file.native());
  } catch (const Error&) {
    return {};
  }
}

const Json& member(const Json& object, const char* key) {
  static const Json nothing;
  const auto found = object.find(key);
  return found == object.end() ? nothing : *found;
}

std::string text_of(const Json& value) { return value.is_string() ? value.get<std::string>() : ""; }

std::string clean_path(std::string_view path) {
  path = trim(path);
  while (path.starts_with('/')) path.remove_prefix(1);
  while (path.ends_with('/')) path.remove_suffix(1);
  return std::string(path);
}

std::string path_in(const Json& object, const char* key) {
  return clean_path(text_of(member(object, key)));
}

std::string template_in(const Json& period) {
  const std::string path = path_in(period, "template");
  return path.empty() || path.ends_with(".md") ? path : path + ".md";
}

DailyNotes daily_notes_in(const Json& period) {
  DailyNotes daily{.folder = path_in(period, "folder"), .template_path = template_in(period)};
  if (std::string format = path_in(period, "format"); !format.empty()) daily.format = format;
  return daily;
}

bool starts_with_any_case(std::string_view path, std::string_view prefix) {
  return std::ranges::equal(path.substr(0, prefix.size()), prefix, {}, to_lower, to_lower);
}

bool is_within(std::string_view path, std::string_view place) {
  return starts_with_any_case(path, place) &&
         (path.size() == place.size() || path[place.size()] == '/');
}

// As in Obsidian, a filter is the start of a path or a /pattern/, in any letter case. ICU's
// patterns have the look-aheads that people write there.
void add_filter(Conventions& conventions, const std::string& filter) {
  if (filter.empty()) return;
  if (filter.size() < 3 || !filter.starts_with('/') || !filter.ends_with('/')) {
    conventions.filters.emplace_back(
        [filter](std::string_view path) { return starts_with_any_case(path, filter); });
    return;
  }
  UErrorCode compiled = U_ZERO_ERROR;
  const std::shared_ptr<const icu::RegexPattern> pattern(
      icu::RegexPattern::compile(icu::UnicodeString::fromUTF8(filter.substr(1, filter.size() - 2)),
                                 UREGEX_CASE_INSENSITIVE, compiled));
  if (U_FAILURE(compiled)) return;
  conventions.filters.emplace_back([pattern](std::string_view path) {
    constexpr int kStepLimit = 20;  // In ICU's unit, which is well under a millisecond.
    UErrorCode status = U_ZERO_ERROR;
    const icu::UnicodeString text = icu::UnicodeString::fromUTF8(path);
    const std::unique_ptr<icu::RegexMatcher> matcher(pattern->matcher(text, status));
    if (U_FAILURE(status)) return false;
    matcher->setTimeLimit(kStepLimit, status);
    return matcher->find(status) != 0;
  });
}

void read_obsidian(const Path& folder, Conventions& conventions) {
  const Json app = settings(folder / "app.json");
  conventions.attachment_folder = path_in(app, "attachmentFolderPath");
  if (member(app, "useMarkdownLinks") == true) {
    conventions.link_style = Conventions::LinkStyle::markdown;
  }
  const std::string link_path = text_of(member(app, "newLinkFormat"));
  if (link_path == "relative") conventions.link_path = Conventions::LinkPath::relative;
  if (link_path == "absolute") conventions.link_path = Conventions::LinkPath::absolute;
  for (const Json& filter : member(app, "userIgnoreFilters")) {
    add_filter(conventions, text_of(filter));
  }

  if (const Json daily = settings(folder / "daily-notes.json"); daily.is_object()) {
    conventions.daily = daily_notes_in(daily);
  }
  conventions.templates = {
      conventions.daily.template_path, path_in(settings(folder / "templates.json"), "folder"),
      path_in(settings(folder / "plugins/templater-obsidian/data.json"), "templates_folder")};
  const Json periodic = settings(folder / "plugins/periodic-notes/data.json");
  for (const Json& period : periodic) conventions.templates.push_back(template_in(period));
  if (const Json& daily = member(periodic, "daily"); member(daily, "enabled") == true) {
    conventions.daily = daily_notes_in(daily);
  }
  // A templates folder that is the whole vault would leave no notes.
  std::erase(conventions.templates, "");
}

// The string, or the vector of strings, that follows a key in EDN.
std::vector<std::string> edn_strings(std::string_view edn, std::string_view key) {
  std::vector<std::string> strings;
  bool wanted = false;
  for (std::size_t at = 0; at < edn.size();) {
    std::size_t end = at + 1;
    if (edn[at] == ';') {
      end = edn.find('\n', at);
    } else if (edn[at] == '"') {
      while (end < edn.size() && edn[end] != '"') end += edn[end] == '\\' ? 2 : 1;
      if (wanted) strings.push_back(clean_path(edn.substr(at + 1, end - at - 1)));
      ++end;
    } else if (edn[at] == ':') {
      if (wanted) break;
      end = edn.find_first_of(" \t\r\n[\"", at);
      wanted = edn.substr(at, end - at) == key;
    }
    at = end;
  }
  std::erase(strings, "");
  return strings;
}

void read_logseq(std::string_view config, Conventions& conventions) {
  conventions.logseq = true;
  conventions.attachment_folder = "assets";
  conventions.hidden_in_logseq = edn_strings(config, ":hidden");
  conventions.daily = {.folder = "journals", .format = "YYYY_MM_DD"};
  for (const std::string& folder : edn_strings(config, ":journals-directory")) {
    conventions.daily.folder = folder;
  }
  for (std::string& format : edn_strings(config, ":journal/file-name-format")) {
    std::ranges::replace(format, 'y', 'Y');
    std::ranges::replace(format, 'd', 'D');
    std::ranges::replace(format, 'E', 'd');
    conventions.daily.format = format;
  }
}

}  // namespace

std::optional<std::string_view> Conventions::excludes(std::string_view path) const {
  const auto holds = [&](std::string_view place) { return is_within(path, place); };
  if (holds(".foam/templates") || std::ranges::any_of(templates, holds)) return "template";
  if (holds("logseq/bak") || holds("logseq/version-files") || (logseq && holds("logseq"))) {
    return "Logseq's own file";
  }
  if (std::ranges::any_of(hidden_in_logseq, holds)) return "hidden in Logseq";
  if (std::ranges::any_of(filters, [&](const auto& matches) { return matches(path); })) {
    return "excluded in Obsidian";
  }
  return std::nullopt;
}

std::optional<Date> Conventions::day_of(std::string_view path) const {
  path = without_extension(path);
  const auto by_format = [&](std::string_view format) {
    // As many of the path's last parts as the format has.
    std::string_view parts = file_name(path);
    for (auto more = std::ranges::count(format, '/'); more > 0 && parts != path; --more) {
      const std::string_view before = path.substr(0, path.size() - parts.size() - 1);
      parts = path.substr(before.rfind('/') + 1);
    }
    return parse_date(parts, format);
  };
  for (const std::string_view format :
       std::initializer_list<std::string_view>{daily.format, file_name(daily.format), "YYYYMMDD",
                                               "YYYY/MM/DD", "YYYY-MM/DD", "YYYY/MM-DD"}) {
    if (const auto day = by_format(format)) return day;
  }
  const std::string_view name = file_name(path);
  const auto written = find_date(name);
  if (written && written->start == 0 && written->end == name.size()) return written->date;
  return std::nullopt;
}

std::uint64_t Conventions::fingerprint() const { return hash64(daily.format); }

Conventions read_conventions(const Path& vault_root) {
  Conventions conventions;
  std::error_code ignored;
  if (const Path config = vault_root / "logseq/config.edn"; exists(config, ignored)) {
    read_logseq(settings_text(config), conventions);
  }
  if (const Path folder = vault_root / ".obsidian"; is_directory(folder, ignored)) {
    read_obsidian(folder, conventions);
  }
  return conventions;
}

}  // namespace ibid
