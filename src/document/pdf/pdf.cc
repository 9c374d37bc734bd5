#include "document/pdf/pdf.h"

#include <unicode/uchar.h>

#include <cmath>
#include <unordered_set>

#include "base/error.h"
#include "base/hash.h"
#include "base/limited_run.h"
#include "base/text.h"
#include "document/markdown/markdown_text.h"
#include "document/pdf/page_blocks.h"
#include "document/pdf/page_text.h"
#include "document/pdf/pdf_tools.h"
#include "document/pdf/transcripts.h"
#include "document/scanning.h"

namespace ibid {
namespace {

using Kind = PageBlock::Kind;

// Tells a hyphen that only broke a word from one that belongs to it, by how the document spells the
// word elsewhere.
class Spellings {
 public:
  explicit Spellings(std::span<const Page> pages) {
    for (const Page& page : pages) {
      for (const PageWord& word : page.words) {
        if (!word.text.ends_with('-')) words_.insert(key_of(word.text));
      }
    }
  }

  // `head` is without its hyphen.
  bool is_one_word(std::string_view head, std::string_view tail) const {
    if (has(formatted("{}-{}", head, tail))) return false;
    if (has(formatted("{}{}", head, tail))) return true;
    constexpr std::size_t kShortestWord = 4;
    const bool compound = head.contains('-') || (head.size() >= kShortestWord && has(head)) ||
                          is_one_of(ascii_lower(head), "self well non cross half");
    return !compound && u_isalpha(static_cast<UChar32>(last_character(head))) &&
           starts_in_lower_case(tail);
  }

 private:
  static std::uint64_t key_of(std::string_view word) {
    std::string key = fold(word);
    std::erase_if(key, [](char c) { return is_ascii(c) && !is_alnum(c) && c != '-'; });
    return hash64(key);
  }
  bool has(std::string_view word) const { return words_.contains(key_of(word)); }

  std::unordered_set<std::uint64_t> words_;
};

// Stretches that run against the line's direction keep their own order.
std::vector<const PageWord*> in_reading_order(const Row& row) {
  std::vector<const PageWord*> words = row.words;
  const bool from_right = row.reads_from_right();
  if (from_right) std::ranges::reverse(words);
  const Direction along = from_right ? Direction::right_to_left : Direction::left_to_right;
  const Direction against = from_right ? Direction::left_to_right : Direction::right_to_left;
  for (auto start = words.begin(); start != words.end();) {
    auto end = start + 1;
    if (direction_of((*start)->text) == against) {
      for (auto next = end; next != words.end() && direction_of((*next)->text) != along; ++next) {
        if (direction_of((*next)->text) == against) end = next + 1;
      }
      std::reverse(start, end);
    }
    start = end;
  }
  return words;
}

std::optional<std::string> as_raised(const PageWord& word, const Row& row) {
  const bool raised = word.size <= 0.85F * row.size && word.box.middle() <= row.box.middle();
  return raised ? raised_number(word.text) : std::nullopt;
}

class Writer {
 public:
  Writer(std::span<const Page> pages, PdfText& result)
      : pages_(pages), spellings_(pages), result_(result), text_(result.extract.text) {}

  void write_page(const Page& page, std::span<const PageBlock> blocks) {
    page_ = &page;
    result_.extract.page_starts.push_back(text_.size());
    for (const PageBlock& block : blocks) {
      write(block);
      text_ += "\n\n";
    }
  }

 private:
  void write(const PageBlock& block) {
    switch (block.kind) {
      case Kind::table:
        return write_table(block.table);
      case Kind::code:
        return write_code(block.lines);
      case Kind::heading:
        text_.append(block.level, '#') += ' ';
        return write_text(block.lines);
      case Kind::item: {
        const PageWord* marker = in_reading_order(block.lines[0])[0];
        text_.append(4UZ * block.level, ' ') += is_bullet(marker->text) ? "-" : marker->text;
        text_ += ' ';
        return write_text(block.lines, marker);
      }
      case Kind::paragraph:
        return write_text(block.lines);
    }
  }

