#pragma once

#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "app/app.h"
#include "llm/model_library.h"

// Which models each place has, as it last said. The lists are stored, so that showing them calls
// no server.
namespace ibid {

struct ListedModel {
  ModelInfo info;
  ModelFacts facts;
};

struct ModelList {
  enum class Kind {
    built_in,
    ollama,
    connection,
    named,  // Models that were chosen by their address.
    agents,
  };

  Kind kind = Kind::built_in;
  std::string id;  // What follows the @ in a query.
  std::string label;
  std::string url;
  bool local = true;         // Whether it can be asked without leaving this machine.
  std::int64_t fetched = 0;  // When a connection last answered; 0 if never.
  std::string problem;       // Why the last attempt failed.
  std::vector<ListedModel> models;
};

std::vector<ModelList> model_lists(App& app);

// Asks the servers on this machine, and an Ollama elsewhere that the user has allowed. With
// `everywhere`, remote providers too. A failure is noted in its list.
void refresh_lists(App& app, bool everywhere, const std::stop_token& stop);
// Asks that one connection, wherever it is.
void refresh_list(App& app, std::string_view connection, const std::stop_token& stop);

// What a connection has just listed.
void remember_models(App& app, std::string_view connection, const std::vector<ModelFacts>& models);
// A model that was reached by its address. The newest few are kept.
void remember_named(App& app, const ListedModel& model);

}  // namespace ibid
