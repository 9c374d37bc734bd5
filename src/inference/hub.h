#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/home.h"
#include "base/progress.h"
#include "inference/download.h"

// Hugging Face, or the mirror in HF_ENDPOINT. HF_TOKEN is sent to that host alone. With
// Home::offline nothing is sent, and what needs the network throws Fault::unavailable.
namespace ibid {

struct HubFile {
  std::string path;   // Within the repository, such as "onnx/model.onnx".
  Expected expected;  // The hub lists a SHA-256 for large (LFS) files only.
};

struct HubRepository {
  std::string name;      // "owner/name"
  std::string revision;  // A commit, so that files fetched one by one belong together.
  std::vector<HubFile> files;
};

// Whether the text has the form "owner/name".
bool is_hub_name(std::string_view text);

// The files of the repository's main branch. Throws Fault::usage for what is not a hub name and
// Fault::not_found for a repository that does not exist.
HubRepository list_repository(const std::string& name, const Home& home,
                              const std::stop_token& stop);

// Downloads every file of `repository.files` (narrow a listing first, or write a pinned one) to
// its own path under `folder`, as download_file does. Progress is one step, `what`, over the bytes
// of them all. A path that would lead out of the folder is Fault::damaged.
void fetch_files(const HubRepository& repository, const Path& folder, std::string_view what,
                 const Home& home, const Monitor& monitor);

}  // namespace ibid
