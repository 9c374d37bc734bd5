#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"

namespace ibid {

// A direction of length 1, as `values` times `scale`.
struct Embedding {
  std::vector<std::int8_t> values;
  float scale = 0;
};

// Turns text into vectors. One call at a time.
class Embedder {
 public:
  virtual ~Embedder() = default;

  // Differs between models whose vectors cannot be compared; usable as a file name.
  virtual std::string id() const = 0;
  virtual std::size_t dimensions() const = 0;
  // The cosine from which a passage is probably about a question, for this model.
  virtual float related_from() const = 0;

  virtual Embedding embed_query(std::string_view query) = 0;
  // In the order given. Throws Fault::cancelled within a fraction of a second of a stop.
  virtual std::vector<Embedding> embed_passages(std::span<const std::string> passages,
                                                const std::stop_token& stop) = 0;
};

}  // namespace ibid
