#include "document/org/org_inlines.h"

#include <array>

#include "base/text.h"
#include "document/markdown/markdown_links.h"
#include "document/scanning.h"

namespace ibid {
namespace {

constexpr std::string_view kEmphasisMarks = "*/_+";
constexpr std::string_view kCodeMarks = "=~";

// `file:plan.org::*Budget`, `id:…`, `roam:Title`, `*Heading`, Logseq's `Page`, or an address.
Link link_for(const Document& document, Range address) {
  std::string_view target = document.slice(address);
  const std::string_view scheme = target.substr(0, target.find(':'));
  const bool has_scheme =
      scheme.size() < target.size() && !scheme.empty() &&
      std::ranges::all_of(scheme, [](char c) { return is_lower(c) || c == '+'; });
  std::string_view heading;
  Link link;
  if (has_scheme && is_one_of(scheme, "file attachment roam")) {
    target.remove_prefix(scheme.size() + 1);
  } else if (has_scheme) {
    link.external = scheme != "id";
  } else if (target.starts_with('*') || target.starts_with('#')) {
    heading = std::exchange(target, target.substr(0, 0));
  }
  if (const auto search = target.find("::"); search < target.size() && !link.external) {
    heading = target.substr(search + 2);
    target = target.substr(0, search);
  }
  if (heading.starts_with('*')) link.heading = trim(heading.substr(1));
  link.target = link.external ? std::string(target) : collapse_spaces(target);
  link.target_range = range_of(document, target);
  return link;
}

class Scanner {
 public:
  Scanner(Document& document, Range range)
      : document_(document),
        text_(document.slice({0, range.end})),
        start_(range.start),
        link_end_(text_, "]]") {}

  void scan() {
    for (Offset at = start_; at < text_.size();) at = read(at);
  }

 private:
  // Reads what may start at `at`, and returns where to go on.
  Offset read(Offset at) {
    const char c = text_[at];
    if (is_lower(c) || c == ' ') return at + 1;
    if (is_digit(c)) return date(at);
    if (c == ':') return address(at);
    if (kCodeMarks.contains(c)) return code(at);
    if (kEmphasisMarks.contains(c)) emphasis(at);
    if (c == '|') openers_ = {};
    if (c == '[' && peek(at + 1) == '[') return link(at);
    if (c == '[' || c == '<') return timestamp(at);
    if (c == '\\' && peek(at + 1) == '\\' &&
        (at + 2 == text_.size() || is_line_end(peek(at + 2)))) {
      hide(at, at + 2);
      return at + 2;
    }
    return at + 1;
  }

  Offset link(Offset at) {
    const Offset close = link_end_.from(at + 2);
    const auto address_end = static_cast<Offset>(text_.find_first_of("[]", at + 2));
    if (close == text_.size() || address_end == at + 2 || text_[address_end] == '[') return at + 1;
    const bool labelled = address_end < close;
    if (labelled && text_[address_end + 1] != '[') return at + 1;
    Link link = link_for(document_, {at + 2, address_end});
    link.range = {at, close + 2};
    Range shown = labelled ? Range{address_end + 2, close} : link.target_range;
    if (shown.size() == 0) shown = {text_[at + 2] == '*' ? at + 3 : at + 2, address_end};
    if (labelled) link.label = collapse_spaces(document_.slice(shown));
    const std::string lower = ascii_lower(link.target);
    link.embed =
        !labelled && is_one_of(lower.substr(lower.rfind('.') + 1), "png jpg jpeg gif svg webp");
    hide(at, shown.start);
    hide(shown.end, link.range.end);
    document_.links.push_back(std::move(link));
    return close + 2;
  }

  Offset address(Offset colon) {
    if (!text_.substr(colon).starts_with("://")) return colon + 1;
    Offset start = colon;
    while (is_lower(before(start))) --start;
    const Range range{start, range_of(document_, bare_address(text_.substr(colon))).end};
    if (start < colon && range.end > colon + 3) {
      document_.links.push_back({.syntax = Link::Syntax::markdown,
                                 .external = true,
                                 .target = std::string(document_.slice(range)),
                                 .range = range,
                                 .target_range = range});
    }
    return range.end;
  }

  // `<2026-03-04 Wed 10:00 +1w>` reads without its brackets.
  Offset timestamp(Offset at) {
    constexpr std::size_t kLongest = 50;
    const std::string_view rest = text_.substr(at + 1, kLongest);
    const std::size_t close = rest.find_first_of("<>[]\r\n");
    if (close == std::string_view::npos || rest[close] != (text_[at] == '<' ? '>' : ']') ||
        !is_digit(rest[0]) || !date_at(rest.substr(0, close), 0)) {
      return at + 1;
    }
    add_dates(document_, range_of(document_, rest.substr(0, close)));
    hide(at, at + 1);
    hide(at + close + 1, at + close + 2);
    return at + close + 2;
  }

  Offset date(Offset at) {
    if (const auto found = date_at(text_.substr(start_), at - start_)) {
      const auto written = text_.substr(start_ + found->start, found->end - found->start);
      document_.dates.push_back({found->date, range_of(document_, written)});
      return document_.dates.back().range.end;
    }
    while (is_digit(peek(at))) ++at;
    return at;
  }

  Offset code(Offset at) {
    if (!opens(at)) return at + 1;
    Offset& close = code_ends_[kCodeMarks.find(text_[at])];
    if (close < at + 2) {
      for (close = at + 2; close < text_.size() && (text_[close] != text_[at] || !closes(close));)
        ++close;
    }
    if (close >= text_.size()) return at + 1;
    for (const Offset mark : {at, close})
      document_.markup.push_back(shown_as({mark, mark + 1}, "`"));
    return close + 1;
  }

  void emphasis(Offset at) {
    std::optional<Offset>& opener = openers_[kEmphasisMarks.find(text_[at])];
    if (opener && at > *opener + 1 && closes(at)) {
      // What is struck out must not read as if it still held.
      for (const Offset mark : {*opener, at}) {
        document_.markup.push_back(shown_as({mark, mark + 1}, text_[at] == '+' ? "~~" : ""));
      }
      opener.reset();
    } else if (opens(at)) {
      opener = at;
    }
  }

  bool opens(Offset at) const {
    const bool in_emphasis = at > start_ && std::ranges::contains(openers_, at - 1);
    return !is_space(peek(at + 1)) && peek(at + 1) != text_[at] &&
           (is_space(before(at)) || std::string_view("-({'\"|").contains(before(at)) ||
            in_emphasis);
  }

  bool closes(Offset at) const {
    const char next = peek(at + 1);
    const auto mark = kEmphasisMarks.find(next);
    const bool in_emphasis = mark < openers_.size() && next != text_[at] && openers_[mark];
    return !is_space(before(at)) &&
           (is_space(next) || std::string_view("-.,;:!?')}[\"\\|").contains(next) || in_emphasis);
  }

  void hide(Offset start, Offset end) { document_.markup.push_back({{start, end}}); }
  char before(Offset at) const { return at > start_ ? text_[at - 1] : ' '; }
  char peek(Offset at) const { return at < text_.size() ? text_[at] : ' '; }

  Document& document_;
  std::string_view text_;  // The document up to the end of the range.
  Offset start_;
  Lookahead link_end_;
  std::array<std::optional<Offset>, kEmphasisMarks.size()> openers_;
  std::array<Offset, kCodeMarks.size()>
      code_ends_{};  // The next of each, so that it is sought once.
};

}  // namespace

void scan_org_inlines(Document& document, Range range) { Scanner(document, range).scan(); }

}  // namespace ibid
