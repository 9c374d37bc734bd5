#include "inference/download.h"

#include <gmock/gmock.h>
#include <httplib.h>

#include <future>
#include <random>
#include <thread>

#include "base/format.h"
#include "base/testing.h"
#include "inference/hub.h"

namespace ibid {
namespace {

namespace fs = std::filesystem;
using httplib::Request;
using httplib::Response;
using ::testing::ElementsAre;
using testing::error_of;
using ::testing::HasSubstr;

// Answers every GET on a loopback port, and remembers what was asked.
class Server {
 public:
  explicit Server(httplib::Server::Handler answer) : port_(server_.bind_to_any_port("127.0.0.1")) {
    server_.Get(".*", [this, answer = std::move(answer)](const Request& request, Response& reply) {
      const std::scoped_lock lock(mutex_);
      asked_.push_back(request.headers);
      answer(request, reply);
    });
    thread_ = std::jthread([this] { server_.listen_after_bind(); });
    server_.wait_until_ready();
  }
  ~Server() { server_.stop(); }

  std::string url() const { return formatted("http://127.0.0.1:{}", port_); }
  // That header of each request so far.
  std::vector<std::string> seen(const std::string& name) {
    const std::scoped_lock lock(mutex_);
    std::vector<std::string> values;
    values.reserve(asked_.size());
    for (const auto& headers : asked_) {
      values.push_back(headers.contains(name) ? headers.find(name)->second : "");
    }
    return values;
  }

 private:
  httplib::Server server_;
  int port_;
  std::mutex mutex_;
  std::vector<httplib::Headers> asked_;
  std::jthread thread_;
};

class Download : public ::testing::Test {
 protected:
  Download() {
    std::ranges::generate(bytes, std::mt19937(1));
    expected = {sha256(bytes), bytes.size()};
  }

  // Honours a Range, and breaks the connection after `most` bytes.
  httplib::Server::Handler serving(std::size_t most = SIZE_MAX) const {
    return [this, most](const Request&, Response& reply) {
      reply.set_content_provider(
          bytes.size(), "application/octet-stream",
          [this, most](std::size_t offset, std::size_t length, httplib::DataSink& sink) {
            return sink.write(bytes.data() + offset, std::min(length, most)) && length <= most;
          });
    };
  }

  void fetch(const Server& server, const Monitor& monitor = {}) const {
    download_file(server.url() + "/file", file, expected, monitor);
  }
  void expect_only_the_file() const {
    EXPECT_TRUE(read_file(file) == bytes);
    EXPECT_EQ(std::distance(fs::directory_iterator(file.parent_path()), {}), 1);
  }

