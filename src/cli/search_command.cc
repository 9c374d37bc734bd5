#include <iostream>
#include <nlohmann/json.hpp>

#include "app/vaults/open_vault.h"
#include "base/error.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/terminal.h"
#include "retrieval/ranking/snippet.h"

namespace ibid::cli {
namespace {

Json result_json(const OpenVault& vault, std::string_view query, const SearchResult& result) {
  Json json = {{"query", query}, {"hits", Json::array()}};
  for (const Hit& hit : result.ranking.hits) {
    Json& shown = json["hits"].emplace_back(to_json(vault.best_span(hit), "text"));
    shown["score"] = hit.score;
    if (const auto relevance = hit.passages.front().relevance) shown["relevance"] = *relevance;
    if (!hit.via.empty()) shown["via"] = hit.via;
  }
  if (const auto& coverage = result.coverage) {
    json["vectors"] = {{"embedded", coverage->embedded}, {"passages", coverage->passages}};
  }
  if (!result.notices.empty()) json["notices"] = result.notices;
  return json;
}

void print_hits(const OpenVault& vault, const SearchResult& result) {
  for (const Hit& hit : result.ranking.hits) {
    const Span span = snippet(vault.best_span(hit), result.ranking.matcher);
    write(stdout, place_text(hit.note->path, span.line(), span.page().value_or(0)), Style::accent);
    print("  " + span.trail(), Style::bold);
    if (!hit.via.empty()) print("    by way of " + hit.via, Style::dim);
    constexpr std::size_t kShownBytes = 300;
    const std::string text = collapse_spaces(span.readable());
    print(formatted("    {}{}\n", clip(text, kShownBytes), text.size() > kShownBytes ? "…" : ""));
  }
  if (result.ranking.hits.empty()) tell("No note matches.");
}

}  // namespace

int search(const Call& call) {
  if (trim(call.text).empty()) fail(Fault::usage, "say what to search for: ibid search QUERY");
  App app(call.home);
  OpenVault vault(app, app.vault_root(call.vault));
  std::vector<std::string> told;
  const auto answer = [&](std::string_view query) {
    const SearchResult result =
        vault.search(query, {call.limit, call.keyword_only}, progress_monitor());
    if (result.notices != told) {
      for (const std::string& notice : told = result.notices) tell(notice);
    }
    call.json ? print_json(result_json(vault, query, result)) : print_hits(vault, result);
  };
  if (call.text != "-") {
    answer(call.text);
    return 0;
  }
  vault.index().watch();
  int status = 0;
  for (std::string line; std::getline(std::cin, line);) {
    if (line.ends_with('\r')) line.pop_back();
    try {
      answer(line);
    } catch (const Error& error) {
      // One bad line must not put the replies out of step with the queries.
      if (error.fault() != Fault::limit) throw;
      tell(error.what(), Style::bad);
      if (call.json)
        print_json({{"query", line}, {"hits", Json::array()}, {"error", error.what()}});
      status = 1;
    }
  }
  return status;
}

}  // namespace ibid::cli
