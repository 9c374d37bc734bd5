#include "index/index.h"

#include <gmock/gmock.h>

#include <random>

#include "base/format.h"
#include "base/testing.h"
#include "index/dot_products.h"
#include "index/stem.h"
#include "index/vector_store.h"
#include "index/words.h"

namespace ibid {
namespace {

using ::testing::ElementsAre;
using testing::Scratch;

std::vector<std::string> words_of(std::string_view text) {
  const Words words(text);
  std::vector<std::string> all;
  for (const Word& word : words) all.emplace_back(words.text(word));
  return all;
}

TEST(Words, SplitIdentifiersAndKeepLanguageNames) {
  EXPECT_THAT(words_of("load_user RFC-0042"), ElementsAre("load", "user", "rfc", "0042"));
  EXPECT_THAT(words_of("parseHTTPReply"), ElementsAre("parsehttpreply", "parse", "http", "reply"));
  EXPECT_THAT(words_of("C++, C# and a+b, x#y"),
              ElementsAre("c++", "c#", "and", "a", "b", "x", "y"));
}

TEST(Words, WorkWithoutSpaces) {
  EXPECT_THAT(words_of("東京都API"), ElementsAre("東", "東京", "京", "京都", "都", "api"));
  EXPECT_THAT(words_of("ฉันชอบแมว"), ElementsAre("ฉัน", "ชอบ", "แมว"));
}

TEST(Words, TakeAnyBytes) {
  std::mt19937 random(1);
  const std::vector<std::string> bits = {"a",  "B", "1",    " ",    "+",  "#", "é",     "\u0301",
                                         "語", "ก", "\xFF", "\xE8", "🙂", "ﷺ", "\u200C"};
  for (int round = 0; round < 2000; ++round) {
    std::string text;
    for (auto n = random() % 12; n > 0; --n) text += bits[random() % bits.size()];
    std::uint32_t position = 0;
    for (const Word& word : Words(text)) {
      ASSERT_GT(word.size, 0U) << text;
      ASSERT_LE(std::exchange(position, word.position), word.position) << text;
    }
  }
}

TEST(Stem, JoinsFormsInThreeScripts) {
  EXPECT_EQ(stem("migrations"), stem("migrated"));
  EXPECT_EQ(stem("книгами"), stem("книга"));
  EXPECT_EQ(stem("والكتاب"), stem("كتاب"));
}

TEST(DotProducts, AgreeWithPlainArithmetic) {
  std::mt19937 random(2);
  for (const std::size_t size : {1, 63, 384, 1001}) {
    std::vector<std::int8_t> numbers(size * 4);
    for (auto& number : numbers) number = static_cast<std::int8_t>((random() % 255) - 127);
    std::array<float, 3> products{};
    dot_products({numbers.data(), size}, reinterpret_cast<const char*>(&numbers[size]), size,
                 products);
    for (std::size_t row = 0; row < 3; ++row) {
      const auto* other = &numbers[(row + 1) * size];
      EXPECT_EQ(products[row], std::inner_product(other, other + size, numbers.data(), 0));
    }
  }
}

class IndexTest : public ::testing::Test {
 protected:
  std::map<std::string, std::string> contents() {
    const auto snapshot = index.snapshot();
    std::map<std::string, std::string> notes;
    for (std::uint32_t note = 0; note < snapshot->note_slots(); ++note) {
      if (!snapshot->is_live(note)) continue;
      EXPECT_TRUE(notes.emplace(snapshot->path(note), snapshot->read(note)->document.text).second);
    }
    return notes;
  }

