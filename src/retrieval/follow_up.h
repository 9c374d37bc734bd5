#pragma once

#include <string_view>

#include "retrieval/query.h"

namespace ibid {

// What to search for a question that comes after `previous` in a conversation. One that leans on it
// ("and the API?", "when was that?") takes on its words, at less weight; any other stands alone.
Query whole_question(std::string_view question, const Query& previous);

}  // namespace ibid
