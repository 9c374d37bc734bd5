#include <algorithm>
#include <set>

#include "base/text.h"
#include "document/dates/tokens.h"
#include "document/scanning.h"
#include "insight/queries/sources.h"

namespace ibid {
namespace {

using queries::Notes;

// Reads a question from its first word to its last. Each step takes words whose meaning is sure,
// and a word that no step takes means that the question is not one for a query.
class QuestionInWords {
 public:
  QuestionInWords(const QueriedVault& vault, std::string_view question, std::string_view folder)
      : vault_(vault), in_(question), place_(folder) {}

  std::optional<std::string> query() {
    take("please");
    take("can|could you");
    count_ = take("how many") || take("count");
    const bool asks = count_ || take("which|what are|is") || take("which|what|list") ||
                      take("show|give me") || take("show") || take("are there any") ||
                      take("do i|we have any");
    while (take("all|of|my|the|our")) continue;
    const int adjectives = at_;
    while (at_ < adjectives + 4 && at_ < in_.size() && !noun()) ++at_;
    if (source_.empty() || (!asks && source_ == "notes")) return std::nullopt;
    const int rest = std::exchange(at_, adjectives);
    while (at_ < noun_start_) {
      if (!adjective() && !tag(false)) return std::nullopt;
    }
    for (at_ = rest; at_ < in_.size();) {
      if (!condition() && !group() && !filler() && !place()) return std::nullopt;
    }
    const bool ends_plainly = in_.gap(at_).find_first_not_of(" ?.!\"\n") == std::string_view::npos;
    return sure_ && ends_plainly && (asks || !conditions_.empty()) ? written() : std::nullopt;
  }

 private:
  std::optional<std::string> written() {
    if (source_ == "tasks") {
      // Where no task is written as one, the notes may still speak of some.
      const auto has_tasks = [&](auto note) { return !notes().digests[note].tasks().empty(); };
      if (std::ranges::none_of(notes().chosen, has_tasks)) return std::nullopt;
      if (!said_.contains("status") && group_ != "status")
        conditions_.emplace(conditions_.begin(), "open");
    } else if (conditions_.empty() && (source_ == "links" || !count_)) {
      return std::nullopt;
    }
    if (source_ == "problems" && said_.size() > 1 + said_.count("place")) return std::nullopt;
    std::string text = source_;
    if (!place_.empty()) text += " in " + query_word(place_);
    if (!conditions_.empty()) text += " where " + join(conditions_, " and ");
    if (!group_.empty()) text += " group by " + group_;
    return count_ ? text + " count" : text;
  }

  const Notes& notes() { return notes_ ? *notes_ : notes_.emplace(vault_); }

  bool is_plain_gap(int at) const {
    const std::string_view gap = in_.gap(at);
    return gap == "-" || gap.find_first_not_of(" ,\n") == std::string_view::npos;
  }

  // Words parted by spaces, each with its alternatives parted by bars.
  bool take(std::string_view pattern) {
    int at = at_;
    for (const std::string_view choices : split(pattern, ' ')) {
      if (!is_plain_gap(at) || !std::ranges::contains(split(choices, '|'), in_.word(at)))
        return false;
      ++at;
    }
    at_ = at;
    return true;
  }

  // "Overdue and due today" means either, so a second word on one matter is not sure.
  bool add(const std::string& matter, std::string condition) {
    sure_ = said_.insert(matter).second && sure_;
    conditions_.push_back(std::move(condition));
    return true;
  }

  bool problem(std::string_view kind) {
    source_ = "problems";
    return add("kind", formatted("kind = {}", kind));
  }

  bool noun() {
    noun_start_ = at_;
    if (take("tasks|todos") || take("to dos")) return !(source_ = "tasks").empty();
    if (take("notes")) return !(source_ = "notes").empty();
    if (take("links")) return !(source_ = "links").empty();
    if (take("orphans")) return problem("orphan");
    return take("contradictions") && problem("contradiction");
  }

  bool adjective() {
    if (source_ == "links") return take("broken|dead") && problem("broken_link");
    if (source_ == "notes") {
      if (take("orphan|orphans|orphaned")) return problem("orphan");
      return take("untagged") && add("tags", "tags is empty");
    }
    if (source_ != "tasks") return false;
    if (take("overdue|late") || take("past due")) {
      // It says that they are open, too.
      if (said_.contains("status") && !std::ranges::contains(conditions_, "open")) sure_ = false;
      said_.insert("status");
      return add("due", "overdue");
    }
    if (take("open|unfinished|outstanding|pending|incomplete") || take("not done|finished")) {
      return add("status", "open");
    }
    if (take("done|completed|finished")) {
      add("status", "done");
      days("completed");
      return true;
    }
    if (take("cancelled|canceled")) return add("status", "cancelled");
    if (take("in progress")) return add("status", "doing");
    if (take("high priority")) return add("priority", "priority >= high");
    if (take("low priority")) return add("priority", "priority <= low");
    if (take("recurring|repeating")) return add("repeats", "repeats");
    return take("undated") && add("due", "due is empty");
  }

