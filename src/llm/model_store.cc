#include "llm/model_store.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "llm/model_source.h"
#include "llm/ollama.h"

namespace ibid {
namespace {

namespace fs = std::filesystem;

constexpr const char* kLibraryHost = "registry.ollama.ai";

// A manifest lies at HOST/OWNER/MODEL/TAG. The usual host and owner go without saying.
std::string name_of(const Path& manifest) {
  const Path model = manifest.parent_path();
  const Path owner = model.parent_path();
  const Path host = owner.parent_path().filename();
  Path name = model.filename();
  if (host != kLibraryHost || owner.filename() != "library") name = owner.filename() / name;
  if (host != kLibraryHost) name = host / name;
  return std::string(without_latest(name.native() + ":" + manifest.filename().native()));
}

Json read_json(const Path& file) { return parse_json(read_file(file), file.native()); }

std::vector<Path> entries_of(const Path& folder) {
  std::error_code missing;
  return {fs::directory_iterator(folder, missing), fs::directory_iterator()};
}

}  // namespace

Path ModelStore::blob(std::string_view digest) const {
  std::string name(digest);
  std::ranges::replace_if(name, [](char c) { return c == ':' || c == '/'; }, '-');
  return folder_ / "blobs" / name;
}

std::vector<Path> ModelStore::manifests() const {
  std::vector<Path> level{folder_ / "manifests"};
  for (int depth = 0; depth < 4; ++depth) {
    std::vector<Path> next;
    for (const Path& folder : level) next.append_range(entries_of(folder));
    std::erase_if(next, [](const Path& path) { return path.filename().native().starts_with('.'); });
    level = std::move(next);
  }
  std::erase(level, draft_manifest());
  return level;
}

Path ModelStore::draft_manifest() const {
  return folder_ / "manifests" / kLibraryHost / kDraftName / "latest";
}

std::optional<StoredModel> ModelStore::read(const Path& manifest) const try {
  const Json contents = read_json(manifest);
  const Json config = read_json(blob(text_in(member(contents, "config"), "digest")));
  StoredModel model{.info = {.choice = {.name = name_of(manifest)},
                             .parameters = text_in(config, "model_type"),
                             .quantization = text_in(config, "file_type")},
                    .manifest = manifest,
                    .has_renderer = !text_in(config, "renderer").empty()};
  for (const Json& layer : member(contents, "layers")) {
    const Path file = blob(text_in(layer, "digest"));
    const std::string type = text_in(layer, "mediaType");
    std::error_code missing;
    const std::uintmax_t size = fs::file_size(file, missing);
    if (std::cmp_not_equal(size, number_in(layer, "size"))) return std::nullopt;
    model.info.bytes += size;
    if (type.ends_with(".model")) model.weights = file;
    if (type.ends_with(".template")) model.prompt_template = read_file(file);
  }
  if (model.weights.empty()) return std::nullopt;
  return model;
} catch (const Error&) {
  return std::nullopt;
}

std::vector<StoredModel> ModelStore::list() const {
  std::vector<StoredModel> models;
  for (const Path& manifest : manifests()) {
    if (auto model = read(manifest)) models.push_back(std::move(*model));
  }
  std::ranges::sort(models, {}, [](const StoredModel& model) { return model.info.choice.name; });
  return models;
}

std::optional<StoredModel> ModelStore::find(std::string_view name) const {
  const std::vector<StoredModel> models = list();
  const auto named = [&](std::string_view wanted) -> std::optional<StoredModel> {
    for (const StoredModel& model : models) {
      if (same_model_name(model.info.choice.name, wanted)) return model;
    }
    return std::nullopt;
  };
  return named(name).or_else([&] { return named(ModelSource::parse(name).name); });
}

std::optional<StoredModel> ModelStore::draft() const { return read(draft_manifest()); }

FileLock ModelStore::lock(const Monitor& monitor) const {
  make_private_folder(folder_);
  if (auto lock = FileLock::try_take(folder_ / "lock")) return std::move(*lock);
  monitor.report({.what = "Waiting for another download to finish"});
  return FileLock::take(folder_ / "lock", monitor.stop);
}

void ModelStore::sweep(const FileLock&) const {
  std::error_code ignored;
  fs::remove(draft_manifest(), ignored);
  for (const Path& entry : entries_of(folder_)) {
    // What a conversion that was killed leaves behind.
    if (entry.filename().native().starts_with("ollama-")) fs::remove_all(entry, ignored);
  }
  // Searched as text, so that a manifest of any shape keeps its blobs.
  std::string named;
  for (const Path& manifest : manifests()) named += read_file(manifest);
  std::ranges::replace(named, ':', '-');
  for (const Path& file : entries_of(folder_ / "blobs")) {
    const std::string name = file.filename();
    if (!name.contains("-partial") && !named.contains(name)) fs::remove(file, ignored);
  }
}

}  // namespace ibid