  std::string bytes = std::string(300'000, '\0');
  Expected expected;
  testing::Scratch scratch;
  Path file = scratch.path() / "new" / "file";
};

TEST(Sha256, GivesTheStandardsExample) {
  EXPECT_EQ(sha256("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

TEST_F(Download, ResumesABrokenTransferAndReportsBytes) {
  Server server(serving(120'000));
  std::vector<std::uint64_t> done;
  fetch(server, {.on_progress = [&](const Progress& progress) {
          EXPECT_EQ(progress.total, bytes.size());
          done.push_back(progress.done);
        }});
  expect_only_the_file();
  EXPECT_THAT(server.seen("Range"), ElementsAre("", "bytes=120000-", "bytes=240000-"));
  EXPECT_TRUE(std::ranges::is_sorted(done));
  EXPECT_EQ(done.back(), bytes.size());
}

TEST_F(Download, ResumesAfterAStop) {
  Server server(serving());
  const auto stop = [](const Progress&) { fail(Fault::cancelled, "stopped"); };
  EXPECT_EQ(error_of([&] { fetch(server, {stop}); })->fault(), Fault::cancelled);
  EXPECT_FALSE(fs::exists(file));
  const auto kept = fs::file_size(file.native() + ".part");
  fetch(server);
  expect_only_the_file();
  EXPECT_THAT(server.seen("Range"), ElementsAre("", formatted("bytes={}-", kept)));
}

TEST_F(Download, StartsAgainWhenTheServerIgnoresTheRange) {
  scratch.write("new/file.part", bytes.substr(0, 1000));
  Server server([&](const Request&, Response& reply) {
    reply.status = 200;
    reply.body = bytes;
  });
  fetch(server);
  expect_only_the_file();
  EXPECT_THAT(server.seen("Range"), ElementsAre("bytes=1000-"));
}

TEST_F(Download, RecoversFromAnyPartAndFromAWrongFile) {
  const Server server(serving());
  for (const std::string& part : {std::string("other bytes"), bytes, bytes + "more"}) {
    scratch.write("new/file", "wrong");
    scratch.write("new/file.part", part);
    fetch(server);
    expect_only_the_file();
  }
}

TEST_F(Download, KeepsNothingThatIsNotWhatWasExpected) {
  const Server server(serving());
  for (const Expected& wrong : {Expected{sha256("x"), 0}, {"", 10}, {"", bytes.size() + 1}}) {
    expected = wrong;
    EXPECT_EQ(error_of([&] { fetch(server); })->fault(), Fault::damaged);
    EXPECT_FALSE(fs::exists(file));
    EXPECT_EQ(fs::file_size(file.native() + ".part"), 0);
  }
}

TEST_F(Download, RetriesOnlyWhatMayPass) {
  for (const auto& [status, tries] : {std::pair(503, 4), {404, 1}, {403, 1}}) {
    Server server([&](const Request&, Response& reply) { reply.status = status; });
    EXPECT_THAT(error_of([&] { fetch(server); })->what(), HasSubstr(std::to_string(status)));
    EXPECT_EQ(server.seen("Range").size(), tries);
  }
}

TEST_F(Download, SaysWhenTheServerIsGone) {
  const std::string url = Server(serving()).url();
  EXPECT_THAT(error_of([&] { download_file(url, file, expected, {}); })->what(),
              HasSubstr("cannot reach"));
}

TEST_F(Download, FetchesOnceForSeveralCallers) {
  Server server(serving());
  std::vector<std::future<void>> callers(4);
  for (auto& caller : callers) caller = std::async(std::launch::async, [&] { fetch(server); });
  for (auto& caller : callers) caller.get();
  expect_only_the_file();
  EXPECT_EQ(server.seen("Range").size(), 1);
}

// A hub with one repository, listed on two pages, whose files lie on another server.
class Hub : public Download {
 protected:
  Hub() {
    setenv("HF_ENDPOINT", (hub.url() + "/").c_str(), 1);
    setenv("HF_TOKEN", "made-up", 1);
  }
  ~Hub() override {
    for (const auto& [name, value] : saved)
      value ? setenv(name, value->c_str(), 1) : unsetenv(name);
  }

  void answer(const Request& request, Response& reply) const {
    if (request.path == "/api/models/a/b") {
      reply.body = R"({"sha": "c0ffee"})";
    } else if (request.path == "/a/b/resolve/c0ffee/sub/big #1.bin") {
      reply.set_redirect(storage.url() + "/blob");
    } else if (request.path != "/api/models/a/b/tree/c0ffee") {
      reply.status = 401;
    } else if (!request.has_param("cursor")) {
      reply.set_header("Link", formatted("<{}/tree?cursor=2>; rel=\"next\"", storage.url()));
      reply.body = R"([{"type": "directory", "path": "sub"}])";
    } else {
      reply.body = formatted(
          R"([{{"type": "file", "path": "sub/big #1.bin", "size": {}, "lfs": {{"oid": "{}"}}}}])",
          expected.size, expected.sha256);
    }
  }

  const std::map<const char*, std::optional<std::string>> saved = {
      {"HF_ENDPOINT", environment("HF_ENDPOINT")}, {"HF_TOKEN", environment("HF_TOKEN")}};
  Server storage{serving()};
  Server hub{[this](const Request& request, Response& reply) { answer(request, reply); }};
  Home home;
};

TEST_F(Hub, FetchesWhatItListsAndKeepsTheTokenToItself) {
  const HubRepository repository = list_repository("a/b", home, {});
  ASSERT_EQ(repository.files.size(), 1);
  EXPECT_EQ(repository.files[0].expected.sha256, expected.sha256);
  fetch_files(repository, scratch.path(), "Downloading", home, {});
  EXPECT_TRUE(read_file(scratch.path() / "sub/big #1.bin") == bytes);
  EXPECT_THAT(hub.seen("Authorization"), ::testing::Each("Bearer made-up"));
  EXPECT_THAT(storage.seen("Authorization"), ElementsAre(""));
}

TEST_F(Hub, SaysWhatToDoAboutAnUnknownName) {
  EXPECT_THAT(error_of([&] { list_repository("a/typo", home, {}); })->what(),
              HasSubstr("HF_TOKEN"));
}

TEST_F(Hub, SendsNothingForBadNamesOrWhenOffline) {
  for (const char* name : {"", "b", "../b", "a/b/c", "a/b?x", "/b"}) {
    EXPECT_EQ(error_of([&] { list_repository(name, home, {}); })->fault(), Fault::usage) << name;
  }
  for (const std::string& path : {std::string(), std::string("../x"), std::string("a/../../x"),
                                  (scratch.path() / "x").native()}) {
    const HubRepository repository{"a/b", "c0ffee", {{path}}};
    EXPECT_EQ(error_of([&] { fetch_files(repository, file, "", home, {}); })->fault(),
              Fault::damaged);
  }
  home.offline = true;
  EXPECT_THAT(error_of([&] { list_repository("a/b", home, {}); })->what(),
              HasSubstr("IBID_OFFLINE"));
  EXPECT_TRUE(hub.seen("Host").empty());
}

}  // namespace
}  // namespace ibid
