#include "inference/search_model.h"

#include <gmock/gmock.h>

#include <future>
#include <random>
#include <thread>

#include "base/clock.h"
#include "inference/calibration.h"
#include "inference/models_testing.h"
#include "inference/weights.h"

namespace ibid {
namespace {

namespace fs = std::filesystem;
using testing::error_of;
using ::testing::HasSubstr;

const std::vector<std::string> kPassages = {
    "The car would not start this morning. The garage replaced its battery for 140 euros.",
    "Our cat has stopped eating, so the vet will see her on Thursday.",
    "The team chose PostgreSQL for storing orders, because it handles transactions well.",
    "Simmer the lentils with onion and cumin for twenty minutes, then add lemon juice.",
};

std::unique_ptr<Embedder> opened(const SearchModel& model, const Home& home, int threads = 2) {
  install(model, home, {});
  return open_embedder(model, home, threads);
}

std::unique_ptr<Embedder> english(int threads = 2) {
  return opened(default_search_model(Language::english), testing::models_home(), threads);
}

// Question i is answered by passage i.
void expect_answers(Embedder& embedder, const std::vector<std::string>& questions) {
  const auto passages = embedder.embed_passages(kPassages, {});
  const auto near = [&](const std::string& question) {
    const Embedding query = embedder.embed_query(question);
    const auto closeness = [&](const Embedding& passage) { return cosine(query, passage); };
    const auto best = std::ranges::max_element(passages, {}, closeness);
    return closeness(*best) < embedder.related_from() ? -1 : best - passages.begin();
  };
  for (int i = 0; i < std::ssize(questions); ++i) EXPECT_EQ(near(questions[i]), i) << questions[i];
  EXPECT_EQ(near("Who painted the ceiling of the Sistine Chapel?"), -1);
}

const std::vector<std::string> kQuestions = {"What was wrong with the vehicle?", "is my pet ill",
                                             "Which database did we pick?", "how to cook dal"};

TEST(SearchModel, EnglishFindsAnswersInOtherWords) {
  const auto embedder = english();
  expect_answers(*embedder, kQuestions);
  EXPECT_EQ(embedder->id(), default_search_model(Language::english).id);
  const Embedding empty = embedder->embed_query("");
  EXPECT_EQ(empty.values.size(), embedder->dimensions());
  EXPECT_NEAR(cosine(empty, empty), 1, 1e-5);
  EXPECT_TRUE(embedder->embed_passages({}, {}).empty());
}

TEST(SearchModel, ManyFindsAnswersAcrossLanguages) {
  expect_answers(*opened(default_search_model(Language::many), testing::models_home()),
                 {"Warum ist das Auto nicht angesprungen?", "猫什么时候去看兽医？",
                  "Какую базу данных выбрала команда?", "¿Cómo se cocinan las lentejas?"});
}

TEST(SearchModel, KeepsTheOrderOfPassagesAcrossBatchesAndThreads) {
  std::mt19937 random(3);
  std::vector<std::string> texts(40);
  for (std::string& text : texts) {
    for (int count = random() % 3; count >= 0; --count) text += kPassages[random() % 4] + " ";
  }
  const auto embedder = english(3);
  const auto together = embedder->embed_passages(texts, {});
  ASSERT_EQ(together.size(), texts.size());
  for (std::size_t i = 0; i < texts.size(); ++i) {
    EXPECT_GT(cosine(together[i], embedder->embed_query(texts[i])), 0.98) << texts[i];
  }
}

TEST(SearchModel, StopsInTheMiddleAndWorksAfterwards) {
  const auto embedder = english();
  std::stop_source source;
  const std::jthread stopper([&] {
    pause_for(Millis(150), {});
    source.request_stop();
  });
  const std::vector<std::string> backlog(1000, std::string(300, '!'));
  EXPECT_EQ(error_of([&] { embedder->embed_passages(backlog, source.get_token()); })->fault(),
            Fault::cancelled);
  expect_answers(*embedder, kQuestions);
}

TEST(SearchModel, NamesLeadBackToTheirModels) {
  for (const SearchModel& model : search_model_catalogue()) {
    EXPECT_EQ(search_model(model.name).id, model.id);
    EXPECT_GT(model.download_size, 0);
  }
  EXPECT_EQ(search_model("intfloat/e5-small-v2").name, "e5-small-v2");
  EXPECT_NE(search_model("one/model").id, search_model("two/model").id);
  EXPECT_THAT(error_of([] { search_model("/no/such/folder"); })->what(), HasSubstr("e5-small-v2"));
}

TEST(SearchModel, InstallsByAHuggingFaceName) {
  const auto embedder =
      opened(search_model("sentence-transformers/all-MiniLM-L6-v2"), testing::models_home());
  // The same model as the default, but from its safetensors file.
  EXPECT_GT(cosine(embedder->embed_query(kPassages[0]), english()->embed_query(kPassages[0])),
            0.98);
}

// The expected logits are those of the published weights, computed in full precision.
TEST(Reranker, AgreesWithTheUnroundedModels) {
  const auto logits = [](Language language, const char* question) {
    const SearchModel model = reranking_model(language);
    install(model, testing::models_home(), {});
    return open_reranker(model, testing::models_home(), 2)
        ->score(question, std::span(kPassages).first(3), {});
  };
  using ::testing::FloatNear;
  using ::testing::Pointwise;
  EXPECT_THAT(logits(Language::english, "How much did the new battery cost?"),
              Pointwise(FloatNear(0.5), {1.47F, -11.22F, -11.28F}));
  EXPECT_THAT(logits(Language::many, "Сколько стоил новый аккумулятор?"),
              Pointwise(FloatNear(0.8), {-0.02F, -9.40F, -9.82F}));
  EXPECT_LT(logits(Language::english, std::string(9000, '?').c_str()).front(), 0);
  EXPECT_THAT(error_of([] { search_model(kEnglishReranker); })->what(), HasSubstr("reranker"));
}

// The English model's published files in a folder of the user's.
class FolderModel : public ::testing::Test {
 protected:
  FolderModel() {
    fs::copy(testing::published_files(kEnglishModel, {"config.json", "tokenizer.json", weights}),
             folder.path(), fs::copy_options::recursive);
    home.offline = true;
  }

