#pragma once

#include <cstdint>
#include <string>

#include "vault/versions.h"

namespace ibid {

// "2026-03-04 18:30" on the user's clock, for seconds since 1970.
std::string clock_text(std::int64_t time);

// "changed by the assistant", "deleted outside ibid": what ended the version.
std::string fate_of(const Version& version);

}  // namespace ibid
