#include "store/keyring.h"

#include <algorithm>

#include "base/error.h"
#include "base/hash.h"
#include "base/limited_run.h"
#include "base/text.h"

namespace ibid {
namespace {

#ifdef __APPLE__
constexpr bool kKeychain = true;
#else
constexpr bool kKeychain = false;
#endif

// Fits a pipe's buffer and a line of `security -i`, also in hexadecimal.
constexpr std::size_t kLongestKey = 1900;
constexpr int kNoSuchItem = 44;  // Of `security`.
constexpr int kNoSuchProgram = 127;
// Long enough to type a password into the system's dialog.
constexpr Millis kTimeToUnlock = std::chrono::minutes(2);

using Words = std::vector<std::string>;

[[noreturn]] void fail_keyring(std::string_view cause) {
  fail(Fault::unavailable, "the system keyring cannot be used ({})", cause);
}

// A secret goes through a pipe: any process can read arguments, and a file may reach the disk.
RunResult run_tool(Words words, const std::stop_token& stop, std::string_view input = {},
                   Millis time = kTimeToUnlock) {
  if (environment("IBID_KEYRING") == "off") fail_keyring("IBID_KEYRING is off");
  const Path tool =
      kKeychain ? "/usr/bin/security" : bundled_program("secret-tool").value_or("secret-tool");
  Pipe pipe;
  write_all(pipe.writing, input, "a pipe");
  pipe.writing = Descriptor();
  RunResult result;
  try {
    result = run_limited({tool, std::move(words), current_variables()}, pipe.reading,
                         {.time = time}, stop);
  } catch (const Error& error) {
    if (error.fault() == Fault::cancelled) throw;
    fail_keyring(error.fault() == Fault::timeout ? "it did not answer" : "its program failed");
  }
  if (result.status == kNoSuchProgram) fail_keyring("secret-tool is not installed");
  // secret-tool fails without a word when nothing matches.
  const bool absent = kKeychain ? result.status == kNoSuchItem : result.complaint.empty();
  if (result.status != 0 && !absent) {
    fail_keyring(trim(std::string_view(result.complaint).substr(result.complaint.find(':') + 1)));
  }
  return result;
}

// The command, followed by what picks out one item.
Words about(Words command, const std::string& owner, std::string_view name) {
  if constexpr (kKeychain) {
    command.append_range(Words{"-s", "ibid", "-a", content_hash(formatted("{} {}", owner, name))});
  } else {
    command.append_range(Words{"service", "ibid", "home", owner, "name", std::string(name)});
  }
  return command;
}

Words lookup() { return kKeychain ? Words{"find-generic-password", "-w"} : Words{"lookup"}; }

}  // namespace

std::optional<std::string> Keyring::find(std::string_view name, const std::stop_token& stop) const {
  const RunResult result = run_tool(about(lookup(), owner_, name), stop);
  if (result.status != 0 || trim(result.output).empty()) return std::nullopt;
  return checked_key(result.output);
}

void Keyring::save(std::string_view name, std::string_view key, const std::stop_token& stop) const {
  const std::string secret = checked_key(key);
  if constexpr (kKeychain) {
    std::string line = join(about({"add-generic-password", "-U"}, owner_, name), " ") + " -X ";
    for (const char c : secret) line += formatted("{:02x}", static_cast<int>(c));
    run_tool({"-i"}, stop, line + '\n');
  } else {
    run_tool(about({"store", formatted("--label=ibid: {}", name)}, owner_, name), stop, secret);
  }
  if (find(name, stop) != secret) fail_keyring("it did not keep the key");
}

void Keyring::remove(std::string_view name, const std::stop_token& stop) const {
  if constexpr (kKeychain) {
    run_tool(about({"delete-generic-password"}, owner_, name), stop);
  } else {
    // `clear` passes over locked items without a word. A lookup unlocks; a search sees them.
    run_tool(about(lookup(), owner_, name), stop);
    run_tool(about({"clear"}, owner_, name), stop);
    if (!run_tool(about({"search"}, owner_, name), stop).output.empty()) {
      fail_keyring("it is locked");
    }
  }
}

std::string Keyring::problem() const try {
  run_tool(about(lookup(), owner_, "nothing"), {}, {}, std::chrono::seconds(3));
  return "";
} catch (const Error& error) {
  return error.what();
}

std::string checked_key(std::string_view key) {
  key = trim(key);
  if (key.empty() || key.size() > kLongestKey ||
      !std::ranges::all_of(key, [](char c) { return c > ' ' && c <= '~'; })) {
    fail(Fault::usage,
         "that is not a key: a key is one word of at most {} ASCII characters; copy it again",
         kLongestKey);
  }
  return std::string(key);
}

}  // namespace ibid
