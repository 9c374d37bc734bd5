#include <editline/readline.h>

#include <algorithm>
#include <clocale>
#include <cstdlib>
#include <deque>
#include <iostream>
#include <nlohmann/json.hpp>

#include "app/changes/undo.h"
#include "app/checkup.h"
#include "app/turns/past_tasks.h"
#include "base/error.h"
#include "base/text.h"
#include "cli/asker.h"
#include "cli/model_commands.h"
#include "cli/terminal.h"
#include "document/scanning.h"

namespace ibid::cli {
namespace {

constexpr std::string_view kGreeting =
    "Ask a question. /mode change lets the model change notes, /deeper searches wider, /new starts "
    "afresh, /help lists the rest. Ctrl-C stops an answer, /quit or Ctrl-D leaves.";

// Commands that the turn itself answers, and that need no words after them.
constexpr std::string_view kMessages = "/brief /changes /summarise /summarize";
constexpr std::string_view kHelp = R"(/mode [notes|read|change]  no tools, those that read, or all
/create /edit /tag /rename /tasks WORDS  one request in Change mode
/todo WORDS     add a task, with no model
/brief [DAY]    appointments, due tasks and people
/changes [PERIOD]  which notes changed, and how
/web WORDS      search the web, after showing the query
/summarise [--digest] [NAME]  a note or a folder; for a folder, the cost comes first
/review         show a task's changes together before any is made; again to turn off
/undo [task]    take back the last change, or its whole task
/continue       go on with a task that was paused or stopped
/grants [reset] what you have allowed in this conversation
/model [WORDS]  list models, or choose one; a remote one holds for this conversation
/context        how the last question used the model's context
/compare A,B WORDS  ask several models; /pick N goes on with one
/attach [FILE]  send a file or an image with each question; alone, stop that
/check          test again whether the model can call tools
/deeper         ask again with a wider search
/help TOPIC     show a section of the docs, to ask about it
/new  /quit
While a task runs, a line steers it, and /next WORDS queues another.
/queue [run|clear]  a queue that has paused)";

std::optional<std::string> next_line(const std::string& prompt) {
  if (!is_terminal(stdin) || !is_terminal(stdout)) {
    std::string line;
    return std::getline(std::cin, line) ? std::optional(line) : std::nullopt;
  }
  print("");
  const std::unique_ptr<char, void (*)(void*)> line(readline(prompt.c_str()), std::free);
  if (!line) return std::nullopt;
  if (*line != '\0') add_history(line.get());
  return line.get();
}

// "all edits", some tools, or nothing.
std::string granted(const Grants& grants) {
  const Json json = grants.json();
  auto allowed = json["tools"].get<std::vector<std::string>>();
  if (json["all_edits"]) allowed.insert(allowed.begin(), "all edits");
  return join(allowed, ", ");
}

bool made_changes(const TurnRecord::Call& call) {
  return parse_json(call.json, "a saved turn").contains("changes");
}

class Chat {
 public:
  explicit Chat(Asker& asker) : asker_(asker) {}

  int run() {
    int status = 0;
    while (const auto line = next()) {
      const std::string_view text = trim(*line);
      if (text == "/quit" || text == "/exit") break;
      try {
        if (!text.empty()) take(text);
      } catch (const Error& error) {
        tell(error.what(), error.fault() == Fault::cancelled ? Style::dim : Style::bad);
        status = is_terminal(stdin) ? 0 : 1;
        pause_queue();
      }
    }
    return status;
  }

 private:
  std::optional<std::string> next() {
    if (paused_ || queue_.empty()) return leaves_ ? std::nullopt : next_line(prompt());
    std::string line = std::move(queue_.front());
    queue_.pop_front();
    tell(formatted("\n{}{}", prompt(), line), Style::bold);
    return line;
  }

  std::string prompt() {
    const std::string allowed = granted(asker_.grants());
    return formatted("{}{}{}> ", allowed.empty() ? "" : formatted("[{} allowed] ", allowed),
                     asker_.mode() == Mode::change ? "change" : "",
                     asker_.reviews() ? " review" : "");
  }

  void pause_queue() {
    if (queue_.empty() || std::exchange(paused_, true)) return;
    tell(formatted("The queue is paused, with {}: /queue run, or /queue clear.",
                   count_of(queue_.size(), "question")));
  }

  void ask(std::string_view question, const std::string& dug_from = {}) {
    const auto on_line = [&](const std::optional<std::string>& line, Steering& steering) {
      if (!line || *line == "/quit") {
        leaves_ = true;
      } else if (*line == "/grants reset") {
        asker_.grants().reset();
      } else if (line->starts_with('/') || !steering.add(*line)) {
        queue_.push_back(line->starts_with("/next ") ? line->substr(line->find(' ') + 1) : *line);
        tell("Queued.");
      } else {
        tell("Noted for the running task.");
      }
    };
    if (queue_.empty()) paused_ = false;
    if (asker_.ask_and_save(question, on_line, dug_from)) return;
    tell("/continue goes on with it.");
    pause_queue();
  }

