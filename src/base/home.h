#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/file.h"

namespace ibid {

// Where ibid keeps what is its own. No folder is created until something is written there.
struct Home {
  Path data;     // Cannot be rebuilt: settings and the list of vaults.
  Path indexes;  // Can be thrown away.
  Path models;   // Downloads.
  Path runtime;  // Locks and the background process's log.
  bool offline = false;

  // The platform's usual folders, as changed by IBID_HOME, IBID_MODELS and IBID_OFFLINE.
  static Home from_environment();
  static Home under(const Path& root);
};

// An empty variable counts as not set.
std::optional<std::string> environment(const char* name);

Path user_folder();
std::string_view version();

}  // namespace ibid
