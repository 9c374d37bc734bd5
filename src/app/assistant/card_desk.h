#pragma once

#include <condition_variable>
#include <list>
#include <mutex>

#include "app/app.h"
#include "app/change_feed.h"
#include "tools/approval.h"

namespace ibid {

// The cards that wait for an answer from the app. Safe on many threads.
class CardDesk {
 public:
  CardDesk(App& app, ChangeFeed& feed) : app_(app), feed_(feed) {}

  // A turn shows its own cards. Those of an MCP client, which is named, are listed in the state.
  Approver approver(std::string client = {});
  Json outside_cards() const;

  // These throw Fault::not_found for a card that no longer waits.
  void answer(std::string_view id, const Json& answer);
  Json amend(std::string_view id, const Json& arguments);

 private:
  struct Waiting {
    const Card* card;
    std::string id;
    std::string client;
    std::optional<Decision> decision;
  };

  Decision wait_for(const Card& card, const std::string& client, const std::stop_token& stop);
  Waiting& waiting(std::string_view id);

  App& app_;
  ChangeFeed& feed_;
  mutable std::mutex mutex_;
  std::condition_variable_any answered_;
  std::list<Waiting> waiting_;
};

}  // namespace ibid
