#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/file.h"
#include "base/progress.h"

// The text that was recognised in scans. It takes minutes to make, so it is kept apart from the
// indexes, and by the file's content, so that it follows a file that is renamed or copied.
namespace ibid {

// The same for every vault and process of a user.
Path transcripts_folder();

// By the size of a scan, a number that changes whenever one of that size gets a transcript. It
// tells which files to read again without opening any.
std::map<std::uint64_t, std::uint64_t> transcript_editions();

struct ScanTranscript {
  std::string languages;
  std::map<std::uint32_t, std::string> pages;  // As PdfFile::recognise() gave them.
};

// `file` is the PDF's bytes. Nothing until all of its scanned pages have been read.
std::optional<ScanTranscript> transcript_of(std::string_view file);

// Reads these pages, but for those that an earlier, stopped call has read. Throws Fault::usage for
// an unknown language, and Fault::conflict if the file is being read already.
void transcribe(std::string_view file, std::span<const std::uint32_t> pages,
                const std::string& languages, const Monitor& monitor);

// Deletes all that was recognised in the file with this content_hash(). False if there was nothing.
bool forget_transcript(std::string_view hash);

// While any process transcribes the file with this content_hash(): how many pages it has read.
std::optional<std::size_t> pages_transcribed(std::string_view hash);

}  // namespace ibid
