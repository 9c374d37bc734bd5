#include "server/problem_routes.h"

#include <nlohmann/json.hpp>

#include "app/insight/problems.h"
#include "app/vaults/workspace.h"
#include "insight/health.h"

namespace ibid {
namespace {

Json list(Workspace& workspace, const Request& request) {
  const auto vault = workspace.vault(request.parameter("id"));
  const ProblemList problems = problems_of(vault,
                                           {.kind = request.value("kind").value_or(""),
                                            .path = request.value("path").value_or(""),
                                            .wait = false},
                                           {.stop = request.stop});
  Json json = to_json(problems, [&](const Span& span) { return span_json(span, workspace); });
  json["unread"] = problems.contradictions.unread_notes;
  json["compares"] = vault->settings().text(setting::kContradictions) != "off";
  return json;
}

Json place_of_link(Workspace& workspace, const Request& request) {
  const auto vault = workspace.vault(request.parameter("id"));
  const auto note = vault->read_note(request.required("path"));
  const Range range = range_of({.target = request.required("target")}, note->document);
  if (range.size() == 0) return Json();
  return {{"span", span_json(span_at(vault->root(), note, range), workspace)}};
}

Json settle(Workspace& workspace, const Request& request) {
  const auto vault = workspace.vault(request.parameter("id"));
  const Json body = request.json();
  const Settled settled =
      settle_contradiction(vault, request.parameter("pair"), body.value("path", ""),
                           body.value("how", ""), {.stop = request.stop});
  workspace.notes_written(vault->id());
  return {{"change", settled.change}, {"summary", settled.summary}};
}

}  // namespace

void add_problem_routes(Router& router, Workspace& workspace) {
  const auto with = [&](auto handler) { return std::bind_front(handler, std::ref(workspace)); };
  router.json("GET", "/api/vaults/:id/problems", with(list));
  router.json("GET", "/api/vaults/:id/problems/link", with(place_of_link));
  router.json("POST", "/api/vaults/:id/contradictions/:pair", with(settle));
}

}  // namespace ibid
