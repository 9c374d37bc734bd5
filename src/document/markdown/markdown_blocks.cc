#include "document/markdown/markdown_blocks.h"

#include "base/text.h"
#include "document/html/html_syntax.h"
#include "document/markdown/markdown_lines.h"

namespace ibid {
namespace {

constexpr std::size_t kDeepestNesting = 64;  // Deeper markers are text.
constexpr int kCodeIndent = 4;

// A block that runs from a line that starts with `open` to one that holds `close`.
struct Enclosure {
  std::string_view open;
  std::string_view close;
  BlockKind kind;
};

// These are plain text unless they are closed, so that a stray `%%` hides nothing.
constexpr std::array kEnclosures = {
    Enclosure{"%%", "%%", BlockKind::hidden},
    Enclosure{"$$", "$$", BlockKind::code},
    Enclosure{":LOGBOOK:", ":END:", BlockKind::hidden},
    Enclosure{"#+BEGIN_SRC", "#+END_SRC", BlockKind::code},
    Enclosure{"#+BEGIN_QUERY", "#+END_QUERY", BlockKind::code},
};

constexpr std::array kHtmlEnclosures = {
    Enclosure{"<!--", "-->", BlockKind::html},
    Enclosure{"<![CDATA[", "]]>", BlockKind::html},
    Enclosure{"<?", "?>", BlockKind::html},
    Enclosure{"<!DOCTYPE", ">", BlockKind::hidden},
    Enclosure{"script", "</script>", BlockKind::hidden},
    Enclosure{"style", "</style>", BlockKind::hidden},
    Enclosure{"pre", "</pre>", BlockKind::html},
    Enclosure{"textarea", "</textarea>", BlockKind::html},
};

class BlockScanner {
 public:
  explicit BlockScanner(Document& document) : document_(document), text_(document.text) {
    for (const Enclosure& enclosure : kEnclosures) closers_.emplace_back(text_, enclosure.close);
  }

  void scan(Range line) {
    line_ = line;
    at_ = line.start;
    column_ = 0;
    find_first();
    outermost_ = first_;
    item_marker_.reset();
    matched_ = 0;
    while (matched_ < containers_.size() && enter(containers_[matched_])) ++matched_;
    if (all_matched() && continue_verbatim()) return;
    if (open_ != Open::paragraph && (open_ != Open::table || !all_matched())) open_ = Open::none;
    while (containers_.size() < kDeepestNesting && (open_quote() || open_item())) {
    }
    if (first_ == line_.end) {
      close_unmatched();
    } else if (!start_block()) {
      add_text();
    }
  }

 private:
  struct Container {
    int width = 0;  // The indentation of an item's content; 0 for a quote.
    bool filled = false;
  };
  // How the last block may go on.
  enum class Open { none, paragraph, table, fence, indented, html, enclosure };

  std::string_view rest() const { return text_.substr(first_, line_.end - first_); }
  int indent() const { return first_column_ - column_; }
  bool all_matched() const { return matched_ == containers_.size(); }
  bool in_paragraph() const { return open_ == Open::paragraph && all_matched(); }
  Block& last() { return document_.blocks.back(); }

  void find_first() {
    first_column_ = column_;
    for (first_ = at_; first_ < line_.end && is_blank(text_[first_]); ++first_) {
      first_column_ += text_[first_] == '\t' ? 4 - first_column_ % 4 : 1;
    }
  }

  // May stop inside a tab.
  void skip_indent(int columns) {
    for (columns = std::min(columns, indent()); columns > 0; --columns) {
      if (++column_ % 4 == 0 || text_[at_] != '\t') ++at_;
    }
  }

  void skip_marker(Offset length) {
    at_ = first_ + length;
    column_ = first_column_ + static_cast<int>(length);
    find_first();
  }

  bool skip_quote_marker() {
    if (indent() >= kCodeIndent || !rest().starts_with('>')) return false;
    skip_marker(1);
    skip_indent(1);
    return true;
  }

  bool enter(const Container& container) {
    if (container.width == 0) return skip_quote_marker();
    if (first_ == line_.end ? !container.filled : indent() < container.width) return false;
    skip_indent(container.width);
    return true;
  }

