#include <CLI/CLI.hpp>
#include <csignal>

#include "base/error.h"
#include "base/text.h"
#include "cli/agent_commands.h"
#include "cli/brief_commands.h"
#include "cli/commands.h"
#include "cli/connection_commands.h"
#include "cli/graph_commands.h"
#include "cli/model_commands.h"
#include "cli/problem_commands.h"
#include "cli/query_command.h"
#include "cli/terminal.h"
#include "cli/topic_command.h"
#include "document/extract.h"

namespace ibid::cli {
namespace {

using Handler = std::function<int(const Call&)>;

class CommandLine {
 public:
  CommandLine() {
    program_.set_version_flag("--version", formatted("ibid {}", version()));
    program_.require_subcommand(0, 1);
    vault_option(&program_);
    declare_serving();
    declare_asking();
    declare_vaults();
    declare_graphs();
    declare_briefings();
    declare_changes();
    declare_privacy();
    declare_tools();
    declare_models();
    declare_connections();
    declare_agents();
    declare_settings();
  }

  int run(int count, char** arguments) {
    const std::span<char*> line(arguments, count);
    const auto dashes = std::ranges::find(line, std::string_view("--"));
    if (dashes != line.end()) literal_.assign(dashes + 1, line.end());
    try {
      program_.parse(static_cast<int>(dashes - line.begin()), arguments);
      if (!literal_.empty()) throw CLI::ExtrasError(literal_);
    } catch (const CLI::ParseError& error) {
      return program_.exit(error) == 0 ? 0 : 2;
    }
    if (handler_ == nullptr) {
      write(stderr, program_.help());
      return 2;
    }
    call_.home = Home::from_environment();
    if (!call_.models.empty()) call_.model = call_.models.front();
    return handler_(call_);
  }

 private:
  CLI::App* command(CLI::App* parent, const char* name, const char* help, const Handler& handler) {
    return parent->add_subcommand(name, help)->preparse_callback([this, handler](std::size_t) {
      handler_ = handler;
    });
  }

  CLI::App* vault_option(CLI::App* command) {
    command
        ->add_option_function<std::string>(
            "--vault", [this](const std::string& folder) { call_.vault = folder; },
            "The folder of notes; by default, the vault around the current folder")
        ->type_name("DIR");
    return command;
  }

  CLI::App* json_option(CLI::App* command) {
    command->add_flag("--json", call_.json, "Print one JSON object a line");
    return command;
  }

  CLI::App* vault_command(const char* name, const char* help, const Handler& handler) {
    return json_option(vault_option(command(&program_, name, help, handler)));
  }

  // The rest of the line is text, in which "-draft" is a word and not an option.
  void free_text(CLI::App* command, const std::string& name) {
    command->set_help_flag("--help", "Print this help message and exit");
    command->usage(formatted("ibid {} [OPTIONS] {}", command->get_name(), name));
    command->allow_extras()->callback([this, command] {
      std::vector<std::string> words;
      for (const std::string& word : command->remaining()) {
        if (word.starts_with("--") && !word.contains(' ')) {
          throw CLI::ValidationError(word, "no such option; to search for it, put -- first");
        }
        words.push_back(word);
      }
      words.append_range(std::exchange(literal_, {}));
      call_.text = join(words, " ");
    });
  }

  void model_options(CLI::App* command) {
    command->add_option("--endpoint", call_.endpoint, "An OpenAI-compatible base, ending in /v1")
        ->type_name("URL");
    command
        ->add_option("--attach", call_.attached,
                     "A file or an image to send along; may be repeated")
        ->allow_extra_args(false)
        ->type_name("FILE");
    command
        ->add_option("--model", call_.models,
                     "The model, instead of the one in use; repeat it to compare")
        ->allow_extra_args(false)
        ->type_name("NAME");
    command
        ->add_option("--mode", call_.mode,
                     "What the model may do: use the notes found for it, read more, or change them")
        ->check(CLI::IsMember({"notes", "read", "change"}));
  }

