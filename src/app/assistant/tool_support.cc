#include "app/assistant/tool_support.h"

#include <nlohmann/json.hpp>

#include "base/format.h"
#include "llm/tool_calling.h"

namespace ibid {
namespace {

constexpr Millis kRememberedFor = std::chrono::days(7);

std::string key_of(const ModelChoice& choice) { return "tool-support " + choice.text(); }

}  // namespace

Json remembered_tool_support(App& app, const std::optional<ModelChoice>& choice) {
  if (const auto stored = choice ? app.store().setting(key_of(*choice), "") : std::nullopt) {
    Json known = parse_json(*stored, "a stored setting");
    const Millis age(epoch_millis() - known.at("checked").get<std::int64_t>());
    if (abs(age) < kRememberedFor) return known;
  }
  return {{"support", "unknown"}};
}

Mode default_mode(App& app, const std::optional<ModelChoice>& choice) {
  return remembered_tool_support(app, choice)["support"] == "none" ? Mode::notes : Mode::read;
}

bool calls_tools(App& app, const ModelChoice& choice, ChatModel& model, bool again,
                 const std::stop_token& stop) {
  const Json known = remembered_tool_support(app, choice)["support"];
  // What its server says costs nothing, and is right for a model that was pulled again.
  const std::optional<bool> stated = model.calls_tools();
  if (!again && known != "unknown" && (!stated || *stated == (known == "native"))) {
    return known == "native";
  }
  const std::optional<bool> found = probe_tool_calling(model, stop);
  if (!found) return true;
  const Json record = {{"support", *found ? "native" : "none"}, {"checked", epoch_millis()}};
  app.store().set_setting(key_of(choice), "", json_text(record));
  return *found;
}

}  // namespace ibid
