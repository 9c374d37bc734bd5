#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "document/scanning.h"

// What web pages and the HTML inside Markdown have in common.
namespace ibid {

// Names are in lower case.
bool is_block_element(std::string_view name);
bool is_inline_element(std::string_view name);

// The name in the opening or closing tag that `text` starts with; empty if there is none.
std::string tag_name(std::string_view text);

// The length of the whole tag that `text` starts with; 0 if there is none.
Offset tag_length(std::string_view text);

// An attribute's value as written, without its quotes. It points into `tag`.
std::optional<std::string_view> attribute_in(std::string_view tag, std::string_view name);

// All of an attribute, which may have no value, as in `<input checked>`. It points into `tag`.
std::optional<std::string_view> written_attribute(std::string_view tag, std::string_view name);

// The numeric or common named character reference, such as `&amp;`, at this place.
std::optional<Markup> entity_at(std::string_view text, Offset at);

// The link that an `<a>` or `<img>` tag makes.
std::optional<Link> link_in_tag(const Document& document, Range tag);

// A link to the URL or relative path that is written at `address`.
Link link_to(const Document& document, Range address);

}  // namespace ibid
