#include "vault/versions.h"

#include <gmock/gmock.h>

#include "base/testing.h"

namespace ibid {
namespace {

using ::testing::ElementsAre;

struct VersionsTest : ::testing::Test {
  testing::Scratch data;

  void save(std::int64_t time, std::string_view replaced, std::string_view author = "user") {
    Versions(data.path(), time)
        .keep_overwritten(std::array{Superseded{"a.md", replaced}}, author, "edit");
  }
  std::vector<std::string> texts() {
    Versions versions(data.path());
    std::vector<std::string> all;
    for (const Version& one : versions.of("a.md")) all.push_back(versions.bytes("a.md", one.id));
    return all;
  }
};

TEST_F(VersionsTest, TypingIsKeptEveryFewMinutesAndAroundOtherChanges) {
  save(0, "");
  save(10, "b");
  save(Versions::kTypingSeconds, "c");
  save(310, "d", "assistant");
  save(311, "e");
  save(312, "f");
  EXPECT_THAT(texts(), ElementsAre("e", "d", "c", ""));
}

TEST_F(VersionsTest, TheOldestGoFirst) {
  Versions versions(data.path(), 0);
  for (int i = 0; i < Versions::kMaxOfOneNote + 5; ++i) {
    const std::string text = std::to_string(100 + i);
    versions.keep_seen(std::array{Superseded{"a.md", text}});
  }
  EXPECT_EQ(texts().back(), "105");
  versions.prune(1, 40);  // Each takes 16 bytes.
  EXPECT_THAT(texts(), ElementsAre("204", "203"));
}

}  // namespace
}  // namespace ibid
