#include <nlohmann/json.hpp>

#include "app/dictation.h"
#include "inference/speech/speech.h"
#include "server/workspace_routes.h"

namespace ibid {

void add_dictation_routes(Router& router, App& app) {
  const auto dictation = std::make_shared<Dictation>(app);
  router.json("GET", "/api/dictation", [=](const Request&) {
    Json json = {{"model", dictation->model()},
                 {"ready", dictation->is_ready()},
                 {"rate", kSpeechRate},
                 {"longest", kLongestSpeechSeconds}};
    if (const auto progress = dictation->progress()) json["progress"] = to_json(*progress);
    return json;
  });
  router.json("POST", "/api/dictation/model", [=](const Request& request) {
    dictation->install(request.stop);
    return Json();
  });
  router.json("POST", "/api/dictation", [=](const Request& request) {
    const std::string language = request.value("language").value_or("auto");
    return Json{{"text", dictation->text_of(request.body, language, request.stop)}};
  });
  router.json("DELETE", "/api/dictation", [=](const Request&) {
    dictation->cancel();
    return Json();
  });
}

}  // namespace ibid