  // The run of characters up to a space, such as "work/on-call".
  std::string joined() {
    const int first = at_++;
    while (at_ < in_.size() && is_one_of(in_.gap(at_), "/ - _ .")) ++at_;
    return std::string(in_.typed(first, at_));
  }

  bool is_marked(std::string_view mark) const {
    return at_ < in_.size() && trim(in_.gap(at_)) == mark && in_.gap(at_).ends_with(mark);
  }

  bool tag(bool is_announced, std::string_view lead = "") {
    const bool is_word =
        is_announced && at_ < in_.size() && is_plain_gap(at_) && is_tag(in_.word(at_));
    if (!is_marked("#") && !is_word) return false;
    const std::string name = joined();
    return add('#' + name, formatted("{}#{}", lead, name));
  }

  bool is_tag(std::string_view word) {
    const auto starts_so = [&](std::string_view tag) { return Tokens(tag).word(0) == word; };
    return std::ranges::any_of(notes().chosen, [&](std::uint32_t note) {
      return std::ranges::any_of(notes().digests[note].tags(), starts_so);
    });
  }

  bool person() {
    if (is_marked("@")) return add("person", '@' + joined());
    if (source_ != "tasks" || !is_plain_gap(at_) || in_.is(at_, "i me we us you")) return false;
    for (int end = std::min(at_ + 3, in_.size()); end > at_; --end) {
      const std::string name(in_.typed(at_, end));
      const auto roster = vault_.index.roster(*notes().snapshot);
      const Person* known = roster->find(name);
      if (known == nullptr || notes().is_closed(known->path)) continue;
      at_ = end;
      return add("person", "people = " + query_word(name));
    }
    return false;
  }

  // The words stay as they are, so that "this week" moves on in a query that is kept.
  bool days(const std::string& field) {
    const int start = at_;
    const std::string_view sign = take("before")     ? "<"
                                  : take("after")    ? ">"
                                  : take("by|until") ? "<="
                                  : take("since")    ? ">="
                                                     : "=";
    take("in|on|within|during");
    for (int end = std::min(at_ + 7, in_.size()); end > at_ && is_plain_gap(at_); --end) {
      const std::string words = collapse_spaces(in_.typed(at_, end));
      if (!days_named(words, vault_.day)) continue;
      at_ = end;
      const bool is_plain = !words.contains(',') && !Tokens(words).has_any("and");
      return add(field, formatted("{} {} {}", field, sign, is_plain ? words : query_word(words)));
    }
    at_ = start;
    return false;
  }

  // Tries a step after some words, and gives those back if it fails.
  template <typename Step>
  bool after(std::initializer_list<std::string_view> patterns, const Step& step) {
    const int start = at_;
    for (const std::string_view pattern : patterns) {
      if (take(pattern) && step()) return true;
      at_ = start;
    }
    return false;
  }

  bool condition() {
    if (adjective() || tag(false) ||
        after({"tagged with|as", "tagged", "the tag", "tag"}, [&] { return tag(true); }) ||
        after({"not tagged with", "not tagged", "without the tag"},
              [&] { return tag(true, "not "); }) ||
        after({"mention|mentions|mentioning"}, [&] { return person(); })) {
      return true;
    }
    if (take("no|without tags|tag") || take("without a|any tag|tags") || take("not tagged")) {
      return add("tags", "tags is empty");
    }
    return source_ == "tasks" ? task_condition() : source_ == "notes" && note_condition();
  }

  bool task_condition() {
    if (take("no|without due date|dates") || take("without a due date") ||
        take("no|without date|deadline") || take("without a date|deadline")) {
      return add("due", "due is empty");
    }
    if (take("were|was completed|finished|done") || take("did i|we complete|finish")) {
      add("status", "done");
      days("completed");
      return true;
    }
    return after({"due"}, [&] { return days("due"); }) ||
           after({"scheduled for", "scheduled"}, [&] { return days("scheduled"); }) ||
           after({"for", "assigned to"}, [&] { return person(); }) ||
           after({"does"}, [&] { return person() && (sure_ = take("have") && sure_); });
  }

