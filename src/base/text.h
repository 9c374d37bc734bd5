#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// Small operations on UTF-8 text.
namespace ibid {

constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
constexpr bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
constexpr bool is_alnum(char c) { return is_digit(c) || is_upper(c) || is_lower(c); }
constexpr bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }
constexpr char to_lower(char c) { return is_upper(c) ? static_cast<char>(c + ('a' - 'A')) : c; }

std::string_view trim(std::string_view text);
std::string ascii_lower(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);

// Trims, and turns each run of white space into one space.
std::string collapse_spaces(std::string_view text);

// The longest start of `text` that has at most `bytes` bytes and ends between characters.
std::string_view clip(std::string_view text, std::size_t bytes);

// The form in which two spellings compare equal whatever their case, accents, width or Unicode
// composition. Marks that make another letter (Indic and Thai vowels, voiced kana) are kept.
std::string fold(std::string_view text);

// "1 note", "1,204 notes".
std::string count_of(std::uint64_t count, std::string_view noun);
// "830 kB", "1.2 GB".
std::string size_text(std::uint64_t bytes);

}  // namespace ibid
