#include "inference/reranker.h"

namespace ibid {
namespace {

// So that a pasted page, given as the question, leaves room for the text.
constexpr std::size_t kMaxQuestionTokens = 96;

}  // namespace

Reranker::Reranker(const PreparedFiles& files, PairStyle style, int threads)
    : style_(style), tokenizer_(files.vocabulary()), encoder_(files.graph(), threads) {}

std::vector<float> Reranker::score(std::string_view question, std::span<const std::string> texts,
                                   const std::stop_token& stop) {
  TokenIds opening = tokenizer_.encode(question, kMaxQuestionTokens);
  if (style_ == PairStyle::roberta) opening.push_back(opening.back());
  std::vector<TokenIds> pairs;
  for (const std::string& text : texts) {
    const TokenIds ids = tokenizer_.encode(text, kMaxTokens - opening.size() + 1);
    pairs.emplace_back(opening).append_range(std::span(ids).subspan(1));
  }
  std::vector<float> logits(texts.size());
  encoder_.run(
      pairs, stop, [&](std::size_t i, std::span<const float> output) { logits[i] = output[0]; },
      style_ == PairStyle::bert ? opening.size() : Encoder::kOneText);
  return logits;
}

}  // namespace ibid
