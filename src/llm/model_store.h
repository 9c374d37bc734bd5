#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "llm/model_library.h"

namespace ibid {

struct StoredModel {
  ModelInfo info;
  Path manifest;
  Path weights;  // A GGUF file.
  std::string prompt_template;
  bool has_renderer = false;  // The engine formats its prompts without a template.
};

// The engine's folder of models, read without the engine: a manifest for each model, naming blobs.
class ModelStore {
 public:
  // What a model is called until its import is complete. It is not listed.
  static constexpr const char* kDraftName = "ibid-import/ibid-draft";

  explicit ModelStore(const Home& home) : folder_(home.models / "chat") {}

  const Path& folder() const { return folder_; }
  Path blob(std::string_view digest) const;

  // Leaves out those that are damaged, so that pulling them again mends them.
  std::vector<StoredModel> list() const;
  std::optional<StoredModel> find(std::string_view name) const;
  std::optional<StoredModel> draft() const;

  // Held, across all Homes, by whoever changes the folder.
  FileLock lock(const Monitor& monitor) const;
  // Deletes the draft and every blob that no model names, but keeps what lets a download resume.
  // Needs the lock.
  void sweep(const FileLock& held) const;

 private:
  std::vector<Path> manifests() const;
  Path draft_manifest() const;
  std::optional<StoredModel> read(const Path& manifest) const;

  Path folder_;
};

}  // namespace ibid
