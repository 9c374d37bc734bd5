#include <gmock/gmock.h>

#include <random>

#include "base/format.h"
#include "base/testing.h"
#include "llm/chat_format.h"
#include "llm/gguf.h"
#include "llm/model_source.h"
#include "llm/model_store.h"
#include "llm/server_testing.h"

namespace ibid {
namespace {

using testing::error_of;
using ::testing::HasSubstr;
using Kind = ModelSource::Kind;

std::string number(std::uint64_t value, std::size_t width) {
  return {reinterpret_cast<const char*>(&value), width};
}
std::string counted(const std::string& text) { return number(text.size(), 8) + text; }

// A header with no tensors: enough for the engine to import, though not to run.
std::string gguf(const std::string& token, const std::string& chat_template = "") {
  std::string bytes =
      "GGUF" + number(3, 4) + number(0, 8) + number(chat_template.empty() ? 3 : 4, 8);
  bytes += counted("general.architecture") + number(8, 4) + counted("llama");
  bytes += counted("llama.context_length") + number(4, 4) + number(2048, 4);
  bytes += counted("tokenizer.ggml.tokens") + number(9, 4) + number(8, 4) + number(2, 8) +
           counted("word") + counted(token);
  if (!chat_template.empty()) {
    bytes += counted("tokenizer.chat_template") + number(8, 4) + counted(chat_template);
  }
  return bytes;
}

class Library : public ::testing::Test {
 protected:
  std::size_t blobs() const {
    return std::ranges::distance(std::filesystem::directory_iterator(store.folder() / "blobs"));
  }
  ModelInfo pull(const std::string& source) const { return pull_model(home, source, {}); }
  Error refusal(const std::string& source) const {
    return error_of([&] { pull(source); }).value();
  }

