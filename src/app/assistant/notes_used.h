#pragma once

#include <set>

#include "app/assistant/assistance.h"
#include "app/privacy/outflow.h"

namespace ibid {

// The notes of which a task's tools told the model anything, be it only the name. They are logged
// as the detail `tool_notes`, so that the turn is withheld or erased along with any of them.
class NotesUsed {
 public:
  // The first two must outlive it. The outflow is told which notes each result draws on.
  NotesUsed(const Assistance& assistance, const EventSink& on_event, Outflow outflow)
      : assistance_(assistance), on_event_(on_event), outflow_(std::move(outflow)) {}

  void add_call(const Json& call);
  void add_result(const ToolResult& result);

 private:
  void add(NoteRef note);
  void add_named(std::string_view name);
  void add_paths_in(std::string_view text, bool only_reachable);
  void publish();

  const Assistance& assistance_;
  const EventSink& on_event_;
  const Outflow outflow_;
  std::set<NoteRef> notes_;
  std::set<NoteRef> of_call_;  // Since the last result.
  std::size_t published_ = 0;
};

}  // namespace ibid
