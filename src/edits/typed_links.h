#pragma once

#include <functional>

#include "edits/text_edits.h"

// A typed link stands in the property that names its type, and in a page has an attribute for it.
// Each result has been read again.
namespace ibid {

using LinkTest = std::function<bool(const Link& link)>;

// `markdown` is the link as the vault writes it. Nothing changes if the note has one of this type
// that `leads_there`.
Splices typed_link_added(const Document& note, const Conventions& conventions,
                         std::string_view type, const std::string& markdown,
                         const LinkTest& leads_there);

Splices typed_link_removed(const Document& note, std::string_view type,
                           const LinkTest& leads_there);

}  // namespace ibid
