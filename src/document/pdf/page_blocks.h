#pragma once

#include <span>
#include <stop_token>
#include <vector>

#include "document/pdf/page_layout.h"

namespace ibid {

struct PageBlock {
  enum class Kind { paragraph, heading, item, code, table };

  Kind kind = Kind::paragraph;
  int level = 0;  // Of a heading, from 1; of an item, how many items it is nested in.
  std::vector<Row> lines;
  Table table;
};

// For each page, its blocks in the order of reading. A page's last sentence may end with words of
// the next page. The pages must outlive them.
std::vector<std::vector<PageBlock>> blocks_of(std::span<const Page> pages,
                                              const std::stop_token& stop);

}  // namespace ibid
