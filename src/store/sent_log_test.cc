#include "store/sent_log.h"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "base/sqlite.h"
#include "base/testing.h"

namespace ibid {
namespace {

TEST(SentLog, KeepsAnyBytesAndDropsTheOldestPastEachBound) {
  const testing::Scratch scratch;
  const Home home = Home::under(scratch.path());
  const std::string bytes("a\0\xff", 3);
  const auto add = [&] { log_sent(home, {Sent::Kind::model, "there", bytes}); };
  const auto oldest = [&] { return list_sent(home, {}).back().at("id").get<int>(); };
  for (int i = 0; i < 4; ++i) add();
  EXPECT_EQ(sent_body(home, 1), bytes);

  Database file(home.data / "sent.db");
  file.execute("UPDATE sent SET time = 1 WHERE id = 1");
  EXPECT_EQ(oldest(), 2);

  file.execute(
      formatted("UPDATE sent SET size = {0}, held = held + {0} - size WHERE id = 2;"
                "UPDATE sent SET held = held + {0} WHERE id > 2",
                kMaxSentBytes));
  add();
  EXPECT_EQ(oldest(), 3);

  file.execute(formatted("UPDATE sqlite_sequence SET seq = {}", kMaxSentEntries + 3));
  add();
  EXPECT_EQ(oldest(), 5);
  EXPECT_EQ(file.integer("SELECT count(*) FROM bodies"), 2);
}

}  // namespace
}  // namespace ibid
