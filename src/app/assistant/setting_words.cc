#include "app/assistant/setting_words.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "app/agents/agents.h"
#include "app/assistant/tool_access.h"
#include "base/credentials.h"
#include "base/error.h"
#include "base/text.h"
#include "document/scanning.h"
#include "grounding/saved/link_writer.h"
#include "tools/writing/setting_tool.h"
#include "tools/writing/writing.h"

namespace ibid {
namespace {

constexpr std::size_t kLongestMessage = 400;
constexpr std::size_t kResultBytes = 8000;
constexpr std::string_view kVerbs =
    "change set switch make use turn enable disable show hide increase decrease";
constexpr std::string_view kFiller =
    "the to a an my in for of over back ibid ibid's app setting px pixels spaces seconds "
    "please now";

constexpr std::string_view kInterpreters =
    "sh bash dash zsh ksh csh tcsh fish pwsh env python node npx deno bun perl ruby php lua";

// What is only ever changed on its screen.
struct Guarded {
  std::string_view names;  // Separated by "|". The subject is one, or a provider's name and one.
  std::string_view section;
};
constexpr auto kGuarded = std::to_array<Guarded>({
    {"web search|searxng address|searxng url|searxng|brave key|brave api key", "web-search"},
    {"api key|api token|base url|provider address|remote ollama|ollama address|ollama url",
     "connections"},
    {"external agents|agent path|agent program path", "agents"},
    {"chat model|custom instructions|system prompt|stand by|context tokens", "models"},
    {"card time|max calls|max steps|max task time|keep versions", "advanced"},
});

struct Wording {
  std::string verb;
  std::string rest;     // In lower case, without filler.
  std::string subject;  // Likewise, up to " to ".
  std::string value;    // What follows that, as it was typed.
};

std::string essence(std::string_view text) {
  std::string lower = ascii_lower(text);
  std::ranges::replace_if(lower, [](char c) { return c == '-' || c == ','; }, ' ');
  std::vector<std::string> words;
  for (std::string_view word : split(lower, ' ')) {
    if (word.size() > 2 && is_digit(word[0]) && word.ends_with("px")) word.remove_suffix(2);
    if (!word.empty() && !is_one_of(word, kFiller)) words.emplace_back(word);
  }
  return join(words, " ");
}

std::optional<Wording> wording_of(std::string_view message) {
  if (message.size() > kLongestMessage || trim(message).contains('\n')) return std::nullopt;
  const std::string line = collapse_spaces(message);
  std::string_view text = line;
  text = text.substr(0, text.find_last_not_of(".!?") + 1);
  for (const std::string_view opening : {"can you ", "could you ", "please ", "please, "}) {
    if (ascii_lower(text).starts_with(opening)) text.remove_prefix(opening.size());
  }
  Wording wording{.verb = ascii_lower(text.substr(0, text.find(' ')))};
  if (!is_one_of(wording.verb, kVerbs)) return std::nullopt;
  text.remove_prefix(wording.verb.size());
  wording.rest = essence(text);
  const std::size_t to = ascii_lower(text).find(" to ");
  wording.subject = essence(text.substr(0, to));
  if (to != std::string::npos) {
    std::string_view value = text.substr(to + 4);
    if (value.size() > 2 && value.front() == value.back() &&
        is_one_of(value.substr(0, 1), "\" ' `"))
      value = value.substr(1, value.size() - 2);
    wording.value = value;
  }
  return wording;
}

// Empty if the words are no value of it.
std::string value_in(const Preference& preference, const Wording& wording, std::string words,
                     const Settings& settings) {
  const Setting& setting = preference.setting;
  if (setting.most != 0) {
    if (!words.empty() && std::ranges::all_of(words, is_digit)) return words;
    const std::string& way = words.empty() ? wording.verb : words;
    const int step = is_one_of(way, "increase bigger larger") ? 1
                     : is_one_of(way, "decrease smaller")     ? -1
                                                              : 0;
    if (step == 0 || preference.kind != Preference::Kind::view) return "";
    return std::to_string(settings.number(setting) + (2 * step));
  }
  // "Show my calendar" asks for what is in it.
  const bool shows = wording.verb == "show" &&
                     (&setting == &setting::kLineNumbers || wording.rest.ends_with("panel"));
  if (words.empty() && (wording.verb == "enable" || shows)) words = "on";
  if (words.empty() && is_one_of(wording.verb, "disable hide")) words = "off";
  if (&setting == &setting::kTheme) {
    const bool turns_off = wording.verb == "disable" || words.contains("off");
    if (words.contains("dark")) {
      if (is_one_of(words, "dark") || words == "on dark" || words == "dark on" ||
          words == "off dark" || words == "dark off") {
        return turns_off ? "light" : "dark";
      }
    } else if (turns_off) {
      return "";
    }
  }
  if (is_one_of(words, "monospace monospaced")) words = "mono";
  if (words == "sans serif") words = "sans";
  if (words == "tabs") words = "tab";
  return std::ranges::contains(split(setting.choices, '|'), words) ? words : "";
}

// What stands before and after the name, if the text has it.
std::optional<std::string> around(const std::string& text, const std::string& name) {
  const std::size_t at = formatted(" {} ", text).find(formatted(" {} ", name));
  if (at == std::string::npos) return std::nullopt;
  return collapse_spaces(formatted("{} {}", text.substr(0, at), text.substr(at + name.size())));
}

std::optional<Json> preference_asked(const Wording& wording, const Settings& settings) {
  for (const Preference& one : preferences()) {
    const bool is_path = one.setting.choices.empty() && one.setting.most == 0;
    const std::string all = formatted("{}|{}|{}", one.setting.name, one.label, one.words);
    for (const std::string_view written : split(all, '|')) {
      const std::string name = essence(written);
      if (name.empty()) continue;
      std::string value;
      if (is_path) {
        if (wording.subject == name && is_one_of(wording.verb, "set change")) value = wording.value;
      } else if (const auto others = around(wording.rest, name)) {
        value = value_in(one, wording, *others, settings);
      }
      if (!value.empty()) return Json{{"name", one.setting.name}, {"value", value}};
    }
  }
  return std::nullopt;
}

std::optional<Json> agent_asked(const Wording& wording, App& app) {
  if (wording.value.empty() || !around(wording.subject, "program")) return std::nullopt;
  for (const AgentState& agent : agent_states(app)) {
    for (const std::string& name : {agent.name, agent.label}) {
      const auto others = around(wording.subject, essence(name));
      if (others == "program" || others == "agent program" || others == "program path") {
        return Json{{"agent", agent.name}, {"program", wording.value}};
      }
    }
  }
  return std::nullopt;
}

std::optional<std::string_view> screen_asked(const Wording& wording) {
  if (wording.verb == "show" || wording.verb == "make") return std::nullopt;
  // "Use web search to find the date" is a task.
  if (wording.verb == "use" && !wording.value.empty()) return std::nullopt;
  for (const Guarded& guarded : kGuarded) {
    for (const std::string_view name : split(guarded.names, '|')) {
      const auto others = around(wording.subject, std::string(name));
      // More words may name a note that holds it.
      if (others && !others->contains(' ') &&
          (others->empty() || wording.subject.ends_with(name) || is_one_of(*others, "on off"))) {
        return guarded.section;
      }
    }
  }
  return std::nullopt;
}

Answer report(std::string text) {
  return {.text = std::move(text), .status = AnswerStatus::unverified};
}

}  // namespace

ToolResult call_directly(Tool tool, const Json& arguments, const Assistance& assistance,
                         const EventSink& on_event, const std::stop_token& stop) {
  const std::string name = tool.name;
  Toolbox toolbox({.vaults = {user_access(assistance.vaults.front())},
                   .tools = {std::move(tool)},
                   .task = assistance.task,
                   .grants = assistance.guidance.grants,
                   .approver = assistance.guidance.approver,
                   .on_call = [&](Json call) {
                     call["at"] = 0;
                     on_event({.kind = Event::Kind::call, .details = &call});
                   }});
  return toolbox.call(name, json_text(arguments), kResultBytes, stop);
}

Tool agent_program_tool_of(App& app) {
  const auto check = [&app](std::string_view agent, std::string_view program) {
    const AgentState state = agent_state(app, agent);
    check_program_name(program);
    // It would run a file of the vault that is named like the agent's first argument.
    const std::string_view stem = program.substr(0, program.find_first_of("0123456789."));
    if (is_one_of(ascii_lower(stem), kInterpreters)) {
      fail(Fault::usage, "{} is a shell or an interpreter, not an agent", program);
    }
    return std::pair(state.label, state.program);
  };
  // The user agreed to run another program than this one.
  const auto set = [&app](std::string_view agent, std::string_view program) {
    disable_agent(app, agent);
    set_agent_program(app, agent, program);
  };
  return agent_program_tool({check, set});
}

std::optional<Answer> change_setting_in_words(std::string_view message,
                                              const Assistance& assistance,
                                              const EventSink& on_event,
                                              const std::stop_token& stop) {
  const std::optional<Wording> wording = wording_of(message);
  if (!wording || assistance.vaults.empty()) return std::nullopt;
  OpenVault& vault = *assistance.vaults.front();
  Tool tool = setting_tool();
  std::optional<Json> arguments = preference_asked(*wording, vault.settings());
  std::string_view section = "agents";
  if (arguments) {
    section = preference_named(arguments->value("name", ""))->section;
  } else {
    arguments = agent_asked(*wording, vault.app());
    tool = agent_program_tool_of(vault.app());
  }
  if (!arguments) {
    const auto screen = screen_asked(*wording);
    if (!screen) return std::nullopt;
    return report(formatted("That is never changed by chat. Change it in {}.{}",
                            settings_link(*screen),
                            find_credentials(message).empty()
                                ? ""
                                : " Your message seems to hold a key: delete it from this chat."));
  }
  const ToolResult result = call_directly(std::move(tool), *arguments, assistance, on_event, stop);
  std::string_view text = result.text;
  if (result.state == ToolResult::State::done) {
    if (text.starts_with("Done: ")) text.remove_prefix(text.find(' ') + 1);
    return report(std::string(text));
  }
  if (text.contains(settings_link(section))) {
    return report(
        formatted("Nothing was changed: that can be done only in {}.", settings_link(section)));
  }
  const bool declined = result.state == ToolResult::State::denied && assistance.guidance.approver;
  return report(formatted("{} You can change it in {}.",
                          declined ? "Nothing was changed." : as_plain_markdown(text),
                          settings_link(section)));
}

}  // namespace ibid