  void write_table(const Table& table) {
    for (const auto& row : table.rows) {
      const bool header = &row == table.rows.data();
      text_ += header ? "|" : "\n|";
      for (const Table::Cell& cell : row) {
        text_ += ' ';
        write_text(cell);
        text_ += cell.empty() ? "|" : " |";
      }
      if (!header) continue;
      text_ += "\n|";
      for (std::size_t i = 0; i < row.size(); ++i) text_ += "---|";
    }
  }

  void write_code(std::span<const Row> lines) {
    constexpr float kCharacterWidth = 0.6F;
    constexpr long kMostSpaces = 60;
    float margin = lines[0].box.left;
    std::size_t fence = 3;
    for (const Row& line : lines) {
      margin = std::min(margin, line.box.left);
      const auto ticks = static_cast<std::size_t>(std::ranges::count(line.text(), '`'));
      fence = std::max(fence, ticks + 1);
    }
    text_.append(fence, '`') += '\n';
    for (const Row& line : lines) {
      ++line_;
      float at = margin;
      for (const PageWord* word : line.words) {
        const long spaces = std::lround((word->box.left - at) / (kCharacterWidth * line.size));
        text_.append(std::clamp(spaces, 0L, kMostSpaces), ' ');
        place(*word, text_.size(), word->text.size());
        text_ += word->text;
        at = word->box.right;
      }
      text_ += '\n';
    }
    text_.append(fence, '`');
  }

  void write_text(std::span<const Row> lines, const PageWord* left_out = nullptr) {
    const std::size_t first = result_.words.size();
    std::string plain;
    const PageWord* before = nullptr;
    for (const Row& line : lines) {
      ++line_;
      bool starts_line = true;
      for (const PageWord* word : in_reading_order(line)) {
        if (word == left_out) continue;
        const auto raised = as_raised(*word, line);
        if (before != nullptr && starts_line) {
          join_lines(*before, *word, plain);
        } else if (before != nullptr && (raised || has_space_between(*before, *word))) {
          plain += ' ';
        }
        const std::string& text = raised ? *raised : word->text;
        place(*word, plain.size(), text.size());
        plain += text;
        before = word;
        starts_line = false;
      }
    }
    append_escaped(plain, std::span(result_.words).subspan(first));
  }

  bool has_space_between(const PageWord& before, const PageWord& word) const {
    const float gap = std::max(word.box.left - before.box.right, before.box.left - word.box.right);
    if (is_unspaced(last_character(before.text)) && is_unspaced(first_character(word.text))) {
      return gap > 0.8F * word.size;
    }
    return page_->recognised || gap > 0.08F * word.size || gap < -0.3F * word.size ||
           (before.size < 0.8F * word.size && is_digit(before.text.back()) &&
            has_letter(word.text));
  }

  void join_lines(const PageWord& before, const PageWord& word, std::string& plain) const {
    const std::string_view head = before.text;
    const char32_t last = last_character(head);
    if (last == '-' && head.size() > 1) {
      // As in "short- and long-term".
      if (is_one_of(word.text, "and or und oder")) {
        plain += ' ';
      } else if (spellings_.is_one_word(head.substr(0, head.size() - 1), word.text)) {
        plain.pop_back();
      }
      return;
    }
    const bool joined = std::u32string_view(U"–—/@").contains(last) && !is_one_of(head, "– — / @");
    if (!joined && !is_unspaced(last) && !is_unspaced(first_character(word.text))) plain += ' ';
  }

  void place(const PageWord& word, std::size_t start, std::size_t size) {
    const auto is_on = [&](const Page& page) {
      const PageWord* first = page.words.data();
      return !std::less()(&word, first) && std::less()(&word, first + page.words.size());
    };
    // A sentence may end on the next page; a table's header may be that of an earlier one.
    const Page* page = is_on(*page_) || page_ == &pages_.back() ? page_ : page_ + 1;
    if (!is_on(*page)) return;
    result_.words.push_back({{static_cast<Offset>(start), static_cast<Offset>(start + size)},
                             static_cast<std::uint32_t>(page - pages_.data() + 1),
                             word.place,
                             line_});
  }

