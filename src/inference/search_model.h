#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "base/home.h"
#include "base/progress.h"
#include "inference/embedder.h"

// The models that turn text into vectors: choosing, installing and opening them.
namespace ibid {

enum class Language { english, many };

struct SearchModel {
  // A catalogue name, a Hugging Face name or an absolute path; `search_model` takes it back.
  std::string name;
  std::uint64_t download_size = 0;  // 0 for a folder, and where only the hub knows.
  // The Embedder::id that it will have. A folder's changes when the model in it does.
  std::string id;

  // "@CONNECTION/MODEL": a server makes the vectors. Nothing is installed for it, and it is not
  // opened here.
  bool is_endpoint() const { return name.starts_with('@'); }
};

// The same name at another address is another model.
SearchModel endpoint_search_model(const std::string& name, std::string_view url);

std::span<const SearchModel> search_model_catalogue();
SearchModel default_search_model(Language language);

// The model with this catalogue name, in this folder, or with this Hugging Face name, tried in
// that order and without the network. Throws Fault::usage if the name is none of those.
SearchModel search_model(std::string_view name);

bool is_installed(const SearchModel& model, const Home& home);

// Downloads the model and prepares it for a quick start, under Home::models; does nothing if it is
// installed. A folder's model is only read, and needs no network. Resumes after a failure or a
// kill, and is safe beside other processes. Throws as download_file does, and Fault::usage for a
// kind of model that cannot be run.
void install(const SearchModel& model, const Home& home, const Monitor& monitor);

// Throws Fault::not_found if the model is not installed. No thread runs between calls.
std::unique_ptr<Embedder> open_embedder(const SearchModel& model, const Home& home, int threads);

}  // namespace ibid
