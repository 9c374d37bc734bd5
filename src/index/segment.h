#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "base/file.h"
#include "index/segment_format.h"

namespace ibid {

// Steps through the passages that hold one term.
class Postings {
 public:
  Postings(std::string_view postings, std::string_view positions, std::size_t passage_count)
      : postings_(postings), positions_(positions), passage_count_(passage_count) {}

  // False after the last. The passage is always one that the segment has.
  bool next() {
    if (postings_.empty()) return false;
    unread_positions_ += count();
    passage_ += segment_format::take_varint(postings_);
    value_ = segment_format::take_varint(postings_);
    return passage_ < passage_count_;
  }

  std::uint32_t passage() const { return passage_; }
  std::uint32_t count() const { return value_ >> 2; }
  bool in_title() const { return (value_ & segment_format::kInTitle) != 0; }
  bool in_heading() const { return (value_ & segment_format::kInHeading) != 0; }
  // In rising order. Afterwards count() is 0.
  void take_positions(std::vector<std::uint32_t>& positions);

 private:
  std::string_view postings_;
  std::string_view positions_;
  std::size_t passage_count_;
  std::uint32_t passage_ = 0;
  std::uint32_t value_ = 0;
  std::uint64_t unread_positions_ = 0;
};

// A mapped segment file, safe on many threads. Damage throws Fault::damaged and never makes it read
// outside the file.
class Segment {
 public:
  explicit Segment(const Path& file);

  std::uint32_t note_count() const { return static_cast<std::uint32_t>(notes_.size() - 1); }
  // With the extra row at the end.
  std::span<const segment_format::NoteRow> notes() const { return notes_; }
  std::span<const segment_format::PassageRow> passages() const { return passages_; }
  std::span<const std::uint64_t> vector_keys() const { return vector_keys_; }
  std::size_t file_size() const { return file_.bytes().size(); }

  // Reads the whole file.
  bool is_intact() const;

  std::string_view path(std::uint32_t note) const;
  // The note's file as it was when indexed, or its extract.
  std::string source(std::uint32_t note) const;

  // The terms, from first up to second, whose key starts like this.
  std::pair<std::uint32_t, std::uint32_t> terms_starting(std::string_view start) const;
  std::string_view key(std::uint32_t term) const;
  Postings postings(std::uint32_t term) const;

 private:
  std::string_view slice(segment_format::Section section, std::uint32_t from,
                         std::uint32_t to) const;
  void check_tables() const;

  MappedFile file_;
  std::array<std::string_view, segment_format::kSectionCount> sections_;
  std::span<const segment_format::NoteRow> notes_;
  std::span<const segment_format::PassageRow> passages_;
  std::span<const std::uint64_t> vector_keys_;
  std::span<const segment_format::TermRow> terms_;
};

}  // namespace ibid
