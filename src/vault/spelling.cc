#include "vault/spelling.h"

#include <unicode/normalizer2.h>

#include <algorithm>

#include "base/text.h"

namespace ibid {

std::string spelling_key(std::string_view name) {
  if (std::ranges::all_of(name, is_ascii)) return ascii_lower(name);
  UErrorCode status = U_ZERO_ERROR;
  std::string key;
  return icu::Normalizer2::getNFKCCasefoldInstance(status)
      ->normalize(icu::UnicodeString::fromUTF8(name), status)
      .toUTF8String(key);
}

std::string Spellings::of(std::string_view path) {
  Path spelled;
  for (const std::string_view part : split(path, '/')) {
    const auto [folder, is_new] = names_by_key_.try_emplace(spelled.native());
    if (is_new) {
      std::error_code absent;
      for (const Path& entry : std::filesystem::directory_iterator(root_ / spelled, absent)) {
        folder->second.emplace(spelling_key(entry.filename().native()), entry.filename());
      }
    }
    std::string_view name = part;
    for (auto [twin, end] = folder->second.equal_range(spelling_key(part)); twin != end; ++twin) {
      name = twin->second;
      if (name == part) break;
    }
    spelled /= name;
  }
  return spelled;
}

}  // namespace ibid
