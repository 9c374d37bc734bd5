#include "vault/history.h"

#include <gmock/gmock.h>

#include <fstream>
#include <random>

#include "base/sqlite.h"
#include "base/text.h"
#include "vault/checkpoint.h"
#include "vault/merge.h"
#include "vault/trash.h"
#include "vault/trash_can.h"
#include "vault/vault_testing.h"

namespace ibid {
namespace {

using testing::error_of;
using testing::Files;
using ::testing::HasSubstr;
using testing::ScratchVault;

const Files kNotes = {{"a.md", "one\ntwo\nthree\n"}, {"b.md", "four\n"}, {"c.png", {"\0\1", 2}}};

std::string refusal(ScratchVault& vault, const UndoTarget& target = {}) {
  const Files before = vault.files();
  const auto error = error_of([&] { vault.undo(target); });
  EXPECT_EQ(vault.files(), before);
  return error ? error->what() : "";
}

TEST(Merge, KeepsBothSidesOrRefuses) {
  struct Case {
    const char* base;
    const char* ours;
    const char* theirs;
    std::optional<std::string> result;
  };
  const std::vector<Case> cases = {
      {"a\nb\nc\n", "A\nb\nc\n", "a\nB\nc\n", "A\nB\nc\n"},
      {"a\r\nb\r\n", "a\r\n", "a\r\nb\r\nc\r\n", "a\r\nc\r\n"},
      {"a\nb", "a", "a\nb\nc", "a\nc"},
      {"a\n\nb\n", "a\n", "a\n\nb\n\nc\n", "a\n\nc\n"},
      {"a\n\nb\n", "a\n", "a\n\nc\n\nb\n", "a\n\nc\n"},
      {"- [x] call Ann at six\n", "- [ ] call Ann at six\n", "- [x] call Ann at ten\n",
       "- [ ] call Ann at ten\n"},
      {"<p>Red</p><p>and</p><p>blue</p>", "<p>Tan</p><p>and</p><p>blue</p>",
       "<p>Red</p><p>and</p><p>pink</p>", "<p>Tan</p><p>and</p><p>pink</p>"},
      {"今天天气很好我们去公园\n", "明天天气很好我们去公园\n", "今天天气很好我们去学校\n",
       "明天天气很好我们去学校\n"},
      {"a\nb\nc\n", "A\nb\nc\n", "A\nb\nC\n", "A\nb\nC\n"},
      {"a\nb\n", "a\n", "a\nb too\n"},
      {"a\nb\n", "a\n", "a\nsee b\n"},
      {"a\n", "a\nb\n", "a\nc\n"},
      {"a\nb\nc\n", "c\n", "a\nnew\nb\nc\n"},
      {"it is due on 2024-01-05\n", "it is due on 2024-02-05\n", "it is due on 2024-01-31\n"},
      // Which of two equal lines is left, and which of two like ones was edited?
      {"A\nx y\nx y\nB\n", "A\nx y\nx z\nB\n", "A\nx y\nB\n"},
      {"- [x] call Ann\n- [x] call Bob\n", "- [ ] call Ann\n- [x] call Bob\n",
       "- [x] call Bob now\n"},
  };
  for (const auto& [base, ours, theirs, result] : cases) {
    EXPECT_EQ(merged(base, ours, theirs), result) << theirs;
    EXPECT_EQ(merged(base, theirs, ours), result) << theirs;
  }
}

TEST(Merge, SplicesGiveTheVeryBytes) {
  std::mt19937 random(1);
  const auto text = [&] {
    constexpr std::array kPieces = {"a",    "bb", " ", " ",  "\n",  "\n",
                                    "\r\n", "\r", "<", "天", "\xFF"};
    std::string made;
    for (auto left = random() % 30; left > 0; --left) made += kPieces[random() % kPieces.size()];
    return made;
  };
  for (int round = 0; round < 2000; ++round) {
    const std::string head = text();
    const std::string tail = text();
    const std::string before = join({head, text(), tail}, "");
    const std::string after = join({head, text(), tail}, "");
    ASSERT_EQ(spliced(before, splices_between(before, after)), after);
    ASSERT_NO_THROW(merged(before, after, text() + tail));
  }
}

TEST(Merge, JoinsAnyEditsOfDifferentLines) {
  std::mt19937 random(2);
  for (int round = 0; round < 2000; ++round) {
    std::array<std::string, 4> texts;  // Bit 1 has our edits, and bit 2 theirs.
    for (int line = 0; line < 12; ++line) {
      const std::string old = formatted("- first{0} middle{0} last{0}\n", line);
      const std::string edited =
          std::array{std::string(), formatted("other{}\n", line),
                     formatted("- first{0} middle{0} new\n", line)}[random() % 3];
      const std::size_t side = random() % 6;
      for (std::size_t i = 0; i < 4; ++i) texts[i] += side < 3 && (i & side) != 0 ? edited : old;
    }
    ASSERT_EQ(merged(texts[0], texts[1], texts[2]), texts[3]) << texts[1] << '\n' << texts[2];
  }
}

TEST(Undo, GoesBackThroughTheAssistantsChangesAndLeavesTheUsers) {
  ScratchVault vault(kNotes);
  vault.change({vault.edit("a.md", "one", "1")});
  vault.change({vault.edit("b.md", "four", "4")});
  apply_change({vault.place, kUser, "edit", {vault.edit("a.md", "two", "2")}}, vault.disk);
  apply_change({vault.place, kUser, "move", {MoveFile{"a.md", "z.md"}}}, vault.disk);
  EXPECT_THAT(vault.undo()[0].paths, ::testing::ElementsAre("b.md"));
  vault.undo();
  EXPECT_EQ(vault.files()["z.md"], "one\n2\nthree\n");
  EXPECT_THAT(refusal(vault), HasSubstr("no change"));
}

TEST(Undo, OfATaskNamesEveryOverlapAndThenChangesNothing) {
  ScratchVault vault(kNotes);
  vault.change({vault.edit("a.md", "one", "1"), CreateFile{"new.md", "made"}}, "t");
  vault.change({MoveFile{"b.md", "x/b.md"}}, "t");
  vault.change({TrashFile{"c.png"}}, "t");
  const Files made = vault.files();
  vault.notes.write("a.md", "uno\ntwo\nthree\n");
  vault.notes.write("new.md", "made, and mine");
  vault.notes.write("x/b.md", "four\nmine\n");
  vault.notes.write("C.png", "mine");
  EXPECT_EQ(refusal(vault, {.task = "t"}),
            "nothing was undone: C.png already exists; new.md has been edited since; a.md has been "
            "edited in the same place since");
  for (const char* path : {"a.md", "new.md"}) vault.notes.write(path, made.at(path));
  std::filesystem::remove(vault.notes.path() / "C.png");
  EXPECT_EQ(vault.undo({.whole_task = true}).size(), 3);
  Files expected = kNotes;
  expected["b.md"] += "mine\n";
  EXPECT_EQ(vault.files(), expected);
  EXPECT_THAT(refusal(vault, {.task = "t"}), HasSubstr("already been undone"));
}

TEST(Undo, LeavesAnotherNoteThatHasTakenTheNameOfADeletedOne) {
  ScratchVault vault(kNotes);
  const auto moved = vault.change({MoveFile{"a.md", "z.md"}});
  vault.change({TrashFile{"z.md"}});
  vault.notes.write("z.md", "mine");
  EXPECT_THAT(refusal(vault, {moved}), HasSubstr("deleted since"));
}

TEST(Undo, SwapsNamesBack) {
  ScratchVault vault(kNotes);
  for (const auto& [from, to] : {std::pair{"a.md", "t.md"}, {"b.md", "a.md"}, {"t.md", "b.md"}}) {
    vault.change({MoveFile{from, to}}, "t");
  }
  vault.undo({.task = "t"});
  EXPECT_EQ(vault.files(), kNotes);
}

TEST(Undo, DoesNotFollowALinkOutOfTheVault) {
  ScratchVault vault({{"x/a.md", "one"}});
  const testing::Scratch outside;
  vault.change({TrashFile{"x/a.md"}, RemoveFolder{"x"}});
  std::filesystem::create_directory_symlink(outside.path(), vault.notes.path() / "x");
  EXPECT_THAT(refusal(vault), HasSubstr("symbolic link"));
  EXPECT_TRUE(is_empty(outside.path()));
}

TEST(Undo, TakesTheArrangementAsASetOfLines) {
  ScratchVault vault({});
  const auto arrange = [&](std::string text) {
    const std::string now = read_arrangement(vault.place);
    return vault.change(
        {EditFile{std::string(kArrangementPath), content_hash(now), {{0, now.size(), text}}}});
  };
  arrange("pin a\n");
  const auto change = arrange("pin b\n");
  arrange("pin b\npin c\n");
  vault.undo({change});
  EXPECT_EQ(read_arrangement(vault.place), "pin a\npin c\n");
}

TEST(Trash, FollowsTheSpecification) {
  const std::string longest = std::string(245, 'n') + ".md";
  ScratchVault vault({{"x/50% é.md", "one"}, {"y/50% é.md", "two"}, {longest, "three"}});
  vault.change({TrashFile{"x/50% é.md"}, TrashFile{"y/50% é.md"}, TrashFile{longest}});
  Files trash = testing::files_in(vault.place.trash);
  EXPECT_EQ(trash.size(), 8);
  EXPECT_EQ(trash["files/50% é.md"], "one");
  EXPECT_THAT(trash["info/50% é.md.trashinfo"],
              ::testing::MatchesRegex("\\[Trash Info]\nPath=/.*/x/50%25%20%C3%A9.md\n"
                                      "DeletionDate=20..-..-..T..:..:..\n"));
  vault.undo();
  EXPECT_EQ(testing::files_in(vault.place.trash), (Files{{"files", "/"}, {"info", "/"}}));
  for (const char* own : {"/mnt/.Trash-7/files/a.md", "/mnt/.Trash/7/files/a.md"}) {
    EXPECT_THAT(trash_label_text(own, "/mnt/notes/a.md"), HasSubstr("\nPath=notes/a.md\n"));
  }
}

TEST(Trash, ThatCannotBeUsedCostsNothing) {
  ScratchVault vault(kNotes);
  vault.data.write("Trash", "a file");
  EXPECT_TRUE(error_of([&] { vault.change({vault.edit("b.md", "", "!"), TrashFile{"a.md"}}); }));
  EXPECT_EQ(vault.files(), kNotes);
}

TEST(Trash, OnceEmptiedStillGivesBackText) {
  ScratchVault vault(kNotes);
  const auto text = vault.change({TrashFile{"a.md"}});
  vault.change({TrashFile{"b.md"}});
  vault.change({TrashFile{"c.png"}});
  EXPECT_EQ(trashed_files(vault.place).size(), 3);
  remove_all(vault.place.trash);
  EXPECT_THAT(refusal(vault), HasSubstr("c.png is no longer in the trash"));
  vault.undo({text});
  ASSERT_EQ(trashed_files(vault.place).size(), 1);
  vault.change({RestoreFile{trashed_files(vault.place)[0].path}});
  EXPECT_EQ(vault.files(), (Files{*kNotes.find("a.md"), *kNotes.find("b.md")}));
  EXPECT_TRUE(trashed_files(vault.place).empty());
}

TEST(Journal, DropsATaskWholeAndNotWhileItMayGoOn) {
  ScratchVault vault(kNotes);
  for (const char* task : {"old", "new", "old", "new"})
    vault.change({vault.edit("a.md", "", "x")}, task);
  Database journal(vault.data.path() / "journal.db");
  journal.execute("UPDATE changes SET bytes = 20000000");
  vault.change({vault.edit("a.md", "", "x")}, "new");
  EXPECT_EQ(list_changes(vault.place, "old").size(), 2);
  journal.execute("UPDATE changes SET bytes = 20000000, time = time - 7200");
  vault.change({vault.edit("a.md", "", "x")}, "new");
  EXPECT_EQ(list_changes(vault.place, "old").size(), 0);
  EXPECT_EQ(list_changes(vault.place, "new").size(), 4);
}

TEST(Journal, ForgetsEveryByteOfANoteUnderEachName) {
  ScratchVault vault(kNotes);
  vault.change({vault.edit("a.md", "one", "1")});
  const Database reader(vault.data.path() / "journal.db");  // It keeps the log from going.
  const std::string long_text = std::string(20'000, '.') + "hunter2";
  const auto made = apply_change(
      {vault.place, "mcp", "test", {CreateFile{"secret-1.md", long_text}}, "", "Create secret-1"},
      vault.disk);
  vault.change({MoveFile{"secret-1.md", "secret-2.md"}});
  vault.change({TrashFile{"secret-2.md"}, TrashFile{"b.md"}});
  const Forgotten forgotten = forget_in_journal(vault.place, "secret-2.md");
  EXPECT_EQ(forgotten.changes, 3);
  EXPECT_THAT(forgotten.in_trash, ::testing::ElementsAre(vault.place.trash / "files/secret-2.md"));
  for (const auto& [path, bytes] : testing::files_in(vault.data.path())) {
    if (!path.starts_with("journal")) continue;
    EXPECT_FALSE(bytes.contains("hunter2") || bytes.contains("secret")) << path;
  }
  EXPECT_THAT(refusal(vault, {made}), HasSubstr("purged"));
  vault.undo();
  vault.change({RestoreFile{"b.md"}});
  EXPECT_EQ(vault.files(), kNotes);
}

// As another program would, in place and within one tick of the file system's clock.
void meddle(const Path& root, std::mt19937& random) {
  const auto any_path = [&] {
    constexpr std::array kFolders = {"", "x/", "x/y/", "z/"};
    constexpr std::array kNames = {"a.md", "b.md", "c.png"};
    const Path folder = root / kFolders.at(random() % kFolders.size());
    create_directories(folder);
    return folder / kNames.at(random() % kNames.size());
  };
  const Path path = any_path();
  std::error_code absent;
  switch (random() % 6) {
    case 0:
      remove(path, absent);
      break;
    case 1:
      remove_all(root / (random() % 2 == 0 ? "x" : "z"));
      break;
    case 2:
      rename(path, any_path(), absent);
      break;
    default:
      std::ofstream(path) << std::string(random() % 2, static_cast<char>(random() % 3));
  }
}

TEST(Checkpoint, UndoesWhateverAnotherProgramDid) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    std::mt19937 random(seed);
    ScratchVault vault(kNotes);
    std::vector<Files> states;
    for (int turn = 0; turn < 3; ++turn) {
      const Files before = vault.files();
      Checkpoint checkpoint(vault.place, std::to_string(turn), "It", {});
      for (int i = 0; i < 8; ++i) meddle(vault.place.root, random);
      // Otherwise it is abandoned.
      if (random() % 2 == 0) EXPECT_THAT(checkpoint.finish().beyond_undo, ::testing::IsEmpty());
      if (vault.files() != before) states.push_back(before);
    }
    for (; !states.empty(); states.pop_back()) {
      ASSERT_NO_THROW(vault.undo()) << seed;
      ASSERT_EQ(vault.files(), states.back()) << seed;
    }
  }
}

TEST(Checkpoint, KeepsNothingOfAPurgedNote) {
  ScratchVault vault(Files{{"a.md", "zyzzyva\n"}});
  Checkpoint(vault.place, "task", "It", {}).finish();
  forget_in_journal(vault.place, "a.md");
  for (const auto& [path, bytes] : testing::files_in(vault.place.data)) {
    EXPECT_FALSE(bytes.contains("zyzzyva")) << path;
  }
}

}  // namespace
}  // namespace ibid
