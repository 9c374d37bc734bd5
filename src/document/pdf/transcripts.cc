#include "document/pdf/transcripts.h"

#include <algorithm>
#include <cstdlib>

#include "base/error.h"
#include "base/hash.h"
#include "base/home.h"
#include "base/limited_run.h"
#include "base/text.h"
#include "document/pdf/pdf_tools.h"

namespace ibid {
namespace {

namespace fs = std::filesystem;

// It holds the languages, and then for each page a form feed, its number and its table.
Path transcript_file(std::string_view file) {
  return transcripts_folder() / formatted("{}-{}.tsv", file.size(), content_hash(file));
}

// It holds a lock, and a file for each page that has been read.
Path work_folder(std::string_view hash) { return transcripts_folder() / "unfinished" / hash; }

FileLock take_work(const Path& work, const std::stop_token& stop) {
  constexpr int kTries = 10;
  make_private_folder(work);
  // pages_transcribed() holds it for a moment.
  for (int tried = 0; tried < kTries; ++tried) {
    if (auto lock = FileLock::try_take(work / "lock")) return std::move(*lock);
    pause_for(Millis(10), stop);
  }
  fail(Fault::conflict, "it is being read already");
}

}  // namespace

Path transcripts_folder() { return Home::from_environment().data / "scans"; }

std::map<std::uint64_t, std::uint64_t> transcript_editions() {
  std::map<std::uint64_t, std::uint64_t> editions;
  std::error_code gone;
  for (const auto& entry : fs::directory_iterator(transcripts_folder(), gone)) {
    const Path name = entry.path().filename();
    if (name.extension() != ".tsv") continue;
    const auto written = entry.last_write_time(gone).time_since_epoch().count();
    editions[std::strtoull(name.c_str(), nullptr, 10)] += hash64(name.native(), written);
  }
  return editions;
}

std::optional<ScanTranscript> transcript_of(std::string_view file) {
  const auto stored = read_file_if_present(transcript_file(file));
  if (!stored || stored->empty()) return std::nullopt;
  const auto parts = split(*stored, '\f');
  ScanTranscript transcript{std::string(trim(parts[0]))};
  for (const std::string_view part : std::span(parts).subspan(1)) {
    std::string table(part);
    const auto page = static_cast<std::uint32_t>(std::strtoul(table.c_str(), nullptr, 10));
    transcript.pages[page] = std::move(table);
  }
  return transcript;
}

void transcribe(std::string_view file, std::span<const std::uint32_t> pages,
                const std::string& languages, const Monitor& monitor) {
  constexpr std::string_view kStep = "Reading the scan";
  require_scan_languages(languages);
  const Path work = work_folder(content_hash(file));
  const FileLock lock = take_work(work, monitor.stop);
  const PdfFile pdf(file_holding(file), monitor.stop);
  const auto page_file = [&](std::uint32_t page) { return work / formatted("{}.tsv", page); };
  if (read_file_if_present(work / "languages") != languages) {
    for (const std::uint32_t page : pages) fs::remove(page_file(page));
    replace_file(work / "languages", languages);
  }
  const auto is_read = [&](std::uint32_t page) { return fs::exists(page_file(page)); };
  std::uint64_t done = std::ranges::count_if(pages, is_read);
  std::string transcript = languages + '\n';
  for (const std::uint32_t page : pages) {
    if (!is_read(page)) {
      monitor.report({kStep, done++, pages.size()});
      replace_file(page_file(page), pdf.recognise(page, languages));
    }
    transcript += formatted("\f{}\n{}", page, read_file(page_file(page)));
  }
  monitor.report({kStep, done, pages.size()});
  replace_file(transcript_file(file), transcript);
  fs::remove_all(work);
}

bool forget_transcript(std::string_view hash) {
  bool found = fs::remove_all(work_folder(hash)) > 0;
  std::error_code missing;
  for (const Path& file : fs::directory_iterator(transcripts_folder(), missing)) {
    if (file.native().ends_with(formatted("-{}.tsv", hash))) found = fs::remove(file) || found;
  }
  return found;
}

std::optional<std::size_t> pages_transcribed(std::string_view hash) {
  const Path work = work_folder(hash);
  std::error_code gone;
  if (!fs::exists(work / "lock", gone) ||
      FileLock::try_take(work / "lock", FileLock::Mode::shared)) {
    return std::nullopt;
  }
  return std::ranges::count_if(fs::directory_iterator(work, gone), [](const auto& entry) {
    return entry.path().extension() == ".tsv";
  });
}

}  // namespace ibid
