#include "index/embedding_input.h"

#include "base/hash.h"
#include "base/text.h"

namespace ibid {
namespace {

std::string_view own_title(const Document& document) {
  return document.title_from_name ? std::string_view() : document.title;
}

// The rows of a CSV file mean little without the names of their columns. The start is enough.
std::optional<Range> header_above(const Document& document, const Passage& passage) {
  constexpr std::size_t kLongestHeader = 300;
  if (document.format != Format::csv) return std::nullopt;
  auto header = table_header_at(document, passage.range.start);
  if (header) header->end = header->start + clip(document.slice(*header), kLongestHeader).size();
  return header;
}

}  // namespace

std::string embedding_input(const Document& document, const Passage& passage) {
  const std::string text = readable_text(document, passage.range);
  std::string input;
  const auto add_context = [&](std::string_view line) {
    // The passage that opens a section holds its heading already.
    if (!clip(text, input.size() + line.size() + 16).contains(line)) (input += line) += '\n';
  };
  add_context(own_title(document));
  for (const std::string& heading : passage.headings) add_context(heading);
  if (const auto header = header_above(document, passage)) {
    (input += readable_text(document, *header)) += '\n';
  }
  return input + text;
}

std::uint64_t vector_key(const Document& document, const Passage& passage) {
  const std::string_view text = trim(document.slice(passage.range));
  if (text.empty()) return 0;
  std::uint64_t key = hash64(own_title(document), kReaderVersion);
  for (const std::string& heading : passage.headings) key = hash64(heading, key);
  if (const auto header = header_above(document, passage)) {
    key = hash64(document.slice(*header), key);
  }
  return std::max<std::uint64_t>(hash64(text, key), 1);
}

}  // namespace ibid
