#include <archive.h>
#include <archive_entry.h>
#include <gmock/gmock.h>

#include <map>
#include <random>

#include "base/error.h"
#include "base/testing.h"
#include "base/text.h"
#include "document/docx/docx.h"
#include "document/markdown/markdown_text.h"
#include "document/org/org_markdown.h"
#include "document/scanning.h"

namespace ibid {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::ThrowsMessage;

std::string all_text(const Document& document) { return readable_text(document, whole(document)); }

std::string header_above(const Document& document, std::string_view cell) {
  return readable_text(document,
                       table_header_at(document, document.text.rfind(cell)).value_or(Range{}));
}

template <typename Thing>
std::vector<std::string> each(const std::vector<Thing>& things, std::string Thing::* field) {
  std::vector<std::string> values(things.size());
  std::ranges::transform(things, values.begin(), field);
  return values;
}

const Passage& passage_with(const Document& document, std::string_view words) {
  const auto at = static_cast<Offset>(document.text.find(words));
  return overlapping(document.passages, {at, at + 1}).front();
}

TEST(Csv, ReadsAlikeHoweverItIsSaved) {
  for (const char* text : {
           "Item,Price\n\"Kiln \"\"XL\"\"\",\"1,5\"\nClay,\"2,5\"\n",
           "\uFEFFItem;Price\r\nKiln \"XL\";1,5\r\n;\r\n\r\nClay;2,5",
           "Item\tPrice\t\nKiln \"XL\"\t1,5\t\nClay\t2,5\t\n",
           "Item | Price\rKiln \"XL\" | 1,5\rClay | 2,5\r",
           "```csv\nItem;Price\nKiln \"XL\";1,5\nClay;2,5\n```\n",
           "sep=:\nItem:Price\nKiln \"XL\":1,5\nClay:2,5\n",
           "Item, Price\n\"Kiln\n\\\"XL\\\"\", \"1,5\"\nClay, =\"2,5\"\n",
       }) {
    const Document table = read_document("Prices.CSV", text, {});
    EXPECT_EQ(all_text(table), "Item | Price\nKiln \"XL\" | 1,5\nClay | 2,5") << text;
    EXPECT_EQ(header_above(table, "Clay"), "Item | Price") << text;
  }
}

TEST(Csv, FindsTheHeaderOrKnowsThatThereIsNone) {
  const Document titled = read_document(
      "a.csv",
      "Glaze stock,,\nCounted:,2026-03-04,\n,,\nName,Kg,Shelf\nAsh,4,B\nTin,2\n,7,C,spare\n", {});
  EXPECT_EQ(titled.title, "Glaze stock");
  EXPECT_EQ(header_above(titled, "Tin"), "Name | Kg | Shelf");
  EXPECT_THAT(all_text(titled), HasSubstr("\nTin | 2\n| | 7 | C | spare"));
  EXPECT_EQ(header_above(read_document("a.csv", "Ash,4\nTin,2\n", {}), "Tin"), "");
  EXPECT_EQ(header_above(read_document("a.csv", ",2025\nTin,2\nAsh,3\n", {}), "Tin"), "| | 2025");
  EXPECT_EQ(read_document("a.csv", "a,b\n\"Ash,4\nTin,\"2\"\n", {}).blocks.size(), 3);
}

TEST(Csv, EveryRowOfALargeFileIsQuotableUnderItsHeader) {
  std::string text = "Id,Name\n";
  for (int row = 0; row < 100'000; ++row) text += formatted("{0},\"Pot, no. {0}\"\n", row);
  const Document table = read_document("a.csv", text, {});
  std::size_t rows = 0;
  for (const Passage& passage : table.passages) {
    for (const Range row : sentences(table, passage))
      rows += table_header_at(table, row.start) == Range{0, 7};
  }
  EXPECT_EQ(rows, 100'000);
}

constexpr const char* kOrg = R"(:PROPERTIES:
:ID:       7f3a
:ROAM_ALIASES: "The shed" Studio
:END:
#+TITLE: Pottery /studio/
#+FILETAGS: :craft:home:
#+DATE: [2026-03-04 Wed]
#+STARTUP: overview
#+TODO: PLAN(p) | FIRED
# private remark
* PLAN [#A] Rebuild the kiln :urgent:
  DEADLINE: <2026-04-01 Wed +1y>
  :LOGBOOK:
  CLOCK: [2026-03-01 Sun 10:00]
  :END:
  Use *soft* brick from [[file:Suppliers.org::*Brick][the yard]], +not+ =a*b=,
  see [[id:9c][Burners]].
  - [X] Measure
    1. twice
  | Part | Cost |
  |------+------|
  | Arch | 40   |
  #+begin_src sh :results none
  fire *now*
  #+end_src
* FIRED Test tiles
  SCHEDULED: <2026-03-09 Mon>
* COMMENT Drafts
** private draft
)";

TEST(Org, GivesItsFacts) {
  const Document org = read_document("a.org", kOrg, {});
  EXPECT_EQ(org.title, "Pottery studio");
  EXPECT_EQ(date_text(*org.date), "2026-03-04");
  EXPECT_THAT(org.aliases, ElementsAre("id:7f3a", "The shed", "Studio"));
  EXPECT_THAT(each(org.tags, &Mention::name), ElementsAre("craft", "home", "urgent"));
  EXPECT_THAT(each(org.links, &Link::target), ElementsAre("Suppliers.org", "id:9c"));
  EXPECT_EQ(org.links[0].heading, "Brick");
  ASSERT_THAT(each(org.tasks, &Task::text),
              ElementsAre("Rebuild the kiln", "Measure", "Test tiles"));
  EXPECT_EQ(org.tasks[0].priority, Task::Priority::high);
  EXPECT_EQ(date_text(*org.tasks[0].due), "2026-04-01");
  EXPECT_EQ(org.tasks[0].recurrence, "+1y");
  EXPECT_EQ(org.tasks[2].state, Task::State::done);
  EXPECT_EQ(header_above(org, "Arch"), "| Part | Cost |");
}

TEST(Org, ReadsWithoutSyntaxAndComments) {
  const Document org = read_document("a.org", kOrg, {});
  EXPECT_THAT(all_text(org),
              HasSubstr("Use soft brick from the yard, ~~not~~ `a*b`,\nsee Burners."));
  for (const char* hidden : {"private", "CLOCK", "overview", "7f3a", "#+", ":results"}) {
    EXPECT_FALSE(all_text(org).contains(hidden)) << hidden;
    EXPECT_FALSE(org_as_markdown(org).markdown.contains(hidden)) << hidden;
  }
  const Passage& bare_headline = passage_with(org, "Test tiles");
  EXPECT_THAT(bare_headline.headings, IsEmpty());
  EXPECT_EQ(readable_text(org, sentences(org, bare_headline).at(0)),
            "FIRED Test tiles\nSCHEDULED: 2026-03-09 Mon");
}

TEST(Canvas, CardsAreNotesUnderTheirGroups) {
  const Document canvas = read_document("Board.canvas", R"({"nodes": [
    {"id": "a", "type": "text", "x": 10, "y": 10, "width": 50, "height": 50, "style": {"text": "x"},
     "text": "# Glaze\nCaf\u00e9 \"ash\" \ud83d\udd25 needs [[Kiln|heat]] #craft"},
    {"id": "b", "type": "file", "file": "Notes/Kiln.md", "subpath": "#Arch", "x": 500},
    {"id": "c", "type": "link", "url": "https:\/\/example.org", "x": 700},
    {"id": "g", "type": "group", "label": "Spring", "x": -5, "y": -5, "width": 2e2, "height": 200}],
    "edges": [{"fromNode": "a", "toNode": "b", "label": "is fired in"}]})",
                                        {});
  EXPECT_EQ(canvas.title, "Board");
  const Passage& card = passage_with(canvas, "Glaze");
  EXPECT_EQ(readable_text(canvas, card.range), "Glaze\nCafé \"ash\" 🔥 needs heat #craft");
  EXPECT_THAT(card.headings, ElementsAre("Spring", "Glaze"));
  EXPECT_THAT(passage_with(canvas, "Notes/").headings, IsEmpty());
  EXPECT_THAT(passage_with(canvas, "is fired").headings, ElementsAre("Glaze → is fired in → Kiln"));
  EXPECT_THAT(each(canvas.links, &Link::target),
              ElementsAre("Kiln", "Notes/Kiln.md", "https://example.org"));
  EXPECT_EQ(canvas.slice(canvas.links[0].target_range), "Kiln");
  EXPECT_THAT(each(canvas.tags, &Mention::name), ElementsAre("craft"));
  EXPECT_THAT([] { read_document("a.canvas", R"({"nodes": [)", {}); },
              ThrowsMessage<Error>(HasSubstr("not valid")));
}

