#pragma once

#include <cstdint>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "document/document.h"

// PDF and Word files are read in two steps. A child process turns the file into Markdown, the
// extract; the index stores that, and read_document() takes it in place of the file's bytes.
namespace ibid {

inline constexpr std::uint64_t kMaxExtractedFileBytes = 200'000'000;
inline constexpr std::size_t kMaxExtractBytes = 19'000'000;

// By the file's name. Such a file is never written.
bool is_extracted(std::string_view path);

struct Extract {
  std::string title;
  std::string text;
  std::vector<std::uint32_t> page_starts;
  std::vector<std::uint32_t> scanned_pages;
};

// What read_document() takes for this file. Throws Error with the reason: Fault::unavailable,
// Fault::io and Fault::cancelled say nothing about the file, the others do.
std::string extract_from(std::string_view path, std::string_view file, const std::stop_token& stop);

// Sets the document's text, title and pages. Throws Fault::damaged if it is no extract.
void unpack_extract(std::string_view extract, Document& document);

// content_hash() of the file, from what the index stores for it.
std::string file_hash(std::string_view path, std::string_view stored);

// `ibid read-document` is the child for Word files: from standard input to standard output.
inline constexpr const char* kReaderCommand = "read-document";
int run_reader();

}  // namespace ibid
