#include "base/error.h"
#include "document/markdown/markdown_lines.h"
#include "document/readers.h"

namespace ibid {

void read_plain_text(Document& document) {
  bool in_paragraph = false;
  Lines lines(document.text, whole(document));
  while (const auto line = lines.next()) {
    const Range words = trimmed(document, *line);
    if (words.size() > 0) {
      if (!in_paragraph || list_marker_length(document.slice(words)) > 0) {
        document.blocks.push_back({.range = words, .content = words});
      }
      document.blocks.back().range.end = document.blocks.back().content.end = words.end;
    }
    in_paragraph = words.size() > 0;
  }
  settle_markup(document);
  add_dates(document, whole(document));
}

void read_code(Document& document) {
  constexpr std::size_t kLongestMeanLine = 5000;
  std::size_t size = document.text.size();
  for (const Markup& data : document.encoded_data) size -= data.range.size();
  if (size / (std::ranges::count_if(document.text, is_line_end) + 4) > kLongestMeanLine) {
    fail(Fault::limit, "it is minified or generated code");
  }
  const Range code{whole(document).start, trimmed(document, whole(document)).end};
  if (trimmed(document, code).size() > 0) {
    document.blocks.push_back({.kind = BlockKind::code, .range = code, .content = code});
  }
  settle_markup(document);
}

}  // namespace ibid
