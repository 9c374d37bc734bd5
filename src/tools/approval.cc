#include "tools/approval.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "base/error.h"

namespace ibid {

void Grants::allow_tool(std::string name) {
  const std::scoped_lock lock(mutex_);
  tools_.insert(std::move(name));
}

void Grants::allow_all_edits() {
  const std::scoped_lock lock(mutex_);
  all_edits_ = true;
}

void Grants::allow_searches() {
  const std::scoped_lock lock(mutex_);
  searches_ = true;
}

void Grants::reset() {
  end_edits();
  const std::scoped_lock lock(mutex_);
  searches_ = false;
}

void Grants::end_edits() {
  const std::scoped_lock lock(mutex_);
  tools_.clear();
  all_edits_ = false;
}

bool Grants::covers(const std::string& tool) const {
  const std::scoped_lock lock(mutex_);
  return all_edits_ || tools_.contains(tool);
}

bool Grants::covers_searches() const {
  const std::scoped_lock lock(mutex_);
  return searches_;
}

Json Grants::json() const {
  const std::scoped_lock lock(mutex_);
  Json json = {{"all_edits", all_edits_}, {"tools", tools_}};
  if (searches_) json["tools"].push_back("web_search");
  return json;
}

Decision decision_from(const Json& answer, const Json& card) {
  using enum Decision::Kind;
  constexpr std::array<std::string_view, 4> kChoices = {"deny", "allow", "allow_tool", "allow_all"};
  const auto* const choice = std::ranges::find(kChoices, answer.value("choice", ""));
  if (choice == kChoices.end()) {
    fail(Fault::usage, "the choice is one of allow, allow_tool, allow_all and deny");
  }
  Decision decision{static_cast<Decision::Kind>(choice - kChoices.begin()),
                    answer.value("text", "")};
  if (decision.kind == deny) return decision;
  if (decision.kind != allow && !card.value("grantable", false)) {
    fail(Fault::usage, "this asks every time, so it can be allowed only once");
  }
  if (decision.kind == allow_all && card.value("effect", "") == "network") {
    fail(Fault::usage, "this is no edit; allow it once, or allow the tool");
  }
  if (card.contains("blocked")) fail(Fault::usage, "{}", card["blocked"].get<std::string>());
  if (card.contains("form") && answer.value("edition", card["edition"]) != card["edition"]) {
    fail(Fault::conflict, "the card has changed; look at it again");
  }
  if (answer.contains("parts")) decision.parts = answer["parts"].get<std::vector<std::size_t>>();
  return decision;
}

}  // namespace ibid
