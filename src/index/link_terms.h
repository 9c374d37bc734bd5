#pragma once

#include <string>
#include <string_view>

// The target of each link is a term of the passage that has the link, so that backlinks need no
// note to be read. Its key starts with the name that the target ends in.
namespace ibid {

// No word of a text or a query starts with it.
inline constexpr char kLinkMark = '\x02';

// A path or a target, folded, without a slash at the end or the extension of a note.
std::string link_stem(std::string_view path);
// The folder that a stem such as "guide/index" stands for; empty for any other.
std::string_view folder_stood_for(std::string_view stem);

// What the keys of all targets that may mean this path or name start with.
std::string link_key_start(std::string_view path);
std::string link_key(std::string_view target);
std::string_view target_of_key(std::string_view key);

}  // namespace ibid
