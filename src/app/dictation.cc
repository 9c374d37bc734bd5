#include "app/dictation.h"

#include "base/error.h"
#include "inference/speech/speech.h"
#include "jobs/turns.h"

namespace ibid {

std::string Dictation::model() const { return app_.settings().text(setting::kDictationModel); }

bool Dictation::is_ready() const {
  return std::filesystem::exists(speech_model_file(model(), app_.home()));
}

void Dictation::install(const std::stop_token& stop) {
  meter_.clear();
  run(stop, [&](const std::stop_token& either) {
    install_speech_model(model(), app_.home(),
                         {[&](const Progress& progress) { meter_.record(progress); }, either});
  });
  meter_.clear();
}

std::string Dictation::text_of(std::string_view sound, std::string_view browser_language,
                               const std::stop_token& stop) {
  const std::string chosen = app_.settings().text(setting::kDictationLanguage);
  std::string text;
  run(stop, [&](const std::stop_token& either) {
    if (!is_ready()) fail(Fault::not_found, "the speech model {} is not installed", model());
    const Foreground foreground(app_.home());
    text = transcribe(sound, speech_model_file(model(), app_.home()),
                      chosen.empty() ? browser_language : chosen, either);
  });
  return text;
}

void Dictation::cancel() {
  const std::scoped_lock lock(mutex_);
  std::exchange(cancelled_, {}).request_stop();
}

void Dictation::run(const std::stop_token& stop,
                    const std::function<void(const std::stop_token&)>& work) {
  if (!ai_is_on(app_.settings())) fail(Fault::unavailable, "AI is turned off");
  std::unique_lock lock(mutex_);
  const std::stop_source source = cancelled_;
  lock.unlock();
  const std::stop_callback at_shutdown(stop, [&] { cancel(); });
  work(source.get_token());
}

}  // namespace ibid
