#include "inference/speech/whisper_file.h"

#include <unicode/unistr.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <ranges>

#include "base/clock.h"
#include "base/error.h"
#include "base/json.h"
#include "inference/weights.h"

namespace ibid {
namespace {

constexpr int kMagic = 0x67676d6c;
constexpr int kMostlyEightBits = 2007;  // Version 2 of the quantisation, and the file type Q8_0.
constexpr std::size_t kBlock = 32;      // Weights that share a scale.
constexpr std::size_t kKernelWidth = 3;
enum class TensorType { single = 0, half = 1, eight_bits = 8 };

// From Transformers' names to whisper.cpp's, applied in this order.
constexpr std::pair<std::string_view, std::string_view> kRenames[] = {
    {"model.", ""},
    {".layers.", ".blocks."},
    {"self_attn", "attn"},
    {"encoder_attn", "cross_attn"},
    {"attn_layer_norm", "attn_ln"},
    {"final_layer_norm", "mlp_ln"},
    {"encoder.layer_norm", "encoder.ln_post"},
    {"decoder.layer_norm", "decoder.ln"},
    {"q_proj", "query"},
    {"k_proj", "key"},
    {"v_proj", "value"},
    {"out_proj", "out"},
    {"fc1", "mlp.0"},
    {"fc2", "mlp.2"},
    {"embed_positions.weight", "positional_embedding"},
    {"embed_tokens", "token_embedding"}};

std::string renamed(std::string name) {
  for (const auto& [from, to] : kRenames) {
    if (const std::size_t at = name.find(from); at != std::string::npos) {
      name.replace(at, from.size(), to);
    }
  }
  return name;
}

template <typename T>
void put(std::string& file, auto... values) {
  for (const T value : {static_cast<T>(values)...}) {
    file.append(reinterpret_cast<const char*>(&value), sizeof value);
  }
}

// A byte-level vocabulary spells the bytes that do not print, in order, from U+0100 on.
std::string token_bytes(const std::string& spelling) {
  static const std::string kUnprintable =
      std::views::iota(0, 0xAE) | std::views::filter([](int byte) {
        return byte <= 0x20 || (byte >= 0x7F && byte <= 0xA0) || byte == 0xAD;
      }) |
      std::ranges::to<std::string>();
  const auto text = icu::UnicodeString::fromUTF8(spelling);
  std::string bytes;
  for (int i = 0; i < text.length(); ++i) {
    bytes += text[i] < 0x100 ? static_cast<char>(text[i]) : kUnprintable.at(text[i] - 0x100);
  }
  return bytes;
}

void put_description(std::string& file, const Path& source) {
  const auto read = [&](const char* name) { return parse_json(read_file(source / name), name); };
  const Json config = read("config.json");
  put<int>(file, kMagic);
  for (const char* name :
       {"vocab_size", "max_source_positions", "d_model", "encoder_attention_heads",
        "encoder_layers", "max_target_positions", "d_model", "decoder_attention_heads",
        "decoder_layers", "num_mel_bins"}) {
    put<int>(file, config.at(name).get<int>());
  }
  put<int>(file, kMostlyEightBits);

  const Json filters = read("preprocessor_config.json").at("mel_filters");
  put<int>(file, filters.size(), filters.at(0).size());
  for (const Json& filter : filters) {
    for (const float weight : filter) put<float>(file, weight);
  }

  const Json vocabulary = read("vocab.json");
  std::vector<std::string> tokens(vocabulary.size());
  for (const auto& [spelling, id] : vocabulary.items()) tokens.at(id) = token_bytes(spelling);
  put<int>(file, tokens.size());
  for (const std::string& token : tokens) {
    put<int>(file, token.size());
    file += token;
  }
}

void put_row(std::string& file, std::span<const float> row, TensorType type) {
  if (type != TensorType::eight_bits) {
    for (const float weight : row) {
      type == TensorType::half ? put<_Float16>(file, weight) : put<float>(file, weight);
    }
    return;
  }
  for (const auto block : row | std::views::chunk(kBlock)) {
    const auto [least, most] = std::ranges::minmax(block);
    const float scale = std::max(-least, most) / 127;
    put<_Float16>(file, scale);
    for (const float weight : block)
      file += static_cast<char>(scale > 0 ? std::lrint(weight / scale) : 0);
  }
}

void put_tensor(std::string& file, const std::string& name, const Matrix& matrix) {
  // Sizes are listed from the innermost out.
  std::vector<std::size_t> shape = {matrix.columns, matrix.rows};
  TensorType type = TensorType::single;
  if (name.contains(".conv") && name.ends_with(".bias")) {
    shape = {1, matrix.columns};
  } else if (name.contains(".conv")) {
    shape = {kKernelWidth, matrix.columns / kKernelWidth, matrix.rows};
    type = TensorType::half;
  } else if (matrix.rows == 1) {
    shape.pop_back();
  } else if (name.ends_with(".weight")) {
    type = TensorType::eight_bits;
  }
  put<int>(file, shape.size(), name.size(), type);
  for (const std::size_t size : shape) put<int>(file, size);
  file += name;
  for (std::size_t row = 0; row < matrix.rows; ++row) put_row(file, matrix.row(row), type);
}

}  // namespace

void write_whisper_file(const Path& source, const Path& target, const Monitor& monitor) {
  std::string file;
  try {
    put_description(file, source);
  } catch (const Error&) {
    throw;
  } catch (const std::exception& error) {
    fail(Fault::damaged, "it is not a Whisper model that can be converted: {}", error.what());
  }
  const Weights weights(source / "model.safetensors");
  Progress progress{.what = "Preparing the speech model", .total = weights.all().size()};
  for (const auto& [name, matrix] : weights.all()) {
    check_stop(monitor.stop);
    // The output layer, if it is stored, only repeats the token embeddings.
    if (name.starts_with("model.")) put_tensor(file, renamed(name), matrix);
    ++progress.done;
    monitor.report(progress);
  }
  replace_file(target, file);
}

}  // namespace ibid
