#include <gmock/gmock.h>

#include <fstream>
#include <random>

#include "base/testing.h"
#include "base/text.h"
#include "insight/facts/assertion.h"
#include "insight/facts/contradictions.h"

namespace ibid {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

class FactVault {
 public:
  FactVault() { write("Harbor.md", "Our deploy tool.\n"); }

  void write(const std::string& path, std::string_view text) {
    // Scratch::write() would wait for the disk each time.
    const Path file = scratch_.path() / "notes" / path;
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file) << text;
  }
  void remove(const std::string& path) {
    std::filesystem::remove(scratch_.path() / "notes" / path);
  }
  Index& index() { return index_; }

  std::vector<Contradiction> find(const ContradictionSearch& search = {}) {
    index_.refresh();
    return find_contradictions(index_, search).pairs;
  }

  std::vector<std::string> values(const ContradictionSearch& search = {}) {
    std::vector<std::string> all;
    for (const auto& pair : find(search)) all.push_back(pair.here.value + " / " + pair.there.value);
    return all;
  }

 private:
  testing::Scratch scratch_;
  Index index_{scratch_.path() / "notes", scratch_.path() / "index"};
};

// Each line of the file is "+" or "-" for whether two notes disagree, and then both, parted by
// "<>".
TEST(Facts, DisagreeOnlyAboutTheSameThing) {
  FactVault vault;
  const std::string text = read_file(IBID_SOURCE_DIR "/src/insight/facts/examples.txt");
  const auto lines = split(trim(text), '\n');
  // All share one vault, so each gets names of its own.
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::string tag = {"bcdfgklmnprtvz"[i % 14], "aiou"[i / 14 % 4], "bkmptvz"[i / 56]};
    std::string texts(lines[i].substr(2));
    std::ranges::replace(texts, '\\', '\n');
    for (const std::string_view name : {"Harbor", "Jetty", "first-note", "second-note"}) {
      for (std::size_t at = 0; (at = texts.find(name, at)) != std::string::npos;) {
        texts.insert(at += name.size(), tag);
      }
    }
    const std::size_t middle = texts.find(" <> ");
    vault.write(formatted("Harbor{}.md", tag), "Our deploy tool.");
    vault.write(formatted("{}/first-note{}.md", i, tag), texts.substr(0, middle));
    vault.write(formatted("{}/second-note{}.md", i, tag), texts.substr(middle + 4));
  }
  std::vector<int> flagged(lines.size());
  for (const Contradiction& pair : vault.find()) ++flagged.at(std::stoi(pair.here.span.note->path));
  for (std::size_t i = 0; i < lines.size(); ++i) {
    EXPECT_EQ(flagged[i], lines[i][0] == '+' ? 1 : 0) << lines[i];
  }
}

TEST(Facts, PointAtTheirSentencesFromEitherSide) {
  FactVault vault;
  vault.write("a.md",
              "---\ndate: 2026-03-03\n---\nHello. The **Harbor** soak window is 45 min. Bye.\n");
  vault.write("b.md", "Harbor's soak window lasts half an hour.\n");
  const auto pairs = vault.find();
  ASSERT_EQ(pairs.size(), 1);
  EXPECT_EQ(pairs[0].here.span.source(), "The **Harbor** soak window is 45 min.");
  EXPECT_EQ(pairs[0].here.subject, "Harbor");
  EXPECT_EQ(pairs[0].here.kind, StatedKind::duration);
  EXPECT_EQ(pairs[0].here.date, Date(std::chrono::year(2026) / 3 / 3));
  EXPECT_TRUE(pairs[0].there.date);
  EXPECT_THAT(vault.values({.paths = {"b.md"}}), ElementsAre("half an hour / 45 min"));
  EXPECT_EQ(vault.find({.paths = {"b.md"}}).at(0).key, pairs[0].key);
  EXPECT_THAT(vault.find({.paths = {"Harbor.md"}}), IsEmpty());
  EXPECT_THAT(vault.find({.is_closed = [](auto path) { return path == "b.md"; }}), IsEmpty());
}

TEST(Facts, FollowEditsLinksAndDamage) {
  FactVault vault;
  vault.write("a.md", "Harbor keeps logs for 30 days.\n");
  vault.write("b.md", "Harbor keeps logs for two weeks.\n");
  EXPECT_THAT(vault.values(), ElementsAre("30 days / two weeks"));
  EXPECT_EQ(notes_with_unread_facts(vault.index()), 0);
  replace_file(vault.index().folder() / "facts.insight", std::string(9000, 'x'));
  EXPECT_THAT(vault.values(), ElementsAre("30 days / two weeks"));
  vault.write("b.md", "---\ncontradicts: \"[[a]]\"\n---\nHarbor keeps logs for a week.\n");
  EXPECT_THAT(vault.values(), ElementsAre("30 days / a week"));
  EXPECT_TRUE(vault.find().at(0).marked);
  vault.remove("b.md");
  EXPECT_THAT(vault.values(), IsEmpty());
}

TEST(Facts, LeaveDoubtfulPairsToTheModel) {
  FactVault vault;
  vault.write("a.md", "Harbor builds an image in 5 minutes.\n");
  vault.write("b.md", "Harbor bakes an image in 9 minutes.\n");
  EXPECT_THAT(vault.find(), IsEmpty());
  EXPECT_TRUE(vault.find({.with_doubtful = true}).at(0).doubtful);
}

TEST(Facts, SayHowManyNotesAreUnreadAndGoOnAfterAStop) {
  FactVault vault;
  for (int i = 0; i < 30; ++i) vault.write(formatted("n{}.md", i), "Nothing.\n");
  vault.index().refresh();
  std::stop_source halt;
  halt.request_stop();
  EXPECT_THROW(read_facts(vault.index(), {.stop = halt.get_token()}), Error);
  EXPECT_EQ(find_contradictions(vault.index(), {.paths = {"n1.md"}, .wait = false}).unread_notes,
            30);
  read_facts(vault.index());
  EXPECT_EQ(notes_with_unread_facts(vault.index()), 0);
}

TEST(Facts, AreFoundAmongManyOfOneSubjectButNotInALog) {
  FactVault vault;
  std::string many;
  for (int i = 0; i < 300; ++i)
    many += formatted("Harbor keeps q{} logs for {} days.\n\n", i, i + 2);
  vault.write("many.md", many);
  vault.write("other.md", "Harbor retains q250 logs for 100 days.\n");
  for (int i = 2; i < 9; ++i)
    vault.write(formatted("d{}.md", i), formatted("Harbor has {} open bugs.\n", i));
  EXPECT_THAT(vault.values(), ElementsAre("252 days / 100 days"));
}

TEST(Facts, OfAnyTextLieInsideIt) {
  const auto pieces = split(
      "Harbor|owns|owner:|by|from|to|30|1.5|-|€|a|half an|hour|per|every|(|)|,|and|which|it|not|"
      "3 March|@|`|\n|\n\n|\n- |\n## |[[|]]|.|is|team|分钟|times|than|2026|:|'|/|0",
      '|');
  std::mt19937 random(1);
  for (int round = 0; round < 1500; ++round) {
    std::string text;
    for (int i = 0; i < 25; ++i) text.append(pieces[random() % pieces.size()]) += ' ';
    const Document document = read_document("a.md", text, {});
    for (const facts::Assertion& one : facts::assertions_in(document)) {
      ASSERT_LE(one.sentence.end, text.size()) << text;
      ASSERT_FALSE(one.value.empty()) << text;
    }
  }
}

}  // namespace
}  // namespace ibid
