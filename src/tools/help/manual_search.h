#pragma once

#include "retrieval/ranking/ranking.h"
#include "tools/help/manual.h"

// The docs, searched as a vault is. Their index is made by a process's first search, and
// is no vault. Safe on many threads.
namespace ibid {

// Without words that say nothing here, such as "ibid", unless they are all.
Query help_query(Query query);

Ranking rank_help(const Query& query, const Relevance& relevance = {});

// Whether each word of the query is somewhere in the docs.
bool help_has_all_words(const Query& query);

struct HelpHit {
  const HelpSection* section;
  std::string snippet;
  bool is_named = false;  // The topic is its address or its title.
};

// The sections for an address, a title, some words or a question, best first. While `typing`, the
// last word may be unfinished.
std::vector<HelpHit> search_help(std::string_view topic, std::size_t limit, bool typing = false);

}  // namespace ibid