  bool note_condition() {
    if (take("no|without backlinks")) return add("backlinks", "backlinks is empty");
    if (take("no|without outgoing links")) return add("links", "links is empty");
    if (take("open|unfinished tasks")) return add("tasks", "open_tasks > 0");
    // These list problems, whose number is not that of the notes.
    if (!count_ && take("broken|dead links")) return problem("broken_link");
    if (!count_ && (take("contradict each other") || take("disagree with each other"))) {
      return problem("contradiction");
    }
    const auto linked = [&] {
      const std::string name(in_.typed(at_, in_.size()));
      const auto path = at_ < in_.size() ? notes().path_named(name) : std::nullopt;
      if (path) at_ = in_.size();
      return path && add("links", "links = " + query_word(*path));
    };
    return after({"were|was modified|edited|changed|updated", "modified|edited|changed|updated",
                  "did i|we edit|change|modify|update"},
                 [&] { return days("modified"); }) ||
           after({"dated"}, [&] { return days("date"); }) ||
           after({"link|linking|links to"}, linked) ||
           after({"no", "without a|an", "without", "missing a|an|the", "missing", "lack a|an"},
                 [&] { return property(true); }) ||
           after({"have|has|with|of the", "have|has|with|of"}, [&] { return property(false); });
  }

  // "no owner", "status draft": the notes must have that property, and that value.
  bool property(bool is_missing) {
    if (at_ >= in_.size() || !is_plain_gap(at_) || in_.is(at_, "tags tag title no")) return false;
    const std::string name = joined();
    const auto field = notes().property(name);
    if (!field) return false;
    const bool is_built_in =
        name != "type" && name != "date" &&
        std::ranges::contains(notes().fields(), fold(name), &queries::Field::name);
    const std::string word = query_word(is_built_in ? "property." + name : name);
    take("property");
    if (is_missing) return add(name, word + " is empty");
    take("set to");
    std::set<std::string> known;
    for (const std::uint32_t note : notes().chosen) {
      queries::Values values;
      field->read({note}, values);
      for (const std::string& value : values) known.insert(fold(unlinked(value)));
    }
    if (!is_plain_gap(at_) && !is_one_of(trim(in_.gap(at_)), ": = \"")) return false;
    for (int end = std::min(at_ + 5, in_.size()); end > at_; --end) {
      const std::string_view value = in_.typed(at_, end);
      if (!known.contains(fold(value))) continue;
      at_ = end;
      return add(name, formatted("{} = {}", word, query_word(value)));
    }
    return false;
  }

  bool group() {
    return group_.empty() && after({"grouped by", "per|by", "in|for each"}, [&] {
             const bool of_tasks = source_ == "tasks";
             if (!take(of_tasks ? "folder|tag|person|note|status|priority" : "folder|tag|type")) {
               return false;
             }
             group_ = in_.word(at_ - 1);
             group_ = group_ == "tag" ? "tags" : group_ == "person" ? "people" : group_;
             return of_tasks || source_ == "notes" || group_ == "folder";
           });
  }

  bool filler() {
    return take("in my|the|this|our vault|notes") || take("do i|we have") ||
           take("have i|we got") || take("in total") || take("right now") ||
           after({"have|has|with"}, [&] { return condition(); }) ||
           take("are|is|there|that|which|still|currently|please") ||
           after({"and"}, [&] { return condition() || filler(); });
  }

  bool place() {
    return after({"in|under the folder", "in|under folder", "in|under the|my", "in|under"}, [&] {
      for (int end = std::min(at_ + 8, in_.size()); end > at_ && place_.empty(); --end) {
        const std::string name(in_.typed(at_, end));
        // "Tasks in March" may well not mean a note of that name.
        if (days_named(name, vault_.day)) continue;
        Notes inside(notes());
        if (!inside.keep_to(name)) continue;
        const bool is_folder = fold(inside.paths[inside.chosen[0]]).starts_with(fold(name) + '/');
        if (!is_folder && source_ == "notes") continue;
        at_ = end;
        take(is_folder ? "folder" : "note");
        place_ = name;
        said_.insert("place");
        return true;
      }
      return false;
    });
  }

  const QueriedVault& vault_;
  const Tokens in_;
  std::optional<Notes> notes_;
  int at_ = 0;
  int noun_start_ = 0;
  bool sure_ = true;
  bool count_ = false;
  std::string source_;
  std::string place_;
  std::string group_;
  std::vector<std::string> conditions_;
  std::set<std::string> said_;
};

}  // namespace

std::optional<std::string> query_in_words(const QueriedVault& vault, std::string_view question,
                                          std::string_view folder) {
  constexpr std::size_t kLongest = 240;
  if (question.size() > kLongest) return std::nullopt;
  return QuestionInWords(vault, trim(question), folder).query();
}

std::string query_from(const QueriedVault& vault, std::string_view text) {
  try {
    parse_query(text);
  } catch (const QueryError&) {
    if (auto query = query_in_words(vault, text)) return *std::move(query);
  }
  return std::string(text);
}

}  // namespace ibid
