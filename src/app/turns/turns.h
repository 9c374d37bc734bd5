#pragma once

#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <stop_token>
#include <thread>

#include "app/turns/warming.h"
#include "store/conversations.h"

namespace ibid {

class TurnLog;
class Workspace;
struct TurnSetting;

// What is not given is, in a rerun, as it was in the turn that is replaced, except that the open
// note is read from its file.
struct Ask {
  struct Open {
    NoteRef note;
    std::optional<std::string> unsaved;
    std::string selection;
  };

  std::optional<std::string> question;
  std::optional<Scope> scope;  // For a new turn, by default the conversation's.
  std::optional<Open> open;
  std::optional<std::vector<TurnFiles::File>> attachments;
  std::string replace;
  bool deeper = false;
};

// The turns that a server runs, each on a thread of its own, whether or not anybody listens. Safe
// on many threads.
class Turns {
 public:
  explicit Turns(Workspace& workspace);
  Turns(const Turns&) = delete;
  Turns& operator=(const Turns&) = delete;
  // Stops those that still run, and waits until they are saved.
  ~Turns();

  // Returns at once. The turn keeps the model that is chosen now.
  TurnRecord start(std::string_view conversation, Ask ask);

  // A question is being typed; see Warming.
  void warm();

  // Passes on the events after that many as they come, with their numbers from 1, and always the
  // `end`, unless stopped. It follows another process's turn too.
  using Listener = std::function<void(std::size_t number, const TurnEvent& event)>;
  void follow(std::string_view id, std::size_t after, const Listener& listener,
              const std::stop_token& stop);

  // Stops what this process runs as that turn, or in that conversation, and waits a little for it.
  // False if there is no such thing.
  bool stop(std::string_view id);
  // Stops those since whose start AI has been turned off, be it for one vault: any vault's text may
  // be in a turn's history.
  void settings_changed();

 private:
  struct Running {
    std::shared_ptr<TurnLog> log;
    std::vector<Path> without_ai;  // As it started.
    std::jthread thread;
  };

  void run(TurnLog& log, const TurnFiles& files, const TurnSetting& setting);
  std::shared_ptr<TurnLog> running_log(std::string_view id);

  Workspace& workspace_;
  Warming warming_;
  std::mutex mutex_;
  std::list<Running> running_;  // Those that are over go when the next one starts.
};

}  // namespace ibid
