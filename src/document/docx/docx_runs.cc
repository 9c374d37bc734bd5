#include "document/docx/docx_runs.h"

#include "base/text.h"
#include "document/markdown/markdown_text.h"
#include "document/scanning.h"

namespace ibid {
namespace {

void add_content(XmlElement parent, std::vector<XmlElement>& content) {
  for (const XmlElement child : parent.children()) {
    const std::string_view name = child.name();
    if (name == "sdt") {
      if (!child["sdtPr"]["showingPlcHdr"].is_on()) add_content(child["sdtContent"], content);
    } else if (name == "AlternateContent") {
      add_content(child["Choice"], content);  // The fallback repeats it.
    } else if (is_one_of(name, "ins moveTo customXml smartTag")) {
      add_content(child, content);
    } else if (name != "del" && name != "moveFrom" && !child["trPr"]["del"]) {
      content.push_back(child);
    }
  }
}

// Of a field's code such as `HYPERLINK "address"`; empty for other fields.
std::string address_in_field(std::string_view code) {
  const std::vector<std::string_view> parts = split(trim(code), '"');
  return parts.size() > 2 && trim(parts[0]) == "HYPERLINK" ? std::string(parts[1]) : "";
}

// Runs that look alike. Word splits them at will, even within a word.
struct Stretch {
  std::string text;
  std::string_view marks;  // Of emphasis.
  std::string address;
  bool is_markdown = false;
};

bool is_boundary(char c) { return is_ascii(c) && !is_alnum(c) && c != '*' && c != '\\'; }

class RunReader {
 public:
  RunReader(const PackagePart& part, bool with_emphasis,
            const std::function<std::string(XmlElement)>& note_marker)
      : part_(part), with_emphasis_(with_emphasis), note_marker_(note_marker) {}

  ParagraphText read(XmlElement paragraph) {
    read_children(paragraph, {});
    std::string markdown;
    for (std::size_t n = 0; n < stretches_.size(); ++n) append(n, markdown);
    std::vector<std::string> lines;
    for (const std::string_view line : split(markdown, '\n')) {
      if (!trim(line).empty()) lines.push_back(collapse_spaces(line));
    }
    return {join(lines, "\n"), std::move(text_boxes_)};
  }

 private:
  void read_children(XmlElement parent, const Stretch& look) {
    for (const XmlElement child : content_of(parent)) read_element(child, look);
  }

  void read_element(XmlElement element, Stretch look) {
    const std::string_view name = element.name();
    if (name == "t") return add(element.text(), look);
    if (name == "tab" || name == "ptab") return add(" ", look);
    if (name == "br" || name == "cr") return add("\n", {});
    if (name == "noBreakHyphen") return add("-", look);
    if (name == "fldChar") return follow_field(element.attribute("fldCharType"));
    if (name == "instrText" && !fields_.empty()) fields_.back() += element.text();
    if (name == "txbxContent") return text_boxes_.push_back(element);
    if (name == "footnoteReference" || name == "endnoteReference") {
      return stretches_.push_back({.text = note_marker_(element), .is_markdown = true});
    }
    if (name == "docPr" && !element.attribute("descr").empty()) {
      return add(" (" + collapse_spaces(element.attribute("descr")) + ") ", {});
    }
    // Properties hold tab stops and former formatting; `rt` is a reading aid above a word.
    if (name.ends_with("Pr") || name == "rt" || element["rPr"]["vanish"].is_on()) return;
    if (name == "r") look.marks = marks_for(element["rPr"]);
    if (element["rPr"]["vertAlign"].value() == "superscript") {
      if (const auto raised = raised_number(element["t"].text())) return add(' ' + *raised, look);
    }
    if (name == "fldSimple" && look.address.empty())
      look.address = address_in_field(element.attribute("instr"));
    if (name == "hyperlink") {
      const auto found = part_.relations.find(std::string(element.attribute("id")));
      if (found != part_.relations.end()) look.address = found->second.target;
    }
    // A formula is read flat, with the signs without which it would say something else.
    if (name == "den") add("/", look);
    if (name == "sup" && element["r"]) add("^", look);
    read_children(element, look);
  }

  std::string_view marks_for(XmlElement properties) const {
    if (properties["strike"].is_on() || properties["dstrike"].is_on()) return "~~";
    if (!with_emphasis_) return "";
    return std::string_view("***").substr(
        0, (properties["b"].is_on() ? 2 : 0) + (properties["i"].is_on() ? 1 : 0));
  }

  void follow_field(std::string_view step) {
    if (step == "begin") fields_.emplace_back();
    if (step == "end" && !fields_.empty()) fields_.pop_back();
    field_address_ = fields_.empty() ? "" : address_in_field(fields_.front());
  }

  void add(std::string text, Stretch look) {
    constexpr std::size_t kLongestAddress = 2000;
    if (text != "\n") std::ranges::replace_if(text, is_space, ' ');
    if (look.address.empty() && text != "\n") look.address = field_address_;
    if (look.address.size() > kLongestAddress) look.address.clear();
    if (!look.address.empty() && look.marks != "~~") look.marks = "";
    Stretch* last = stretches_.empty() ? nullptr : &stretches_.back();
    if (last == nullptr || last->is_markdown || last->marks != look.marks ||
        last->address != look.address) {
      last = &stretches_.emplace_back(std::move(look));
    }
    last->text += text;
  }

  void append(std::size_t n, std::string& markdown) const {
    const Stretch& stretch = stretches_[n];
    const std::string_view words = trim(stretch.text);
    if (stretch.is_markdown || words.empty()) {
      markdown += stretch.text;
      return;
    }
    const std::size_t start = words.data() - stretch.text.data();
    const std::string_view after = std::string_view(stretch.text).substr(start + words.size());
    markdown += stretch.text.substr(0, start);
    std::string text = markdown_text(words);
    if (!stretch.address.empty() && stretch.address != words) {
      if (markdown.ends_with('!')) markdown.insert(markdown.size() - 1, "\\");
      text = '[' + text + ']' + markdown_address(stretch.address);
    }
    // Within a word, Markdown would show the stars.
    const char next = after.empty() && n + 1 < stretches_.size() ? stretches_[n + 1].text[0] : ' ';
    const bool apart = (markdown.empty() || is_boundary(markdown.back())) && is_boundary(next);
    const std::string_view marks = apart || stretch.marks == "~~" ? stretch.marks : "";
    markdown.append(marks).append(text).append(marks).append(after);
  }

  const PackagePart& part_;
  bool with_emphasis_;
  const std::function<std::string(XmlElement)>& note_marker_;
  std::vector<Stretch> stretches_;
  std::vector<XmlElement> text_boxes_;
  std::vector<std::string> fields_;  // The codes of those that are open.
  std::string field_address_;
};

}  // namespace

std::vector<XmlElement> content_of(XmlElement parent) {
  std::vector<XmlElement> content;
  add_content(parent, content);
  return content;
}

ParagraphText text_of_paragraph(XmlElement paragraph, const PackagePart& part, bool with_emphasis,
                                const std::function<std::string(XmlElement)>& note_marker) {
  return RunReader(part, with_emphasis, note_marker).read(paragraph);
}

}  // namespace ibid
