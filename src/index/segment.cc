#include "index/segment.h"

#include <zstd.h>

#include <algorithm>
#include <cstring>
#include <ranges>

#include "base/error.h"
#include "base/hash.h"

namespace ibid {

using namespace segment_format;

namespace {

void require(bool condition) {
  if (!condition) fail(Fault::damaged, "the index is damaged");
}

template <typename Row>
std::span<const Row> rows_of(std::string_view bytes) {
  return {reinterpret_cast<const Row*>(bytes.data()), bytes.size() / sizeof(Row)};
}

}  // namespace

void Postings::take_positions(std::vector<std::uint32_t>& positions) {
  for (; unread_positions_ > 0 && !positions_.empty(); positions_.remove_prefix(1)) {
    if (static_cast<unsigned char>(positions_.front()) < 0x80) --unread_positions_;
  }
  positions.clear();
  for (std::uint32_t position = 0; positions.size() < count() && !positions_.empty();) {
    positions.push_back(position += take_varint(positions_));
  }
  value_ &= kInTitle | kInHeading;
}

Segment::Segment(const Path& file) : file_(file) {
  std::string_view rest = file_.bytes();
  Header header{};
  require(rest.size() >= sizeof header);
  std::memcpy(&header, rest.data(), sizeof header);
  require(header.magic == kMagic);
  rest.remove_prefix(sizeof header);
  for (auto [section, size] : std::views::zip(sections_, header.sizes)) {
    require(size <= rest.size() && aligned(size) <= rest.size());
    section = rest.substr(0, size);
    rest.remove_prefix(aligned(size));
  }
  notes_ = rows_of<NoteRow>(sections_[kNotes]);
  passages_ = rows_of<PassageRow>(sections_[kPassages]);
  vector_keys_ = rows_of<std::uint64_t>(sections_[kVectorKeys]);
  terms_ = rows_of<TermRow>(sections_[kTerms]);
  check_tables();
}

bool Segment::is_intact() const {
  return rows_of<Header>(file_.bytes()).front().checksum ==
         hash64(file_.bytes().substr(sizeof(Header)));
}

void Segment::check_tables() const {
  require(!notes_.empty() && !terms_.empty() && vector_keys_.size() == passages_.size());
  require(notes_.front().first_passage == 0 && notes_.back().first_passage == passages_.size());
  require(std::ranges::is_sorted(notes_, {}, &NoteRow::first_passage));
  for (std::uint32_t note = 0; note < note_count(); ++note) {
    for (auto i = notes_[note].first_passage; i < notes_[note + 1].first_passage; ++i) {
      require(passages_[i].note == note);
    }
  }
}

std::string_view Segment::slice(Section section, std::uint32_t from, std::uint32_t to) const {
  require(from <= to && to <= sections_[section].size());
  return sections_[section].substr(from, to - from);
}

std::string_view Segment::path(std::uint32_t note) const {
  return slice(kPaths, notes_[note].path, notes_[note + 1].path);
}

std::string Segment::source(std::uint32_t note) const {
  const std::string_view frame = slice(kSources, notes_[note].source, notes_[note + 1].source);
  const auto size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  require(size <= kMaxNoteBytes);
  std::string bytes(size, '\0');
  require(ZSTD_decompress(bytes.data(), size, frame.data(), frame.size()) == size);
  return bytes;
}

std::string_view Segment::key(std::uint32_t term) const {
  return slice(kKeys, terms_[term].key, terms_[term + 1].key);
}

std::pair<std::uint32_t, std::uint32_t> Segment::terms_starting(std::string_view start) const {
  const auto terms = std::views::iota(0U, static_cast<std::uint32_t>(terms_.size() - 1));
  const auto found = std::ranges::equal_range(
      terms, start, {}, [&](std::uint32_t term) { return key(term).substr(0, start.size()); });
  return {found.begin() - terms.begin(), found.end() - terms.begin()};
}

Postings Segment::postings(std::uint32_t term) const {
  return {slice(kPostings, terms_[term].postings, terms_[term + 1].postings),
          slice(kPositions, terms_[term].positions, terms_[term + 1].positions), passages_.size()};
}

}  // namespace ibid
