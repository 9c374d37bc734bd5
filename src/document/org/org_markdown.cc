#include "document/org/org_markdown.h"

#include "base/format.h"
#include "base/text.h"
#include "document/markdown/markdown_text.h"
#include "document/org/org_lines.h"
#include "document/readable.h"
#include "document/scanning.h"

namespace ibid {
namespace {

bool is_table(const Block& block) {
  return block.kind == BlockKind::table_header || block.kind == BlockKind::table_row;
}

class Translator {
 public:
  explicit Translator(const Document& org) : org_(org), states_(org_states(org)) {}

  Translation translate() {
    const Block* previous = nullptr;
    for (const Block& block : org_.blocks) {
      if (block.kind == BlockKind::property) {
        const auto property = overlapping(org_.properties, block.range);
        if (property.empty() || property[0].of_note) continue;
      }
      start_block(block, previous);
      write_block(block);
      mark(block.range.end);
      previous = &block;
    }
    return std::move(result_);
  }

 private:
  // Between two sections, a headline with nothing below it is drawn as their like.
  bool draws_as_heading(const Block& block) const {
    return block.kind == BlockKind::heading || (block.level > 0 && block.level <= heading_level_);
  }

  void start_block(const Block& block, const Block* previous) {
    const bool item = block.kind == BlockKind::list_item && !draws_as_heading(block);
    const bool below_item = block.kind == BlockKind::property && in_headline_item_;
    in_headline_item_ = below_item || (item && block.level > 0);
    const std::size_t outer = item              ? block.lists - 1
                              : block.level > 0 ? 0
                                                : block.lists + below_item;
    indents_.resize(std::min(indents_.size(), outer));
    std::string quotes;
    for (int n = 0; n < block.quotes; ++n) quotes += "> ";
    line_start_ = '\n' + quotes + std::string(indents_.empty() ? 0 : indents_.back(), ' ');
    if (previous != nullptr) {
      const bool goes_on = (is_table(block) && !block.starts_item) || below_item ||
                           (item && previous->kind == BlockKind::list_item) ||
                           (block.kind == BlockKind::property && previous->kind == block.kind);
      if (!goes_on) put(previous->quotes == block.quotes ? '\n' + quotes : "\n");
    }
    put(line_start_);
    mark(block.range.start);
  }

  void write_block(const Block& block) {
    if (block.level > 1) return write_headline(block);
    if (block.kind == BlockKind::code) return write_code(block);
    if (is_table(block)) return write_row(block);
    if (block.kind == BlockKind::heading) put("# ");
    Range content = block.content;
    if (block.kind == BlockKind::list_item) {
      const std::string_view marker = trim(org_.slice({block.range.start, content.start}));
      open_item(is_digit(marker[0]) ? marker : "-");
      const auto tasks = overlapping(org_.tasks, block.range);
      if (!tasks.empty()) {
        put(tasks[0].state == Task::State::doing ? "[/]"
                                                 : org_.slice({content.start, content.start + 3}));
        content.start += 3;
      }
    }
    write_inlines(content);
  }

  void open_item(std::string_view marker) {
    put(std::string(marker) + ' ');
    indents_.push_back((indents_.empty() ? 0 : indents_.back()) + marker.size() + 1);
    line_start_.append(marker.size() + 1, ' ');
  }

  void write_headline(const Block& block) {
    Lines lines(org_.text, block.range);
    const OrgHeadline headline = *org_headline(org_.slice(*lines.next()), states_);
    const auto tasks = overlapping(org_.tasks, block.range);
    const bool closed = !tasks.empty() && tasks[0].state >= Task::State::done;
    const bool heading = draws_as_heading(block);
    if (heading) {
      heading_level_ = block.level;
      put(std::string(block.level, '#') + ' ');
    } else {
      open_item("-");
      if (!tasks.empty())
        put(tasks[0].state == Task::State::done ? "[x] " : closed ? "[-] " : "[ ] ");
    }
    // The app draws these as badges.
    if (!headline.state.empty()) {
      const std::string sign = closed ? "`" : "==";
      put(sign);
      copy(range_of(org_, headline.state), !closed);
      put(sign + ' ');
    }
    if (!headline.priority.empty()) put(formatted("`{}` ", headline.priority[2]));
    write_inlines(range_of(org_, headline.title));
    for (const std::string_view tag : org_words(headline.tags, ":")) {
      put(tag.starts_with('@') ? " " : " #");
      copy(range_of(org_, tag), false);
    }
    if (const auto plans = lines.next()) {
      put(line_start_);
      write_inlines(trimmed(org_, *plans));
    }
  }