  void take(std::string_view text) {
    const std::string_view name = text.substr(0, text.find(' '));
    const std::string_view rest = trim(text.substr(name.size()));
    if (name == "/mode") return set_mode(rest);
    if (name == "/model") return pick_model(rest);
    if (text == "/context") return print_context(last_turn());
    if (name == "/compare") return ask(asker_.extras().compare(rest));
    if (name == "/pick") return asker_.pick(rest);
    if (name == "/attach") return asker_.extras().attach(rest);
    if (name == "/undo") return undo(rest);
    if (name == "/queue") return show_queue(rest);
    if (name == "/grants") return show_grants(rest);
    if (name == "/next" && !rest.empty()) return ask(rest);
    if (text == "/continue" || text == "/deeper") return go_on(text == "/deeper");
    if (text == "/new") {
      queue_.clear();
      const auto before = asker_.choice();
      asker_.start_afresh();
      if (const auto now = asker_.choice(); now != before) {
        tell(now ? formatted("{} answers again.", now->text()) : "Answers are quotes again.");
      }
    } else if (text == "/review") {
      asker_.set_review(!asker_.reviews());
      tell(asker_.reviews() ? "A task's changes are shown together."
                            : "Each change is shown alone.");
    } else if (text == "/check") {
      tell(asker_.check_tools() ? "The model can call tools." : "The model cannot call tools.");
    } else if (rest.empty() && text.rfind('/') == 0 && !is_one_of(text, kMessages)) {
      tell(kHelp);
    } else {
      ask(text);
    }
  }

  void set_mode(std::string_view name) {
    if (!name.empty()) asker_.set_mode(mode_from(name));
    tell(formatted("Mode: {}.", name_of(asker_.mode())));
    if (is_terminal(stdin)) asker_.warm();
  }

  void pick_model(std::string_view words) {
    const auto model = pick_or_list(asker_.vault().app(), words, asker_.choice());
    if (!model) return;
    asker_.hold(model->choice, model->local);
    if (is_terminal(stdin)) asker_.warm();
  }

  TurnRecord last_turn() {
    std::vector<TurnRecord> turns = asker_.turns();
    if (turns.empty()) fail(Fault::usage, "ask a question first");
    return std::move(turns.back());
  }

  void undo(std::string_view what) {
    if (!what.empty() && what != "task") fail(Fault::usage, "say /undo, or /undo task");
    for (const Change& change : undo_changes(asker_.vault(), {.whole_task = what == "task"})) {
      print("Undid: " + describe(change));
    }
  }

  void show_queue(std::string_view what) {
    if (what == "clear") queue_.clear();
    if (what == "run") paused_ = false;
    if (queue_.empty()) tell("Nothing is queued.");
    for (const std::string& line : queue_) tell("Queued: " + line);
  }

  void show_grants(std::string_view what) {
    if (what == "reset") asker_.grants().reset();
    const std::string allowed = granted(asker_.grants());
    tell(allowed.empty() ? "Every change asks first." : formatted("Allowed: {}.", allowed));
  }

  void go_on(bool deeper) {
    std::vector<TurnRecord> turns = asker_.turns();
    if (turns.empty()) fail(Fault::usage, "ask a question first");
    if (deeper && std::ranges::any_of(turns.back().calls, made_changes)) {
      fail(Fault::usage, "that request changed notes, and would change them again");
    }
    if (deeper) return ask(turns.back().question, turns.back().id);
    std::erase_if(turns, came_to_nothing);
    if (turns.empty() || !was_interrupted(turns.back())) fail(Fault::usage, "no task is paused");
    ask("Continue");
  }

  Asker& asker_;
  // While a turn runs, only its listener touches these.
  std::deque<std::string> queue_;
  bool paused_ = false;
  bool leaves_ = false;
};

}  // namespace

int ask(const Call& call) {
  if (trim(call.text).empty()) fail(Fault::usage, "say what to ask: ibid ask QUESTION");
  Asker asker(call);
  asker.ask_once(call.text);
  if (!call.json && is_terminal(stderr) && !asker.choice()) tell("\n" + model_offer());
  return 0;
}

int chat(const Call& call) {
  std::setlocale(LC_CTYPE, "");  // So that the line editor takes any script.
  Asker asker(call);
  if (is_terminal(stdin)) asker.warm();
  Index& index = asker.vault().index();
  index.watch();
  index.refresh(progress_monitor());
  const auto model = asker.choice();
  tell(formatted("{}: {}, {}", asker.vault().root().native(),
                 count_of(index.snapshot()->totals().notes, "note"),
                 model ? "answered by " + model->text() : "answered with quotes"),
       Style::bold);
  if (!model && is_terminal(stderr)) tell(model_offer());
  tell(kGreeting);
  return Chat(asker).run();
}

}  // namespace ibid::cli
