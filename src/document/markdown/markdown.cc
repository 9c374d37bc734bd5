#include "base/text.h"
#include "document/html/html_syntax.h"
#include "document/markdown/front_matter.h"
#include "document/markdown/markdown_blocks.h"
#include "document/markdown/markdown_inlines.h"
#include "document/markdown/markdown_lines.h"
#include "document/markdown/tasks.h"
#include "document/properties.h"
#include "document/readers.h"

namespace ibid {
namespace {

using Mode = InlineScanner::Mode;

constexpr auto kStart = [](const auto& thing) { return thing.range.start; };

template <typename Thing>
void put_in_order(std::vector<Thing>& things) {
  if (!std::ranges::is_sorted(things, {}, kStart)) std::ranges::stable_sort(things, {}, kStart);
}

// A hidden block may define a link's label, or be Logseq's name for the block above it.
void read_hidden(Document& document, const Block& block, InlineScanner& inlines) {
  const std::string_view text = document.slice(block.content);
  if (const auto definition = link_definition(text)) {
    inlines.define(definition->label);
    if (definition->address.size() < 2 || definition->address.starts_with("data:")) return;
    Link link = link_to(document, range_of(document, definition->address));
    link.label = definition->label;
    link.range = block.content;
    document.links.push_back(std::move(link));
  } else if (const auto field = field_in(text); field && field->name == "id") {
    document.anchors.push_back({std::string(trim(field->value)), block.content});
  }
}

void read_blocks(Document& document, std::span<const Block> blocks, InlineScanner& inlines) {
  // Logseq keeps a page's properties in its first block, which may be a bullet.
  bool first_block = true;
  for (const Block& block : blocks) {
    const bool field_line = block.kind == BlockKind::property;
    if (!field_line || (block.starts_item && &block != blocks.data())) first_block = false;
    if (field_line) {
      const Field field = *field_in(document.slice(block.content));
      const Range value = range_of(document, trim(field.value));
      document.properties.push_back({.name = std::string(field.name),
                                     .range = block.content,
                                     .value = value,
                                     .of_note = first_block || block.lists == 0});
      inlines.scan(value, names_tags(field.name) ? Mode::value : Mode::prose, block.lists > 0);
    } else if (block.kind != BlockKind::code && block.kind != BlockKind::hidden) {
      inlines.scan(block.content, block.kind == BlockKind::html ? Mode::html : Mode::prose,
                   block.lists > 0);
    }
  }
}

// Such as a comment or a `</div>` that stands alone.
void hide_empty_blocks(Document& document) {
  for (Block& block : document.blocks) {
    if (block.kind != BlockKind::html && block.kind != BlockKind::paragraph) continue;
    const std::string_view text = document.slice(block.content);
    if (!text.starts_with('<') && !text.starts_with("%%") && !text.starts_with('^')) continue;
    if (readable_text(document, block.content).empty()) block.kind = BlockKind::hidden;
  }
}

}  // namespace

void read_markdown(Document& document) {
  const Range body = read_front_matter(document);
  document.drawing =
      ascii_lower(document.path).ends_with(".excalidraw.md") ||
      std::ranges::contains(document.properties, "excalidraw-plugin", &Property::name);
  if (document.drawing) {
    document.blocks.clear();
    return;
  }
  const std::size_t keys = document.blocks.size();
  scan_blocks(document, body);
  const std::span<const Block> blocks = std::span(document.blocks).subspan(keys);

  InlineScanner inlines(document);
  for (std::size_t key = 0; key < keys; ++key) {
    inlines.scan(document.properties[key].value, Mode::value);
  }
  for (const Block& block : blocks) {
    if (block.kind == BlockKind::hidden) read_hidden(document, block, inlines);
  }
  read_blocks(document, blocks, inlines);

  put_in_order(document.links);
  put_in_order(document.anchors);
  settle_markup(document);
  hide_empty_blocks(document);
  interpret_properties(document);
  put_in_order(document.tags);
  put_in_order(document.people);
  read_tasks(document);
}

}  // namespace ibid
