#pragma once

#include <functional>
#include <string>
#include <vector>

#include "document/docx/docx_package.h"

namespace ibid {

// The children that count: without what is deleted, and with those of wrappers, such as an
// insertion or a content control, in the wrapper's place.
std::vector<XmlElement> content_of(XmlElement parent);

struct ParagraphText {
  std::string markdown;                // Its lines are trimmed and none is empty.
  std::vector<XmlElement> text_boxes;  // Those anchored in it.
};

// `note_marker` is given each reference to a footnote or an endnote, and returns its Markdown.
ParagraphText text_of_paragraph(XmlElement paragraph, const PackagePart& part, bool with_emphasis,
                                const std::function<std::string(XmlElement)>& note_marker);

}  // namespace ibid
