#include <libxml/HTMLparser.h>

#include <exception>
#include <memory>

#include "base/text.h"
#include "document/html/html_meta.h"
#include "document/html/html_syntax.h"
#include "document/markdown/tasks.h"
#include "document/readers.h"

namespace ibid {
namespace {

constexpr auto kNone = std::string_view::npos;

constexpr std::string_view kUnreadElements =
    "script style nav footer noscript template svg iframe object canvas button select textarea "
    "dialog annotation annotation-xml";
// Where one of these ends cannot be told without building the tree.
constexpr std::string_view kUnclosedElements =
    "area base br col embed hr img input link meta param source track wbr html head body p li dt "
    "dd "
    "tr td th thead tbody tfoot option";

bool is_unread(std::string_view name, std::string_view tag) {
  if (tag.ends_with("/>") || is_one_of(name, kUnclosedElements)) return false;
  if (is_one_of(name, kUnreadElements)) return true;
  const std::string_view style = attribute_in(tag, "style").value_or("");
  const std::string_view classes = attribute_in(tag, "class").value_or("");
  return classes.contains("editsection") || style.contains("display:none") ||
         style.contains("display: none") || tag.ends_with(" hidden>") ||
         attribute_in(tag, "hidden") ||
         is_one_of(attribute_in(tag, "role").value_or(""), "navigation search contentinfo");
}

Task::State state_of_box(std::string_view tag) {
  const std::string_view status = attribute_in(tag, "data-status").value_or("");
  if (written_attribute(tag, "checked")) return Task::State::done;
  if (status == "doing") return Task::State::doing;
  return status == "cancelled" ? Task::State::cancelled : Task::State::open;
}

// Turns the tokenizer's events into blocks. Each runs from its first word to its last, and all in
// it that is not text becomes markup.
class PageReader {
 public:
  explicit PageReader(Document& document) : document_(document) {}

