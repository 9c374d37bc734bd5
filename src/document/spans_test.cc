#include <cmark-gfm.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <random>

#include "base/format.h"
#include "base/testing.h"
#include "base/text.h"
#include "document/describe.h"
#include "document/markdown/markdown_blocks.h"
#include "document/scanning.h"
#include "document/view.h"

namespace ibid {
namespace {

void check_range(const Document& document, Range range) {
  ASSERT_LE(range.start, range.end);
  ASSERT_LE(range.end, document.text.size());
  ASSERT_TRUE(is_utf8(document.slice(range)));
}

template <typename Thing>
void check_ranges(const Document& document, const std::vector<Thing>& things,
                  bool may_nest = false) {
  Offset earliest = 0;
  for (const Thing& thing : things) {
    check_range(document, thing.range);
    ASSERT_GE(thing.range.start, earliest) << typeid(Thing).name();
    earliest = may_nest ? thing.range.start : thing.range.end;
  }
}

void check_spans(const Document& document) {
  check_ranges(document, document.blocks);
  check_ranges(document, document.passages);
  check_ranges(document, document.markup);
  check_ranges(document, document.tasks);
  check_ranges(document, document.dates, true);
  check_ranges(document, document.tags, true);
  check_ranges(document, document.people, true);
  check_ranges(document, document.links, true);
  check_ranges(document, document.properties, true);
  for (const Link& link : document.links) ASSERT_TRUE(link.range.contains(link.target_range));
  for (const Task& task : document.tasks) ASSERT_TRUE(task.range.contains(task.status));
  for (const Property& each : document.properties) ASSERT_TRUE(each.range.contains(each.value));
  for (const Block& block : document.blocks) {
    ASSERT_TRUE(block.range.contains(block.content));
    if (block.kind == BlockKind::heading || readable_text(document, block.content).empty())
      continue;
    ASSERT_FALSE(overlapping(document.passages, block.range).empty());
  }
  ASSERT_FALSE(document.passages.empty());
  for (const Passage& passage : document.passages) {
    const std::string text = readable_text(document, passage.range);
    ASSERT_TRUE(is_utf8(text));
    ASSERT_LE(document.format == Format::html ? text.size() : passage.range.size(), 2400);
    Offset earliest = passage.range.start;
    for (const Range sentence : sentences(document, passage)) {
      check_range(document, sentence);
      ASSERT_TRUE(sentence.size() > 0 && Range(earliest, passage.range.end).contains(sentence));
      earliest = sentence.end;
    }
  }
}

std::string random_text(std::mt19937& random) {
  static const std::vector<std::string_view> pieces = split(
      "\n~\n~\n~\n\n~ ~ ~  ~\t~word~Next. ~é~字。~# ~## ~- ~- [ ] ~1. ~> "
      "~```~`~---\n~===~|~|-|~[[~]]~"
      "[~]~](~(~)~!~#~#tag~@~@@~2026-03-04~3 May 2026~📅 ~a:: ~tags: ~title: ~\"~*~**~_~%%~$$~$~\\~"
      "^id~<~>~<p>~<pre>~</pre>~<td>~<tr>~<h2>~<li>~<a href='x'>~<img alt=\"é &lt;\">~<!--~-->~"
      "&amp;~&~http://a.b~[r]: x~[r]~TODO ~[!note]~,",
      '~');
  std::string text = random() % 4 == 0 ? "---\na: " : "";
  for (auto count = random() % 60; count > 0; --count) {
    const std::string_view piece = pieces[random() % pieces.size()];
    for (auto times = random() % 400 == 0 ? 900 : 1; times > 0; --times) text += piece;
  }
  return text;
}

std::string random_of(std::mt19937& random, std::string_view choices) {
  const std::vector<std::string_view> pieces = split(choices, '\f');
  std::string text;
  for (auto count = random() % 70; count > 0; --count) {
    const std::string_view piece = pieces[random() % pieces.size()];
    for (auto times = random() % 400 == 0 ? 900 : 1; times > 0; --times) text += piece;
  }
  return text;
}

std::string random_csv(std::mt19937& random) {
  return random_of(
      random,
      "\n\f\n\f,\f,\f,\f;\f\t\f|\f\"\f\"\f\"\"\f\\\f=\f \fword\fé\f字\f12\f2026-03-04\f# \fsep=;");
}

std::string random_org(std::mt19937& random) {
  return random_of(random,
                   "\n\f\n\f\n\f \f \f  \fword\fNext. \fé\f\n* \f\n** \fTODO \f[#A] \f "
                   ":a:b:\f*\f/\f=\f~\f+\f_\f\n- \f1. \f[ ] \f :: \f[[\f]]\f][\f"
                   "[[file:a.org::*B][c]]\f[[*é]]\fhttp://a.b\f<2026-03-04 Wed +1w>\f3 May "
                   "2026\f\nSCHEDULED: \f\n|\f|\f\n|-\f\\\\\f\n: \f\n# \f"
                   "\n#+title: \f\n#+filetags: \f\n#+author: \f\n#+begin_src "
                   "c\f\n#+end_src\n\f\n#+begin_quote\n\f\n#+end_quote\f,*\f"
                   "\n:PROPERTIES:\n\f\n:ID: \f\n:tags: \f\n:END:\f\"\fCOMMENT ");
}

std::string random_canvas(std::mt19937& random) {
  constexpr std::array kTypes = {"text", "text", "text", "group", "file", "link"};
  Json canvas = {{"edges", Json::array()}};
  for (int id = 0; id < 3; ++id) {
    const std::string name = std::string(clip(random_text(random), 30));
    canvas["nodes"].push_back({{"id", std::to_string(id)},
                               {"type", kTypes[random() % kTypes.size()]},
                               {"x", random() % 99},
                               {"width", random() % 300},
                               {"height", random() % 300},
                               {"text", random_text(random)},
                               {"file", name},
                               {"url", name},
                               {"label", name}});
    canvas["edges"].push_back({{"fromNode", "0"}, {"toNode", std::to_string(id)}, {"label", name}});
  }
  return canvas.dump(random() % 2 == 0 ? 1 : -1, '\t', random() % 2 == 0);
}

constexpr std::array kPaths = {"a.md", "a.md", "a.md", "a.html", "a.txt", "a.py"};

TEST(Spans, HoldForRandomText) {
  std::mt19937 random(1);
  for (std::size_t round = 0; round < 6000 && !HasFailure(); ++round) {
    const std::string text = random_text(random);
    const char* path = kPaths[round % kPaths.size()];
    SCOPED_TRACE(path + (": " + json_text(text)));
    const Document document = read_document(path, text, {});
    ASSERT_EQ(document.text, text);
    check_spans(document);
  }
}

TEST(Spans, HoldForRandomTablesOutlinesAndCanvases) {
  constexpr std::array kMakers = {std::pair("a.csv", random_csv), std::pair("a.org", random_org),
                                  std::pair("a.org", random_org),
                                  std::pair("a.canvas", random_canvas)};
  std::mt19937 random(3);
  for (std::size_t round = 0; round < 2000 && !HasFailure(); ++round) {
    const auto [path, make] = kMakers[round % kMakers.size()];
    const std::string text = make(random);
    SCOPED_TRACE(path + (": " + json_text(text)));
    const Document document = read_document(path, text, {});
    ASSERT_EQ(document.text, text);
    check_spans(document);
    const Json view = view_of(document);
    ASSERT_NO_THROW(view.dump());
    ASSERT_TRUE(std::ranges::is_sorted(view.value("places", Json::array())));
  }
}

// All that was read, but for places in bytes.
Json facts_in(const char* path, const std::string& text) {
  const Document document = read_document(path, text, {});
  Json all = describe(document);
  for (Json& list : all) {
    if (!list.is_array()) continue;
    for (Json& thing : list) {
      if (!thing.is_object()) continue;
      EXPECT_EQ(thing["line"], line_at(document, thing["start"]));
      thing.erase("start");
      thing.erase("end");
    }
  }
  return all;
}

TEST(Spans, LineEndsAndBomChangeNoFact) {
  std::mt19937 random(2);
  for (std::size_t round = 0; round < 1400; ++round) {
    const bool org = round % 7 == 0;
    const bool csv = round % 7 == 1;
    const std::string text(clip((org ? random_org : csv ? random_csv : random_text)(random), 400));
    const char* path = org ? "a.org" : csv ? "a.csv" : kPaths[round % kPaths.size()];
    const Json clean = facts_in(path, text);
    for (const std::string_view line_end : {"\r\n", "\r"}) {
      std::string saved = "\uFEFF";
      for (const char& c : text) saved += c == '\n' ? line_end : std::string_view(&c, 1);
      ASSERT_EQ(json_text(facts_in(path, saved)), json_text(clean)) << json_text(saved);
    }
  }
}

// At this size, quadratic work would take minutes and recursion would overflow the stack.
TEST(Spans, RepetitionIsHarmless) {
  for (const std::string_view piece :
       {"[",  "[[a",   "[a](",  "> ",  "- ", "*a ", "<a b='", "<!--",  "%% a\n", "[a:: ",
        "1 ", "<div>", "# h\n", "a\r", "{",  ",\"", " =a",    "* h\n", "[[a][",  "#+begin_src\n"}) {
    std::string text;
    while (text.size() < 200'000) text += piece;
    for (const char* path : {"a.md", "a.html", "a.org", "a.csv"}) {
      check_ranges(Document{.text = text}, read_document(path, text, {}).passages);
    }
    EXPECT_FALSE(read_document("a.md", "---\na: " + text + "\n---\nBody", {}).passages.empty());
  }
}

std::string leaf(std::string_view kind, int quotes, int lists) {
  return formatted("{} in {} quotes and {} lists", kind, quotes, lists);
}

void add_leaves(cmark_node* parent, int quotes, int lists, std::vector<std::string>& leaves) {
  for (auto* node = cmark_node_first_child(parent); node != nullptr; node = cmark_node_next(node)) {
    const std::string_view kind = cmark_node_get_type_string(node);
    if (is_one_of(kind, "paragraph heading code_block html_block")) {
      leaves.push_back(leaf(kind, quotes, lists));
    } else {
      add_leaves(node, quotes + (kind == "block_quote"), lists + (kind == "item"), leaves);
    }
  }
}

bool agrees_with_cmark(const std::string& markdown) {
  std::vector<std::string> theirs;
  cmark_node* root = cmark_parse_document(markdown.data(), markdown.size(), CMARK_OPT_DEFAULT);
  add_leaves(root, 0, 0, theirs);
  cmark_node_free(root);

  std::vector<std::string> ours;
  Document document{.text = markdown};
  scan_blocks(document, whole(document));
  for (const Block& block : document.blocks) {
    const bool html = document.slice(block.content).starts_with('<');
    if (block.kind == BlockKind::hidden && !html) continue;
    std::string_view kind = "paragraph";
    if (block.kind == BlockKind::heading) kind = "heading";
    if (block.kind == BlockKind::code) kind = "code_block";
    if (block.kind == BlockKind::html || block.kind == BlockKind::hidden) kind = "html_block";
    ours.push_back(leaf(kind, block.quotes, block.lists));
  }
  return ours == theirs;
}

TEST(Spans, CommonMarkExamplesAgreeWithCmark) {
  const auto data = testing::public_data();
  if (!data) GTEST_SKIP() << "the public test data is absent";
  const Json examples =
      parse_json(read_file(*data / "documents/commonmark/examples.json"), "examples");
  std::vector<int> different;
  for (const Json& example : examples) {
    const std::string markdown = example["markdown"];
    SCOPED_TRACE(markdown);
    check_spans(read_document("a.md", markdown, {}));
    if (!agrees_with_cmark(markdown)) different.push_back(example["example"]);
  }
  // The last three have malformed HTML tags, the others rare forms of link definitions.
  EXPECT_THAT(different,
              ::testing::IsSubsetOf({195, 196, 197, 198, 200, 203, 219, 543, 551, 621, 624, 626}));
}

TEST(Spans, HoldForSavedPages) {
  const auto data = testing::public_data();
  if (!data) GTEST_SKIP() << "the public test data is absent";
  for (const auto& file : std::filesystem::directory_iterator(*data / "documents/html")) {
    const Document page = read_document(file.path().filename().native(), read_file(file), {});
    check_spans(page);
    const std::string text = readable_text(page, whole(page));
    EXPECT_GT(text.size(), 10'000) << file;
    for (const char* noise : {"<div", "&amp;", "function(", "[edit]"}) {
      EXPECT_FALSE(text.contains(noise)) << file << " has " << noise;
    }
  }
}

}  // namespace
}  // namespace ibid
