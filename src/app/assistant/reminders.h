#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "tools/vault_access.h"

namespace ibid {

// An open task with a time.
struct Reminder {
  std::string key;  // The same for as long as its words and its time are, wherever it is moved.
  std::string text;
  std::chrono::sys_seconds at;
  Span span;
};

// Those from a week ago until the end of tomorrow, the earliest first.
std::vector<Reminder> reminders_in(VaultAccess& vault);

// Ticks it off, as the user. Throws Fault::not_found if the note no longer has it.
void finish_reminder(VaultAccess& vault, std::string_view path, std::string_view key);

}  // namespace ibid
