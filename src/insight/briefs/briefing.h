#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "document/dates/date_range.h"
#include "index/index.h"
#include "retrieval/span.h"
#include "vault/versions.h"

// Facts about a day or a period, gathered with no model. See docs/briefings.md.
namespace ibid {

// A vault whose index is fresh, as one reader may see it.
struct BriefedVault {
  Index& index;
  Path root;
  Path data;  // Where its Versions are.
  int kept_days = 0;
  // Notes that are neither named nor counted. May be null.
  std::function<bool(std::string_view path)> is_closed;
  // What looked like a deletion may have been a move into an ignored folder. So only the user is
  // given text from before one, and a tool is not even told of it.
  enum class Reader { user, chat, tool };
  Reader reader = Reader::user;
  // Whether it was asked about; the others are left out, but are no secret. May be null.
  std::function<bool(std::string_view path)> is_asked;

  bool admits(std::string_view path) const;
  // Whether a note came from a place that is closed or ignored. Its text of that time stays there.
  bool hides_text_before(const Arrival& move) const;
  bool hides_text_before(const Version& version) const {
    return reader != Reader::user && version.deleted && version.by == kOutside;
  }
  // Without what has expired.
  Versions history() const;
};

struct BriefLine {
  std::string lead;  // What the eye looks for: a time, a person, a note.
  std::string text;
  std::string aside;
  std::optional<Span> span;  // Nothing for what no note says any more.
  std::vector<BriefLine> details;
};

struct BriefSection {
  std::string title;
  std::vector<BriefLine> lines;
  std::size_t total = 0;  // With those that had no room.
};

struct Briefing {
  std::string title;
  std::vector<BriefSection> sections;  // None is empty.
  std::string if_none;
  std::vector<std::string> remarks;  // What it cannot know.
  std::vector<std::string> gone;     // The paths of the deleted notes that it names.
  std::set<std::string> people;      // The notes from which it has a person's name.
  std::set<std::string> former;      // Where the notes that it names were before.
};

// `most` is of the lines of each section.
Briefing brief_day(const BriefedVault& vault, Date day, std::size_t most);
Briefing brief_changes(const BriefedVault& vault, DateRange period, std::size_t most);

// "Friday", "2027-01-08"; with no words, today. Throws Fault::usage for what is no day.
Date day_named(std::string_view words);
// "yesterday", "since Monday", "3 days"; with no words, and for "this week", the last seven days.
// Throws Fault::usage for what is no period, or lies ahead.
DateRange period_named(std::string_view words);

struct BriefRequest {
  enum class Kind { day, changes };
  Kind kind;
  std::string words;  // For day_named() or period_named().
};

// Nothing unless the message is surely one: a slash command, or one of a few whole wordings.
std::optional<BriefRequest> brief_request(std::string_view message);

// "Due today: Call Adam (Inbox)".
std::string plain_text(const BriefLine& line);
// What stands for a whole note: its first sentence.
Range opening_of(const Document& document);
// One line of at most a sentence's length. Credentials are masked, as a cut one no longer can be.
std::string short_text(std::string_view text);
// On the user's clock, by a format in Moment.js tokens.
std::string moment_text(std::int64_t time, std::string_view format = "ddd D MMM, HH:mm");

}  // namespace ibid
