#include "document/document.h"

#include <gmock/gmock.h>

#include "base/testing.h"
#include "base/text.h"
#include "document/ontology.h"

namespace ibid {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using Texts = std::vector<std::string>;

Document note(std::string text, std::string_view path = "Note.md") {
  return read_document(path, std::move(text), {});
}

std::string day(const std::optional<Date>& date) { return date ? date_text(*date) : "none"; }

template <typename Thing>
Texts each(const std::vector<Thing>& things, std::string Thing::* field) {
  Texts texts;
  for (const Thing& thing : things) texts.push_back(thing.*field);
  return texts;
}

template <typename Thing>
Texts written(const Document& document, const std::vector<Thing>& things,
              Range Thing::* field = &Thing::range) {
  Texts texts;
  for (const Thing& thing : things) texts.emplace_back(document.slice(thing.*field));
  return texts;
}

std::string readable(const Document& document) {
  return readable_text(document, {0, static_cast<std::uint32_t>(document.text.size())});
}

Texts quotes(const Document& document) {
  Texts texts;
  for (const Passage& passage : document.passages) {
    for (const Range range : sentences(document, passage))
      texts.emplace_back(document.slice(range));
  }
  return texts;
}

std::string repeated(std::string_view text, int times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

TEST(Formats, GoByNameInAnyCase) {
  EXPECT_EQ(format_of("a/B.MD"), Format::markdown);
  EXPECT_EQ(format_of("page.Htm"), Format::html);
  EXPECT_EQ(format_of("a.txt"), Format::text);
  for (const char* name : {"src/Makefile", "CMakeLists.txt", "a.c++", "b.PY"}) {
    EXPECT_EQ(format_of(name), Format::code) << name;
  }
  for (const char* name :
       {"a.png", "md", "a.md/b", "Cargo.lock", "package-lock.json", "a.min.js"}) {
    EXPECT_EQ(format_of(name), std::nullopt) << name;
  }
}

TEST(Bytes, OtherEncodingsBecomeUtf8) {
  EXPECT_EQ(note("\uFEFF# Title\r\n").text, "\uFEFF# Title\r\n");
  const Document wide = note(std::string("\xFF\xFE#\0 \0C\0a\0f\0\xE9\0", 14));
  EXPECT_EQ(wide.title, "Café");
  EXPECT_TRUE(wide.transcoded);
  EXPECT_EQ(note("We met at the caf\xE9 and she said \x93yes\x94 to the plan.").text,
            "We met at the café and she said “yes” to the plan.");
  EXPECT_EQ(
      note(repeated("\x82\xB1\x82\xEA\x82\xCD\x93\xFA\x96\x7B\x8C\xEA\x82\xC5\x82\xB7", 3)).text,
      repeated("これは日本語です", 3));
}

TEST(Bytes, WhatIsNotTextIsRefused) {
  EXPECT_THROW(note(std::string("\x89PNG\r\n\x1A\n\0\0", 10)), Error);
  EXPECT_THROW(note(repeated("\x01\x02 a", 50)), Error);
  EXPECT_THROW(note(repeated("f(a);", 20'000), "app.js"), Error);
}

TEST(Bytes, Base64IsInNoPassage) {
  const std::string line = repeated("iVBORw0K", 8);
  for (const auto& [path, text] : std::vector<std::pair<std::string, std::string>>{
           {"a.md",
            "# T\n\nBefore ![cat](data:image/png;base64," + repeated(line, 99) + ") after."},
           {"a.md", "---\ncover: data:image/png;base64," + line + "\n---\nBefore after."},
           {"a.html", "<p>Before <img src='data:image/png;base64," + line + "'> after."},
           {"a.txt", "Before\n\n" + repeated(line + "\n", 9) + "iVBOR==\nafter."}}) {
    const Document document = note(text, path);
    std::string all;
    for (const Passage& passage : document.passages) all += document.slice(passage.range);
    EXPECT_FALSE(all.contains("iVBOR") || readable(document).contains("iVBOR")) << all;
    EXPECT_TRUE(all.contains("Before") && all.contains("after.")) << all;
  }
}

TEST(Title, ComesFromPropertyHeadingOrName) {
  EXPECT_EQ(note("---\ntitle: \"A: b\"\n---\n# C").title, "A: b");
  EXPECT_EQ(note("title:: A/b\n\n- text").title, "A/b");
  EXPECT_EQ(note("<!-- c -->\n\nThe *plan*\n===\n").title, "The plan");
  const Document unnamed = note("Text\n\n# Late", "pages/A___b%3F.md");
  EXPECT_EQ(unnamed.title, "A/b?");
  EXPECT_TRUE(unnamed.title_from_name);
  EXPECT_EQ(note("", "100% done.md").title, "100% done");
}

TEST(FrontMatter, GivesPropertiesAndWhatTheyMean) {
  const Document document = note(R"(---
type: "[[Kinds/Meeting]]"
aliases: [Kick-off, "Start, the"]
tags:
- work/apollo
- "#urgent"
# A comment.
attendees:
  - "[[Ada Byron|Ada]]"
  - Tom
project: [[Apollo]]
empty:
place: {city: Oslo}
summary: >
  One
  two
---
Body)");
  EXPECT_FALSE(document.front_matter_broken);
  EXPECT_THAT(document.types, ElementsAre("Meeting"));
  EXPECT_THAT(document.aliases, ElementsAre("Kick-off", "Start, the"));
  EXPECT_THAT(each(document.tags, &Mention::name), ElementsAre("work/apollo", "urgent"));
  EXPECT_THAT(written(document, document.tags), ElementsAre("work/apollo", "#urgent"));
  EXPECT_THAT(each(document.people, &Mention::name), ElementsAre("Ada Byron", "Tom"));
  EXPECT_THAT(each(document.links, &Link::property), ElementsAre("type", "attendees", "project"));
  EXPECT_EQ(document.slice(document.properties[4].value), "[[Apollo]]");
  ASSERT_EQ(document.passages.size(), 2);
  EXPECT_TRUE(document.passages[0].front_matter);
  EXPECT_EQ(readable_text(document, document.passages[0].range),
            "type: Kinds/Meeting\naliases: Kick-off, Start, the\ntags: work/apollo, #urgent\n"
            "attendees: Ada, Tom\nproject: Apollo\nplace: city: Oslo\nsummary: One two");
}

TEST(FrontMatter, BrokenYamlLosesNothing) {
  for (const std::string bad : {"a: b: c", "a: [1, 2", "a: \"open", "a: {{date}} {{time}}"}) {
    const Document document = note("---\n" + bad + "\ntags: x y\n---\n# Title\nBody");
    EXPECT_TRUE(document.front_matter_broken) << bad;
    EXPECT_THAT(each(document.tags, &Mention::name), ElementsAre("x", "y"));
    EXPECT_EQ(readable(document), bad + "\ntags: x y\nTitle\nBody");
  }
  EXPECT_EQ(readable(note("---\ndate: {{date}}\n---\nBody")), "date: {{date}}\nBody");
  EXPECT_EQ(readable(note("---\nJust prose.\n\n---\nBody")), "Just prose.\nBody");
  EXPECT_EQ(readable(note("---\na: never closed\n\nBody")), "a: never closed\nBody");
  EXPECT_FALSE(note("---\na: &x 1\nb: *x\n---\n").front_matter_broken);
}

TEST(Fields, AreReadAsLogseqAndDataviewWriteThem) {
  const Document document = note(
      "- alias:: One, [[Two, too]]\n  tags:: a b, #c\n- Text [rating:: 5] (std::vector)\n"
      "  id:: 60a77d61-fc7d-46e7-b34f-c8eb4f54dce2\n  collapsed:: true\n\t- type:: [[Command]]\n");
  EXPECT_THAT(document.aliases, ElementsAre("One", "Two, too"));
  EXPECT_THAT(each(document.tags, &Mention::name), ElementsAre("a b", "c"));
  EXPECT_THAT(written(document, document.properties, &Property::value),
              ElementsAre("One, [[Two, too]]", "a b, #c", "5", "[[Command]]"));
  EXPECT_THAT(document.types, IsEmpty());
  EXPECT_EQ(document.anchors.size(), 1);
  EXPECT_FALSE(readable(document).contains("60a77d61") || readable(document).contains("collapsed"));
}

TEST(Links, HaveTheirPartsAndTheBytesToRename) {
  const Document document = note(
      "[[a/B#Head|label]] ![[c.png|300]] [[#^blk]] [x](My%20Note.md#A%20b) [y](<d e.md> \"t\")\n"
      "(see https://example.org/a_(b)#part). `[[no]]` \\[[no]] <img src=\"f.png\"> [z][ref]\n\n"
      "| h |\n|-|\n| [[G\\|g]] |\n\n[ref]: h.md\n");
  EXPECT_THAT(each(document.links, &Link::target),
              ElementsAre("a/B", "c.png", "", "My Note.md", "d e.md",
                          "https://example.org/a_(b)#part", "f.png", "G", "h.md"));
  EXPECT_THAT(written(document, document.links, &Link::target_range),
              ElementsAre("a/B", "c.png", "", "My%20Note.md", "d e.md",
                          "https://example.org/a_(b)#part", "f.png", "G", "h.md"));
  EXPECT_EQ(document.links[0].heading, "Head");
  EXPECT_EQ(document.links[0].label, "label");
  EXPECT_TRUE(document.links[1].embed);
  EXPECT_EQ(document.links[2].block, "blk");
  EXPECT_EQ(document.links[3].heading, "A b");
  EXPECT_TRUE(document.links[5].external);
}

TEST(Mentions, AreOnlyWhatWasMeant) {
  const Document document = note(
      "#a/b, #日本語 #[[two words]] @ada.byron. @[[Tom Lee]] (@zoë) #123 C# a@b.org josé@b.org\n"
      "https://x.org/@me/#part `#fff @no` @scope/pkg @5pm $a #b$ %% #no %%\n\n"
      "```sh\n# comment #fff @no\n```\n\n    #no\n");
  EXPECT_THAT(written(document, document.tags), ElementsAre("#a/b", "#日本語", "#[[two words]]"));
  EXPECT_THAT(each(document.people, &Mention::name), ElementsAre("ada.byron", "Tom Lee", "zoë"));
  EXPECT_THAT(document.passages.at(0).headings, IsEmpty());

  const Document code = note("# comment #fff @ada 2026-03-03\n\n    x = *a*\n", "a.py");
  EXPECT_EQ(code.title, "a.py");
  EXPECT_TRUE(code.tags.empty() && code.people.empty() && code.dates.empty());
  EXPECT_EQ(readable(code), "# comment #fff @ada 2026-03-03\n\n    x = *a*");
}

TEST(Dates, AreFoundInTextButNeverGuessed) {
  for (const std::string text :
       {"2026-03-13", "@@2026-03-13", "13 March 2026", "March 13th, 2026", "13th of Mar. 2026",
        "13. März 2026", "13 de marzo de 2026", "2026年3月13日", "13/03/2026", "3/13/2026"}) {
    const Document document = note("On " + text + ".");
    ASSERT_THAT(written(document, document.dates), ElementsAre(text));
    EXPECT_EQ(day(document.dates[0].date), "2026-03-13");
  }
  EXPECT_THAT(note("01/02/2024 2026-02-30 v2026.1.2 12026-03-03 3 apples 2026 March 2026").dates,
              IsEmpty());
}

TEST(Dates, OfNotesAndPassages) {
  for (const char* path : {"d/2026-03-04.md", "journals/2026_03_04.md", "Mar 4th, 2026.md",
                           "d/2026/03/04.md", "2026-03-04 Review.md", "202603041200 Idea.md"}) {
    EXPECT_EQ(day(note("---\ncreated: 2020-01-01\n---", path).date), "2026-03-04") << path;
  }
  EXPECT_EQ(day(note("", "04-03-2026.md").date), "none");
  const Document log =
      note("---\ndate: 2026-01-01T10:00\n---\n## [[2026-02-02]]\n### A\nx\n## B\ny");
  EXPECT_EQ(day(log.passages.at(1).date), "2026-02-02");
  EXPECT_EQ(day(log.passages.at(2).date), "2026-01-01");
}

TEST(Tasks, AreReadInEveryDialect) {
  const Document document = note(
      "- [ ] Pay [[Rent]] ⏫ 🔁 every month 🛫 2026-03-01 ⏳ 2026-03-02 📅 2026-03-03 ^id\n"
      "> 1. [x] Ship [completion:: 2026-03-04] (priority:: low)\n\n"
      "* [/] Call @ada @@5 March 2026\n* [-] Drop ✅ all\n* [→] Odd\n* [1](a.md)\n* TODOS\n"
      "- LATER [#A] Run\n  collapsed:: true\n  SCHEDULED: <2026-03-06 Fri 7:00 .+1d>\n");
  const std::vector<Task>& tasks = document.tasks;
  ASSERT_THAT(each(tasks, &Task::text),
              ElementsAre("Pay Rent", "Ship", "Call @ada", "Drop ✅ all", "Odd", "Run"));
  EXPECT_THAT(written(document, tasks, &Task::status),
              ElementsAre(" ", "x", "/", "-", "→", "LATER"));
  EXPECT_THAT((Texts{day(tasks[0].start), day(tasks[0].scheduled), day(tasks[0].due),
                     day(tasks[1].done), day(tasks[2].due), day(tasks[5].scheduled)}),
              ElementsAre("2026-03-01", "2026-03-02", "2026-03-03", "2026-03-04", "2026-03-05",
                          "2026-03-06"));
  EXPECT_EQ(tasks[0].recurrence, "every month");
  EXPECT_EQ(tasks[5].recurrence, ".+1d");
  EXPECT_EQ(tasks[0].priority, Task::Priority::high);
  EXPECT_EQ(tasks[1].priority, Task::Priority::low);
  EXPECT_EQ(tasks[1].state, Task::State::done);
  EXPECT_EQ(tasks[2].state, Task::State::doing);
  EXPECT_EQ(tasks[3].state, Task::State::cancelled);
}

TEST(Passages, FollowHeadings) {
  const Document document = note("# T\n\nIntro\n## A\n### B\ntext\n## C\n\t- outline\n\t-\n## End");
  ASSERT_THAT(written(document, document.passages),
              ElementsAre("# T\n\nIntro", "## A\n### B\ntext", "## C\n\t- outline", "## End"));
  EXPECT_THAT(document.passages[0].headings, IsEmpty());
  EXPECT_THAT(document.passages[1].headings, ElementsAre("A", "B"));
  EXPECT_EQ(readable_text(document, document.passages[2].range), "C\n- outline");
  EXPECT_EQ(note("# Title\n\n" + repeated("Fifteen bytes. ", 100)).passages.size(), 1);
  EXPECT_THAT(written(note(""), note("").passages), ElementsAre(""));
}

TEST(Passages, CutLongBlocksBetweenTheirParts) {
  for (const auto& [start, part] :
       std::vector<std::pair<std::string, std::string>>{{"", "One more sentence. "},
                                                        {"", "- an item\n"},
                                                        {"|h|\n|-|\n", "| a row |\n"},
                                                        {"```\n", "a_line();\n"},
                                                        {"", "字"}}) {
    const Document document = note("## H\n" + start + repeated(part, 2000));
    const Texts passages = written(document, document.passages);
    EXPECT_THAT(document.text.size() / passages.size(),
                ::testing::AllOf(::testing::Gt(900), ::testing::Lt(1300)))
        << part;
    for (const std::string& passage : passages) {
      EXPECT_LE(passage.size(), 1800);
      EXPECT_TRUE(passage.ends_with(trim(part))) << passage;
    }
  }
}

TEST(Readable, DropsMarkupAndKeepsCode) {
  EXPECT_EQ(readable(note("\uFEFF# A **b** #\r\n\r\n> [!tip]- Mind\r\n> _it_ ==now==, [[x|y]]\r\n"
                          "> [z](u) %%c%% &amp; <b>2*3*4</b> List<T> a_b_c `**k**  k` ^id\r\n\r\n"
                          "%%\r\nlong\r\n\r\ncomment\r\n%%\r\n- i\r\n  ```\r\n   *c*\r\n  ```")),
            "A b\ntip: Mind\nit now, y\nz & 2*3*4 List<T> a_b_c `**k**  k`\n- i\n```\n *c*\n```");
  EXPECT_EQ(readable(note("%% never closed\n\nText")), "%% never closed\nText");
}

TEST(Sentences, AreWhatOneWouldQuote) {
  EXPECT_THAT(quotes(note("# H\n**Dr. Lee** came, e.g. On\nfoot. *It rained.* Use `a. B` or x?y.\n"
                          "Am 3. März 2026 auch.\n- [x] Done\n\n今天下雨。我们在家。")),
              ElementsAre("**Dr. Lee** came, e.g. On\nfoot.", "*It rained.*", "Use `a. B` or x?y.",
                          "Am 3. März 2026 auch.", "[x] Done", "今天下雨。", "我们在家。"));
  const std::string thai = repeated("วันนี้ฝนตกหนักมาก", 4);
  EXPECT_THAT(quotes(note(thai + " " + thai)), ElementsAre(thai, thai));

  const Document table = note("Intro\n| a | b |\n|---|:-:|\n| 1. X | 2 |\n");
  EXPECT_THAT(quotes(table), ElementsAre("Intro", "| 1. X | 2 |"));
  EXPECT_EQ(table.slice(table_header_at(table, table.text.find('X')).value()), "| a | b |");
  EXPECT_EQ(table_header_at(table, 0), std::nullopt);
}

TEST(Drawings, AreRecognised) {
  EXPECT_TRUE(note("x", "a.Excalidraw.md").drawing);
  EXPECT_TRUE(note("---\n\nexcalidraw-plugin: parsed\n---\nx").drawing);
  EXPECT_FALSE(note("excalidraw-plugin: parsed").drawing);
}

TEST(Html, IsReadWithoutItsTags) {
  const Document page = note(
      "\uFEFF<!doctype html><title>Tea &amp; cake | "
      "Site</title><style>p{}</style><nav><a>Menu</a></nav>"
      "<h1>Tea &amp; cake</h1><p>It&rsquo;s <b>h</b>ot&nbsp;now.\r\n  "
      "Wait<script>a<b</script>.<br>A < b"
      "<h2>Sorts<a href=#s>¶</a></h2><ul><li><p>Green <a href='g%20t.html#x'>tea</a></ul>"
      "<table><tr><th>a<th>b<tr><td>1<td><p>2</table><pre>x\r\n  y</pre><div hidden>No</div>",
      "a.html");
  EXPECT_EQ(page.title, "Tea & cake | Site");
  EXPECT_EQ(readable(page),
            "Tea & cake\nIt’s hot now. Wait. A < b\nSorts\n- Green tea\na | b\n1 | 2\nx\n  y");
  ASSERT_EQ(page.passages.size(), 2);
  EXPECT_THAT(page.passages[1].headings, ElementsAre("Sorts"));
  EXPECT_EQ(quotes(page).at(0), "It&rsquo;s <b>h</b>ot&nbsp;now.");
  EXPECT_EQ(page.slice(page.links.at(1).target_range), "g%20t.html");
  EXPECT_EQ(page.links[1].label, "tea");
  EXPECT_EQ(readable_text(page, table_header_at(page, page.text.find("1<td>")).value()), "a | b");
  EXPECT_EQ(readable_text(page, page.passages[0].range), "Tea & cake\nIt’s hot now. Wait. A < b");
}

TEST(Conventions, ComeFromObsidian) {
  const testing::Scratch vault;
  vault.write(".obsidian/app.json", R"({"useMarkdownLinks": true, "attachmentFolderPath": "./img",
      "userIgnoreFilters": ["Archive/", "/\\.(?!ok)\\w+\\.md$/", "/(/", 7, ""]})");
  vault.write(".obsidian/daily-notes.json",
              R"({"folder": "Log/", "format": "YYYY/MMMM/[Day] DD-MM ddd", "template": "Day"})");
  vault.write(".obsidian/templates.json", "{broken");
  vault.write(".obsidian/plugins/templater-obsidian/data.json",
              R"({"templates_folder": "/Forms"})");
  const Conventions conventions = read_conventions(vault.path());
  EXPECT_EQ(conventions.link_style, Conventions::LinkStyle::markdown);
  EXPECT_EQ(conventions.attachment_folder, "./img");
  EXPECT_EQ(conventions.daily.folder, "Log");
  EXPECT_EQ(day(conventions.day_of("Log/2026/March/Day 04-03 Wed.md")), "2026-03-04");
  EXPECT_EQ(conventions.excludes("Forms/a.md"), "template");
  EXPECT_EQ(conventions.excludes("Day.md"), "template");
  EXPECT_EQ(conventions.excludes("archive/a.md"), "excluded in Obsidian");
  EXPECT_EQ(conventions.excludes("a.draft.md"), "excluded in Obsidian");
  for (const char* path : {"Forms of life.md", "a.ok.md", "b/Archive/a.md", "logseq/a.md"}) {
    EXPECT_EQ(conventions.excludes(path), std::nullopt) << path;
  }
  EXPECT_NE(conventions.fingerprint(), Conventions().fingerprint());

  vault.write(
      ".obsidian/plugins/periodic-notes/data.json",
      R"({"daily": {"enabled": true, "format": "DD.MM.YY"}, "weekly": {"template": "W.md"}})");
  EXPECT_EQ(day(read_conventions(vault.path()).day_of("04.03.26.md")), "2026-03-04");
  EXPECT_EQ(read_conventions(vault.path()).excludes("W.md"), "template");
}

TEST(Conventions, ComeFromLogseq) {
  const testing::Scratch vault;
  vault.write("logseq/config.edn",
              "{;; :journals-directory \"no\"\n :hidden [\"/old\" \"a.md\"]\n"
              " :journal/file-name-format \"dd_MM_yyyy\" :other \"x\"}");
  const Conventions conventions = read_conventions(vault.path());
  EXPECT_EQ(conventions.daily.folder, "journals");
  EXPECT_EQ(day(conventions.day_of("journals/04_03_2026.md")), "2026-03-04");
  EXPECT_EQ(conventions.excludes("old/b.md"), "hidden in Logseq");
  EXPECT_TRUE(conventions.excludes("logseq/custom.css"));
  EXPECT_TRUE(Conventions().excludes("logseq/bak/pages/a.md"));
}

TEST(Ontology, IsInferredAndDeclared) {
  Ontology ontology;
  for (const auto& [path, text] : std::vector<std::pair<std::string, std::string>>{
           {"a.md",
            "---\ntype: Standup\nreports_to: \"[[X]]\"\n---\n@ada @abyron @TomLee @sam @kim"},
           {"b.md", "type:: standup\n\n@Ada.Byron and @tl"},
           {"20 People/Ada Byron.md", "---\naliases: [Countess]\ngithub: abyron\n---"},
           {"People/Sam One.md", ""},
           {"Sam Two.md", "type:: colleague"},
           {"o.md",
            "---\ntype: ontology\n---\n## Note types\n- meeting: any talk\n  - standup\n- person\n"
            "  - colleague\n## Link types\n- `reports to` / manages\n## People\n- Tom Lee: @tl, "
            "T"}}) {
    const Document document = note(text, path);
    for (const Fact& fact : facts_of(document)) ontology.add(path, document.title, fact);
  }
  const NoteType commonest = ontology.note_types().at(0);
  EXPECT_EQ(std::tie(commonest.name, commonest.parent, commonest.notes),
            std::tuple("standup", "meeting", 2U));
  EXPECT_THAT(each(ontology.link_types(), &LinkType::inverse),
              ElementsAre("manages", "reports to"));
  EXPECT_EQ(ontology.link_types()[0].links, 1);
  EXPECT_THAT(each(ontology.people(), &Person::name),
              ElementsAre("Ada Byron", "Tom Lee", "kim", "Sam One", "Sam Two"));
  EXPECT_EQ(ontology.people()[0].mentions, 2);
  const Roster roster = ontology.roster();
  EXPECT_THAT(roster.find("@COUNTESS")->spellings,
              ElementsAre("Ada Byron", "Countess", "abyron", "ada", "Ada.Byron"));
  EXPECT_THAT(roster.find("tl")->spellings, ElementsAre("Tom Lee", "T", "tl", "TomLee"));
  EXPECT_EQ(roster.find("Sam"), nullptr);
}

}  // namespace
}  // namespace ibid
