#pragma once

#include "base/error.h"
#include "llm/model.h"

// What some models cannot do.
namespace ibid {

[[noreturn]] inline void refuse_images(std::string_view model) {
  fail(Fault::usage, "{} cannot see images; remove the image, or choose a model that can", model);
}

// One that does not say is tried.
inline void check_sight(const ChatModel& model) {
  if (model.facts().images == false) refuse_images(model.name());
}

}  // namespace ibid
