#include "document/scanning.h"

#include <unicode/utf8.h>

#include <charconv>
#include <cstring>

#include "base/text.h"

namespace ibid {

Lines::Lines(std::string_view text, Range range)
    : text_(text.substr(0, range.end)),
      at_(range.start),
      has_returns_(text_.substr(at_).contains('\r')) {}

std::optional<Range> Lines::next() {
  if (at_ >= text_.size()) return std::nullopt;
  const std::size_t end =
      has_returns_ ? std::find_if(text_.begin() + at_, text_.end(), is_line_end) - text_.begin()
                   : std::min(text_.find('\n', at_), text_.size());
  const Range line{at_, static_cast<Offset>(end)};
  at_ = line.end + (text_.substr(end).starts_with("\r\n") ? 2 : 1);
  return line;
}

Offset Lookahead::from(Offset at) {
  if (!found_ || *found_ < at) found_ = std::min(text_.find(wanted_, at), text_.size());
  return *found_;
}

Range whole(const Document& document) {
  return {document.text.starts_with("\uFEFF") ? 3U : 0U, static_cast<Offset>(document.text.size())};
}

Range range_of(const Document& document, std::string_view part) {
  const auto start = static_cast<Offset>(part.data() - document.text.data());
  return {start, static_cast<Offset>(start + part.size())};
}

Range trimmed(const Document& document, Range range) {
  return range_of(document, trim(document.slice(range)));
}

Range intersection(Range a, Range b) {
  const Offset start = std::max(a.start, b.start);
  return {start, std::max(start, std::min(a.end, b.end))};
}

Markup shown_as(Range range, std::string_view shown) {
  Markup markup{range};
  std::ranges::copy(clip(shown, markup.shown.size()), markup.shown.begin());
  return markup;
}

void settle_markup(Document& document) {
  std::vector<Markup>& all = document.markup;
  all.insert(all.end(), document.encoded_data.begin(), document.encoded_data.end());
  std::ranges::sort(all, {}, [](const Markup& markup) { return markup.range.start; });
  std::size_t kept = 0;
  for (const Markup& markup : all) {
    if (kept > 0 && markup.range.start < all[kept - 1].range.end) {
      all[kept - 1].range.end = std::max(all[kept - 1].range.end, markup.range.end);
    } else {
      all[kept++] = markup;
    }
  }
  all.resize(kept);
}

void add_dates(Document& document, Range range) {
  const std::string_view text = document.slice(range);
  for (auto found = find_date(text); found; found = find_date(text, found->end)) {
    const std::string_view written = text.substr(found->start, found->end - found->start);
    document.dates.push_back({found->date, range_of(document, written)});
  }
}

bool is_one_of(std::string_view word, std::string_view words) {
  if (word.empty() || word.contains(' ')) return false;
  for (std::size_t at = words.find(word); at != std::string_view::npos;
       at = words.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || words[at - 1] == ' ') && (end == words.size() || words[end] == ' '))
      return true;
  }
  return false;
}

bool is_utf8(std::string_view bytes) {
  constexpr std::uint64_t kHighBits = 0x8080808080808080;
  for (Offset at = 0; at < bytes.size();) {
    std::uint64_t eight = kHighBits;
    if (at + sizeof eight <= bytes.size()) std::memcpy(&eight, bytes.data() + at, sizeof eight);
    if ((eight & kHighBits) == 0) {
      at += sizeof eight;
    } else if (next_character(bytes, at) == static_cast<char32_t>(U_SENTINEL)) {
      return false;
    }
  }
  return true;
}

char32_t next_character(std::string_view text, Offset& at) {
  UChar32 c = 0;
  U8_NEXT(text, at, text.size(), c);  // NOLINT(bugprone-inc-dec-in-conditions)
  return c;
}

std::string percent_decoded(std::string_view text) {
  if (!text.contains('%')) return std::string(text);
  std::string decoded;
  for (std::size_t at = 0; at < text.size(); ++at) {
    unsigned char byte = 0;
    const char* digits = text.data() + at + 1;
    const bool escape = text[at] == '%' && at + 2 < text.size() &&
                        std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2 &&
                        byte != 0;
    decoded += escape ? static_cast<char>(byte) : text[at];
    if (escape) at += 2;
  }
  return is_utf8(decoded) ? decoded : std::string(text);
}

std::string_view file_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string_view without_extension(std::string_view path) {
  const std::string_view name = file_name(path);
  const std::size_t dot = name.rfind('.');
  if (dot != 0 && dot != std::string_view::npos) path.remove_suffix(name.size() - dot);
  return path;
}

}  // namespace ibid
