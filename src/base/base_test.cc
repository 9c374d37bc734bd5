#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "base/http.h"
#include "base/json.h"
#include "base/limited_run.h"
#include "base/sqlite.h"
#include "base/testing.h"
#include "base/text.h"

namespace ibid {
namespace {

using testing::error_of;
using testing::Scratch;

TEST(Fold, IsBlindToCaseAccentsWidthAndComposition) {
  EXPECT_EQ(fold("Configuração"), "configuracao");
  EXPECT_EQ(fold("Configurac\u0327a\u0303o"), "configuracao");
  EXPECT_EQ(fold("STRAẞE Łódź İı"), "strasse lodz ii");
  EXPECT_EQ(fold("ＡＰＩ ёж"), "api еж");
}

TEST(Fold, KeepsMarksThatMakeAnotherLetter) {
  EXPECT_NE(fold("が"), fold("か"));
  EXPECT_NE(fold("किताब"), fold("कताब"));
}

TEST(Text, ClipsBetweenCharacters) { EXPECT_EQ(clip("aé", 2), "a"); }

TEST(Text, CountsReadWell) {
  EXPECT_EQ(count_of(1, "note"), "1 note");
  EXPECT_EQ(count_of(1234567, "note"), "1,234,567 notes");
}

TEST(File, RefusesOnePastTheLimit) {
  const Scratch scratch;
  const Path file = scratch.write("a", "12345");
  EXPECT_EQ(read_file(file, 5), "12345");
  EXPECT_EQ(error_of([&] { read_file(file, 4); })->fault(), Fault::limit);
}

TEST(FileLock, HasOneExclusiveHolderAtATime) {
  const Scratch scratch;
  auto first = FileLock::try_take(scratch.path() / "lock");
  EXPECT_FALSE(FileLock::try_take(scratch.path() / "lock", FileLock::Mode::shared));
  first.reset();
  EXPECT_TRUE(FileLock::try_take(scratch.path() / "lock"));
}

TEST(Sqlite, RollsBackWhatWasNotCommitted) {
  const Scratch scratch;
  Database database(scratch.path() / "db");
  database.execute("CREATE TABLE t (x)");
  {
    const Transaction transaction(database, Transaction::Mode::write);
    database.prepare("INSERT INTO t VALUES (?)").run("x");
  }
  EXPECT_EQ(database.integer("SELECT count(*) FROM t"), 0);
}

TEST(Sqlite, CallsAForeignFileDamaged) {
  const Scratch scratch;
  const Path file = scratch.write("db", std::string(5000, 'x'));
  EXPECT_EQ(error_of([&] { const Database database(file); })->fault(), Fault::damaged);
}

TEST(Json, RefusesDeepNesting) {
  EXPECT_EQ(error_of([] { parse_json(std::string(100000, '['), "x"); })->fault(), Fault::damaged);
}

TEST(Http, KnowsThisMachineByItsHostAlone) {
  EXPECT_TRUE(is_loopback("http://127.0.0.1:8080/v1"));
  EXPECT_TRUE(is_loopback("http://LOCALHOST/v1"));
  EXPECT_TRUE(is_loopback("http://[::1]:1/v1"));
  EXPECT_FALSE(is_loopback("http://127.0.0.1.example.org/v1"));
  EXPECT_FALSE(is_loopback("http://localhost@example.org/v1"));
  EXPECT_EQ(error_of([] { is_loopback("localhost:8080"); })->fault(), Fault::usage);
}

RunResult run_script(const char* script, const Limits& limits = {}) {
  return run_limited({"/bin/sh", {"-c", script}, current_variables()}, file_holding("given"),
                     limits, {});
}

TEST(LimitedRun, GivesTheOutputAndTheLastComplaint) {
  const RunResult outcome = run_script("cat; echo one >&2; echo two >&2; exit 3");
  EXPECT_EQ(outcome.output, "given");
  EXPECT_EQ(outcome.complaint, "two");
  EXPECT_EQ(outcome.status, 3);
}

TEST(LimitedRun, EndsWhatHangsCrashesOrNeverStopsWriting) {
  EXPECT_EQ(error_of([] { run_script("sleep 100", {.time = Millis(50)}); })->fault(),
            Fault::timeout);
  EXPECT_EQ(error_of([] { run_script("kill -s SEGV $$"); })->fault(), Fault::damaged);
  EXPECT_EQ(error_of([] { run_script("yes", {.output = 1000}); })->fault(), Fault::limit);
}

#if defined(__linux__) && !defined(__SANITIZE_ADDRESS__)
TEST(LimitedRun, RefusesMemoryPastTheLimit) {
  EXPECT_EQ(run_script("dd if=/dev/zero of=/dev/null bs=1M count=1", {.memory = 50'000'000}).status,
            0);
  EXPECT_NE(
      run_script("dd if=/dev/zero of=/dev/null bs=100M count=1", {.memory = 50'000'000}).status, 0);
}
#endif

}  // namespace
}  // namespace ibid
