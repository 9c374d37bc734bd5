#include "server/web_search_routes.h"

#include <nlohmann/json.hpp>

#include "app/web/web_service.h"

namespace ibid {

void add_web_search_routes(Router& router, App& app) {
  router.json("GET", "/api/web-search", [&](const Request&) { return web_search_json(app); });
  router.json("PUT", "/api/web-search/key", [&](const Request& request) {
    save_brave_key(app, request.json().at("key").get<std::string>(), request.stop);
    return web_search_json(app);
  });
  router.json("POST", "/api/web-search/check", [&](const Request& request) {
    return Json{{"results", check_web_search(app, request.stop)}};
  });
}

}  // namespace ibid
