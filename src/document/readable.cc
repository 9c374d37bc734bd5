#include "document/readable.h"

#include "base/text.h"
#include "document/markdown/markdown_links.h"
#include "document/scanning.h"

namespace ibid {
namespace {

// Appends characters, and outside code drops the white space that only lays out the source.
class Writer {
 public:
  Writer(const Document& document, const Block& block, std::string& text,
         std::vector<Range>* sources)
      : text_(text),
        sources_(sources),
        start_(text.size()),
        code_(block.kind == BlockKind::code),
        flowing_(document.format == Format::html || block.kind == BlockKind::html ||
                 block.kind == BlockKind::table_header || block.kind == BlockKind::table_row) {}

  void write(std::string_view source, Range range) {
    for (Offset at = range.start; at < range.end; ++at) {
      if (source[at] != '\r') {
        put(source[at], {at, at + 1});
      } else if (!source.substr(at).starts_with("\r\n")) {
        put('\n', {at, at + 1});
      }
    }
  }

  void write(const Markup& markup) {
    after_markup_ = true;
    for (const char c : markup.shown) {
      if (c != '\0') put(c, markup.range);
    }
    after_markup_ = true;
  }

  void trim_end() {
    while (text_.size() > start_ && is_space(text_.back())) {
      text_.pop_back();
      if (sources_ != nullptr) sources_->pop_back();
    }
  }

 private:
  void put(char c, Range source) {
    if (!code_ && is_space(c)) {
      if (flowing_) c = ' ';
      if (c == '\n') trim_end();
      if (text_.size() == start_ || text_.back() == '\n') return;
      if (text_.back() == ' ' && (flowing_ || after_markup_)) return;
    }
    after_markup_ = false;
    text_ += c;
    if (sources_ != nullptr) sources_->push_back(source);
  }

  std::string& text_;
  std::vector<Range>* sources_;
  std::size_t start_;
  bool code_;
  bool flowing_;
  bool after_markup_ = false;
};

// "name: one, two", or nothing for a key without a value.
void append_property(const Property& property, std::string& text) {
  for (const std::string& value : property.values) {
    text += &value == property.values.data() ? property.name + ": " : ", ";
    for (std::string_view rest = value; !rest.empty();) {
      const auto link = wiki_link(rest);
      text += link ? link->shown : rest.substr(0, 1);
      rest.remove_prefix(link ? link->whole.size() : 1);
    }
  }
}

void append_block(const Document& document, const Block& block, Range range, int outer_lists,
                  std::string& text) {
  const bool entire = range.contains(block.range);
  if (entire && document.front_matter && document.front_matter->contains(block.range) &&
      overlapping(document.encoded_data, block.range).empty()) {
    return append_property(document.properties[&block - document.blocks.data()], text);
  }
  if (block.kind == BlockKind::list_item && range.start <= block.range.start) {
    if (!text.empty() && block.lists > outer_lists)
      text.append(2 * (block.lists - outer_lists), ' ');
    if (document.format == Format::html) text += "- ";
  }
  const bool with_markers = block.kind == BlockKind::code || block.kind == BlockKind::list_item;
  render(document, block, intersection(with_markers ? block.range : block.content, range), text);
}

}  // namespace

void render(const Document& document, const Block& block, Range part, std::string& text,
            std::vector<Range>* sources) {
  Writer writer(document, block, text, sources);
  Offset at = part.start;
  for (const Markup& markup : overlapping(document.markup, part)) {
    writer.write(document.text, {at, markup.range.start});
    if (part.contains(markup.range)) writer.write(markup);
    at = markup.range.end;
  }
  writer.write(document.text, {at, part.end});
  writer.trim_end();
}

std::string heading_text(const Document& document, const Block& heading) {
  constexpr std::size_t kLongestHeading = 300;
  std::string text;
  render(document, heading, heading.content, text);
  return collapse_spaces(clip(text, kLongestHeading));
}

std::string readable_text(const Document& document, Range range) {
  std::string text;
  const auto blocks = overlapping(document.blocks, range);
  for (const Block& block : blocks) {
    if (block.kind == BlockKind::hidden) continue;
    const std::size_t before = text.size();
    if (before > 0) text += '\n';
    append_block(document, block, range, std::max<int>(blocks.front().lists, 1), text);
    if (trim(std::string_view(text).substr(before)).empty()) text.resize(before);
  }
  return text;
}

std::optional<Range> table_header_at(const Document& document, std::uint32_t offset) {
  const auto found = overlapping(document.blocks, {offset, offset + 1});
  if (found.empty() || found[0].kind != BlockKind::table_row) return std::nullopt;
  if (document.format == Format::csv) {
    // Its one header is near the top, and may be a million rows above.
    const auto first = std::ranges::find_if(document.blocks, [](const Block& block) {
      return block.kind == BlockKind::table_header || block.kind == BlockKind::table_row;
    });
    return first->kind == BlockKind::table_header ? std::optional(first->content) : std::nullopt;
  }
  for (const Block* block = found.data(); block-- != document.blocks.data();) {
    if (document.format == Format::org && block[1].starts_item) break;  // The table's first row.
    if (block->kind == BlockKind::table_header) return block->content;
    if (block->kind != BlockKind::table_row && block->kind != BlockKind::hidden) break;
  }
  return std::nullopt;
}

}  // namespace ibid
