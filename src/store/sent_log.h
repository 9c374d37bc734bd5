#pragma once

#include <string>
#include <string_view>

#include "base/home.h"

// The record of exactly what left this machine, or went to another program's model.
namespace ibid {

struct Sent {
  enum class Kind { model, embedding, web_search, mcp_client, mcp_server, agent };

  Kind kind;
  std::string to;         // An address without its key, or the name of a client or an agent.
  std::string_view body;  // The very bytes.
  std::string conversation;
  std::string turn;
};

// Call it before sending: if it throws, nothing may be sent. Safe on many threads and processes.
void log_sent(const Home& home, const Sent& sent);

}  // namespace ibid
