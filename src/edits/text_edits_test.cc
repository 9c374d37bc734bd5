#include "edits/text_edits.h"

#include <gmock/gmock.h>

#include <random>
#include <ranges>

#include "base/testing.h"
#include "base/text.h"
#include "edits/html_tree.h"
#include "edits/sections.h"

namespace ibid {
namespace {

using ::testing::HasSubstr;

Document md(std::string text) { return read_document("a.md", std::move(text), {}); }
Document page(std::string text) { return read_document("a.html", std::move(text), {}); }

std::string after(const Document& note, const Splice& splice) {
  return spliced(note.text, {&splice, 1});
}
std::string edit(const Document& note, std::string_view old, std::string_view text) {
  return after(note, replaced_once(note, old, text));
}
std::string rewrite(const Document& note, std::string_view selection, std::string_view text) {
  return after(note, replaced_selection(note, selection, text));
}
std::string append(const Document& note, std::string_view text, std::string_view heading = "") {
  return after(note, heading.empty() ? appended(note, text) : appended_under(note, heading, text));
}
std::string move(const Document& note, std::string_view heading, std::string_view before = "") {
  return spliced(note.text, section_moved(note, heading, before));
}
template <typename Action>
std::string refusal(const Action& action) {
  const auto error = testing::error_of(action);
  return error ? error->what() : "no refusal";
}

TEST(Replacing, SaysWhetherTheTextIsRepeatedOrMissing) {
  const Document note = md("aaa\nThe soak runs for 36 hours.\nsoak\n");
  EXPECT_THAT(refusal([&] { edit(note, "soak", "x"); }), HasSubstr("twice in a.md, on lines 2, 3"));
  EXPECT_THAT(refusal([&] { edit(note, "aa", "x"); }), HasSubstr("twice"));
  EXPECT_THAT(refusal([&] { edit(note, "soak ran for 35 hours", "x"); }),
              HasSubstr("does not occur in a.md; the nearest, on line 2, is \"The soak runs"));
  EXPECT_THAT(refusal([&] { edit(note, "\t", "x"); }), HasSubstr("does not occur"));
}

TEST(Replacing, KeepsTheFilesManner) {
  EXPECT_EQ(edit(md("\uFEFFa\r\nb\r\nc"), "a\nb", "a\nx\nb"), "\uFEFFa\r\nx\r\nb\r\nc");
  EXPECT_EQ(edit(md("a\r\nb\nc\r\n"), "a\nb\nc", "a\nb\nd"), "a\r\nb\nd\r\n");
  EXPECT_EQ(edit(md("a\r\nb\r\n"), "b", "b\nc"), "a\r\nb\r\nc\r\n");
}

TEST(Replacing, ForgivesWhiteSpaceOnlyWhileThePlaceIsSure) {
  EXPECT_EQ(edit(md("- one\n\t- two  three\n"), "  - two three\n", "  - 2\n"), "- one\n\t- 2\n");
  EXPECT_EQ(edit(md("a b, a  b"), "a b", "x"), "x, a  b");
  EXPECT_THAT(refusal([] { edit(md("a\tb, a  b"), "a b", "x"); }), HasSubstr("twice"));
}

TEST(Replacing, WordsInAPageAreEscaped) {
  EXPECT_EQ(edit(page("<p>tea</p>"), "tea", "R&D < café"), "<p>R&amp;D &lt; caf&#233;</p>");
  EXPECT_EQ(edit(page("<p>tea</p>"), "tea", "<b>tea</b>"), "<p><b>tea</b></p>");
  EXPECT_EQ(edit(page("<p>Tom &amp; Ann left</p>"), "Tom & Ann", "A & B"), "<p>A &amp; B left</p>");
}

TEST(Replacing, ASelectionLeavesMarkupWhole) {
  EXPECT_EQ(rewrite(md("A **bold** move.\n"), "bold move", "step"), "A step.\n");
  EXPECT_EQ(rewrite(md("A **very bold** move.\n"), "bold move", "step"), "A **very** step.\n");
  EXPECT_EQ(rewrite(md("A **bold** move.\n"), "bold", "shy"), "A **shy** move.\n");
  EXPECT_EQ(rewrite(md("A **bold** move.\n"), "**bold** move", "step"), "A step.\n");
  EXPECT_EQ(rewrite(md("See [the plan](p.md) now\n"), "See the plan", "Go"), "Go now\n");
  EXPECT_EQ(rewrite(md("- one\n- two\n"), "one two", "- 1\n- 2"), "- 1\n- 2\n");
  EXPECT_EQ(rewrite(page("<p>A <b>bold</b> move</p>"), "bold move", "*x* <y>"),
            "<p>A <em>x</em> &lt;y&gt;</p>");
  EXPECT_EQ(rewrite(page("<p>one</p><p>two</p><p>3</p>"), "one\ntwo", "- a"),
            "<ul>\n<li>a</li>\n</ul><p>3</p>");
  EXPECT_THAT(refusal([] { rewrite(md("a **b** a b"), "a b", "x"); }), HasSubstr("more than once"));
}

TEST(Replacing, MarkupThatWasNotSeenStaysOnTheWordsThatStay) {
  const Document note = md("## Teh plan\n\nSee [[P|the plan]], its so **realy** late.\n");
  EXPECT_EQ(rewrite(note, "Teh plan\nSee the plan, its so realy late.",
                    "The plan\n\nDo see the plan, it's so really late!"),
            "## The plan\n\nDo see [[P|the plan]], it's so **really** late!\n");
  EXPECT_EQ(edit(page("<p>Ask <a href=a>Ann</a> now</p>"), "Ask Ann now", "Ask Ann & Bo"),
            "<p>Ask <a href=a>Ann</a> &amp; Bo</p>");
}

TEST(Replacing, ARewordedSelectionReadsAsTheNewText) {
  std::mt19937 random(9);
  const std::array<std::string_view, 5> marked = {"w{}", "w{}", "**w{} b**", "[w{} l](u)", "*w{}*"};
  for (int round = 0; round < 1000; ++round) {
    std::string text = "Start";
    for (int at = 0; at < 6; ++at) {
      text += " " + formatted_from(marked.at(random() % marked.size()), std::make_format_args(at));
    }
    const Document note = round % 2 == 0 ? md(text) : page(page_html(text));
    const std::string shown = readable_text(note, note.blocks[0].range);
    std::string meant = "Start";
    for (const std::string_view word : split(std::string_view(shown).substr(6), ' ')) {
      if (random() % 6 == 0) meant += " more";
      if (random() % 4 != 0) meant += formatted(" {}", word);
    }
    const Document now = reread(note, Splices{replaced_selection(note, shown, meant)});
    ASSERT_EQ(readable_text(now, now.blocks[0].range), meant) << note.text << '\n' << now.text;
  }
}

TEST(Appending, StartsABlockOrJoinsAList) {
  EXPECT_EQ(append(md(""), "x"), "x\n");
  EXPECT_EQ(append(md("a\r\nb"), "x\ny"), "a\r\nb\r\n\r\nx\r\ny\r\n");
  EXPECT_EQ(append(md("- a\n\n"), "- b"), "- a\n- b\n\n");
  EXPECT_EQ(append(md("```\ncode"), "x"), "```\ncode\n```\n\nx\n");
  EXPECT_EQ(append(md("a\n"), "````\n```\n````"), "a\n\n````\n```\n````\n");
  EXPECT_EQ(append(read_document("a.txt", "a", {}), "b"), "a\nb\n");
}

TEST(Appending, GoesUnderAHeading) {
  const Document note = md("# T\n## A\n- a\n\n### Sub\ns\n## B\n### Sub\n");
  EXPECT_EQ(append(note, "- b", "## a"), "# T\n## A\n- a\n- b\n\n### Sub\ns\n## B\n### Sub\n");
  EXPECT_EQ(append(note, "x", "A > Sub"), "# T\n## A\n- a\n\n### Sub\ns\n\nx\n\n## B\n### Sub\n");
  EXPECT_THAT(refusal([&] { append(note, "x", "Sub"); }), HasSubstr("T > A > Sub; T > B > Sub"));
  EXPECT_THAT(refusal([&] { append(note, "x", "C"); }), HasSubstr("it has T; T > A"));
  EXPECT_EQ(append(md("- ## A\n\t- a\n- b\n"), "x", "A"), "- ## A\n\t- a\n\t- x\n- b\n");
}

TEST(Appending, MarkdownBecomesEscapedHtml) {
  const Document note =
      page("<body>\n<section>\n<h2>A</h2>\n<ul>\n<li>a\n</ul>\n</section>\n<h2>B</h2>\n</body>");
  EXPECT_THAT(
      append(note, "**List<T>** <script>x</script>"),
      HasSubstr("<p><strong>List&lt;T&gt;</strong> &lt;script&gt;x&lt;/script&gt;</p>\n</body>"));
  EXPECT_THAT(append(note, "- b", "A"), HasSubstr("<li>a\n<li>b</li>\n</ul>"));
  EXPECT_THAT(append(note, "b", "A"), HasSubstr("</ul>\n<p>b</p>\n</section>"));
  EXPECT_THAT(new_note_bytes("R&D.html", "# Hi"),
              HasSubstr("<title>R&amp;D</title>\n</head>\n<body>\n<h1>Hi</h1>\n"));
}

TEST(Sections, MoveWithThoseBelowThem) {
  const Document note = md("## A\na\n\n### A1\n```\n## no\n```\n\n## B\nb\n");
  const std::string swapped = "## B\nb\n\n## A\na\n\n### A1\n```\n## no\n```\n";
  EXPECT_EQ(move(note, "A"), swapped);
  EXPECT_EQ(move(note, "B", "A"), swapped);
  EXPECT_EQ(move(note, "B"), note.text);
  EXPECT_THAT(refusal([&] { move(note, "A", "A1"); }), HasSubstr("inside"));
  EXPECT_EQ(
      move(page("<body>\n<div><h2>A</h2></div>\n<p>a\n<h2>B</h2>\n<p>b</p>\n</body>"), "B", "A"),
      "<body>\n<h2>B</h2>\n<p>b</p>\n<div><h2>A</h2></div>\n<p>a\n</body>");
}

TEST(Sections, AMoveLosesNoLine) {
  std::mt19937 random(5);
  const std::array<std::string_view, 7> bodies = {
      "", "text\n", "\ntext\n\n", "- a\n  - b\n", "```\n# no\n```\n\n", "> ## quoted\n\n", "a  \n"};
  const auto lines_of = [](const std::string& text) {
    std::vector<std::string> lines;
    for (const auto line : std::views::split(with_line_ends(text, "\n"), '\n')) {
      if (!line.empty()) lines.emplace_back(line.begin(), line.end());
    }
    std::ranges::sort(lines);
    return lines;
  };
  for (int round = 0; round < 500; ++round) {
    std::string text = "intro\n\n";
    for (int at = 0; at < 5; ++at) {
      text += formatted("## H{}\n{}", at, bodies.at(random() % bodies.size()));
    }
    if (random() % 2 == 0) text.pop_back();
    const Document note = md(random() % 2 == 0 ? with_line_ends(text, "\r\n") : text);
    const std::string heading = formatted("H{}", random() % 5);
    const std::string before = random() % 3 == 0 ? "" : formatted("H{}", random() % 5);
    const Document moved = md(move(note, heading, before));
    ASSERT_EQ(lines_of(moved.text), lines_of(note.text)) << note.text << heading << before;
    ASSERT_EQ(moved.text, with_line_ends(moved.text, usual_line_end(note.text)));
    if (before == heading) continue;
    ASSERT_EQ(find_section(moved, heading).range.end,
              before.empty() ? moved.text.size() : find_section(moved, before).range.start);
  }
}

}  // namespace
}  // namespace ibid
