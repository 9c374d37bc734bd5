#include "retrieval/span.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/format.h"

namespace ibid {

std::string Span::trail() const {
  std::string text = note->document.title;
  for (const std::string& heading : context().headings) (text += " > ") += heading;
  return text;
}

Span span_at(std::string vault, std::shared_ptr<const Note> note, Range range) {
  const std::vector<Passage>& passages = note->document.passages;
  const auto after = std::ranges::upper_bound(passages.begin() + 1, passages.end(), range.start, {},
                                              [](const Passage& next) { return next.range.start; });
  const auto passage = static_cast<std::uint32_t>(after - passages.begin() - 1);
  return {std::move(vault), std::move(note), passage, range};
}

Json to_json(const Span& span, const char* source_key) {
  Json json = {{"path", span.note->path},   {"title", span.note->document.title},
               {"start", span.range.start}, {"end", span.range.end},
               {"line", span.line()},       {source_key, span.source()},
               {"plain", span.readable()},  {"headings", span.context().headings},
               {"vault", span.vault},       {"hash", span.note->hash}};
  if (span.context().date) json["date"] = formatted("{}", *span.context().date);
  return json;
}

}  // namespace ibid
