#include "inference/encoder.h"

#include <onnxruntime/core/session/onnxruntime_cxx_api.h>
#include <onnxruntime/core/session/onnxruntime_session_options_config_keys.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <numeric>

#include "base/clock.h"
#include "base/error.h"
#include "base/parallel.h"

namespace ibid {
namespace {

// Beyond this a batch leaves the processor's cache, and gets slower.
constexpr std::size_t kBatchTokens = 256;

using Batch = std::vector<std::size_t>;

// Only inputs of one length share a batch, so nothing is padded and attention needs no mask. The
// longest come first, so that the threads end together.
std::vector<Batch> batches_of(std::span<const TokenIds> inputs) {
  std::vector<std::size_t> order(inputs.size());
  std::ranges::iota(order, 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return inputs[i].size(); });
  std::vector<Batch> batches;
  for (const std::size_t index : order) {
    const std::size_t length = inputs[index].size();
    if (batches.empty() || inputs[batches.back().front()].size() != length ||
        (batches.back().size() + 1) * length > kBatchTokens) {
      batches.emplace_back();
    }
    batches.back().push_back(index);
  }
  return batches;
}

Ort::Env quiet_environment() {
  Ort::Env environment(ORT_LOGGING_LEVEL_FATAL, "ibid");
  environment.DisableTelemetryEvents();
  return environment;
}

Ort::SessionOptions options_with(GraphOptimizationLevel level) {
  Ort::SessionOptions options;
  options.SetGraphOptimizationLevel(level);
  // Each thread takes whole batches instead: none waits for another, and no pool idles.
  options.SetIntraOpNumThreads(1);
  options.DisableMemPattern();  // It would keep a plan for every length.
  return options;
}

[[noreturn]] void fail_with(const Ort::Exception& error) {
  fail(Fault::damaged, "ONNX Runtime cannot run the model: {}", error.what());
}

}  // namespace

class Encoder::Session {
 public:
  explicit Session(const Path& graph_file)
      : session_(environment_, graph_file.c_str(), options_with(ORT_DISABLE_ALL)),
        input_names_(session_.GetInputNames()),
        output_name_(session_.GetOutputNameAllocated(0, Ort::AllocatorWithDefaultOptions()).get()) {
  }

  void run(std::span<const TokenIds> inputs, const Batch& batch, const Ort::RunOptions& options,
           const Receiver& receive, std::size_t second_text) {
    TokenIds ids;
    TokenIds types;
    for (const std::size_t index : batch) {
      ids.append_range(inputs[index]);
      for (std::size_t i = 0; i < inputs[index].size(); ++i)
        types.push_back(i < second_text ? 0 : 1);
    }
    TokenIds ones(ids.size(), 1);
    const std::array<std::int64_t, 2> extents = {std::ssize(batch), std::ssize(inputs[batch[0]])};
    std::vector<const char*> names;
    std::vector<Ort::Value> values;
    for (const std::string& name : input_names_) {
      if (name != "input_ids" && name != "attention_mask" && name != "token_type_ids") {
        fail(Fault::usage, "the model asks for {}, which a text encoder does not", name);
      }
      TokenIds& data = name == "input_ids" ? ids : name == "attention_mask" ? ones : types;
      names.push_back(name.c_str());
      values.push_back(Ort::Value::CreateTensor(memory_, data.data(), data.size(), extents.data(),
                                                extents.size()));
    }
    const char* output_name = output_name_.c_str();
    const auto outputs =
        session_.Run(options, names.data(), values.data(), values.size(), &output_name, 1);
    const auto kind = outputs[0].GetTensorTypeAndShapeInfo();
    if (kind.GetElementType() != ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT) {
      fail(Fault::usage, "the model's output is not 32-bit numbers");
    }
    const std::size_t size = kind.GetElementCount() / batch.size();
    for (std::size_t i = 0; i < batch.size(); ++i) {
      receive(batch[i], {outputs[0].GetTensorData<float>() + i * size, size});
    }
  }

 private:
  Ort::Env environment_ = quiet_environment();
  Ort::MemoryInfo memory_ = Ort::MemoryInfo::CreateCpu(OrtArenaAllocator, OrtMemTypeDefault);
  Ort::Session session_;
  std::vector<std::string> input_names_;
  std::string output_name_;
};

Encoder::Encoder(const Path& graph_file, int threads) try
    : session_(std::make_unique<Session>(graph_file)), threads_(threads) {
} catch (const Ort::Exception& error) {
  fail_with(error);
}

Encoder::~Encoder() = default;

void Encoder::run(std::span<const TokenIds> inputs, const std::stop_token& stop,
                  const Receiver& receive, std::size_t second_text) try {
  const std::vector<Batch> batches = batches_of(inputs);
  Ort::RunOptions options;
  const std::stop_callback interrupt(stop, [&] { options.SetTerminate(); });
  std::atomic<std::size_t> next = 0;
  run_on_threads(std::clamp<std::size_t>(batches.size(), 1, std::max(threads_, 1)), [&] {
    for (std::size_t i = next++; i < batches.size(); i = next++) {
      session_->run(inputs, batches[i], options, receive, second_text);
    }
  });
} catch (const Ort::Exception& error) {
  check_stop(stop);
  fail_with(error);
}

void Encoder::optimize(const Path& source, const Path& graph_file, const Path& data_file) try {
  // The highest level would tie the result to this processor.
  Ort::SessionOptions options = options_with(ORT_ENABLE_EXTENDED);
  options.SetOptimizedModelFilePath(graph_file.c_str());
  options.AddConfigEntry(kOrtSessionOptionsOptimizedModelExternalInitializersFileName,
                         data_file.filename().c_str());
  // Keeps other people's 8-bit weights from saturating on x86 without VNNI.
  options.AddConfigEntry(kOrtSessionOptionsAvx2PrecisionMode, "1");
  const Ort::Env environment = quiet_environment();
  const Ort::Session saves_as_it_opens(environment, source.c_str(), options);
} catch (const Ort::Exception& error) {
  fail_with(error);
}

}  // namespace ibid
