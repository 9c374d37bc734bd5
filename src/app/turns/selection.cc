#include "app/turns/selection.h"

#include "base/text.h"
#include "document/readable.h"
#include "edits/matching.h"

namespace ibid {

std::optional<Range> find_selection(const Document& document, std::string_view selection) {
  const auto places = places_of_selection(document, selection);
  // Markup alone, such as a link's address, would give the model nothing to read.
  if (places.empty() || trim(readable_text(document, places.front())).empty()) return std::nullopt;
  return places.front();
}

}  // namespace ibid
