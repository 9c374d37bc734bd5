#pragma once

#include "insight/queries/sources.h"

namespace ibid::queries {

// Gives a query's words their meaning. Each call throws QueryError for a word that has none.
struct FieldBinder {
  const VaultQuery& query;
  const Notes& notes;
  const ItemSource& source;

  Field field(const QueryWord& word) const;
  // One that has values to show.
  Field readable(const QueryWord& word) const;
  Predicate filter(const QueryCondition& where) const;
};

// Its place among the field's choices, or -1.
int choice_at(const Field& field, std::string_view value);
// What a value is grouped by: a time counts as its day, and a link as its target.
std::string_view group_label(const Field& field, std::string_view value);

}  // namespace ibid::queries
