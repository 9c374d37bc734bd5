#include "retrieval/whole_credentials.h"

#include "base/credentials.h"

namespace ibid {

bool keep_credentials_whole(std::vector<Span>& excerpts) {
  bool has_all = true;
  std::vector<Span> kept;
  for (Span& excerpt : excerpts) {
    const std::string_view text = excerpt.note->document.text;
    const std::string_view part = without_cut_credentials(text, excerpt.source());
    const auto start = static_cast<std::uint32_t>(part.data() - text.data());
    const Range range{start, start + static_cast<std::uint32_t>(part.size())};
    if (range.start == excerpt.range.start && range.end == excerpt.range.end) {
      kept.push_back(std::move(excerpt));
      continue;
    }
    has_all = has_all && range.start <= excerpt.range.start && range.end >= excerpt.range.end;
    const bool is_told = !kept.empty() && kept.back().note == excerpt.note &&
                         kept.back().range.start <= range.start &&
                         kept.back().range.end >= range.end;
    if (!part.empty() && !is_told) kept.push_back(span_at(excerpt.vault, excerpt.note, range));
  }
  excerpts = std::move(kept);
  return has_all;
}

}  // namespace ibid
