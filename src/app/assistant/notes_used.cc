#include "app/assistant/notes_used.h"

#include <nlohmann/json.hpp>

#include "app/assistant/tool_access.h"
#include "base/text.h"
#include "llm/wire.h"
#include "tools/draft.h"
#include "vault/exclusions.h"

namespace ibid {
namespace {

constexpr std::size_t kLongestPath = 400;

bool may_precede_path(char c) { return std::string_view(" \t\"'`([:,|>").contains(c); }

}  // namespace

void NotesUsed::add(NoteRef note) {
  of_call_.insert(note);
  notes_.insert(std::move(note));
}

void NotesUsed::add_named(std::string_view name) {
  for (const auto& vault : assistance_.vaults) {
    try {
      add({vault->id(),
           Draft(*tool_access(vault, {.audience = Audience::local_model})).find(name)});
    } catch (const Error&) {
      continue;  // It names no note that the model can reach.
    }
  }
}

// A path may hold spaces, so each start is tried before each extension.
void NotesUsed::add_paths_in(std::string_view text, bool only_reachable) {
  for (const std::string_view line : split(text, '\n')) {
    for (auto dot = line.find('.'); dot != std::string_view::npos; dot = line.find('.', dot + 1)) {
      std::size_t end = dot + 1;
      while (end < line.size() && is_alnum(line[end])) ++end;
      if (!format_of(formatted("x{}", line.substr(dot, end - dot)))) continue;
      for (std::size_t start = dot - std::min(dot, kLongestPath); start < dot; ++start) {
        if (start > 0 && !may_precede_path(line[start - 1])) continue;
        const std::string path(line.substr(start, end - start));
        if (path.starts_with('/') || path.contains("../")) continue;
        const auto is_here = [&](const auto& vault) {
          std::error_code missing;
          if (!is_regular_file(vault->root() / path, missing)) return false;
          if (only_reachable) {
            add_named(path);
          } else {
            add({vault->id(), path});
          }
          return true;
        };
        if (std::ranges::count_if(assistance_.vaults, is_here) > 0) break;
      }
    }
  }
}

void NotesUsed::add_call(const Json& call) {
  if (call.at("state") == "running") {
    const Json arguments = arguments_object({.arguments = call.at("arguments")});
    for (const char* field : {"path", "paths", "note", "from"}) {
      for (const Json& name : member(arguments, field)) {
        if (name.is_string()) add_named(name.get<std::string>());
      }
    }
    // Tools fall back on these.
    for (const std::string& path : assistance_.screen.notes) {
      notes_.insert({assistance_.vaults.front()->id(), path});
    }
  }
  const auto add_files = [&](const Json& files, const std::string& vault) {
    // The others of a rename only had links mended.
    const bool moves =
        std::ranges::any_of(files, [](const Json& file) { return file.contains("to"); });
    for (const Json& file : files) {
      const std::string path = file.value("to", file.at("path").get<std::string>());
      if ((!moves || file.contains("to")) && format_of(path)) notes_.insert({vault, path});
    }
  };
  for (const Json& change : member(call, "changes")) {
    add_files(member(call, "files"), change.at("vault"));
    for (const Json& part : member(member(call, "card"), "parts")) {
      if (part.at("summary") == change.at("summary")) add_files(part.at("files"), part.at("vault"));
    }
  }
  publish();
}

void NotesUsed::add_result(const ToolResult& result) {
  // A refusal may repeat the name of an ignored file, which the model has thus not read.
  add_paths_in(result.text, result.state == ToolResult::State::failed);
  for (const Span& excerpt : result.excerpts) {
    for (const auto& vault : assistance_.vaults) {
      if (vault->root() == excerpt.vault) add({vault->id(), excerpt.note->path});
    }
  }
  std::vector<std::string> told;
  for (const NoteRef& note : std::exchange(of_call_, {})) {
    if (result.state != ToolResult::State::failed) told.push_back(note.path);
  }
  outflow_.add_files(told);
  publish();
}

void NotesUsed::publish() {
  // It is closed to tools, yet part of every prompt, so it is no reason to withhold a turn.
  std::erase_if(notes_, [](const NoteRef& note) { return is_memory_note(note.path); });
  if (std::exchange(published_, notes_.size()) == notes_.size()) return;
  Json list = Json::array();
  for (const NoteRef& note : notes_)
    list.push_back({{"vault_id", note.vault}, {"path", note.path}});
  add_detail(on_event_, "tool_notes", std::move(list));
}

}  // namespace ibid
