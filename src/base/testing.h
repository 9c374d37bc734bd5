#pragma once

#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>

#include "base/error.h"
#include "base/file.h"
#include "base/home.h"

// What the tests of every floor share.
namespace ibid::testing {

// A new folder, removed with its owner.
class Scratch {
 public:
  Scratch() {
    std::string pattern = std::filesystem::temp_directory_path() / "ibid-test-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr) fail_errno("create", pattern);
    path_ = std::filesystem::canonical(pattern);
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const Path& path() const { return path_; }
  Path write(const Path& name, std::string_view bytes) const {
    Path file = path_ / name;
    make_private_folder(file.parent_path());
    replace_file(file, bytes);
    return file;
  }

 private:
  Path path_;
};

// Real models are downloaded once into this folder and kept between runs.
inline Path models_folder() {
  return environment("IBID_MODELS").value_or(IBID_SOURCE_DIR "/build/models");
}

// The public test data beside the checkout, if it is there.
inline std::optional<Path> public_data() {
  Path folder = environment("IBID_TEST_DATA").value_or(IBID_SOURCE_DIR "/../shared/data");
  if (!std::filesystem::is_directory(folder)) return std::nullopt;
  return folder;
}

// The error that `action` throws, if any.
template <typename Action>
std::optional<Error> error_of(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    return error;
  }
  return std::nullopt;
}

}  // namespace ibid::testing
