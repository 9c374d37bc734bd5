#include "inference/sentence_embedder.h"

#include <cmath>

#include "base/clock.h"
#include "base/error.h"
#include "inference/quantize.h"

namespace ibid {

SentenceEmbedder::SentenceEmbedder(std::string id, const PreparedFiles& files,
                                   EmbedderSettings settings, int threads)
    : id_(std::move(id)),
      settings_(std::move(settings)),
      tokenizer_(files.vocabulary()),
      encoder_(files.graph(), threads) {}

Embedding SentenceEmbedder::embed_query(std::string_view query) {
  const std::string text(query);
  return std::move(embed(settings_.query_prefix, {&text, 1}, {}).front());
}

std::vector<Embedding> SentenceEmbedder::embed_passages(std::span<const std::string> passages,
                                                        const std::stop_token& stop) {
  return embed(settings_.passage_prefix, passages, stop);
}

std::vector<Embedding> SentenceEmbedder::embed(const std::string& prefix,
                                               std::span<const std::string> texts,
                                               const std::stop_token& stop) {
  std::vector<TokenIds> inputs;
  for (const std::string& text : texts) {
    check_stop(stop);
    inputs.push_back(tokenizer_.encode(prefix + text, settings_.max_tokens));
  }
  std::vector<Embedding> embeddings(texts.size());
  encoder_.run(inputs, stop, [&](std::size_t index, std::span<const float> states) {
    embeddings[index] = pool(states, inputs[index].size());
  });
  return embeddings;
}

Embedding SentenceEmbedder::pool(std::span<const float> states, std::size_t tokens) const {
  const std::size_t width = settings_.dimensions;
  if (states.size() != tokens * width) {
    fail(Fault::usage, "the model does not give {} numbers for each token", width);
  }
  std::vector<float> sum(width);
  for (std::size_t token = 0; token < (settings_.first_token_only ? 1 : tokens); ++token) {
    for (std::size_t i = 0; i < width; ++i) sum[i] += states[token * width + i];
  }
  Embedding embedding{.values = std::vector<std::int8_t>(width)};
  quantize(sum, 127, embedding.values);
  // From the rounded values, so that the length is exactly 1.
  int squares = 0;
  for (const std::int8_t value : embedding.values) squares += value * value;
  embedding.scale = squares > 0 ? 1 / std::sqrt(static_cast<float>(squares)) : 0;
  return embedding;
}

}  // namespace ibid
