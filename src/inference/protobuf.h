#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// As much of the Protocol Buffers wire format as ONNX files need. A message is its fields' bytes,
// one after another.
namespace ibid::protobuf {

std::string field(int number, std::uint64_t value);
std::string field(int number, std::string_view bytes);
std::string float_field(int number, float value);

// A view of a message's bytes. Throws Fault::damaged for what is not a message.
class Message {
 public:
  explicit Message(std::string_view bytes);

  std::vector<std::string_view> all(int number) const;
  // Empty if the field is absent.
  std::string_view bytes(int number) const;
  // Packed or not.
  std::vector<std::int64_t> integers(int number) const;

 private:
  struct Field {
    std::uint64_t number;
    std::string_view bytes;
  };
  std::vector<Field> fields_;
};

}  // namespace ibid::protobuf
