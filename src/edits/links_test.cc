#include "edits/links.h"

#include <gmock/gmock.h>

#include <random>

#include "base/format.h"
#include "base/testing.h"
#include "base/text.h"
#include "document/scanning.h"

namespace ibid {
namespace {

using Files = std::map<std::string, std::string>;

std::vector<NoteEntry> entries_of(const Files& files) {
  std::vector<NoteEntry> entries;
  for (const auto& [path, text] : files) {
    const Document document = read_document(path, text, {});
    entries.push_back({path, document.title, document.aliases});
  }
  return entries;
}

// Throws std::bad_optional_access if a link cannot hold a name.
Files after(const Files& files, const Moves& moves) {
  LinkMender mender({.files = entries_of(files)}, moves);
  Files moved;
  for (const auto& [path, text] : files) {
    const auto mended = mender.mend(read_document(path, text, {})).value();
    if (mended.links > 0 && !moves.contains(path)) EXPECT_TRUE(mender.may_concern(text)) << text;
    moved[path_after(moves, path)] = mended.links > 0 ? mended.text : text;
  }
  return moved;
}

std::string mended(const std::string& path, const std::string& text, const Moves& moves,
                   const std::vector<std::string>& others = {}) {
  Files files = {{path, text}};
  for (const auto& [from, to] : moves) files.try_emplace(from);
  for (const std::string& other : others) files.try_emplace(other);
  return after(files, moves).at(path_after(moves, path));
}

TEST(Links, WikilinksKeepTheirParts) {
  EXPECT_EQ(mended("n.md",
                   "\xEF\xBB\xBF[[Plan]] [[plan#Cost|it]] ![[Plan#^b1]]\r\n[[a/Plan]] [[Plan.md]] "
                   "`[[Plan]]`\r\n\r\n| [[Plan\\|x]] |\n\n```\n[[Plan]]\n```",
                   {{"a/Plan.md", "b/Road map.md"}}),
            "\xEF\xBB\xBF[[Road map]] [[Road map#Cost|it]] ![[Road map#^b1]]\r\n[[b/Road map]] "
            "[[Road map.md]] `[[Plan]]`\r\n\r\n| [[Road map\\|x]] |\n\n```\n[[Plan]]\n```");
  EXPECT_EQ(mended("n.md", "[[plan]] [[a/Plan]]", {{"a/Plan.md", "b/Plan.md"}}),
            "[[plan]] [[b/Plan]]");
}

TEST(Links, AddressesKeepTheirEscapes) {
  const Moves moves = {{"a/Plan é.md", "b/Né (v2).md"}};
  const auto of = [&](const char* text) { return mended("a/n.md", text, moves); };
  EXPECT_EQ(of("[x](Plan%20é.md#top \"t\")"), "[x](../b/Né%20%28v2%29.md#top \"t\")");
  EXPECT_EQ(of("[x](<./Plan é.md>)"), "[x](<../b/Né (v2).md>)");
  EXPECT_EQ(of("[x]: /a/Plan%20%C3%A9"), "[x]: /b/N%C3%A9%20%28v2%29");
  EXPECT_EQ(of("<a href='Plan%20é.html?x=1'>x</a>"), "<a href='../b/Né%20(v2).html?x=1'>x</a>");
  EXPECT_EQ(mended("n.md", "[x](a\\(1\\).md)", {{"a(1).md", "b(2).md"}}), "[x](b\\(2\\).md)");
}

TEST(Links, OtherFormats) {
  const Moves moves = {{"a/p.png", "b/q \"1\".png"}};
  EXPECT_EQ(mended("n.html", "<nav><img src=a/p.png></nav><!-- <img src=a/p.png> -->", moves),
            "<nav><img src=b/q%20%221%22.png></nav><!-- <img src=a/p.png> -->");
  EXPECT_EQ(mended("n.md", "<video poster=\"a/p.png\"></video>", moves),
            "<video poster=\"b/q%20%221%22.png\"></video>");
  EXPECT_EQ(mended("a/n.org", "[[file:p.org::*Top][p]] [[./p.org]]", {{"a/p.org", "a/c/q r.org"}}),
            "[[file:c/q r.org::*Top][p]] [[./c/q r.org]]");
  constexpr std::string_view kCanvas =
      R"({{"nodes":[{{"id":"1","type":"file","file":"{}"}},{{"id":"2","type":"text","text":"\n![[{}]]"}}]}})";
  EXPECT_EQ(mended("n.canvas", formatted(kCanvas, "a\\/p.png", "p.png"), moves),
            formatted(kCanvas, R"(b/q \"1\".png)", R"(q \"1\".png)"));
}

TEST(Links, FrontMatterStaysValid) {
  EXPECT_EQ(mended("n.md", "---\nup: '[[Plan]]' # c\nsee: [\"[[Plan|p]]\"]\n---\n",
                   {{"Plan.md", "Bob's.md"}}),
            "---\nup: \"[[Bob's]]\" # c\nsee: [\"[[Bob's|p]]\"]\n---\n");
}

TEST(Links, AMovedNoteKeepsItsOwn) {
  EXPECT_EQ(mended("a/n.md", "![](i.png) [[o]] [x](../../src/) [y](./gone.md) [[#Top]] [z](n.md)",
                   {{"a/n.md", "b/c/n.md"}}, {"a/i.png", "a/o.md"}),
            "![](../../a/i.png) [[o]] [x](../../../src/) [y](../../a/gone.md) [[#Top]] [z](n.md)");
}

TEST(Links, ANewNameCapturesNothing) {
  EXPECT_EQ(mended("n.md", "[[Plan]]", {{"x.md", "Plan.md"}}, {"a/Plan.md"}), "[[a/Plan]]");
  EXPECT_EQ(mended("n.md", "[[Plan]] [[x]]", {{"x.md", "far/away/Plan.md"}}, {"a/Plan.md"}),
            "[[a/Plan]] [[far/away/Plan]]");
}

TEST(Links, AliasesAndSiteAddresses) {
  const Files files = {{"p.md", "---\naliases: [Big]\n---\n"}, {"n.md", "[[Big]]"}};
  EXPECT_EQ(after(files, {{"p.md", "q.md"}}).at("n.md"), "[[Big]]");
  EXPECT_EQ(mended("n.md", "[x](/en/docs/Web/Old#a) [y](web/old/)",
                   {{"web/old/index.md", "web/new/index.md"}}),
            "[x](/en/docs/Web/new#a) [y](web/new/)");
}

TEST(Links, ANameThatNoWikilinkHoldsIsRefused) {
  for (const char* name : {"a#b.md", "a|b.md", "a]]b.md"}) {
    EXPECT_THROW(mended("n.md", "[[p]]", {{"p.md", name}}), std::bad_optional_access) << name;
  }
  EXPECT_EQ(mended("n.md", "[x](p.md)", {{"p.md", "a#b.md"}}), "[x](a%23b.md)");
}

class RandomVault {
 public:
  explicit RandomVault(unsigned seed) : random_(seed) {
    while (files.size() < 10) files.try_emplace(free_path());
    for (auto& [path, text] : files) {
      for (int links = 0; links < 6; ++links) text += link(path, any_file()) + "\n\n";
    }
  }

