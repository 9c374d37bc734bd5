#pragma once

#include <span>
#include <string>
#include <vector>

#include "document/ontology.h"
#include "retrieval/span.h"

// A typed link is one in the value of a property, such as `depends_on: [[Billing API]]`.
namespace ibid {

// The notes that links of this type lead to from `note`, or from which they lead to it. A link of
// the inverse type counts as one in the other direction.
enum class Way : std::uint8_t { outgoing, incoming };
std::vector<std::uint32_t> linked_by(const Snapshot& snapshot, std::uint32_t note,
                                     const LinkType& type, Way way);

struct Connection {
  std::string vault;
  std::shared_ptr<const Note> from;
  std::string type;  // As the property is written.
  std::shared_ptr<const Note> to;
};

// In the order of the notes. A link that its target repeats with the inverse type comes once.
std::vector<Connection> connections_among(const Snapshot& snapshot, const std::string& vault,
                                          std::span<const std::shared_ptr<const Note>> notes,
                                          std::size_t limit);

// "depends on" for "depends_on" and "dependsOn".
std::string in_words(std::string_view property);

}  // namespace ibid
