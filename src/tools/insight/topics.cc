#include "tools/insight/topics.h"

#include "base/error.h"
#include "base/text.h"
#include "insight/topics/topics.h"
#include "tools/reading/page.h"

namespace ibid {
namespace {

constexpr std::size_t kMostEntries = 200;

Outcome list_topics(ToolContext& context, const Arguments& arguments) {
  if (context.vault.settings().text(setting::kTopics) != "on") {
    fail(Fault::unavailable, "the user has switched topics off");
  }
  const auto all = context.vault.topics(context.stop);
  ResultPage page(context, arguments, kMostEntries);
  if (const std::string wanted = arguments.text("topic"); !trim(wanted).empty()) {
    const Topic& topic = all->find(wanted);
    for (const std::string& path : topic.notes) {
      if (!page.add(path)) break;
    }
    return std::move(page).finish(formatted("List the notes of the topic {}", topic.label),
                                  formatted("{}: {}, the most typical first:", topic.label,
                                            count_of(topic.notes.size(), "note")),
                                  "There are no more.");
  }
  for (const Topic& topic : all->topics) {
    if (!page.add(formatted("{} {} ({}, such as {})", topic.id, topic.label,
                            count_of(topic.notes.size(), "note"), topic.notes.front()))) {
      break;
    }
  }
  return std::move(page).finish("List the topics", count_of(all->topics.size(), "topic") + ":",
                                "There are no topics.");
}

}  // namespace

Tool list_topics_tool() {
  return {.name = "list_topics",
          .description = "List the topics that the notes fall into, or the notes of one.",
          .parameters = {{.name = "topic", .help = "An id or keyword"}, kSkip},
          .run = list_topics};
}

}  // namespace ibid
