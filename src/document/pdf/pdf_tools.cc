#include "document/pdf/pdf_tools.h"

#include <cmath>
#include <cstdlib>
#include <map>

#include "base/error.h"
#include "base/limited_run.h"
#include "base/text.h"
#include "document/html/html_syntax.h"
#include "document/pdf/page_text.h"
#include "document/scanning.h"

namespace ibid {
namespace {

using namespace std::chrono_literals;

constexpr float kPointsPerInch = 72;
// pdftohtml rounds a font's size after scaling it.
constexpr int kFontZoom = 2;

Path program_named(std::string_view name) {
  const auto program = bundled_program(name);
  if (!program) {
    fail(Fault::unavailable, "the program {} is missing; put it in {}, or reinstall ibid", name,
         executable_path().parent_path().native());
  }
  return *program;
}

Command command_for(std::string_view program, std::vector<std::string> arguments) {
  Variables variables = current_variables();
  variables["LC_ALL"] = "C";
  variables["OMP_THREAD_LIMIT"] = "1";
  return {program_named(program), std::move(arguments), std::move(variables)};
}

// 0 for what is no number, or is too large to be on a page.
float number_in(std::string_view text) {
  const float number = std::strtof(std::string(text.substr(0, 24)).c_str(), nullptr);
  return std::abs(number) < 1e6F ? number : 0;
}

// What is between the first `before` and the `after` that follows it.
std::string_view between(std::string_view text, std::string_view before, std::string_view after) {
  const std::size_t start = text.find(before);
  if (start == std::string_view::npos) return {};
  text.remove_prefix(start + before.size());
  return text.substr(0, text.find(after));
}

float attribute(std::string_view element, std::string_view start) {
  return number_in(between(element, start, "\""));
}

// Poppler's XML is not always well-formed, but has one element a line. Calls `take` with the page's
// place and each line of it.
template <typename Take>
void for_each_element(std::string_view xml, std::size_t pages, Take take) {
  std::size_t page = 0;
  for (std::string_view line : split(xml, '\n')) {
    line = trim(line);
    if (line.starts_with("<page ")) ++page;
    if (page >= 1 && page <= pages) take(page - 1, line);
  }
}

std::string without_entities(std::string_view xml) {
  std::string text;
  for (Offset at = 0; at < xml.size();) {
    const auto entity = xml[at] == '&' ? entity_at(xml, at) : std::nullopt;
    text += entity ? entity->shown[0] : xml[at];
    at = entity ? entity->range.end : at + 1;
  }
  return text;
}

PageWord word_from(std::string_view element) {
  const std::string text = without_entities(between(element, ">", "</word>"));
  // Words are cut at spaces, so one that has a space is the text that the file gives for a whole
  // group of glyphs, which is in logical order already.
  return {.text = plain_letters(text.contains(' ') ? text : in_logical_order(text)),
          .box = {attribute(element, "xMin=\""), attribute(element, "yMin=\""),
                  attribute(element, "xMax=\""), attribute(element, "yMax=\"")}};
}

// A stretch of a line in one font, which only pdftohtml tells.
struct Stretch {
  Box box;
  float size = 0;
  bool bold = false;
  bool monospaced = false;
};

Stretch font_from(std::string_view element) {
  const std::string family = ascii_lower(between(element, "family=\"", "\""));
  const auto named = [name = family.substr(family.find('+') + 1)](std::string_view parts) {
    return std::ranges::any_of(split(parts, ' '), [&](auto part) { return name.contains(part); });
  };
  return {
      .size = attribute(element, "size=\"") / kFontZoom,
      .bold = named("bold black cmbx sfbx -medi"),
      .monospaced = named("mono courier consolas menlo monaco cmtt sftt") && !named("monotype")};
}

// By page, and then from the top.
std::vector<std::vector<Stretch>> stretches_in(std::string_view xml, std::size_t pages) {
  std::vector<std::vector<Stretch>> all(pages);
  std::map<float, Stretch> fonts;
  for_each_element(xml, pages, [&](std::size_t page, std::string_view element) {
    if (element.starts_with("<fontspec ")) fonts[attribute(element, "id=\"")] = font_from(element);
    if (!element.starts_with("<text ")) return;
    const auto points = [&](std::string_view name) { return attribute(element, name) / kFontZoom; };
    Stretch& stretch = all[page].emplace_back(fonts[attribute(element, "font=\"")]);
    stretch.box = {points("left=\""), points("top=\""), points("left=\"") + points("width=\""),
                   points("top=\"") + points("height=\"")};
    stretch.bold |= element.contains("\"><b>") && element.ends_with("</b></text>");
  });
  for (auto& page : all) std::ranges::sort(page, {}, [](auto& one) { return one.box.middle(); });
  return all;
}

void set_font(PageWord& word, std::span<const Stretch> stretches) {
  constexpr int kMostTried = 400;
  const float reach = word.box.height() / 2;
  const Stretch* best = nullptr;
  const auto distance = [&](const Stretch& one) {
    return std::abs(one.box.middle() - word.box.middle());
  };
  auto next = std::ranges::partition_point(
      stretches, [&](const Stretch& one) { return one.box.middle() < word.box.middle() - reach; });
  for (int tried = 0; next != stretches.end() && distance(*next) <= reach && tried < kMostTried;
       ++next, ++tried) {
    if (next->box.left > word.box.centre() || next->box.right < word.box.centre()) continue;
    if (best == nullptr || distance(*next) < distance(*best)) best = &*next;
  }
  if (best == nullptr || best->size < 1) return;
  word.size = best->size;
  word.bold = best->bold;
  word.monospaced = best->monospaced;
  // Fonts of symbols claim the height of several lines.
  if (word.box.height() > 2 * best->size) {
    word.box.top = best->box.top;
    word.box.bottom = best->box.bottom;
  }
}

// A word's ink is as high as its letters happen to be, so each gets its line's height and place.
void even_out(std::span<PageWord> words, std::span<const std::size_t> line_sizes) {
  std::vector<std::span<PageWord>> lines;
  std::vector<float> heights;
  for (const std::size_t size : line_sizes) {
    const auto line = lines.emplace_back(words.first(size));
    heights.push_back(std::ranges::max_element(line, {}, &PageWord::size)->size);
    words = words.subspan(size);
  }
  std::vector<float> sorted = heights;
  std::ranges::sort(sorted);
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const float usual = sorted[sorted.size() / 2];
    const float size = heights[i] > 1.5F * usual ? heights[i] : usual;
    float middle = 0;
    for (const PageWord& word : lines[i]) middle += word.box.middle();
    middle /= static_cast<float>(lines[i].size());
    for (PageWord& word : lines[i]) {
      word.size = size;
      word.box.top = middle - (size / 2);
      word.box.bottom = middle + (size / 2);
    }
    // The gaps between the ink of words are wide enough to be taken for a table's.
    for (std::size_t at = 1; at < lines[i].size(); ++at) {
      Box& before = lines[i][at - 1].box;
      const float gap = lines[i][at].box.left - before.right;
      if (gap > size / 3 && gap < 2 * size) before.right += gap - (size / 3);
    }
  }
}

}  // namespace

