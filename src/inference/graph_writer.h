#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"
#include "inference/onnx_fields.h"

namespace ibid {

// Writes an ONNX model. Large constants go to a second file beside it, which ONNX Runtime maps
// instead of reading, so a table of word vectors costs only the rows that are used.
class GraphWriter {
 public:
  using Value = std::string;  // The name of an input, a constant or a node's result.

  GraphWriter(Path graph_file, Path data_file);

  // Whole numbers, a row for each text and a column for each token.
  Value token_input(const std::string& name);

  template <typename T>
  Value constant(const std::vector<T>& numbers, const std::vector<std::size_t>& shape) {
    static_assert(std::same_as<T, float> || std::same_as<T, std::int8_t> ||
                  std::same_as<T, std::int64_t>);
    const auto type = sizeof(T) == 4 ? onnx::kFloat : sizeof(T) == 1 ? onnx::kInt8 : onnx::kInt64;
    return constant(
        type, {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(T)}, shape);
  }

  // `name` is a standard operator's, or "com.microsoft." and one of ONNX Runtime's own.
  Value apply(std::string_view name, const std::vector<Value>& inputs,
              const std::string& attributes = {});
  static std::string attribute(std::string_view name, int value);
  static std::string attribute(std::string_view name, float value);

  void finish(const Value& output);

 private:
  Value constant(onnx::DataType type, std::string_view bytes,
                 const std::vector<std::size_t>& shape);
  Value new_value();

  Path graph_file_;
  Path data_file_;
  Descriptor data_;
  std::size_t data_size_ = 0;
  std::string graph_;
  int values_ = 0;
};

}  // namespace ibid
