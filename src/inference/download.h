#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"
#include "base/progress.h"

namespace ibid {

// What a downloaded file must be.
struct Expected {
  std::string sha256;      // Lower-case hexadecimal digits; empty when it is not known.
  std::uint64_t size = 0;  // 0 when it is not known.
};

// Fetches `url` to `destination`, creating its folder, unless the expected file is there already.
//
// The file appears whole and checked, or not at all. Until then its bytes are kept in
// `<destination>.part`, from which a later call resumes if the checksum is known. Of several
// processes that want one file, one fetches it and the others wait. Progress is in bytes.
// Redirects are followed; an Authorization header stays with the first host.
//
// A transfer that breaks is tried again a few times; a server that cannot be reached at all is
// not. Throws Fault::unavailable, timeout, not_found, damaged (a wrong checksum), io or cancelled.
void download_file(const std::string& url, const Path& destination, const Expected& expected,
                   const Monitor& monitor, const std::vector<std::string>& headers = {});

// 64 lower-case hexadecimal digits.
std::string sha256(std::string_view bytes);

}  // namespace ibid
