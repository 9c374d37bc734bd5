#include "base/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <csignal>
#include <thread>
#include <utility>

#include "base/error.h"

#ifdef __APPLE__
#include <mach-o/dyld.h>
extern char** environ;
#endif

namespace ibid {
namespace {

constexpr pid_t kNewSession = -1;
constexpr pid_t kNewGroup = 0;

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

// Ours all close on exec, but not those of libraries or of whoever started this process.
std::vector<int> open_descriptors() {
  std::vector<int> descriptors;
  std::error_code none;
  for (const auto& entry : std::filesystem::directory_iterator("/dev/fd", none)) {
    descriptors.push_back(std::stoi(entry.path().filename()));
  }
  std::erase_if(descriptors, [](int fd) { return fd <= STDERR_FILENO || fcntl(fd, F_GETFD) < 0; });
  return descriptors;
}

pid_t spawn(const Command& command, pid_t group, Streams streams = {}) {
  if (!command.folder.empty()) {
    // posix_spawn can change the folder only from glibc 2.29 on.
    Command shell{"/bin/sh",
                  {"-c", R"(cd "$0" && exec "$@")", command.folder, command.program},
                  command.variables,
                  command.output};
    shell.arguments.append_range(command.arguments);
    return spawn(shell, group, streams);
  }
  std::vector<std::string> arguments = command.arguments;
  arguments.insert(arguments.begin(), command.program);
  std::vector<std::string> variables;
  variables.reserve(command.variables.size());
  for (const auto& [name, value] : command.variables) {
    variables.push_back(formatted("{}={}", name, value));
  }
  const Descriptor nothing = open_file("/dev/null", O_RDONLY);
  const Descriptor output = open_file(command.output, O_WRONLY | O_CREAT | O_APPEND);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  const auto connect = [&](int stream, int given, const Descriptor& otherwise) {
    posix_spawn_file_actions_adddup2(&files, given >= 0 ? given : otherwise.get(), stream);
  };
  connect(STDIN_FILENO, streams.input, nothing);
  connect(STDOUT_FILENO, streams.output, output);
  connect(STDERR_FILENO, streams.errors, output);
  for (const int fd : open_descriptors()) posix_spawn_file_actions_addclose(&files, fd);

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  if (group != kNewSession) posix_spawnattr_setpgroup(&attributes, group);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
                               (group == kNewSession ? POSIX_SPAWN_SETSID : POSIX_SPAWN_SETPGROUP));

  pid_t pid = 0;
  const int failure = posix_spawn(&pid, command.program.c_str(), &files, &attributes,
                                  pointers_to(arguments).data(), pointers_to(variables).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (failure != 0) {
    errno = failure;
    fail_errno("start", command.program.native());
  }
  return pid;
}

}  // namespace

Variables current_variables() {
  Variables variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text(*entry);
    const auto equals = text.find('=');
    // Keys are for this process alone.
    if (equals != std::string_view::npos && !text.substr(0, equals).ends_with("_API_KEY")) {
      variables.emplace(text.substr(0, equals), text.substr(equals + 1));
    }
  }
  return variables;
}

Path executable_path() {
#ifdef __APPLE__
  std::array<char, PATH_MAX> path{};
  std::uint32_t size = path.size();
  _NSGetExecutablePath(path.data(), &size);
  return std::filesystem::weakly_canonical(path.data());
#else
  // After an upgrade the link names the file that was replaced; its successor is wanted.
  constexpr std::string_view kReplaced = " (deleted)";
  std::string path = std::filesystem::read_symlink("/proc/self/exe");
  if (path.ends_with(kReplaced)) path.resize(path.size() - kReplaced.size());
  return path;
#endif
}

std::optional<Path> bundled_program(std::string_view name) {
  for (const Path& folder : {executable_path().parent_path(), Path(IBID_PROGRAMS_DIR)}) {
    if (Path program = folder / name; access(program.c_str(), X_OK) == 0) return program;
  }
  return std::nullopt;
}

Pipe::Pipe() {
  std::array<int, 2> ends{};
#ifdef __APPLE__
  if (pipe(ends.data()) != 0) fail_errno("create", "a pipe");
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
#else
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail_errno("create", "a pipe");
#endif
  reading = Descriptor(ends[0]);
  writing = Descriptor(ends[1]);
}

Child Child::start_detached(const Command& command) { return Child(spawn(command, kNewSession)); }

Child::Child(Child&& other) noexcept : pid_(other.pid_), status_(std::exchange(other.status_, 0)) {}

Child::~Child() {
  if (!exit_status()) std::thread([pid = pid_] { waitpid(pid, nullptr, 0); }).detach();
}

std::optional<int> Child::exit_status() {
  reap(WNOHANG);
  return status_;
}

void Child::reap(int options) {
  while (!status_) {
    int status = 0;
    const pid_t ended = waitpid(pid_, &status, options);
    if (ended == 0) return;
    if (ended < 0 && errno == EINTR) continue;
    status_ = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
  }
}

ProcessGroup::ProcessGroup(const Command& command, Streams streams)
    : guard_(start_guard()), command_(spawn(command, guard_.pid(), streams)) {}

// The group's leader waits for the end of a pipe that only this process holds open.
Child ProcessGroup::start_guard() {
  Pipe lifeline;
  lifeline_ = std::move(lifeline.writing);
  return Child(spawn({.program = "/bin/sh", .arguments = {"-c", "read _; kill -s KILL 0"}},
                     kNewGroup, {.input = lifeline.reading.get()}));
}

ProcessGroup::~ProcessGroup() {
  // The guard is not reaped yet, so its number still names this group and no other.
  killpg(guard_.pid(), SIGKILL);
  command_.reap(0);
  guard_.reap(0);
}

}  // namespace ibid
