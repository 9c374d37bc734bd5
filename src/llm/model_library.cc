#include "llm/model_library.h"

#include <unistd.h>

#include "base/error.h"
#include "llm/model_store.h"

namespace ibid {

std::vector<ModelInfo> built_in_models(const Home& home) {
  std::vector<ModelInfo> models;
  for (const StoredModel& model : ModelStore(home).list()) models.push_back(model.info);
  return models;
}

std::optional<ModelInfo> find_built_in_model(const Home& home, std::string_view name) {
  return ModelStore(home).find(name).transform([](const StoredModel& model) { return model.info; });
}

ModelInfo remove_model(const Home& home, std::string_view name, const Monitor& monitor) {
  const ModelStore store(home);
  const auto model = store.find(name);
  if (!model) fail(Fault::not_found, "no model {} is installed; see `ibid model list`", name);
  const FileLock lock = store.lock(monitor);
  if (unlink(model->manifest.c_str()) != 0) fail_errno("remove", model->manifest.native());
  // Left behind, its empty folders would fix the letter case of a later model's name.
  for (Path folder = model->manifest.parent_path(); rmdir(folder.c_str()) == 0;) {
    folder = folder.parent_path();
  }
  store.sweep(lock);
  return model->info;
}

std::uint64_t machine_memory() {
  return static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
}

// With its context a model takes about twice its download; most of the memory stays the user's.
Recommendation recommend_model(std::uint64_t memory_bytes) {
  constexpr std::uint64_t kMegabyte = 1'000'000;
  if (memory_bytes >= 30'000 * kMegabyte) return {"qwen3:8b", 5200 * kMegabyte};
  if (memory_bytes >= 14'000 * kMegabyte) return {"qwen3:4b-instruct", 2500 * kMegabyte};
  if (memory_bytes >= 7000 * kMegabyte) return {"qwen3:1.7b", 1400 * kMegabyte};
  return {"qwen3:0.6b", 520 * kMegabyte};
}

}  // namespace ibid
