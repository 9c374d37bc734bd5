#include "grounding/answer.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "base/format.h"
#include "base/text.h"
#include "grounding/markers.h"
#include "grounding/web_source.h"

namespace ibid {
namespace {

// A note's own "[2]" or "[!]" would read as one of the answer's markers.
std::string without_markers(std::string_view text) {
  return replace_markers(text, [](int number) { return formatted("({})", number); }, "(!)");
}

// A quote may hold only part of a block of code, so it gets fences of its own.
std::string code_quote(const Document& document, Range quote, const Block& block) {
  const Range before{quote.start, std::max(quote.start, block.range.start)};
  const std::string_view code = document.slice(
      {std::max(quote.start, block.content.start), std::min(quote.end, block.content.end)});
  std::string fence = "```";
  while (code.contains(fence)) fence += fence;
  std::string lead = without_markers(trim(readable_text(document, before)));
  if (!lead.empty()) lead += '\n';
  return formatted("{0}{1}\n{2}\n{1}\n", lead, fence, code);
}

std::string quote_text(const Span& quote) {
  const Document& document = quote.note->document;
  const auto blocks = overlapping(document.blocks, quote.range);
  if (!blocks.empty() && blocks.back().kind == BlockKind::code) {
    return code_quote(document, quote.range, blocks.back());
  }
  std::string text(trim(quote.readable()));
  if (blocks.size() > 1 && !quote.context().front_matter) return without_markers(text) + ' ';
  if (quote.context().front_matter) text = formatted("{}, {}", document.title, text);
  if (const auto header = table_header_at(document, quote.range.start);
      header && header->start != quote.range.start) {
    return without_markers(formatted("{}\n{} ", trim(readable_text(document, *header)), text));
  }
  return without_markers(collapse_spaces(text)) + ' ';
}

std::string list_item(const Span& quote, int number) {
  const std::string& title = quote.note->document.title;
  const std::string lead = formatted("- **{}**", without_markers(collapse_spaces(title)));
  const std::string text = quote.context().front_matter
                               ? without_markers(collapse_spaces(quote.readable())) + ' '
                               : quote_text(quote);
  if (trim(text).empty() || trim(text) == title) return formatted("{} [{}]", lead, number);
  if (!text.contains('\n') && !text.starts_with("- ")) {
    return formatted("{}: {}[{}]", lead, text, number);
  }
  std::string nested = formatted("{} [{}]", lead, number);
  for (const std::string_view line : split(trim(text), '\n')) (nested += "\n  ") += line;
  return nested;
}

}  // namespace

std::string_view name_of(AnswerStatus status) {
  constexpr std::array<std::string_view, 6> kNames = {"grounded",   "check_citations",
                                                      "unverified", "not_from_notes",
                                                      "no_match",   "sources_disagree"};
  return kNames.at(std::to_underlying(status));
}

Answer quoted_answer(std::span<const Span> quotes, bool as_list) {
  Answer answer{.status = AnswerStatus::grounded};
  for (const Span& quote : quotes) {
    const int number = static_cast<int>(answer.sources.size()) + 1;
    if (number > 1) answer.text += as_list ? "\n" : "\n\n";
    answer.text +=
        as_list ? list_item(quote, number) : formatted("{}[{}]", quote_text(quote), number);
    answer.sources.push_back({number, quote, true});
  }
  return answer;
}

Json to_json(const Answer& answer) {
  Json json = {{"answer", answer.text},
               {"status", name_of(answer.status)},
               {"citations", Json::array()},
               {"also_read", Json::array()},
               {"cautions", answer.cautions}};
  for (const Source& source : answer.sources) {
    Json& entry =
        json[source.cited ? "citations" : "also_read"].emplace_back(Json{{"n", source.number}});
    entry.update(to_json(source.span, "quote"));
    if (is_from_web(source.span)) entry["url"] = source.span.note->path;
  }
  if (!answer.model.empty()) json["model"] = answer.model;
  return json;
}

}  // namespace ibid
