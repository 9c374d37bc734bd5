#include "document/extract.h"

#include <cstdio>
#include <cstdlib>

#include "base/error.h"
#include "base/hash.h"
#include "base/limited_run.h"
#include "base/text.h"
#include "document/docx/docx.h"
#include "document/pdf/pdf.h"
#include "document/scanning.h"

namespace ibid {
namespace {

// An extract is lines: this with the file's hash, the title, where the pages start, the scanned
// pages; and then the text.
constexpr std::string_view kMark = "ibid-extract ";
constexpr int kRefused = 3;

std::string line_of(const std::vector<std::uint32_t>& numbers) {
  std::string line;
  for (const std::uint32_t number : numbers) line += formatted("{} ", number);
  return line;
}

std::vector<std::uint32_t> numbers_in(std::string_view line) {
  std::vector<std::uint32_t> numbers;
  for (const std::string_view word : split(line, ' ')) {
    if (!word.empty()) numbers.push_back(std::strtoul(std::string(word).c_str(), nullptr, 10));
  }
  return numbers;
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

Extract read_docx(std::string_view file, const std::stop_token& stop) {
  RunResult outcome = run_limited({executable_path(), {kReaderCommand}, current_variables()},
                                  file_holding(file), {.output = kMaxExtractBytes}, stop);
  if (outcome.status == kRefused) fail(Fault::damaged, "{}", outcome.complaint);
  if (outcome.status != 0)
    fail(Fault::unavailable, "its reader does not run: {}", outcome.complaint);
  return {.text = std::move(outcome.output)};
}

}  // namespace

bool is_extracted(std::string_view path) {
  // Asked of every file of a vault, so most are told apart by their last letter.
  if (path.empty() || !std::string_view("fFxX").contains(path.back())) return false;
  const auto format = format_of(path);
  return format == Format::pdf || format == Format::docx;
}

std::string extract_from(std::string_view path, std::string_view file,
                         const std::stop_token& stop) {
  if (file.empty()) fail(Fault::damaged, "it is empty");
  const Extract extract =
      format_of(path) == Format::pdf ? read_pdf(file, stop).extract : read_docx(file, stop);
  std::string packed =
      formatted("{}{}\n{}\n{}\n{}\n{}", kMark, content_hash(file), collapse_spaces(extract.title),
                line_of(extract.page_starts), line_of(extract.scanned_pages), extract.text);
  if (packed.size() > kMaxExtractBytes) {
    fail(Fault::limit, "it has more than {} of text", size_text(kMaxExtractBytes));
  }
  return packed;
}

void unpack_extract(std::string_view extract, Document& document) {
  if (!take_line(extract).starts_with(kMark) || !is_utf8(extract)) {
    fail(Fault::damaged, "it is not a text file");
  }
  document.title = take_line(extract);
  document.page_starts = numbers_in(take_line(extract));
  document.scanned_pages = numbers_in(take_line(extract));
  document.text = extract;
}

std::string file_hash(std::string_view path, std::string_view stored) {
  if (!is_extracted(path) || !stored.starts_with(kMark)) return content_hash(stored);
  return std::string(take_line(stored).substr(kMark.size()));
}

int run_reader() {
  try {
    const std::string markdown = docx_to_markdown(read_file("/dev/stdin", kMaxExtractedFileBytes));
    return std::fwrite(markdown.data(), 1, markdown.size(), stdout) == markdown.size() ? 0 : 1;
  } catch (const std::bad_alloc&) {
    std::fputs("reading it takes too much memory", stderr);
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
  }
  return kRefused;
}

}  // namespace ibid
