#pragma once

#include <algorithm>

#include "base/testing.h"
#include "inference/catalogue.h"
#include "inference/search_model.h"

namespace ibid::testing {

// A home whose models are kept between runs.
inline Home models_home() { return {.models = models_folder()}; }

// Downloads these files of a catalogue model as they are published, and returns their folder.
inline Path published_files(std::string_view model, const std::vector<std::string>& paths) {
  HubRepository source = find_in_catalogue(model)->source;
  std::erase_if(source.files,
                [&](const HubFile& file) { return !std::ranges::contains(paths, file.path); });
  Path folder = models_folder() / "published" / model;
  fetch_files(source, folder, "", models_home(), {});
  return folder;
}

}  // namespace ibid::testing
