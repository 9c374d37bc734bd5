#pragma once

#include "edits/text_edits.h"

// Tags, where the note keeps them. They match whatever their case. Each result has been read again,
// and is refused unless the note then has just the tags that were meant.
namespace ibid {

// Without its "#" or brackets.
std::string tag_name_in(std::string_view written);

// Into the property of tags, or a line of nothing but tags, or else a new property.
Splices tag_added(const Document& note, const Conventions& conventions, std::string_view tag);

// From everywhere in the note. One inside a sentence leaves its word behind.
Splices tag_removed(const Document& note, std::string_view tag);

// With the tags below it: "a/b" follows "a".
Splices tag_renamed(const Document& note, const Conventions& conventions, std::string_view from,
                    std::string_view to);

}  // namespace ibid