  Files files;

  Moves moves() {
    Moves moves;
    for (std::size_t count = 1 + pick(3); count > 0; --count) {
      const std::string from = any_file();
      const std::string to = free_path();
      files.try_emplace(to);
      if (!moves.try_emplace(from, to).second || files.at(from).empty()) moves.erase(from);
    }
    std::erase_if(files, [](const auto& file) { return file.second.empty(); });
    return moves;
  }

 private:
  std::size_t pick(std::size_t count) { return random_() % count; }
  std::string any_file() {
    return std::next(files.begin(), std::ssize(files) * pick(100) / 100)->first;
  }

  std::string free_path() {
    constexpr std::array kFolders = {"", "a/", "a/b/", "b/", "c d/", "a/Plan/"};
    constexpr std::array kNames = {"Plan", "index", "Café", "x (1)",
                                   "b",    "v1.2",  "日記", "50% & up"};
    for (;;) {
      const char* folder = kFolders.at(pick(kFolders.size()));
      std::string path = formatted("{}{}.md", folder, kNames.at(pick(kNames.size())));
      if (!files.contains(path)) return path;
    }
  }

  std::string link(const std::string& from, const std::string& to) {
    const std::string way = Path("/" + to).lexically_relative(Path("/" + from).parent_path());
    const std::array<std::string, 6> targets = {
        to, "/" + to, way, "./" + way, std::string(file_name(to)), Path(way).parent_path() / ""};
    std::string target = targets.at(pick(targets.size()));
    if (target.ends_with(".md") && pick(2) == 0) target.resize(target.size() - 3);
    switch (pick(4)) {
      case 0:
        return formatted("[[{}#Top|label]]", target);
      case 1:
        return formatted("![[{}]]", target);
      case 2:
        return formatted("[label](<{}#top>)", target);
      default:
        return formatted("<a href=\"{}\">label</a>", target);
    }
  }

  std::mt19937 random_;
};

TEST(Links, LeadToTheSameFilesAfterAnyMoves) {
  std::size_t changed = 0;
  for (unsigned seed = 0; seed < 100; ++seed) {
    RandomVault vault(seed);
    for (int round = 0; round < 3; ++round) {
      const Moves moves = vault.moves();
      const Files moved = after(vault.files, moves);
      const NoteNames names(entries_of(vault.files), {}, {});
      const NoteNames new_names(entries_of(moved), {}, {});
      for (const auto& [path, text] : vault.files) {
        const std::string new_path = path_after(moves, path);
        const auto old_links = written_links(read_document(path, text, {}));
        const auto new_links = written_links(read_document(new_path, moved.at(new_path), {}));
        ASSERT_EQ(old_links.size(), new_links.size()) << seed;
        for (std::size_t at = 0; at < old_links.size(); ++at) {
          const NoteEntry* was = names.resolve(path, old_links[at].target);
          if (was == nullptr) continue;
          const NoteEntry* is = new_names.resolve(new_path, new_links[at].target);
          ASSERT_EQ(is != nullptr ? is->path : "", path_after(moves, was->path))
              << seed << ": " << old_links[at].target << " in " << path;
          if (old_links[at].target != new_links[at].target) ++changed;
        }
      }
      vault.files = moved;
    }
  }
  EXPECT_GT(changed, 2000);
}

}  // namespace
}  // namespace ibid
