#include "retrieval/span.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/format.h"
#include "base/text.h"

namespace ibid {

std::string Span::trail() const {
  std::string text = note->document.title;
  for (const std::string& heading : context().headings) (text += " > ") += heading;
  return text;
}

std::optional<std::uint32_t> Span::page() const {
  const std::vector<std::uint32_t>& starts = note->document.page_starts;
  if (starts.empty()) return std::nullopt;
  return static_cast<std::uint32_t>(std::ranges::upper_bound(starts, range.start) - starts.begin());
}

Span span_at(std::string vault, std::shared_ptr<const Note> note, Range range) {
  const std::vector<Passage>& passages = note->document.passages;
  const auto after = std::ranges::upper_bound(passages.begin() + 1, passages.end(), range.start, {},
                                              [](const Passage& next) { return next.range.start; });
  const auto passage = static_cast<std::uint32_t>(after - passages.begin() - 1);
  return {std::move(vault), std::move(note), passage, range};
}

std::string source_text(const Span& excerpt) {
  const Document& document = excerpt.note->document;
  std::string text = excerpt.trail();
  if (const auto date = excerpt.context().date) text += formatted(" ({})", *date);
  if (const auto header = table_header_at(document, excerpt.range.start);
      header && header->start < excerpt.range.start) {
    (text += '\n') += trim(readable_text(document, *header));
  }
  return (text += '\n') += trim(excerpt.readable());
}

Json to_json(const Span& span, const char* source_key) {
  Json json = {{"path", span.note->path},   {"title", span.note->document.title},
               {"start", span.range.start}, {"end", span.range.end},
               {"line", span.line()},       {source_key, span.source()},
               {"plain", span.readable()},  {"headings", span.context().headings},
               {"vault", span.vault},       {"hash", span.note->hash}};
  if (span.context().date) json["date"] = formatted("{}", *span.context().date);
  if (const auto page = span.page()) json["page"] = *page;
  if (!span.note->turn.empty()) {
    json["earlier"] = {{"conversation", span.note->conversation}, {"turn", span.note->turn}};
  }
  return json;
}

}  // namespace ibid
