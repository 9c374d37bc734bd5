#include "cli/compare_view.h"

#include <sys/ioctl.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "base/format.h"
#include "base/text.h"
#include "cli/terminal.h"

namespace ibid::cli {
namespace {

using Lines = std::vector<std::string>;

constexpr std::size_t kNarrowest = 30;
constexpr std::size_t kRuleWidth = 3;
constexpr std::size_t kLiveLines = 8;
constexpr Millis kRedrawAfter{60};

std::size_t screen_width() {
  winsize size{};
  ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
  return size.ws_col == 0 ? 80 : size.ws_col;
}

// Of the character at `at`, which is moved past it.
std::size_t cells_at(std::string_view text, std::size_t& at) {
  UChar32 point = 0;
  U8_NEXT(text.data(), at, text.size(), point);  // NOLINT(bugprone-inc-dec-in-conditions)
  if (u_charType(point) == U_NON_SPACING_MARK) return 0;
  const int width = u_getIntPropertyValue(point, UCHAR_EAST_ASIAN_WIDTH);
  return width == U_EA_WIDE || width == U_EA_FULLWIDTH ? 2 : 1;
}

// Each line is padded to the width.
Lines wrapped(std::string text, std::size_t width) {
  std::ranges::replace_if(text, [](char c) { return is_space(c) && c != '\n'; }, ' ');
  Lines lines;
  for (std::string_view rest : split(text, '\n')) {
    do {
      struct End {
        std::size_t bytes = 0;
        std::size_t cells = 0;
      } end, word_end;
      for (End next; next.bytes < rest.size();) {
        if (rest[next.bytes] == ' ') word_end = next;
        next.cells += cells_at(rest, next.bytes);
        if (next.cells > width && end.bytes > 0) break;
        end = next;
      }
      if (end.bytes < rest.size() && word_end.bytes > 0) end = word_end;
      lines.emplace_back(rest.substr(0, end.bytes)).append(width - std::min(width, end.cells), ' ');
      rest = trim(rest.substr(end.bytes));
    } while (!rest.empty());
  }
  return lines;
}

std::string heading_of(const Json& answer, std::size_t at) {
  const Json model = answer.value("model", Json::object());
  return formatted("{}. {}{}", at + 1, model.value("name", answer.value("choice", "")),
                   model.value("local", true) ? "" : " (remote)");
}

std::string standing_of(const Json& answer) {
  std::string text = answer.value("status", answer.value("state", ""));
  std::ranges::replace(text, '_', ' ');
  if (text == "running")
    return answer.value("text", "").empty() ? answer.value("step", "reading") : "writing";
  if (answer.contains("milliseconds")) {
    text += formatted(", {:.1f} s", answer["milliseconds"].get<double>() / 1000);
  }
  const Json usage = answer.value("usage", Json::object());
  if (usage.contains("dollars")) text += formatted(", ${:.4f}", usage["dollars"].get<double>());
  return text;
}

std::string body_of(const Json& answer) {
  Lines parts = answer.value("cautions", Lines());
  parts.insert(parts.begin(), answer.value("text", ""));
  if (answer.contains("error")) parts.push_back("Failed: " + answer.value("error", ""));
  std::erase(parts, "");
  return join(parts, "\n\n");
}

// Returns how many lines that took.
std::size_t print_row(const std::vector<Lines>& cells, std::size_t width, Style style) {
  const std::size_t height = std::ranges::max_element(cells, {}, &Lines::size)->size();
  for (std::size_t line = 0; line < height; ++line) {
    for (const Lines& cell : cells) {
      if (&cell != &cells.front()) write(stdout, " │ ", Style::dim);
      write(stdout, line < cell.size() ? cell[line] : std::string(width, ' '), style);
    }
    print("");
  }
  return height;
}

// 0 if they have no room side by side. The last cell of a line stays free, or it would wrap.
std::size_t column_width(std::size_t columns) {
  const std::size_t each = (screen_width() - 1 + kRuleWidth) / columns;
  return is_terminal(stdout) && each >= kNarrowest + kRuleWidth ? each - kRuleWidth : 0;
}

std::size_t print_columns(const Json& answers, std::size_t width, std::size_t most_lines) {
  std::vector<Lines> headings;
  std::vector<Lines> standings;
  std::vector<Lines> bodies;
  for (const Json& answer : answers) {
    headings.push_back(wrapped(heading_of(answer, headings.size()), width));
    standings.push_back(wrapped(standing_of(answer), width));
    Lines& body = bodies.emplace_back(wrapped(body_of(answer), width));
    if (body.size() > most_lines) body.erase(body.begin(), body.end() - most_lines);
  }
  std::size_t lines = print_row(headings, width, Style::bold);
  lines += print_row(standings, width, Style::dim);
  return lines + print_row(bodies, width, Style::plain);
}

}  // namespace

bool CompareView::show(const Event& event) {
  if (event.kind == Event::Kind::sources) {
    sources_.clear();
    for (const Source& source : event.sources) {
      const Span& span = source.span;
      sources_.push_back(span.note->turn.empty()
                             ? place_text(span.note->path, span.line(), span.page().value_or(0))
                             : "an earlier answer");
    }
  }
  const auto has = [&](const char* name) {
    return event.kind == Event::Kind::details && event.details->contains(name);
  };
  if (has("piece")) {
    add_piece(event.details->at("piece"));
    if (Clock::now() - drawn_ > kRedrawAfter || event.details->at("piece").contains("set"))
      draw_live();
    return true;
  }
  if (has("answers")) {
    const Json& all = event.details->at("answers");
    for (std::size_t at = 0; at < all.size(); ++at) {
      if (at == answers_.size() || all[at]["state"] != "waiting") answers_[at] = all[at];
    }
    draw_live();
  } else if (event.kind == Event::Kind::notice || event.kind == Event::Kind::details) {
    clear_live();
  }
  return !answers_.empty() && event.kind == Event::Kind::text;
}

void CompareView::add_piece(const Json& piece) {
  Json& answer = answers_[piece["of"].get<std::size_t>()];
  if (piece.contains("set")) answer.update(piece["set"]);
  answer["text"].get_ref<std::string&>() += piece.value("text", "");
}

void CompareView::clear_live() {
  if (live_lines_ == 0) return;
  clear_status();
  std::fputs(formatted("\x1b[{}F\x1b[J", std::exchange(live_lines_, 0)).c_str(), stdout);
  std::fflush(stdout);
}

void CompareView::draw_live() {
  if (json_) return;
  clear_live();
  drawn_ = Clock::now();
  if (const std::size_t width = column_width(answers_.size()); width > 0) {
    live_lines_ = print_columns(answers_, width, kLiveLines);
    return;
  }
  Lines standings;
  for (const Json& answer : answers_) {
    standings.push_back(formatted("{}: {}", standings.size() + 1, standing_of(answer)));
  }
  show_status(join(standings, " · "));
}

bool CompareView::finish() {
  if (json_ || answers_.empty()) return false;
  clear_live();
  const std::size_t width = column_width(answers_.size());
  if (width > 0) print_columns(answers_, width, SIZE_MAX);
  std::set<std::size_t> cited;
  for (std::size_t at = 0; at < answers_.size(); ++at) {
    cited.insert_range(answers_[at].value("cited", std::vector<std::size_t>()));
    if (width > 0) continue;
    write(stdout, formatted("{}{}  ", at == 0 ? "" : "\n", heading_of(answers_[at], at)),
          Style::bold);
    print(standing_of(answers_[at]), Style::dim);
    print(body_of(answers_[at]));
  }
  if (!cited.empty()) print("");
  for (const std::size_t number : cited) {
    write(stdout, formatted("[{}] ", number));
    print(sources_.at(number - 1), Style::accent);
  }
  answers_.clear();
  return true;
}

}  // namespace ibid::cli