TEST(MarkdownText, ReadsAsTheText) {
  const auto pieces =
      split("a,é,1, , ,.,),#,*,_,`,[,],(,<b>,>,-,+,=,~,%,$,^,&amp;,\\,|,:,@,!,\n", ',');
  std::mt19937 random(4);
  for (int round = 0; round < 3000; ++round) {
    std::string text;
    for (auto count = random() % 14; count > 0; --count) text += pieces[random() % pieces.size()];
    if (text.starts_with("  ") || text.contains("\n  ")) continue;
    const Document note = read_document("a.md", markdown_text(text), {});
    ASSERT_EQ(collapse_spaces(all_text(note)), collapse_spaces(text)) << note.text;
    ASSERT_EQ(note.tags.size() + note.people.size() + note.links.size() + note.properties.size(), 0)
        << note.text;
  }
}

using Files = std::map<std::string, std::string>;

std::string zipped(const Files& files) {
  std::string zip(1 << 20, '\0');
  std::size_t size = 0;
  archive* writer = archive_write_new();
  archive_write_set_format_zip(writer);
  archive_write_set_options(writer, "compression-level=1");
  archive_write_open_memory(writer, zip.data(), zip.size(), &size);
  for (const auto& [path, bytes] : files) {
    archive_entry* entry = archive_entry_new();
    archive_entry_set_pathname(entry, path.c_str());
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_write_header(writer, entry);
    archive_write_data(writer, bytes.data(), bytes.size());
    archive_entry_free(entry);
  }
  archive_write_free(writer);
  return zip.substr(0, size);
}