  void write_code(const Block& block) {
    const std::string_view code = org_.slice(block.content);
    std::string fence = "```";
    while (code.contains(fence)) fence += fence;
    const std::string_view opening = org_.slice({block.range.start, block.content.start});
    const std::vector<std::string_view> words = org_words(trim(opening));
    put(fence);
    if (words.size() > 1 && is_alnum(words[1][0]) && !words[1].contains('`')) put(words[1]);
    // Emacs indents the code with its block.
    std::size_t indentation = code.size();
    for (Lines lines(org_.text, block.content); const auto line = lines.next();) {
      indentation = std::min(indentation, org_.slice(*line).find_first_not_of(" \t"));
    }
    for (Lines lines(org_.text, block.content); auto line = lines.next();) {
      put(line_start_);
      line->start += std::min<Offset>(indentation, line->size());
      for (const Markup& markup : overlapping(org_.markup, *line)) {
        if (!opening.empty()) copy(intersection(*line, {0, markup.range.start}), false);
        line->start = std::min(markup.range.end, line->end);
      }
      copy(*line, false);
    }
    put(line_start_ + fence);
  }

  void write_row(const Block& block) {
    std::vector<std::string_view> cells = split(org_.slice(block.content).substr(1), '|');
    if (cells.size() > 1 && cells.back().empty()) cells.pop_back();
    const auto row_of = [&](std::string_view cell) {
      std::string row = "|";
      for (std::size_t n = 0; n < cells.size(); ++n) (row += cell) += '|';
      return row;
    };
    // Markdown has no table without a header.
    if (block.kind == BlockKind::table_row && block.starts_item) {
      put(row_of(" ") + line_start_ + row_of("-") + line_start_);
    }
    for (const std::string_view cell : cells) {
      put("| ");
      write_inlines(trimmed(org_, range_of(org_, cell)));
      put(" ");
    }
    put("|");
    if (block.kind == BlockKind::table_header) put(line_start_ + row_of("-"));
  }

  void write_inlines(Range range) {
    for (const Link& link : overlapping(org_.links, range)) {
      if (link.syntax != Link::Syntax::wiki || !range.contains(link.range)) continue;
      write_emphasised({range.start, link.range.start});
      write_link(link);
      range.start = link.range.end;
    }
    write_emphasised(range);
  }

  void write_link(const Link& link) {
    std::string label;
    render(org_, Block{}, link.range, label);
    label = collapse_spaces(label);
    mark(link.range.start);
    if (link.external) {
      put('[' + markdown_text(label) + ']' + markdown_address(link.target));
    } else {
      std::ranges::replace_if(label, [](char c) { return c == '[' || c == ']' || c == '|'; }, ' ');
      // The bar is escaped for the sake of tables.
      put(formatted("{}[[{}{}{}\\|{}]]", link.embed ? "!" : "", link.target,
                    link.heading.empty() ? "" : "#", collapse_spaces(link.heading), label));
    }
  }

  void write_emphasised(Range range) {
    bool in_code = false;
    for (const Markup& markup : overlapping(org_.markup, range)) {
      write_lines(intersection(range, {0, markup.range.start}), !in_code);
      range.start = std::min(markup.range.end, range.end);
      const std::string_view written = org_.slice(markup.range);
      if (markup.shown[0] == '`') {
        put(in_code ? " ``" : "`` ");
        in_code = !in_code;
      } else if (written.size() == 1 && std::string_view("*/_").contains(written[0])) {
        put(written == "*" ? "**" : "*");
      } else {
        put(std::string_view(markup.shown.data(), std::ranges::find(markup.shown, '\0')));
      }
    }
    write_lines(range, !in_code);
  }

  // Org's prose is wrapped by hand, and flows.
  void write_lines(Range range, bool escaped) {
    for (Lines lines(org_.text, range); const auto line = lines.next();) {
      copy(*line, escaped);
      if (line->end < range.end)
        put(org_.slice({0, line->end}).ends_with("\\\\") ? line_start_ : " ");
    }
  }

  void copy(Range range, bool escaped) {
    const std::string_view text = org_.slice(range);
    const std::string written = escaped ? markdown_text(text) : std::string(text);
    mark(range.start);
    for (Offset from = 0, to = 0; to < written.size(); ++to) {
      result_.markdown += written[to];
      if (text.substr(from).starts_with(written[to])) {
        ++from;
      } else {
        mark(range.start + from);
      }
    }
  }

  void put(std::string_view markdown) { result_.markdown += markdown; }

  void mark(Offset source) {
    const auto place = static_cast<Offset>(result_.markdown.size());
    auto& places = result_.places;
    if (places.empty() || source - places.back()[0] != place - places.back()[1])
      places.push_back({source, place});
  }

  const Document& org_;
  OrgStates states_;
  Translation result_;
  std::string line_start_;            // A line end, and the quotes and indentation of the block.
  std::vector<std::size_t> indents_;  // Of the text of each open list item.
  int heading_level_ = 0;
  bool in_headline_item_ = false;
};

}  // namespace

Translation org_as_markdown(const Document& org) { return Translator(org).translate(); }

}  // namespace ibid
