#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <set>
#include <stop_token>
#include <string>
#include <vector>

#include "base/json.h"

namespace ibid {

// What the user has allowed for the rest of a conversation. Never stored. Safe on many threads.
class Grants {
 public:
  void allow_tool(std::string name);
  void allow_all_edits();
  void allow_searches();
  void reset();
  // All but that of searches.
  void end_edits();
  // Only ever asked about an ordinary write.
  bool covers(const std::string& tool) const;
  bool covers_searches() const;
  Json json() const;

 private:
  mutable std::mutex mutex_;
  std::set<std::string> tools_;
  bool all_edits_ = false;
  bool searches_ = false;
};

// Something that waits for the user. Its functions may be called on any thread, one at a time,
// until the approver returns.
struct Card {
  std::function<Json()> json;  // `Card` in docs/api-assistant.md, as it now stands.
  // Works a form out again with these arguments. Null if the card has no form.
  std::function<void(const Json& arguments)> amend;
  // To call once it can be answered, and after each amendment.
  std::function<void()> show;
};

struct Decision {
  enum class Kind {
    deny,
    allow,
    allow_tool,
    allow_all,
    expired,
    nobody,  // There is no terminal or app in which to ask.
  };

  Kind kind = Kind::deny;
  std::string text;  // The answer to a question, or the reason for a denial.
  std::optional<std::vector<std::size_t>> parts;  // Of a review; by default, all.
};

// From an `Answer` of docs/api-assistant.md. Throws Fault::usage if that card cannot be answered
// so.
Decision decision_from(const Json& answer, const Json& card);

// Shows the card and waits. Throws Fault::cancelled after a stop.
using Approver = std::function<Decision(const Card& card, const std::stop_token& stop)>;

}  // namespace ibid
