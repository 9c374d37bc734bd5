#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "app/models/catalogue.h"

namespace ibid {

// What is typed to find a model; docs/models.md has the language. A term that is still being typed
// matches whatever it may become.
class ModelQuery {
 public:
  using Test = std::function<bool(const Pickable&)>;

  // Throws Fault::usage for a filter that there is not, and Fault::limit for a very long text.
  explicit ModelQuery(std::string_view text);

  bool matches(const Pickable& model) const;

 private:
  std::vector<Test> all_of_;
  std::vector<Test> providers_;  // One of them must hold.
};

}  // namespace ibid
