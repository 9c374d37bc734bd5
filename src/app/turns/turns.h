#pragma once

#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <stop_token>
#include <thread>

#include "app/turns/task_desk.h"
#include "app/turns/warming.h"
#include "store/conversations.h"

namespace ibid {

class TurnLog;
class Workspace;
struct TurnSetting;

// The turns that a server runs, each on a thread of its own, whether or not anybody listens. Safe
// on many threads.
class Turns {
 public:
  explicit Turns(Workspace& workspace);
  Turns(const Turns&) = delete;
  Turns& operator=(const Turns&) = delete;
  // Stops those that still run, and waits until they are saved.
  ~Turns();

  // Returns at once. The turn keeps the model that it asks for, or else that is chosen now.
  TurnRecord start(std::string_view conversation, Ask ask);

  // It is checked now, and started when those before it have ended.
  void enqueue(const std::string& conversation, Ask ask);
  TaskDesk& tasks() { return tasks_; }
  // Throws Fault::conflict if the model will read no more.
  void steer(std::string_view id, std::string_view text);

  // A question is being typed; see Warming. With no vaults, it is for all.
  void warm(std::optional<Mode> mode, const std::vector<std::string>& vaults);

  // Passes on the events after that many as they come, with their numbers from 1, and always the
  // `end`, unless stopped. It follows another process's turn too.
  using Listener = std::function<void(std::size_t number, const TurnEvent& event)>;
  void follow(std::string_view id, std::size_t after, const Listener& listener,
              const std::stop_token& stop);

  // Stops what this process runs as that turn, or in that conversation, and waits a little for it.
  // False if there is no such thing.
  bool stop(std::string_view id);
  // Stops those since whose start AI has been turned off, be it for one vault: any vault's text may
  // be in a turn's history. Another provider of the model, or a vault less, ends tasks and queues.
  // Returns whether the provider is another.
  bool settings_changed();
  // Gives the conversation, if one is named, a remote model to keep, or with an empty choice the
  // default. What was queued or granted with one provider does not pass to another.
  void hold_model(const std::string& conversation, const std::string& choice);
  // Ends the conversation's task, queue and grants.
  void vaults_changed(const std::string& conversation);

 private:
  struct Running {
    std::shared_ptr<TurnLog> log;
    std::vector<Path> without_ai;     // As it started.
    std::string provider;             // Of its conversation's model, as it started.
    std::vector<std::string> vaults;  // Those of its scope that were open.
    std::shared_ptr<Steering> steering;
    std::jthread thread;
  };

  // The conversation's own, else the default. Nothing while AI is off.
  std::optional<ModelChoice> model_of(std::string_view conversation);
  std::string provider_in(std::string_view conversation);
  std::pair<TurnRecord, TurnFiles> prepare(std::string_view conversation, Ask ask);
  void run(TurnLog& log, const TurnFiles& files, const TurnSetting& setting);
  std::shared_ptr<TurnLog> running_log(std::string_view id);

  Workspace& workspace_;
  Warming warming_;
  std::mutex mutex_;
  std::list<Running> running_;  // Those that are over go when the next one starts.
  std::string provider_;
  TaskDesk tasks_;
};

}  // namespace ibid
