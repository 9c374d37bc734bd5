#include <gmock/gmock.h>
#include <sys/stat.h>

#include "base/testing.h"
#include "vault/ignore.h"
#include "vault/scan.h"

namespace ibid {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using testing::Scratch;
using ::testing::UnorderedElementsAre;

bool ignored(std::string_view rules, const std::string& path, bool is_folder = false) {
  return IgnoreRules(nullptr, "/v/", rules, IgnoreRules::Matching::exact)
      .ignores("/v/" + path, is_folder);
}

std::vector<std::string> found(const Path& root) {
  std::vector<std::string> paths;
  for (const FoundFile& file : scan_vault(root, nullptr, {}).files) paths.push_back(file.path);
  return paths;
}

TEST(IgnoreRules, FollowGit) {
  EXPECT_TRUE(ignored("*.log", "a/b/c.log"));
  EXPECT_TRUE(ignored("/top.md", "top.md"));
  EXPECT_FALSE(ignored("/top.md", "a/top.md"));
  EXPECT_FALSE(ignored("a/*.md", "a/b/c.md"));
  EXPECT_TRUE(ignored("a/**/c.md", "a/c.md"));
  EXPECT_TRUE(ignored("a/**/c.md", "a/x/y/c.md"));
  EXPECT_TRUE(ignored("a/**", "a/b"));
  EXPECT_FALSE(ignored("a/**", "a", true));
  EXPECT_TRUE(ignored("out/", "x/out", true));
  EXPECT_FALSE(ignored("out/", "x/out"));
  EXPECT_FALSE(ignored("*.md\n!keep.md", "keep.md"));
  EXPECT_FALSE(ignored("# a.md", "# a.md"));
  EXPECT_TRUE(ignored("\\#a.md", "#a.md"));
  EXPECT_TRUE(ignored("[ab]?.md  ", "b1.md"));
}

TEST(Scan, LeavesOutWhatIsIgnoredOrHidden) {
  const Scratch vault;
  for (const char* path :
       {"a.md", "out/b.md", "sub/draft.md", "sub/keep.md", ".trash/c.md", ".env"}) {
    vault.write(path, "text");
  }
  vault.write(".gitignore", "out/\nkeep.md");
  vault.write("sub/.ibidignore", "draft.md\n!keep.md");
  EXPECT_THAT(found(vault.path()), UnorderedElementsAre("a.md", "sub/keep.md"));
  EXPECT_THAT(scan_vault(vault.path(), nullptr, {}).skipped, IsEmpty());
}

TEST(Scan, ReadsAnIgnoreFileHoweverItWasSaved) {
  using namespace std::string_view_literals;
  for (const std::string_view rules :
       {"Café/\n"sv, "\uFEFFCafé/\r\nx\r\n"sv, "x\rCAFÉ/\r"sv, "Cafe\u0301"sv,
        "\xFF\xFE"
        "C\0a\0f\0\xE9\0\r\0\n\0"sv}) {
    const Scratch vault;
    vault.write("Café/private.md", "text");
    vault.write("open.md", "text");
    vault.write(".ibidignore", rules);
    EXPECT_THAT(found(vault.path()), ElementsAre("open.md")) << rules;
  }
}

TEST(Scan, PartOfAVaultKeepsTheRulesOfTheWhole) {
  const Scratch vault;
  vault.write(".ibidignore", "work/salaries.md");
  vault.write("work/salaries.md", "text");
  vault.write("work/plan.md", "text");
  EXPECT_THAT(found(vault.path() / "work"), ElementsAre("plan.md"));
}

TEST(Scan, AFolderThatIsIgnoredFromAboveIsNoVault) {
  const Scratch vault;
  vault.write(".ibidignore", "Private/");
  vault.write("Private/sub/a.md", "text");
  EXPECT_TRUE(testing::error_of([&] { found(vault.path() / "Private"); }));
  EXPECT_TRUE(testing::error_of([&] { found(vault.path() / "Private/sub"); }));
}

TEST(Scan, ARepositorysRulesApplyToItsOwnFolders) {
  const Scratch repository;
  repository.write(".git/HEAD", "");
  repository.write(".gitignore", "private*.md\n/out/");
  repository.write("docs/private1.md", "text");
  repository.write("out/vault/private2.md", "text");
  EXPECT_THAT(found(repository.path() / "docs"), IsEmpty());
  EXPECT_THAT(found(repository.path() / "out/vault"), ElementsAre("private2.md"));
}

TEST(Scan, KnowsFilesOfSecretsByName) {
  const Scratch vault;
  for (const char* path : {"Chrome Passwords.csv", "user_accessKeys.csv", "credentials (1).json",
                           "secrets-prod.yaml", "api keys.txt", "secrets.py", "token.json",
                           "design-tokens.json", "secret santa.txt", "password_reset.py"}) {
    vault.write(path, "text");
  }
  EXPECT_THAT(found(vault.path()),
              UnorderedElementsAre("design-tokens.json", "secret santa.txt", "password_reset.py"));
}

TEST(Scan, NamesWhatItSkips) {
  const Scratch vault;
  const Scratch outside;
  for (const char* path :
       {"Secrets of bread.md", "key dates.txt", "aws-credentials.json", "secrets.yaml", "photo.png",
        "a.sync-conflict-20260102-030405-ABCDEFG.md", "a (Kim's conflicted copy 2026-01-02).md",
        "Templates/Daily.md", "Old/a.md", "node_modules/x/README.md"}) {
    vault.write(path, "text");
  }
  vault.write(".obsidian/templates.json", R"({"folder": "Templates"})");
  vault.write(".obsidian/app.json", R"({"userIgnoreFilters": ["Old/"]})");
  std::filesystem::create_symlink(outside.write("b.md", "text"), vault.path() / "link.md");
  std::filesystem::create_directory_symlink(vault.path(), vault.path() / "loop");
  mkfifo((vault.path() / "pipe.md").c_str(), 0600);
  EXPECT_THAT(found(vault.path()), UnorderedElementsAre("Secrets of bread.md", "key dates.txt"));
  EXPECT_EQ(scan_vault(vault.path(), nullptr, {}).skipped.size(), 11U);
}

#ifdef __linux__
TEST(Watch, SeesAChangeInAnyFolderAtOnce) {
  const Scratch vault;
  vault.write("a/b/c.md", "one");
  Watch watch;
  EXPECT_TRUE(watch.take_changes());
  scan_vault(vault.path(), &watch, {});
  EXPECT_FALSE(watch.take_changes());
  vault.write("a/b/c.md", "two");
  EXPECT_TRUE(watch.take_changes());
}
#endif

}  // namespace
}  // namespace ibid
