#include "app/vaults/vector_upkeep.h"

#include "llm/runtime.h"

namespace ibid {
namespace {

using namespace std::chrono_literals;

constexpr Millis kUntilAsked = 24h;
constexpr Millis kBetweenTries = 1min;
constexpr Millis kBetweenReadings = 1s;
// After so long with no new vector, the runtime is waiting for something, or has gone.
constexpr Millis kStalled = 10s;

}  // namespace

VectorUpkeep::VectorUpkeep(const Home& home, OpenVault& vault, ChangeFeed& feed)
    : home_(home), vault_(vault), feed_(feed), thread_(std::bind_front(&VectorUpkeep::run, this)) {}

void VectorUpkeep::look() {
  const std::scoped_lock lock(mutex_);
  wanted_ = true;
  asked_.notify_all();
}

void VectorUpkeep::close() { thread_ = {}; }

std::string VectorUpkeep::notice() const {
  const std::scoped_lock lock(mutex_);
  return notice_;
}

void VectorUpkeep::set_notice(std::string notice) {
  const std::scoped_lock lock(mutex_);
  if (notice_ == notice) return;
  notice_ = std::move(notice);
  feed_.post_state();
}

void VectorUpkeep::rest(std::string notice) {
  advanced_.reset();
  if (meter_.clear()) feed_.post_state();
  set_notice(std::move(notice));
}

void VectorUpkeep::run(const std::stop_token& stop) {
  for (Millis pause = kUntilAsked;;) {
    {
      std::unique_lock lock(mutex_);
      asked_.wait_for(lock, stop, pause, [&] { return std::exchange(wanted_, false); });
    }
    if (stop.stop_requested()) return;
    try {
      pause = advance(stop);
    } catch (const std::exception& error) {
      const bool wanted = !stop.stop_requested() && vault_.wants_vectors();
      rest(wanted ? keyword_only_notice(Error(Fault::unavailable, error.what())) : "");
      pause = kBetweenTries;
    }
  }
}

Millis VectorUpkeep::advance(const std::stop_token& stop) {
  if (!vault_.wants_vectors() || vault_.index().snapshot()->totals().notes == 0) {
    failed_.reset();
    rest("");
    return kUntilAsked;
  }
  if (const SearchModel model = vault_.search_model(); !is_installed(model, home_)) {
    // Not on every save, while there is no network.
    if (failed_ && failed_model_ == model.id && Clock::now() - *failed_ < kBetweenTries) {
      return kBetweenTries;
    }
    failed_ = Clock::now();
    failed_model_ = model.id;
    set_notice("");
    install(model, home_, fetching("Fetching the search model", stop));
  }
  const bool at_endpoint = vault_.search_model().is_endpoint();
  if (at_endpoint) build_at_endpoint(stop);
  const Coverage coverage = vault_.coverage();
  if (at_endpoint || coverage.missing() <= (advanced_ ? 0 : OpenVault::kEmbeddedOnTheSpot)) {
    // Last, since search gains more from vectors.
    const auto notice = vault_.install_reranker(fetching("Fetching the reranker", stop));
    rest(notice.value_or(""));
    return kUntilAsked;
  }
  follow_backlog(coverage);
  return kBetweenReadings;
}

Monitor VectorUpkeep::fetching(std::string_view what, const std::stop_token& stop) {
  const auto show = [this, what](Progress progress) {
    progress.what = what;
    if (!meter_.record(progress)) return;
    feed_.post_state();
    if (vault_.wants_vectors()) return;
    failed_.reset();
    fail(Fault::cancelled, "paused");
  };
  return {show, stop};
}

// Here and not in the runtime, which is given no key. It costs this machine little.
void VectorUpkeep::build_at_endpoint(const std::stop_token& stop) {
  const std::string model = vault_.search_model().id;
  vault_.build_vectors(fetching("Building vectors", stop), [&] {
    if (vault_.wants_vectors() && vault_.search_model().id == model) return;
    fail(Fault::cancelled, "the settings have changed");
  });
}

void VectorUpkeep::follow_backlog(const Coverage& coverage) {
  const auto now = Clock::now();
  const bool grew = std::exchange(embedded_, coverage.embedded) != coverage.embedded;
  if (!advanced_ || (!grew && now - *advanced_ > kStalled)) {
    const auto runtime = runtime_status(home_);
    const bool waits = advanced_ && runtime && runtime->paused != Pause::none;
    set_notice(waits ? formatted("Building vectors is paused {}.", describe(runtime->paused)) : "");
    request_backlog(home_, vault_.root());
    advanced_ = now;
  } else if (grew) {
    set_notice("");
    advanced_ = now;
  } else {
    return;
  }
  meter_.record({"Building vectors", coverage.embedded, coverage.passages});
  feed_.post_state();
}

}  // namespace ibid