void require_pdf_programs() {
  for (const char* name : {"pdfinfo", "pdftotext", "pdftohtml", "pdfimages", "pdftoppm"}) {
    program_named(name);
  }
}

void require_scan_languages(std::string_view languages) {
  const RunResult listed =
      run_limited(command_for("tesseract", {"--list-langs"}), Descriptor(), {}, {});
  if (listed.status != 0) fail(Fault::unavailable, "tesseract does not run: {}", listed.complaint);
  const auto known = split(listed.output, '\n');
  for (const std::string_view language : split(languages, '+')) {
    if (!language.empty() && std::ranges::contains(known, language)) continue;
    fail(Fault::usage,
         "Tesseract has no language \"{}\"; set scan-languages to codes such as eng, deu, jpn or "
         "chi_sim, joined by +",
         language);
  }
}

std::string PdfFile::run(std::string_view program, std::vector<std::string> options,
                         std::string_view last) const {
  constexpr int kCannotRun = 126;
  constexpr std::size_t kMostOutput = 400'000'000;
  options.emplace_back("/dev/stdin");
  if (!last.empty()) options.emplace_back(last);
  const Limits limits{.time = 20s + (200ms * pages_.size()), .output = kMostOutput};
  RunResult outcome = run_limited(command_for(program, std::move(options)), file_, limits, stop_);
  if (outcome.status == 0) return std::move(outcome.output);
  if (outcome.status >= kCannotRun) {
    fail(Fault::unavailable, "{} does not run: {}", program, outcome.complaint);
  }
  if (outcome.complaint.contains("password")) fail(Fault::usage, "it is protected by a password");
  fail(Fault::damaged, "it is damaged, or not a PDF");
}

