#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "llm/model.h"

// One transcript serves every model, so it is put right each time that it is sent.
namespace ibid {

// Keeps in the message's signature what `author` wants back with it. If that `holds_message` too,
// it is valid only as long as the text and the calls stay as they are now.
void seal(Message& message, std::string_view author, Json replay, bool holds_message);
// What was sealed in a message of a repaired transcript; null if nothing.
Json replay_of(const Message& message);

// A transcript that every provider takes:
// - at most one system message, then the user's; no empty message, and no role twice but results;
// - each call is followed by one result, and has an id of its own;
// - reasoning and signatures are left only where `author` wrote the message;
// - the last word is not the assistant's.
std::vector<Message> repaired(const std::vector<Message>& messages, std::string_view author);

}  // namespace ibid
