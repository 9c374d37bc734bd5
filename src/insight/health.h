#pragma once

#include <functional>
#include <string>
#include <vector>

#include "index/snapshot.h"
#include "retrieval/names.h"

namespace ibid {

// All the links of one note to one target that is no file of the vault.
struct BrokenLink {
  std::uint32_t note = 0;  // In the snapshot.
  std::string target;      // As in Link::target.
  std::uint32_t count = 0;
};

struct LinkHealth {
  std::vector<BrokenLink> broken;      // By path, then by target.
  std::vector<std::uint32_t> orphans;  // Notes with no link to or from another note, by path.
};

// Reads no note, and takes time in proportion to the vault's links. A note that is `closed` is not
// listed, and links to and from it do not count.
LinkHealth link_health(const Snapshot& snapshot, const NoteNames& names,
                       const std::function<bool(std::string_view path)>& closed = {});

// Where the first of them stands.
Range range_of(const BrokenLink& broken, const Document& note);

}  // namespace ibid
