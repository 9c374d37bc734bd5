#include "inference/search_model.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <ranges>

#include "base/error.h"
#include "base/hash.h"
#include "base/text.h"
#include "inference/catalogue.h"

namespace ibid {
namespace {

namespace fs = std::filesystem;

// Raise this when prepared files or the vectors that they give change.
constexpr int kFormat = 1;
constexpr std::string_view kDownloading = "Downloading the search model";

bool reranks(const CatalogueEntry* entry) { return entry != nullptr && entry->reranks; }

std::string_view role_of(const SearchModel& model) {
  return reranks(find_in_catalogue(model.name)) ? "reranker" : "search model";
}

// "<readable name>-<which model>-<which state of it>"
std::string id_of(const std::string& name, std::string_view state) {
  std::string readable = Path(name).filename().native().substr(0, 60);
  std::ranges::replace_if(readable, [](char c) { return !is_alnum(c); }, '-');
  return formatted("{}-{}-{}", readable, content_hash(name).substr(0, 8),
                   content_hash(formatted("{} {}", kFormat, state)).substr(0, 8));
}

SearchModel pinned_model(const CatalogueEntry& entry) {
  const auto& [max_tokens, query_prefix, passage_prefix] = entry.overrides;
  SearchModel model{.name = std::string(entry.name)};
  model.id = id_of(model.name, formatted("{} {} {} {}", entry.source.revision, max_tokens,
                                         query_prefix, passage_prefix));
  for (const HubFile& file : entry.source.files) model.download_size += file.expected.size;
  return model;
}

SearchModel folder_model(const Path& folder) {
  std::string state;
  const auto note = [&](const char* name) {
    std::error_code absent;
    state += formatted("{} {} ", fs::file_size(folder / name, absent),
                       fs::last_write_time(folder / name, absent).time_since_epoch().count());
  };
  std::ranges::for_each(kDescriptionFiles, note);
  std::ranges::for_each(kWeightFiles, note);
  return {.name = folder, .id = id_of(folder, state)};
}

Path shelf(const Home& home) { return home.models / "search"; }
PreparedFiles files_of(const SearchModel& model, const Home& home) {
  return {shelf(home) / model.id};
}

void fetch_unpinned(const std::string& name, const Path& folder, const Home& home,
                    const Monitor& monitor) {
  const HubRepository listing = list_repository(name, home, monitor.stop);
  const auto fetch = [&](std::string_view what, const auto& is_wanted) {
    HubRepository part = listing;
    std::erase_if(part.files, [&](const HubFile& file) { return !is_wanted(file.path); });
    fetch_files(part, folder, what, home, monitor);
  };
  fetch("Downloading the search model's description",
        [](const std::string& path) { return std::ranges::contains(kDescriptionFiles, path); });
  const std::string weights = choose_weights(folder, [&](std::string_view path) {
    return std::ranges::contains(listing.files, path, &HubFile::path);
  });
  // A large ONNX model keeps its numbers in "model.onnx_data".
  fetch(kDownloading, [&](const std::string& path) { return path.starts_with(weights); });
}

void flush_files(const Path& folder) {
  for (const Path& file : fs::directory_iterator(folder)) {
    if (fsync(open_file(file, O_RDONLY).get()) != 0) fail_errno("write", file.native());
  }
}

// Downloads and drafts are no longer needed, nor is any earlier state of the model.
void remove_leftovers(const Path& installed, const std::string& family) {
  const std::vector<Path> entries(fs::directory_iterator(installed.parent_path()), {});
  for (const Path& entry : entries) {
    if (entry != installed && entry.filename().native().starts_with(family + '-')) {
      fs::remove_all(entry);
    }
  }
}

void fetch_and_prepare(const SearchModel& model, const Home& home, const Monitor& monitor) {
  const Path installed = files_of(model, home).folder;
  const CatalogueEntry* entry = find_in_catalogue(model.name);
  Path source = installed.native() + ".download";
  if (entry != nullptr) {
    fetch_files(entry->source, source, reranks(entry) ? "Downloading the reranker" : kDownloading,
                home, monitor);
  } else if (is_hub_name(model.name)) {
    fetch_unpinned(model.name, source, home, monitor);
  } else {
    source = model.name;
  }
  const Path draft = installed.native() + ".draft";
  fs::remove_all(draft);
  make_private_folder(draft);
  if (reranks(entry)) {
    prepare_reranker(source, {draft}, monitor);
  } else {
    prepare_model(source, entry != nullptr ? entry->overrides : Overrides(), {draft}, monitor);
  }
  flush_files(draft);
  fs::remove_all(installed);
  fs::rename(draft, installed);
}

template <typename Open>
auto open_installed(const SearchModel& model, const Home& home, const Open& open) {
  if (!is_installed(model, home)) {
    fail(Fault::not_found, "the {} {} is not installed", role_of(model), model.name);
  }
  const PreparedFiles files = files_of(model, home);
  try {
    return open(files);
  } catch (const Error& error) {
    fail(error.fault(), "cannot open the {}: {}; remove {} to have it installed again",
         role_of(model), error.what(), files.folder.native());
  }
}

}  // namespace

std::span<const SearchModel> search_model_catalogue() {
  static const auto kModels = catalogue() |
                              std::views::filter([](const auto& entry) { return !entry.reranks; }) |
                              std::views::transform(pinned_model) | std::ranges::to<std::vector>();
  return kModels;
}

SearchModel default_search_model(Language language) {
  return search_model(language == Language::english ? kEnglishModel : kMultilingualModel);
}

SearchModel reranking_model(Language language) {
  return pinned_model(
      *find_in_catalogue(language == Language::english ? kEnglishReranker : kMultilingualReranker));
}

SearchModel endpoint_search_model(const std::string& name, std::string_view url) {
  const std::size_t slash = name.find('/');
  if (slash == std::string::npos || slash == 1 || slash + 1 == name.size()) {
    fail(Fault::usage, "a connection's search model is written @CONNECTION/NAME");
  }
  return {.name = name, .id = id_of(name, url)};
}

SearchModel search_model(std::string_view name) {
  if (name.starts_with('@')) return endpoint_search_model(std::string(name), "");
  const CatalogueEntry* entry = find_in_catalogue(name);
  if (reranks(entry)) fail(Fault::usage, "{} is a reranker, and makes no vectors", name);
  if (entry != nullptr) return pinned_model(*entry);
  std::error_code absent;
  if (const Path folder = fs::canonical(name, absent); fs::is_directory(folder, absent)) {
    return folder_model(folder);
  }
  if (is_hub_name(name)) return {.name = std::string(name), .id = id_of(std::string(name), "")};
  std::vector<std::string> names;
  for (const SearchModel& model : search_model_catalogue()) names.push_back(model.name);
  fail(Fault::usage,
       "\"{}\" is not a search model; give a folder, a Hugging Face name (owner/name), "
       "@CONNECTION/NAME or one of {}",
       name, join(names, ", "));
}

bool is_installed(const SearchModel& model, const Home& home) {
  if (model.is_endpoint()) return true;
  const PreparedFiles files = files_of(model, home);
  return std::ranges::all_of(std::array{files.graph(), files.vocabulary(), files.settings()},
                             [](const Path& file) { return access(file.c_str(), F_OK) == 0; });
}

void install(const SearchModel& model, const Home& home, const Monitor& monitor) {
  if (is_installed(model, home)) return;
  make_private_folder(shelf(home));
  const std::string family = model.id.substr(0, model.id.rfind('-'));
  const FileLock lock = FileLock::take(shelf(home) / (family + ".lock"), monitor.stop);
  if (is_installed(model, home)) return;
  try {
    fetch_and_prepare(model, home, monitor);
    remove_leftovers(files_of(model, home).folder, family);
  } catch (const Error& error) {
    if (error.fault() != Fault::usage && error.fault() != Fault::damaged) throw;
    fail(error.fault(), "cannot use {} as the {}: {}", model.name, role_of(model), error.what());
  } catch (const fs::filesystem_error& error) {
    fail(Fault::io, "cannot install {}: {}", model.name, error.what());
  }
}

std::unique_ptr<Embedder> open_embedder(const SearchModel& model, const Home& home, int threads) {
  return open_installed(model, home, [&](const PreparedFiles& files) {
    return std::make_unique<SentenceEmbedder>(model.id, files, read_settings(files), threads);
  });
}

std::unique_ptr<Reranker> open_reranker(const SearchModel& model, const Home& home, int threads) {
  return open_installed(model, home, [&](const PreparedFiles& files) {
    return std::make_unique<Reranker>(
        files, find_in_catalogue(model.name)->reranks.value_or(PairStyle::bert), threads);
  });
}

}  // namespace ibid
