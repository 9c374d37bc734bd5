#include "index/segment_writer.h"

#include <zstd.h>

#include <algorithm>
#include <cstring>
#include <numeric>

#include "base/hash.h"
#include "base/text.h"
#include "index/embedding_input.h"
#include "index/fact_terms.h"
#include "index/link_terms.h"
#include "index/name_terms.h"
#include "index/note_digest.h"
#include "index/stem.h"

namespace ibid {

using namespace segment_format;

namespace {

// Positive for a sign of English, negative for one of another language.
int englishness_of(std::string_view word) {
  if (!is_ascii(word.front())) return word.front() == '\xF0' || word.front() == '\xE2' ? 0 : -1;
  if (word.size() < 2 || word.size() > 6) return 0;
  return is_english_function_word(word) ? 2 : is_other_function_word(word) ? -3 : 0;
}

std::string key_for(std::string_view word) {
  if (word.front() == kNameMark || word.front() == kFactMark) return std::string(word);
  return word.front() == kLinkMark ? link_key(word.substr(1)) : term_key(word);
}

template <typename Row>
std::string_view bytes_of(const std::vector<Row>& rows) {
  return {reinterpret_cast<const char*>(rows.data()), rows.size() * sizeof(Row)};
}

std::uint32_t size32(const auto& container) { return static_cast<std::uint32_t>(container.size()); }

}  // namespace

SegmentWriter::SegmentWriter() : compressor_(ZSTD_createCCtx(), ZSTD_freeCCtx) {
  // The negative levels skip entropy coding, which costs more than it saves on small notes.
  ZSTD_CCtx_setParameter(compressor_.get(), ZSTD_c_compressionLevel, -1);
  ZSTD_CCtx_setParameter(compressor_.get(), ZSTD_c_checksumFlag, 1);
}

void SegmentWriter::Term::close_posting() {
  if (open_value == 0) return;
  put_varint(postings, open_passage - written_passage);
  put_varint(postings, open_value);
  written_passage = open_passage;
  open_value = 0;
  last_position = 0;
}

SegmentWriter::Term& SegmentWriter::term_in_this_passage(std::string_view word) {
  const auto [entry, is_new] = term_numbers_.try_emplace(hash64(word), size32(terms_));
  if (is_new) {
    terms_.push_back({.word = std::string(word), .englishness = englishness_of(word)});
    weight_ += sizeof(Term) + word.size();
  }
  Term& term = terms_[entry->second];
  if (term.open_passage != passages_.size()) {
    term.close_posting();
    term.open_passage = size32(passages_);
  }
  return term;
}

void SegmentWriter::mark(const Words& words, std::uint32_t field) {
  for (const Word& word : words) term_in_this_passage(words.text(word)).open_value |= field;
}

void SegmentWriter::add_links(std::span<const Link> links) {
  for (const Link& link : links) {
    if (link.external || link.target.empty()) continue;
    scratch_.assign(1, kLinkMark).append(link.target);
    term_in_this_passage(scratch_).open_value += 1U << 2;
  }
}

void SegmentWriter::add_names_and_facts(std::string_view path, const Document& document) {
  for (const std::string& key : name_keys(path, document)) {
    term_in_this_passage(key).open_value |= kInTitle;
  }
  for (const Fact& fact : facts_of(document)) {
    if (const std::string key = fact_key(fact); !key.empty()) {
      term_in_this_passage(key).open_value |= kInTitle;
    }
  }
  terms_.push_back({.word = digest_key(size32(notes_), document)});
  weight_ += sizeof(Term) + terms_.back().word.size();
}

NoteRow SegmentWriter::next_row() const {
  return {.first_passage = size32(passages_), .path = size32(paths_), .source = size32(sources_)};
}

std::uint32_t SegmentWriter::add(std::string_view path, std::string_view bytes,
                                 const Document& document) {
  NoteRow note = next_row();
  note.saved_answer = is_saved_answer(document) ? 1 : 0;
  note.scanned_pages = size32(document.scanned_pages);
  add_names_and_facts(path, document);
  title_.clear();
  title_.append(document.title);
  for (const std::string& alias : document.aliases) title_.append(alias);
  std::int64_t englishness = 0;
  auto next_link = document.links.begin();
  for (const Passage& passage : document.passages) {
    const auto first_link = next_link;
    next_link = std::find_if(first_link, document.links.end(), [&](const Link& link) {
      return link.range.start >= passage.range.end;
    });
    if (passage.front_matter && note.saved_answer != 0) {
      passages_.push_back({size32(notes_), 0, 1});
      vector_keys_.push_back(0);
      continue;
    }
    add_links({first_link, next_link});
    mark(title_, kInTitle);
    words_.clear();
    for (const std::string& heading : passage.headings) words_.append(heading);
    mark(words_, kInHeading);

    words_.clear();
    if (&passage == &document.passages.front()) words_.append(path.substr(0, path.rfind('.')));
    // As it reads, so that a phrase runs on over a link; the addresses come after.
    words_.append(readable_text(document, passage.range));
    for (const Link& link : std::span(first_link, next_link)) {
      if (document.format == Format::markdown && !link.label.empty() && link.label != link.target) {
        words_.append(link.target);
      }
    }
    for (const Word& word : words_) {
      Term& term = term_in_this_passage(words_.text(word));
      term.open_value += 1U << 2;
      put_varint(term.positions, word.position - std::exchange(term.last_position, word.position));
      englishness += term.englishness;
    }
    note.length += words_.length();
    passages_.push_back({size32(notes_),
                         static_cast<std::uint16_t>(std::min(words_.length(), 0xFFFFU)),
                         passage.front_matter});
    vector_keys_.push_back(vector_key(document, passage));
  }
  constexpr int kClearSigns = 6;
  if (document.format != Format::code && std::abs(englishness) >= kClearSigns) {
    note.tongue = englishness > 0 ? Tongue::english : Tongue::other;
  }
  paths_ += path;
  store_source(bytes);
  weight_ += bytes.size() + path.size();
  notes_.push_back(note);
  return size32(notes_) - 1;
}

void SegmentWriter::store_source(std::string_view bytes) {
  scratch_.resize(std::max(scratch_.size(), ZSTD_compressBound(bytes.size())));
  sources_.append(scratch_.data(), ZSTD_compress2(compressor_.get(), scratch_.data(),
                                                  scratch_.size(), bytes.data(), bytes.size()));
}

std::string SegmentWriter::finish() && {
  notes_.push_back(next_row());
  std::vector<std::pair<std::string, Term*>> sorted;
  sorted.reserve(terms_.size());
  for (Term& term : terms_) sorted.emplace_back(key_for(term.word), &term);
  std::ranges::sort(sorted);

  std::vector<TermRow> rows;
  std::string keys;
  std::string postings;
  std::string positions;
  for (const auto& [key, term] : sorted) {
    rows.push_back({size32(keys), size32(postings), size32(positions)});
    term->close_posting();
    keys += key;
    postings += term->postings;
    positions += term->positions;
  }
  rows.push_back({size32(keys), size32(postings), size32(positions)});
  terms_ = {};

  const std::array<std::string_view, kSectionCount> sections = {bytes_of(notes_),
                                                                bytes_of(passages_),
                                                                bytes_of(vector_keys_),
                                                                bytes_of(rows),
                                                                keys,
                                                                postings,
                                                                positions,
                                                                paths_,
                                                                sources_};
  Header header{.magic = kMagic};
  std::ranges::transform(sections, header.sizes.begin(), &std::string_view::size);
  std::string file(sizeof header, '\0');
  file.reserve(std::reduce(header.sizes.begin(), header.sizes.end()) + 2 * sizeof header);
  for (const std::string_view section : sections) {
    file += section;
    file.resize(aligned(file.size()));
  }
  header.checksum = hash64(std::string_view(file).substr(sizeof header));
  std::memcpy(file.data(), &header, sizeof header);
  return file;
}

}  // namespace ibid
