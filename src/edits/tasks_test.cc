#include "edits/tasks.h"

#include <gtest/gtest.h>

#include <random>

#include "base/error.h"
#include "base/text.h"
#include "edits/text_edits.h"

namespace ibid {
namespace {

using namespace std::chrono;
using State = Task::State;

constexpr Date kToday = 2027y / 1 / 6;

When friday() { return {2027y / 1 / 8, 18h}; }

TaskStyle style_of(const Document& note) {
  TaskCensus census;
  census.count(note);
  return census.applied_to({});
}

std::string with_task(const char* path, const std::string& text) {
  const Document note = read_document(path, text, {});
  const Splice splice = task_added(note, {"Call", friday()}, style_of(note), kToday);
  return spliced(text, {&splice, 1});
}

std::string changed(const std::string& text, const TaskChange& change, const char* path = "a.md") {
  const Document note = read_document(path, text, {});
  const Splice splice = task_changed(note, 0, change, style_of(note), kToday).splice;
  return spliced(text, {&splice, 1});
}

TEST(Tasks, ANewOneIsWrittenLikeTheOthers) {
  const std::pair<std::string, std::string> cases[] = {
      {"", "- [ ] Call ⏰ 18:00 📅 2027-01-08\n"},
      {"* [ ] A [due:: 2026-01-01]\r\n", "* [ ] Call [due:: 2027-01-08T18:00]\r\n"},
      {"- [ ] A @@2026-01-01", "\n- [ ] Call @@2027-01-08 18:00\n"},
      {"- LATER A\n", "- LATER Call\n  SCHEDULED: <2027-01-08 Fri 18:00>\n"},
      {"- TODO A\n  DEADLINE: <2026-01-01 Thu>\n",
       "- TODO Call\n  DEADLINE: <2027-01-08 Fri 18:00>\n"},
      {"```\nopen", "\n```\n\n- [ ] Call ⏰ 18:00 📅 2027-01-08\n"}};
  for (const auto& [before, added] : cases) EXPECT_EQ(with_task("a.md", before), before + added);
  EXPECT_EQ(with_task("a.md", "## Tasks\n- [ ] \n\n## Log\n"),
            "## Tasks\n- [ ] Call ⏰ 18:00 📅 2027-01-08\n\n## Log\n");
  EXPECT_EQ(with_task("a.md", "# Home\n- [ ] A\n\n## Done\n"),
            "# Home\n- [ ] A\n- [ ] Call ⏰ 18:00 📅 2027-01-08\n\n## Done\n");
  EXPECT_EQ(with_task("a.org", "* A\n"), "* A\n* TODO Call\n  SCHEDULED: <2027-01-08 Fri 18:00>\n");
  EXPECT_EQ(
      with_task("a.html", "<ul>\n<li><input type=checkbox> A @@2026-01-01</li>\n</ul>\n<p>End"),
      "<ul>\n<li><input type=checkbox> A @@2026-01-01</li>\n"
      "<li><input type=\"checkbox\"> Call @@2027-01-08 18:00</li>\n</ul>\n<p>End");
  EXPECT_THROW(with_task("a.txt", "text"), Error);
}

TEST(Tasks, OnlyTheFieldChanges) {
  EXPECT_EQ(changed("- [ ] A #t 📅 2026-01-01 ^id\n",
                    {.when = friday(), .priority = Task::Priority::high}),
            "- [ ] A #t ⏰ 18:00 ⏫ 📅 2027-01-08 ^id\n");
  EXPECT_EQ(changed("- [ ] A ⏰ 09:00 📅 2026-01-01 #t", {.undated = true, .words = "B"}),
            "- [ ] B #t");
  EXPECT_EQ(changed("> - [x] A ✅ 2026-01-01\r\n", {.state = State::open}), "> - [ ] A\r\n");
  EXPECT_EQ(changed("- [ ] A (due:: 2026-01-01T09:00)\n", {.when = When{kToday}}),
            "- [ ] A (due:: 2027-01-06T09:00)\n");
  EXPECT_EQ(changed("- TODO [#A] A\n  SCHEDULED: <2026-01-01 Thu .+1w>\n",
                    {.when = friday(), .words = "B"}),
            "- TODO [#A] B\n  SCHEDULED: <2027-01-08 Fri 18:00 .+1w>\n");
  EXPECT_EQ(changed("<li><input title='not checked' type=checkbox /> A", {.state = State::done},
                    "a.html"),
            "<li><input title='not checked' type=checkbox checked /> A");
  EXPECT_EQ(changed("* TODO A :x:\n", {.state = State::done, .words = "B"}, "a.org"),
            "* DONE B :x:\n");
}

TEST(Tasks, ARepeatingOneComesAgain) {
  EXPECT_EQ(
      changed("- [ ] A 🔁 every month ⏳ 2026-12-29 📅 2026-12-31 ^id\r\n", {.state = State::done}),
      "- [ ] A 🔁 every month ⏳ 2027-01-29 📅 2027-01-31\r\n"
      "- [x] A 🔁 every month ⏳ 2026-12-29 📅 2026-12-31 ✅ 2027-01-06 ^id\r\n");
  EXPECT_EQ(changed("- DOING A\n  SCHEDULED: <2027-01-01 Fri 09:00 .+2d>", {.state = State::done}),
            "- TODO A\n  SCHEDULED: <2027-01-08 Fri 09:00 .+2d>");
  EXPECT_THROW(changed("- [ ] A 🔁 every blue moon 📅 2027-01-01", {.state = State::done}), Error);
}

TEST(Tasks, WhatIsWrittenReadsBackAndTouchesNothingElse) {
  const std::pair<const char*, const char*> notes[] = {
      {"a.md", "\uFEFF---\na: 1 # c\n---\r\n## Tasks\r\n- [x] Old\r\n\r\n## End\r\nText"},
      {"a.md", "Text\n\n1. [ ] Old 📅 2026-01-01\n   - child\n"},
      {"a.html", "<body><ul>\n<li><input type=checkbox checked> Old</li>\n</ul></body>"},
      {"a.html", "<body><p>é</p></body>"},
      {"a.org", "* DONE Old\n"}};
  const std::array words = {"Call Zoë", "a < b & c", "Pay 5 €", "买牛奶"};
  std::mt19937 random(3);
  const auto some_when = [&] {
    return When{sys_days(kToday) + days(random() % 400),
                random() % 3 == 0 ? std::nullopt : std::optional(minutes(random() % 1440))};
  };
  const auto some_priority = [&] {
    return std::array{Task::Priority::low, Task::Priority::normal, Task::Priority::high}.at(
        random() % 3);
  };
  for (int round = 0; round < 600; ++round) {
    const auto [path, text] = notes[random() % std::size(notes)];
    const TaskStyle style{.notation = static_cast<TaskNotation>(random() % 4),
                          .stamps_done = random() % 2 == 0,
                          .plugin = random() % 2 == 0};
    NewTask wanted{words.at(random() % words.size()), some_when(), some_priority()};
    const Document before = read_document(path, text, {});
    const Splice added = task_added(before, wanted, style, kToday);
    ASSERT_EQ(added.start, added.end);
    Document note = reread(before, {&added, 1});
    State state = State::open;
    for (int step = 0; step < 6; ++step) {
      SCOPED_TRACE(note.text);
      ASSERT_EQ(note.tasks.size(), before.tasks.size() + 1);
      const Task& task = note.tasks.back();
      ASSERT_TRUE(before.format == Format::org ? task.text.contains(wanted.words)
                                               : task.text == wanted.words)
          << task.text;
      ASSERT_EQ(when_of(note, task), wanted.when);
      ASSERT_EQ(task.priority, wanted.priority);
      ASSERT_EQ(task.state, state);
      ASSERT_TRUE(note.text.starts_with(before.text.substr(0, added.start)));
      ASSERT_TRUE(note.text.ends_with(before.text.substr(added.start)));

      TaskChange change;
      const auto kind = random() % 5;
      if (kind == 0) change.words = wanted.words = words.at(random() % words.size());
      if (kind == 1) change.priority = wanted.priority = some_priority();
      if (kind == 2)
        change.state = state =
            before.format == Format::org ? State::done : static_cast<State>(random() % 4);
      if (kind == 3) change.undated = true, wanted.when.reset();
      if (kind == 4) {
        const When when = some_when();
        change.when = when;
        wanted.when = When{when.day, when.time || !wanted.when ? when.time : wanted.when->time};
      }
      const Splice splice = task_changed(note, note.tasks.size() - 1, change, style, kToday).splice;
      note = reread(note, {&splice, 1});
    }
  }
}

}  // namespace
}  // namespace ibid
