#include "insight/summaries/stepping.h"

#include <algorithm>
#include <thread>

#include "base/clock.h"
#include "base/error.h"
#include "base/text.h"

namespace ibid {
namespace {

constexpr Millis kStepTime{200};
constexpr std::size_t kLeastStep = 64;  // Bytes. Below this, the requests cost more than the words.
constexpr std::size_t kLargestStep = 2048;
constexpr Millis kLookEvery{20};
constexpr Millis kGrace{3000};
constexpr Millis kLongestGrace{60'000};

// Passes a stop on only if the engine has not answered some time after it.
class Patience {
 public:
  Patience(const std::stop_token& stop, const std::function<bool()>& is_awaited)
      : watcher_([this, &stop, &is_awaited](const std::stop_token& over) {
          try {
            while (!stop.stop_requested()) pause_for(kLookEvery, over);
            pause_for(kGrace, over);
            const auto deadline = Clock::now() + kLongestGrace;
            while (is_awaited() && Clock::now() < deadline) pause_for(kLookEvery, over);
            ended_.request_stop();
          } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the request is over.
          }
        }) {}

  std::stop_token token() const { return ended_.get_token(); }

 private:
  std::stop_source ended_;
  std::jthread watcher_;
};

}  // namespace

Reply SteppingModel::stream(const ChatRequest& request,
                            const std::function<void(const Delta&)>& on_delta,
                            const std::stop_token& stop) {
  const Patience patience(stop, is_awaited_);
  const std::string& text = request.messages.back().text;
  ChatRequest part = request;
  part.max_output_tokens = 1;
  std::size_t step = kLeastStep;
  // Each part ends before a space, so that its tokens are those of the whole.
  for (std::size_t end = 0; end + step < text.size();) {
    check_stop(stop);
    const std::size_t space = text.find_last_of(" \n", end + step);
    const std::size_t most = clip(text, end + step).size();
    end = space != std::string::npos && space > end + (step / 2) ? space : most;
    part.messages.back().text = text.substr(0, end);
    const auto started = Clock::now();
    model_.stream(part, [](const Delta&) {}, patience.token());
    const double pace =
        kStepTime / std::chrono::duration<double>(Clock::now() - started + Millis(1));
    step = std::clamp(static_cast<std::size_t>(static_cast<double>(step) * std::min(pace, 2.0)),
                      kLeastStep, kLargestStep);
  }
  check_stop(stop);
  // While it writes, the engine notices a closed connection at the next token.
  return model_.stream(
      request,
      [&](const Delta& delta) {
        if (delta.kind != Delta::Kind::status) check_stop(stop);
        on_delta(delta);
      },
      patience.token());
}

}  // namespace ibid
