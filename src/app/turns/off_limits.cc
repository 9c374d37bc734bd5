#include "app/turns/off_limits.h"

#include <algorithm>

#include "vault/exclusions.h"

namespace ibid {
namespace {

bool lies_in(const Path& path, const Path& folder) {
  return std::ranges::mismatch(folder, path).in1 == folder.end();
}

}  // namespace

OffLimits::OffLimits(App& app, const std::optional<ModelChoice>& model) {
  if (model) folders_ = app.folders_without_ai();
}

bool OffLimits::covers(const Path& root, std::string_view path) const {
  if (is_memory_note(path)) return true;
  if (!overlaps(root)) return false;
  const Path file = root / path;
  std::error_code unknown;
  const Path target = weakly_canonical(file, unknown);
  return std::ranges::any_of(folders_, [&](const Path& folder) {
    return lies_in(file, folder) || lies_in(target, folder);
  });
}

bool OffLimits::overlaps(const Path& root) const {
  return std::ranges::any_of(
      folders_, [&](const Path& folder) { return lies_in(folder, root) || lies_in(root, folder); });
}

}  // namespace ibid
