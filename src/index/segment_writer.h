#pragma once

#include <tsl/robin_map.h>

#include <memory>
#include <string>
#include <vector>

#include "document/document.h"
#include "index/segment_format.h"
#include "index/words.h"

struct ZSTD_CCtx_s;

namespace ibid {

// Gathers notes in memory and turns them into the bytes of one segment.
class SegmentWriter {
 public:
  SegmentWriter();

  // `bytes` are the file's own. Returns the note's number in the segment.
  std::uint32_t add(std::string_view path, std::string_view bytes, const Document& document);
  // Roughly how much memory the notes so far take.
  std::size_t weight() const { return weight_; }
  std::string finish() &&;

 private:
  struct Term {
    std::string word;
    std::string postings;
    std::string positions;
    std::uint32_t written_passage = 0;
    std::uint32_t open_passage = 0;
    std::uint32_t open_value = 0;  // Not 0 while a posting waits to be written.
    std::uint32_t last_position = 0;
    int englishness = 0;

    void close_posting();
  };

  Term& term_in_this_passage(std::string_view word);
  void mark(const Words& words, std::uint32_t field);
  void add_links(std::span<const Link> links);
  void add_names_and_facts(std::string_view path, const Document& document);
  void store_source(std::string_view bytes);
  segment_format::NoteRow next_row() const;

  std::vector<segment_format::NoteRow> notes_;
  std::vector<segment_format::PassageRow> passages_;
  std::vector<std::uint64_t> vector_keys_;
  std::string paths_;
  std::string sources_;
  std::vector<Term> terms_;
  tsl::robin_map<std::uint64_t, std::uint32_t> term_numbers_;  // By the word's hash.
  std::size_t weight_ = 0;

  Words title_;
  Words words_;
  std::string scratch_;
  std::unique_ptr<ZSTD_CCtx_s, std::size_t (*)(ZSTD_CCtx_s*)> compressor_;
};

}  // namespace ibid
