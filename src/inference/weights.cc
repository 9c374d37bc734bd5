#include "inference/weights.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/json.h"
#include "inference/protobuf.h"

namespace ibid {
namespace {

using protobuf::Message;

static_assert(std::endian::native == std::endian::little);

template <typename T>
T load(std::string_view bytes, std::size_t index) {
  T value;
  std::memcpy(&value, bytes.data() + index * sizeof value, sizeof value);
  return value;
}

// 0 for a type that is not read.
std::size_t width_of(onnx::DataType type) {
  if (type == onnx::kFloat) return 4;
  if (type == onnx::kFloat16 || type == onnx::kBfloat16) return 2;
  return type == onnx::kInt8 || type == onnx::kUint8 ? 1 : 0;
}

float number_at(std::string_view bytes, onnx::DataType type, std::size_t index) {
  switch (type) {
    case onnx::kInt8:
      return load<std::int8_t>(bytes, index);
    case onnx::kUint8:
      return load<std::uint8_t>(bytes, index);
    case onnx::kFloat16:
      return load<_Float16>(bytes, index);
    case onnx::kBfloat16:
      return std::bit_cast<float>(std::uint32_t{load<std::uint16_t>(bytes, index)} << 16);
    default:
      return load<float>(bytes, index);
  }
}

Matrix unshaped(const Message& tensor) {
  const auto type = tensor.integers(onnx::tensor::kType);
  const std::string_view raw = tensor.bytes(onnx::tensor::kRaw);
  return {.type = static_cast<onnx::DataType>(type.empty() ? 0 : type[0]),
          .bytes = raw.empty() ? tensor.bytes(onnx::tensor::kFloats) : raw};
}

template <typename T>
std::vector<T> numbers_of(const Message& tensor) {
  const auto listed = tensor.integers(onnx::tensor::kIntegers);
  std::vector<T> numbers(listed.begin(), listed.end());
  const Matrix packed = unshaped(tensor);
  const std::size_t width = width_of(packed.type);
  for (std::size_t i = 0; width > 0 && i < packed.bytes.size() / width; ++i) {
    numbers.push_back(static_cast<T>(number_at(packed.bytes, packed.type, i)));
  }
  return numbers;
}

// An export loses the names of linear layers' weights, but keeps them in its nodes':
// "/encoder/layer.0/output/dense/MatMul" multiplies by "encoder.layer.0.output.dense.weight".
std::map<std::string_view, std::string> linear_layers(const Message& graph) {
  std::map<std::string_view, std::string> names;
  for (const std::string_view bytes : graph.all(onnx::graph::kNode)) {
    const Message node(bytes);
    const std::string_view path = node.bytes(onnx::node::kName);
    const auto inputs = node.all(onnx::node::kInput);
    if (!node.bytes(onnx::node::kOperator).starts_with("MatMul") || inputs.size() < 2 ||
        !path.starts_with('/')) {
      continue;
    }
    std::string name(path.substr(1, path.rfind('/')));
    std::ranges::replace(name, '/', '.');
    names[inputs[1]] = name + "weight";
  }
  return names;
}

}  // namespace

std::vector<float> Matrix::row(std::size_t index) const {
  const float scale = scales.empty() ? 1 : scales[index % scales.size()];
  const float zero = zero_points.empty() ? 0 : zero_points[index % zero_points.size()];
  std::vector<float> values(columns);
  for (std::size_t i = 0; i < columns; ++i) {
    const std::size_t place = transposed ? i * rows + index : index * columns + i;
    values[i] = (number_at(bytes, type, place) - zero) * scale;
  }
  return values;
}

Weights::Weights(const Path& path) : file_(path) {
  if (path.extension() == ".onnx") {
    read_onnx();
  } else {
    read_safetensors();
  }
}

const Matrix* Weights::find(const std::string& name) const {
  const auto found = matrices_.find(name);
  return found == matrices_.end() ? nullptr : &found->second;
}

void Weights::add(std::string_view name, const std::vector<std::int64_t>& shape, Matrix matrix) {
  const std::size_t width = width_of(matrix.type);
  if (width == 0 || shape.empty() || shape.size() > 3 || matrix.bytes.empty()) return;
  matrix.rows = shape.size() > 1 ? shape[0] : 1;
  matrix.columns = static_cast<std::size_t>(shape.back()) * (shape.size() == 3 ? shape[1] : 1);
  if (std::max(matrix.rows, matrix.columns) > matrix.bytes.size() ||
      matrix.rows * matrix.columns * width != matrix.bytes.size()) {
    fail(Fault::damaged, "the weights of {} are damaged or cut short", name);
  }
  if (matrix.transposed) std::swap(matrix.rows, matrix.columns);
  // A model saved with a task's head has its encoder under this name.
  if (name.starts_with("bert.") || name.starts_with("roberta.")) {
    name.remove_prefix(name.find('.') + 1);
  }
  matrices_.emplace(name, std::move(matrix));
}

void Weights::read_safetensors() try {
  static const std::map<std::string, onnx::DataType> kTypes = {
      {"F32", onnx::kFloat}, {"F16", onnx::kFloat16}, {"BF16", onnx::kBfloat16}};
  const std::string_view bytes = file_.bytes();
  if (bytes.size() < 8 || load<std::uint64_t>(bytes, 0) > bytes.size() - 8) {
    fail(Fault::damaged, "the weights are not a whole safetensors file");
  }
  const auto header_size = load<std::uint64_t>(bytes, 0);
  const std::string_view data = bytes.substr(8 + header_size);
  const Json header = parse_json(bytes.substr(8, header_size), "the safetensors header");
  for (const auto& [name, entry] : header.items()) {
    const auto type = kTypes.find(entry.value("dtype", ""));
    if (type == kTypes.end()) continue;
    const std::size_t start = entry.at("data_offsets").at(0);
    const std::size_t end = entry.at("data_offsets").at(1);
    if (start > end || end > data.size()) fail(Fault::damaged, "the weights are cut short");
    add(name, entry.at("shape"), {.type = type->second, .bytes = data.substr(start, end - start)});
  }
} catch (const Json::exception& error) {
  fail(Fault::damaged, "the safetensors header cannot be read: {}", error.what());
}

void Weights::read_onnx() {
  constexpr std::string_view kQuantized = "_quantized";
  const Message graph(Message(file_.bytes()).bytes(onnx::model::kGraph));
  std::map<std::string_view, Message> tensors;
  for (const std::string_view bytes : graph.all(onnx::graph::kInitializer)) {
    Message tensor(bytes);
    const std::string_view name = tensor.bytes(onnx::tensor::kName);
    tensors.emplace(name, std::move(tensor));
  }
  const auto layers = linear_layers(graph);
  for (const auto& [stored_name, tensor] : tensors) {
    Matrix matrix = unshaped(tensor);
    std::string name(stored_name);
    if (name.ends_with(kQuantized)) {
      name.resize(name.size() - kQuantized.size());
      const auto scales = tensors.find(name + "_scale");
      const auto zero_points = tensors.find(name + "_zero_point");
      if (scales == tensors.end() || zero_points == tensors.end()) continue;
      matrix.scales = numbers_of<float>(scales->second);
      matrix.zero_points = numbers_of<std::int64_t>(zero_points->second);
    } else if (width_of(matrix.type) == 1) {
      continue;
    }
    if (const auto layer = layers.find(stored_name); layer != layers.end()) {
      name = layer->second;
      matrix.transposed = true;
    }
    add(name, tensor.integers(onnx::tensor::kShape), std::move(matrix));
  }
}

}  // namespace ibid
