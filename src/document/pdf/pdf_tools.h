#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"
#include "document/pdf/page.h"

// Poppler and Tesseract, each call a child process with limits. Failures are as for extract_from().
namespace ibid {

inline constexpr std::size_t kMaxPdfPages = 5000;

// Throws Fault::unavailable, naming the program that is missing.
void require_pdf_programs();
// Likewise for Tesseract, and Fault::usage if it lacks one of these, which are such as "eng+deu".
void require_scan_languages(std::string_view languages);

// An open PDF file. Pages count from 1. For one thread at a time.
class PdfFile {
 public:
  PdfFile(Descriptor file, std::stop_token stop);

  // As the file declares it.
  const std::string& title() const { return title_; }
  // Without their words.
  const std::vector<Page>& pages() const { return pages_; }

  std::vector<Page> read_words() const;
  // For each page, how much of it pictures cover.
  std::vector<float> picture_shares() const;
  std::string png(std::size_t page, std::size_t width) const;
  // Tesseract's table of the page's words.
  std::string recognise(std::size_t page, const std::string& languages) const;

 private:
  std::string run(std::string_view program, std::vector<std::string> options,
                  std::string_view last = {}) const;
  const Page& page_at(std::size_t page) const;

  Descriptor file_;
  std::stop_token stop_;
  std::string title_;
  std::vector<Page> pages_;
};

// Replaces the page's words with those of a table that recognise() gave.
void read_recognised(std::string_view table, Page& page);

}  // namespace ibid
