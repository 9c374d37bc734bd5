#include "edits/properties.h"

#include <gmock/gmock.h>

#include <random>
#include <set>
#include <thread>

#include "base/process.h"
#include "base/testing.h"
#include "base/text.h"
#include "edits/tags.h"
#include "edits/typed_links.h"

namespace ibid {
namespace {

using ::testing::HasSubstr;

const Conventions kLogseq{.logseq = true};

Document read(const std::string& text) {
  return read_document(text.contains("</") ? "a.html" : "a.md", text, {});
}
std::string set(const std::string& text, std::string_view name, std::string_view value,
                const Conventions& conventions = {}) {
  return spliced(text, property_set(read(text), conventions, name, property_value(value)));
}
std::string unset(const std::string& text, std::string_view name) {
  return spliced(text, property_removed(read(text), name));
}
std::string set_on(const std::string& text, std::string_view line,
                   const Conventions& conventions = {}) {
  const Document note = read(text);
  return spliced(text, field_set(note, conventions, block_named(note, line), "k", "v"));
}
std::string tag(const std::string& text, const Conventions& conventions = {}) {
  return spliced(text, tag_added(read(text), conventions, "new"));
}
std::string untag(const std::string& text) { return spliced(text, tag_removed(read(text), "x")); }
std::string retag(const std::string& text) {
  return spliced(text, tag_renamed(read(text), {}, "x", "z"));
}
std::string yaml(std::string_view keys) { return formatted("---\n{}\n---\nBody\n", keys); }
template <typename Action>
std::string refusal(const Action& action) {
  const auto error = testing::error_of(action);
  return error ? error->what() : "no refusal";
}

TEST(Properties, OnlyTheValueChanges) {
  EXPECT_EQ(set("\uFEFF---\r\n# c\r\nStatus:  'a'  # why\r\nb: 1\r\n---\r\nx", "status", "it's"),
            "\uFEFF---\r\n# c\r\nStatus:  'it''s'  # why\r\nb: 1\r\n---\r\nx");
  EXPECT_EQ(set(yaml("a: \"x # y\" # c"), "a", "z"), yaml("a: \"z\" # c"));
  EXPECT_EQ(set(yaml("a: # c\nb:"), "a", "z"), yaml("a: z # c\nb:"));
  EXPECT_EQ(set(yaml("a: |\n  one\n  two\nb: 1"), "a", "z"), yaml("a: z\nb: 1"));
  EXPECT_EQ(set("\uFEFFx\r\n", "a", "b"), "\uFEFF---\r\na: b\r\n---\r\nx\r\n");
}

TEST(Properties, WhatYamlWouldMisreadIsQuoted) {
  for (const char* value : {"no", "null", "007", "1.10", "12:30", "1e3", "a: b", "a #b", "[[Plan]]",
                            "*x", "@ann", "- a", "0x1F", "~", "{a}"}) {
    EXPECT_EQ(set("Body\n", "a", value), yaml(formatted("a: \"{}\"", value)));
  }
  for (const char* value :
       {"true", "3", "-2.5", "2026-03-04", "C#", "it's", "http://a/b", "1.2.3"}) {
    EXPECT_EQ(set("Body\n", "a", value), yaml(formatted("a: {}", value)));
  }
  EXPECT_EQ(set("Body\n", "a", "x\n---\ny"), yaml(R"(a: "x\n---\ny")"));
}

TEST(Properties, ListsStayLists) {
  EXPECT_EQ(set(yaml("a: [ x,'y' ] # c"), "a", "y, z"), yaml("a: [ 'y',z ] # c"));
  EXPECT_EQ(set(yaml("a:\n- x # c\n# d\n- y\nb: 1"), "a", "[w, x, \"p, q\"]"),
            yaml("a:\n- w\n- x # c\n- p, q\n# d\nb: 1"));
  EXPECT_EQ(set(yaml("a: []"), "a", "x"), yaml("a: [x]"));
  EXPECT_EQ(set("Body\n", "a", "[x, y]"), yaml("a:\n  - x\n  - y"));
}

TEST(Properties, WhatCannotBeEditedSafelyIsRefused) {
  for (const std::string& text :
       {yaml("a: \"open"), yaml("oops\na: 1"), std::string("---\na: 1\n")}) {
    EXPECT_THAT(refusal([&] { set(text, "b", "1"); }), HasSubstr("is broken")) << text;
  }
  EXPECT_THAT(refusal([] { set(yaml("a:\n  b: 1"), "a", "1"); }), HasSubstr("more than a value"));
  EXPECT_THAT(refusal([] { set(yaml("a: 1\na: 2"), "a", "3"); }), HasSubstr("twice"));
  EXPECT_THAT(refusal([] { unset(yaml("a: &x 1\nb: *x"), "a"); }), HasSubstr("not read as meant"));
  EXPECT_THAT(refusal([] { set("a:: 1\n", "a", "1\nb:: 2"); }), HasSubstr("not read as meant"));
}

TEST(Properties, FollowTheNotesKind) {
  EXPECT_EQ(set("- a\n", "k", "v", kLogseq), "k:: v\n\n- a\n");
  EXPECT_EQ(set("- title:: T\n- a\n", "k", "v", kLogseq), "- title:: T\n  k:: v\n- a\n");
  EXPECT_EQ(set("Text\n\nk:: old\n", "k", "v"), "Text\n\nk:: v\n");
  EXPECT_EQ(
      set("<head>\n  <title>T</title>\n</head>", "k", "\"<\""),
      "<head>\n  <title>T</title>\n  <meta name=\"k\" content=\"&quot;&lt;&quot;\">\n</head>");
  EXPECT_EQ(set("<meta name=k content=a><p>x</p>", "k", "b c"),
            "<meta name=k content=\"b c\"><p>x</p>");
}

TEST(Properties, GoOnALine) {
  EXPECT_EQ(set_on("- [ ] Pay 📅 2026-01-02 ^id\n", "Pay"),
            "- [ ] Pay [k:: v] 📅 2026-01-02 ^id\n");
  EXPECT_EQ(set_on("- a (k:: old)\n- b\n", "1"), "- a (k:: v)\n- b\n");
  EXPECT_EQ(set_on("- a\n\t- TODO b\n\t  collapsed:: true\n\t\t- c", "TODO b", kLogseq),
            "- a\n\t- TODO b\n\t  collapsed:: true\n\t  k:: v\n\t\t- c");
  EXPECT_EQ(set_on("<ul><li>one</li></ul>", "one"), "<ul><li data-k=\"v\">one</li></ul>");
  EXPECT_THAT(refusal([] { set_on("```\ncode\n```\n", "code"); }), HasSubstr("no paragraph"));
}

TEST(Tags, GoWhereTheNoteKeepsThem) {
  EXPECT_EQ(tag("Body\n"), yaml("tags:\n  - new"));
  EXPECT_EQ(tag(yaml("tags: [\"#a\"]")), yaml("tags: [\"#a\", \"#new\"]"));
  EXPECT_EQ(tag(yaml("tags: a b")), yaml("tags: a b new"));
  EXPECT_EQ(tag(yaml("tags: a")), yaml("tags: [a, new]"));
  EXPECT_EQ(tag("Text\n\n#a #b\n"), "Text\n\n#a #b #new\n");
  EXPECT_EQ(tag("Text #NEW\n"), "Text #NEW\n");
  EXPECT_EQ(tag("tags:: [[a b]]\n\n- x\n", kLogseq), "tags:: [[a b]], [[new]]\n\n- x\n");
  EXPECT_EQ(tag("<meta name=keywords content='a,b'><p>x</p>"),
            "<meta name=keywords content='a,b,new'><p>x</p>");
  EXPECT_THAT(refusal([] { tag_added(read(""), {}, "a b"); }), HasSubstr("cannot be a tag"));
}

TEST(Tags, AreRemovedAndRenamedOutsideCode) {
  EXPECT_EQ(untag("The #x team, `#x` #xy #X\n\n#x\n\n#x #y\n"), "The x team, `#x` #xy\n\n#y\n");
  EXPECT_EQ(untag("- [ ] #x Pay\n"), "- [ ] Pay\n");
  EXPECT_EQ(untag(yaml("tags:\n  - x\n  - y # c")), yaml("tags:\n  - y # c"));
  EXPECT_EQ(retag(yaml("tags: [x, x/a, xy, z]") + "#x/b `#x` a.org/#x"),
            yaml("tags: [z/a, xy, z]") + "#z/b `#x` a.org/#x");
}

TEST(TypedLinks, ComeAndGo) {
  const LinkTest to_b = [](const Link& link) { return link.target.starts_with('B'); };
  for (const auto& [text, link, linked] : std::vector<std::array<std::string, 3>>{
           {yaml("uses: [\"[[A]]\"]"), "[[B]]", yaml(R"(uses: ["[[A]]", "[[B]]"])")},
           {"Body\n", "[B](B.md)", yaml("uses:\n  - \"[B](B.md)\"")},
           {"uses:: [[A]]\n", "[[B]]", "uses:: [[A]], [[B]]\n"},
           {"<p>x</p>\n", "[B](B.md)",
            "<p>x</p>\n<p>uses: <a data-link-type=\"uses\" href=\"B.md\">B</a></p>\n"}}) {
    EXPECT_EQ(spliced(text, typed_link_added(read(text), {}, "uses", link, to_b)), linked);
    EXPECT_TRUE(typed_link_added(read(linked), {}, "uses", link, to_b).empty());
    EXPECT_EQ(spliced(linked, typed_link_removed(read(linked), "uses", to_b)), text);
  }
}

std::string random_value(std::mt19937& random) {
  static const auto pieces = split("a|no|1|0|.|: |#| #|'|\"|\\|é|[[N]]|,|-|&|<|*|%| b|{|}|]", '|');
  std::string value;
  for (auto count = 1 + random() % 4; count > 0; --count) value += pieces[random() % pieces.size()];
  return std::string(trim(value));
}

// As another system's editor would have saved it.
std::string variant_of(std::string text, std::mt19937& random) {
  if (random() % 2 == 0 && text.ends_with('\n')) text.pop_back();
  if (random() % 2 == 0) text = with_line_ends(text, "\r\n");
  return random() % 2 == 0 && !text.starts_with("\uFEFF") ? "\uFEFF" + text : text;
}

// A new property is read back, only adds bytes, and leaves no trace when it is removed.
void check_round_trip(const Document& note, const Conventions& conventions,
                      const std::string& value) {
  const Splices splices = property_set(note, conventions, "fresh", {{value}});
  ASSERT_EQ(splices.size(), 1);
  ASSERT_EQ(splices[0].start, splices[0].end);
  const Document with = reread(note, splices);
  if (with.front_matter && !value.starts_with("[[") && !value.starts_with("{{")) {
    ASSERT_THAT(page_property(with, "fresh")->values, ::testing::ElementsAre(value)) << with.text;
  }
  const Document changed = reread(with, property_set(with, conventions, "fresh", {{"other"}}));
  ASSERT_THAT(page_property(changed, "fresh")->values, ::testing::ElementsAre("other"));
  if (note.front_matter && note.front_matter->size() < 10) return;  // Empty fences go too.
  ASSERT_EQ(spliced(changed.text, property_removed(changed, "fresh")), note.text) << note.path;
}

TEST(Properties, AnyValueIsReadBackAndLeavesNoTrace) {
  std::mt19937 random(11);
  const std::vector<std::string> notes = {
      "",
      "\nText\n",
      "# T\n",
      "---\n\nA rule\n",
      yaml("# c\na: 'x' # d\nb:\n  - 1\n"),
      yaml("  a: 1"),
      "---\na: |\n  x\n---\n",
      "a:: 1\n",
      "- a:: 1\n  b:: 2\n- c\n",
      "<p>x</p>\n",
      "<!doctype html>\n<html>\n<head><title>T</title></head>\n<p>x</p>\n"};
  for (int round = 0; round < 1500 && !HasFailure(); ++round) {
    const Document note = read(variant_of(notes[random() % notes.size()], random));
    const std::string value = random_value(random);
    SCOPED_TRACE(note.text + " with " + value);
    check_round_trip(note, random() % 4 == 0 ? kLogseq : Conventions(), value);
  }
}

void check_real_note(const Document& note, const Conventions& conventions, std::mt19937& random) {
  check_round_trip(note, conventions, random_value(random));
  const Document tagged = reread(note, tag_added(note, conventions, "fresh"));
  const Document untagged = reread(tagged, tag_removed(tagged, "fresh"));
  EXPECT_EQ(tagged.tags.size(), note.tags.size() + 1) << note.path;
  EXPECT_EQ(untagged.tags.size(), note.tags.size()) << note.path;
  if (!note.tags.empty()) {
    const std::string name = note.tags[random() % note.tags.size()].name;
    tag_removed(note, name);
    tag_renamed(note, conventions, name, "renamed");
  }
  const auto items =
      overlapping(note.blocks, {static_cast<std::uint32_t>(note.text.size() / 2), UINT32_MAX});
  const auto item = std::ranges::find(items, BlockKind::list_item, &Block::kind);
  if (item == items.end() || item->content.size() == 0) return;
  const Document with = reread(note, field_set(note, conventions, *item, "fresh", "v"));
  const Block& same = with.blocks[&*item - note.blocks.data()];
  EXPECT_EQ(spliced(with.text, field_removed(with, same, "fresh")), note.text) << note.path;
}

TEST(Properties, RoundTripInRealVaults) {
  const auto data = testing::public_data();
  if (!data) GTEST_SKIP() << "the public vaults are not there";
  std::mt19937 random(3);
  std::size_t notes = 0;
  std::vector<std::string> refusals;
  for (const std::string name : {"kepano", "logseq-docs", "tasks-demo", "foam-docs"}) {
    const testing::Scratch folder;
    ProcessGroup tar({"/usr/bin/env",
                      {"tar", "-xf", *data / "vaults" / (name + ".tar.xz"), "-C", folder.path()},
                      current_variables()});
    while (!tar.exit_status()) std::this_thread::sleep_for(std::chrono::milliseconds(5));
    const Conventions conventions = read_conventions(folder.path() / name);
    std::set<Path> files{std::filesystem::recursive_directory_iterator(folder.path()), {}};
    for (const Path& file : files) {
      if (file.extension() != ".md" || !is_regular_file(file)) continue;
      const Document note =
          read_document(file.filename().native(), variant_of(read_file(file), random), {});
      if (note.front_matter_broken || note.drawing) continue;
      ++notes;
      const auto error = testing::error_of([&] { check_real_note(note, conventions, random); });
      if (error) refusals.emplace_back(error->what());
    }
  }

  EXPECT_GT(notes, 500);
  EXPECT_THAT(refusals, ::testing::ElementsAre(HasSubstr("jason_properties.md is broken")));
}

}  // namespace
}  // namespace ibid
