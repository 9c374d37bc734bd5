#include "inference/model_folder.h"

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/json.h"
#include "inference/bert.h"
#include "inference/calibration.h"

namespace ibid {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(EmbedderSettings, max_tokens, first_token_only, query_prefix,
                                   passage_prefix, dimensions, related_from)

namespace {

// Attention's cost grows with the square of this, and a passage is no longer.
constexpr std::size_t kMaxTokens = 512;

// Gives `read` the file's JSON, if the file exists.
void read_json(const Path& path, const std::function<void(const Json&)>& read) try {
  if (const auto text = read_file_if_present(path)) read(parse_json(*text, path.native()));
} catch (const Json::exception& error) {
  fail(Fault::damaged, "{} cannot be read: {}", path.native(), error.what());
}

struct Description {
  EmbedderSettings settings{.max_tokens = kMaxTokens};
  std::optional<BertShape> bert;
};

BertShape shape_of(const Json& config) {
  const BertShape shape{.layers = config.at("num_hidden_layers"),
                        .heads = config.at("num_attention_heads"),
                        .epsilon = config.value("layer_norm_eps", 1e-12F),
                        .first_position = config.at("model_type") == "bert" ? 0U : 2U};
  if (shape.heads < 1) fail(Fault::damaged, "its config.json gives no attention heads");
  return shape;
}

void write_vocabulary(const Path& source, const PreparedFiles& target) {
  replace_file(target.vocabulary(), Vocabulary::compile(read_file(source / "tokenizer.json")));
}

void read_config(const Json& config, Description& model) {
  model.settings.dimensions = config.at(config.contains("dim") ? "dim" : "hidden_size");
  model.settings.max_tokens =
      std::min(kMaxTokens, config.value("max_position_embeddings", kMaxTokens));
  if (config.value("model_type", "") == "bert" &&
      config.value("hidden_act", "gelu").starts_with("gelu") &&
      config.value("position_embedding_type", "absolute") == "absolute") {
    model.bert = shape_of(config);
  }
}

bool pools_first_token(const Json& pooling) {
  constexpr std::string_view kFlag = "pooling_mode_";
  std::string mode = pooling.value("pooling_mode", "");
  for (const auto& [key, value] : pooling.items()) {
    if (key.starts_with(kFlag) && value == true) mode += key.substr(kFlag.size());
  }
  if (mode == "cls" || mode == "cls_token") return true;
  if (mode == "mean" || mode == "mean_tokens") return false;
  fail(Fault::usage, "it pools by \"{}\"; the mean and the first token are supported", mode);
}

void check_modules(const Json& modules) {
  for (const Json& module : modules) {
    const std::string type = module.at("type");
    if (!type.ends_with(".Transformer") && !type.ends_with(".Pooling") &&
        !type.ends_with(".Normalize")) {
      fail(Fault::usage, "it has a {} step, which is not supported", type);
    }
  }
}

Description describe(const Path& source) {
  for (const char* name : {"config.json", "tokenizer.json"}) {
    if (!std::filesystem::exists(source / name)) fail(Fault::usage, "it has no {}", name);
  }
  Description model;
  EmbedderSettings& settings = model.settings;
  read_json(source / "config.json", [&](const Json& config) { read_config(config, model); });
  read_json(source / "modules.json", check_modules);
  read_json(source / "1_Pooling/config.json",
            [&](const Json& pooling) { settings.first_token_only = pools_first_token(pooling); });
  read_json(source / "sentence_bert_config.json", [&](const Json& config) {
    if (const Json limit = config.value("max_seq_length", Json()); limit.is_number_unsigned()) {
      settings.max_tokens = std::min(settings.max_tokens, limit.get<std::size_t>());
    }
  });
  read_json(source / "config_sentence_transformers.json", [&](const Json& config) {
    const Json prompts = config.value("prompts", Json::object());
    settings.query_prefix = prompts.value("query", "");
    settings.passage_prefix = prompts.value("passage", prompts.value("document", ""));
  });
  return model;
}

void write_graph(const Path& file, const Description& model, const PreparedFiles& target,
                 const Monitor& monitor) {
  if (model.bert) {
    const Weights weights(file);
    // Even a ready ONNX file is worth rebuilding: the fused graph opens and runs faster.
    if (file.extension() != ".onnx" || has_bert_weights(weights, *model.bert)) {
      GraphWriter graph(target.graph(), target.weights());
      write_bert(weights, *model.bert, graph, monitor);
      return;
    }
  }
  Encoder::optimize(file, target.graph(), target.weights());
}

}  // namespace

std::string choose_weights(const Path& source,
                           const std::function<bool(std::string_view)>& exists) {
  const bool is_bert = describe(source).bert.has_value();
  for (const std::string_view name : kWeightFiles) {
    if (exists(name) && (is_bert || name.ends_with(".onnx"))) return std::string(name);
  }
  fail(Fault::usage, "it has neither a BERT model in model.safetensors nor an onnx/model.onnx");
}

void prepare_model(const Path& source, const Overrides& overrides, const PreparedFiles& target,
                   const Monitor& monitor) {
  const std::string weights = choose_weights(
      source, [&](std::string_view name) { return std::filesystem::exists(source / name); });
  Description model = describe(source);
  EmbedderSettings& settings = model.settings;
  if (overrides.max_tokens > 0) settings.max_tokens = overrides.max_tokens;
  if (!overrides.query_prefix.empty()) settings.query_prefix = overrides.query_prefix;
  if (!overrides.passage_prefix.empty()) settings.passage_prefix = overrides.passage_prefix;

  write_vocabulary(source, target);
  write_graph(source / weights, model, target, monitor);
  SentenceEmbedder trial("", target, settings, 1);
  settings.related_from = measure_related_from(trial, monitor.stop);
  replace_file(target.settings(), json_text(settings));
}

void prepare_reranker(const Path& source, const PreparedFiles& target, const Monitor& monitor) {
  BertShape shape;
  read_json(source / "config.json", [&](const Json& config) { shape = shape_of(config); });
  write_vocabulary(source, target);
  GraphWriter graph(target.graph(), target.weights());
  write_bert_classifier(Weights(source / "model.safetensors"), shape, graph, monitor);
  replace_file(target.settings(), "{}");
}

EmbedderSettings read_settings(const PreparedFiles& files) {
  EmbedderSettings settings;
  read_json(files.settings(), [&](const Json& json) { json.get_to(settings); });
  return settings;
}

}  // namespace ibid
