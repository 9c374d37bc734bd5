#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "inference/encoder.h"
#include "inference/search_model.h"
#include "inference/sentence_embedder.h"

namespace ibid {

// How a model was trained to see two texts.
enum class PairStyle : std::uint8_t {
  bert,     // One separator, and a token type for each text.
  roberta,  // Two separators.
};

// A cross-encoder: it reads a question and a text together, which is slower than comparing their
// vectors and more exact. Safe on many threads.
class Reranker {
 public:
  // Of a question and a text together. What is beyond is not read.
  static constexpr std::size_t kMaxTokens = 384;

  Reranker(const PreparedFiles& files, PairStyle style, int threads);

  // A logit for each text: about -11 for nothing in common, and above 0 for an answer.
  std::vector<float> score(std::string_view question, std::span<const std::string> texts,
                           const std::stop_token& stop);

 private:
  PairStyle style_;
  Tokenizer tokenizer_;
  Encoder encoder_;
};

// For install() and is_installed().
SearchModel reranking_model(Language language);

// Throws Fault::not_found if the model is not installed.
std::unique_ptr<Reranker> open_reranker(const SearchModel& model, const Home& home, int threads);

}  // namespace ibid
