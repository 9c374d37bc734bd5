#include "chat/event.h"

#include <nlohmann/json.hpp>

namespace ibid {

void add_detail(const EventSink& on_event, const char* name, Json value) {
  Json details = Json::object();
  details[name] = std::move(value);
  on_event({.kind = Event::Kind::details, .details = &details});
}

}  // namespace ibid
