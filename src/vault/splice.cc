#include "vault/splice.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <vector>

#include "base/error.h"
#include "document/scanning.h"
#include "vault/diff.h"

namespace ibid {
namespace {

constexpr std::string_view kBom = "\uFEFF";

// The last line, which may be empty, has no end.
struct SplitLines {
  std::vector<std::string_view> texts;
  std::vector<std::string_view> ends;

  explicit SplitLines(std::string_view bytes) {
    do {
      const std::size_t length = std::ranges::find_if(bytes, is_line_end) - bytes.begin();
      texts.push_back(bytes.substr(0, length));
      bytes.remove_prefix(length);
      ends.push_back(bytes.substr(0, bytes.starts_with("\r\n") ? 2 : 1));
      bytes.remove_prefix(ends.back().size());
    } while (!ends.back().empty());
  }

  std::string_view usual_end() const {
    constexpr std::array<std::string_view, 3> kEnds = {"\n", "\r\n", "\r"};
    return std::ranges::max(kEnds, {},
                            [&](std::string_view end) { return std::ranges::count(ends, end); });
  }
};

}  // namespace

std::string spliced(std::string_view bytes, std::span<const Splice> splices) {
  std::string result;
  std::size_t copied = 0;
  for (const Splice& splice : splices) {
    if (splice.start < copied || splice.end < splice.start || splice.end > bytes.size()) {
      fail(Fault::usage, "the parts of this change overlap, or lie outside the file");
    }
    result.append(bytes.substr(copied, splice.start - copied)).append(splice.text);
    copied = splice.end;
  }
  return result.append(bytes.substr(copied));
}

Splice splice_between(std::string_view before, std::string_view after) {
  const std::size_t start = std::ranges::mismatch(before, after).in1 - before.begin();
  const auto old_rest = std::views::reverse(before.substr(start));
  const auto new_rest = std::views::reverse(after.substr(start));
  const std::size_t tail = std::ranges::mismatch(old_rest, new_rest).in1 - old_rest.begin();
  return {start, before.size() - tail,
          std::string(after.substr(start, after.size() - tail - start))};
}

std::string_view usual_line_end(std::string_view bytes) { return SplitLines(bytes).usual_end(); }

std::string with_line_ends(std::string_view text, std::string_view line_end) {
  std::string result;
  result.reserve(text.size());
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (!is_line_end(text[at])) {
      result += text[at];
    } else if (!text.substr(at).starts_with("\r\n")) {
      result += line_end;
    }
  }
  return result;
}

std::string in_manner_of(std::string_view file, std::string_view text) {
  std::string result(file.starts_with(kBom) ? kBom : "");
  if (text.starts_with(kBom)) text.remove_prefix(kBom.size());
  const SplitLines before(file.substr(result.size()));
  const SplitLines after(text);
  const std::string_view usual = before.usual_end();

  std::size_t old_line = 0;
  std::size_t new_line = 0;
  const auto copy_lines = [&](std::size_t old_end, std::size_t new_end) {
    for (; new_line < new_end; ++new_line, ++old_line) {
      result += after.texts[new_line];
      if (after.ends[new_line].empty()) continue;
      const bool had_end = old_line < old_end && !before.ends[old_line].empty();
      const std::string_view end = had_end ? before.ends[old_line] : usual;
      // A CR and an LF that meet would be one line end, not two.
      result += result.ends_with('\r') && end == "\n" ? "\r\n" : end;
    }
    old_line = old_end;
  };
  for (const Difference& difference : differences(before.texts, after.texts)) {
    copy_lines(difference.old_start, difference.new_start);
    copy_lines(difference.old_end, difference.new_end);
  }
  copy_lines(before.texts.size(), after.texts.size());
  return result;
}

}  // namespace ibid
