#pragma once

#include <functional>
#include <string>
#include <string_view>

// Markdown as cmark-gfm, the reference parser, reads it.
namespace ibid {

// Raw HTML and addresses that could run a script are left out.
std::string html_of(std::string_view markdown);

// Whether it has raw HTML, an image, or a link to an address that is not allowed.
bool has_live_markup(std::string_view markdown,
                     const std::function<bool(std::string_view address)>& is_allowed);

}  // namespace ibid
