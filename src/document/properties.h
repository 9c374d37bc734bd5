#pragma once

#include <optional>
#include <string_view>

#include "document/document.h"

namespace ibid {

// Fills in what the properties mean: the values of `key:: value` fields, the types of links, and
// the note's title, aliases, types, tags and people.
void interpret_properties(Document& document);

// The first date in a property of the note that has one of these names, parted by spaces.
std::optional<Date> date_property(const Document& document, std::string_view names);

// Whether a property of this name lists tags.
bool names_tags(std::string_view name);

}  // namespace ibid
