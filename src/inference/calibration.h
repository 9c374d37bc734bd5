#pragma once

#include "inference/embedder.h"

namespace ibid {

// The cosine of two embeddings of one model.
float cosine(const Embedding& a, const Embedding& b);

// Measures Embedder::related_from on a few questions and passages. It cannot be a constant:
// unrelated texts lie near 0 for one model and near 0.75 for another. Throws Fault::usage for a
// model that does not tell them apart.
float measure_related_from(Embedder& embedder, const std::stop_token& stop);

}  // namespace ibid
