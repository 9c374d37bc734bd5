#include "app/turns/selection.h"

#include <cstring>
#include <ranges>

#include "base/text.h"
#include "document/readable.h"

namespace ibid {
namespace {

// Text without its white space, and for each byte the bytes that it stands for.
class Squeezed {
 public:
  void add(char c, Range source) {
    // A reader shows no bars between the cells of a table.
    if (is_space(c) || c == '|') return;
    text_ += c;
    sources_.push_back(source);
  }

  std::optional<Range> find(const Squeezed& wanted) const {
    const std::size_t size = wanted.text_.size();
    // Unlike string::find, it takes linear time on any text.
    const void* found = memmem(text_.data(), text_.size(), wanted.text_.data(), size);
    if (size == 0 || found == nullptr) return std::nullopt;
    const auto at = static_cast<std::size_t>(static_cast<const char*>(found) - text_.data());
    return Range{sources_[at].start, sources_[at + size - 1].end};
  }

 private:
  std::string text_;
  std::vector<Range> sources_;
};

Squeezed as_written(std::string_view text) {
  Squeezed squeezed;
  for (std::uint32_t at = 0; at < text.size(); ++at) squeezed.add(text[at], {at, at + 1});
  return squeezed;
}

Squeezed as_read(const Document& document) {
  Squeezed squeezed;
  for (const Block& block : document.blocks) {
    if (block.kind == BlockKind::hidden) continue;
    std::string text;
    std::vector<Range> sources;
    render(document, block, block.content, text, &sources);
    for (const auto [c, source] : std::views::zip(text, sources)) squeezed.add(c, source);
  }
  return squeezed;
}

}  // namespace

std::optional<Range> find_selection(const Document& document, std::string_view selection) {
  const Squeezed wanted = as_written(selection);
  auto range = as_read(document).find(wanted);
  if (!range) range = as_written(document.text).find(wanted);
  // Markup alone, such as a link's address, would give the model nothing to read.
  if (range && trim(readable_text(document, *range)).empty()) return std::nullopt;
  return range;
}

}  // namespace ibid
