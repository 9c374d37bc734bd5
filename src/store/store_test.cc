#include <gtest/gtest.h>

#include "base/testing.h"
#include "store/settings.h"

namespace ibid {
namespace {

using testing::error_of;
using testing::Scratch;

TEST(Store, GivesAFolderOneId) {
  const Scratch scratch;
  const std::string id = Store(scratch.path()).register_vault("/notes").id;
  Store store(scratch.path());
  EXPECT_EQ(store.register_vault("/notes").id, id);
  EXPECT_NE(store.register_vault("/other").id, id);
}

TEST(Store, RemembersTheFoldersThatAVaultHad) {
  const Scratch scratch;
  Store store(scratch.path());
  const std::string id = store.register_vault("/first").id;
  store.move_vault(id, "/second");
  EXPECT_EQ(store.vault_known_as("/first")->root, "/second");
  store.forget_vault(id);
  EXPECT_FALSE(store.vault_known_as("/first"));
  EXPECT_NE(store.register_vault("/first").id, id);
  EXPECT_EQ(store.register_vault("/second").id, id);
  EXPECT_EQ(store.vault_known_as("/first")->root, "/first");
}

TEST(Store, LeavesANewerFormatAlone) {
  const Scratch scratch;
  Database(scratch.path() / "store.db").execute("PRAGMA user_version = 999");
  EXPECT_TRUE(error_of([&] { const Store store(scratch.path()); }));
  EXPECT_EQ(Database(scratch.path() / "store.db").integer("PRAGMA user_version"), 999);
}

TEST(Settings, AVaultsOwnValueWins) {
  const Scratch scratch;
  Store store(scratch.path());
  Settings own(store, "v");
  EXPECT_EQ(own.text(setting::kLanguage), "auto");
  Settings(store).set(setting::kLanguage, "english");
  EXPECT_EQ(own.text(setting::kLanguage), "english");
  own.set(setting::kLanguage, "many");
  EXPECT_EQ(own.text(setting::kLanguage), "many");
  EXPECT_EQ(Settings(store).text(setting::kLanguage), "english");
}

TEST(Settings, RefuseWhatTheyCannotUse) {
  const Scratch scratch;
  Store store(scratch.path());
  Settings settings(store);
  EXPECT_TRUE(error_of([&] { settings.set(setting::kLanguage, "klingon"); }));
  for (const char* value : {"", "10m", "-1", "99999999999"}) {
    EXPECT_TRUE(error_of([&] { settings.set(setting::kKeepLoaded, value); })) << value;
  }
  EXPECT_EQ(settings.number(setting::kKeepLoaded), 600);
}

}  // namespace
}  // namespace ibid
