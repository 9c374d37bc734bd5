#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/home.h"

// One function a command. main.cc declares the options, and turns an Error into its message and
// exit status. Each returns the exit status.
namespace ibid::cli {

// All that a command line can say; each command reads its own part.
struct Call {
  Home home;
  std::optional<Path> vault;
  bool json = false;
  bool keyword_only = false;
  bool insights = false;
  bool deeper = false;
  bool whole_task = false;
  bool allow_writes = false;
  bool yes = false;
  bool digest = false;
  bool quotes = false;
  bool save = false;
  bool no_open = false;
  std::optional<int> port;
  std::size_t limit = 10;
  std::string endpoint;
  std::string model;
  std::vector<std::string> models;  // All that were named; `model` is the first.
  std::vector<std::string> attached;
  std::string mode;
  std::string split = "test";
  std::string text;   // The query, the question, or the name of a note, model or setting.
  std::string value;  // Of a setting.
  std::string field;  // One of a model's own settings.
  bool refresh = false;
  bool facts_only = false;
  std::vector<std::string> notes;  // Or the names of tools.
  // Of a graph or a timeline.
  bool by_topic = false;
  bool dated_only = false;
  std::size_t depth = 1;
  std::string unit;
  // Of an MCP server.
  std::vector<std::string> command;
  std::vector<std::string> variables;
  int seconds = 60;
};

int index(const Call& call);
int ocr(const Call& call);
int inspect(const Call& call);
int status(const Call& call);
int doctor(const Call& call);
int vault_list(const Call& call);
int vault_forget(const Call& call);

int search(const Call& call);
int eval(const Call& call);
int serve(const Call& call);
int verify(const Call& call);

int ask(const Call& call);
int chat(const Call& call);
int summarise(const Call& call);
int help(const Call& call);

int undo(const Call& call);
int versions(const Call& call);
int purge(const Call& call);

int sent_list(const Call& call);
int sent_clear(const Call& call);
int local_only_list(const Call& call);
int local_only_add(const Call& call);
int local_only_remove(const Call& call);

int serve_mcp(const Call& call);
int tools_list(const Call& call);
int tools_on(const Call& call);
int tools_off(const Call& call);
int tools_add(const Call& call);
int tools_test(const Call& call);
int tools_remove(const Call& call);
int tools_manual(const Call& call);

int config_list(const Call& call);
int config_get(const Call& call);
int config_set(const Call& call);
int config_unset(const Call& call);

int model_list(const Call& call);
int model_pull(const Call& call);
int model_use(const Call& call);
int model_remove(const Call& call);

int runtime_run(const Call& call);
int runtime_restart(const Call& call);
int runtime_stop(const Call& call);

}  // namespace ibid::cli
