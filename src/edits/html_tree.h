#pragma once

#include "edits/text_edits.h"

// What editing a page needs and reading does not: where each element starts and ends.
namespace ibid {

struct Element {
  std::string name;  // In lower case.
  Range range;       // With its tags. The closing one may be left out.
  Range inner;
  int parent = -1;
};

// The document must outlive it.
class HtmlTree {
 public:
  explicit HtmlTree(const Document& page);

  // In the order of their opening tags.
  std::span<const Element> elements() const { return elements_; }
  const Element* parent(const Element& element) const;
  // Names are parted by spaces. Null if there is none.
  const Element* first(std::string_view names) const;
  const Element* around(Range range, std::string_view names) const;

  // Where the page's own text ends: in <main> if it has one, or else in its body.
  std::uint32_t content_end() const;
  // The start of the line, if only indentation lies between.
  std::uint32_t outdented(std::uint32_t at) const;

 private:
  const Document& page_;
  std::vector<Element> elements_;
};

// Fit for an element or for an attribute in either quotes.
std::string html_escaped(std::string_view text);

// Whether the text is written as HTML blocks already, such as "<p>Hello</p>".
bool is_html(std::string_view text);
// Markdown as HTML, in which any "<" stays text. What is_html() stays as it is.
std::string page_html(std::string_view markdown);
// With the page's line ends, and in ASCII if the page is, for it may then declare any encoding.
std::string in_manner_of_page(const Document& page, std::string_view html);
// On lines of its own. `html` ends in a line end.
Splice html_inserted(const Document& page, std::uint32_t at, std::string_view html);

}  // namespace ibid
