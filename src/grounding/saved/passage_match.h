#pragma once

#include <optional>
#include <string_view>

#include "document/document.h"

// Finding a passage again in a text that has changed. Time is linear in the text. Of places that
// are as good, the one nearest to the byte `near` wins.
namespace ibid {

// Whatever the line ends, but never as part of a longer word or number.
std::optional<Range> find_whole(std::string_view text, std::string_view passage,
                                std::uint32_t near);

// The run of sentences that is most like it, if they have at least half their words in common.
std::optional<Range> find_similar(const Document& document, std::string_view passage,
                                  std::uint32_t near);

}  // namespace ibid