PdfFile::PdfFile(Descriptor file, std::stop_token stop)
    : file_(std::move(file)), stop_(std::move(stop)) {
  const std::string info =
      run("pdfinfo", {"-enc", "UTF-8", "-f", "1", "-l", std::to_string(kMaxPdfPages + 1)});
  if (info.starts_with("Title:")) title_ = plain_letters(between(info, ":", "\n"));
  // The lines before the count are the file's own words.
  for (const std::string_view line :
       split(std::string_view(info).substr(info.rfind("\nPages:") + 1), '\n')) {
    if (!line.starts_with("Page ")) continue;
    if (line.contains(" size: ")) {
      pages_.push_back({.width = std::max(number_in(between(line, ":", "x")), 1.0F),
                        .height = std::max(number_in(between(line, " x ", " ")), 1.0F)});
    } else if (!pages_.empty() && (line.ends_with(" 90") || line.ends_with(" 270"))) {
      std::swap(pages_.back().width, pages_.back().height);
    }
  }
  if (pages_.empty()) fail(Fault::damaged, "it is damaged: it has no pages");
  if (pages_.size() > kMaxPdfPages) {
    fail(Fault::limit, "it has more than {}; split it", count_of(kMaxPdfPages, "page"));
  }
}

std::vector<Page> PdfFile::read_words() const {
  const std::string words = run("pdftotext", {"-enc", "UTF-8", "-cropbox", "-bbox-layout"}, "-");
  std::vector<Page> pages = pages_;
  if (!words.contains("<word ")) return pages;
  std::string fonts;
  try {
    fonts = run("pdftohtml", {"-xml", "-i", "-q", "-hidden", "-stdout", "-noroundcoord", "-zoom",
                              std::to_string(kFontZoom)});
  } catch (const Error& error) {
    // It refuses some files that pdftotext reads. A word's height then stands for its size.
    if (error.fault() != Fault::damaged) throw;
  }
  const auto stretches = stretches_in(fonts, pages.size());
  std::vector<std::vector<PageWord>> lines;
  for_each_element(words, pages.size(), [&](std::size_t page, std::string_view element) {
    if (element.starts_with("<line ")) lines.emplace_back();
    if (element.starts_with("<word ") && !lines.empty()) {
      PageWord word = word_from(element);
      set_font(word, stretches[page]);
      if (!word.text.empty()) lines.back().push_back(std::move(word));
    } else if (element == "</page>") {
      add_lines(pages[page], lines);
      lines.clear();
    }
  });
  return pages;
}

std::vector<float> PdfFile::picture_shares() const {
  std::vector<float> shares(pages_.size());
  const std::string list = run("pdfimages", {"-list"});
  for (const std::string_view line : split(list, '\n')) {
    // The page, a number, the type, the width and the height; and at the end, two resolutions, the
    // size and the ratio.
    const std::string row = collapse_spaces(line);
    const auto cells = split(row, ' ');
    if (cells.size() < 10 || !is_one_of(cells[2], "image stencil")) continue;
    const auto page = static_cast<std::size_t>(std::max(number_in(cells[0]), 0.0F)) - 1;
    if (page >= pages_.size()) continue;
    const auto points = [](std::string_view pixels, std::string_view per_inch) {
      return number_in(pixels) / std::max(number_in(per_inch), 0.1F) * kPointsPerInch;
    };
    shares[page] += points(cells[3], cells.end()[-4]) * points(cells[4], cells.end()[-3]) /
                    (pages_[page].width * pages_[page].height);
  }
  return shares;
}

