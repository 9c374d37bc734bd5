#include "document/document.h"

#include "base/error.h"
#include "base/text.h"
#include "document/bytes.h"
#include "document/extract.h"
#include "document/passages.h"
#include "document/properties.h"
#include "document/readable.h"
#include "document/readers.h"
#include "document/scanning.h"

namespace ibid {
namespace {

std::string title_of_file(const Document& document) {
  const std::string_view name = file_name(document.path);
  if (document.format == Format::code) return std::string(name);
  // Logseq writes the page "a/b?" as "a___b%3F".
  std::string title(without_extension(name));
  for (std::size_t at = title.find("___", 1); at != std::string::npos; at = title.find("___", at)) {
    title.replace(at, 3, "/");
  }
  return percent_decoded(title);
}

// The first-level heading that opens the text, if one does.
const Block* leading_heading(const Document& document) {
  for (const Block& block : document.blocks) {
    if (document.format == Format::html) {
      // Banners come before a page's heading, and its title often has the site's name added.
      if (block.level != 1) continue;
      if (document.title.empty() || document.title.starts_with(heading_text(document, block))) {
        return &block;
      }
    } else if (document.format == Format::pdf) {
      // So does a letterhead.
      if (block.level == 1) return &block;
    } else if (block.kind != BlockKind::property && block.kind != BlockKind::hidden) {
      return block.level == 1 ? &block : nullptr;
    }
  }
  return nullptr;
}

// Returns the heading that says the title, if one does.
const Block* settle_title(Document& document) {
  constexpr std::size_t kLongestTitle = 500;
  document.title = collapse_spaces(clip(trim(document.title), kLongestTitle));
  const Block* heading = leading_heading(document);
  const std::string text = heading != nullptr ? heading_text(document, *heading) : "";
  if (document.title.empty()) document.title = text;
  document.title_from_name = document.title.empty();
  if (document.title_from_name) document.title = title_of_file(document);
  return document.format == Format::html || fold(document.title) == fold(text) ? heading : nullptr;
}

std::optional<Date> date_in(std::string_view name) {
  if (const auto found = find_date(name)) return found->date;
  // A Zettelkasten's "202603031200 Title".
  const std::string_view digits = name.substr(0, name.find_first_not_of("0123456789"));
  const bool stamp = digits.size() == 8 || digits.size() == 12 || digits.size() == 14;
  if (!stamp || (!digits.starts_with("19") && !digits.starts_with("20"))) return std::nullopt;
  return parse_date(digits.substr(0, 8), "YYYYMMDD");
}

std::optional<Date> date_of(const Document& document, const Conventions& conventions) {
  return conventions.day_of(document.path)
      .or_else([&] { return date_property(document, "date"); })
      .or_else([&] { return date_in(file_name(document.path)); })
      .or_else(
          [&] { return date_property(document, "created created_at created-at date-created"); })
      .or_else([&] { return date_property(document, "published"); })
      .or_else([&] { return date_in(document.title); });
}

}  // namespace

Document read_document(std::string_view path, std::string bytes, const Conventions& conventions) {
  constexpr std::uint64_t kLargestFile = 256'000'000;
  if (bytes.size() > kLargestFile)
    fail(Fault::limit, "it is larger than {}", size_text(kLargestFile));
  Document document{.path = std::string(path), .format = format_of(path).value_or(Format::text)};
  if (is_extracted(path)) {
    unpack_extract(bytes, document);
  } else {
    decode(std::move(bytes), document);
  }
  document.encoded_data = find_encoded_data(document.text);
  switch (document.format) {
    case Format::markdown:
      read_markdown(document);
      break;
    case Format::pdf:
    case Format::docx:
      read_markdown(document);
      // Nothing in such a file can be ticked off.
      document.tasks.clear();
      break;
    case Format::html:
      read_html(document);
      break;
    case Format::csv:
      read_csv(document);
      break;
    case Format::org:
      read_org(document);
      break;
    case Format::canvas:
      read_canvas(document);
      break;
    case Format::text:
      read_plain_text(document);
      break;
    case Format::code:
      read_code(document);
      break;
  }
  const Block* title = settle_title(document);
  if (!document.date) document.date = date_of(document, conventions);
  cut_passages(document, title);
  return document;
}

std::uint32_t line_at(const Document& document, std::uint32_t offset) {
  const std::string_view before = document.slice({0, offset});
  auto line = 1 + std::ranges::count(before, '\n');
  for (std::size_t at = before.find('\r'); at != std::string_view::npos;
       at = before.find('\r', at + 1)) {
    if (document.text[at + 1] != '\n') ++line;
  }
  return line;
}

}  // namespace ibid
