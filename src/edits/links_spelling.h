#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "document/document.h"
#include "vault/splice.h"

// How a link's target is written in each syntax.
namespace ibid {

struct WrittenLink {
  enum class Kind {
    name,     // A wikilink, which may give any end of a path.
    address,  // Markdown and HTML, with percent escapes.
    path,     // Org's link to a file.
    card,     // A canvas's file, by its exact path in the vault.
  };

  Kind kind = Kind::name;
  std::string target;  // Decoded, without a query.
  Range range;         // Of the target.
  Range whole;
  bool in_tag = false;
};

// Each link to another file, in the order of their targets. Beyond Document::links, it has those of
// a page's menus and of tags such as <video> and <link>.
std::vector<WrittenLink> written_links(const Document& document);

// Gives the link that target. What stays of the old one keeps its spelling.
Splice retargeted(const Document& document, const WrittenLink& link, std::string_view target);

}  // namespace ibid
