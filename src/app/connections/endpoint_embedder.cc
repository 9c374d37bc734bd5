#include "app/connections/endpoint_embedder.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>

#include "app/connections/reach.h"
#include "app/connections/saved_connections.h"
#include "base/credentials.h"
#include "base/error.h"
#include "base/text.h"
#include "index/vector_store.h"
#include "inference/calibration.h"
#include "inference/quantize.h"
#include "llm/ollama.h"
#include "store/sent_log.h"

namespace ibid {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kTextsInRequest = 32;
constexpr std::size_t kLongestText = 4000;
constexpr std::size_t kShortestCut = 200;
constexpr std::size_t kMaxDimensions = 16'384;
// Somebody waits for a query, and keywords can answer it.
constexpr Millis kQueryTime = 5s;
constexpr Millis kPassagesTime = 60s;
constexpr Millis kRestAfterTimeout = 30s;
// For how long the key is kept, and the server is trusted to have the same model.
constexpr Millis kBetweenOpenings = 1min;
constexpr std::string_view kProbe = "The same model gives this sentence the same vector.";
constexpr float kSameModel = 0.95F;

// What families of models were trained to find before a text. No server adds it.
struct Prefixes {
  std::string_view in_name;
  std::string_view query;
  std::string_view passage;
};

Prefixes prefixes_of(std::string_view model) {
  constexpr std::string_view kForSearch =
      "Represent this sentence for searching relevant passages: ";
  constexpr auto kFamilies = std::to_array<Prefixes>({
      {"nomic-embed-text", "search_query: ", "search_document: "},
      {"e5-small", "query: ", "passage: "},
      {"e5-base", "query: ", "passage: "},
      {"e5-large", "query: ", "passage: "},
      {"-en-v1.5", kForSearch, ""},
      {"mxbai-embed-large", kForSearch, ""},
  });
  const std::string name = ascii_lower(model);
  for (const Prefixes& family : kFamilies) {
    if (name.contains(family.in_name)) return family;
  }
  return {};
}

std::optional<Embedding> embedding_from(const Json& numbers) {
  if (!numbers.is_array() || numbers.size() > kMaxDimensions ||
      !std::ranges::all_of(numbers, [](const Json& one) { return one.is_number(); })) {
    return std::nullopt;
  }
  auto values = numbers.get<std::vector<float>>();
  const float length =
      std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.F));
  if (!std::isnormal(length)) return std::nullopt;
  for (float& value : values) value /= length;
  Embedding embedding{.values = std::vector<std::int8_t>(values.size())};
  embedding.scale = quantize(values, 127, embedding.values);
  return embedding;
}

// Servers say it in their own words, and llama-server with a status of 500.
bool is_about_length(const Error& error) {
  const std::string said = ascii_lower(error.what());
  return error.fault() == Fault::limit ||
         (error.fault() == Fault::usage && said.contains("token")) || said.contains("too large") ||
         said.contains("too long") || said.contains("context length");
}

class EndpointEmbedder final : public Embedder {
 public:
  EndpointEmbedder(App& app, const SearchModel& model, Path folder)
      : app_(app),
        model_(model),
        choice_(ModelChoice::parse(model.name)),
        prefixes_(prefixes_of(choice_.name)),
        folder_(std::move(folder)) {}

  std::string id() const override { return model_.id; }
  // These two are known after the first call below.
  std::size_t dimensions() const override { return probe_.values.size(); }
  float related_from() const override { return related_from_; }

  Embedding embed_query(std::string_view query) override {
    const std::string text(query);
    return embed(prefixes_.query, {&text, 1}, kQueryTime, {}).front();
  }

  std::vector<Embedding> embed_passages(std::span<const std::string> passages,
                                        const std::stop_token& stop) override {
    return embed(prefixes_.passage, passages, kPassagesTime, stop);
  }

 private:
  std::vector<Embedding> embed(std::string_view prefix, std::span<const std::string> texts,
                               Millis time, const std::stop_token& stop) {
    if (timeout_ && Clock::now() < rest_until_) throw Error(*timeout_);
    try {
      open(stop);
      std::vector<Embedding> vectors;
      for (std::size_t at = 0; at < texts.size(); at += kTextsInRequest) {
        std::vector<std::string> inputs;
        for (const std::string& text :
             texts.subspan(at, std::min(kTextsInRequest, texts.size() - at))) {
          // Masked before it is cut, since half a credential is not recognised.
          inputs.push_back(formatted("{}{}", prefix,
                                     clip(remote_ ? mask_credentials(text) : text, kLongestText)));
        }
        vectors.append_range(fitted(inputs, time, stop));
      }
      for (const Embedding& vector : vectors) {
        if (vector.values.size() != dimensions()) fail_reply();
      }
      return vectors;
    } catch (const Error& error) {
      opened_.reset();
      if (error.fault() == Fault::cancelled) throw;
      if (error.fault() != Fault::timeout) throw Error(Fault::unavailable, error.what());
      timeout_ = error;
      rest_until_ = Clock::now() + kRestAfterTimeout;
      throw;
    }
  }

