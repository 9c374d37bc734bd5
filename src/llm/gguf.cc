#include "llm/gguf.h"

#include <array>
#include <cstring>

#include "base/error.h"

namespace ibid {
namespace {

constexpr std::uint64_t kString = 8;
constexpr std::uint64_t kArray = 9;
// The bytes of a value, by the number of its type; 0 where that varies.
constexpr std::array<std::size_t, 13> kWidths{1, 1, 2, 2, 4, 4, 4, 1, 0, 0, 8, 8, 8};

class Reader {
 public:
  Reader(std::string_view bytes, const Path& name) : bytes_(bytes), name_(name) {}

  void require(bool condition) const {
    if (!condition) fail(Fault::damaged, "{} is not a whole GGUF model file", name_.native());
  }

  std::string_view take(std::uint64_t count, std::size_t width = 1) {
    require(count <= bytes_.size() / width);
    const std::string_view taken = bytes_.substr(0, count * width);
    bytes_.remove_prefix(taken.size());
    return taken;
  }

  std::uint64_t number(std::size_t width) {
    std::uint64_t value = 0;
    std::memcpy(&value, take(width).data(), width);  // The file and the machine are little-endian.
    return value;
  }

  std::string_view text() { return take(number(8)); }

  std::size_t width_of(std::uint64_t type) const {
    require(type < kWidths.size() && kWidths[type] > 0);
    return kWidths[type];
  }

 private:
  std::string_view bytes_;
  const Path& name_;
};

bool is_markup(std::string_view token) {
  return (token.starts_with('<') && token.ends_with('>')) ||
         (token.starts_with('[') && token.ends_with(']'));
}

void read_array(Reader& reader, std::string_view key, GgufFacts& facts) {
  const std::uint64_t type = reader.number(4);
  const std::uint64_t count = reader.number(8);
  if (type != kString) {
    reader.take(count, reader.width_of(type));
    return;
  }
  const bool is_vocabulary = key == "tokenizer.ggml.tokens";
  for (std::uint64_t i = 0; i < count; ++i) {
    const std::string_view item = reader.text();
    if (is_vocabulary && is_markup(item)) facts.markup_tokens += item;
  }
}

}  // namespace

GgufFacts read_gguf(const Path& file) {
  const MappedFile mapped(file);
  Reader reader(mapped.bytes(), file);
  reader.require(reader.take(4) == "GGUF");
  const std::uint64_t version = reader.number(4);
  reader.require(version == 2 || version == 3);
  reader.number(8);  // The number of tensors.

  GgufFacts facts;
  for (std::uint64_t entries = reader.number(8); entries > 0; --entries) {
    const std::string_view key = reader.text();
    const std::uint64_t type = reader.number(4);
    if (type == kArray) {
      read_array(reader, key, facts);
    } else if (type == kString) {
      const std::string_view value = reader.text();
      if (key == "tokenizer.chat_template") facts.chat_template = value;
    } else {
      const std::uint64_t value = reader.number(reader.width_of(type));
      if (key.substr(key.find('.') + 1) == "context_length") facts.context_tokens = value;
      if (key == "split.count") facts.is_split = value > 1;
    }
  }
  return facts;
}

}  // namespace ibid
