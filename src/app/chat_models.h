#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "app/app.h"
#include "base/json.h"
#include "llm/model_library.h"

// Choosing, adding and removing the models that write answers.
namespace ibid {

// The built-in ones, and those of the user's Ollama.
std::vector<ModelInfo> available_models(App& app);
// Under the name by which it is listed. Also while AI is off.
std::optional<ModelChoice> model_in_use(App& app);
Json to_json(const ModelInfo& model, bool in_use);

// Makes it the default wherever it runs, unless it cannot be reached (see reach_model).
ModelInfo use_model(App& app, std::string_view name, const std::stop_token& stop = {});
// The same for a local model. A remote one is sent nothing and changes no setting: the caller keeps
// it for one conversation.
ModelInfo pick_model(App& app, std::string_view name, const std::stop_token& stop = {});
// See pull_model. It becomes the one in use if there is none.
ModelInfo add_model(App& app, std::string_view source, const Monitor& monitor);
// Throws Fault::usage for one that is not built in. If it was in use, none is.
ModelInfo drop_model(App& app, std::string_view name, const Monitor& monitor = {});

// The value as it is stored. Throws Fault::usage for a model's name that can mean none.
std::string checked_setting(const Setting& setting, std::string_view value);

}  // namespace ibid
