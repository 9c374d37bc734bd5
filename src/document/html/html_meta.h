#pragma once

#include <string_view>

#include "document/document.h"

// A page's properties are its <meta name content> elements, and a link's type is an attribute.
namespace ibid {

inline constexpr std::string_view kLinkTypeAttribute = "data-link-type";

// False for a name that speaks to browsers or search engines, such as "viewport" or "og:image".
bool names_page_property(std::string_view name);

// `tag` is a <meta> tag in the document's text.
void add_meta_property(Document& document, std::string_view tag);

// Once the page is read: types its links, and fills in what its properties mean.
void interpret_page(Document& document);

// With each character reference replaced.
std::string html_unescaped(std::string_view html);

}  // namespace ibid
