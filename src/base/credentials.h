#pragma once

#include <string>
#include <string_view>
#include <vector>

// Keys, tokens and passwords that can be told by their form. See docs/privacy.md.
namespace ibid {

// Parts of `text`, in order and apart. Takes time in proportion to the text.
std::vector<std::string_view> find_credentials(std::string_view text);

// Each credential becomes a mask such as "[masked credential 3f9a1c]", which is the same for the
// same credential while this process lives. JSON text stays JSON.
std::string mask_credentials(std::string_view text);

// A part of a credential cannot be recognised. So `part`, a view into `text`, grows to hold all of
// each one that it cuts and the words that name it, or shrinks to hold none of a long one.
std::string_view without_cut_credentials(std::string_view text, std::string_view part);

// The masks in a text, in order.
std::vector<std::string_view> find_masks(std::string_view text);

// Puts back each credential of `original` where `text` has its mask. Other masks stay.
std::string unmask_credentials(std::string_view text, std::string_view original);

}  // namespace ibid
