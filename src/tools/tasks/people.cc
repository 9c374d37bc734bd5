#include "tools/tasks/people.h"

#include <algorithm>
#include <set>

#include "base/format.h"
#include "base/text.h"
#include "document/dates/tokens.h"
#include "document/dates/when_words.h"
#include "document/scanning.h"

namespace ibid {
namespace {

constexpr std::string_view kContactVerbs =
    "call phone ring email mail text message ping ask tell thank meet invite remind chase "
    "congratulate";
constexpr std::string_view kNobody =
    "me him her them us you back the a an my our about if whether everyone someone mum mom dad "
    "home "
    "work support it hr";
constexpr int kLongestName = 3;
constexpr std::size_t kMostSuggested = 3;

// A letter more, less or different, or two swapped. Short names differ by as little on purpose.
bool is_slip(std::string_view a, std::string_view b) {
  if (a.size() > b.size()) std::swap(a, b);
  if (b.size() < 4 || b.size() - a.size() > 1 || a.empty() || a[0] != b[0]) return false;
  const auto same = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
  a.remove_prefix(same);
  b.remove_prefix(same);
  if (a.size() < b.size()) return a == b.substr(1);
  return a.size() <= 1 || a.substr(1) == b.substr(1) ||
         (a[0] == b[1] && a[1] == b[0] && a.substr(2) == b.substr(2));
}

std::string_view first_name(std::string_view name) { return name.substr(0, name.find(' ')); }

bool resembles(std::string_view folded, const Person& person) {
  return std::ranges::any_of(person.spellings, [&](const std::string& spelling) {
    const std::string whole = fold(spelling);
    return is_slip(folded, whole) || is_slip(folded, first_name(whole)) ||
           folded == first_name(whole);
  });
}

// Whether these tokens are words of their own: no part of a link, a tag, an address or code.
bool stands_free(const Tokens& in, int first, int end) {
  if (end > in.size()) return false;
  for (int at = first + 1; at < end; ++at) {
    if (in.gap(at) != " " && in.gap(at) != "-") return false;
  }
  const std::string_view before = in.text().substr(0, in.start(first));
  const std::string_view after = in.gap(end);
  const bool is_inside =
      before.rfind('[') + 1 > before.rfind(']') + 1 || std::ranges::count(before, '`') % 2 == 1;
  return !is_inside && (before.empty() || before.back() == ' ') &&
         (end == in.size() || after.contains(' ') || after == "'" || after == "’");
}

}  // namespace

bool TaskPeople::is_open(const Person& person) const {
  return person.path.empty() || !is_closed_(person.path);
}

const Person* TaskPeople::known(std::string_view name) const {
  const Person* person = roster_.find(name);
  return person != nullptr && is_open(*person) ? person : nullptr;
}

std::vector<std::string> TaskPeople::like(std::string_view name) const {
  std::vector<std::string> found;
  if (known(name) != nullptr) return found;
  const std::string folded = fold(name);
  for (const Person& person : roster_.people()) {
    if (found.size() < kMostSuggested && resembles(folded, person) && is_open(person))
      found.push_back(person.name);
  }
  return found;
}

std::vector<std::string> TaskPeople::names(std::size_t limit) const {
  std::vector<std::string> found;
  for (const Person& person : roster_.people()) {
    if (found.size() < limit && is_open(person)) found.push_back(person.name);
  }
  return found;
}

std::vector<std::string> TaskPeople::take_marked(std::string& words) {
  const Document read = read_document("task.md", words, {});
  std::vector<std::string> names;
  if (read.text != words) return names;
  for (auto person = read.people.rbegin(); person != read.people.rend(); ++person) {
    if (words[person->range.start] != '@' || read.slice(person->range).contains('[')) continue;
    words.erase(person->range.start, 1);
    names.insert(names.begin(), person->name);
  }
  return names;
}

std::vector<std::string> TaskPeople::named_in(std::string_view words) const {
  const Tokens in(words);
  std::vector<std::string> names;
  int last_end = -2;
  for (int at = 0; at < in.size(); ++at) {
    const bool is_contacted =
        in.is(at - 1, kContactVerbs) || (last_end == at - 1 && in.is(at - 1, "and"));
    // In lower case, and as the first word, "mark" and "will" are more often no names.
    const bool may_be_name = is_contacted || in.is(at - 1, "with") || (in.is_capital(at) && at > 0);
    if (in.is(at, kNobody)) continue;
    for (int end = at + kLongestName; end > at; --end) {
      if (!stands_free(in, at, end) || (!may_be_name && end == at + 1)) continue;
      const std::string_view name = in.typed(at, end);
      // "Harbour Motors" is nobody, and "Daniel Ray" not the Daniel who is known.
      const bool goes_on = in.is_capital(end) && in.gap(end) == " " && !in.is(end, "i");
      const bool is_new = end == at + 1 && in.is_capital(at) && !weekday_named(in.word(at)) &&
                          is_lower(name.back());
      const bool fits = known(name) != nullptr || (is_contacted && (is_new || !like(name).empty()));
      if (!fits || (goes_on && end == at + 1)) continue;
      names.emplace_back(name);
      last_end = end;
      at = end - 1;
      break;
    }
  }
  return names;
}

std::vector<std::string> TaskPeople::distinct(const std::vector<std::string>& names) const {
  std::vector<std::string> kept;
  std::set<std::string> seen;
  for (const std::string& given : names) {
    for (const std::string_view part : split(given, ',')) {
      std::string name(part);
      std::erase_if(name, [](char c) { return std::string_view("@[]|#^").contains(c); });
      name = collapse_spaces(name);
      const Person* person = known(name);
      if (!name.empty() && seen.insert(fold(person != nullptr ? person->name : name)).second)
        kept.push_back(std::move(name));
    }
  }
  return kept;
}

std::string TaskPeople::mention_of(std::string_view name, bool as_link) const {
  const Person* person = known(name);
  if (person != nullptr && as_link && !person->path.empty()) {
    return formatted("[[{}]]", without_extension(file_name(person->path)));
  }
  std::vector<std::string_view> handles = {name};
  if (person != nullptr) {
    handles.push_back(first_name(person->name));
    handles.append_range(person->spellings);
    // A spelling in lower case is one that the vault uses after "@".
    const auto own = std::ranges::find_if(
        person->spellings, [](const std::string& spelling) { return is_lower(spelling.front()); });
    if (own != person->spellings.end()) handles.insert(handles.begin(), *own);
  }
  for (const std::string_view handle : handles) {
    const Document read = read_document("task.md", formatted("@{}", handle), {});
    if (read.people.size() == 1 && read.people[0].name == handle && known(handle) == person) {
      return '@' + ascii_lower(handle);
    }
  }
  return formatted("@[[{}]]", person != nullptr ? person->name : name);
}

std::string TaskPeople::mentioning(std::string words, const std::vector<std::string>& names,
                                   bool as_links) const {
  for (const std::string& name : names) {
    const Person* person = known(name);
    const std::string mention = mention_of(name, as_links);
    const Tokens in(words);
    const auto place_of = [&](const auto& fits) -> std::optional<std::pair<int, int>> {
      for (int length = kLongestName; length > 0; --length) {
        for (int at = 0; at + length <= in.size(); ++at) {
          if (stands_free(in, at, at + length) && fits(in.typed(at, at + length), at))
            return {{at, at + length}};
        }
      }
      return std::nullopt;
    };
    const auto is_name = [&](std::string_view text, int) {
      return fold(text) == fold(name) || (person != nullptr && known(text) == person);
    };
    const auto is_slip_of_it = [&](std::string_view text, int at) {
      return person != nullptr && known(text) == nullptr && !std::ranges::contains(names, text) &&
             (in.is(at - 1, kContactVerbs) || in.is(at - 1, "and with") ||
              (at > 0 && in.is_capital(at))) &&
             resembles(fold(text), *person);
    };
    if (const auto place = place_of(is_name).or_else([&] { return place_of(is_slip_of_it); })) {
      const std::size_t start = in.start(place->first);
      words.replace(start, in.end(place->second - 1) - start, mention);
    } else if (!words.contains(mention) && !words.contains("[[" + name)) {
      words += ' ' + mention;
    }
  }
  return words;
}

}  // namespace ibid