  void close_unmatched() {
    containers_.resize(matched_);
    open_ = Open::none;
  }

  void push(Container container) {
    close_unmatched();
    if (!containers_.empty()) containers_.back().filled = true;
    containers_.push_back(container);
    ++matched_;
  }

  bool open_quote() {
    if (!skip_quote_marker()) return false;
    push({});
    return true;
  }

  bool open_item() {
    const Offset length = list_marker_length(rest());
    if (length == 0 || is_rule(rest())) return false;
    // In an outline, a bullet after tabs is an item however deep it is.
    if (indent() >= kCodeIndent && (text_[line_.start] != '\t' || rest()[0] != '-')) return false;
    if (in_paragraph()) {
      const bool empty = trim(rest()).size() == length;
      if (empty ? last().lists == 0 : length > 1 && (length > 2 || rest()[0] != '1')) return false;
    }
    item_marker_ = first_;
    const int marker_end = indent() + static_cast<int>(length);
    skip_marker(length);
    const int padding = first_ == line_.end || indent() > kCodeIndent ? 1 : indent();
    skip_indent(padding);
    push({.width = marker_end + padding});
    return true;
  }

  void hide(Offset start, Offset end) {
    if (start < end) document_.markup.push_back({{start, end}});
  }

  void add(BlockKind kind, Open open = Open::none) {
    close_unmatched();
    open_ = open;
    Block block{.kind = kind, .starts_item = item_marker_.has_value()};
    for (Container& container : containers_) {
      ++(container.width == 0 ? block.quotes : block.lists);
      container.filled = true;
    }
    const Offset start = open == Open::indented ? at_ : first_;
    block.content = {start, trimmed(document_, {first_, line_.end}).end};
    block.range = {std::min(outermost_, start), block.content.end};
    document_.blocks.push_back(block);
    latest_line_ = {first_, block.content.end};
    if (kind == BlockKind::code) hide(block.range.start, start);
    if (kind == BlockKind::list_item) hide(block.range.start, *item_marker_);
  }

  // Takes the line into the last block.
  void extend(bool as_content = true) {
    Block& block = last();
    if (block.quotes > 0 || block.kind == BlockKind::code) hide(line_.start, at_);
    if (first_ == line_.end) return;
    end_before_latest_ = block.range.end;
    latest_line_ = trimmed(document_, {first_, line_.end});
    latest_outermost_ = outermost_;
    block.range.end = latest_line_.end;
    if (!as_content) return;
    if (block.content.size() == 0) block.content.start = at_;
    block.content.end = block.range.end;
  }

  bool continue_verbatim() {
    switch (open_) {
      case Open::fence: {
        const bool closes = indent() < kCodeIndent && rest().starts_with(closer_) &&
                            run_length(rest()) == trim(rest()).size();
        skip_indent(fence_indent_);
        extend(!closes);
        if (closes) open_ = Open::none;
        return true;
      }
      case Open::indented:
        if (first_ < line_.end && indent() < kCodeIndent) return false;
        skip_indent(kCodeIndent);
        break;
      case Open::html:
        if (first_ == line_.end) return false;
        break;
      case Open::enclosure:
        if (rest().contains(closer_)) end_enclosure();
        break;
      default:
        return false;
    }
    extend();
    return true;
  }

  void end_enclosure() {
    open_ = Open::none;
    // Words that follow a comment on its last line are still to be read.
    if (closer_ == "%%" && !trim(rest()).ends_with(closer_)) last().kind = BlockKind::paragraph;
  }

