#include "edits/html_tree.h"

#include <map>

#include "base/format.h"
#include "base/text.h"
#include "document/html/html_syntax.h"
#include "grounding/saved/commonmark.h"

namespace ibid {
namespace {

constexpr auto kNone = std::string_view::npos;
constexpr std::string_view kVoidElements =
    "area base br col embed hr img input link meta param source track wbr";

// Whether the opening of `name` ends an element whose closing tag was left out.
bool ends(std::string_view name, std::string_view open) {
  if (open == "p") return is_block_element(name);
  if (open == "head") return name == "body";
  if (is_one_of(open, "td th")) return is_one_of(name, "td th tr");
  if (is_one_of(open, "dt dd")) return is_one_of(name, "dt dd");
  return name == open && is_one_of(name, "li tr option");
}

std::string replaced_all(std::string_view text, std::string_view old, std::string_view with) {
  std::string result;
  for (std::size_t at = 0; (at = text.find(old)) != kNone; text.remove_prefix(at + old.size())) {
    result.append(text.substr(0, at)).append(with);
  }
  return result.append(text);
}

}  // namespace

HtmlTree::HtmlTree(const Document& page) : page_(page) {
  const std::string lower = ascii_lower(page.text);
  const std::string_view text = lower;
  int open = -1;
  std::map<std::string, int> open_names;
  const auto close = [&](Offset inner_end, Offset end) {
    Element& element = elements_[open];
    element.inner.end = inner_end;
    element.range.end = end;
    --open_names[element.name];
    open = element.parent;
  };
  for (std::size_t at = text.find('<'); at != kNone; at = text.find('<', at + 1)) {
    const std::string_view rest = text.substr(at);
    if (rest.starts_with("<!--")) {
      at = std::min(text.find("-->", at + 2), text.size());
      continue;
    }
    const std::string name = tag_name(rest);
    const Range tag{static_cast<Offset>(at), static_cast<Offset>(at + tag_length(rest))};
    if (name.empty() || tag.size() == 0) continue;
    at = tag.end - 1;
    if (rest[1] == '/') {
      if (open_names[name] == 0) continue;
      while (elements_[open].name != name) close(tag.start, tag.start);
      close(tag.start, tag.end);
      continue;
    }
    while (open >= 0 && ends(name, elements_[open].name)) close(tag.start, tag.start);
    elements_.push_back({name, tag, {tag.end, tag.end}, open});
    if (is_one_of(name, kVoidElements) || page.slice(tag).ends_with("/>")) continue;
    open = static_cast<int>(elements_.size()) - 1;
    ++open_names[name];
    if (is_one_of(name, "script style textarea title")) {
      at = std::min(text.find("</" + name, at), text.size()) - 1;
    }
  }
  while (open >= 0) close(text.size(), text.size());
}

const Element* HtmlTree::parent(const Element& element) const {
  return element.parent < 0 ? nullptr : &elements_[element.parent];
}

const Element* HtmlTree::first(std::string_view names) const {
  const auto found = std::ranges::find_if(
      elements_, [&](const Element& element) { return is_one_of(element.name, names); });
  return found == elements_.end() ? nullptr : &*found;
}

const Element* HtmlTree::around(Range range, std::string_view names) const {
  const Element* innermost = nullptr;
  for (const Element& element : elements_) {
    if (element.range.contains(range) && is_one_of(element.name, names)) innermost = &element;
  }
  return innermost;
}

std::uint32_t HtmlTree::content_end() const {
  for (const char* name : {"main", "body", "html"}) {
    if (const Element* element = first(name)) return outdented(element->inner.end);
  }
  return page_.text.size();
}

std::uint32_t HtmlTree::outdented(std::uint32_t at) const {
  const Offset start = line_start(page_, at);
  return trimmed(page_, {start, at}).size() == 0 ? start : at;
}

std::string html_escaped(std::string_view text) {
  constexpr std::string_view kSigns = "&<>\"'";
  constexpr std::array kReferences = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
  std::string html;
  for (const char c : text) {
    html += kSigns.contains(c) ? kReferences.at(kSigns.find(c)) : std::string(1, c);
  }
  return html;
}

bool is_html(std::string_view text) {
  text = trim(text);
  return text.starts_with('<') && text.ends_with('>') && is_block_element(tag_name(text));
}

std::string page_html(std::string_view markdown) {
  if (is_html(markdown)) return with_line_ends(trim(markdown), "\n") + '\n';
  // The converter would drop what looks like a tag, such as the end of List<T>.
  constexpr std::string_view kStandIn = "\U0010FFFD";
  return replaced_all(html_of(replaced_all(markdown, "<", kStandIn)), kStandIn, "&lt;");
}

std::string in_manner_of_page(const Document& page, std::string_view html) {
  std::string written;
  const bool in_ascii = std::ranges::all_of(page.text, is_ascii) &&
                        !ascii_lower(clip(page.text, 1024)).contains("utf-8");
  for (Offset at = 0; at < html.size();) {
    const Offset start = at;
    const auto c = static_cast<std::uint32_t>(next_character(html, at));
    written += in_ascii && c >= 0x80 ? formatted("&#{};", c) : html.substr(start, at - start);
  }
  return with_line_ends(written, usual_line_end(page.text));
}

Splice html_inserted(const Document& page, std::uint32_t at, std::string_view html) {
  const bool starts_line = at == line_start(page, at);
  return {at, at, in_manner_of_page(page, formatted("{}{}", starts_line ? "" : "\n", html))};
}

}  // namespace ibid
