#pragma once

#include <string>

#include "inference/embedder.h"
#include "inference/encoder.h"
#include "inference/tokenizer.h"

namespace ibid {

// How a model's token vectors become one vector for a text.
struct EmbedderSettings {
  std::size_t max_tokens = 0;
  bool first_token_only = false;  // Otherwise the mean of all.
  std::string query_prefix;
  std::string passage_prefix;
  std::size_t dimensions = 0;
  float related_from = 0;
};

// The files of an installed model, all made on this machine.
struct PreparedFiles {
  Path folder;

  Path graph() const { return folder / "graph.onnx"; }
  Path weights() const { return folder / "weights.bin"; }
  Path vocabulary() const { return folder / "vocabulary.bin"; }
  Path settings() const { return folder / "settings.json"; }
};

class SentenceEmbedder final : public Embedder {
 public:
  SentenceEmbedder(std::string id, const PreparedFiles& files, EmbedderSettings settings,
                   int threads);

  std::string id() const override { return id_; }
  std::size_t dimensions() const override { return settings_.dimensions; }
  float related_from() const override { return settings_.related_from; }
  Embedding embed_query(std::string_view query) override;
  std::vector<Embedding> embed_passages(std::span<const std::string> passages,
                                        const std::stop_token& stop) override;

 private:
  std::vector<Embedding> embed(const std::string& prefix, std::span<const std::string> texts,
                               const std::stop_token& stop);
  Embedding pool(std::span<const float> states, std::size_t tokens) const;

  std::string id_;
  EmbedderSettings settings_;
  Tokenizer tokenizer_;
  Encoder encoder_;
};

}  // namespace ibid
