#include <fcntl.h>

#include <algorithm>
#include <random>
#include <set>

#include "base/testing.h"
#include "index/index.h"
#include "insight/store.h"
#include "insight/topics/communities.h"
#include "insight/topics/note_vectors.h"

namespace ibid {
namespace {

using testing::Scratch;

TEST(InsightStore, ReadsAsEmptyWhenOfAnotherVersionOrDamaged) {
  const Scratch folder;
  const std::string bytes("a\0\xFF", 3);
  EXPECT_EQ(InsightStore(folder.path(), "job", 1).get("key"), std::nullopt);
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
  InsightStore(folder.path(), "job", 1).put("key", bytes);
  EXPECT_EQ(InsightStore(folder.path(), "job", 1).get("key"), bytes);
  EXPECT_EQ(InsightStore(folder.path(), "job", 2).get("key"), std::nullopt);

  folder.write("job.insight", std::string(9000, 'x'));
  InsightStore store(folder.path(), "job", 2);
  store.put("one", "1");
  store.put("two", "2");
  store.erase_if([](std::string_view key) { return key == "one"; });
  EXPECT_EQ(store.get("one"), std::nullopt);
  EXPECT_EQ(store.get("two"), "2");

  InsightStore::discard_all(folder.path());
  store.put("late", "3");
  EXPECT_EQ(InsightStore(folder.path(), "job", 2).get("late"), std::nullopt);
}

TEST(Communities, FindsPlantedGroupsUnderNoise) {
  constexpr std::uint32_t kGroups = 20;
  constexpr std::uint32_t kNodes = 1000;
  std::mt19937 random(1);  // NOLINT
  const auto below = [&](std::uint32_t end) { return static_cast<std::uint32_t>(random() % end); };
  std::vector<Tie> ties;
  for (std::uint32_t node = 0; node < kNodes; ++node) {
    for (int i = 0; i < 7; ++i) {
      ties.push_back({node, (below(kNodes / kGroups) * kGroups) + (node % kGroups), 1});
    }
    for (int i = 0; i < 3; ++i) ties.push_back({node, below(kNodes), 1});
  }
  const auto community = communities_of(kNodes + 1, ties, 1, {});
  for (std::uint32_t node = 0; node < kNodes; ++node) {
    ASSERT_EQ(community[node], community[node % kGroups]);
  }
  EXPECT_EQ(std::set(community.begin(), community.end()).size(), kGroups + 1);
}

TEST(NoteVectors, TheForestFindsMostOfTheExactNeighbours) {
  constexpr std::size_t kNotes = 2000;
  const Scratch vault;
  const Scratch folder;
  for (std::size_t i = 0; i < kNotes; ++i) {
    const Path file = vault.path() / formatted("{}.md", i);
    write_all(open_file(file, O_WRONLY | O_CREAT), formatted("Note {}.", i), file);
  }
  Index index(vault.path(), folder.path());
  index.refresh();
  const auto snapshot = index.snapshot();
  std::mt19937 random(1);  // NOLINT
  VectorStore store(folder.path(), "model");
  for (const Snapshot::Part& part : snapshot->parts()) {
    std::vector<Embedding> vectors(part.segment.vector_keys().size(), {.scale = 0.01F});
    for (Embedding& vector : vectors) {
      std::minstd_rand subject(1 + (random() % 40));
      for (int i = 0; i < 48; ++i) {
        vector.values.push_back(static_cast<std::int8_t>((subject() % 70) + (random() % 50)));
      }
    }
    store.append(part.segment.vector_keys(), vectors);
  }

  const NoteVectors vectors(snapshot, store);
  const auto all = vectors.nearest_of_all(10, {});
  std::size_t found = 0;
  for (std::uint32_t note = 0; note < kNotes; note += 20) {
    for (const NearNote& exact : vectors.nearest(note, 10)) {
      found += std::ranges::count(all[note], exact.note, &NearNote::note);
    }
  }
  EXPECT_GT(found, 950U);
}

}  // namespace
}  // namespace ibid
