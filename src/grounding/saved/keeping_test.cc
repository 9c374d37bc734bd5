#include <gmock/gmock.h>

#include <random>

#include "base/testing.h"
#include "document/dates/moment.h"
#include "grounding/saved/answer_note.h"
#include "grounding/saved/appending.h"
#include "grounding/saved/commonmark.h"
#include "grounding/saved/inert_text.h"
#include "grounding/saved/passage_match.h"
#include "grounding/saved/word_diff.h"

namespace ibid {
namespace {

using ::testing::ElementsAre;
using Op = DiffPiece::Op;

std::string mixture(std::mt19937& random, const std::vector<std::string>& pieces, int most) {
  std::string text;
  for (auto left = random() % most; left > 0; --left) text += pieces[random() % pieces.size()];
  return text;
}

Document note(std::string text) { return read_document("note.md", std::move(text), {}); }

TEST(SavedAnswer, AnyTextSurvivesTheFrontMatter) {
  std::mt19937 random(1);
  const std::vector<std::string> pieces = {
      "\"",     "'",    "\\",     "\n---\n", "...",
      "\r\n",   "\r",   "\t",     " ",       ": ",
      " #",     "null", "123",    "[[a]]",   "{{x}}",
      "é",      "🙂",   "\u00A0", "\u0085",  "\u2028",
      "\uFEFF", "\x01", "\x1B",   "\x7F",    std::string(1, '\0')};
  for (int round = 0; round < 300; ++round) {
    const auto text = [&] { return mixture(random, pieces, 8); };
    const SavedAnswer answer{text(),
                             std::chrono::sys_seconds(std::chrono::seconds(random())),
                             text(),
                             {".", text()},
                             text(),
                             {{text(), text()}},
                             VaultPath{".", text()},
                             {{1, {text(), "a" + text()}, "0123", {5, 9}, 2, text()},
                              {2, {".", "b"}, "1e3", {}, 1, text()}}};
    const std::string written = front_matter_of(answer) + "\nbody\n";
    ASSERT_EQ(read_saved_answer(note(written)), answer) << written;
    ASSERT_EQ(read_saved_answer(note("\uFEFF" + with_line_ends(written, "\r\n"))), answer)
        << written;
  }
}

TEST(SavedAnswer, IsReadAfterAnotherProgramRewritesIt) {
  const SavedAnswer answer = read_saved_answer(note(R"(---
type: "saved-answer"
tags:
  - mine
question: It's "what"?
asked: 2026-03-03T10:15
scope:
  vaults:
    - .
citations:
  - number: 1
    path: Ops/Soak.md
    hash: 00123
    bytes:
      - 10
      - 20
    lines:
      - 3
      - 5
    passage: |-
      one
      ---
        two
  - path: 'it''s.md'
    passage: "a\_b\Nc à
      d"
---
)"));
  EXPECT_EQ(answer.question, "It's \"what\"?");
  EXPECT_EQ(formatted("{}", answer.asked), "2026-03-03 10:15:00");
  EXPECT_THAT(
      answer.citations,
      ElementsAre(Citation{1, {".", "Ops/Soak.md"}, "00123", {10, 20}, 3, "one\n---\n  two"},
                  Citation{2, {".", "it's.md"}, "", {}, 0, "a\u00A0b\u0085c à d"}));
  for (const char* broken :
       {"citations: [", "citations: 3", "citations: [a]", "citations: [{path: a}]"}) {
    const Document damaged = note(formatted("---\ntype: saved-answer\n{}\n---\n", broken));
    EXPECT_EQ(testing::error_of([&] { read_saved_answer(damaged); })->fault(), Fault::damaged);
  }
}

TEST(WordDiff, SpellsBothTexts) {
  EXPECT_THAT(word_diff("lasts two long days.", "lasts three short days."),
              ElementsAre(DiffPiece{Op::same, "lasts "}, DiffPiece{Op::removed, "two long"},
                          DiffPiece{Op::added, "three short"}, DiffPiece{Op::same, " days."}));
  std::mt19937 random(2);
  for (int round = 0; round < 2000; ++round) {
    const std::vector<std::string> pieces = {"a", "bé", " ", " ", "\n", ".", "日", "本"};
    const std::string before = mixture(random, pieces, 15);
    const std::string after = mixture(random, pieces, 15);
    std::string spelled_before;
    std::string spelled_after;
    for (const auto& [op, text] : word_diff(before, after)) {
      if (op != Op::added) spelled_before += text;
      if (op != Op::removed) spelled_after += text;
    }
    ASSERT_EQ(spelled_before, before);
    ASSERT_EQ(spelled_after, after);
  }
}

TEST(PassageMatch, FindsItWholeButNotInsideALongerWordOrNumber) {
  EXPECT_EQ(find_whole("x\r\na\r\nb\r\n", "a\nb", 0), (Range{3, 7}));
  EXPECT_EQ(find_whole("x\na\nb\n", "a\r\nb", 0), (Range{2, 5}));
  EXPECT_EQ(find_whole("a b, a b, a b", "a b", 6), (Range{5, 8}));
  EXPECT_EQ(find_whole("limit: 10.", "limit: 10", 0), (Range{0, 9}));
  for (const char* text : {"limit: 100", "limit: 10.5", "limit: 10,000", "nolimit: 10"}) {
    EXPECT_EQ(find_whole(text, "limit: 10", 0), std::nullopt) << text;
  }
}

TEST(PassageMatch, FindsTheMostSimilarSentences) {
  const Document document = note(
      "# Soak\n\nThe test is old. Usually the soak test runs for 72 hours. Dana owns it.\n\n"
      "- Owner: Lee\n- Cost: low\n\n浸泡测试持续七十二小时。其他内容无关。\n");
  const auto similar = [&](std::string_view passage) {
    const auto found = find_similar(document, passage, 0);
    return found ? document.slice(*found) : "nothing";
  };
  EXPECT_EQ(similar("The soak test runs for 48 hours."),
            "Usually the soak test runs for 72 hours.");
  EXPECT_EQ(similar("The soak test runs for 48 hours. Lee owns it."),
            "Usually the soak test runs for 72 hours. Dana owns it.");
  EXPECT_EQ(similar("Owner: Dana"), "Owner: Lee");
  EXPECT_EQ(similar("浸泡测试持续四十八小时。"), "浸泡测试持续七十二小时。");
  EXPECT_EQ(similar("The billing service retries a payment twice."), "nothing");
}

std::string inert(std::string_view text) {
  return inert_markdown(text, {.is_quoted =
                                   [](std::string_view words) {
                                     return words == "https://real.test/a" || words == "items[1]";
                                   },
                               .marker =
                                   [](int number, bool in_table) {
                                     return formatted("[[S{}|{}]]", in_table ? "\\" : "", number);
                                   },
                               .note_link =
                                   [](std::string_view target, std::string_view, bool) {
                                     return target == "Soak"
                                                ? std::optional<std::string>("[[Ops/Soak]]")
                                                : std::nullopt;
                                   }});
}

TEST(InertMarkdown, LeavesOrdinaryAnswersAlone) {
  for (const char* text :
       {"**Bold**, `<b>[1]</b>`, items[1], a < b, $a<b$, $5 or $6 and [?].",
        "```html\n<img src=x> [1]\n```", "> [!note] Mind\n> - [x] done",
        "$$\n\\left[x\\right] <y\n$$", "---\na: b\n---", "See https://real.test/a."}) {
    EXPECT_EQ(inert(text), text);
  }
}

TEST(InertMarkdown, KeepsOnlyTheLinksThatAreReal) {
  EXPECT_EQ(inert("Yes![2] Both [1, 2]: so [[1]]."),
            "Yes! [[S|2]] Both [[S|1]][[S|2]]: so [[S|1]].");
  EXPECT_EQ(inert("a | b\n-|-\nx [1] | y"), "a | b\n-|-\nx [[S\\|1]] | y");
  EXPECT_EQ(inert("[[Soak]], ![[Made up]], [this](nowhere.md)"), "[[Ops/Soak]], Made up, this");
  EXPECT_EQ(inert("[a](https://real.test/a) [b](https://fake.test) https://fake.test"),
            "[a](<https://real.test/a>) b (`https://fake.test`) `https://fake.test`");
  EXPECT_EQ(inert("![chart](https://real.test/a)"), "chart (`https://real.test/a`)");
  EXPECT_EQ(inert("<script>x</script>"), "\\<script>x\\</script>");
  EXPECT_EQ(inert("```dataviewjs\nx\n```"), "```text dataviewjs\nx\n```");
}

TEST(InertMarkdown, NoMixtureIsLive) {
  std::mt19937 random(3);
  const std::vector<std::string> pieces = {"<img src=x>",
                                           "<",
                                           "b>",
                                           "<!--",
                                           "<div>",
                                           "!",
                                           "[",
                                           "]",
                                           "(",
                                           ")",
                                           "[a]",
                                           "[1]",
                                           "[[Soak]]",
                                           "[[x]]",
                                           ": ",
                                           "http://fake.test",
                                           "(http://fake.test)",
                                           "\\",
                                           "`",
                                           "```",
                                           "~~~",
                                           "$",
                                           "$$",
                                           "%%",
                                           "\n",
                                           "\n",
                                           "\n\n",
                                           " ",
                                           "    ",
                                           "> ",
                                           "- ",
                                           "|",
                                           "\n-|-\n",
                                           "a"};
  for (int round = 0; round < 10'000; ++round) {
    const std::string text = mixture(random, pieces, 14);
    const std::string safe = inert(text);
    ASSERT_FALSE(
        has_live_markup(safe, [](std::string_view address) { return !address.contains(':'); }))
        << text << "\nbecame\n"
        << safe;
  }
}

TEST(Appending, StartsABlockOfItsOwnInTheNotesLineEnds) {
  const auto added = [](std::string_view text) { return appended_to_markdown(text, "new\n").text; };
  EXPECT_EQ(added(""), "new\n");
  EXPECT_EQ(added("\uFEFF"), "new\n");
  EXPECT_EQ(added("a\n\n"), "new\n");
  EXPECT_EQ(added("a\r\nb"), "\r\n\r\nnew\r\n");
  EXPECT_EQ(added("~~~~js\ncode"), "\n~~~~\n\nnew\n");
  EXPECT_EQ(added("```\ncode\n\n"), "```\n\nnew\n");
  EXPECT_EQ(added("- ```\n  code\n"), "\nnew\n");
  EXPECT_EQ(added("<!-- aside\n"), "-->\n\nnew\n");
  const std::string page = "<body>\r\n  <p>a</p>\r\n  </BODY>";
  EXPECT_EQ(spliced(page, std::array{appended_to_html(page, "- é\n")}),
            "<body>\r\n  <p>a</p>\r\n<ul>\r\n<li>&#233;</li>\r\n</ul>\r\n  </BODY>");
}

TEST(SafeName, FitsEveryFileSystem) {
  EXPECT_EQ(safe_name("What is a/b: \"c\"?\n"), "What is a b c");
  EXPECT_EQ(safe_name("../.hidden..."), "hidden");
  EXPECT_EQ(safe_name("???"), "Answer");
  EXPECT_EQ(safe_name("Con.txt"), "Answer Con.txt");
  EXPECT_EQ(safe_name("a" + std::string(300, 'b')).size(), 100);
}

TEST(Moment, WritesWhatItReads) {
  using namespace std::chrono;
  const local_seconds time = local_days(2027y / 1 / 2) + 15h + 4min;
  EXPECT_EQ(format_moment(time, "dddd, MMMM Do YY [at] h:mm a, HH A, DDDD Q"),
            "Saturday, January 2nd 27 at 3:04 pm, 15 PM, 002 1");
  EXPECT_EQ(format_moment(time, "GGGG-[W]WW gggg-ww ddd MMM"), "2026-W53 2027-01 Sat Jan");
  for (local_days day(2024y / 1 / 1); day < local_days(2025y / 1 / 9); day += days(1)) {
    for (const char* format : {"YYYY-MM-DD", "YYYY/MMMM/[Day] Do dddd", "D.M.YY"}) {
      ASSERT_EQ(parse_date(format_moment(day, format), format), Date(day));
    }
  }
}

}  // namespace
}  // namespace ibid