const Page& PdfFile::page_at(std::size_t page) const {
  if (page < 1 || page > pages_.size()) {
    fail(Fault::not_found, "there is no page {}: it has {}", page, count_of(pages_.size(), "page"));
  }
  return pages_[page - 1];
}

std::string PdfFile::png(std::size_t page, std::size_t width) const {
  constexpr float kMostPixelsHigh = 8000;
  const Page& size = page_at(page);
  // Poppler rounds the width up.
  const float scale =
      std::min((static_cast<float>(width) - 0.1F) / size.width, kMostPixelsHigh / size.height);
  return run("pdftoppm", {"-png", "-cropbox", "-singlefile", "-f", std::to_string(page), "-r",
                          formatted("{}", scale * kPointsPerInch)});
}

std::string PdfFile::recognise(std::size_t page, const std::string& languages) const {
  constexpr float kBestDotsPerInch = 300;
  constexpr float kMostPixelsLong = 5000;
  const Page& size = page_at(page);
  const std::string resolution = std::to_string(
      std::lround(std::clamp(kMostPixelsLong / std::max(size.width, size.height) * kPointsPerInch,
                             1.0F, kBestDotsPerInch)));
  const Descriptor picture =
      file_holding(run("pdftoppm", {"-gray", "-cropbox", "-singlefile", "-f", std::to_string(page),
                                    "-r", resolution}));
  // Mode 1 also finds out which way up the page is.
  RunResult outcome =
      run_limited(command_for("tesseract", {"stdin", "stdout", "-l", languages, "--dpi", resolution,
                                            "--psm", "1", "-c", "tessedit_create_tsv=1"}),
                  picture, {.time = 10min, .low_priority = true}, stop_);
  if (outcome.status != 0) fail(Fault::unavailable, "tesseract failed: {}", outcome.complaint);
  return std::move(outcome.output);
}

void read_recognised(std::string_view table, Page& page) {
  enum Column { kLevel, kLeft = 6, kTop, kWidth, kHeight, kConfidence, kText };
  constexpr float kDoubtful = 60;
  float scale = 1;
  std::vector<std::vector<PageWord>> lines;
  for (const std::string_view row : split(table, '\n')) {
    const auto cells = split(row, '\t');
    if (cells.size() <= kConfidence) continue;
    const auto points = [&](Column column) { return number_in(cells[column]) * scale; };
    if (cells[kLevel] == "1") scale = page.width / std::max(number_in(cells[kWidth]), 1.0F);
    if (cells[kLevel] == "4") lines.emplace_back();
    if (cells[kLevel] != "5" || lines.empty() || cells.size() <= kText) continue;
    PageWord word{.text = plain_letters(cells[kText]),
                  .box = {points(kLeft), points(kTop), points(kLeft) + points(kWidth),
                          points(kTop) + points(kHeight)}};
    // A table's rules are read as bars, and the strokes of a drawing as stray letters.
    const bool noise =
        word.text == "|" || (word.text.size() <= 2 && number_in(cells[kConfidence]) < kDoubtful &&
                             std::ranges::none_of(word.text, is_digit));
    if (!word.text.empty() && !noise) lines.back().push_back(std::move(word));
  }
  std::vector<std::size_t> line_sizes;
  for (const auto& line : lines) {
    if (!line.empty()) line_sizes.push_back(line.size());
  }
  page.recognised = true;
  page.words.clear();
  add_lines(page, lines);
  even_out(page.words, line_sizes);
}

}  // namespace ibid
