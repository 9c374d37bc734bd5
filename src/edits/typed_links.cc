#include "edits/typed_links.h"

#include "base/error.h"
#include "base/text.h"
#include "document/html/html_meta.h"
#include "edits/html_tree.h"
#include "edits/properties.h"

namespace ibid {
namespace {

std::vector<const Link*> links_of(const Document& note, std::string_view type,
                                  const LinkTest& leads_there) {
  std::vector<const Link*> links;
  for (const Link& link : note.links) {
    if (!link.external && fold(link.property) == fold(type) && leads_there(link)) {
      links.push_back(&link);
    }
  }
  return links;
}

[[noreturn]] void fail_misread(const Document& note) {
  fail(Fault::usage, "the links of {} would not read as meant; change them with edit_note",
       note.path);
}

Splice added_to_page(const Document& page, std::string_view type, const std::string& markdown) {
  const std::string html = page_html(markdown);
  const std::string name = html_escaped(type);
  return html_inserted(page, HtmlTree(page).content_end(),
                       formatted(R"(<p>{0}: <a {1}="{0}"{2})", name, kLinkTypeAttribute,
                                 html.substr(html.find(" href="))));
}

// A paragraph that only states the link goes. Any other keeps the link's words.
Splice removed_from_page(const Document& page, const HtmlTree& tree, const Link& link) {
  const Element* anchor = tree.around(link.range, "a");
  if (anchor == nullptr) fail_misread(page);
  const Element* line = tree.parent(*anchor);
  if (line != nullptr && line->name == "p" && line->inner.end == anchor->range.end &&
      page.slice({line->inner.start, link.range.start}) == html_escaped(link.property) + ": ") {
    const bool is_alone =
        tree.outdented(line->range.start) == line_start(page, line->range.start) &&
        line->range.end == line_end(page, line->range.end);
    return is_alone ? lines_removed(page, line->range)
                    : Splice{line->range.start, line->range.end, ""};
  }
  return {anchor->range.start, anchor->range.end, std::string(page.slice(anchor->inner))};
}

}  // namespace

Splices typed_link_added(const Document& note, const Conventions& conventions,
                         std::string_view type, const std::string& markdown,
                         const LinkTest& leads_there) {
  const Property* property = page_property(note, type);
  if (!links_of(note, type, leads_there).empty()) return {};
  Splices splices;
  if (note.format == Format::html) {
    splices = {added_to_page(note, type, markdown)};
  } else {
    std::vector<std::string> items;
    if (property != nullptr) items = property_items(note, *property);
    items.push_back(markdown);
    splices = property_set(note, conventions, type, {items, true});
  }
  if (links_of(reread(note, splices), type, leads_there).empty()) fail_misread(note);
  return splices;
}

Splices typed_link_removed(const Document& note, std::string_view type,
                           const LinkTest& leads_there) {
  const auto links = links_of(note, type, leads_there);
  Splices splices;
  if (note.format == Format::html) {
    const HtmlTree tree(note);
    for (const Link* link : links) splices.push_back(removed_from_page(note, tree, *link));
  }
  for (const Property& property : note.properties) {
    std::vector<std::string> items;
    bool is_read = false;
    for (const Link* link : links) {
      if (!property.value.contains(link->range)) continue;
      if (!std::exchange(is_read, true)) items = property_items(note, property);
      std::erase(items, note.slice(link->range));
    }
    if (is_read) splices.push_back(items_set(note, property, items));
  }
  const Document after = reread(note, splices);
  if (after.links.size() + links.size() != note.links.size() || after.front_matter_broken) {
    fail_misread(note);
  }
  return splices;
}

}  // namespace ibid
