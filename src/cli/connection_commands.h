#pragma once

#include "cli/commands.h"

// `ibid connection ...`. Call::text is the connection's name.
namespace ibid::cli {

struct ConnectionCall {
  std::optional<std::string> provider;
  std::optional<std::string> address;
  std::optional<std::string> key_variable;
  std::optional<bool> allow_http;
  std::optional<bool> remote;
  bool reads_key = false;
  bool removes_key = false;
  bool no_check = false;
};

int connection_add(const Call& call, const ConnectionCall& options);
int connection_key(const Call& call, const ConnectionCall& options);
int connection_list(const Call& call);
int connection_check(const Call& call);
int connection_remove(const Call& call);

}  // namespace ibid::cli
