#include "vault/change_set.h"

#include <gmock/gmock.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <iostream>
#include <random>
#include <thread>

#include "base/hash.h"
#include "base/sqlite.h"
#include "base/testing.h"
#include "vault/diff.h"
#include "vault/vault_testing.h"

namespace ibid {
namespace {

using testing::error_of;
using testing::Files;
using ::testing::HasSubstr;

std::string random_text(std::mt19937& random, const std::vector<std::string>& pieces, int most) {
  std::string text;
  for (auto left = random() % most; left > 0; --left) text += pieces[random() % pieces.size()];
  return text;
}

// Asks before each write whether the disk is full.
class EventfulDisk : public Disk {
 public:
  explicit EventfulDisk(std::function<bool(int number)> fails) : fails_(std::move(fails)) {}

  int attempt(const std::function<int()>& write) override {
    if (!fails_(writes++)) return write();
    errno = ENOSPC;
    return -1;
  }

  int writes = 0;

 private:
  std::function<bool(int)> fails_;
};

struct Vault : testing::ScratchVault {
  Vault() : ScratchVault({{"a.md", "one two three"}, {"b.md", "four"}}) {}

  ChangeSet three_files() const {
    return {place,
            "user",
            "test",
            {EditFile{"a.md", content_hash("one two three"), {{0, 3, "1"}, {8, 13, "three!"}}},
             CreateFile{"x/y/c.md", "new"}, EditFile{"b.md", content_hash("four"), {{4, 4, "!"}}}}};
  }

  std::int64_t append(const std::string& path, std::string text, const char* action = "test") {
    return apply_change({place, "user", action, {edit(path, "", std::move(text))}}, disk);
  }

  std::optional<Fault> fault_of(const Operation& operation) {
    return error_of([&] { apply_change({place, "user", "test", {operation}}, disk); })
        .transform(&Error::fault);
  }

