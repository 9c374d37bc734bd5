#include "grounding/saved/appending.h"

#include "base/format.h"
#include "base/text.h"
#include "document/markdown/markdown_lines.h"
#include "grounding/saved/commonmark.h"

namespace ibid {
namespace {

// The line that must follow, if any, for new text to start a block of its own. `note` ends a line.
std::string closer_of(const std::string& note) {
  const auto followed_by = [&](std::string_view closer) {
    return read_document("note.md", formatted("{}{}\nx", note, closer), {});
  };
  const auto starts_afresh = [](const Document& document) {
    return document.blocks.empty() || document.blocks.back().range.size() == 1;
  };
  const Document open = followed_by("");
  if (starts_afresh(open)) return "";
  const std::string_view first_line = open.slice(open.blocks.back().range);
  if (const Offset length = fence_length(first_line.substr(0, first_line.find_first_of("\r\n")))) {
    return std::string(first_line.substr(0, length)) + '\n';
  }
  for (const char* closer : {"-->\n", "</pre>\n", "</script>\n", "</style>\n", "</textarea>\n"}) {
    if (starts_afresh(followed_by(closer))) return closer;
  }
  return "";
}

std::string with_references(std::string_view html) {
  std::string ascii;
  for (Offset at = 0; at < html.size();) {
    const auto c = static_cast<std::uint32_t>(next_character(html, at));
    ascii += c < 0x80 ? std::string(1, static_cast<char>(c)) : formatted("&#{};", c);
  }
  return ascii;
}

}  // namespace

Splice appended_to_markdown(std::string_view note, std::string_view markdown) {
  const std::string plain = with_line_ends(note.substr(note.starts_with("\uFEFF") ? 3 : 0), "\n");
  std::string added;
  if (!plain.empty()) {
    if (!plain.ends_with('\n')) added = "\n";
    added += closer_of(plain + added);
    if (!(plain + added).ends_with("\n\n")) added += '\n';
  }
  return {note.size(), note.size(), with_line_ends(added.append(markdown), usual_line_end(note))};
}

Splice appended_to_html(std::string_view page, std::string_view markdown) {
  const std::string lower = ascii_lower(page);
  std::size_t at = lower.rfind("</body");
  if (at == std::string::npos) at = std::min(lower.rfind("</html"), page.size());
  const std::size_t indentation = page.substr(0, at).find_last_not_of(" \t") + 1;
  const bool starts_line = indentation == 0 || is_line_end(page[indentation - 1]);
  if (starts_line) at = indentation;
  std::string html = (starts_line ? "" : "\n") + html_of(markdown);
  // A page that is all ASCII may declare any encoding, or none.
  if (std::ranges::all_of(page, is_ascii)) html = with_references(html);
  return {at, at, with_line_ends(html, usual_line_end(page))};
}

}  // namespace ibid
