#include "inference/graph_writer.h"

#include <fcntl.h>

#include "base/format.h"
#include "inference/protobuf.h"

namespace ibid {
namespace {

using protobuf::field;

constexpr std::string_view kRuntimeDomain = "com.microsoft";
constexpr int kIrVersion = 8;
constexpr int kOpsetVersion = 17;
constexpr std::size_t kPageSize = 4096;

std::string value_info(std::string_view name, onnx::DataType type, int axes) {
  namespace value = onnx::value;
  std::string shape;
  for (int axis = 0; axis < axes; ++axis) shape += field(value::kAxis, "");
  const std::string tensor = field(value::kElement, type) + field(value::kShape, shape);
  return field(value::kName, name) + field(value::kType, field(value::kTensor, tensor));
}

std::string external(std::string_view key, std::string_view value) {
  namespace tensor = onnx::tensor;
  return field(tensor::kExternal, field(tensor::kKey, key) + field(tensor::kValue, value));
}

std::string named_attribute(std::string_view name, int type, const std::string& value) {
  return field(onnx::node::kAttribute,
               field(onnx::attribute::kName, name) + field(onnx::attribute::kType, type) + value);
}

std::string opset(std::string_view domain, int version) {
  return field(onnx::model::kOpset,
               field(onnx::opset::kDomain, domain) + field(onnx::opset::kVersion, version));
}

}  // namespace

GraphWriter::GraphWriter(Path graph_file, Path data_file)
    : graph_file_(std::move(graph_file)),
      data_file_(std::move(data_file)),
      data_(open_file(data_file_, O_WRONLY | O_CREAT | O_TRUNC)),
      graph_(field(onnx::graph::kName, "encoder")) {}

GraphWriter::Value GraphWriter::new_value() { return formatted("v{}", ++values_); }

GraphWriter::Value GraphWriter::token_input(const std::string& name) {
  graph_ += field(onnx::graph::kInput, value_info(name, onnx::kInt64, 2));
  return name;
}

GraphWriter::Value GraphWriter::constant(onnx::DataType type, std::string_view bytes,
                                         const std::vector<std::size_t>& shape) {
  Value name = new_value();
  std::string tensor = field(onnx::tensor::kName, name) + field(onnx::tensor::kType, type);
  for (const std::size_t extent : shape) tensor += field(onnx::tensor::kShape, extent);
  if (bytes.size() < 4 * kPageSize) {
    tensor += field(onnx::tensor::kRaw, bytes);
  } else {
    tensor += field(onnx::tensor::kLocation, onnx::tensor::kIsExternal) +
              external("location", data_file_.filename().native()) +
              external("offset", std::to_string(data_size_)) +
              external("length", std::to_string(bytes.size()));
    const std::string padding(-bytes.size() % kPageSize, '\0');
    write_all(data_, bytes, data_file_);
    write_all(data_, padding, data_file_);
    data_size_ += bytes.size() + padding.size();
  }
  graph_ += field(onnx::graph::kInitializer, tensor);
  return name;
}

GraphWriter::Value GraphWriter::apply(std::string_view name, const std::vector<Value>& inputs,
                                      const std::string& attributes) {
  Value result = new_value();
  std::string node = attributes + field(onnx::node::kOutput, result);
  if (name.starts_with(kRuntimeDomain)) {
    node += field(onnx::node::kDomain, kRuntimeDomain);
    name.remove_prefix(kRuntimeDomain.size() + 1);
  }
  for (const Value& input : inputs) node += field(onnx::node::kInput, input);
  graph_ += field(onnx::graph::kNode, node + field(onnx::node::kOperator, name));
  return result;
}

std::string GraphWriter::attribute(std::string_view name, int value) {
  return named_attribute(name, onnx::attribute::kIsInteger,
                         field(onnx::attribute::kInteger, value));
}

std::string GraphWriter::attribute(std::string_view name, float value) {
  return named_attribute(name, onnx::attribute::kIsFloat,
                         protobuf::float_field(onnx::attribute::kFloat, value));
}

void GraphWriter::finish(const Value& output) {
  graph_ += field(onnx::graph::kOutput, value_info(output, onnx::kFloat, 3));
  replace_file(graph_file_, field(onnx::model::kIrVersion, kIrVersion) + opset("", kOpsetVersion) +
                                opset(kRuntimeDomain, 1) + field(onnx::model::kGraph, graph_));
}

}  // namespace ibid
