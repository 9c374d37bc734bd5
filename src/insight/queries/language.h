#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/error.h"
#include "insight/queries/values.h"

// The grammar of a query. See docs/queries.md.
namespace ibid {

// The info string of a fenced block that holds a live query.
inline constexpr std::string_view kQueryFence = "ibid";

struct QueryWord {
  std::string text;  // Without its quotes.
  std::size_t start = 0;
  std::size_t end = 0;
  bool quoted = false;
};

// Its message ends with the query's line, and marks below the word.
class QueryError : public Error {
 public:
  QueryError(std::string_view query, const QueryWord& word, const std::string& why);

  std::string reason;
  std::size_t start;
  std::size_t end;
};

struct QueryCondition {
  enum class Kind : std::uint8_t { all, any, negation, comparison, is_empty, is_set };

  Kind kind = Kind::all;
  std::vector<QueryCondition> parts;  // Of the first three kinds.
  QueryWord field;
  Sign sign = Sign::equal;
  QueryWord value;
};

struct VaultQuery {
  struct Measure {
    std::string function;  // sum, average, min or max.
    QueryWord field;
  };
  struct Order {
    QueryWord field;
    bool descending = false;
  };

  std::string text;
  QueryWord source;  // In lower case and in the plural.
  std::optional<QueryWord> place;
  QueryCondition where;
  std::string where_text;
  std::optional<QueryWord> group;
  bool count = false;
  std::vector<Measure> measures;
  std::vector<QueryWord> shown;
  std::vector<Order> order;
  std::optional<std::size_t> limit;

  bool gives_totals() const { return count || !measures.empty(); }
};

// Throws QueryError, or Fault::limit past 4,000 bytes. Fields are checked when it runs.
VaultQuery parse_query(std::string_view text);

// As a query must have it: in quotes unless it is one plain word.
std::string query_word(std::string_view text);

}  // namespace ibid
