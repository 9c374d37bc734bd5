#include <gmock/gmock.h>

#include <random>

#include "base/format.h"
#include "base/testing.h"
#include "index/index.h"
#include "retrieval/evidence/evidence.h"
#include "retrieval/follow_up.h"

namespace ibid {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using testing::Scratch;
using ::testing::UnorderedElementsAre;

class Search : public ::testing::Test {
 protected:
  Ranking ranking(const Query& query, Language language = Language::english) {
    index.refresh();
    return rank(*index.snapshot(), query, language,
                score_keywords(*index.snapshot(), query, language), cosines, 100, relevance);
  }

  std::vector<std::string> paths(std::string_view query, Language language = Language::english) {
    std::vector<std::string> found;
    for (const Hit& hit : ranking(parse_search(query), language).hits)
      found.push_back(hit.note->path);
    return found;
  }

  std::string first(std::string_view query) {
    const auto found = paths(query);
    return found.empty() ? "" : found.front();
  }

  Scratch vault;
  Scratch folder;
  Index index{vault.path(), folder.path()};
  std::vector<float> cosines;
  Relevance relevance;
};

TEST_F(Search, FindsIdentifiersAsTyped) {
  vault.write("parts.md",
              "RFC RFC 0041 0042 rfc; user load prefs prefs; items v2 api; C C; 3.0.10");
  for (const char* typed : {"RFC-0042", "load_user_prefs", "api/v2/items", "C++", "10.0.3", "AND",
                            "*", "=>", "\"", "-webkit-box", "--force"}) {
    vault.write("note.md", formatted("A longer line that has {} somewhere in its middle", typed));
    EXPECT_EQ(first(typed), "note.md") << typed;
  }
}

TEST_F(Search, FindsTwoCharactersFromTheMiddleOfASentence) {
  vault.write("zh.md", "我们明天讨论数据库迁移的计划");
  vault.write("ja.md", "来週の会議でデータベースの移行について話します");
  EXPECT_EQ(first("迁移"), "zh.md");
  EXPECT_EQ(first("会議"), "ja.md");
  EXPECT_EQ(first("据库"), "zh.md");
}

TEST_F(Search, IsBlindToCaseAccentsAndForms) {
  vault.write("a.md", "A configuração do servidor");
  vault.write("b.md", "Uma configurac\u0327a\u0303o nova");
  vault.write("c.md", "We migrated the Rechnungen");
  for (const char* query : {"configuracao", "CONFIGURAÇÃO", "configurac\u0327a\u0303o"}) {
    EXPECT_THAT(paths(query), UnorderedElementsAre("a.md", "b.md"));
  }
  EXPECT_THAT(paths("migrations"), ElementsAre("c.md"));
  EXPECT_THAT(paths("Rechnung", Language::many), ElementsAre("c.md"));
}

TEST_F(Search, TakesPhrasesAndExclusions) {
  vault.write("a.md", "The retry budget is small.");
  vault.write("b.md", "Budget for a retry.\n\n# Later\n\nDrafts follow.");
  EXPECT_THAT(paths("\"retry budget\""), ElementsAre("a.md"));
  EXPECT_THAT(paths("“retry budget”"), ElementsAre("a.md"));
  EXPECT_THAT(paths("\"budget retry\""), IsEmpty());
  EXPECT_THAT(paths("retry -draft"), ElementsAre("a.md"));
  EXPECT_THAT(paths("retry -\"retry budget\""), ElementsAre("b.md"));
  EXPECT_THAT(paths("retry \"budget"), UnorderedElementsAre("a.md", "b.md"));
  EXPECT_EQ(first("how small is the \"retry allowance\" of the payment service today?"), "a.md");
}

TEST_F(Search, PhrasesAgreeWithAPlainScan) {
  std::mt19937 random(4);
  const auto text = [&](std::size_t words) {
    std::string line = " ";
    for (; words > 0; --words)
      line += formatted("{0}{0}{0} ", static_cast<char>('p' + (random() % 4)));
    return line;
  };
  std::map<std::string, std::string> notes;
  for (int i = 0; i < 40; ++i) {
    const std::string path = formatted("{}.txt", i);
    vault.write(path, notes[path] = text(1 + (random() % 20)));
    if (i % 10 == 0) index.refresh();
  }
  for (int round = 0; round < 60; ++round) {
    const std::string phrase = text(2 + (random() % 3));
    std::vector<std::string> expected;
    for (const auto& [path, body] : notes) {
      if (body.contains(phrase)) expected.push_back(path);
    }
    ASSERT_THAT(paths('"' + phrase + '"'), ::testing::UnorderedElementsAreArray(expected))
        << phrase;
  }
}

TEST_F(Search, TellsApartNotesOfLikeNames) {
  for (const char* path : {"plan_a.md", "plan-a.md", "plan a.md"}) vault.write(path, "");
  for (int i = 0; i < 20; ++i) vault.write(formatted("area{}/Index.md", i), "Contents");
  EXPECT_THAT(paths("plan"), ElementsAre("plan a.md", "plan-a.md", "plan_a.md"));
  EXPECT_EQ(paths("index").size(), 20U);
  EXPECT_EQ(first("area17 index"), "area17/Index.md");
}

TEST_F(Search, AWordInOneNoteBeatsAnyVector) {
  vault.write("a.md", "A long aside in which the universe comes up once among many other words.");
  vault.write("b.md", "University, university.");
  index.refresh();
  const auto snapshot = index.snapshot();
  cosines.assign(snapshot->passage_slots(), 1);
  cosines[snapshot->passages_of(*snapshot->find("a.md")).first] = -1;
  EXPECT_EQ(first("universe"), "a.md");
}

TEST_F(Search, AnIndexGrownByEditsRanksAsAFreshOne) {
  std::mt19937 random(5);
  for (int step = 0; step < 60; ++step) {
    vault.write(formatted("{}.md", random() % 25),
                formatted("alpha w{} w{} w{}", random() % 5, random() % 5, random() % 5));
    index.refresh();
  }
  const Scratch other;
  Index fresh(vault.path(), other.path());
  fresh.refresh();
  const Query query = parse_search("alpha w1 w3");
  const auto scores = [&](Index& from) {
    std::vector<std::pair<std::string, float>> all;
    const KeywordScores keywords = score_keywords(*from.snapshot(), query, Language::english);
    for (const Hit& hit :
         rank(*from.snapshot(), query, Language::english, keywords, {}, 100).hits) {
      all.emplace_back(hit.note->path, hit.score);
    }
    return all;
  };
  EXPECT_EQ(scores(index), scores(fresh));
}

TEST_F(Search, EvidenceIsTheSentenceThatAnswersSaidOnce) {
  const char* text = "We met on Monday. The soak test runs for 36 hours. Lunch was late.";
  vault.write("a.md", text);
  vault.write("copy.md", text);
  vault.write("b.md", "The point of the garden is to rest.");
  const auto evidence = [&](const char* question) {
    const Query query = parse_question(question);
    const Ranking ranked = ranking(query);
    return gather_evidence({.query = query, .searches = {{"", &ranked}}, .budget = 1000});
  };
  const Evidence found = evidence("How long does the soak test run?");
  ASSERT_EQ(found.quotes.size(), 1U);
  EXPECT_EQ(found.quotes[0].source(), "The soak test runs for 36 hours.");
  EXPECT_EQ(found.excerpts.size(), 1U);
  EXPECT_THAT(evidence("What is the boiling point of liquid nitrogen?").excerpts, IsEmpty());
}

TEST_F(Search, AQuoteTakesAlongWhatItsColonIntroduces) {
  vault.write("a.md",
              "To reset the router:\n\n- Hold the button.\n- Wait.\n\n![reset the router](r.png)");
  const Query query = parse_question("How do I reset the router?");
  const Ranking ranked = ranking(query);
  const Evidence found = gather_evidence({.query = query, .searches = {{"", &ranked}}});
  ASSERT_EQ(found.quotes.size(), 1U);
  EXPECT_EQ(found.quotes[0].source(), "To reset the router:\n\n- Hold the button.\n- Wait.");
}

TEST_F(Search, AQuoteIsAWholeAnswerAndMarksWhatIsStruckOut) {
  vault.write("a.md", "When is the dentist? Tuesday at 9. Bring the card.");
  vault.write("b.md", "Trip\n\n## Packing list\n\n- passport\n- boots\n- maps\n");
  vault.write("d.md",
              "- Cards\n\t- To make a flashcard:\n\t\t- Add a tag.\n\t- Reviews are daily.");
  vault.write("c.md", "~~The launch is on 3 May.~~");
  const auto quote = [&](const Query& query) {
    const Ranking ranked = ranking(query);
    const Evidence found = gather_evidence({.query = query, .searches = {{"", &ranked}}});
    return found.quotes.empty() ? "" : found.quotes.front().readable();
  };
  const Query dentist = parse_question("When is the dentist?");
  EXPECT_EQ(quote(dentist), "When is the dentist? Tuesday at 9.");
  EXPECT_EQ(quote(parse_question("What is on the packing list?")), "- passport\n- boots\n- maps");
  EXPECT_EQ(quote(parse_question("make a flashcard")), "To make a flashcard:\n  - Add a tag.");
  EXPECT_EQ(quote(parse_question("When is the launch?")), "~~The launch is on 3 May.~~");
  EXPECT_EQ(quote(whole_question("is it raining in Paris?", dentist)), "");
}

TEST_F(Search, APhraseRunsOverALinkWhoseAddressIsFoundToo) {
  vault.write("a.md", "Read the [design doc](https://example.org/api/v2/items) before Friday.");
  EXPECT_EQ(first("\"design doc before friday\""), "a.md");
  EXPECT_EQ(first("\"api/v2/items\""), "a.md");
  EXPECT_EQ(first("design\u3000-friday"), "");
}

TEST_F(Search, APinnedNoteIsAlwaysReadAndSaysWhatDidNotFit) {
  std::string text;
  for (int i = 0; i < 30; ++i)
    text += formatted("## Part {0}\n\nIt is about topic{0} alone.\n\n", i);
  const std::vector<Pinned> pinned = {
      {"", std::make_shared<Note>("a.md", "", read_document("a.md", text, {}))}};
  const auto evidence = [&](const char* question, std::size_t budget) {
    return gather_evidence({.query = parse_question(question), .pinned = pinned, .budget = budget});
  };
  EXPECT_EQ(evidence("summarise this", 10'000).excerpts.size(), 30U);
  EXPECT_THAT(evidence("summarise this", 10'000).notices, IsEmpty());
  const Evidence part = evidence("what of topic27?", 300);
  EXPECT_THAT(part.excerpts.back().source(), ::testing::HasSubstr("topic27"));
  EXPECT_EQ(part.notices.size(), 1U);
}

TEST_F(Search, CloseRivalsOfAQuestionAreRerankedAndNothingElse) {
  vault.write("a.md", "The ferry leaves the pier.");
  vault.write("b.md", "The ferry leaves the pier early.");
  vault.write("c.md", "A ferry, and a walrus.");
  std::size_t judged = 0;
  relevance = [&](std::span<const std::string> texts) {
    std::vector<float> logits;
    for (const std::string& text : texts) logits.push_back(text.contains("early") ? 9 : -9);
    judged += texts.size();
    return logits;
  };
  for (const char* query :
       {"ferry pier", "when does \"the ferry\" leave", "the walrus of a ferry"}) {
    EXPECT_NE(first(query), "b.md") << query;
  }
  EXPECT_EQ(judged, 0U);
  const auto hits = ranking(parse_question("When does the ferry leave the pier?")).hits;
  EXPECT_EQ(hits[0].note->path, "b.md");
  EXPECT_EQ(hits[0].passages[0].relevance, 9);
  EXPECT_EQ(judged, 2U);
}

// Many notes have the words of the questions, and the one that is needed has none of them.
class Hop : public Search {
 protected:
  Hop() {
    for (int i = 0; i < 12; ++i) vault.write(formatted("other{}.md", i), "How old a director is.");
    vault.write("people/x.md", "---\naliases: [Ada V]\n---\n# Ada Venn (artist)\n\nBorn in 1950.");
  }

  Query question = parse_question("How old is the director of Salt Harbour?");
};

TEST_F(Hop, FollowsLinksTitlesAndAliases) {
  for (const char* name : {"[[x]]", "[her](../people/x.md)", "Ada Venn", "ADA V"}) {
    vault.write("films/f.md", formatted("# Salt Harbour\n\nA film made by {} in Wales.", name));
    const auto hits = ranking(question).hits;
    EXPECT_EQ(hits[0].note->path, "films/f.md");
    EXPECT_EQ(hits[1].note->path, "people/x.md") << name;
    EXPECT_EQ(hits[1].via, "films/f.md");
  }
  EXPECT_THAT(paths("salt harbour"), ElementsAre("films/f.md"));
}

TEST_F(Hop, FollowsARareNameToWhatTheHitLacks) {
  vault.write("f.md", "# Salt Harbour\n\nA film that was made at Kestrel Studios.");
  vault.write("y.md", "She designed Osprey Hall.");
  vault.write("z.md", "Late in life she designed the long sheds of Kestrel Studios.");
  EXPECT_THAT(paths("who designed the place where Salt Harbour was made"),
              ElementsAre("f.md", "z.md", "y.md"));
}

TEST_F(Hop, NeverReachesWhatIsRuledOut) {
  vault.write("films/f.md", "# Salt Harbour\n\nA film made by [[x]].");
  EXPECT_THAT(paths("how old is the director of Salt Harbour -born"),
              ::testing::Not(::testing::Contains("people/x.md")));
  question.folder = "films";
  EXPECT_EQ(ranking(question).hits.size(), 1U);
}

TEST_F(Hop, GoesOnFromASecondNoteOnlyWhenDiggingDeeper) {
  vault.write("f.md", "# Salt Harbour\n\nA film made by [[y]].");
  vault.write("y.md", "A pen name of Ada Venn.");
  const auto reached = [&] {
    return std::ranges::contains(ranking(question).hits, "y.md", &Hit::via);
  };
  EXPECT_FALSE(reached());
  question.deeper = true;
  EXPECT_TRUE(reached());
}

TEST_F(Search, OnlyNotesWithinAFilterRankAndAllOfThemIfTheyAreTheAnswer) {
  vault.write("a.md", "apples");
  vault.write("b.md", "pears");
  vault.write("c.md", "pears");
  index.refresh();
  const auto snapshot = index.snapshot();
  Query query = parse_question("pears");
  query.within = {snapshot, {*snapshot->find("a.md"), *snapshot->find("b.md")}};
  std::ranges::sort(query.within->notes);
  EXPECT_EQ(ranking(query).hits.size(), 1U);
  query.within->is_the_answer = true;
  EXPECT_EQ(ranking(query).hits.at(1).note->path, "a.md");
  query.terms.clear();
  EXPECT_EQ(ranking(query).hits.size(), 2U);
}

TEST_F(Search, TheWordBeingTypedMatchesItsEndings) {
  vault.write("in/a.md", "Running the migrations");
  vault.write("inn/b.md", "Running late");
  for (const char* typed : {"mi", "migr", "migratio", "runn"}) {
    Query query = parse_search(typed, /*typing=*/true);
    query.folder = "in";
    EXPECT_EQ(ranking(query).hits.size(), 1U) << typed;
  }
  EXPECT_THAT(ranking(parse_search("mi ", /*typing=*/true)).hits, IsEmpty());
}

TEST_F(Search, ASavedAnswerRanksBelowItsSourcesAndHidesItsPassages) {
  vault.write("Source.md", "Among many other things, there is a soak.");
  vault.write("How long is the soak test.md",
              "---\ntype: saved-answer\npath: Source.md\npassage: zebra\n---\nA long soak test.");
  EXPECT_THAT(paths("how long is the soak test"),
              ElementsAre("Source.md", "How long is the soak test.md"));
  EXPECT_THAT(paths("zebra"), IsEmpty());
}

TEST(FollowUp, LeansOnTheLastQuestionOnlyWhenItMust) {
  const Query previous = parse_question("Who owns the billing database?");
  for (const char* question : {"and the API?", "When was it set up?", "why?"}) {
    EXPECT_THAT(whole_question(question, previous).text, ::testing::HasSubstr("billing"))
        << question;
  }
  for (const char* question : {"sourdough hydration", "How long is the soak test?"}) {
    EXPECT_EQ(whole_question(question, previous).text, question);
  }
}

}  // namespace
}  // namespace ibid
