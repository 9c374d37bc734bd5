#include "cli/topic_command.h"

#include <nlohmann/json.hpp>

#include "app/insight/topics.h"
#include "base/text.h"
#include "cli/interrupt.h"
#include "cli/terminal.h"

namespace ibid::cli {
namespace {

constexpr std::size_t kNotesShown = 3;

void print_topic(const Json& topic) {
  const std::size_t count = topic["count"];
  write(stdout, topic["label"].get<std::string>(), Style::bold);
  print(formatted("  {}, id {}", count_of(count, "note"), topic["id"].get<std::string>()),
        Style::dim);
  if (topic.contains("summary")) print(topic["summary"].get<std::string>());
  for (const Json& note : topic["notes"]) print("  " + note["path"].get<std::string>());
}

}  // namespace

int topics(const Call& call) {
  App app(call.home);
  OpenVault vault(app, app.vault_root(call.vault));
  if (!wants_topics(vault)) {
    fail(Fault::unavailable, "topics are switched off; `ibid config set topics on` starts them");
  }
  const Interrupt interrupt;
  const Monitor monitor = progress_monitor(interrupt.token());
  vault.freshen(monitor);
  const auto all = topics_of(vault, monitor);
  const auto show = call.json ? print_json : print_topic;
  if (!call.text.empty()) {
    show(topic_json(vault, all->find(call.text), SIZE_MAX));
    return 0;
  }
  const Json json = topics_json(vault, *all, call.json ? SIZE_MAX : kNotesShown);
  for (const Json& topic : json["topics"]) show(topic);
  if (call.json) return 0;
  if (all->topics.empty()) {
    tell("No topics yet: no two notes link to each other or are alike.");
    return 0;
  }
  tell(formatted(
      "{}, from links and {}{}. `ibid topics ID` lists all the notes of one.",
      count_of(all->topics.size(), "topic"), all->by_meaning ? "meaning" : "shared words",
      all->loose.empty() ? "" : formatted("; {} in none", count_of(all->loose.size(), "note"))));
  return 0;
}

}  // namespace ibid::cli
