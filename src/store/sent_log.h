#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/home.h"
#include "base/json.h"

// The record of exactly what left this machine, or went to another program's model. Only its owner
// can read it. Every function is safe on many threads and processes.
namespace ibid {

struct Sent {
  enum class Kind { model, embedding, web_search, mcp_client, mcp_server, agent };

  Kind kind;
  std::string to;         // An address without its key, or the name of a client or an agent.
  std::string_view body;  // The very bytes.
  std::string conversation;
  std::string turn;
  std::vector<std::string> files;  // The notes that it draws on, as far as they are known.
};

// Call it before sending: if it throws, nothing may be sent.
void log_sent(const Home& home, const Sent& sent);

// Past any of these the oldest entries go. The newest stays, whatever its size.
inline constexpr int kSentDays = 30;
inline constexpr int kMaxSentEntries = 10'000;
inline constexpr std::int64_t kMaxSentBytes = 100'000'000;

struct SentFilter {
  std::string conversation;
  std::string turn;
  std::int64_t before = 0;  // An id, for the next page.
  std::int64_t limit = 50;
};

// An array of `Entry` in docs/privacy.md, newest first, without the bodies.
Json list_sent(const Home& home, const SentFilter& filter);
// Throws Fault::not_found if the entry is gone, or its text erased.
std::string sent_body(const Home& home, std::int64_t id);

// These erase the text, and keep when how much went to whom. They return the number of entries.
std::size_t erase_sent_in(const Home& home, std::string_view conversation);
// Of every entry that may hold some of the note, in whichever vault.
std::size_t erase_sent_of(const Home& home, std::string_view path);

std::size_t clear_sent(const Home& home);

}  // namespace ibid
