#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

#include "base/home.h"

namespace ibid {

// Secrets in the system's keyring: the Secret Service, or the keychain of macOS. Each Home has its
// own. A call may wait while the user is asked to unlock it. With no keyring, or with
// IBID_KEYRING=off, it throws Fault::unavailable, saying why.
class Keyring {
 public:
  explicit Keyring(const Home& home) : owner_(home.data.lexically_normal()) {}

  std::optional<std::string> find(std::string_view name, const std::stop_token& stop = {}) const;
  // Replaces what was there. Throws as checked_key does.
  void save(std::string_view name, std::string_view key, const std::stop_token& stop = {}) const;
  void remove(std::string_view name, const std::stop_token& stop = {}) const;
  // Why there is no keyring; empty if there is one. Reads no secret.
  std::string problem() const;

 private:
  std::string owner_;
};

// Trimmed. Throws Fault::usage, without repeating it, for what could not stand in an HTTP header.
std::string checked_key(std::string_view key);

}  // namespace ibid
