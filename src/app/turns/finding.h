#pragma once

#include <optional>
#include <vector>

#include "app/turns/research.h"

// Requests for a note, and what is said about the card that answers one. No chat model takes part.
namespace ibid {

// The card that this turn may refer to: that of the answer before it, passing over answers about
// the card's notes. Null JSON if there is none.
Json card_before(Conversations& store, std::string_view turn);

// Nothing for an ordinary question. Emits the details `card` and `filters`. The vaults are fresh.
std::optional<Answer> find_notes(const Reach& reach, std::string_view question,
                                 const Json* last_card, const EventSink& on_event,
                                 const Monitor& monitor);

// The notes that "summarise these" or "compare the first and the third" mean, as they are now;
// empty for any other question. One that is gone, ignored or off limits is left out with a notice.
// Throws Fault::not_found if none is left.
std::vector<Pinned> notes_of_card(const Reach& reach, std::string_view question,
                                  const Json* last_card, const EventSink& on_event);

}  // namespace ibid
