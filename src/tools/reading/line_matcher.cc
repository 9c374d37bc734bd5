#include "tools/reading/line_matcher.h"

#include <unicode/regex.h>

#include <cstring>

#include "base/error.h"
#include "base/text.h"
#include "document/scanning.h"

namespace ibid {
namespace {

icu::UnicodeString wide(std::string_view text) {
  return icu::UnicodeString::fromUTF8({text.data(), static_cast<std::int32_t>(text.size())});
}

LineMatcher::Match in_lines(std::string_view text, Range range) {
  Range lines = range;
  while (lines.start > 0 && !is_line_end(text[lines.start - 1])) --lines.start;
  if (lines.end > range.start && is_line_end(text[lines.end - 1])) --lines.end;
  while (lines.end < text.size() && !is_line_end(text[lines.end])) ++lines.end;
  return {intersection(range, lines), lines};
}

// Turns places in UTF-16 into places in UTF-8, going forward only.
class Places {
 public:
  explicit Places(std::string_view text) : text_(text) {}

  Offset byte_of(std::int32_t unit) {
    while (unit_ < unit && byte_ < text_.size()) {
      unit_ += next_character(text_, byte_) > 0xFFFF ? 2 : 1;
    }
    return byte_;
  }
  std::int32_t unit_of(Offset byte) {
    while (byte_ < byte) byte_of(unit_ + 1);
    return unit_;
  }

 private:
  std::string_view text_;
  Offset byte_ = 0;
  std::int32_t unit_ = 0;
};

}  // namespace

struct LineMatcher::Engine {
  UErrorCode status = U_ZERO_ERROR;
  icu::RegexMatcher matcher;

  Engine(std::string_view pattern, std::uint32_t flags) : matcher(wide(pattern), flags, status) {}
};

LineMatcher::LineMatcher(const Pattern& pattern, Clock::time_point deadline, std::stop_token stop)
    : needle_(pattern.match_case ? pattern.text : ascii_lower(pattern.text)),
      match_case_(pattern.match_case),
      deadline_(deadline),
      stop_(std::move(stop)) {
  if (needle_.empty() || needle_.size() > kMaxPatternBytes) {
    fail(Fault::usage, "the text to find must have 1 to {} bytes", kMaxPatternBytes);
  }
  if (!pattern.regex && (match_case_ || std::ranges::all_of(needle_, is_ascii))) return;
  engine_ =
      std::make_unique<Engine>(pattern.text, (pattern.regex ? UREGEX_MULTILINE : UREGEX_LITERAL) |
                                                 (match_case_ ? 0 : UREGEX_CASE_INSENSITIVE));
  if (U_FAILURE(engine_->status) != 0) {
    fail(Fault::usage, "that is no regular expression ({})", u_errorName(engine_->status));
  }
  const auto goes_on = [](const void* context, std::int32_t) -> UBool {
    const auto& self = *static_cast<const LineMatcher*>(context);
    return static_cast<UBool>(Clock::now() < self.deadline_ && !self.stop_.stop_requested());
  };
  engine_->matcher.setMatchCallback(goes_on, this, engine_->status);
  // ICU counts a run such as [a-z]* as one step, so a long line could go by between two calls.
  const auto moves_on = [](const void* context, std::int64_t at) -> UBool {
    const auto& self = *static_cast<const LineMatcher*>(context);
    return static_cast<UBool>(at % 64 != 0 || Clock::now() < self.deadline_);
  };
  engine_->matcher.setFindProgressCallback(moves_on, this, engine_->status);
}

LineMatcher::~LineMatcher() = default;

void LineMatcher::check_time() const {
  check_stop(stop_);
  if (Clock::now() >= deadline_) fail(Fault::timeout, "the search took too long");
}

std::vector<LineMatcher::Match> LineMatcher::regex_matches(std::string_view text) {
  const icu::UnicodeString input = wide(text);
  icu::RegexMatcher& matcher = engine_->matcher.reset(input);
  UErrorCode status = U_ZERO_ERROR;
  std::vector<Match> found;
  Places places(text);
  for (std::int32_t from = 0; matcher.find(from, status) != 0;) {
    const Offset start = places.byte_of(matcher.start(status));
    found.push_back(in_lines(text, {start, places.byte_of(matcher.end(status))}));
    Offset next = found.back().lines.end;
    next += text.substr(next).starts_with("\r\n") ? 2 : 1;
    if (next >= text.size()) break;
    from = places.unit_of(next);
  }
  if (U_FAILURE(status) != 0) {
    check_time();
    fail(Fault::limit, "that pattern needs too much memory; use a simpler one");
  }
  return found;
}

std::vector<LineMatcher::Match> LineMatcher::matches(std::string_view text) {
  check_time();
  if (engine_) return regex_matches(text);
  const std::string lower = match_case_ ? "" : ascii_lower(text);
  const std::string_view hay = match_case_ ? text : lower;
  std::vector<Match> found;
  for (std::size_t from = 0; from < hay.size(); from = found.back().lines.end + 1) {
    const void* at = memmem(hay.data() + from, hay.size() - from, needle_.data(), needle_.size());
    if (at == nullptr) break;
    const auto start = static_cast<Offset>(static_cast<const char*>(at) - hay.data());
    found.push_back(in_lines(text, {start, static_cast<Offset>(start + needle_.size())}));
  }
  return found;
}

}  // namespace ibid
