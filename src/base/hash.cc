#include "base/hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <random>

#include "base/format.h"

namespace ibid {

std::uint64_t hash64(std::string_view bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

std::string content_hash(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return formatted("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string random_id() {
  std::random_device random;
  return formatted("{:08x}{:08x}{:08x}", random(), random(), random());
}

}  // namespace ibid
