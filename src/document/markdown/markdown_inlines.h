#pragma once

#include <array>
#include <string>
#include <unordered_set>
#include <vector>

#include "document/markdown/markdown_links.h"
#include "document/scanning.h"

namespace ibid {

// Finds what stands inside blocks: links, tags, people, dates, `[key:: value]` fields, anchors and
// markup. It adds them to the document, nearly but not quite in order.
class InlineScanner {
 public:
  enum class Mode {
    prose,
    html,   // Only links, dates, and the tags and entities of HTML count.
    value,  // Of a property: only links, dates and people count.
  };

  explicit InlineScanner(Document& document);

  // Makes `[text][label]` a link.
  void define(std::string_view label);

  // Ranges must come in the order of the text.
  void scan(Range range, Mode mode, bool in_list = false);

 private:
  struct Opener {
    Offset start;
    Offset length;
  };

  // Each of these reads what may start at `at`, and returns where to go on.
  Offset read(Offset at);
  Offset escape(Offset at);
  Offset code_span(Offset at);
  Offset formula(Offset at);
  Offset comment(Offset at);
  Offset angle_bracket(Offset at);
  Offset open_bracket(Offset at);
  Offset close_bracket(Offset at);
  Offset parenthesis(Offset at);
  Offset address(Offset colon);
  Offset tag(Offset at);
  Offset at_sign(Offset at);
  Offset date(Offset at);
  Offset anchor(Offset at);
  Offset emphasis(Offset at);

  void add_wiki_link(const WikiLink& written, Range range);
  void add_field(Offset bracket);
  void hide(Offset start, Offset end);
  char before(Offset at) const { return at > start_ ? text_[at - 1] : ' '; }
  char peek(Offset at) const { return at < text_.size() ? text_[at] : ' '; }

  Document& document_;
  std::unordered_set<std::string> labels_;
  Lookahead comment_end_;
  Lookahead html_comment_end_;

  std::string_view text_;  // The document up to the end of the range.
  Offset start_ = 0;
  Mode mode_ = Mode::prose;
  bool in_list_ = false;
  std::uint32_t unclosed_code_ = 0;  // A bit for each number of backticks that nothing closes.
  std::vector<Offset> brackets_;
  std::array<std::vector<Opener>, 5> openers_;  // For each mark of emphasis.
};

}  // namespace ibid
