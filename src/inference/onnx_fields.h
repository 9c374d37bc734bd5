#pragma once

// Field numbers and constants from onnx.proto.
namespace ibid::onnx {

enum DataType : int {
  kFloat = 1,
  kUint8 = 2,
  kInt8 = 3,
  kInt64 = 7,
  kFloat16 = 10,
  kBfloat16 = 16
};

namespace model {
constexpr int kIrVersion = 1, kGraph = 7, kOpset = 8;
}
namespace opset {
constexpr int kDomain = 1, kVersion = 2;
}
namespace graph {
constexpr int kNode = 1, kName = 2, kInitializer = 5, kInput = 11, kOutput = 12;
}
namespace node {
constexpr int kInput = 1, kOutput = 2, kName = 3, kOperator = 4, kAttribute = 5, kDomain = 7;
}
namespace attribute {
constexpr int kName = 1, kFloat = 2, kInteger = 3, kType = 20;
constexpr int kIsFloat = 1, kIsInteger = 2;
}  // namespace attribute
namespace tensor {
constexpr int kShape = 1, kType = 2, kFloats = 4, kIntegers = 5, kName = 8, kRaw = 9;
constexpr int kExternal = 13, kLocation = 14;
constexpr int kKey = 1, kValue = 2, kIsExternal = 1;
}  // namespace tensor
namespace value {
constexpr int kName = 1, kType = 2, kTensor = 1, kElement = 1, kShape = 2, kAxis = 1;
}

}  // namespace ibid::onnx