  Scratch vault;
  Scratch folder;
  Index index{vault.path(), folder.path()};
};

TEST_F(IndexTest, FollowsRandomEditsInFewSegments) {
  std::mt19937 random(3);
  std::map<std::string, std::string> expected;
  for (int step = 0; step < 120; ++step) {
    const std::string path = formatted("f{}/n{}.md", random() % 3, random() % 15);
    if (random() % 4 == 0) {
      std::filesystem::remove(vault.path() / path);
      expected.erase(path);
    } else {
      // The same size, within the same instant, must still be noticed.
      vault.write(path, expected[path] = formatted("word{:06}", step));
    }
    index.refresh();
    ASSERT_EQ(contents(), expected);
  }
  // Files written a moment ago are read again, and their segments left alone meanwhile.
  for (const char* last : {"y.md", "z.md"}) {
    pause_for(Millis(30), {});
    vault.write(last, "text");
    index.refresh();
  }
  EXPECT_LE(index.snapshot()->parts().size(), 9U);
}

TEST_F(IndexTest, ASnapshotOutlivesItsSegments) {
  vault.write("a.md", "old");
  index.refresh();
  const auto before = index.snapshot();
  vault.write("a.md", "new");
  EXPECT_EQ(index.refresh().updated, 1U);
  EXPECT_EQ(before->read(0)->document.text, "old");
}

TEST_F(IndexTest, AStoppedUpdateKeepsItsWork) {
  for (int i = 0; i < 150; ++i) vault.write(formatted("{}.md", i), "text");
  std::stop_source stop;
  const Monitor monitor{[&](const Progress&) { stop.request_stop(); }, stop.get_token()};
  EXPECT_EQ(testing::error_of([&] { index.refresh(monitor); })->fault(), Fault::cancelled);
  const std::size_t kept = index.snapshot()->totals().notes;
  EXPECT_GT(kept, 0U);
  EXPECT_EQ(index.refresh().added, 150 - kept);
}

TEST_F(IndexTest, AVaultThatVanishesIsNotEmptied) {
  vault.write("a.md", "text");
  index.refresh();
  std::filesystem::remove_all(vault.path());
  EXPECT_EQ(testing::error_of([&] { index.refresh(); })->fault(), Fault::not_found);
  EXPECT_EQ(contents().size(), 1U);
}

TEST_F(IndexTest, VectorsSurviveAHalfWrittenRow) {
  vault.write("a.md", "one");
  vault.write("b.md", "two");
  index.refresh();
  const auto keys = index.snapshot()->parts().front().segment.vector_keys();
  const std::array<Embedding, 1> vector = {{{{127, 0}, 1 / 127.0F}}};
  VectorStore first(folder.path(), "m");
  first.append(keys.first(1), vector);
  const Path file = folder.path() / "m.vectors";
  std::filesystem::resize_file(file, std::filesystem::file_size(file) + 5);

  VectorStore second(folder.path(), "m");
  EXPECT_EQ(second.attach(index.snapshot()).embedded, 1U);
  second.append(keys.last(1), vector);
  EXPECT_EQ(first.attach(index.snapshot()).embedded, 2U);
  EXPECT_THAT(first.similarities(vector[0]), ::testing::Each(::testing::FloatNear(1, 1e-4)));
}

TEST_F(IndexTest, SiftingBySignsKeepsTheNearestVector) {
  constexpr std::size_t kDimensions = 100;  // Not a whole number of words.
  for (int i = 0; i < 203; ++i) vault.write(std::to_string(i) + ".md", std::to_string(i));
  index.refresh();
  std::mt19937 random(5);
  const auto near = [&](Embedding vector, int noise) {
    for (std::int8_t& value : vector.values) {
      value += std::uniform_int_distribution(-noise, noise)(random);
    }
    return vector;
  };
  VectorStore store(folder.path(), "m");
  std::vector<Embedding> vectors;
  for (const Snapshot::Part& part : index.snapshot()->parts()) {
    for (const std::uint64_t key : part.segment.vector_keys()) {
      vectors.push_back(near({std::vector<std::int8_t>(kDimensions), 0.002F}, 80));
      store.append({&key, 1}, {&vectors.back(), 1});
    }
  }
  store.attach(index.snapshot());
  for (std::uint32_t passage = 0; passage < vectors.size(); ++passage) {
    const Embedding query = near(vectors[passage], 40);
    EXPECT_THAT(store.roughly_nearest(query, 5),
                ::testing::AllOf(
                    ::testing::Contains(passage),
                    ::testing::SizeIs(::testing::AllOf(::testing::Ge(5U), ::testing::Le(20U)))));
    EXPECT_EQ(store.similarity(query, passage), store.similarities(query)[passage]);
  }
}

TEST_F(IndexTest, CompactingKeepsTheVectorsInUse) {
  vault.write("a.md", "one");
  index.refresh();
  std::vector<std::uint64_t> keys(6000);
  std::ranges::iota(keys, 1);
  keys[100] = index.snapshot()->parts().front().segment.vector_keys().front();
  VectorStore store(folder.path(), "m");
  store.append(keys, std::vector<Embedding>(keys.size(), {{127, 0}, 1 / 127.0F}));
  store.attach(index.snapshot());
  store.compact();
  EXPECT_FALSE(store.contains(1));
  EXPECT_EQ(store.attach(index.snapshot()).missing(), 0U);
}

}  // namespace
}  // namespace ibid
