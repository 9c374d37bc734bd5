#include "app/vaults/daily_note.h"

#include "base/error.h"
#include "base/text.h"
#include "document/dates/moment.h"
#include "document/scanning.h"
#include "vault/change_set.h"
#include "vault/paths.h"

namespace ibid {
namespace {

std::string template_text(const Path& root, const std::string& path) {
  constexpr std::uint64_t kLargestTemplate = 1'000'000;
  if (path.empty()) return "";
  try {
    return read_document("template.txt", read_file(checked_path(root, path), kLargestTemplate), {})
        .text;
  } catch (const Error& error) {
    if (error.fault() != Fault::not_found && error.fault() != Fault::usage) throw;
    return "";
  }
}

std::string filled_in(std::string_view text, std::string_view title,
                      std::chrono::local_seconds now) {
  std::string result;
  for (std::size_t close = 0; (close = text.find("}}")) != std::string_view::npos;) {
    const std::size_t open = text.rfind("{{", close);
    const std::string_view inside =
        open == std::string_view::npos ? "" : text.substr(open + 2, close - open - 2);
    const std::size_t colon = inside.find(':');
    const std::string name = ascii_lower(trim(inside.substr(0, colon)));
    if (is_one_of(name, "title date time")) {
      const std::string_view usual = name == "date" ? "YYYY-MM-DD" : "HH:mm";
      result += text.substr(0, open);
      result += name == "title" ? std::string(title)
                                : format_moment(now, colon == std::string_view::npos
                                                         ? usual
                                                         : trim(inside.substr(colon + 1)));
    } else {
      result += text.substr(0, close + 2);
    }
    text.remove_prefix(close + 2);
  }
  return result.append(text);
}

}  // namespace

DailyNote todays_note(const Path& root) {
  const DailyNotes daily = read_conventions(root).daily;
  const auto now = local_now();
  const std::string name = format_moment(now, daily.format);
  const std::string path = Path(daily.folder) / (name + ".md");
  checked_path(root, path);
  return {existing_spelling(root, path),
          filled_in(template_text(root, daily.template_path), file_name(name), now)};
}

}  // namespace ibid