  void declare_serving() {
    CLI::App* serving = command(&program_, "serve", "Open the app in a browser", serve);
    vault_option(serving)->get_option("--vault")->description("A folder to add and show first");
    serving->add_option("--port", call_.port, "The port; 0 means any that is free")
        ->check(CLI::Range(0, 65'535));
    serving->add_flag("--no-open", call_.no_open, "Only print the address");
  }

  void declare_asking() {
    CLI::App* asking = vault_command("ask", "Answer a question, with citations", ask);
    model_options(asking);
    asking->add_flag("--deeper", call_.deeper, "Search wider and read more, for a longer wait");
    free_text(asking, "QUESTION");
    asking->footer("Example: ibid ask --vault ~/notes who owns the billing API?");
    model_options(vault_command("chat", "Ask in a conversation", chat));

    CLI::App* summing = vault_command("summarise", "Summarise a note or a folder", summarise);
    summing->alias("summarize");
    summing->add_option("PATH", call_.text, "A note or a folder; by default, the current folder");
    summing->add_flag("--digest", call_.digest,
                      "Decisions, open items, ideas, contradictions and open questions");
    summing->add_flag("--quotes", call_.quotes, "The notes' own sentences; ask no model");
    summing->add_flag("--yes", call_.yes, "Agree to the calls and the cost beforehand");
    summing->add_flag("--save", call_.save, "Also write it as a dated note in that folder");
    summing->add_option("--endpoint", call_.endpoint, "An OpenAI-compatible base, ending in /v1");
    summing->add_option("--model", call_.model, "The model, instead of the one in use");

    free_text(json_option(command(&program_, "help", "Read or search the manual", help)),
              "[TOPIC]");

    CLI::App* searching = vault_command("search", "List the best notes for a query", search);
    searching->add_flag("--keyword-only", call_.keyword_only, "Use no model");
    searching->add_option("--limit", call_.limit, "How many notes")
        ->check(CLI::Range(1, 10'000))
        ->capture_default_str();
    free_text(searching, "QUERY");
    searching->footer(
        "A \"phrase\" must occur, and a -word must not. With - as the query, each line of standard "
        "input is one.\nExample: ibid search '\"retry budget\" billing -draft'");
  }

  void declare_briefings() {
    const auto briefing = [this](CLI::App* command, const char* words) {
      CLI::Option* facts = command->add_flag("--facts", call_.facts_only, "Ask no model");
      command->add_option("--limit", call_.limit, "How many lines in each section")
          ->check(CLI::Range(1, 100'000))
          ->needs(facts);
      free_text(command, words);
    };
    briefing(vault_command("brief", "Show a day's appointments, tasks and people", brief), "[DAY]");
    briefing(vault_command("changes", "Show which notes changed, and how", changes), "[PERIOD]");
    vault_command("chips", "Show what stands out about a note", chips)
        ->add_option("NOTE", call_.text)
        ->required();
  }

  void declare_graphs() {
    CLI::App* querying = vault_command("query", "List or count tasks, notes, links or rows", query);
    querying->add_flag_callback("--csv", [this] { call_.mode = "csv"; }, "Print CSV");
    free_text(querying, "[QUERY]");
    querying->footer("Example: ibid query 'tasks where open and @sarah sort by due limit 10'");

    vault_command("topics", "List the topics that the notes fall into", topics)
        ->add_option("TOPIC", call_.text, "An id or keyword, to list all the notes of that topic");
    CLI::App* linking = vault_command("graph", "Show how the notes are linked", graph);
    linking->add_option("NOTE", call_.text, "Only around this note");
    linking->add_option("--depth", call_.depth, "How many links away from it")
        ->check(CLI::Range(1, 3));
    linking->add_flag("--topics", call_.by_topic, "Group by topic instead of by folder");

    CLI::App* dating = vault_command("timeline", "List the notes by date", timeline);
    dating->add_option("--by", call_.unit, "The length of a period")
        ->check(CLI::IsMember({"day", "week", "month", "year"}));
    dating->add_flag("--dated", call_.dated_only, "Leave out notes with no date of their own");
    dating->add_flag("--topics", call_.by_topic, "Name each note's topic");
    free_text(dating, "[WHEN]");
    dating->footer("Example: ibid timeline --by week last month");

    CLI::App* relating = vault_command("related", "List the notes related to one", related);
    relating->add_option("NOTE", call_.text)->required();
    relating->add_option("--limit", call_.limit, "How many notes")->check(CLI::Range(1, 100));
  }

  void declare_vaults() {
    CLI::App* indexing = vault_command("index", "Bring the index up to date", index);
    indexing->add_flag("--insights", call_.insights, "Also run the jobs that need a chat model")
        ->excludes(indexing->add_flag("--keyword-only", call_.keyword_only, "Build no vectors"));
    vault_command("ocr", "Make scanned PDFs searchable; the files stay as they are", ocr)
        ->add_option("NOTE", call_.notes, "By default, every scan that is not searchable yet");
    vault_command("status", "Show the index and the models", status);
    vault_command("doctor", "Check the set-up", doctor);
    vault_command("verify", "Check the citations of saved answers", verify)
        ->add_option("NOTE", call_.notes, "By default, every saved answer of the vault");
    vault_command("problems", "List contradictions, broken links, stale citations and orphans",
                  problems)
        ->add_option("KIND", call_.text,
                     "contradictions, broken-links, stale-citations, orphans or dismissed");
    CLI::App* settling = vault_command("settle", "Say what a contradiction is", settle);
    settling->add_option("ID", call_.text, "As `ibid problems` shows it")->required();
    settling
        ->add_option("HOW", call_.value,
                     "newer or older (of its first note), contradicting, dismiss or restore")
        ->required();
    CLI::App* scoring = vault_command("eval", "Score search on questions with known answers", eval);
    scoring->add_option("DIR", call_.text,
                        "A judged set in BEIR's layout; by default, the vault's past questions");
    scoring->add_option("--split", call_.split, "Which of the set's judgments")
        ->type_name("NAME")
        ->capture_default_str();
    scoring->add_flag("--keyword-only", call_.keyword_only, "Use no model");
    vault_command("inspect", "Show what ibid reads in notes", inspect)
        ->add_option("NOTE", call_.notes)
        ->required();
    CLI::App* vaults = program_.add_subcommand("vault", "Manage the folders that ibid knows");
    vaults->require_subcommand(1);
    json_option(command(vaults, "list", "List them", vault_list));
    command(vaults, "forget", "Delete a vault's index and settings, not its notes", vault_forget)
        ->add_option("DIR", call_.text)
        ->required();
  }

  void declare_privacy() {
    CLI::App* sent = json_option(command(
        &program_, "sent", "List what left this machine or went to an MCP client", sent_list));
    sent->add_option("NUMBER", call_.text, "Print exactly what this entry sent");
    sent->add_option("--limit", call_.limit, "How many of the newest entries")
        ->check(CLI::Range(1, 10'000))
        ->capture_default_str();
    command(sent, "clear", "Empty the log", sent_clear);

    CLI::App* local = vault_command(
        "local-only", "List or set the folders that never leave this machine", local_only_list);
    vault_option(
        command(local, "add", "Keep a folder from remote models and MCP clients", local_only_add))
        ->add_option("FOLDER", call_.text)
        ->required();
    vault_option(command(local, "remove", "Lift that", local_only_remove))
        ->add_option("FOLDER", call_.text)
        ->required();
  }

  void declare_changes() {
    CLI::App* undoing = vault_command("undo", "Take back the assistant's last change", undo);
    undoing->add_flag("--task", call_.whole_task, "Every change of its last task");
    undoing->add_option("CHANGE", call_.text, "This one, instead of the last");
    CLI::App* listing =
        vault_command("versions", "List, print or restore a note's earlier versions", versions);
    listing->add_option("NOTE", call_.text, "By default, the notes that were deleted are listed");
    CLI::Option* chosen = listing->add_option("VERSION", call_.value, "Print this one");
    listing->add_flag("--restore", call_.yes, "Put that version back")->needs(chosen);
    CLI::App* purging = vault_command("purge", "Forget all that ibid has kept of a note", purge);
    purging->add_option("NOTE", call_.text)->required();
    purging->add_flag("--yes", call_.yes, "Do not ask first");
  }

  void declare_tools() {
    CLI::App* serving = vault_option(command(
        &program_, "mcp", "Serve the tools over MCP, on standard input and output", serve_mcp));
    serving->add_flag("--allow-writes", call_.allow_writes,
                      "Make edits without approval; deleting and memory still ask");
    serving
        ->add_option("--setup", call_.text,
                     "Instead, print how to connect a client: all, or one such as claude-code")
        ->type_name("CLIENT")
        ->expected(0, 1)
        ->default_str("all");

    CLI::App* tools = program_.add_subcommand("tools", "Choose a model's tools; add MCP servers");
    tools->require_subcommand(1);
    const auto for_model = [&](const char* name, const char* help, const Handler& handler) {
      CLI::App* action = command(tools, name, help, handler);
      action->add_option("--model", call_.model, "The model, instead of the one in use")
          ->type_name("NAME");
      return action;
    };
    json_option(for_model("list", "List the tools, and which of them the model has", tools_list));
    constexpr const char* kToolNames = "A built-in tool, a whole SERVER, or SERVER/TOOL";
    for_model("on", "Give tools to the model", tools_on)
        ->add_option("NAME", call_.notes, kToolNames)
        ->required();
    for_model("off", "Take tools from the model", tools_off)
        ->add_option("NAME", call_.notes, kToolNames)
        ->required();

    CLI::App* adding = json_option(command(tools, "add", "Add an MCP server", tools_add));
    adding->add_option("NAME", call_.text)->required();
    adding->add_option("--url", call_.endpoint, "The address of a Streamable HTTP server")
        ->type_name("URL");
    adding->add_option("--token-env", call_.value, "The variable that holds its bearer token")
        ->type_name("VARIABLE");
    adding->add_option("--env", call_.variables, "A variable to pass on to the command")
        ->type_name("VARIABLE")
        ->allow_extra_args(false);
    adding->add_option("--timeout", call_.seconds, "How long a call may take")
        ->type_name("SECONDS")
        ->capture_default_str();
    adding->usage("ibid tools add [OPTIONS] NAME [-- COMMAND...]");
    adding->callback([this] { call_.command = std::exchange(literal_, {}); });
    json_option(command(tools, "test", "Reach a server, and read its tools again", tools_test))
        ->add_option("NAME", call_.text)
        ->required();
    command(tools, "rm", "Remove a server", tools_remove)
        ->add_option("NAME", call_.text)
        ->required();
    command(tools, "manual", "Print the built-in tools' reference, in Markdown", tools_manual);
  }

  void declare_models() {
    CLI::App* models = program_.add_subcommand("model", "Manage the models that write answers");
    models->require_subcommand(1);
    CLI::App* listing = command(models, "list", "List them, or those that match", model_list);
    json_option(listing);
    listing->add_flag("--refresh", call_.refresh, "Ask remote providers for their lists too");
    free_text(listing, "QUERY");
    listing->footer("Example: ibid model list @cloud is:tools 'price:<1' mini");
    CLI::App* tuning = command(models, "set", "Show or change a model's own settings", model_set);
    tuning->add_option("NAME", call_.text)->required();
    tuning->add_option("SETTING", call_.field,
                       "effort, prompt, context, input_price or output_price");
    tuning->add_option("VALUE", call_.value, "With none, the setting is cleared");
    command(models, "pin", "List one first", model_pin)->add_option("NAME", call_.text)->required();
    command(models, "unpin", "Stop that", model_unpin)->add_option("NAME", call_.text)->required();
    command(models, "pull", "Download or import one", model_pull)
        ->add_option("SOURCE", call_.text,
                     "An Ollama library name, a Hugging Face name or a GGUF file; by default, the "
                     "one that suits this machine");
    command(models, "use", "Choose the one that answers", model_use)
        ->add_option("NAME", call_.text)
        ->required();
    command(models, "rm", "Remove one", model_remove)->add_option("NAME", call_.text)->required();

    CLI::App* runtime = program_.add_subcommand("runtime", "Control the background process");
    runtime->require_subcommand(1);
    command(runtime, "stop", "Stop it, and unload the model", runtime_stop);
    command(runtime, "restart", "Restart an engine that has stalled", runtime_restart);
    command(runtime, "run", "", runtime_run)->group("");
  }

  void declare_connections() {
    CLI::App* all = program_.add_subcommand("connection", "Set up model providers and their keys");
    all->require_subcommand(1);
    const auto saving = [&](const char* name, const char* help, auto handler) {
      CLI::App* action = json_option(command(all, name, help, [this, handler](const Call& call) {
        return handler(call, connection_);
      }));
      action->add_option("NAME", call_.text)->required();
      action->add_flag("--allow-http,!--no-allow-http", connection_.allow_http,
                       "Let the key travel unencrypted to another machine");
      action->add_flag("--no-check", connection_.no_check, "Do not call the provider");
      return action;
    };
    CLI::App* adding = saving("add", "Add or change one, and check it", connection_add);
    adding
        ->add_option("--provider", connection_.provider,
                     "By default, NAME if that is one, else custom")
        ->type_name("ID");
    adding->add_option("--address", connection_.address, "Its base, usually ending in /v1")
        ->type_name("URL");
    adding->add_flag("--key", connection_.reads_key,
                     "Read a key from standard input, for the keyring");
    adding
        ->add_option("--key-variable", connection_.key_variable, "The variable that holds its key")
        ->type_name("VARIABLE");
    adding->add_flag("--remote,!--no-remote", connection_.remote,
                     "It passes requests on to another machine");
    adding->footer(
        "Providers: openai, anthropic, gemini, deepseek, mistral, xai, openrouter, lmstudio, "
        "llama-server, vllm, custom.\nExample: ibid connection add anthropic --key");
    saving("key", "Read a key from standard input, for the keyring", connection_key)
        ->add_flag("--remove", connection_.removes_key, "Remove the key instead");
    json_option(command(all, "list", "List them, calling none", connection_list));
    json_option(command(all, "check", "Ask one, or all, for their models", connection_check))
        ->add_option("NAME", call_.text);
    command(all, "rm", "Remove one, and its key", connection_remove)
        ->add_option("NAME", call_.text)
        ->required();
  }

  void declare_agents() {
    CLI::App* agents = program_.add_subcommand("agent", "Manage external agents, such as Codex");
    agents->require_subcommand(1);
    const auto named = [&](const char* name, const char* help, const Handler& handler) {
      CLI::App* action = command(agents, name, help, handler);
      action->add_option("NAME", call_.text)->required();
      return action;
    };
    json_option(command(agents, "list", "List them, and what each still needs", agent_list));
    json_option(named("enable", "Let one be chosen, as --model agent:NAME", agent_enable))
        ->add_flag("--acknowledge", call_.yes,
                   "Agree that it works outside ibid's ignore rules and approvals");
    named("disable", "Turn one off", agent_disable);
    json_option(named("check", "Start one, to see whether it is signed in", agent_check));
    json_option(named("program", "Set the program that is started", agent_program))
        ->add_option("PROGRAM", call_.value, "A name or a path; by default, the usual one");
  }

  void declare_settings() {
    CLI::App* config = program_.add_subcommand(
        "config", "Show or change settings: for all vaults, or with --vault for one");
    config->require_subcommand(1);
    const auto named = [&](const char* name, const char* help, const Handler& handler) {
      CLI::App* action = vault_option(command(config, name, help, handler));
      action->add_option("NAME", call_.text)->required();
      return action;
    };
    json_option(vault_option(command(config, "list", "Show all", config_list)));
    named("get", "Show one", config_get);
    named("set", "Change one", config_set)->add_option("VALUE", call_.value)->required();
    named("unset", "Go back to the default", config_unset);
  }

  CLI::App program_{"Ask a folder of notes, and get answers that cite the exact passage.", "ibid"};
  Call call_;
  ConnectionCall connection_;
  std::vector<std::string> literal_;  // What follows "--".
  Handler handler_ = nullptr;
};

int report(const std::exception& error) noexcept {
  try {
    tell(formatted("ibid: {}", error.what()), Style::bad);
  } catch (...) {  // NOLINT(bugprone-empty-catch): there is nowhere left to say it.
  }
  const auto* ours = dynamic_cast<const Error*>(&error);
  return ours != nullptr && ours->fault() == Fault::usage ? 2 : 1;
}

}  // namespace
}  // namespace ibid::cli

int main(int count, char** arguments) {
  // A write past the limit on file size then fails, as on a full disk, and can be taken back.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    if (count == 2 && arguments[1] == std::string_view(ibid::kReaderCommand))
      return ibid::run_reader();
    const int status = ibid::cli::CommandLine().run(count, arguments);
    ibid::cli::clear_status();
    return status;
  } catch (const std::exception& error) {
    return ibid::cli::report(error);
  }
}
