#include <nlohmann/json.hpp>

#include "base/clock.h"
#include "base/error.h"
#include "base/text.h"
#include "document/dates/moment.h"
#include "document/dates/tokens.h"
#include "document/markdown/tasks.h"
#include "document/scanning.h"
#include "tools/tasks/people.h"
#include "tools/tasks/places.h"

namespace ibid {
namespace {

constexpr std::size_t kMostPeople = 20;
constexpr std::size_t kPeopleOffered = 200;

// The fields of the card.
struct Request {
  std::string words;
  std::string when;
  std::vector<std::string> people;
  std::string note;
  Task::Priority priority = Task::Priority::normal;
};

std::string capitalized(std::string text) {
  if (!text.empty() && is_lower(text[0])) text[0] = static_cast<char>(text[0] - 'a' + 'A');
  return text;
}

// Such as a model gives when it has worked the day out itself, or copied it from a note.
bool is_exact(std::string_view when) {
  const auto day = find_date(when);
  if (!day || !when.starts_with(date_text(day->date))) return when.empty();
  const auto time = find_time(when);
  return day->end == when.size() ||
         (time && time->start == day->end + 1 && time->end == when.size());
}

// A model may write the fields into the words, as it has seen them in notes.
void take_written_fields(Request& request) {
  Task written;
  describe_task(written, request.words);
  if (!written.due || written.scheduled || written.start || !written.recurrence.empty()) return;
  if (request.when.empty()) {
    const auto time = find_time(written.text) ? std::nullopt : find_time(request.words);
    request.when = date_text(*written.due) + (time ? ' ' + time_text(time->time) : "");
  }
  if (request.priority == Task::Priority::normal) request.priority = written.priority;
  request.words = written.text;
}

// "Pay the rent, high priority" and "low priority: oil the gate", but not "fix the high priority
// bugs" or "mark it as low priority".
void take_priority(Request& request) {
  const Tokens in(request.words);
  for (int at = 0; at + 1 < in.size() && in.size() > 2; ++at) {
    if (!in.is(at, "priority") && !in.is(at + 1, "priority")) continue;
    const int name = in.is(at, "priority") ? at + 1 : at;
    const auto priority =
        in.is(name, "top") ? Task::Priority::highest : priority_named(in.word(name));
    const bool is_first = at == 0 && in.gap(2).find_first_of(":,)") != std::string_view::npos;
    const bool is_last = at + 2 == in.size() && at > 0 &&
                         !in.is(at - 1, "a an the as to is are be not of it them this");
    if (!priority || (!is_first && !is_last) ||
        in.gap(at).find_first_of("#[/") != std::string_view::npos)
      continue;
    const int first = in.is(at - 1, "with at") ? at - 1 : at;
    std::string_view rest =
        is_first ? in.text().substr(in.end(1)) : in.text().substr(0, in.start(first));
    if (is_first) rest.remove_prefix(rest.find_first_not_of(" :,)"));
    if (is_last) rest = rest.substr(0, rest.find_last_not_of(" ,;:(-") + 1);
    if (request.priority == Task::Priority::normal) request.priority = *priority;
    request.words = std::string(rest);
    return;
  }
}

Request request_from(const Arguments& arguments, const TaskPeople& people) {
  Request request{task_words(arguments.text("text")), task_words(arguments.text("when")),
                  arguments.texts("people"), std::string(trim(arguments.text("note"))),
                  priority_named(arguments.text("priority")).value_or(Task::Priority::normal)};
  // Once the card has been shown, its fields mean what they say.
  const bool is_from_card = arguments.flag("card") && arguments.has("when");
  if (!is_from_card) {
    take_written_fields(request);
    take_priority(request);
    DatedWords parted = split_when(request.words);
    if (request.when.empty() ||
        (!parted.when.empty() && fold(parted.when).ends_with(fold(request.when)))) {
      request.words = std::move(parted.words);
      request.when = std::move(parted.when);
    }
    take_priority(request);
    if (request.note.empty()) request.note = "inbox";
    // A sentence's first word, but not "iPhone" or an address.
    const std::string_view first =
        std::string_view(request.words).substr(0, request.words.find(' '));
    if (arguments.flag("card") && std::ranges::all_of(first, is_lower))
      request.words = capitalized(request.words);
  }
  request.people.append_range(TaskPeople::take_marked(request.words));
  if (!is_from_card && (arguments.flag("card") || !is_exact(request.when))) {
    request.people.append_range(people.named_in(request.words));
  }
  request.people = people.distinct(request.people);
  const auto is_long = [](const std::string& name) { return name.size() > 100; };
  if (request.people.size() > kMostPeople || std::ranges::any_of(request.people, is_long)) {
    fail(Fault::limit, "a task names at most {} people, each in a few words", kMostPeople);
  }
  return request;
}

// Works out the task and its card. A field that cannot be used blocks the card, and stays editable.
class Proposal {
 public:
  Proposal(ToolContext& context, const Arguments& arguments)
      : context_(context),
        roster_(context.vault.index().roster(*context.vault.index().snapshot())),
        people_(*roster_, [&](std::string_view path) { return context.vault.is_closed(path); }),
        request_(request_from(arguments, people_)),
        wants_card_(arguments.flag("card")) {}