  SearchModel model() const { return search_model(folder.path().native()); }
  std::string refusal() const {
    const auto error = error_of([&] { install(model(), home, {}); });
    EXPECT_FALSE(is_installed(model(), home));
    return error ? error->what() : "";
  }
  std::vector<Path> contents() const {
    return {fs::recursive_directory_iterator(folder.path()), {}};
  }

  const std::string weights = "onnx/model_quantized.onnx";
  testing::Scratch folder;
  testing::Scratch state;
  Home home = Home::under(state.path());
};

TEST_F(FolderModel, NeedsNoNetworkAndIsOnlyRead) {
  EXPECT_EQ(error_of([&] { install(default_search_model(Language::english), home, {}); })->fault(),
            Fault::unavailable);
  EXPECT_EQ(error_of([&] { open_embedder(model(), home, 1); })->fault(), Fault::not_found);
  const auto before = contents();
  auto rival = std::async(std::launch::async, [&] { install(model(), home, {}); });
  expect_answers(*opened(model(), home), kQuestions);
  rival.get();
  EXPECT_EQ(contents(), before);
}

TEST_F(FolderModel, IsPreparedAgainWhenItsSettingsChange) {
  const SearchModel first = model();
  const Embedding prefixed = opened(first, home)->embed_query("ask: cats");
  folder.write("config_sentence_transformers.json", R"({"prompts": {"query": "ask: "}})");
  EXPECT_FALSE(is_installed(model(), home));
  EXPECT_EQ(opened(model(), home)->embed_query("cats").values, prefixed.values);
  EXPECT_FALSE(is_installed(first, home));
  folder.write("1_Pooling/config.json", R"({"pooling_mode_cls_token": true})");
  EXPECT_LT(cosine(opened(model(), home)->embed_query("cats"), prefixed), 0.9);
}

TEST_F(FolderModel, OfAnotherArchitectureRunsFromItsOwnGraph) {
  folder.write("config.json", R"({"model_type": "other", "hidden_size": 384})");
  const auto own = opened(model(), home);
  const auto rebuilt = english();
  for (const std::string& text : kPassages) {
    EXPECT_GT(cosine(own->embed_query(text), rebuilt->embed_query(text)), 0.98);
  }
}

TEST_F(FolderModel, ThatCannotBeRunIsRefusedWithTheReason) {
  fs::resize_file(folder.path() / weights, 1'000'000);
  EXPECT_THAT(refusal(), HasSubstr("cut short"));
  folder.write("model.safetensors", "version https://git-lfs.github.com/spec/v1\n");
  EXPECT_THAT(refusal(), HasSubstr("not a whole safetensors file"));
  folder.write("1_Pooling/config.json", R"({"pooling_mode_max_tokens": true})");
  EXPECT_THAT(refusal(), HasSubstr("max_tokens"));
  folder.write("modules.json", R"([{"type": "sentence_transformers.models.Dense"}])");
  EXPECT_THAT(refusal(), HasSubstr("Dense"));
  folder.write("config.json", "[]");
  EXPECT_THAT(refusal(), HasSubstr("config.json cannot be read"));
  fs::remove(folder.path() / "tokenizer.json");
  EXPECT_THAT(refusal(), HasSubstr("no tokenizer.json"));
}

TEST_F(FolderModel, DamagedOnceInstalledSaysWhatToRemove) {
  install(model(), home, {});
  const PreparedFiles files{home.models / "search" / model().id};
  fs::resize_file(files.weights(), 1'000'000);
  EXPECT_THAT(error_of([&] { open_embedder(model(), home, 1); })->what(),
              HasSubstr("remove " + files.folder.native()));
}

TEST(Weights, ReadsHalfPrecisionAndRefusesEveryCut) {
  const std::string header = R"({"__metadata__":{"format":"pt"},)"
                             R"("bert.a":{"dtype":"F16","shape":[2,1],"data_offsets":[0,4]},)"
                             R"("b":{"dtype":"BF16","shape":[1],"data_offsets":[4,6]}})";
  const std::string bytes = static_cast<char>(header.size()) + std::string(7, '\0') + header +
                            std::string("\x00\x3C\x00\xC1\x40\x3F", 6);
  const testing::Scratch scratch;
  const Path file = scratch.write("model.safetensors", bytes);
  {
    const Weights weights(file);
    EXPECT_EQ(weights.find("a")->row(1), std::vector{-2.5F});
    EXPECT_EQ(weights.find("b")->row(0), std::vector{0.75F});
  }
  for (std::size_t size = bytes.size(); size-- > 0;) {
    fs::resize_file(file, size);
    EXPECT_THROW(Weights{file}, Error) << size;
  }
}

}  // namespace
}  // namespace ibid
