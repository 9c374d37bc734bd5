#include <map>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/hash.h"
#include "base/http.h"
#include "base/text.h"
#include "llm/chat_format.h"
#include "llm/engine.h"
#include "llm/gguf.h"
#include "llm/model_source.h"
#include "llm/model_store.h"
#include "llm/ollama.h"

namespace ibid {
namespace {

namespace fs = std::filesystem;

// One installation, under the store's lock. It runs an engine of its own, so that a stop ends a
// conversion at once and the runtime's engine goes on answering.
class Installer {
 public:
  Installer(const Home& home, const ModelSource& source, const Monitor& monitor,
            const FileLock& lock)
      : home_(home), source_(source), monitor_(monitor), lock_(lock), store_(home) {}

  void from_library() {
    // Plain HTTP is for a registry on this machine only.
    const bool plain = source_.location.starts_with("http://") && is_loopback(source_.location);
    try {
      call("/api/pull", {{"model", source_.location}, {"insecure", plain}},
           "Downloading " + source_.name);
    } catch (const Error& error) {
      if (error.fault() != Fault::unavailable) throw;
      if (std::string_view(error.what()).contains("file does not exist")) {
        fail(Fault::not_found, "Ollama's library has no model {}; see ollama.com/library",
             source_.name);
      }
      fail(Fault::unavailable,
           "cannot download {}: {}. Check the connection, or pull from Hugging Face "
           "(OWNER/REPOSITORY) or a .gguf file",
           source_.name, reason(error));
    }
  }

  void from_hub() {
    const HubPlan plan = plan_download(list_repository(source_.location, home_, monitor_.stop),
                                       source_.quantization);
    const Path folder = store_.folder() / "downloads" / content_hash(ascii_lower(source_.name));
    fetch_files(plan.download, folder, "Downloading " + source_.name, home_, monitor_);
    std::vector<Path> files;
    files.reserve(plan.download.files.size());
    for (const HubFile& file : plan.download.files) files.push_back(folder / file.path);
    try {
      import_files(files, plan.quantize_to);
    } catch (const Error& error) {
      // The originals are kept only where another try can succeed.
      if (error.fault() == Fault::damaged) fs::remove_all(folder);
      throw;
    }
    fs::remove_all(folder);
  }

  void from_file() { import_files({source_.location}, ""); }

 private:
  void import_files(const std::vector<Path>& files, const std::string& quantize_to) {
    const auto clean_up = [&] {
      engine_.reset();
      store_.sweep(lock_);
    };
    try {
      Json request{{"model", ModelStore::kDraftName}};
      for (const Path& file : files) {
        const bool is_only = files.size() == 1 && file.extension() != ".safetensors";
        request["files"][is_only ? "model.gguf" : file.filename().native()] = add_blob(file);
      }
      if (!quantize_to.empty()) request["quantize"] = quantize_to;
      create(request);
      create(final_request());
    } catch (...) {
      clean_up();
      throw;
    }
    clean_up();
  }

  // Put in place directly: an upload would hold gigabytes in memory and write them once more.
  std::string add_blob(const Path& file) const {
    monitor_.report({.what = "Checking the weights"});
    std::string digest = "sha256:" + sha256(MappedFile(file).bytes());
    check_stop(monitor_.stop);
    const Path blob = store_.blob(digest);
    std::error_code failure;
    if (fs::file_size(blob, failure) == fs::file_size(file)) return digest;
    make_private_folder(blob.parent_path());
    fs::remove(blob, failure);
    // The user's own file may change later, so it is never linked.
    const bool is_ours = source_.kind == ModelSource::Kind::hub;
    if (is_ours) fs::create_hard_link(file, blob, failure);
    if (!is_ours || failure) fs::copy_file(file, blob, failure);
    if (failure) {
      fail(Fault::io, "cannot copy {} to {}: {}", file.native(), store_.folder().native(),
           failure.message());
    }
    return digest;
  }

  // Names the draft, with a chat template that is known to be right.
  Json final_request() const {
    const auto draft = store_.draft();
    if (!draft) fail(Fault::damaged, "{} is not a chat model", source_.location);
    Json request{{"model", source_.name}, {"from", ModelStore::kDraftName}};
    if (draft->has_renderer) return request;
    const GgufFacts facts = read_gguf(draft->weights);
    const auto format = recognise_chat_format(facts.chat_template.empty() ? facts.markup_tokens
                                                                          : facts.chat_template);
    if (format) {
      request["template"] = format->prompt_template;
      request["parameters"]["stop"] = format->stop_words;
    } else if (draft->prompt_template.empty()) {
      fail(Fault::damaged,
           "{} has no chat template that ibid knows, so it could not follow instructions; choose "
           "an instruct model, or this one from Ollama's library",
           source_.location);
    }
    return request;
  }

