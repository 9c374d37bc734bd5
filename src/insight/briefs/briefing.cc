#include "insight/briefs/briefing.h"

#include <ctime>

#include "base/clock.h"
#include "base/credentials.h"
#include "base/error.h"
#include "base/text.h"
#include "document/dates/moment.h"
#include "document/dates/tokens.h"
#include "document/dates/when.h"
#include "vault/exclusions.h"
#include "vault/paths.h"

namespace ibid {
namespace {

constexpr std::size_t kLongestRequest = 120;
constexpr std::size_t kLongestText = 200;
constexpr int kWeek = 7;

// Where the first of these phrases that stands at `at` ends. Words are as Tokens parts them.
std::optional<int> after_any(const Tokens& in, int at, std::string_view phrases) {
  for (const std::string_view phrase : split(phrases, '|')) {
    int end = at;
    if (std::ranges::all_of(split(phrase, ' '),
                            [&](auto word) { return in.word(end++) == word; })) {
      return end;
    }
  }
  return std::nullopt;
}

int skip(const Tokens& in, int at, std::string_view phrases) {
  return after_any(in, at, phrases).value_or(at);
}

std::string words_between(const Tokens& in, int first, int end) {
  return first < end ? std::string(in.typed(first, end)) : "";
}

template <typename Read>
bool can_read(const Read& read, std::string_view words) try {
  read(words);
  return true;
} catch (const Error&) {
  return false;
}

std::optional<BriefRequest> day_request(const Tokens& in, int at, int end) {
  const int named = skip(in, skip(in, at, "give me|show me"), "my|a|the");
  if (const auto after = after_any(in, at,
                                   "brief me on my day|brief me about my day|brief me|"
                                   "what does my day look like|how does my day look")
                             .or_else([&] {
                               return after_any(in, named,
                                                "daily briefing|morning briefing|daily brief");
                             })) {
    // "Brief me on March" is about something that the notes say.
    std::string words = words_between(in, skip(in, *after, "on|for"), end);
    if (can_read(day_named, words)) return BriefRequest{BriefRequest::Kind::day, std::move(words)};
  }
  const auto after = after_any(in, skip(in, at, "what s|what is|whats"),
                               "on my agenda|my agenda|on my plate|my schedule|on my schedule|on|"
                               "what do i have on|what do i have|what have i got on");
  if (!after || !in.is(at, "what whats")) return std::nullopt;
  const int day = skip(in, *after, "for");
  if (day + 1 != end || !in.is(day, "today tomorrow")) return std::nullopt;
  return BriefRequest{BriefRequest::Kind::day, std::string(in.word(day))};
}

std::optional<BriefRequest> changes_request(const Tokens& in, int at, int end) {
  constexpr std::string_view kPlaces = "in my notes|in my vault|in the vault|in this vault";
  const auto after = after_any(in, skip(in, at, "show me|tell me"),
                               "what changed|what has changed|what s changed|whats changed|"
                               "what did i change|what have i changed|what s new|what is new");
  if (!after) return std::nullopt;
  const int first = skip(in, *after, kPlaces);
  bool names_notes = first != *after;
  if (after_any(in, end - 3, kPlaces) && end - 3 >= first) {
    names_notes = true;
    end -= 3;
  }
  // "What changed?" and "What changed in 2019?" go on from whatever was spoken of.
  const bool is_recent =
      in.has_any("today yesterday week month days weeks recently lately since") &&
      (!in.is(first, "since") || in.number(end - 1) < 1000);
  std::string words = words_between(in, first, end);
  if (!(names_notes || is_recent) || !can_read(period_named, words)) return std::nullopt;
  return BriefRequest{BriefRequest::Kind::changes, std::move(words)};
}

}  // namespace

bool BriefedVault::admits(std::string_view path) const {
  return !is_memory_note(path) && (!is_asked || is_asked(path)) && !(is_closed && is_closed(path));
}

bool BriefedVault::hides_text_before(const Arrival& move) const {
  if (reader == Reader::user || move.from.empty()) return false;
  return (is_closed && is_closed(move.from)) || !PathChecker(root).is_open(move.from);
}

Versions BriefedVault::history() const {
  Versions versions(data);
  versions.prune(kept_days);
  return versions;
}

Date day_named(std::string_view words) {
  using namespace std::chrono;
  if (trim(words).empty()) return today();
  const When when = read_when(words, floor<seconds>(system_clock::now()));
  const Tokens in(words);
  if (!when.repeat.empty() || (in.is(in.size() - 1, "week month year") && in.size() < 3)) {
    fail(Fault::usage, "a briefing is of one day, such as tomorrow, friday or 2027-01-08");
  }
  return when.day;
}

DateRange period_named(std::string_view words) {
  using namespace std::chrono;
  const Tokens in(words);
  const Date now = today();
  const auto last_days = [&](int count) { return DateRange{sys_days(now) - days(count - 1), now}; };
  // On a Monday, the calendar's week would have nothing to tell.
  if (in.size() == 0 || after_any(in, 0, "this week|week|recently|lately") == in.size()) {
    return last_days(kWeek);
  }
  const int start = skip(in, skip(in, 0, "in|over|during|on"), "the");
  if (const int at = skip(in, start, "last|past");
      in.size() == at + 2 && in.number(at) > 0 && in.is(at + 1, "day days week weeks")) {
    return last_days(in.number(at) * (in.is(at + 1, "day days") ? 1 : kWeek));
  }
  const auto ranges = find_date_ranges(words, now);
  if (ranges.size() != 1 || in.at_byte(ranges[0].end) != in.size() ||
      in.at_byte(ranges[0].start) > start) {
    fail(Fault::usage, "\"{}\" is no period; try yesterday, 3 days, since Monday or last month",
         short_text(words));
  }
  const DateRange range = ranges[0].range;
  if (range.first > now) fail(Fault::usage, "{} is still to come", range_text(range));
  return {range.first, std::min(range.last, now)};
}

std::optional<BriefRequest> brief_request(std::string_view message) {
  message = trim(message);
  const std::string_view name = message.substr(0, message.find_first_of(" \t\n"));
  if (const std::string command = ascii_lower(name); command == "/brief" || command == "/changes") {
    return BriefRequest{command == "/brief" ? BriefRequest::Kind::day : BriefRequest::Kind::changes,
                        std::string(trim(message.substr(name.size())))};
  }
  if (message.size() > kLongestRequest || message.starts_with('/')) return std::nullopt;
  const Tokens in(message);
  const int at = skip(in, skip(in, 0, "can you|could you"), "please");
  const int end = in.size() - (in.is(in.size() - 1, "please") ? 1 : 0);
  return day_request(in, at, end).or_else([&] { return changes_request(in, at, end); });
}

std::string plain_text(const BriefLine& line) {
  return formatted("{}{}{}{}", line.lead, line.lead.empty() || line.text.empty() ? "" : ": ",
                   line.text, line.aside.empty() ? "" : formatted(" ({})", line.aside));
}

Range opening_of(const Document& document) {
  for (const Passage& passage : document.passages) {
    if (passage.front_matter) continue;
    if (const auto all = sentences(document, passage); !all.empty()) return all.front();
  }
  const Passage& last = document.passages.back();
  return last.front_matter ? Range{last.range.end, last.range.end} : last.range;
}

std::string short_text(std::string_view text) {
  const std::string line = collapse_spaces(clip(mask_credentials(text), 4 * kLongestText));
  return line.size() <= kLongestText ? line : formatted("{}…", trim(clip(line, kLongestText)));
}

std::string moment_text(std::int64_t time, std::string_view format) {
  const auto seconds = static_cast<std::time_t>(time);
  std::tm local{};
  localtime_r(&seconds, &local);
  return format_moment(std::chrono::local_seconds(std::chrono::seconds(time + local.tm_gmtoff)),
                       format);
}

}  // namespace ibid
