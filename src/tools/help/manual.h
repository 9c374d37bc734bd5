#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "retrieval/span.h"

// ibid's own docs. They are read on first use, and last as long as the process. Safe on many
// threads.
namespace ibid {

// What stands for a vault's folder in a span of the docs. With a slash and an address, it is a
// link.
inline constexpr std::string_view kHelpVault = "ibid://help";

// A heading and all below it. A page's first section is the whole page.
struct HelpSection {
  std::string address;  // "undo", or "undo#the-trash" with the anchor that GitHub makes.
  std::string title;
  int level = 1;
  Span span;

  std::string trail() const;  // "Undo and the trash > The trash".
};

struct HelpPage {
  std::shared_ptr<const Note> note;
  std::vector<HelpSection> sections;
};

// The README, and then the pages in the order in which it links to them.
std::span<const HelpPage> help_pages();
const HelpPage& page_of(const HelpSection& section);

// Null if there is none. In any letter case; "docs/undo.md#the-trash" is taken too.
const HelpSection* help_section(std::string_view address);
// The innermost one around the start of a span of the docs.
const HelpSection& section_around(const Span& span);
// Where a link of that page leads, or null if that is not in the docs.
const HelpSection* linked_section(const HelpPage& page, const Link& link);

// Its `address`, `title`, `level`, and the title of its `page`.
Json to_json(const HelpSection& section);

}  // namespace ibid
