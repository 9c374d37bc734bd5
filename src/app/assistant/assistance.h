#pragma once

#include <memory>
#include <optional>

#include "app/turns/off_limits.h"
#include "chat/event.h"
#include "chat/task.h"
#include "grounding/answer.h"

namespace ibid {

// How the user takes part in a task. Each may be null.
struct Guidance {
  std::shared_ptr<Grants> grants;
  Approver approver;
  std::shared_ptr<Steering> steering;
  std::function<void(std::string_view vault_id)> on_written;
};

// What a turn may do beyond answering.
struct Assistance {
  Mode mode = Mode::notes;
  bool mode_is_chosen = false;  // If not, a model that cannot call tools gets none.
  bool review = false;
  std::vector<std::shared_ptr<OpenVault>> vaults;  // The screen is of the first.
  std::string folder;
  std::vector<NoteRef> chosen;
  Screen screen;
  std::string task;
  std::vector<EarlierCall> earlier;
  Guidance guidance;
};

// Those of the first vault, if there is one.
Settings settings_of(App& app, const Assistance& assistance);

// Finds out whether the model calls tools, if that matters and is not known.
Equipment equipment_for(App& app, const Assistance& assistance, const ModelChoice& choice,
                        ChatModel& model, const std::stop_token& stop);

// Nothing unless the message asks for one task, which is then put on a card with no model.
std::optional<Answer> add_task_in_words(std::string_view message, const Assistance& assistance,
                                        const EventSink& on_event, const std::stop_token& stop);

// The vaults' memory notes as background for a prompt. Empty if there is nothing.
std::string memory_text(const Assistance& assistance, const OffLimits& off_limits);

}  // namespace ibid
