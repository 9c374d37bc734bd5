#pragma once

#include "edits/properties.h"

// The part of properties.h that is `key:: value` fields and <meta> elements: a value is one text.
namespace ibid {

std::string field_text(const Document& note, const Property& field);
Splice field_text_set(const Document& note, const Property& field, std::string_view value);
Splice field_taken_out(const Document& note, const Property& field);

// A <meta> element, or one of the fields that a Logseq page starts with.
Splice page_field_added(const Document& note, std::string_view name, std::string_view value);

// Of a Markdown block: those in it, and on the lines below it.
std::vector<const Property*> fields_of(const Document& note, const Block& block);
Splice block_field_added(const Document& note, const Conventions& conventions, const Block& block,
                         std::string_view name, std::string_view value);

// The `data-` attribute of the element around a page's block. With no value, it goes.
Splices attribute_set(const Document& page, const Block& block, std::string_view name,
                      std::optional<std::string_view> value);

}  // namespace ibid
