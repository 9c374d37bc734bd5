#pragma once

#include <nlohmann/json.hpp>

#include "base/clock.h"
#include "chat/event.h"

namespace ibid::cli {

// Draws a comparison: on a terminal the ends of the answers as they grow, and at last each answer
// whole, side by side where there is room.
class CompareView {
 public:
  explicit CompareView(bool json) : json_(json) {}
  CompareView(const CompareView&) = delete;
  CompareView& operator=(const CompareView&) = delete;

  // False if the event is for the usual view.
  bool show(const Event& event);
  // False if it has drawn nothing, and the usual view must.
  bool finish();

 private:
  void add_piece(const Json& piece);
  void draw_live();
  void clear_live();

  const bool json_;
  Json answers_ = Json::array();
  std::vector<std::string> sources_;
  std::size_t live_lines_ = 0;
  Clock::time_point drawn_;
};

}  // namespace ibid::cli
