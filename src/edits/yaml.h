#pragma once

#include "edits/properties.h"

// The front matter's part of properties.h. Comments, quoting and the style of a list stay.
namespace ibid {

// These two throw Fault::usage for a value with nested keys or an anchor.
PropertyValue yaml_value(const Document& note, const Property& property);
Splice yaml_set(const Document& note, const Property& property, const PropertyValue& value);

// As the last key, in new front matter if there is none.
Splice yaml_added(const Document& note, std::string_view name, const PropertyValue& value);
// The last key takes the front matter with it.
Splice yaml_removed(const Document& note, const Property& property);

}  // namespace ibid
