#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <set>
#include <vector>

#include "app/vaults/open_vault.h"
#include "tools/toolbox.h"

namespace ibid::mcp {

// What a transport gives its clients.
struct Host {
  // Asked at each call. The first is the one meant, unless the call names another.
  std::function<std::vector<std::shared_ptr<OpenVault>>()> vaults;
  std::function<Approver(const std::string& client)> approver;
  bool allow_writes = false;
};

// The registry's tools, as one client lists and calls them. Safe on many threads.
class ClientTools {
 public:
  // A call's place among the client's changes. They run in the order sent, each on the result of
  // the one before, while reads pass them.
  class Place;

  explicit ClientTools(Host host) : host_(std::move(host)) {}

  static const Tool* find(std::string_view name);
  Json list() const;

  // Null for a tool that only reads.
  std::shared_ptr<Place> line_up(const Tool& tool);
  // A `CallToolResult`, masked and logged. Throws Fault::cancelled, and if it cannot be logged.
  Json call(const Tool& tool, const Json& arguments, const std::string& client, const Place* place,
            const std::stop_token& stop);

 private:
  std::vector<std::shared_ptr<VaultAccess>> open_vaults() const;
  std::string await_turn(const Place& place, const std::stop_token& stop);

  const Host host_;
  std::mutex mutex_;
  std::condition_variable_any moved_;
  std::set<std::uint64_t> line_;
  std::uint64_t places_given_ = 0;
  std::string task_;
  Clock::time_point last_change_;
};

}  // namespace ibid::mcp
