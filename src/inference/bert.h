#pragma once

#include "base/progress.h"
#include "inference/graph_writer.h"
#include "inference/weights.h"

namespace ibid {

// What a BERT encoder's weights do not say about it.
struct BertShape {
  int layers = 0;
  int heads = 0;
  float epsilon = 0;
  std::size_t first_position = 0;  // RoBERTa counts from 2.
};

bool has_bert_weights(const Weights& weights, const BertShape& shape);

// Writes the encoder with int8 weights and ONNX Runtime's fused operators. The graph takes
// input_ids and token_type_ids, and no attention mask: the texts of a batch must be of one length.
// Throws Fault::damaged if a weight is missing.
void write_bert(const Weights& weights, const BertShape& shape, GraphWriter& graph,
                const Monitor& monitor);

// The same with the classifier on top, so that the graph gives one number for each text.
void write_bert_classifier(const Weights& weights, const BertShape& shape, GraphWriter& graph,
                           const Monitor& monitor);

}  // namespace ibid
