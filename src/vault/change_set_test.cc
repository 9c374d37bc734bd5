#include "vault/change_set.h"

#include <gmock/gmock.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <map>
#include <random>
#include <thread>

#include "base/hash.h"
#include "base/sqlite.h"
#include "base/testing.h"
#include "vault/diff.h"

namespace ibid {
namespace {

using testing::error_of;
using ::testing::HasSubstr;
using Files = std::map<std::string, std::string>;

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

// The sweeps sync thousands of times, which takes a busy disk half a minute and shows nothing more.
[[maybe_unused]] const bool kInMemory =
    access("/dev/shm", W_OK) == 0 && setenv("TMPDIR", "/dev/shm", 1) == 0;

struct Vault {
  testing::Scratch notes;
  testing::Scratch data;
  WritableVault place{notes.path(), data.path()};
  Disk disk;

  Vault() {
    notes.write("a.md", "one two three");
    notes.write("b.md", "four");
  }

  Files files() const {
    Files all;
    for (const Path& file : std::filesystem::recursive_directory_iterator(notes.path())) {
      all[file.lexically_relative(notes.path())] = is_directory(file) ? "/" : read_file(file);
    }
    return all;
  }

  ChangeSet three_files() const {
    return {place,
            "user",
            "test",
            {EditFile{"a.md", content_hash("one two three"), {{0, 3, "1"}, {8, 13, "three!"}}},
             CreateFile{"x/y/c.md", "new"}, EditFile{"b.md", content_hash("four"), {{4, 4, "!"}}}}};
  }

  std::int64_t append(const std::string& path, std::string text, const char* action = "test") {
    const std::string bytes = read_file(notes.path() / path);
    const Splice end{bytes.size(), bytes.size(), std::move(text)};
    return apply_change({place, "user", action, {EditFile{path, content_hash(bytes), {end}}}},
                        disk);
  }

  std::optional<Fault> fault_of(std::variant<CreateFile, EditFile> operation) {
    return error_of([&] { apply_change({place, "user", "test", {operation}}, disk); })
        .transform(&Error::fault);
  }

  void undo(std::int64_t change) { revert_change(place, change, "user", disk); }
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

TEST(ChangeSet, SurvivesAFailureOfEveryWrite) {
  for (const bool lasting : {false, true}) {
    for (int write = 0;; ++write) {
      SCOPED_TRACE(write);
      Vault vault;
      EventfulDisk disk([&](int number) { return lasting ? number >= write : number == write; });
      const auto error = error_of([&] { apply_change(vault.three_files(), disk); });
      if (error) {
        EXPECT_THAT(error->what(), HasSubstr("No space left"));
      }
      // A disk that stays broken cannot be tidied until it works again.
      if (lasting) settle_changes(vault.place, vault.disk);
      EXPECT_EQ(vault.files(), error ? kBefore : kAfter);
      vault.append("b.md", "still writable");
      if (disk.writes <= write) break;
    }
  }
}

TEST(ChangeSet, SurvivesAKillAtEveryWriteAndAnotherWhileRecovering) {
  int write = 0;
  for (bool killed = true; killed; ++write) {
    SCOPED_TRACE(write);
    Vault vault;
    killed = killed_at(write, [&](Disk& disk) { apply_change(vault.three_files(), disk); });
    const bool reached_all = vault.files() == kAfter;
    for (int again = 0; killed_at(again, [&](Disk& disk) { settle_changes(vault.place, disk); });)
      ++again;
    EXPECT_EQ(vault.files(), reached_all ? kAfter : kBefore);
  }
  EXPECT_GT(write, 20);
}

TEST(ChangeSet, UndoSurvivesAKillAtEveryWrite) {
  for (int write = 0, killed = 1; killed != 0; ++write) {
    SCOPED_TRACE(write);
    Vault vault;
    const auto change = apply_change(vault.three_files(), vault.disk);
    killed =
        killed_at(write, [&](Disk& disk) { revert_change(vault.place, change, "user", disk); });
    settle_changes(vault.place, vault.disk);
    if (vault.files() == kAfter) vault.undo(change);
    EXPECT_EQ(vault.files(), kBefore);
  }
}

TEST(ChangeSet, RecoveryKeepsWhatWasEditedAfterTheKill) {
  for (int write = 0, killed = 1; killed != 0; ++write) {
    SCOPED_TRACE(write);
    Vault vault;
    killed = killed_at(write, [&](Disk& disk) { apply_change(vault.three_files(), disk); });
    Files expected = vault.files() == kAfter ? kAfter : kBefore;
    vault.notes.write("a.md", expected["a.md"] = "edited elsewhere");
    settle_changes(vault.place, vault.disk);
    EXPECT_EQ(vault.files(), expected);
  }
}

TEST(ChangeSet, NoticesAnOutsideEditWhileItWritesItsDrafts) {
  Vault vault;
  EventfulDisk disk([&](int) {
    if (is_present(vault.notes.path() / "x/y/c.md")) vault.notes.write("b.md", "theirs");
    return false;
  });
  EXPECT_EQ(error_of([&] { apply_change(vault.three_files(), disk); })->fault(), Fault::conflict);
  EXPECT_EQ(vault.files(), (Files{{"a.md", "one two three"}, {"b.md", "theirs"}}));
}

TEST(ChangeSet, RecoveryWaitsForALiveWriter) {
  Vault vault;
  std::jthread other;
  EventfulDisk disk([&](int) {
    if (!other.joinable() && is_present(vault.notes.path() / "x/y/c.md")) {
      other = std::jthread([&] { settle_changes(vault.place, vault.disk); });
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
    return false;
  });
  apply_change(vault.three_files(), disk);
  other.join();
  EXPECT_EQ(vault.files(), kAfter);
}

TEST(Undo, KeepsLaterEditsElsewhereAndRefusesThoseInItsWay) {
  const std::string old_text = "top\n" + std::string(60, '.') + "\n";
  const auto undone = [&](const std::string& edited) -> std::string {
    Vault vault;
    vault.notes.write("a.md", old_text);
    const auto change = vault.append("a.md", "added\n");
    vault.notes.write("a.md", edited);
    const auto error = error_of([&] { vault.undo(change); });
    if (!error) return vault.files()["a.md"];
    EXPECT_EQ(error->fault(), Fault::conflict);
    EXPECT_EQ(vault.files()["a.md"], edited);
    return "refused";
  };
  EXPECT_EQ(undone("new " + old_text + "added\n"), "new " + old_text);
  EXPECT_EQ(undone(old_text + "added to\n"), "refused");
  EXPECT_EQ(undone(old_text + "added\nand more"), "refused");
}

TEST(Journal, ForgetsOldSavesAndNothingElse) {
  Vault vault;
  const auto kept = vault.append("a.md", "!", "keep");
  for (int save = 0; save < 205; ++save) vault.append("b.md", "x", "edit");
  Database journal(vault.data.path() / "journal.db");
  EXPECT_EQ(journal.integer("SELECT count(*) FROM hunks"), 201);
  vault.undo(kept);
  EXPECT_EQ(vault.files()["a.md"], "one two three");
  journal.execute("UPDATE changes SET bytes = 19500000 WHERE action = 'edit'");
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