  void read() {
    htmlSAXHandler events{};
    events.startElement = [](void* self, const xmlChar* name, const xmlChar**) {
      on(self, [&](PageReader& reader, Range source) { reader.open(as_text(name), source); });
    };
    events.endElement = [](void* self, const xmlChar* name) {
      on(self, [&](PageReader& reader, Range) { reader.close(as_text(name)); });
    };
    events.characters = events.cdataBlock = [](void* self, const xmlChar* text, int size) {
      on(self, [&](PageReader& reader, Range source) {
        reader.characters({reinterpret_cast<const char*>(text), static_cast<Offset>(size)}, source);
      });
    };
    events.comment = [](void* self, const xmlChar*) { on(self, [](PageReader&, Range) {}); };

    [[maybe_unused]] static const bool ready = (xmlInitParser(), true);
    const std::unique_ptr<htmlParserCtxt, decltype(&htmlFreeParserCtxt)> parser(
        htmlNewSAXParserCtxt(&events, this), htmlFreeParserCtxt);
    if (!parser) throw std::bad_alloc();
    parser_ = parser.get();
    const std::string_view page = document_.slice(whole(document_));
    htmlCtxtReadMemory(parser_, page.data(), static_cast<int>(page.size()), nullptr, "UTF-8",
                       HTML_PARSE_HTML5 | HTML_PARSE_IGNORE_ENC | HTML_PARSE_HUGE |
                           HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING);
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  static std::string_view as_text(const xmlChar* name) {
    return reinterpret_cast<const char*>(name);
  }

  // Calls `handle` with the bytes read since the last event. Exceptions must not pass through C.
  template <typename Handler>
  static void on(void* self, const Handler& handle) {
    auto& reader = *static_cast<PageReader*>(self);
    const Range page = whole(reader.document_);
    unsigned long position = 0;
    xmlCtxtGetInputPosition(reader.parser_, 0, nullptr, nullptr, nullptr, &position);
    const Offset end = std::clamp<unsigned long>(page.start + position, reader.read_, page.end);
    try {
      handle(reader, Range{std::exchange(reader.read_, end), end});
    } catch (...) {
      reader.failure_ = std::current_exception();
      xmlStopParser(reader.parser_);
    }
  }

  void open(std::string_view name, Range source) {
    // The event may come before the tag's last characters have been read.
    source.start += std::min<std::size_t>(document_.slice(source).find('<'), source.size());
    source.end = std::min(document_.text.find('>', source.end - 1), document_.text.size() - 1) + 1;
    const std::string_view tag = document_.slice(source);
    if (name == "main") unread_depth_ = 0;
    if (unread_depth_ > 0) {
      if (name == unread_ && !tag.ends_with("/>")) ++unread_depth_;
      return;
    }
    if (is_unread(name, tag)) {
      unread_ = name;
      unread_depth_ = 1;
      return;
    }
    if (auto link = link_in_tag(document_, source)) {
      in_link_ = !link->embed;
      document_.links.push_back(std::move(*link));
    }
    if (name == "li") box_.reset();
    if (name == "input" && !in_block_ && next_.kind == BlockKind::list_item &&
        ascii_lower(attribute_in(tag, "type").value_or("")) == "checkbox") {
      box_ = source;
    }
    if (name == "meta") read_meta(tag);
    if (name == "img") add_description(attribute_in(tag, "alt").value_or(""));
    if (name == "br") separator_ = next_.kind == BlockKind::code ? "\n" : " ";
    if (name == "title") in_title_ = document_.title.empty();
    if (is_block_element(name)) open_block(name);
  }

  void open_block(std::string_view name) {
    if (name == "ul" || name == "ol") ++next_.lists;
    if (name == "blockquote") ++next_.quotes;
    if (name == "td" || name == "th") {
      separator_ = " | ";
      if (name == "td") only_header_cells_ = false;
    } else if (name.size() == 2 && name[0] == 'h' && is_digit(name[1])) {
      start(BlockKind::heading);
      next_.level = name[1] - '0';
    } else if (name == "tr") {
      start(BlockKind::table_row);
      only_header_cells_ = true;
    } else if (name == "pre") {
      start(BlockKind::code);
    } else if (name == "table") {
      start(BlockKind::paragraph);
      first_row_ = true;
    } else {
      part(name == "li" ? BlockKind::list_item : BlockKind::paragraph);
    }
  }

  void close(std::string_view name) {
    if (unread_depth_ > 0) {
      if (name == unread_) --unread_depth_;
      return;
    }
    if (name == "a") in_link_ = false;
    if (name == "li") box_.reset();
    if (name == "title") in_title_ = false;
    if (!is_block_element(name) || name == "td" || name == "th") return;
    if ((name == "ul" || name == "ol") && next_.lists > 0) --next_.lists;
    if (name == "blockquote" && next_.quotes > 0) --next_.quotes;
    if (is_one_of(name, "tr table pre h1 h2 h3 h4 h5 h6")) return start(BlockKind::paragraph);
    part(BlockKind::paragraph);
  }

  void start(BlockKind kind) {
    if (in_block_ && next_.kind == BlockKind::table_row && std::exchange(first_row_, false)) {
      Block& row = document_.blocks.back();
      if (only_header_cells_) {
        row.kind = BlockKind::table_header;
      } else {
        // An empty block keeps the rows from the header of a table above.
        const Range nothing{row.range.start, row.range.start};
        document_.blocks.insert(document_.blocks.end() - 1, {.range = nothing, .content = nothing});
      }
    }
    in_block_ = false;
    next_.kind = kind;
    next_.level = 0;
  }

  // Rows, headings and code stay whole, whatever elements are in them.
  void part(BlockKind kind) {
    if (next_.kind == BlockKind::paragraph || next_.kind == BlockKind::list_item) {
      if (in_block_ || kind == BlockKind::list_item) start(kind);
    } else if (separator_.empty()) {
      separator_ = next_.kind == BlockKind::code ? "\n" : " ";
    }
  }

  void read_meta(std::string_view tag) {
    add_meta_property(document_, tag);
    const auto name =
        attribute_in(tag, "name").or_else([&] { return attribute_in(tag, "property"); });
    if (!is_one_of(ascii_lower(name.value_or("")), "date dc.date article:published_time")) return;
    if (const auto found = find_date(attribute_in(tag, "content").value_or(""))) {
      document_.date = found->date;
    }
  }

  void add_description(std::string_view description) {
    if (trim(description).empty()) return;
    const Range range = range_of(document_, description);
    if (separator_.empty()) separator_ = " ";
    add_text(range);
    for (Offset at = range.start; at < range.end; ++at) {
      if (document_.text[at] != '&') continue;
      if (auto entity = entity_at(document_.slice({0, range.end}), at))
        document_.markup.push_back(*entity);
    }
    separator_ = " ";
  }

  void characters(std::string_view text, Range source) {
    constexpr std::size_t kLongestLabel = 500;
    if (unread_depth_ > 0) return;
    if (in_title_) {
      document_.title += text;
      return;
    }
    // A heading's link to itself.
    if (in_link_ && next_.kind == BlockKind::heading && is_one_of(text, "# ¶ §") &&
        document_.slice(source).ends_with(">" + std::string(text)) &&
        document_.text[source.end] == '<') {
      return;
    }
    if (in_link_ && document_.links.back().label.size() < kLongestLabel) {
      document_.links.back().label += text;
    }
    // The tokenizer may report leading white space when it has read the words after it too, and a
    // stray "<" before it has read it.
    const std::size_t space = trim(text).empty() ? document_.slice(source).find(text) : kNone;
    if (space != kNone) read_ = source.end = source.start + space + text.size();
    if (text == "<" && !document_.slice(source).contains('&') &&
        document_.text[source.end] == '<') {
      read_ = ++source.end;
    }
    const std::string_view written = document_.slice(source);
    const std::size_t entity = written.rfind('&');
    // `&semi;` ends in the very character that it stands for.
    const bool literal = written.ends_with(text) && (text != ";" || entity == kNone);
    if (literal || (text == "\n" && written.ends_with('\r'))) {
      const Range range{static_cast<Offset>(source.end - text.size()), source.end};
      add_text(range);
      add_dates(document_, range);
    } else if (entity != kNone && text != "\u00A0") {
      source.start += entity;
      if (add_text(source)) document_.markup.push_back(shown_as(source, text));
    } else if (separator_.empty()) {
      separator_ = " ";
    }
  }

  bool add_text(Range range) {
    const bool blank = trimmed(document_, range).size() == 0;
    if (!in_block_) {
      if (blank) return false;
      const Offset first = std::exchange(range.start, trimmed(document_, range).start);
      while (next_.kind == BlockKind::code && range.start > first &&
             is_blank(document_.text[range.start - 1])) {
        --range.start;
      }
      next_.starts_item = next_.kind == BlockKind::list_item;
      next_.range.start = next_.content.start = range.start;
      document_.blocks.push_back(next_);
      in_block_ = true;
      if (const auto box = std::exchange(box_, std::nullopt)) {
        document_.tasks.push_back({.state = state_of_box(document_.slice(*box)),
                                   .range = {range.start, range.start + 1},
                                   .status = *box});
      }
    } else if (written_ < range.start) {
      document_.markup.push_back(shown_as({written_, range.start}, separator_));
    }
    separator_ = {};
    written_ = range.end;
    Block& block = document_.blocks.back();
    if (!blank) block.range.end = block.content.end = trimmed(document_, range).end;
    return true;
  }

  Document& document_;
  htmlParserCtxt* parser_ = nullptr;
  std::exception_ptr failure_;
  Offset read_ = 0;

  std::string unread_;  // The element that is being passed over.
  int unread_depth_ = 0;
  bool in_title_ = false;
  bool in_link_ = false;
  bool first_row_ = false;
  bool only_header_cells_ = false;
  std::optional<Range> box_;  // The checkbox that the coming list item starts with.

  Block next_;  // The block that text now goes into.
  bool in_block_ = false;
  Offset written_ = 0;          // The end of the last text.
  std::string_view separator_;  // What the tags since then are shown as.
};

}  // namespace

void read_html(Document& document) {
  PageReader(document).read();
  for (Link& link : document.links) link.label = collapse_spaces(link.label);
  settle_markup(document);
  interpret_page(document);
  for (Task& task : document.tasks) {
    const Range words = overlapping(document.blocks, task.range).front().range;
    const std::string item = readable_text(document, words);
    describe_task(task, std::string_view(item).substr(item.starts_with("- ") ? 2 : 0));
    task.range = {task.status.start, words.end};
  }
}

}  // namespace ibid
