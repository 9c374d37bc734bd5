#include "app/model_desk.h"

#include "app/chat_models.h"
#include "app/connections/reach.h"
#include "base/error.h"
#include "base/text.h"

namespace ibid {
namespace {

// Ollama may be started, or its model be moved to a cloud, at any time.
constexpr std::chrono::seconds kKnownFor{30};

}  // namespace

ModelDesk::InUse ModelDesk::ask(const ModelChoice& choice, const std::stop_token& stop) {
  InUse model{.name = choice.text(), .local = choice.provider == ModelChoice::Provider::built_in};
  try {
    model.local = reach_model(app_, choice, model_options(app_.settings()), stop)->is_local();
  } catch (const std::exception& error) {
    model.problem = error.what();
  }
  return model;
}

std::optional<ModelDesk::InUse> ModelDesk::in_use() {
  const auto choice = model_in_use(app_);
  if (!choice) return std::nullopt;
  if (choice->provider == ModelChoice::Provider::built_in) return ask(*choice, {});
  if (choice->provider == ModelChoice::Provider::agent) return InUse{.name = choice->text()};
  const bool may_ask = ai_is_on(app_.settings());
  const std::scoped_lock lock(mutex_);
  const bool known = known_ && known_->name == choice->text();
  // A connection may have been pointed elsewhere.
  if (known && known_->local && is_known_remote(app_, *choice)) known_->local = false;
  // An endpoint may be another's machine, which is not called again while all is well.
  const bool outdated =
      known && Clock::now() - known_at_ > kKnownFor &&
      (choice->provider == ModelChoice::Provider::ollama || !known_->problem.empty());
  if (may_ask && (!known || outdated) && !std::exchange(asking_, true)) {
    asker_ = std::jthread([this, choice = *choice](const std::stop_token& stop) {
      InUse model = ask(choice, stop);
      const std::scoped_lock again(mutex_);
      known_ = std::move(model);
      known_at_ = Clock::now();
      asking_ = false;
      feed_.post_state();
    });
  }
  return known ? *known_ : InUse{.name = choice->text()};
}

void ModelDesk::use(std::string_view name, const std::stop_token& stop) {
  now_using(use_model(app_, name, stop));
}

ModelInfo ModelDesk::pick(std::string_view name, const std::stop_token& stop) {
  ModelInfo model = pick_model(app_, name, stop);
  if (model.local) now_using(model);
  return model;
}

void ModelDesk::now_using(const ModelInfo& model) {
  const std::scoped_lock lock(mutex_);
  known_ = {.name = model.choice.text(), .local = model.local};
  known_at_ = Clock::now();
  feed_.post_state();
}

std::optional<ModelDesk::Download> ModelDesk::download() {
  const std::scoped_lock lock(mutex_);
  if (download_) download_->progress = meter_.current();
  return download_;
}

void ModelDesk::start_download(const std::string& source) {
  if (trim(source).empty()) fail(Fault::usage, "name the model to download");
  const std::scoped_lock starting(starting_);
  {
    const std::scoped_lock lock(mutex_);
    if (download_ && download_->error.empty()) {
      fail(Fault::conflict, "{} is still being downloaded", download_->source);
    }
    download_ = {.source = source};
  }
  feed_.post_state();
  downloader_ = std::jthread([this, source](const std::stop_token& stop) {
    const auto show = [&](const Progress& progress) {
      if (meter_.record(progress)) feed_.post_state();
    };
    std::optional<Download> failed;
    try {
      add_model(app_, trim(source), {show, stop});
    } catch (const std::exception& error) {
      failed = {.source = source, .error = error.what()};
    }
    const std::scoped_lock lock(mutex_);
    meter_.clear();
    download_ = stop.stop_requested() ? std::nullopt : std::move(failed);
    feed_.post_state();
  });
}

void ModelDesk::stop_download() {
  const std::scoped_lock starting(starting_);
  downloader_ = {};
  const std::scoped_lock lock(mutex_);
  download_.reset();
  feed_.post_state();
}

}  // namespace ibid
