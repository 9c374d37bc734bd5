#pragma once

#include <set>

#include "app/turns/filtering.h"
#include "app/turns/research.h"

namespace ibid {

// The searches of one turn, as TurnContext calls them. Its arguments must outlive it.
class TurnSearch {
 public:
  TurnSearch(const Reach& reach, const EventSink& on_event, const Monitor& monitor)
      : reach_(reach), on_event_(on_event), monitor_(monitor) {}

  Evidence find_evidence(Query query, Readership readership);
  std::vector<Embedding> embed(std::span<const std::string> texts) const;

 private:
  std::vector<Query> narrow_each(const Query& query, FilterLine& line) const;
  Evidence search(const Query& query, std::span<Query> queries, Readership readership);
  OpenVault::Found find_within_limits(OpenVault& vault, Query& query) const;
  void add_connections(Evidence& evidence, std::span<const Span> read) const;

  const Reach& reach_;
  const EventSink& on_event_;
  const Monitor& monitor_;
  std::shared_ptr<SemanticSearch> search_model_;
  std::set<std::string> told_;
};

}  // namespace ibid
