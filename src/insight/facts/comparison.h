#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "insight/facts/assertion.h"

namespace ibid::facts {

enum class Agreement : std::uint8_t { incomparable, agree, unclear, differ };

// Whether the values could both be true, if they were about the same thing.
Agreement compare_values(const Assertion& a, const Assertion& b);

// What two assertions are both about.
struct Matter {
  std::string subject;
  std::string about;
  bool doubtful = false;
};

// Whether the vault has a note, tag or person of this name; or, if `partly`, several notes whose
// names start so.
using IsNamed = std::function<bool(std::string_view phrase, bool partly)>;

// Nothing if they are about different things, or about nothing with a name.
std::optional<Matter> common_matter(const Assertion& a, const Assertion& b,
                                    const IsNamed& is_named);

// Two assertions with a common matter share at least one of these. The first is the same for those
// that are worded alike.
std::vector<std::int64_t> keys_of(const Assertion& assertion);

}  // namespace ibid::facts