  // Escaping only adds backslashes, so the words' ranges can follow it.
  void append_escaped(std::string_view plain, std::span<Place> words) {
    const std::string escaped = markdown_text(plain);
    std::vector<Offset> moved;
    for (std::size_t at = 0; at < escaped.size() && moved.size() < plain.size(); ++at) {
      if (escaped[at] == plain[moved.size()]) moved.push_back(text_.size() + at);
    }
    text_ += escaped;
    moved.resize(plain.size() + 1, text_.size());
    for (Place& word : words) {
      word.range = {moved[word.range.start],
                    moved[std::min<std::size_t>(word.range.end, plain.size())]};
    }
  }

  std::span<const Page> pages_;
  const Spellings spellings_;
  PdfText& result_;
  std::string& text_;
  const Page* page_ = nullptr;
  std::uint32_t line_ = 0;
};

// A scanner may stamp a few words on its picture. A blank page has no picture.
std::vector<std::uint32_t> scanned_among(std::span<const Page> pages, const PdfFile& pdf) {
  constexpr std::size_t kMostStampedWords = 6;
  std::vector<float> shares;
  std::vector<std::uint32_t> scanned;
  for (std::uint32_t i = 0; i < pages.size(); ++i) {
    const auto& words = pages[i].words;
    const bool headline = std::ranges::any_of(words, [](auto& word) { return word.size > 16; });
    if (pages[i].recognised || words.size() > kMostStampedWords || headline) continue;
    if (shares.empty()) shares = pdf.picture_shares();
    if (shares[i] >= (words.empty() ? 0.1F : 0.4F)) scanned.push_back(i + 1);
  }
  return scanned;
}

// Programs fill it in with the name of a file, or with their own.
bool is_real_title(std::string_view title) {
  const std::string lower = ascii_lower(title);
  const std::string_view ending = std::string_view(lower).substr(lower.rfind('.') + 1);
  return has_letter(title) && !lower.starts_with("microsoft ") && !lower.contains("untitled") &&
         !lower.contains("://") && !lower.starts_with("powerpoint ") &&
         !is_one_of(lower, "document document1 title scan unknown (anonymous) about:blank") &&
         lower != "slide 1" && lower != "scanned document" &&
         !is_one_of(
             ending,
             "pdf doc docx odt rtf txt tex dvi ps indd qxd xls xlsx ppt pptx html md jpg png tif");
}

}  // namespace

std::vector<Place> PdfText::places_of(Range range) const {
  std::vector<Place> lines;
  for (Place word : overlapping(words, range)) {
    // Japanese has lines that are all one word.
    if (is_unspaced(first_character(std::string_view(extract.text).substr(word.range.start)))) {
      const Range part = intersection(word.range, range);
      const auto x = [&, box = word.box](Offset at) {
        return std::lerp(
            box.left, box.right,
            static_cast<float>(at - word.range.start) / static_cast<float>(word.range.size()));
      };
      word.box = {x(part.start), word.box.top, x(part.end), word.box.bottom};
    }
    if (lines.empty() || lines.back().line != word.line) lines.push_back(word);
    lines.back().box = lines.back().box.around(word.box);
    lines.back().range.end = word.range.end;
  }
  return lines;
}

PdfText read_pdf(std::string_view file, const std::stop_token& stop) {
  constexpr std::size_t kMostWordsOnPage = 50'000;
  const PdfFile pdf(file_holding(file), stop);
  std::vector<Page> pages = pdf.read_words();
  for (const auto& [page, table] : transcript_of(file).value_or(ScanTranscript()).pages) {
    if (page >= 1 && page <= pages.size()) read_recognised(table, pages[page - 1]);
  }
  if (std::ranges::any_of(pages, [](auto& page) { return page.words.size() > kMostWordsOnPage; })) {
    fail(Fault::limit, "it has a page with more than {}", count_of(kMostWordsOnPage, "word"));
  }
  drop_running_lines(pages);
  PdfText result;
  result.extract.scanned_pages = scanned_among(pages, pdf);
  const auto blocks = blocks_of(pages, stop);
  Writer writer(pages, result);
  for (std::size_t i = 0; i < pages.size(); ++i) writer.write_page(pages[i], blocks[i]);
  if (is_real_title(pdf.title())) result.extract.title = pdf.title();
  return result;
}

}  // namespace ibid
