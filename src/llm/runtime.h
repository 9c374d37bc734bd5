#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>

#include "base/home.h"
#include "jobs/turns.h"

// The runtime: one background process for each Home, which keeps the built-in engine's model
// loaded between commands and works off the backlog of vectors.
//
// It is started on demand as `<this executable> runtime run`, so a program that requests a backlog
// or asks a built-in model must answer those arguments by calling run_runtime.
namespace ibid {

struct RuntimeCallbacks {
  // Runs on a thread of low priority, for one vault at a time. It calls `wait_for_turn` before each
  // small batch; that blocks while the cores are wanted elsewhere, and throws Fault::cancelled
  // after a stop. Whatever else it throws is logged.
  std::function<void(const Path& vault, const std::stop_token& stop,
                     const std::function<void()>& wait_for_turn)>
      work_off_backlog;
};

// Returns when it is idle, when it is stopped (by `stop` or stop_runtime), when its folder is
// deleted, or at once if this Home has a runtime already. No child process outlives this one.
void run_runtime(const Home& home, const RuntimeCallbacks& callbacks,
                 const std::stop_token& stop = {});

// Has the runtime work off this vault's backlog. Does not wait, not even for the runtime to start.
void request_backlog(const Home& home, const Path& vault);

struct RuntimeStatus {
  int pid = 0;
  std::string model;                   // The one that is loaded; empty if none is.
  std::chrono::seconds unloads_in{0};  // Counted from the end of the last reply.
  bool answering = false;
  std::optional<Path> backlog;  // The vault that is being worked on.
  Pause paused = Pause::none;   // Why that work waits; see describe().
};

// Nothing if no runtime is running. Never starts one.
std::optional<RuntimeStatus> runtime_status(const Home& home);

// Waits until the runtime and its engine have gone. False if none was running.
bool stop_runtime(const Home& home);

Path runtime_log(const Home& home);

// The engine's executable, if it is installed.
std::optional<Path> engine_program();

}  // namespace ibid