  void open(const std::stop_token& stop) {
    const bool remote = is_known_remote(app_, choice_);
    if (opened_ && remote == remote_ && Clock::now() - *opened_ < kBetweenOpenings) return;
    const ProviderAccess access = open_connection(app_, choice_.connection, stop);
    if (endpoint_search_model(model_.name, access.url).id != model_.id) {
      fail(Fault::conflict, "the address of {} has changed", choice_.connection);
    }
    if (access.provider == "anthropic" || access.provider == "gemini") {
      fail(Fault::usage, "{} has no OpenAI-compatible /embeddings", choice_.connection);
    }
    if (!remote && is_ollama_cloud_model(access.url, choice_.name)) {
      fail(Fault::usage,
           "{} may not run on this machine; to use it, run `ibid connection add {} --remote`",
           model_.name, choice_.connection);
    }
    remote_ = remote;
    server_ = {.url = access.url,
               .key = access.key,
               .advice = "check that the server is running at that address",
               .key_advice = access.key_advice};
    const std::string probe(kProbe);
    probe_ = post({&probe, 1}, kQueryTime, stop).front();
    opened_ = Clock::now();
    if (!recall_calibration()) calibrate(stop);
  }

  Path calibration_file() const { return folder_ / (model_.id + ".calibration"); }

  // False unless it was made with the model that the server has now.
  bool recall_calibration() {
    const Json saved =
        Json::parse(read_file_if_present(calibration_file()).value_or(""), nullptr, false);
    if (!saved.is_object() || !member(saved, "related_from").is_number()) return false;
    const auto probe = embedding_from(member(saved, "probe"));
    if (!probe || probe->values.size() != dimensions() || cosine(*probe, probe_) < kSameModel)
      return false;
    related_from_ = saved.at("related_from");
    return true;
  }

  void calibrate(const std::stop_token& stop) {
    const VectorStore store(folder_, model_.id);
    const FileLock lock = FileLock::take(calibration_file().native() + ".lock", stop);
    if (recall_calibration()) return;
    related_from_ = measure_related_from(*this, stop);
    std::filesystem::remove(store.file());
    replace_file(calibration_file(),
                 json_text({{"related_from", related_from_}, {"probe", probe_.values}}));
  }

  // A model's limit is not known, so what it finds too long is split up, and at last cut.
  std::vector<Embedding> fitted(std::span<const std::string> inputs, Millis time,
                                const std::stop_token& stop) {
    try {
      return post(inputs, time, stop);
    } catch (const Error& error) {
      if (!is_about_length(error) || (inputs.size() == 1 && inputs[0].size() < kShortestCut)) throw;
    }
    if (inputs.size() == 1) {
      const std::string shorter(clip(inputs[0], inputs[0].size() * 2 / 3));
      return fitted({&shorter, 1}, time, stop);
    }
    std::vector<Embedding> vectors = fitted(inputs.first(inputs.size() / 2), time, stop);
    vectors.append_range(fitted(inputs.subspan(inputs.size() / 2), time, stop));
    return vectors;
  }

  std::vector<Embedding> post(std::span<const std::string> inputs, Millis time,
                              const std::stop_token& stop) {
    const std::string body = json_text({{"model", choice_.name},
                                        {"input", std::vector(inputs.begin(), inputs.end())},
                                        {"encoding_format", "float"}});
    if (remote_) log_sent(app_.home(), {Sent::Kind::embedding, server_.url + "/embeddings", body});
    server_.timeout = time;
    const Json reply = fetch_json(server_, "/embeddings", body, stop);
    const Json& items = member(reply, "data");
    if (!items.is_array() || items.size() != inputs.size()) fail_reply();
    std::vector<Embedding> vectors(inputs.size());
    for (std::size_t i = 0; i < items.size(); ++i) {
      const auto place =
          items[i].contains("index") ? static_cast<std::size_t>(number_in(items[i], "index")) : i;
      auto vector = embedding_from(member(items[i], "embedding"));
      if (!vector || place >= vectors.size() || !vectors[place].values.empty()) fail_reply();
      vectors[place] = *std::move(vector);
    }
    return vectors;
  }

  [[noreturn]] void fail_reply() const {
    fail(Fault::unavailable, "{} did not send one usable vector for each text", server_.url);
  }

  App& app_;
  const SearchModel model_;
  const ModelChoice choice_;
  const Prefixes prefixes_;
  const Path folder_;
  Server server_;
  bool remote_ = true;
  std::optional<Clock::time_point> opened_;
  std::optional<Error> timeout_;
  Clock::time_point rest_until_;
  Embedding probe_;
  float related_from_ = 0;
};

}  // namespace

SearchModel search_model_at_connection(App& app, const std::string& name) {
  for (const SavedConnection& connection : saved_connections(app)) {
    if (name.starts_with(formatted("@{}/", connection.id)))
      return endpoint_search_model(name, connection.url);
  }
  return endpoint_search_model(name, "");
}

std::unique_ptr<Embedder> open_endpoint_embedder(App& app, const SearchModel& model,
                                                 const Path& index_folder) {
  return std::make_unique<EndpointEmbedder>(app, model, index_folder);
}

}  // namespace ibid