std::string word_file(const std::string& body, const std::string& prologue = "") {
  return zipped({
      {"_rels/.rels", R"(<R><R Id="1" Type="x/officeDocument" Target="/word/main.xml"/></R>)"},
      {"word/main.xml", prologue + R"(<document xmlns="w"><body>)" + body + "</body></document>"},
      {"word/_rels/main.xml.rels", R"(<R><R Id="s" Type="x/styles" Target="s.xml"/>
         <R Id="n" Type="x/numbering" Target="n.xml"/><R Id="f" Type="x/footnotes" Target="f.xml"/>
         <R Id="h" Target="https://example.org/a b" TargetMode="External"/></R>)"},
      {"word/s.xml", R"(<styles><style styleId="Titel"><name val="Title"/></style>
         <style styleId="U1"><name val="heading 1"/></style>
         <style styleId="Own"><basedOn val="U1"/></style></styles>)"},
      {"word/n.xml", R"x(<numbering><abstractNum abstractNumId="0">
         <lvl ilvl="0"><start val="3"/><numFmt val="decimal"/><lvlText val="%1."/></lvl>
         <lvl ilvl="1"><numFmt val="lowerLetter"/><lvlText val="%1%2)"/></lvl></abstractNum>
         <num numId="1"><abstractNumId val="0"/></num></numbering>)x"},
      {"word/f.xml",
       R"(<notes><footnote id="2"><p><r><t>Estimated</t></r></p></footnote></notes>)"},
  });
}

std::string run(std::string_view text) { return formatted("<r><t>{}</t></r>", text); }

std::string paragraph(std::string_view text, std::string_view properties = "") {
  return formatted("<p><pPr>{}</pPr>{}</p>", properties, run(text));
}

std::string cell(std::string_view text, std::string_view properties = "") {
  return formatted("<tc><tcPr>{}</tcPr>{}</tc>", properties, paragraph(text));
}