  void create(const Json& request) {
    try {
      call("/api/create", request, "Importing " + source_.name);
    } catch (const Error& error) {
      if (error.fault() != Fault::unavailable && error.fault() != Fault::usage) throw;
      const std::string why = reason(error);
      if (why.contains("unsupported architecture")) {
        fail(Fault::damaged, "cannot import {}: {}; look for a GGUF version of it",
             source_.location, why);
      }
      fail(error.fault(), "cannot import {}: {}", source_.location, why);
    }
  }

  // The private engine's address means nothing to the user.
  std::string reason(const Error& error) const {
    const std::string prefix = engine_ ? engine_->url() + " failed: " : "";
    const std::string_view text = error.what();
    return std::string(text.starts_with(prefix) ? text.substr(prefix.size()) : text);
  }

  void call(std::string_view path, const Json& request, const std::string& step) {
    monitor_.report({.what = step});
    const Path folder = home_.runtime / "installer";
    if (!engine_) engine_.emplace(store_.folder(), folder, monitor_.stop);
    const Server server{.url = engine_->url(),
                        .advice = "the engine's log is " + engine_log(folder).native(),
                        .timeout = std::chrono::hours(1)};  // A conversion says nothing meanwhile.
    std::map<std::string, Progress> layers;
    const auto on_event = [&](const Json& event) {
      if (number_in(event, "total") > 0) {
        Progress& layer = layers[text_in(event, "digest")];
        layer.done = number_in(event, "completed");
        layer.total = number_in(event, "total");
        Progress sum{.what = step, .unit = Progress::Unit::bytes};
        for (const auto& [digest, part] : layers) {
          sum.done += part.done;
          sum.total += part.total;
        }
        monitor_.report(sum);
      }
      return text_in(event, "status") != "success";
    };
    if (!stream_json(server, path, request, on_event, [](const Delta&) {}, monitor_.stop)) {
      fail_cut_off(server);
    }
  }

  const Home& home_;
  const ModelSource& source_;
  const Monitor& monitor_;
  const FileLock& lock_;
  ModelStore store_;
  std::optional<Engine> engine_;
};

std::optional<ModelInfo> already_installed(const ModelStore& store, const ModelSource& source) {
  const auto model = store.find(source.name);
  if (!model) return std::nullopt;
  if (source.kind == ModelSource::Kind::file &&
      MappedFile(source.location).bytes() != MappedFile(model->weights).bytes()) {
    fail(Fault::usage, "another model is called {0}; rename the file, or run `ibid model rm {0}`",
         source.name);
  }
  return model->info;
}

}  // namespace

ModelInfo pull_model(const Home& home, std::string_view source_text, const Monitor& monitor) {
  using enum ModelSource::Kind;
  const ModelSource source = ModelSource::parse(source_text);
  if (source.kind == file) {
    if (!fs::is_regular_file(source.location)) {
      fail(Fault::not_found, "there is no file {}", source.location);
    }
    if (read_gguf(source.location).is_split) {
      fail(Fault::usage, "{} is one piece of a model; join them with llama-gguf-split --merge",
           source.location);
    }
  }
  if (has_cloud_tag(source.name)) {
    fail(Fault::usage,
         "{0} runs in Ollama's cloud; pull it with your own Ollama, then `ibid model use "
         "ollama:{0}`",
         source.name);
  }
  const ModelStore store(home);
  if (auto model = already_installed(store, source)) return *model;
  if (home.offline && source.kind != file) {
    fail(Fault::unavailable, "{} is not installed, and IBID_OFFLINE forbids downloads",
         source.name);
  }

  const FileLock lock = store.lock(monitor);
  if (auto model = already_installed(store, source)) return *model;
  Installer installer(home, source, monitor, lock);
  if (source.kind == library) installer.from_library();
  if (source.kind == hub) installer.from_hub();
  if (source.kind == file) installer.from_file();
  const auto model = store.find(source.name);
  if (!model) fail(Fault::damaged, "{} is not a model that the engine can run here", source.name);
  return model->info;
}

}  // namespace ibid
