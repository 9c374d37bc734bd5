#pragma once

#include <stop_token>
#include <string>
#include <thread>

#include "app/assistant/card_desk.h"
#include "base/home.h"

// How `ibid mcp` has its cards shown in an app that runs in another process. They talk over a Unix
// socket in a private folder, so no token is sent, a dead app's socket leads nowhere, and a card
// ends with its connection.
namespace ibid::mcp {

// The app's side: takes cards to the desk for as long as it exists. If several apps run, the
// newest gets them.
class CardDoor {
 public:
  CardDoor(const Home& home, CardDesk& desk);
  CardDoor(const CardDoor&) = delete;
  CardDoor& operator=(const CardDoor&) = delete;
  ~CardDoor();

 private:
  void admit(const std::stop_token& stop);

  CardDesk& desk_;
  Path socket_path_;
  Descriptor listener_;
  std::jthread thread_;
};

// Decides Kind::nobody if no app runs. `hung_up` withdraws the card, as a stop does.
Approver approver_in_app(const Home& home, std::string client, std::stop_token hung_up);

}  // namespace ibid::mcp
