#pragma once

#include <array>
#include <functional>
#include <string_view>

#include "base/progress.h"
#include "inference/sentence_embedder.h"

// A model as sentence-transformers or an ONNX export lays it out, and its installed form.
namespace ibid {

// The small files that are read, where they exist.
inline constexpr std::array kDescriptionFiles = {
    "config.json",  "tokenizer.json",        "sentence_bert_config.json",
    "modules.json", "1_Pooling/config.json", "config_sentence_transformers.json"};
// The weights, best first. Only one is read.
inline constexpr std::array kWeightFiles = {"model.safetensors", "onnx/model_quantized.onnx",
                                            "model_quantized.onnx", "onnx/model.onnx",
                                            "model.onnx"};

// What is known better than the model's own files say. Zero and empty leave them the say.
struct Overrides {
  std::size_t max_tokens = 0;
  std::string_view query_prefix;
  std::string_view passage_prefix;
};

// Which of kWeightFiles to use, among those that `exist`, for the model described in `source`.
// Throws Fault::usage for a model that cannot be run, so that its weights need not be fetched.
std::string choose_weights(const Path& source, const std::function<bool(std::string_view)>& exists);

// Fills the empty folder `target` from `source`, which is only read, and tries the result out.
void prepare_model(const Path& source, const Overrides& overrides, const PreparedFiles& target,
                   const Monitor& monitor);

// The same for a cross-encoder of the catalogue.
void prepare_reranker(const Path& source, const PreparedFiles& target, const Monitor& monitor);

EmbedderSettings read_settings(const PreparedFiles& files);

}  // namespace ibid