  bool start_block() {
    const std::string_view line = rest();
    if (indent() >= kCodeIndent) {
      if (open_ == Open::paragraph) return false;
      skip_indent(kCodeIndent);
      add(BlockKind::code, Open::indented);
    } else if (const auto heading = hash_heading(line)) {
      add(BlockKind::heading);
      last().level = heading->level;
      last().content = range_of(document_, heading->text);
    } else if (const Offset length = fence_length(line)) {
      closer_ = line.substr(0, length);
      fence_indent_ = indent();
      add(BlockKind::code, Open::fence);
      last().content.start = last().content.end;
    } else if (const int level = in_paragraph() ? underline_level(line) : 0) {
      extend(/*as_content=*/false);
      last().kind = BlockKind::heading;
      last().level = level;
      open_ = Open::none;
    } else if (in_paragraph() && is_table_delimiter(line, document_.slice(latest_line_))) {
      start_table();
    } else if (start_enclosure(line) || start_html(line)) {
      return true;
    } else if (is_rule(line) || line.starts_with("#+BEGIN_") || line.starts_with("#+END_") ||
               (open_ != Open::paragraph && link_definition(line))) {
      add(BlockKind::hidden);
    } else if (const auto field = field_in(line)) {
      add(is_bookkeeping(*field) ? BlockKind::hidden : BlockKind::property);
    } else {
      return false;
    }
    return true;
  }

  // The paragraph's last line turns out to be a header.
  void start_table() {
    if (last().content.start != latest_line_.start) {
      Block header = last();
      last().range.end = last().content.end = end_before_latest_;
      header.starts_item = false;
      header.range.start = latest_outermost_;
      header.content = latest_line_;
      document_.blocks.push_back(header);
    }
    last().kind = BlockKind::table_header;
    add(BlockKind::hidden, Open::table);
  }

  bool start_enclosure(std::string_view line) {
    for (std::size_t i = 0; i < kEnclosures.size(); ++i) {
      const Enclosure& enclosure = kEnclosures[i];
      if (line[0] != enclosure.open[0] || !line.starts_with(enclosure.open)) continue;
      const Offset close = closers_[i].from(first_ + enclosure.open.size());
      if (close < line_.end || close == text_.size()) return false;
      closer_ = enclosure.close;
      add(enclosure.kind, Open::enclosure);
      return true;
    }
    return false;
  }

  bool start_html(std::string_view line) {
    if (line[0] != '<') return false;
    const std::string name = tag_name(line);
    for (const Enclosure& enclosure : kHtmlEnclosures) {
      if (name.empty() ? !line.starts_with(enclosure.open) : name != enclosure.open) continue;
      if (line[1] == '/') break;
      closer_ = enclosure.close;
      add(enclosure.kind, line.contains(closer_) ? Open::none : Open::enclosure);
      return true;
    }
    const bool alone = open_ != Open::paragraph && tag_length(line) == trim(line).size();
    if (name.empty() || (!is_block_element(name) && !alone)) return false;
    add(BlockKind::html, Open::html);
    return true;
  }

  void add_text() {
    if (open_ == Open::table) return add(BlockKind::table_row, Open::table);
    const bool footnote = rest().starts_with("[^") && rest().contains("]:");
    if (open_ == Open::paragraph && !footnote) return extend();
    const bool callout_title = !containers_.empty() && rest().starts_with("[!") &&
                               !rest().starts_with("[!]") && !rest().starts_with("[![");
    add(item_marker_ ? BlockKind::list_item : BlockKind::paragraph,
        callout_title ? Open::none : Open::paragraph);
  }

  Document& document_;
  std::string_view text_;
  std::vector<Lookahead> closers_;
  std::vector<Container> containers_;

  Open open_ = Open::none;
  std::string_view closer_;
  int fence_indent_ = 0;
  // The last block's latest line, in case it is a table's header.
  Range latest_line_;
  Offset latest_outermost_ = 0;
  Offset end_before_latest_ = 0;

  Range line_;
  std::size_t matched_ = 0;  // How many containers the line is in.
  Offset outermost_ = 0;     // The line's first character that is not blank.
  std::optional<Offset> item_marker_;
  Offset at_ = 0;  // After the markers and indentation of the containers so far.
  int column_ = 0;
  Offset first_ = 0;  // The first character from there that is not blank.
  int first_column_ = 0;
};

}  // namespace

void scan_blocks(Document& document, Range body) {
  BlockScanner scanner(document);
  Lines lines(document.text, body);
  while (const auto line = lines.next()) scanner.scan(*line);
}

}  // namespace ibid