  void undo(std::int64_t change) { revert(place, {change}, disk); }
};

const Files kBefore = {{"a.md", "one two three"}, {"b.md", "four"}};
const Files kAfter = {
    {"a.md", "1 two three!"}, {"b.md", "four!"}, {"x", "/"}, {"x/y", "/"}, {"x/y/c.md", "new"}};

// Whether a process that ran `work` was killed before that write.
bool killed_at(int write, const std::function<void(Disk&)>& work) {
  const pid_t child = fork();
  if (child == 0) {
    EventfulDisk disk([&](int number) { return number == write && raise(SIGKILL) != 0; });
    _exit(error_of([&] { work(disk); }) ? 1 : 0);
  }
  int status = 0;
  waitpid(child, &status, 0);
  EXPECT_TRUE(WIFSIGNALED(status) || WEXITSTATUS(status) == 0);
  return WIFSIGNALED(status);
}

TEST(ChangeSet, IsAppliedAndUndoneWhole) {
  Vault vault;
  const auto change = apply_change(vault.three_files(), vault.disk);
  EXPECT_EQ(vault.files(), kAfter);
  vault.undo(change);
  EXPECT_EQ(vault.files(), kBefore);
  EXPECT_THAT(error_of([&] { vault.undo(change); })->what(), HasSubstr("already been undone"));
  EXPECT_EQ(error_of([&] { vault.undo(99); })->fault(), Fault::not_found);
}

TEST(ChangeSet, RefusesWhatWouldOverwriteOrEscape) {
  Vault vault;
  vault.notes.write("Ops/Été.md", "x");
  const Files before = vault.files();
  EXPECT_EQ(vault.fault_of(CreateFile{"A.MD", ""}), Fault::conflict);
  EXPECT_EQ(vault.fault_of(CreateFile{"Ops/e\u0301TÉ.md", ""}), Fault::conflict);
  EXPECT_EQ(vault.fault_of(CreateFile{"ops/new.md", ""}), Fault::conflict);
  EXPECT_EQ(vault.fault_of(CreateFile{"../out.md", ""}), Fault::usage);
  EXPECT_EQ(vault.fault_of(CreateFile{".obsidian/x.md", ""}), Fault::usage);
  EXPECT_TRUE(vault.fault_of(CreateFile{"a.md/below.md", ""}));
  EXPECT_EQ(vault.fault_of(EditFile{"b.md", content_hash("other"), {}}), Fault::conflict);
  EXPECT_EQ(vault.fault_of(EditFile{"gone.md", content_hash(""), {}}), Fault::conflict);
  EXPECT_EQ(vault.fault_of(EditFile{"b.md", content_hash("four"), {{2, 9, ""}}}), Fault::usage);
  EXPECT_EQ(vault.fault_of(MoveFile{"a.md", "B.md"}), Fault::conflict);
  EXPECT_EQ(vault.fault_of(MoveFile{"a.md", "ops/a.md"}), Fault::conflict);
  EXPECT_EQ(vault.fault_of(MoveFile{"a.md", "../a.md"}), Fault::usage);
  EXPECT_EQ(vault.fault_of(TrashFile{"Ops"}), Fault::conflict);
  EXPECT_EQ(vault.fault_of(TrashFile{"a.md", content_hash("other")}), Fault::conflict);
  EXPECT_EQ(vault.fault_of(RestoreFile{"never.md"}), Fault::not_found);
  EXPECT_EQ(vault.fault_of(MakeFolder{"OPS"}), Fault::conflict);
  EXPECT_EQ(vault.fault_of(RemoveFolder{"Ops"}), std::nullopt);
  EXPECT_TRUE(error_of([&] { vault.change({CreateFile{"n/1.md"}, CreateFile{"N/2.md"}}); }));
  EXPECT_TRUE(error_of([&] { vault.change({CreateFile{"n.md"}, MoveFile{"a.md", "N.md"}}); }));
  EXPECT_EQ(vault.files(), before);
  EXPECT_EQ(vault.fault_of(CreateFile{"Ops/Ete.md", ""}), std::nullopt);
}

TEST(ChangeSet, KeepsPermissionsAndLinksAndHeedsTheUmask) {
  Vault vault;
  const Path root = vault.notes.path();
  chmod((root / "b.md").c_str(), 0664);
  const mode_t old_mask = umask(027);
  apply_change(vault.three_files(), vault.disk);
  umask(old_mask);
  const auto mode = [&](const char* path) {
    return static_cast<int>(status(root / path).permissions());
  };
  EXPECT_EQ(mode("a.md"), 0600);
  EXPECT_EQ(mode("b.md"), 0664);
  EXPECT_EQ(mode("x/y"), 0750);
  EXPECT_EQ(mode("x/y/c.md"), 0640);
  std::filesystem::create_symlink("b.md", root / "link.md");
  vault.append("link.md", "?");
  EXPECT_TRUE(is_symlink(root / "link.md"));
  EXPECT_EQ(read_file(root / "b.md"), "four!?");
}

// A vault, and one way to write every kind of operation to it.
struct Scene : testing::ScratchVault {
  enum class Act { change, undo };

  Scene(Act act, const Path& other_disk)
      : ScratchVault({{"a.md", "one\ntwo\nthree\n"},
                      {"b.md", "four"},
                      {"case.md", "five"},
                      {"old/c.png", {"\0six", 4}},
                      {"gone.md", "seven"},
                      {"back.md", "eight"}}),
        act_(act) {
    if (!other_disk.empty()) place.trash = other_disk / random_id();
    change({TrashFile{"back.md"}});
    const EditFile moved = edit("b.md", "", "!");
    operations_ = {edit("a.md", "one", "1"),
                   CreateFile{"x/y/new.md", "new"},
                   MoveFile{"b.md", "x/b.md", moved.hash, moved.splices},
                   CreateFile{"b.md", "in its place"},
                   MoveFile{"case.md", "Case.md"},
                   MoveFile{"old/c.png", "c.png"},
                   TrashFile{"gone.md"},
                   RestoreFile{"back.md"},
                   MakeFolder{"empty/too"},
                   RemoveFolder{"old"},
                   EditFile{std::string(kArrangementPath), content_hash(""), {{0, 0, "pin\n"}}}};
    if (act == Act::change) return;
    change(operations_, "task");
    change({edit("Case.md", "", "?")}, "task");
    change({TrashFile{"Case.md"}}, "task");
  }

