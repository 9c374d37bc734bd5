#include "document/markdown/markdown_inlines.h"

#include <unicode/uchar.h>

#include "base/text.h"
#include "document/html/html_syntax.h"
#include "document/markdown/markdown_lines.h"

namespace ibid {
namespace {

constexpr auto kNone = std::string_view::npos;
// Not "~~": what is struck out must not read as if it still held.
constexpr std::string_view kEmphasisMarks = "*_=^";

constexpr std::array<bool, 256> table_of(std::string_view characters) {
  std::array<bool, 256> table{};
  for (const char c : characters) table[static_cast<unsigned char>(c)] = true;
  return table;
}

// The characters at which something may start, by Mode.
constexpr std::array kTriggers = {table_of("0123456789[]:<&@(\\`$%#*_=^"),
                                  table_of("0123456789[]:<&"), table_of("0123456789[]:@`")};

// Where a name of letters, digits and `others` ends.
Offset name_end(std::string_view text, Offset at, std::string_view others, std::uint32_t classes) {
  while (at < text.size()) {
    Offset next = at;
    const auto c = static_cast<UChar32>(next_character(text, next));
    const bool in_name =
        is_ascii(text[at])
            ? is_alnum(text[at]) || others.contains(text[at])
            : (U_GET_GC_MASK(c) & (U_GC_L_MASK | U_GC_M_MASK | U_GC_N_MASK | classes)) != 0;
    if (!in_name) break;
    at = next;
  }
  return at;
}

}  // namespace

InlineScanner::InlineScanner(Document& document)
    : document_(document),
      comment_end_(document.text, "%%"),
      html_comment_end_(document.text, "-->") {}

void InlineScanner::define(std::string_view label) { labels_.insert(fold(label)); }

void InlineScanner::scan(Range range, Mode mode, bool in_list) {
  text_ = document_.slice({0, range.end});
  start_ = range.start;
  mode_ = mode;
  in_list_ = in_list;
  unclosed_code_ = 0;
  brackets_.clear();
  for (auto& openers : openers_) openers.clear();
  const auto& triggers = kTriggers[std::to_underlying(mode)];
  const char* text = text_.data();
  for (Offset at = range.start; at < range.end;) {
    at = triggers[static_cast<unsigned char>(text[at])] ? read(at) : at + 1;
  }
}

void InlineScanner::hide(Offset start, Offset end) { document_.markup.push_back({{start, end}}); }

Offset InlineScanner::read(Offset at) {
  switch (text_[at]) {
    case '\\':
      return escape(at);
    case '`':
      return code_span(at);
    case '$':
      return formula(at);
    case '%':
      return comment(at);
    case '<':
      return angle_bracket(at);
    case '[':
      return open_bracket(at);
    case ']':
      return close_bracket(at);
    case '(':
      return parenthesis(at);
    case ':':
      return address(at);
    case '#':
      return tag(at);
    case '@':
      return at_sign(at);
    case '^':
      return anchor(at);
    case '&':
      if (const auto entity = entity_at(text_, at)) document_.markup.push_back(*entity);
      return at + 1;
    default:
      return is_digit(text_[at]) ? date(at) : emphasis(at);
  }
}

Offset InlineScanner::escape(Offset at) {
  const char next = peek(at + 1);
  if (is_alnum(next) || is_blank(next) || !is_ascii(next)) return at + 1;
  hide(at, at + 1);
  return at + 2;
}

Offset InlineScanner::code_span(Offset at) {
  const Offset length = run_length(text_.substr(at));
  if (length >= 32 || (unclosed_code_ >> length & 1) != 0) return at + length;
  for (std::size_t close = text_.find('`', at + length); close != kNone;) {
    const Offset closing = run_length(text_.substr(close));
    if (closing == length) return close + length;
    close = text_.find('`', close + closing);
  }
  unclosed_code_ |= 1U << length;
  return at + length;
}

Offset InlineScanner::formula(Offset at) {
  // Prices are not formulas: "$5 or $6", "$5/$6".
  const std::size_t close = text_.find_first_of("$`\r\n", at + 1);
  if (close == kNone || text_[close] != '$' || close == at + 1 || is_space(peek(at + 1)) ||
      is_space(text_[close - 1]) || is_digit(peek(close + 1))) {
    return at + 1;
  }
  return close + 1;
}

Offset InlineScanner::comment(Offset at) {
  if (peek(at + 1) != '%') return at + 1;
  const Offset end = comment_end_.from(at + 2) + 2;
  if (end > text_.size()) return at + 2;
  hide(at, end);
  return end;
}

Offset InlineScanner::angle_bracket(Offset at) {
  const std::string_view rest = text_.substr(at);
  if (rest.starts_with("<!--")) {
    const Offset end = html_comment_end_.from(at + 2) + 3;
    if (end > text_.size()) return at + 1;
    hide(at, end);
    return end;
  }
  // In prose, the `<T>` of `List<T>` is no tag.
  const std::string name = tag_name(rest);
  const bool parts_words = name == "br" || is_block_element(name);
  if (name.empty() || (mode_ != Mode::html && !parts_words && !is_inline_element(name))) {
    return at + 1;
  }
  const Range range{at, at + tag_length(rest)};
  if (range.size() == 0) return at + 1;
  document_.markup.push_back(shown_as(range, parts_words ? " " : ""));
  if (auto link = link_in_tag(document_, range)) document_.links.push_back(std::move(*link));
  return range.end;
}

void InlineScanner::add_wiki_link(const WikiLink& written, Range range) {
  document_.links.push_back(
      {.embed = text_[range.start] == '!' || text_.substr(0, range.start).ends_with("{{embed "),
       .target = std::string(written.target),
       .heading = std::string(written.heading),
       .block = std::string(written.block),
       .label = std::string(written.label),
       .range = range,
       .target_range = range_of(document_, written.target)});
  const std::string_view name = file_name(written.target);
  if (const auto day = find_date(name)) {
    const Range place = range_of(document_, name.substr(day->start, day->end - day->start));
    document_.dates.push_back({day->date, place});
  }
  if (name.size() > 1 && name.starts_with('@')) {
    document_.people.push_back({std::string(name.substr(1)), range_of(document_, name)});
  }
}

Offset InlineScanner::open_bracket(Offset at) {
  const std::string_view rest = text_.substr(at);
  const auto link = wiki_link(rest);
  // `[[1]](address)` is a Markdown link whose text has brackets.
  if (link && !link_destination(rest.substr(link->whole.size()))) {
    const Range range{before(at) == '!' ? at - 1 : at, range_of(document_, link->whole).end};
    add_wiki_link(*link, range);
    const Range shown = range_of(document_, link->shown);
    hide(range.start, shown.start);
    hide(shown.end, range.end);
    return range.end;
  }
  if (mode_ == Mode::prose && at == start_ && rest.starts_with("[!")) {
    Offset end = name_end(text_, at + 2, "-_|", 0);
    if (end > at + 2 && peek(end) == ']') {
      const Offset close = end++;
      if (peek(end) == '+' || peek(end) == '-') ++end;
      hide(at, at + 2);
      document_.markup.push_back(shown_as({close, end}, ":"));
      return end;
    }
  }
  if (mode_ == Mode::prose) add_field(at);
  brackets_.push_back(at);
  return at + 1;
}

Offset InlineScanner::close_bracket(Offset at) {
  constexpr std::size_t kLongestLabel = 500;
  if (brackets_.empty()) return at + 1;
  const Offset open = brackets_.back();
  brackets_.pop_back();
  const std::string_view label = clip(text_.substr(open + 1, at - open - 1), kLongestLabel);
  const std::string_view rest = text_.substr(at + 1);
  Range range{before(open) == '!' ? open - 1 : open, at + 1};
  if (const auto destination = link_destination(rest)) {
    range.end += destination->whole.size();
    if (const auto page = wiki_link(destination->address)) {
      add_wiki_link(*page, range);
      document_.links.back().label = collapse_spaces(label);
    } else if (!destination->address.empty() && !destination->address.starts_with("data:")) {
      Link& link = document_.links.emplace_back(
          link_to(document_, range_of(document_, destination->address)));
      link.embed = range.start < open;
      link.label = std::ranges::any_of(label, is_line_end) ? collapse_spaces(label) : label;
      link.range = range;
    }
  } else {
    if (labels_.empty()) return at + 1;
    const std::size_t close = rest.starts_with('[') ? rest.find_first_of("[]", 1) : kNone;
    const bool full = close != kNone && rest[close] == ']';
    if (!labels_.contains(fold(full && close > 1 ? rest.substr(1, close - 1) : label)))
      return at + 1;
    if (full) range.end += close + 1;
  }
  hide(range.start, open + 1);
  hide(at, range.end);
  return range.end;
}

void InlineScanner::add_field(Offset bracket) {
  constexpr int kDeepestBrackets = 4;
  const auto field = field_in(text_.substr(bracket + 1));
  if (!field) return;
  const char open = text_[bracket];
  const char close = open == '[' ? ']' : ')';
  const Offset start = range_of(document_, field->value).start;
  int depth = 1;
  for (Offset at = start; at < text_.size() && !is_line_end(text_[at]); ++at) {
    if (text_[at] == open && ++depth > kDeepestBrackets) return;
    if (text_[at] != close || --depth > 0) continue;
    document_.properties.push_back({.name = std::string(field->name),
                                    .range = {bracket, at + 1},
                                    .value = trimmed(document_, {start, at}),
                                    .of_note = !in_list_});
    return;
  }
}

Offset InlineScanner::parenthesis(Offset at) {
  const std::string_view reference = text_.substr(at, 40);
  if (reference.starts_with("((") && reference.ends_with("))") &&
      is_uuid(reference.substr(2, 36))) {
    const Range range = range_of(document_, reference);
    document_.links.push_back({.syntax = Link::Syntax::block_reference,
                               .embed = text_.substr(0, at).ends_with("{{embed "),
                               .block = std::string(reference.substr(2, 36)),
                               .range = range,
                               .target_range = {at + 2, at + 2}});
    hide(range.start, range.end);
    return range.end;
  }
  add_field(at);
  return at + 1;
}

Offset InlineScanner::address(Offset colon) {
  if (!text_.substr(colon).starts_with("://")) return colon + 1;
  Offset start = colon;
  while (is_lower(to_lower(before(start)))) --start;
  const Offset end = range_of(document_, bare_address(text_.substr(colon + 1))).end;
  // Inside brackets it is likely the text of a link.
  if (start < colon && end > colon + 3 && (brackets_.empty() || peek(end) != ']')) {
    document_.links.push_back(link_to(document_, {start, end}));
  }
  return end;
}

Offset InlineScanner::tag(Offset at) {
  if (!is_space(before(at)) && before(at) != '*' && !text_.substr(0, at).ends_with("\u3000")) {
    return at + 1;
  }
  if (const auto link = wiki_link(text_.substr(at + 1))) {
    document_.tags.push_back(
        {std::string(link->target), {at, range_of(document_, link->whole).end}});
    return at + 1;
  }
  Offset end = name_end(text_, at + 1, "_-/", U_GC_SO_MASK | U_GC_SK_MASK | U_GC_CF_MASK);
  while (text_[end - 1] == '/') --end;
  const std::string_view name = text_.substr(at + 1, end - at - 1);
  if (name.find_first_not_of("0123456789-_") == kNone) return at + 1;
  document_.tags.push_back({std::string(name), {at, end}});
  return end;
}

Offset InlineScanner::at_sign(Offset at) {
  const char previous = before(at);
  if (is_alnum(previous) || std::string_view("/@.[-+=").contains(previous)) return at + 1;
  if (const auto link = wiki_link(text_.substr(at + 1))) {
    const Range range{at, range_of(document_, link->whole).end};
    document_.people.push_back({std::string(name_in(link->whole)), range});
    return at + 1;
  }
  Offset end = name_end(text_, at + 1, "_-.", 0);
  while (std::string_view("_-.").contains(text_[end - 1])) --end;
  const std::string_view name = text_.substr(at + 1, end - at - 1);
  // Not a time, a package (@scope/name), a call (@done(today)) or the address josé@b.org.
  if (name.empty() || (is_ascii(name[0]) && !is_lower(to_lower(name[0]))) ||
      (peek(end) == '/' && peek(end + 1) != '@') || peek(end) == '(' ||
      ((!is_ascii(previous) || previous == '_') && name.contains('.'))) {
    return at + 1;
  }
  document_.people.push_back({std::string(name), {at, end}});
  return end;
}

Offset InlineScanner::date(Offset at) {
  const auto found = date_at(text_.substr(start_), at - start_);
  if (!found) {
    while (is_digit(peek(at))) ++at;
    return at;
  }
  Range range{static_cast<Offset>(start_ + found->start), static_cast<Offset>(start_ + found->end)};
  if (text_.substr(0, range.start).ends_with("@@")) range.start -= 2;
  document_.dates.push_back({found->date, range});
  return range.end;
}

Offset InlineScanner::anchor(Offset at) {
  const Offset end = name_end(text_, at + 1, "-", 0);
  if (end == at + 1 || end != text_.size() || !is_space(before(at))) return emphasis(at);
  document_.anchors.push_back({std::string(text_.substr(at + 1)), {at, end}});
  hide(at, end);
  return end;
}

Offset InlineScanner::emphasis(Offset at) {
  const char mark = text_[at];
  const Offset end = at + run_length(text_.substr(at));
  if (mark != '*' && mark != '_' && end - at != 2) return end;
  // Only bold is written inside a word; `2*3`, `a==b` and `snake_case` stay.
  const bool bold = mark == '*' && end - at > 1;
  const bool closes = !is_space(before(at)) && (bold || !is_alnum(peek(end)));
  const bool opens = !is_space(peek(end)) && (bold || !is_alnum(before(at)));
  std::vector<Opener>& openers = openers_[kEmphasisMarks.find(mark)];
  while (closes && at < end && !openers.empty()) {
    Opener& opener = openers.back();
    const Offset used = std::min(opener.length, end - at);
    opener.length -= used;
    hide(opener.start + opener.length, opener.start + opener.length + used);
    hide(at, at + used);
    at += used;
    if (opener.length == 0) openers.pop_back();
  }
  if (opens && at < end) openers.push_back({at, end - at});
  return end;
}

}  // namespace ibid
