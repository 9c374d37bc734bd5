#pragma once

#include <functional>
#include <memory>
#include <span>
#include <stop_token>

#include "base/file.h"
#include "inference/tokenizer.h"

namespace ibid {

// A transformer on ONNX Runtime: token ids in, numbers out. What the numbers mean is the caller's
// business. It keeps no thread between calls.
class Encoder {
 public:
  // The graph's first output for input number `index`; for an embedding model, a row for each
  // token. Called once for each input, in any order and from several threads at once.
  using Receiver = std::function<void(std::size_t index, std::span<const float> output)>;

  // The graph is run as it is: it comes from write_bert or `optimize`. Throws Fault::damaged.
  Encoder(const Path& graph_file, int threads);
  ~Encoder();

  // Tokens from place `second_text` on have the type 1. Throws Fault::cancelled within one
  // operator's time of a stop.
  static constexpr std::size_t kOneText = SIZE_MAX;
  void run(std::span<const TokenIds> inputs, const std::stop_token& stop, const Receiver& receive,
           std::size_t second_text = kOneText);

  // Saves anybody's ONNX encoder with its operators fused, and its weights in `data_file` beside.
  static void optimize(const Path& source, const Path& graph_file, const Path& data_file);

 private:
  class Session;
  std::unique_ptr<Session> session_;
  int threads_;
};

}  // namespace ibid
