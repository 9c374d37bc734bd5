#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

// A segment is an immutable file that holds some notes: their bytes, their passages and, for each
// word, where it occurs. It is a header and then the sections, each aligned to 8 bytes.
//
// Terms are sorted by term_key(). A term's postings are, for each passage: varint(distance from the
// last passage), then varint(count in the body << 2 | kInTitle | kInHeading). Its positions are,
// for each of those, one varint(distance from the last position) for each occurrence in the body.
// Links are terms too (see link_terms.h), with no positions.
namespace ibid::segment_format {

inline constexpr std::uint64_t kMagic = 0x3167'6573'6469'6269;  // "ibidseg1"
inline constexpr std::uint64_t kMaxNoteBytes = 20'000'000;
inline constexpr std::uint32_t kInTitle = 2;
inline constexpr std::uint32_t kInHeading = 1;

enum Section : std::uint8_t {
  kNotes,
  kPassages,
  kVectorKeys,
  kTerms,
  kKeys,
  kPostings,
  kPositions,
  kPaths,
  kSources,  // One zstd frame a note: its file, or what was extracted from it.
  kSectionCount
};

struct Header {
  std::uint64_t magic;
  std::uint64_t checksum;  // hash64() of all that follows the header.
  std::array<std::uint64_t, kSectionCount> sizes;
};

enum class Tongue : std::uint16_t { unknown, english, other };

// This table and that of the terms end with an extra row, so that each row ends where the next
// starts.
struct NoteRow {
  std::uint32_t first_passage;
  std::uint32_t path;
  std::uint32_t source;
  std::uint32_t length;  // In words.
  Tongue tongue;
  std::uint16_t saved_answer;
  std::uint32_t scanned_pages;  // Those of a PDF that are not searchable yet.
};

struct PassageRow {
  std::uint32_t note;
  std::uint16_t length;
  std::uint16_t front_matter;
};

struct TermRow {
  std::uint32_t key;
  std::uint32_t postings;
  std::uint32_t positions;
};

constexpr std::size_t aligned(std::size_t size) { return (size + 7) / 8 * 8; }

inline void put_varint(std::string& bytes, std::uint32_t value) {
  for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
  bytes += static_cast<char>(value);
}

// Never reads past the end, whatever the bytes.
inline std::uint32_t take_varint(std::string_view& bytes) {
  std::uint32_t value = 0;
  for (int shift = 0; shift < 32 && !bytes.empty(); shift += 7) {
    const auto byte = static_cast<unsigned char>(bytes.front());
    bytes.remove_prefix(1);
    value |= static_cast<std::uint32_t>(byte & 0x7F) << shift;
    if (byte < 0x80) break;
  }
  return value;
}

}  // namespace ibid::segment_format