  void act(Disk& on) {
    if (act_ == Act::undo) return void(revert(place, {.task = "task"}, on));
    apply_change({place, "assistant", "test", operations_}, on);
  }

  // With the arrangement, the trash, and how many changes stand.
  Files all() const {
    Files found = files();
    found["(arrangement)"] = read_arrangement(place);
    for (const auto& [path, bytes] : testing::files_in(place.trash)) {
      found["(trash) " + path] = path.ends_with(".trashinfo") ? "label" : bytes;
    }
    const auto changes = list_changes(place);
    found["(standing)"] = std::to_string(std::ranges::count(changes, false, &Change::undone));
    return found;
  }

 private:
  Act act_;
  std::vector<Operation> operations_;
};

// What is done, and whether the trash is on another disk.
class Sweep : public ::testing::TestWithParam<std::tuple<Scene::Act, bool>> {
 protected:
  void SetUp() override {
    if (std::get<bool>(GetParam())) {
      other_disk_ = "/tmp/ibid-test-" + random_id();
      // That one is a real disk, and slow.
      if (!environment("IBID_TEST_SEQUENCES")) stride = 13;
      if (!testing::kInMemory) GTEST_SKIP() << "there is no second file system";
    }
    Scene done = scene();
    before = done.all();
    EventfulDisk counting([](int) { return false; });
    done.act(counting);
    after = done.all();
    writes = counting.writes;
    std::cout << writes << " writes\n";
    ASSERT_GT(writes, 30);
  }
  void TearDown() override { std::filesystem::remove_all(other_disk_); }

  Scene scene() const { return {std::get<Scene::Act>(GetParam()), other_disk_}; }

  Files before;
  Files after;
  int writes = 0;
  int stride = 1;

