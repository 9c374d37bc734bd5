#include <array>
#include <cmath>
#include <cstdlib>
#include <map>
#include <set>

#include "base/format.h"
#include "base/text.h"
#include "document/pdf/page_layout.h"
#include "document/scanning.h"

namespace ibid {
namespace {

// A row at the top or the bottom of a page that stands apart from the rest.
struct MarginRow {
  Row row;
  bool at_top = false;
  std::vector<std::string> keys;  // Another page's row that is the same has one of them too.

  std::pair<int, long> position() const {
    return {row.words[0]->turns, std::lround(row.box.top / 2)};
  }
};

// The text itself, and the text with each number in turn counted from the page's own.
std::vector<std::string> keys_of(const Row& row, long page) {
  constexpr std::size_t kMostKeys = 12;
  constexpr std::string_view kDigits = "0123456789";
  const std::string text = formatted("{}pt {}", std::lround(row.size / 2), clip(row.text(), 300));
  std::vector<std::string> keys{text};
  for (std::size_t at = text.find_first_of(kDigits, text.find(' '));
       at < text.size() && keys.size() < kMostKeys;) {
    const std::size_t end = std::min(text.find_first_not_of(kDigits, at), text.size());
    // A count that is far from the page's is more often that of an invoice or a form.
    const long number = end - at > 5 ? 0 : std::strtol(&text[at], nullptr, 10);
    if (end - at <= 3 || row.words.size() > 6) {
      keys.push_back(formatted("{}\n{}\n{}", text.substr(0, at), number - page, text.substr(end)));
    }
    at = text.find_first_of(kDigits, end);
  }
  return keys;
}

bool is_page_number(const Row& row) {
  const std::string text = ascii_lower(row.text());
  std::size_t numbers = 0;
  for (const std::string_view word : split(text, ' ')) {
    const bool number = (word.size() <= 3 && std::ranges::all_of(word, is_digit)) ||
                        word.find_first_not_of("ivx") == std::string_view::npos;
    if (!number && !is_one_of(word, "page of / - – —")) return false;
    numbers += number ? 1 : 0;
  }
  return numbers == 1 || (numbers == 2 && row.words.size() > 2 && row.pieces(1).size() == 1);
}

// The rows of a roomy table stand apart too, and its header repeats from page to page.
bool is_spaced_like(const Row& row, const Row& next, const Row& after) {
  const float pitch = std::abs(next.box.middle() - row.box.middle());
  const auto has_cells = [](const Row& one) { return one.pieces(1.2F).size() > 1; };
  return std::abs(std::abs(after.box.middle() - next.box.middle()) - pitch) < 0.15F * pitch &&
         has_cells(row) && has_cells(next);
}

bool starts_with_table_header(std::span<const Row> rows) {
  const std::size_t cells = rows[0].pieces(0.75F).size();
  const auto table = cells >= (rows[0].bold ? 3 : 4) ? table_at(rows) : std::nullopt;
  return table && table->columns.size() == cells;
}

// Returns whether the rows have any others.
bool add_margin_rows(std::span<const Row> rows, float height, long page,
                     std::vector<MarginRow>& found) {
  constexpr std::size_t kMostRows = 3;
  constexpr float kMargin = 0.12F;
  constexpr float kMarginOfNumbers = 0.2F;
  std::size_t taken = 0;
  for (const bool at_top : {true, false}) {
    const auto row = [&](std::size_t i) -> const Row& {
      return rows[at_top ? i : rows.size() - 1 - i];
    };
    std::size_t apart = 0;
    for (std::size_t i = 0; i < std::min(kMostRows, rows.size() - taken); ++i) {
      const float depth = at_top ? row(i).box.middle() : height - row(i).box.middle();
      if (depth > height * (is_page_number(row(i)) ? kMarginOfNumbers : kMargin)) break;
      if (at_top && starts_with_table_header(rows.subspan(i))) break;
      if (i + 2 < rows.size() && is_spaced_like(row(i), row(i + 1), row(i + 2))) break;
      if (i + 1 == rows.size() ||
          std::abs(row(i + 1).box.middle() - row(i).box.middle()) > 2 * row(i).size) {
        apart = i + 1;
      }
    }
    for (std::size_t i = 0; i < apart; ++i)
      found.push_back({row(i), at_top, keys_of(row(i), page)});
    taken += apart;
  }
  return taken < rows.size();
}

}  // namespace

void drop_running_lines(std::span<Page> pages) {
  std::vector<std::vector<MarginRow>> margins(pages.size());
  std::map<std::string, std::size_t> pages_with;
  std::size_t full_pages = 0;
  for (std::size_t page = 0; page < pages.size(); ++page) {
    std::array<std::vector<const PageWord*>, 4> by_turns;
    for (const PageWord& word : pages[page].words) by_turns[word.turns].push_back(&word);
    bool has_body = false;
    for (std::size_t turns = 0; turns < by_turns.size(); ++turns) {
      const float height = turns % 2 == 0 ? pages[page].height : pages[page].width;
      has_body |=
          add_margin_rows(rows_of(by_turns[turns]), height, static_cast<long>(page), margins[page]);
    }
    // A line that is all that its pages have is their text.
    if (!has_body) continue;
    ++full_pages;
    std::set<std::string> keys;
    for (const MarginRow& margin : margins[page]) keys.insert_range(margin.keys);
    for (const std::string& key : keys) ++pages_with[key];
  }
  const auto repeats = [&](const MarginRow& margin) {
    return std::ranges::any_of(margin.keys, [&](const std::string& key) {
      return pages_with[key] >= (full_pages <= 3 ? 2 : 3);
    });
  };
  // A header that names the section changes, but stays where those that repeat are.
  struct Use {
    std::size_t rows = 0;
    std::size_t repeating = 0;
  };
  std::map<std::pair<int, long>, Use> positions;
  for (const auto& page : margins) {
    for (const MarginRow& margin : page) {
      Use& use = positions[margin.position()];
      ++use.rows;
      use.repeating += repeats(margin) ? 1 : 0;
    }
  }
  for (std::size_t page = 0; page < pages.size(); ++page) {
    for (const MarginRow& margin : margins[page]) {
      const Use use = positions[margin.position()];
      const bool running =
          use.rows * 3 >= pages.size() * 2 && use.repeating * 5 >= use.rows && use.repeating >= 6;
      // It may be the only place of an account's number, so it stays where it interrupts nothing.
      const bool outermost = page == (margin.at_top ? 0 : pages.size() - 1);
      if (!is_page_number(margin.row) && (outermost || (!running && !repeats(margin)))) continue;
      for (const PageWord* word : margin.row.words) {
        pages[page].words[word - pages[page].words.data()].text.clear();
      }
    }
    std::erase_if(pages[page].words, [](const PageWord& word) { return word.text.empty(); });
  }
}

}  // namespace ibid
