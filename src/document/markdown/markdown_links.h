#pragma once

#include <optional>
#include <string_view>

#include "document/scanning.h"

// Each function reads from the start of `text`, and its results point into it.
namespace ibid {

// `[[target#heading#^block|label]]`
struct WikiLink {
  std::string_view whole;
  std::string_view target;
  std::string_view heading;
  std::string_view block;
  std::string_view label;
  std::string_view shown;  // What a reader sees.
};
std::optional<WikiLink> wiki_link(std::string_view text);

// `(address "title")`
struct Destination {
  std::string_view whole;
  std::string_view address;
};
std::optional<Destination> link_destination(std::string_view text);

// An address that stands in prose, without the punctuation of the sentence around it.
std::string_view bare_address(std::string_view text);

// The note that a property's value names: "Ada" for `[[People/Ada|her]]`, and for `Ada`.
std::string_view name_in(std::string_view value);

}  // namespace ibid
