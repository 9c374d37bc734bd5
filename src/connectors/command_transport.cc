#include <nlohmann/json.hpp>

#include "base/clock.h"
#include "base/error.h"
#include "connectors/line_child.h"
#include "connectors/transport.h"

namespace ibid::mcp {
namespace {

Variables secrets_of(const ServerSpec& spec) {
  Variables variables;
  for (const std::string& name : spec.variables) variables[name] = secret(spec, name);
  return variables;
}

class CommandTransport final : public Transport {
 public:
  explicit CommandTransport(const ServerSpec& spec)
      : spec_(spec), child_(spec.command, spec.folder, secrets_of(spec)) {}

  Json exchange(const Json& request, const std::vector<std::string>&,
                const std::stop_token& stop) override {
    notify(request, stop);
    while (const auto message = child_.receive(stop)) {
      if (is_reply_to(request, *message)) return *message;
      if (const Json answer = answer_to_server(*message); !answer.is_null()) notify(answer, stop);
    }
    fail_ended();
  }

  void notify(const Json& message, const std::stop_token& stop) override {
    if (child_.send(message, stop)) return;
    check_stop(stop);
    fail_ended();
  }

  void abandon(const Json& request) override {
    child_.send(cancellation_of(request), Deadline(LineChild::kTimeToLeave, {}).token());
  }

  bool is_alive() override { return child_.is_alive(); }

 private:
  [[noreturn]] void fail_ended() {
    fail(Fault::unavailable, "the MCP server {} {}", spec_.name,
         child_.how_it_ended(std::bind_front(without_secrets, spec_)));
  }

  const ServerSpec spec_;
  LineChild child_;
};

}  // namespace

std::unique_ptr<Transport> start_command(const ServerSpec& spec) {
  return std::make_unique<CommandTransport>(spec);
}

}  // namespace ibid::mcp
