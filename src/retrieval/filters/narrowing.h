#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "index/index.h"
#include "retrieval/query.h"

namespace ibid {

struct FilterLabel {
  enum class Kind : std::uint8_t { tag, person, date, edited, property, type, link };

  Kind kind = Kind::tag;
  std::string label;    // "#ops", "21 – 27 Sep 2026", "depends on → Billing API"
  bool applied = true;  // False if it would have left too little.

  bool operator==(const FilterLabel&) const = default;
};

struct Narrowed {
  Query query;
  std::vector<FilterLabel> labels;
};

// Reads the filters in the query's text and applies those that leave enough to answer from: sets
// `within`, and takes their words out of the terms. Reads notes only for links and tasks.
Narrowed narrow(Index& index, const Query& query, Date today);

}  // namespace ibid
