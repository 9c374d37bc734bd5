#include "server/help_routes.h"

#include <nlohmann/json.hpp>

#include "app/help/app_links.h"
#include "app/help/help_question.h"
#include "app/vaults/workspace.h"
#include "base/text.h"
#include "tools/help/manual_search.h"

namespace ibid {
namespace {

constexpr std::size_t kUsualHits = 12;

Json contents(const Request& /*request*/) {
  Json sections = Json::array();
  for (const HelpPage& page : help_pages()) {
    for (const HelpSection& section : page.sections) sections.push_back(to_json(section));
  }
  return {{"sections", std::move(sections)}};
}

Json page_with(const Request& request) {
  const std::string address = request.required("address");
  const HelpSection* const section = help_section(address);
  if (section == nullptr)
    fail(Fault::not_found, "the help has no section \"{}\"", clip(address, 80));
  const HelpPage& page = page_of(*section);
  Json links = Json::object();
  for (const Link& link : page.note->document.links) {
    if (const HelpSection* to = linked_section(page, link)) {
      links[link.heading.empty() ? link.target : link.target + "#" + link.heading] = to->address;
    }
  }
  return {{"section", to_json(*section)},
          {"text", page.note->document.text},
          {"hash", page.note->hash},
          {"links", std::move(links)}};
}

Json search(const Request& request) {
  const std::string words = request.required("q");
  const bool is_question = reads_as_question(words);
  Json hits = Json::array();
  for (const HelpHit& hit : search_help(words, request.number("limit", kUsualHits), true)) {
    hits.emplace_back(to_json(*hit.section))["snippet"] = hit.snippet;
  }
  return {{"hits", std::move(hits)}, {"is_question", is_question}};
}

Json resolve_link(Workspace& workspace, const Request& request) {
  const Json body = request.json();
  const std::string id = body.value("vault", "");
  const auto vault = id.empty() ? nullptr : workspace.vault(id);
  return resolve_app_link(body.at("link").get<std::string>(), vault.get(), body.value("from", ""));
}

}  // namespace

void add_help_routes(Router& router, Workspace& workspace) {
  router.json("GET", "/api/help", contents);
  router.json("GET", "/api/help/page", page_with);
  router.json("GET", "/api/help/search", search);
  router.json("POST", "/api/links/resolve", std::bind_front(resolve_link, std::ref(workspace)));
}

}  // namespace ibid
