#include "inference/tokenizer.h"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <random>

#include "base/clock.h"
#include "base/json.h"
#include "base/process.h"
#include "base/text.h"
#include "inference/models_testing.h"

namespace ibid {
namespace {

using ::testing::HasSubstr;

const std::vector<std::string> kTexts = {
    "",
    " \t\r\n ",
    "The Q3 launch slipped; we're re-planning it (again) for 2031-03-04, at $1,200/day.",
    "load_user_prefs() in api/v2/items, C++ & RFC-0042: 10.0.3 ~ `x^2` | a@b.org [[Note#Part]]",
    "Größe, Straße, ÄRGER, naïve café, configuração, Łódź, Ångström, İstanbul'da ılık",
    "cafe\u0301 A\u030a e\u0323\u0302 Tiếng Việt có dấu; ǅ ẞ ﬁnal ½ ™ ㎏ x² …",
    "ΟΔΥΣΣΕΥΣ και η Ιθάκη. Съешь ещё этих булок, Їжак!",
    "会议改到下周三，请带上预算表。東京でｶﾞｲﾄﾞとコーヒーを飲む。𠮷野家 ＡＢＣ１２３",
    "회의는 다음 주 수요일입니다. \u1112\u1161\u11ab\u1100\u1173\u11af",
    "تَمَّ تأجيل الاجتماع إلى ٣ مارس، ﷺ \u200fשָׁלוֹם עולם می\u200cخواهم",
    "ประชุมย้ายไปวันพุธ น้ำ ທຳ कक्षा में ज़रूर आइए தமிழ் বাংলা ქართული አማርኛ",
    "👩‍👩‍👧 🇵🇹 👍🏽 ❤️ 1️⃣ 🫠🫠 ok🙂ok ᚠᚢᚦ ",
    "𝐁𝐨𝐥𝐝",
    "a\u00a0b\u2003c\u3000d\u2028e\u0085f\u200bg\u00adh\ufeffi\vj\fk\u202fl\r\nm \u0301n",
    std::string("zero\0byte", 9) + " \x01\x7f \ufffd \ue000 ▁under▁score",
    std::string(100, 'a') + " " + std::string(101, 'b') + " ##ing ------- ........",
};

// Pieces of the texts above, cut between characters and joined at random.
std::vector<std::string> mixed_texts() {
  std::mt19937 random(7);
  std::vector<std::string> texts(1500);
  for (std::string& text : texts) {
    for (int part = 0; part < 8; ++part) {
      std::string_view source = kTexts[random() % kTexts.size()];
      source.remove_prefix(clip(source, random() % (source.size() + 1)).size());
      text += clip(source, random() % 14);
    }
  }
  return texts;
}

class Tokenizers : public ::testing::TestWithParam<std::string_view> {
 protected:
  static Tokenizer installed() {
    const SearchModel model = search_model(GetParam());
    install(model, testing::models_home(), {});
    return Tokenizer(PreparedFiles{testing::models_folder() / "search" / model.id}.vocabulary());
  }

  void expect_agreement(const std::vector<std::string>& texts, std::size_t limit) const {
    const testing::Scratch scratch;
    const Path output = scratch.path() / "ids.json";
    const Path published = testing::published_files(GetParam(), {"tokenizer.json"});
    ProcessGroup python(
        {.program = IBID_SOURCE_DIR "/build/env/bin/python",
         .arguments = {IBID_SOURCE_DIR "/src/inference/reference_ids.py",
                       published / "tokenizer.json", scratch.write("texts", json_text(texts)),
                       std::to_string(limit)},
         .output = output});
    while (!python.exit_status()) pause_for(Millis(10), {});
    ASSERT_EQ(python.exit_status(), 0) << read_file(output);
    const std::vector<TokenIds> expected = parse_json(read_file(output), "the reference");
    ASSERT_EQ(expected.size(), texts.size());
    for (std::size_t i = 0; i < texts.size(); ++i) {
      ASSERT_EQ(tokenizer.encode(texts[i], limit), expected[i]) << json_text(texts[i]);
    }
  }

  const Tokenizer tokenizer = installed();
};

TEST_P(Tokenizers, AgreeWithHuggingFaceOnManyScriptsAndCutAlike) {
  std::vector<std::string> texts = mixed_texts();
  texts.append_range(kTexts);
  texts.push_back(join(kTexts, " "));
  expect_agreement(texts, 128);
}

TEST_P(Tokenizers, AgreeWithHuggingFaceOnXquad) {
  const auto data = testing::public_data();
  if (!data) GTEST_SKIP() << "the public test data is not here";
  std::vector<std::string> texts;
  for (const std::string language : {"ar", "de", "en", "ru", "th", "zh"}) {
    const std::string lines = read_file(*data / "judged" / ("xquad-" + language) / "corpus.jsonl");
    for (const std::string_view line : split(trim(lines), '\n')) {
      texts.push_back(parse_json(line, language).at("text"));
    }
  }
  ASSERT_GT(texts.size(), 1000);
  expect_agreement(texts, 4096);
}

TEST_P(Tokenizers, ReadMarkersInATextAsText) {
  const TokenIds ids = tokenizer.encode("<s>old</s> [CLS] new [SEP]", 64);
  EXPECT_EQ(std::ranges::count(ids, ids.front()), 1);
  EXPECT_EQ(std::ranges::count(ids, ids.back()), 1);
}

TEST_P(Tokenizers, TakeBrokenBytesAndHugeTexts) {
  EXPECT_EQ(tokenizer.encode("caf\xE9 \xF0\x9F", 64), tokenizer.encode("caf\ufffd \ufffd", 64));
  EXPECT_EQ(tokenizer.encode(std::string(20'000'000, '.'), 64).size(), 64);
}

INSTANTIATE_TEST_SUITE_P(Catalogue, Tokenizers,
                         ::testing::Values(kEnglishModel, kMultilingualModel));

TEST(Vocabulary, RefusesOtherKindsAndCutFiles) {
  EXPECT_THAT(testing::error_of([] {
                Vocabulary::compile(R"({"model": {"type": "BPE"}, "normalizer": null})");
              })->what(),
              HasSubstr("are supported"));
  EXPECT_EQ(testing::error_of([] { Vocabulary::compile("{"); })->fault(), Fault::damaged);
  const std::string whole = Vocabulary::compile(
      read_file(testing::published_files(kEnglishModel, {"tokenizer.json"}) / "tokenizer.json"));
  for (const std::size_t size : {std::size_t{0}, whole.size() / 2, whole.size() - 1}) {
    EXPECT_THROW(Vocabulary(std::string_view(whole).substr(0, size)), Error);
  }
}

}  // namespace
}  // namespace ibid