  Outcome outcome() {
    NewTask task{.priority = request_.priority};
    ReceivingNote place;
    field("text", "Task", request_.words, [&] {
      if (request_.words.empty()) fail(Fault::usage, "say what is to be done");
      return "";
    });
    field("people", "People", join(request_.people, ", "), [&] { return remark_on_people(); });
    field("when", "Due", request_.when, [&] { return read_date(task); });
    field("note", "In", request_.note, [&] {
      if (request_.note.empty()) fail(Fault::usage, "name a note");
      place = destination_named(context_, request_.note);
      return place.first_text ? place.path + ", a new note" : place.path;
    });
    if (blocked_.empty()) write(task, place);

    Outcome outcome{.summary = request_.words.empty()
                                   ? "Add a task"
                                   : formatted("Add the task “{}”",
                                               task.words.empty() ? request_.words : task.words)};
    if (!place.path.empty()) outcome.summary += formatted(" to {}", without_extension(place.path));
    if (task.when) outcome.summary += ", due " + when_text(*task.when);
    if (task.priority != Task::Priority::normal) {
      outcome.summary +=
          formatted(", {} priority", kPriorityNames.at(std::to_underlying(task.priority)));
    }
    const bool has_strangers = std::ranges::any_of(
        request_.people, [&](const auto& name) { return people_.known(name) == nullptr; });
    if (wants_card_ || has_strangers || !is_exact(request_.when)) {
      outcome.form = json_text(form());
      outcome.blocked = blocked_;
    } else if (!blocked_.empty()) {
      fail(Fault::usage, "{}", blocked_);
    }
    return outcome;
  }

 private:
  void field(const char* name, const char* label, const std::string& value,
             const std::function<std::string()>& remark) {
    Json& field = fields_.emplace_back(Json{{"name", name}, {"label", label}, {"value", value}});
    try {
      if (std::string note = remark(); !note.empty()) field["note"] = std::move(note);
    } catch (const Error& error) {
      block(field, error);
    }
  }

  void block(Json& field, const Error& error) {
    if (error.fault() == Fault::cancelled) throw;
    field["problem"] = capitalized(error.what()) + '.';
    if (blocked_.empty()) blocked_ = error.what();
  }

  std::string read_date(NewTask& task) const {
    if (request_.when.empty()) return "";
    const When when = read_when(request_.when, present_moment());
    task.when = when;
    const bool is_past =
        when.time ? moment_of(when.day, *when.time) < present_moment() : when.day < today();
    return when_text(when) + (is_past ? ", which has passed" : "");
  }

  std::string remark_on_people() const {
    std::vector<std::string> remarks;
    for (const std::string& name : request_.people) {
      if (people_.known(name) != nullptr) continue;
      const auto like = people_.like(name);
      remarks.push_back(like.empty()
                            ? name + " is new"
                            : formatted("{} is new: did you mean {}?", name, join(like, " or ")));
    }
    return join(remarks, "; ");
  }

  void write(NewTask& task, const ReceivingNote& place) {
    const TaskHabits habits(context_.vault);
    const bool as_links =
        habits.in_vault().links_people && format_of(place.path) == Format::markdown;
    task.words = people_.mentioning(request_.words, request_.people, as_links);
    try {
      add_to(context_.draft, place, [&](const Document& note) {
        return task_added(note, task, habits.in(note), today());
      });
    } catch (const Error& error) {
      block(fields_.back(), error);
    }
  }

  Json form() const {
    Json form = {{"kind", "task"}, {"fields", fields_}, {"people", Json::array()}};
    form["arguments"] = {{"text", request_.words},
                         {"when", request_.when},
                         {"people", request_.people},
                         {"note", request_.note},
                         {"card", true}};
    if (request_.priority != Task::Priority::normal) {
      form["arguments"]["priority"] = kPriorityNames.at(std::to_underlying(request_.priority));
    }
    for (const std::string& name : request_.people) {
      Json& person =
          form["people"].emplace_back(Json{{"name", name}, {"suggestions", people_.like(name)}});
      if (const Person* known = people_.known(name)) person["known"] = known->name;
    }
    form["known_people"] = people_.names(kPeopleOffered);
    const auto offer = [&](const char* value, const char* label) {
      form["places"].push_back({{"value", value}, {"label", label}});
    };
    offer("inbox", "Inbox");
    offer("daily", "Today’s daily note");
    if (!context_.screen.open_note.empty()) offer("open", "The open note");
    return form;
  }

  ToolContext& context_;
  std::shared_ptr<const Roster> roster_;
  TaskPeople people_;
  Request request_;
  bool wants_card_;
  Json fields_ = Json::array();
  std::string blocked_;
};

}  // namespace

Tool add_task_tool() {
  using enum Parameter::Type;
  return {.name = "add_task",
          .description = "Add a task or reminder.",
          .effect = Effect::write,
          .parameters = {{"text", "What is to be done", true},
                         {"when", "The user's own words, such as: friday 9am"},
                         {"people", "", false, texts},
                         {"note", "inbox (default), daily, open, or a path"},
                         {"priority", "", false, text, kPriorityChoices},
                         {"card", "Let the user edit it first", false, flag}},
          .run = [](ToolContext& context,
                    const Arguments& arguments) { return Proposal(context, arguments).outcome(); },
          .everyday = true};
}

}  // namespace ibid
