#include "llm/runtime.h"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/file.h>
#include <sys/resource.h>

#include <csignal>
#include <thread>

#include "base/testing.h"
#include "llm/engine.h"
#include "llm/model_store.h"
#include "llm/server_testing.h"

namespace ibid {
namespace {

namespace fs = std::filesystem;
using testing::error_of;
using ::testing::HasSubstr;

constexpr const char* kModel = "HuggingFaceTB/SmolLM2-135M-Instruct";

template <typename Condition>
bool eventually(const Condition& condition) {
  const auto deadline = Clock::now() + std::chrono::seconds(30);
  while (!condition() && Clock::now() < deadline) std::this_thread::sleep_for(Millis(10));
  return condition();
}

// The backlog of these tests: it goes on while the vault holds "more", then notes its priority.
void work_off_backlog(const Path& vault, const std::stop_token& stop,
                      const std::function<void()>& wait_for_turn) {
  for (; fs::exists(vault / "more"); pause_for(Millis(5), stop)) wait_for_turn();
  replace_file(vault / "done", std::to_string(getpriority(PRIO_PROCESS, 0)));
}

class Runtime : public ::testing::Test {
 protected:
  ~Runtime() override { stop_runtime(home); }

  testing::Scratch scratch;
  // Too long for the address of a socket.
  Home home = Home::under(scratch.path() / std::string(120, 'h'));
};

class Backlog : public Runtime {
 protected:
  void SetUp() override {
    if (on_battery()) GTEST_SKIP() << "backlogs are paused on battery";
  }
  Path vault = scratch.path();
};

TEST_F(Runtime, StatusAndStopStartNothing) {
  EXPECT_FALSE(runtime_status(home));
  EXPECT_FALSE(stop_runtime(home));
  EXPECT_FALSE(fs::exists(home.runtime));
}

TEST_F(Backlog, WaitsForAQuestionThenIsWorkedOffAndTheRuntimeLeaves) {
  {
    const Foreground question(home);
    request_backlog(home, vault);
    ASSERT_TRUE(eventually([&] { return runtime_status(home).has_value(); }));
    EXPECT_EQ(runtime_status(home)->backlog, vault);
    EXPECT_EQ(runtime_status(home)->paused, Pause::question);
    EXPECT_FALSE(fs::exists(vault / "done"));
  }
  ASSERT_TRUE(eventually([&] { return fs::exists(vault / "done"); }));
#ifdef __linux__
  EXPECT_EQ(read_file(vault / "done"), "19");
#endif
  EXPECT_TRUE(eventually([&] { return !runtime_status(home); }));
}

TEST_F(Backlog, AFailingVaultIsLoggedAndTheOthersAreDone) {
  request_backlog(home, vault / "gone");
  for (const char* name : {"a", "b", "c"}) {
    request_backlog(home, scratch.write(Path(name) / "note", "").parent_path());
  }
  EXPECT_TRUE(eventually([&] {
    return fs::exists(vault / "a/done") && fs::exists(vault / "b/done") &&
           fs::exists(vault / "c/done") && read_file(runtime_log(home)).contains("gone failed");
  }));
}

TEST_F(Backlog, TheRuntimeInheritsNoDescriptorAndEndsWithItsHome) {
  scratch.write("more", "");
  {
    const Descriptor inheritable(open((vault / "more").c_str(), O_RDONLY));
    flock(inheritable.get(), LOCK_EX);
    request_backlog(home, vault);
  }
  ASSERT_TRUE(eventually([&] { return runtime_status(home).has_value(); }));
  EXPECT_TRUE(FileLock::try_take(vault / "more"));
  const int pid = runtime_status(home)->pid;
  fs::remove_all(home.runtime);
  EXPECT_TRUE(eventually([&] { return kill(pid, 0) != 0; }));
  EXPECT_FALSE(fs::exists(home.runtime));
}

class RealModel : public Runtime {
 protected:
  RealModel() {
    home.models = testing::models_folder();
    choice = pull_model(home, kModel, {}).choice;
  }

  Reply ask(const ModelOptions& options = {}) {
    statuses.clear();
    const auto note = [&](const Delta& delta) {
      if (delta.kind == Delta::Kind::status) statuses += delta.text;
    };
    return connect(choice, options, home)->stream(request, note, {});
  }

  ModelChoice choice;
  ChatRequest request{.messages = {{Role::system, "You answer questions. The cat is called Mochi."},
                                   {Role::user, "What is the cat called?"}},
                      .max_output_tokens = 40,
                      .temperature = 0};
  std::string statuses;
};

TEST_F(RealModel, AnswersFromItsSystemMessageAndStaysLoaded) {
  const Reply reply = ask();
  EXPECT_THAT(reply.message.text, HasSubstr("Mochi"));
  EXPECT_FALSE(reply.cut_short);
  EXPECT_EQ(statuses, "Loading the model");
  EXPECT_EQ(runtime_status(home)->model, kModel);

  const ChatRequest usual = request;
  for (int i = 0; i < 9000; ++i) request.messages.back().text += " word";
  EXPECT_EQ(error_of([&] { ask(); })->fault(), Fault::limit);

  request = usual;
  ask({.keep_loaded = std::chrono::seconds(0)});
  EXPECT_EQ(statuses, "");
  EXPECT_TRUE(eventually([&] { return !runtime_status(home); }));
}

TEST_F(RealModel, BothAdaptersSpeakToTheRealEngine) {
  const Engine engine(ModelStore(home).folder(), home.runtime / "own", {});
  const testing::ScopedVariable host("OLLAMA_HOST", engine.url());
  for (const std::string& text : {"ollama:" + choice.name, engine.url() + "/v1#" + choice.name}) {
    choice = ModelChoice::parse(text);
    const Reply reply = ask();
    EXPECT_THAT(reply.message.text, HasSubstr("Mochi")) << text;
    EXPECT_GT(reply.usage.input_tokens, 20) << text;
  }
}

}  // namespace
}  // namespace ibid

// The runtime is this program, started again.
int main(int argc, char** argv) {
  if (argc == 3 && std::string_view(argv[1]) == "runtime") {
    ibid::run_runtime(ibid::Home::from_environment(), {ibid::work_off_backlog});
    return 0;
  }
  testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
