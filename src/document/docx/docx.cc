#include "document/docx/docx.h"

#include <map>

#include "base/error.h"
#include "base/text.h"
#include "document/docx/docx_runs.h"
#include "document/docx/docx_styles.h"
#include "document/markdown/markdown_lines.h"
#include "document/markdown/markdown_text.h"

namespace ibid {
namespace {

using Kind = ParagraphRole::Kind;
using Cells = std::vector<std::string>;

constexpr std::uint64_t kLongestText = 20'000'000;
constexpr int kMostColumns = 64;  // Word allows 63.

struct Paragraph {
  ParagraphRole role;
  std::string markdown;
  std::vector<std::string> notes;  // The definitions of its footnotes.
};
using Paragraphs = std::vector<Paragraph>;

std::string with_line_ends(std::string_view text, std::string_view line_end) {
  std::string result;
  for (const char& c : text) result += c == '\n' ? line_end : std::string_view(&c, 1);
  return result;
}

std::string numbered(const Paragraph& paragraph) {
  const std::string& number = paragraph.role.number;
  return number.empty() ? paragraph.markdown
                        : markdown_text(collapse_spaces(number)) + ' ' + paragraph.markdown;
}

std::vector<XmlElement> children_named(XmlElement parent, std::string_view name) {
  std::vector<XmlElement> children = content_of(parent);
  std::erase_if(children, [&](XmlElement child) { return child.name() != name; });
  return children;
}

class WordReader {
 public:
  WordReader(std::string_view zip, PackagePart main)
      : main_(std::move(main)),
        style_part_(related_part(zip, main_, "styles")),
        numbering_(related_part(zip, main_, "numbering")),
        footnotes_(related_part(zip, main_, "footnotes")),
        endnotes_(related_part(zip, main_, "endnotes")),
        styles_(style_part_.root, numbering_.root) {
    for (const PackagePart* part : {&footnotes_, &endnotes_}) {
      for (const XmlElement note : part->root.children())
        notes_[{part, note.attribute("id")}] = note;
    }
  }

  Paragraphs read() {
    Paragraphs paragraphs;
    read_blocks(main_.root["body"], main_, false, paragraphs);
    return paragraphs;
  }

 private:
  // `flat` is for the inside of a cell or a footnote, where Markdown has no blocks.
  void read_blocks(XmlElement parent, const PackagePart& part, bool flat, Paragraphs& paragraphs) {
    for (const XmlElement block : content_of(parent)) {
      if (block.name() == "p") read_paragraph(block, part, flat, paragraphs);
      if (block.name() == "tbl") read_table(block, part, flat, paragraphs);
    }
  }

  void read_paragraph(XmlElement element, const PackagePart& part, bool flat,
                      Paragraphs& paragraphs) {
    const XmlElement properties = element["pPr"];
    const bool removed = properties["rPr"]["del"] || properties["rPr"]["moveFrom"];
    const ParagraphRole role = styles_.role_of(removed ? XmlElement() : properties);
    if (role.kind == Kind::contents) return;
    const bool heading = role.kind == Kind::title || role.kind == Kind::heading;
    const ParagraphText text = text_of_paragraph(
        element, part, !heading,
        [&](XmlElement reference) { return &part == &main_ ? add_note(reference) : ""; });
    if (!text.markdown.empty()) {
      spend(text.markdown.size() + role.number.size());
      paragraphs.push_back({role, text.markdown});
      if (!flat) paragraphs.back().notes = std::exchange(new_notes_, {});
    }
    for (const XmlElement box : text.text_boxes) read_blocks(box, part, flat, paragraphs);
  }

  std::string flat_text(XmlElement parent, const PackagePart& part, std::string_view line_end) {
    Paragraphs paragraphs;
    read_blocks(parent, part, true, paragraphs);
    std::vector<std::string> lines;
    for (const Paragraph& paragraph : paragraphs) {
      const bool bullet = paragraph.role.list_level && paragraph.role.number.empty();
      lines.push_back((bullet ? "• " : "") + with_line_ends(numbered(paragraph), line_end));
    }
    return join(lines, line_end);
  }

  std::string add_note(XmlElement reference) {
    const PackagePart& part = reference.name() == "footnoteReference" ? footnotes_ : endnotes_;
    const auto note = notes_.extract({&part, reference.attribute("id")});
    const std::string text = note.empty() ? "" : flat_text(note.mapped(), part, " ");
    if (text.empty()) return "";
    const std::string marker = formatted("[^{}]", ++note_count_);
    new_notes_.push_back(marker + ": " + text);
    return marker;
  }

  // A merged cell is repeated in each of its rows, and a merged header over each of its columns,
  // so that a row can be quoted alone.
  Cells read_row(XmlElement row, const PackagePart& part, const Cells& above) {
    Cells cells(std::clamp(row["trPr"]["gridBefore"].number(), 0, kMostColumns));
    for (const XmlElement cell : children_named(row, "tc")) {
      const XmlElement merge = cell["tcPr"]["vMerge"];
      std::string text = flat_text(cell, part, "<br>");
      if (merge && merge.value() != "restart" && text.empty() && cells.size() < above.size()) {
        text = above[cells.size()];
      }
      const int span = std::clamp(cell["tcPr"]["gridSpan"].number(), 1, kMostColumns);
      spend(span * (text.size() + 3));
      cells.push_back(text);
      cells.insert(cells.end(), span - 1, above.empty() ? text : "");
    }
    if (cells.size() > kMostColumns)
      fail(Fault::limit, "a table has more than {} columns", kMostColumns);
    return cells;
  }

