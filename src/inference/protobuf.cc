#include "inference/protobuf.h"

#include "base/error.h"

namespace ibid::protobuf {
namespace {

enum Wire : std::uint8_t { kVarint = 0, kEightBytes = 1, kSized = 2, kFourBytes = 5 };

[[noreturn]] void reject() { fail(Fault::damaged, "the ONNX file is damaged or cut short"); }

std::string varint(std::uint64_t value) {
  std::string bytes;
  for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
  return bytes + static_cast<char>(value);
}

std::string_view take(std::string_view& bytes, std::uint64_t count) {
  if (count > bytes.size()) reject();
  const std::string_view taken = bytes.substr(0, count);
  bytes.remove_prefix(count);
  return taken;
}

std::uint64_t take_varint(std::string_view& bytes) {
  std::uint64_t value = 0;
  for (int shift = 0; shift < 64; shift += 7) {
    const std::uint64_t byte = static_cast<unsigned char>(take(bytes, 1)[0]);
    value |= (byte & 0x7F) << shift;
    if (byte < 0x80) return value;
  }
  reject();
}

std::string_view take_value(std::string_view& bytes, std::uint64_t wire) {
  const std::string_view start = bytes;
  switch (wire) {
    case kVarint:
      take_varint(bytes);
      return start.substr(0, start.size() - bytes.size());
    case kSized:
      return take(bytes, take_varint(bytes));
    case kEightBytes:
      return take(bytes, 8);
    case kFourBytes:
      return take(bytes, 4);
    default:
      reject();
  }
}

}  // namespace

std::string field(int number, std::uint64_t value) {
  return varint(number << 3 | kVarint) + varint(value);
}

std::string field(int number, std::string_view bytes) {
  return (varint(number << 3 | kSized) + varint(bytes.size())).append(bytes);
}

std::string float_field(int number, float value) {
  return varint(number << 3 | kFourBytes).append(reinterpret_cast<char*>(&value), sizeof value);
}

Message::Message(std::string_view bytes) {
  while (!bytes.empty()) {
    const std::uint64_t key = take_varint(bytes);
    fields_.push_back({key >> 3, take_value(bytes, key & 7)});
  }
}

std::vector<std::string_view> Message::all(int number) const {
  std::vector<std::string_view> values;
  for (const Field& field : fields_) {
    if (std::cmp_equal(field.number, number)) values.push_back(field.bytes);
  }
  return values;
}

std::string_view Message::bytes(int number) const {
  const auto values = all(number);
  return values.empty() ? std::string_view() : values.back();
}

std::vector<std::int64_t> Message::integers(int number) const {
  std::vector<std::int64_t> values;
  for (std::string_view bytes : all(number)) {
    while (!bytes.empty()) values.push_back(static_cast<std::int64_t>(take_varint(bytes)));
  }
  return values;
}

}  // namespace ibid::protobuf
