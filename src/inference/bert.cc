#include "inference/bert.h"

#include "base/clock.h"
#include "base/error.h"
#include "inference/quantize.h"

namespace ibid {
namespace {

using Value = GraphWriter::Value;

// Without VNNI, x86 adds two products of a byte and a weight in 16 bits. With weights up to 64
// that cannot saturate, so every processor gives the same vectors, at full speed.
constexpr int kWeightLimit = 64;
constexpr int kTableLimit = 127;

class BertWriter {
 public:
  BertWriter(const Weights& weights, const BertShape& shape, GraphWriter& graph,
             const std::stop_token& stop)
      : weights_(weights), shape_(shape), graph_(graph), stop_(stop) {}

  Value embeddings() {
    const Value ids = graph_.token_input("input_ids");
    const Value types = graph_.token_input("token_type_ids");
    const Value length = graph_.apply("Shape", {ids}, GraphWriter::attribute("start", 1));
    const Value positions = graph_.apply(
        "Slice", {table("embeddings.position_embeddings.weight", shape_.first_position),
                  whole_number(0), length});
    const Value kinds =
        graph_.apply("Gather", {table("embeddings.token_type_embeddings.weight"), types});
    return add_and_normalize(words(ids), graph_.apply("Add", {kinds, positions}), "embeddings");
  }

  // Only the tokens in `wanted` get new states; they attend to all those of `input`.
  Value layer(const Value& input, const Value& wanted, int index) {
    const std::string name = formatted("encoder.layer.{}.", index);
    const Value attended = graph_.apply(
        "com.microsoft.MultiHeadAttention",
        {linear(wanted, name + "attention.self.query"), linear(input, name + "attention.self.key"),
         linear(input, name + "attention.self.value")},
        GraphWriter::attribute("num_heads", shape_.heads));
    const Value mixed = add_and_normalize(linear(attended, name + "attention.output.dense"), wanted,
                                          name + "attention.output");
    // The approximation's error is far below that of rounding the weights.
    const Value wide =
        graph_.apply("com.microsoft.FastGelu", {linear(mixed, name + "intermediate.dense")});
    return add_and_normalize(linear(wide, name + "output.dense"), mixed, name + "output");
  }

  Value first_token(const Value& states) {
    return graph_.apply("Slice", {states, whole_number(0), whole_number(1), whole_number(1)});
  }

  Value classify(const Value& state) {
    const bool has_pooler = weights_.find("pooler.dense.weight") != nullptr;
    const Value pooled =
        graph_.apply("Tanh", {linear(state, has_pooler ? "pooler.dense" : "classifier.dense")});
    return linear(pooled, has_pooler ? "classifier" : "classifier.out_proj");
  }

 private:
  Value whole_number(std::int64_t value) { return graph_.constant(std::vector{value}, {1}); }

  const Matrix& matrix(const std::string& name) const {
    const Matrix* found = weights_.find(name);
    if (found == nullptr) fail(Fault::damaged, "the weights lack {}", name);
    return *found;
  }

  Value vector(const std::string& name) {
    return graph_.constant(matrix(name).row(0), {matrix(name).columns});
  }

  Value table(const std::string& name, std::size_t first_row = 0) {
    const Matrix& source = matrix(name);
    std::vector<float> values;
    for (std::size_t row = first_row; row < source.rows; ++row)
      values.append_range(source.row(row));
    return graph_.constant(values, {source.rows - first_row, source.columns});
  }

  struct Quantized {
    std::vector<std::int8_t> values;
    std::vector<float> scales;  // One a row.
  };

  Quantized quantized(const Matrix& source, int limit) const {
    Quantized result{.values = std::vector<std::int8_t>(source.rows * source.columns)};
    for (std::size_t row = 0; row < source.rows; ++row) {
      check_stop(stop_);
      result.scales.push_back(
          quantize(source.row(row), limit, std::span(result.values).subspan(row * source.columns)));
    }
    return result;
  }

  Value words(const Value& ids) {
    const Matrix& source = matrix("embeddings.word_embeddings.weight");
    const auto [values, scales] = quantized(source, kTableLimit);
    const Value rows =
        graph_.apply("Gather", {graph_.constant(values, {source.rows, source.columns}), ids});
    const Value widened = graph_.apply("Cast", {rows}, GraphWriter::attribute("to", onnx::kFloat));
    return graph_.apply(
        "Mul", {widened, graph_.apply("Gather", {graph_.constant(scales, {source.rows, 1}), ids})});
  }

  Value linear(const Value& input, const std::string& name) {
    const Matrix& source = matrix(name + ".weight");
    const auto [values, scales] = quantized(source, kWeightLimit);
    std::vector<std::int8_t> transposed(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
      transposed[i % source.columns * source.rows + i / source.columns] = values[i];
    }
    const Value no_zero_point;
    return graph_.apply(
        "com.microsoft.DynamicQuantizeMatMul",
        {input, graph_.constant(transposed, {source.columns, source.rows}),
         graph_.constant(scales, {source.rows}), no_zero_point, vector(name + ".bias")});
  }

  Value add_and_normalize(const Value& input, const Value& other, const std::string& name) {
    return graph_.apply(
        "com.microsoft.SkipLayerNormalization",
        {input, other, vector(name + ".LayerNorm.weight"), vector(name + ".LayerNorm.bias")},
        GraphWriter::attribute("epsilon", shape_.epsilon));
  }

  const Weights& weights_;
  const BertShape& shape_;
  GraphWriter& graph_;
  const std::stop_token& stop_;
};

}  // namespace

bool has_bert_weights(const Weights& weights, const BertShape& shape) {
  const std::string last = formatted("encoder.layer.{}.", shape.layers - 1);
  return weights.find("embeddings.word_embeddings.weight") != nullptr &&
         weights.find(last + "attention.self.query.weight") != nullptr &&
         weights.find(last + "attention.self.query.bias") != nullptr;
}

void write_bert(const Weights& weights, const BertShape& shape, GraphWriter& graph,
                const Monitor& monitor) {
  BertWriter writer(weights, shape, graph, monitor.stop);
  Value states = writer.embeddings();
  for (int layer = 0; layer < shape.layers; ++layer) {
    states = writer.layer(states, states, layer);
    monitor.report({"Preparing the search model", layer + 1U, static_cast<unsigned>(shape.layers)});
  }
  graph.finish(states);
}

void write_bert_classifier(const Weights& weights, const BertShape& shape, GraphWriter& graph,
                           const Monitor& monitor) {
  BertWriter writer(weights, shape, graph, monitor.stop);
  Value states = writer.embeddings();
  for (int layer = 0; layer < shape.layers; ++layer) {
    // The classifier reads one token, which saves most of the last layer's work.
    const bool is_last = layer + 1 == shape.layers;
    states = writer.layer(states, is_last ? writer.first_token(states) : states, layer);
    monitor.report({"Preparing the reranker", layer + 1U, static_cast<unsigned>(shape.layers)});
  }
  graph.finish(writer.classify(states));
}

}  // namespace ibid