  void read_table(XmlElement table, const PackagePart& part, bool flat, Paragraphs& paragraphs) {
    std::vector<Cells> rows;
    for (const XmlElement row : children_named(table, "tr")) {
      // Above the header, a row of one cell is a caption or a frame around ordinary text.
      if (const auto cells = children_named(row, "tc"); rows.empty() && cells.size() == 1) {
        read_blocks(cells[0], part, flat, paragraphs);
        continue;
      }
      Cells cells = read_row(row, part, rows.empty() ? Cells() : rows.back());
      if (!std::ranges::all_of(cells, &std::string::empty)) rows.push_back(std::move(cells));
    }
    if (flat) {
      for (const Cells& row : rows) paragraphs.push_back({.markdown = join(row, "; ")});
    } else if (!rows.empty()) {
      paragraphs.push_back(
          {.markdown = markdown_table(rows), .notes = std::exchange(new_notes_, {})});
    }
  }

  // Merged cells and links can make a small file a huge text.
  void spend(std::size_t bytes) {
    spent_ += bytes;
    if (spent_ > kLongestText)
      fail(Fault::limit, "it has more than {} of text", size_text(kLongestText));
  }

  PackagePart main_;
  PackagePart style_part_;
  PackagePart numbering_;
  PackagePart footnotes_;
  PackagePart endnotes_;
  WordStyles styles_;
  std::map<std::pair<const PackagePart*, std::string_view>, XmlElement> notes_;  // Not yet cited.
  std::vector<std::string> new_notes_;
  int note_count_ = 0;
  std::uint64_t spent_ = 0;
};

// Only the title may be a first-level heading, lest "Introduction" become the document's name.
void settle_headings(Paragraphs& paragraphs) {
  const auto is_first_level = [](const Paragraph& one) {
    return one.role.kind == Kind::heading && one.role.heading_level == 1;
  };
  auto title = std::ranges::find(paragraphs, Kind::title,
                                 [](const Paragraph& one) { return one.role.kind; });
  if (title == paragraphs.end() && std::ranges::count_if(paragraphs, is_first_level) == 1 &&
      is_first_level(paragraphs[0])) {
    return;
  }
  for (Paragraph& paragraph : paragraphs) {
    if (paragraph.role.kind == Kind::title)
      paragraph.role = {.kind = Kind::heading, .heading_level = 1};
    ++paragraph.role.heading_level;
  }
  if (title == paragraphs.end()) return;
  title->role.heading_level = 1;
  std::rotate(paragraphs.begin(), title, title + 1);
}

class MarkdownWriter {
 public:
  std::string write(const Paragraphs& paragraphs) {
    for (const Paragraph& paragraph : paragraphs) {
      const ParagraphRole& role = paragraph.role;
      if (role.kind == Kind::heading) {
        add_block(std::string(std::min(role.heading_level, 6), '#') + ' ' +
                  collapse_spaces(numbered(paragraph)));
      } else if (role.list_level) {
        add_item(paragraph, *role.list_level);
      } else {
        add_block(role.kind == Kind::quote ? "> " + with_line_ends(paragraph.markdown, "\n> ")
                                           : paragraph.markdown);
      }
      notes_.append_range(paragraph.notes);
    }
    end_block();
    return text_.empty() ? text_ : text_ + '\n';
  }

 private:
  struct OpenItem {
    int level;
    std::size_t indentation;  // Of its text.
    long count;               // Its number, or -1.
  };

  // Footnotes follow their paragraph or list, and so share its passage.
  void end_block() {
    items_.clear();
    for (const std::string& note : std::exchange(notes_, {})) (text_ += "\n\n") += note;
  }

  void add_block(std::string_view markdown) {
    end_block();
    (text_ += text_.empty() ? "" : "\n\n") += markdown;
  }

  // A number that Markdown has no marker for, such as "b)", stays in the item's text.
  void add_item(const Paragraph& paragraph, int level) {
    const std::string& number = paragraph.role.number;
    const bool is_marker = number.size() > 1 && list_marker_length(number) == number.size();
    const long count = is_marker ? std::stol(number) : -1;
    if (items_.empty()) {
      add_block("");
    } else {
      // Right below an item's text, a list can only start with 1.
      text_ += items_.back().level < level && is_marker && count != 1 ? "\n\n" : "\n";
    }
    long previous = -1;
    for (; !items_.empty() && items_.back().level >= level; items_.pop_back())
      previous = items_.back().count;
    const std::string indentation(items_.empty() ? 0 : items_.back().indentation, ' ');
    // Markdown counts on by itself, unless something parts the two lists.
    if (is_marker && previous >= 0 && count != previous + 1) text_ += indentation + "<!-- -->\n";
    const std::string marker = indentation + (is_marker ? number : "-") + ' ';
    items_.push_back({level, marker.size(), count});
    text_ += marker + with_line_ends(is_marker ? paragraph.markdown : numbered(paragraph),
                                     '\n' + std::string(marker.size(), ' '));
  }

  std::string text_;
  std::vector<OpenItem> items_;
  std::vector<std::string> notes_;
};

}  // namespace

std::string docx_to_markdown(std::string_view bytes) {
  if (bytes.empty()) return {};  // As Windows makes a new one.
  PackagePart main = related_part(bytes, open_package(bytes), "officeDocument");
  if (!main.root["body"]) fail(Fault::damaged, "it is damaged, or not a Word document");
  Paragraphs paragraphs = WordReader(bytes, std::move(main)).read();
  settle_headings(paragraphs);
  return MarkdownWriter().write(paragraphs);
}

}  // namespace ibid