TEST(Docx, KeepsHeadingsListsAndTables) {
  const auto item = [](const char* text, int level) {
    return paragraph(text, formatted(R"(<numPr><ilvl val="{}"/><numId val="1"/></numPr>)", level));
  };
  EXPECT_EQ(
      docx_to_markdown(word_file(paragraph("Lease", R"(<pStyle val="Titel"/>)") +
                                 paragraph("Rent", R"(<pStyle val="Own"/>)") +
                                 paragraph("Due", R"(<outlineLvl val="1"/>)") + item("Pay", 0) +
                                 item("monthly", 1) + item("by bank", 1) + item("Leave", 0) +
                                 "<tbl><tr>" + cell("Room") +
                                 cell("Cost", R"(<gridSpan val="2"/>)") + "</tr><tr>" +
                                 cell("A|B", R"(<vMerge val="restart"/>)") + cell("1") + cell("2") +
                                 "</tr><tr>" + cell("", "<vMerge/>") + cell("3") + "</tr></tbl>")),
      "# Lease\n\n## Rent\n\n### Due\n\n3. Pay\n   - 3a) monthly\n   - 3b) by bank\n4. Leave\n\n"
      "| Room | Cost | Cost |\n|---|---|---|\n| A\\|B | 1 | 2 |\n| A\\|B | 3 | |\n");
}

TEST(Docx, ReadsWhatTheAuthorSees) {
  const std::string box =
      "<drawing><txbxContent>" + paragraph("Boxed") + "</txbxContent></drawing>";
  const std::string markdown = docx_to_markdown(word_file(
      "<p>" + run("# [[a]] costs ") + "<del>" + run("5") + "</del><ins>" + run("7") +
      R"(</ins><r><footnoteReference id="2"/></r><hyperlink id="h">)" + run(" he") + run("re ") +
      "</hyperlink><r><rPr><b/></rPr><t>now</t></r><r><rPr><vanish/></rPr><t>unseen</t></r>"
      "<r><AlternateContent><Choice>" +
      box + "</Choice><Fallback>" + box + "</Fallback></AlternateContent></r></p>"));
  EXPECT_EQ(markdown,
            "\\# \\[\\[a\\]\\] costs 7[^1] [here](https://example.org/a%20b) **now**\n\n[^1]: "
            "Estimated\n\nBoxed\n");
  EXPECT_THAT(all_text(read_document("a.md", markdown, {})), HasSubstr("Estimated"));
}

TEST(Docx, SaysWhyItCannotBeRead) {
  using namespace std::string_literals;
  const std::string good = word_file(paragraph("Text"));
  const std::pair<std::string, const char*> files[] = {
      {"\xD0\xCF\x11\xE0"s, "older .doc"},
      {"\xD0\xCF\x11\xE0 E\0n\0c\0r\0y\0p\0t\0e\0d\0P\0a\0c\0k"s, "password"},
      {good.substr(0, good.size() / 2), "damaged"},
      {zipped({{"a.txt", "a"}}), "not a Word document"},
      {word_file(paragraph("&a;"), R"(<!DOCTYPE document [<!ENTITY a "b">]>)"), "damaged"},
      {word_file("<tbl><tr>" + cell(std::string(400'000, 'a'), R"(<gridSpan val="60"/>)") +
                 cell("b") + "</tr></tbl>"),
       "more than 20"},
  };
  for (const auto& [bytes, reason] : files) {
    EXPECT_THAT([&] { docx_to_markdown(bytes); }, ThrowsMessage<Error>(HasSubstr(reason)));
  }
}

TEST(Docx, ReadsFilesSavedByWord) {
  const auto data = testing::public_data();
  if (!data) GTEST_SKIP() << "the public test data is absent";
  const auto count = [&](const char* name, BlockKind kind) {
    const std::string markdown = docx_to_markdown(read_file(*data / "documents/docx" / name));
    return std::ranges::count(read_document("a.md", markdown, {}).blocks, kind, &Block::kind);
  };
  EXPECT_EQ(count("word_tables.docx", BlockKind::table_header), 7);
  EXPECT_GT(count("docx_lists.docx", BlockKind::list_item), 15);
}

}  // namespace
}  // namespace ibid
