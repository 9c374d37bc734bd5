#pragma once

#include <functional>
#include <map>
#include <memory>
#include <random>
#include <string>
#include <vector>

namespace ibid::testing {

struct Seen {
  std::string path;
  std::string body;
  std::string target;                          // The path with its query.
  std::map<std::string, std::string> headers;  // Names in lower case.
  int client_port = 0;                         // Tells connections apart.
};

struct Scripted {
  enum class Then { end, hang_up, keep_silent };

  std::vector<std::string> pieces;  // Written one by one.
  int status = 200;
  std::map<std::string, std::string> headers;
  Then then = Then::end;
  bool sized = false;  // With a length instead of in chunks.
};

Scripted plain(const std::string& body, int status = 200);
std::vector<std::string> cut_anywhere(std::string_view text, std::mt19937& random);

// A loopback HTTP server that answers as its script says.
class ScriptedServer {
 public:
  ScriptedServer();
  ~ScriptedServer();

  std::string url() const;
  void keep_connections();
  // One reply a request, in order; the last is repeated. Other paths get 404.
  void on(const std::string& path, std::vector<Scripted> replies);
  std::vector<Seen> seen(const std::string& path) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// Sets a variable of the environment for its own lifetime.
class ScopedVariable {
 public:
  ScopedVariable(const char* name, const std::string& value);
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;
  ~ScopedVariable() { restore_(); }

 private:
  std::function<void()> restore_;
};

}  // namespace ibid::testing
