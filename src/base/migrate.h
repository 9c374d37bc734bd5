#pragma once

#include <span>
#include <string_view>

#include "base/sqlite.h"

namespace ibid {

// Opens or creates a database in a private folder, and brings it to the newest format: step n leads
// from format n to n + 1. Refuses, untouched, one written by a newer release.
Database open_migrated(const Path& folder, std::string_view name,
                       std::span<const char* const> steps);

}  // namespace ibid
