#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"
#include "inference/onnx_fields.h"

namespace ibid {

// A table of numbers inside a weights file; a vector is one row, and a convolution has its kernels
// side by side. A linear layer has a row for each output, as in PyTorch, however the file stores
// it.
struct Matrix {
  std::size_t rows = 0;
  std::size_t columns = 0;
  onnx::DataType type = onnx::kFloat;
  std::string_view bytes;
  bool transposed = false;
  // For integer types: one of each for the whole matrix, or one a row.
  std::vector<float> scales;
  std::vector<std::int64_t> zero_points;

  std::vector<float> row(std::size_t index) const;
};

// A model's parameters by their PyTorch names, read in place from a safetensors file or from an
// ONNX export, quantised or not. Throws Fault::damaged for a file that is neither.
class Weights {
 public:
  explicit Weights(const Path& path);

  // Null if there is none of that name in a form that can be read.
  const Matrix* find(const std::string& name) const;
  const std::map<std::string, Matrix>& all() const { return matrices_; }

 private:
  void read_safetensors();
  void read_onnx();
  void add(std::string_view name, const std::vector<std::int64_t>& shape, Matrix matrix);

  MappedFile file_;
  std::map<std::string, Matrix> matrices_;
};

}  // namespace ibid
