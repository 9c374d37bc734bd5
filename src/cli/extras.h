#pragma once

#include <thread>

#include "app/turns/research.h"
#include "cli/commands.h"
#include "store/conversations.h"

namespace ibid::cli {

// What goes with a question in the terminal: attached files, and the models to compare.
class Extras {
 public:
  explicit Extras(const Call& call);

  // With no path, takes all away.
  void attach(std::string_view path);
  const TurnFiles& files() const { return files_; }
  // Reads "A,B QUESTION", and gives the question. Those models answer the next turn alone.
  std::string compare(std::string_view line);

  // Goes on with that answer, counted from 1, of the last turn. Gives its model.
  ModelChoice pick(App& app, std::span<const TurnRecord> turns, std::string_view number);

  // Each of these prepares the next turn, and gives the model for which it is prepared.
  std::optional<ModelChoice> model_for(App& app, TurnRecord& turn,
                                       std::optional<ModelChoice> usual);
  std::optional<ModelChoice> model_for(App& app, std::optional<ModelChoice> usual) const;
  // For a turn that is not saved.
  void add_to(Reach& reach) const;

 private:
  TurnFiles files_;
  std::vector<ModelChoice> always_;  // From the command line.
  std::vector<ModelChoice> next_;
};

// Says that the engine has stalled, and restarts it when /restart is typed.
class RestartOffer {
 public:
  // `is_heard` if something else reads the keyboard, and calls take().
  RestartOffer(Home home, bool is_heard) : home_(std::move(home)), is_heard_(is_heard) {}

  // False if the event is about something else.
  bool show(const Event& event);
  // Whether the line was the command.
  static bool take(const Home& home, std::string_view line);

 private:
  const Home home_;
  const bool is_heard_;
  std::jthread listening_;
};

}  // namespace ibid::cli