  testing::Scratch scratch;
  Home home = Home::under(scratch.path());
  ModelStore store{home};
  testing::ScriptedServer server;
};

TEST_F(Library, AFileIsCopiedGivenATemplateAndRemovedWithoutTrace) {
  const Path file = scratch.write("My model.GGUF", gguf("<|im_start|>"));
  EXPECT_EQ(pull(file).choice.text(), "My-model");
  EXPECT_THAT(store.find("my-model:latest")->prompt_template, HasSubstr("<|im_start|>system"));
  EXPECT_EQ(std::filesystem::hard_link_count(file), 1);
  EXPECT_EQ(connect(pull(file).choice, {}, home)->context_tokens(), 2048);

  scratch.write("My model.GGUF", gguf("<start_of_turn>"));
  EXPECT_THAT(refusal(file).what(), HasSubstr("ibid model rm My-model"));
  remove_model(home, "My-model");
  EXPECT_TRUE(built_in_models(home).empty());
  EXPECT_EQ(blobs(), 0);
  EXPECT_TRUE(std::filesystem::exists(file));
}

TEST_F(Library, RemovingAModelKeepsWhatAnotherUses) {
  pull(scratch.write("a.gguf", gguf("<|im_start|>")));
  pull(scratch.write("b.gguf", gguf("<|im_start|>")));
  remove_model(home, "a");
  EXPECT_TRUE(find_built_in_model(home, "b"));
  EXPECT_EQ(error_of([&] { remove_model(home, "a"); })->fault(), Fault::not_found);
}

TEST_F(Library, AModelWithNoUsableTemplateIsRefusedAndLeavesNothing) {
  EXPECT_THAT(refusal(scratch.write("base.gguf", gguf("<s>"))).what(), HasSubstr("chat template"));
  EXPECT_EQ(blobs(), 0);
}

TEST_F(Library, BadSourcesAreRefusedBeforeAnythingStarts) {
  EXPECT_EQ(refusal(scratch.write("notes.gguf", "just text")).fault(), Fault::damaged);
  EXPECT_EQ(refusal(scratch.path() / "none.gguf").fault(), Fault::not_found);
  EXPECT_EQ(refusal("big:120b-cloud").fault(), Fault::usage);
  EXPECT_EQ(refusal("what is this?").fault(), Fault::usage);
  home.offline = true;
  EXPECT_THAT(refusal("qwen3:0.6b").what(), HasSubstr("IBID_OFFLINE"));
  EXPECT_FALSE(std::filesystem::exists(home.runtime));
}

TEST_F(Library, TheEnginePullsFromARegistry) {
  // The engine follows a redirect to another host name, and fetches blobs from there.
  const std::string elsewhere = "http://localhost" + server.url().substr(server.url().rfind(':'));
  const auto layer = [&](const std::string& type, const std::string& bytes) {
    const std::string digest = "sha256:" + sha256(bytes);
    const testing::Scripted whole{.pieces = {bytes}, .sized = true};
    server.on("/v2/library/tiny/blobs/" + digest,
              {whole, {.status = 307, .headers = {{"Location", elsewhere + "/" + digest}}}});
    server.on("/" + digest, {whole});
    return formatted(R"({{"mediaType": "{}", "digest": "{}", "size": {}}})", type, digest,
                     bytes.size());
  };
  server.on("/v2/library/tiny/manifests/1b",
            {{{formatted(R"({{"schemaVersion": 2, "config": {}, "layers": [{}]}})",
                         layer("application/json", R"({"file_type": "Q8_0"})"),
                         layer("application/vnd.ollama.image.model", gguf("<s>")))}}});
  std::uint64_t done = 0;
  const Monitor monitor{[&](const Progress& progress) { done = progress.done; }};
  const std::string source = server.url() + "/library/tiny:1b";
  const ModelInfo model = pull_model(home, source, monitor);
  EXPECT_EQ(model.quantization, "Q8_0");
  EXPECT_EQ(done, model.bytes + 21);  // And the configuration.
  EXPECT_EQ(refusal(server.url() + "/library/none").fault(), Fault::not_found);
  home.offline = true;
  EXPECT_EQ(pull(source).choice, model.choice);
}

TEST_F(Library, AGgufFileComesFromTheHubAndItsDownloadIsDeleted) {
  const testing::ScopedVariable hub("HF_ENDPOINT", server.url());
  const std::string bytes = gguf("<s>", "{{ '<|im_start|>' }} and a <tool_call>");
  server.on("/api/models/maker/t-GGUF", {{{R"({"sha": "abc"})"}}});
  server.on(
      "/api/models/maker/t-GGUF/tree/abc",
      {{{formatted(R"([{{"type": "file", "path": "t-Q8_0.gguf", "size": {}}}])", bytes.size())}}});
  server.on("/maker/t-GGUF/resolve/abc/t-Q8_0.gguf", {{{bytes}}});
  EXPECT_EQ(pull("hf.co/maker/t-GGUF").choice.text(), "maker/t-GGUF");
  EXPECT_THAT(store.find("maker/t-GGUF")->prompt_template, HasSubstr(".Tools"));
  EXPECT_TRUE(std::filesystem::is_empty(store.folder() / "downloads"));
}

TEST_F(Library, ADamagedHeaderIsAnErrorAndNeverACrash) {
  const std::string whole = gguf("<s>", "template");
  std::mt19937 random(1);
  for (std::size_t size = 0; size < whole.size(); size += 3) {
    const Path cut = scratch.write("cut", whole.substr(0, size));
    EXPECT_EQ(error_of([&] { read_gguf(cut); }).value().fault(), Fault::damaged);
    std::string flipped = whole;
    flipped[random() % whole.size()] = '\xff';
    const auto error = error_of([&] { read_gguf(scratch.write("flipped", flipped)); });
    EXPECT_TRUE(!error || error->fault() == Fault::damaged);
  }
}

TEST(ModelSource, TellsTheKindsApart) {
  for (const auto& [text, kind, name] : std::vector<std::tuple<std::string, Kind, std::string>>{
           {"qwen3:1.7b", Kind::library, "qwen3:1.7b"},
           {"https://ollama.com/library/qwen3", Kind::library, "qwen3"},
           {"ollama.com/someone/model", Kind::library, "someone/model"},
           {"Maker/Model-1.5B", Kind::hub, "Maker/Model-1.5B"},
           {"https://huggingface.co/a.b/M-GGUF:Q8_0", Kind::hub, "a-b/M-GGUF:Q8_0"},
           {"models/blobs/weights", Kind::file, "weights"},
           {"downloads/m 1.gguf", Kind::file, "m-1"}}) {
    EXPECT_EQ(ModelSource::parse(text).kind, kind) << text;
    EXPECT_EQ(ModelSource::parse(text).name, name) << text;
  }
}

TEST(HubPlan, ChoosesOneSensibleSetOfWeights) {
  const auto plan = [](std::uint64_t size, const std::vector<std::string>& paths,
                       std::string_view asked = "") {
    HubRepository repository{.name = "a/b"};
    for (const std::string& path : paths) repository.files.push_back({path, {.size = size}});
    const HubPlan chosen = plan_download(repository, asked);
    std::string text;
    for (const HubFile& file : chosen.download.files) text += file.path + " ";
    return text + chosen.quantize_to;
  };
  const std::vector<std::string> ggufs{"mmproj-Q8_0.gguf", "m-BF16.gguf", "m-f16.gguf",
                                       "m.q4_k_m.gguf", "m-Q8_0.gguf"};
  EXPECT_EQ(plan(1e8, ggufs), "m-Q8_0.gguf ");
  EXPECT_EQ(plan(4e9, ggufs), "m.q4_k_m.gguf ");
  EXPECT_EQ(plan(4e9, ggufs, "F16"), "m-f16.gguf ");
  EXPECT_THAT(error_of([&] { plan(1, ggufs, "Q4_K"); })->what(), HasSubstr("m-Q8_0.gguf"));
  const std::vector<std::string> tensors{"README.md", "config.json", "model.safetensors"};
  EXPECT_EQ(plan(1e8, tensors), "config.json model.safetensors q8_0");
  EXPECT_EQ(plan(8e9, tensors), "config.json model.safetensors q4_K_M");
  EXPECT_EQ(error_of([&] { plan(1, {"model.onnx"}); })->fault(), Fault::not_found);
}

TEST(ChatFormat, StopsAtTheEndOfATurn) {
  EXPECT_THAT(recognise_chat_format("<|start_header_id|>")->stop_words,
              ::testing::ElementsAre("<|eot_id|>", "<|start_header_id|>"));
  EXPECT_FALSE(recognise_chat_format("<|channel|><|end|>"));
}

TEST(Recommendation, LeavesMostOfTheMemoryFree) {
  for (std::uint64_t memory = 4e9; memory < 200e9; memory += 1e9) {
    EXPECT_LT(recommend_model(memory).download_bytes * 4, memory);
  }
}

}  // namespace
}  // namespace ibid
