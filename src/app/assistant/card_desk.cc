#include "app/assistant/card_desk.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.h"

namespace ibid {
namespace {

constexpr std::size_t kMaxOutsideCards = 16;

}  // namespace

Approver CardDesk::approver(std::string client) {
  return [this, client = std::move(client)](const Card& card, const std::stop_token& stop) {
    return wait_for(card, client, stop);
  };
}

Decision CardDesk::wait_for(const Card& card, const std::string& client,
                            const std::stop_token& stop) {
  const std::chrono::seconds patience(app_.settings().number(setting::kCardTime));
  std::string id = card.json().at("id");
  std::unique_lock lock(mutex_);
  const auto is_outside = [](const Waiting& one) { return !one.client.empty(); };
  if (!client.empty() &&
      std::cmp_greater_equal(std::ranges::count_if(waiting_, is_outside), kMaxOutsideCards)) {
    fail(Fault::limit, "{} requests are waiting for approval already", kMaxOutsideCards);
  }
  // Under the lock, so that no answer comes before the card is listed.
  card.show();
  const auto mine = waiting_.emplace(waiting_.end(), &card, std::move(id), client);
  feed_.post_state();
  answered_.wait_for(lock, stop, patience, [&] { return mine->decision.has_value(); });
  Decision decision = mine->decision.value_or(Decision{Decision::Kind::expired});
  waiting_.erase(mine);
  feed_.post_state();
  check_stop(stop);
  return decision;
}

CardDesk::Waiting& CardDesk::waiting(std::string_view id) {
  const auto found = std::ranges::find(waiting_, id, &Waiting::id);
  if (found == waiting_.end() || found->decision) {
    fail(Fault::not_found, "that card is no longer waiting here");
  }
  return *found;
}

Json CardDesk::outside_cards() const {
  const std::scoped_lock lock(mutex_);
  Json cards = Json::array();
  for (const Waiting& one : waiting_) {
    if (one.client.empty() || one.decision) continue;
    cards.emplace_back(one.card->json())["client"] = one.client;
  }
  return cards;
}

void CardDesk::answer(std::string_view id, const Json& answer) {
  const std::scoped_lock lock(mutex_);
  Waiting& one = waiting(id);
  one.decision = decision_from(answer, one.card->json());
  answered_.notify_all();
}

Json CardDesk::amend(std::string_view id, const Json& arguments) {
  const std::scoped_lock lock(mutex_);
  const Card& card = *waiting(id).card;
  if (!card.amend) fail(Fault::usage, "that card cannot be edited");
  card.amend(arguments);
  card.show();
  feed_.post_state();
  return card.json();
}

}  // namespace ibid
