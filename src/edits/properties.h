#pragma once

#include "edits/text_edits.h"

// Properties, where and as the note keeps them: in YAML front matter, in `key:: value` fields, or
// in a page's <meta> elements. Names match whatever their case. Each result has been read again,
// and is refused unless it says what was meant and the other properties are as they were.
namespace ibid {

struct PropertyValue {
  std::vector<std::string> items;  // Exactly one, unless it is a list.
  bool is_list = false;
};

// A value as a person or a model writes it: ["a", "b"] and [a, b] are lists, and [[Note]] is not.
PropertyValue property_value(std::string_view text);

// The property of the note as a whole, or null. Throws Fault::usage if the front matter is broken,
// or the note is neither Markdown nor HTML.
const Property* page_property(const Document& note, std::string_view name);

// One that is a list stays one: a text is then parted at its commas.
Splices property_set(const Document& note, const Conventions& conventions, std::string_view name,
                     PropertyValue value);
Splices property_removed(const Document& note, std::string_view name);

// The property read as a list. Those of fields, and tags in one text, are as written: "#a".
std::vector<std::string> property_items(const Document& note, const Property& property);
// Items that stay keep their bytes, and with none left the property goes. Not read again.
Splice items_set(const Document& note, const Property& property,
                 const std::vector<std::string>& items);

// The line or task with these words, or on the line of this number.
const Block& block_named(const Document& note, std::string_view words);

// On one block: `[key:: value]` in it or, in Logseq, `key:: value` below it. In a page, `data-key`.
Splices field_set(const Document& note, const Conventions& conventions, const Block& block,
                  std::string_view name, std::string_view value);
Splices field_removed(const Document& note, const Block& block, std::string_view name);

}  // namespace ibid
