#pragma once

#include <vector>

#include "app/app.h"

namespace ibid {

// The notes that a chat model must not be given: those in the folder of a vault for which AI is
// off, through whichever vault they are reached, and the memory note.
class OffLimits {
 public:
  OffLimits() = default;
  // Without a model, only the memory note is.
  OffLimits(App& app, const std::optional<ModelChoice>& model);

  bool covers(const Path& root, std::string_view path) const;
  bool overlaps(const Path& root) const;

 private:
  std::vector<Path> folders_;
};

}  // namespace ibid
