#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// Fast hashes (XXH3) that are the same on every machine and in every release. They tell contents
// apart; they do not resist an attacker.
namespace ibid {

std::uint64_t hash64(std::string_view bytes, std::uint64_t seed = 0);

// The hash by which a span names its file's content: 32 hexadecimal digits.
std::string content_hash(std::string_view bytes);

// 24 hexadecimal digits that have never been given before.
std::string random_id();

}  // namespace ibid
