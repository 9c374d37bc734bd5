#pragma once

#include <sys/types.h>

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"

// Child processes. They inherit no descriptor, signal handler or signal mask.
namespace ibid {

using Variables = std::map<std::string, std::string>;

Variables current_variables();
Path executable_path();
// One that is installed with ibid: beside it, or in the environment in which it was built.
std::optional<Path> bundled_program(std::string_view name);

struct Command {
  Path program;  // Not searched for in PATH.
  std::vector<std::string> arguments;
  Variables variables;        // The whole environment.
  Path output = "/dev/null";  // Both output streams are appended to it.
  Path folder;                // Where it works; by default, where this process does.
};

// Neither end is inherited.
struct Pipe {
  Pipe();
  Descriptor reading;
  Descriptor writing;
};

// Descriptors for a child's standard streams. For -1 it reads nothing, and writes to its `output`.
struct Streams {
  int input = -1;
  int output = -1;
  int errors = -1;
};

// Letting go of a child does not end it, and leaves no zombie.
class Child {
 public:
  // In a session of its own, so that it outlives this process and its terminal.
  static Child start_detached(const Command& command);

  Child(Child&& other) noexcept;
  Child& operator=(Child&&) = delete;
  ~Child();

  pid_t pid() const { return pid_; }
  // Nothing while it runs. Death by a signal reads as 128 plus the signal's number.
  std::optional<int> exit_status();

 private:
  friend class ProcessGroup;
  explicit Child(pid_t pid) : pid_(pid) {}
  void reap(int options);

  pid_t pid_;
  std::optional<int> status_;
};

// A command and all that it starts. They are killed when this object ends, and when this process
// ends, even by SIGKILL.
class ProcessGroup {
 public:
  explicit ProcessGroup(const Command& command, Streams streams = {});
  ProcessGroup(const ProcessGroup&) = delete;
  ProcessGroup& operator=(const ProcessGroup&) = delete;
  ~ProcessGroup();

  // Of the command itself.
  pid_t pid() const { return command_.pid(); }
  std::optional<int> exit_status() { return command_.exit_status(); }

 private:
  Child start_guard();

  Descriptor lifeline_;
  Child guard_;
  Child command_;
};

}  // namespace ibid