 private:
  Path other_disk_;
};

INSTANTIATE_TEST_SUITE_P(ChangeSet, Sweep,
                         ::testing::Combine(::testing::Values(Scene::Act::change, Scene::Act::undo),
                                            ::testing::Bool()));

TEST_P(Sweep, AFailureOfAnyWriteLeavesAllOrNothing) {
  for (const bool lasting : {false, true}) {
    for (int write = 0; write < writes; write += stride) {
      SCOPED_TRACE(write);
      Scene vault = scene();
      EventfulDisk disk([&](int number) { return lasting ? number >= write : number == write; });
      const auto error = error_of([&] { vault.act(disk); });
      if (error) {
        EXPECT_THAT(error->what(), HasSubstr("No space left"));
      }
      // A disk that stays broken cannot be tidied until it works again.
      if (lasting || !error) settle_changes(vault.place, vault.disk);
      ASSERT_EQ(vault.all(), error ? before : after);
    }
  }
}

TEST_P(Sweep, SoDoesAKillAtAnyWriteAndMoreWhileRecovering) {
  bool was_made = false;
  for (int write = 0; write < writes; write += stride) {
    SCOPED_TRACE(write);
    Scene vault = scene();
    ASSERT_TRUE(killed_at(write, [&](Disk& disk) { vault.act(disk); }));
    for (int again = 0; killed_at(again, [&](Disk& disk) { settle_changes(vault.place, disk); });)
      ++again;
    const Files found = vault.all();
    was_made |= found == after;
    ASSERT_EQ(found, was_made ? after : before);
  }
  EXPECT_TRUE(was_made || stride > 1);
}

TEST_P(Sweep, RecoveryKeepsWhatWasWrittenAfterTheKill) {
  for (int write = 0; write < writes; write += stride) {
    SCOPED_TRACE(write);
    Scene vault = scene();
    killed_at(write, [&](Disk& disk) { vault.act(disk); });
    vault.notes.write("a.md", vault.files()["a.md"] + "mine\n");
    if (write % 2 == 0) {
      settle_changes(vault.place, vault.disk);
      Files found = vault.all();
      ASSERT_TRUE(found["a.md"].ends_with("mine\n"));
      found["a.md"].resize(found["a.md"].size() - 5);
      ASSERT_THAT(found, ::testing::AnyOf(before, after));
      continue;
    }
    const std::array names = {"b.md", "case.md", "Case.md", "gone.md", "back.md", "x/y/new.md"};
    for (const std::string name : names)
      vault.notes.write(name, vault.files()[name] + '\n' + name + "!");
    settle_changes(vault.place, vault.disk);
    std::string all;
    for (const auto& [path, bytes] : vault.all()) {
      EXPECT_THAT(path, ::testing::Not(HasSubstr(".ibid-")));
      all += bytes;
    }
    for (const std::string name : names) ASSERT_THAT(all, HasSubstr(name + "!"));
    for (const char* text : {"four", "five", "six", "seven", "eight"})
      ASSERT_THAT(all, HasSubstr(text));
  }
}

TEST(ChangeSet, NoticesAnOutsideEditWhileItWritesItsDrafts) {
  Vault vault;
  EventfulDisk disk([&](int) {
    if (is_present(vault.notes.path() / "x/y")) vault.notes.write("b.md", "theirs");
    return false;
  });
  EXPECT_EQ(error_of([&] { apply_change(vault.three_files(), disk); })->fault(), Fault::conflict);
  EXPECT_EQ(vault.files(), (Files{{"a.md", "one two three"}, {"b.md", "theirs"}}));
}

TEST(ChangeSet, RecoveryWaitsForALiveWriter) {
  Vault vault;
  std::jthread other;
  EventfulDisk disk([&](int) {
    if (!other.joinable() && read_file(vault.notes.path() / "a.md") != kBefore.at("a.md")) {
      other = std::jthread([&] { settle_changes(vault.place, vault.disk); });
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
    return false;
  });
  apply_change(vault.three_files(), disk);
  other.join();
  EXPECT_EQ(vault.files(), kAfter);
}

TEST(ChangeSet, MendsLinksInAnIgnoredFileButNeverNamesOrMovesIt) {
  Vault vault;
  vault.notes.write(".ibidignore", "private/");
  vault.notes.write("private/diary.md", "[[a]]");
  EditFile mend = vault.edit("private/diary.md", "a", "z");
  EXPECT_EQ(vault.fault_of(mend), Fault::usage);
  EXPECT_EQ(vault.fault_of(MoveFile{"private/diary.md", "diary.md"}), Fault::usage);
  EXPECT_EQ(vault.fault_of(MoveFile{"a.md", "private/a.md"}), Fault::usage);
  EXPECT_EQ(vault.fault_of(TrashFile{"private/diary.md"}), Fault::usage);
  EXPECT_EQ(vault.fault_of(EditFile{".ibidignore", content_hash("private/"), {}, true}),
            Fault::usage);
  mend.mends_links = true;
  const auto change = vault.change({mend});
  EXPECT_EQ(vault.files()["private/diary.md"], "[[z]]");
  EXPECT_THAT(error_of([&] { vault.change({mend}); })->what(), ::testing::Not(HasSubstr("diary")));
  vault.undo(change);
  EXPECT_EQ(vault.files()["private/diary.md"], "[[a]]");
}

TEST(Journal, ForgetsOldSavesAndNothingElse) {
  Vault vault;
  const auto kept = vault.append("a.md", "!", "keep");
  for (int save = 0; save < 205; ++save) vault.append("b.md", "x", "edit");
  Database journal(vault.data.path() / "journal.db");
  EXPECT_EQ(journal.integer("SELECT count(*) FROM files"), 201);
  vault.undo(kept);
  EXPECT_EQ(vault.files()["a.md"], "one two three");
  journal.execute("UPDATE changes SET bytes = 49500000 WHERE action = 'edit'");
  vault.append("b.md", std::string(600'000, 'x'), "edit");
  EXPECT_EQ(journal.integer("SELECT count(*) FROM changes WHERE action = 'edit'"), 1);

  journal.execute("PRAGMA user_version = 99");
  EXPECT_THAT(error_of([&] { vault.append("a.md", "!"); })->what(), HasSubstr("newer ibid"));
}

TEST(Splices, AgreeWithReplacingOneAtATime) {
  std::mt19937 random(1);
  const std::vector<std::string> pieces = {"a", "b", "\r\n", std::string(1, '\0'), "\xFF"};
  for (int round = 0; round < 2000; ++round) {
    const std::string before = random_text(random, pieces, 20);
    std::string after = before;
    std::vector<Splice> splices;
    for (std::size_t end = before.size(); random() % 4 != 0;) {
      end -= random() % (end + 1);
      const std::size_t start = end - (random() % (end + 1));
      splices.insert(splices.begin(), {start, end, random_text(random, pieces, 4)});
      after.replace(start, end - start, splices.front().text);
      end = start;
    }
    ASSERT_EQ(spliced(before, splices), after);
    ASSERT_EQ(spliced(before, std::array{splice_between(before, after)}), after);
  }
}

TEST(Differences, AreAsFewAsPossible) {
  std::mt19937 random(2);
  const auto letters = [](std::string_view text) {
    std::vector<std::string_view> items;
    items.reserve(text.size());
    for (std::size_t at = 0; at < text.size(); ++at) items.push_back(text.substr(at, 1));
    return items;
  };
  for (int round = 0; round < 2000; ++round) {
    const std::string a = random_text(random, {"a", "b", "c"}, 12);
    const std::string b = random_text(random, {"a", "b", "c"}, 12);
    std::array<std::array<std::size_t, 13>, 13> common{};
    for (std::size_t i = 0; i < a.size(); ++i) {
      for (std::size_t j = 0; j < b.size(); ++j) {
        common[i + 1][j + 1] =
            a[i] == b[j] ? common[i][j] + 1 : std::max(common[i][j + 1], common[i + 1][j]);
      }
    }
    std::vector<Splice> splices;
    std::size_t removed = 0;
    for (const Difference& one : differences(letters(a), letters(b))) {
      splices.push_back(
          {one.old_start, one.old_end, b.substr(one.new_start, one.new_end - one.new_start)});
      removed += one.old_end - one.old_start;
    }
    ASSERT_EQ(spliced(a, splices), b) << a;
    ASSERT_EQ(a.size() - removed, common[a.size()][b.size()]) << a << ' ' << b;
  }
}

TEST(EditorSave, GivesBackWhatWasTypedAndChangesNothingElse) {
  std::mt19937 random(3);
  const std::vector<std::string> pieces = {"a", "b", "\n", "\r\n", "\r"};
  for (int round = 0; round < 3000; ++round) {
    const std::string bom = random() % 2 == 0 ? "\uFEFF" : "";
    const std::string body = random_text(random, pieces, 20);
    const std::string typed = random_text(random, {"a", "b", "\n"}, 20);
    ASSERT_EQ(in_manner_of(bom + body, with_line_ends(body, "\n")), bom + body);
    ASSERT_EQ(with_line_ends(in_manner_of(bom + body, typed), "\n"), bom + typed);
  }
}

TEST(EditorSave, LeavesEachUntouchedLineItsOwnEnd) {
  std::mt19937 random(4);
  for (int round = 0; round < 1000; ++round) {
    std::string file;
    std::string typed;
    std::vector<std::string> untouched;
    for (int number = 0; number < 20; ++number) {
      const std::string line = formatted("<{}>", number);
      const std::string whole = line + std::array{"\n", "\r\n", "\r"}[random() % 3];
      file += whole;
      if (random() % 5 == 0) typed += "new\n";
      if (random() % 5 == 0) continue;
      typed += line + '\n';
      untouched.push_back(whole);
    }
    const std::string saved = in_manner_of(file, typed);
    for (const std::string& line : untouched) ASSERT_THAT(saved, HasSubstr(line));
  }
  EXPECT_EQ(in_manner_of("a\r\nb\r\nc\nd", "a\nb\nc!\nd\ne\n"), "a\r\nb\r\nc!\nd\r\ne\r\n");
}

}  // namespace
}  // namespace ibid
