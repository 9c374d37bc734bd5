#include "chat/tool_menu.h"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "base/error.h"
#include "base/text.h"
#include "chat/prompt.h"

namespace ibid {
namespace {

constexpr std::array<std::string_view, 4> kLastToGo = {"search_vault", "read_note", "edit_note",
                                                       "create_note"};
constexpr double kSmallBillions = 20;
// Shares of the context, in hundredths.
constexpr int kFirstShare = 35;
constexpr int kLargestShare = 45;

// By the size in its name, as in "qwen3:4b" or "SmolLM2-360M", or else by where it runs.
bool is_small(const ChatModel& model) {
  const std::string name = ascii_lower(model.name());
  for (std::size_t at = 1; at < name.size(); ++at) {
    if (!is_digit(name[at]) || is_alnum(name[at - 1]) || name[at - 1] == '.') continue;
    char* unit = nullptr;
    const double size = std::strtod(&name[at], &unit);
    if (*unit == 'b' && !is_alnum(unit[1])) return size < kSmallBillions;
  }
  return model.is_local();
}

}  // namespace

ToolMenu::ToolMenu(const ToolSetting& setting, const ChatModel& model)
    : context_tokens_(model.context_tokens()) {
  const Toolbox toolbox(setting);
  std::vector<Tool> tools = setting.tools;
  // The user chose another server's tools for this very model.
  const auto is_first = [](const Tool& tool) { return tool.everyday || !tool.schema.empty(); };
  std::ranges::stable_sort(tools, {}, [&](const Tool& tool) {
    return std::pair(std::ranges::find(kLastToGo, tool.name), !is_first(tool));
  });
  const bool small = is_small(model);
  for (const Tool& tool : tools) {
    all_.push_back(toolbox.spec_of(tool));
    const bool wanted = !small || is_first(tool);
    if (wanted && show(all_.back(), context_tokens_ / 100 * kFirstShare)) continue;
    if (wanted) ++crowded_out_;
    rest_.push_back(tool.name);
  }
  if (const auto asking = asking_tool(); asking && !shown_.empty()) {
    show({asking->name, asking->description, schema_of(asking->parameters)},
         context_tokens_ / 100 * kLargestShare);
  }
}

bool ToolMenu::show(const ToolSpec& spec, int room) {
  if (std::ranges::contains(shown_, spec.name, &ToolSpec::name)) return true;
  shown_.push_back(spec);
  if (tokens_of(shown_) <= room) return true;
  shown_.pop_back();
  return false;
}

std::vector<std::string> ToolMenu::add(std::span<const std::string> names) {
  std::vector<std::string> added;
  for (const ToolSpec& spec : all_) {
    if (std::ranges::contains(names, spec.name) &&
        show(spec, context_tokens_ / 100 * kLargestShare)) {
      added.push_back(spec.name);
    }
  }
  return added;
}

std::optional<Tool> ToolMenu::asking_tool() {
  if (rest_.empty()) return std::nullopt;
  return Tool{.name = "more_tools",
              .description = formatted("Get other tools by name: {}.", join(rest_, ", ")),
              .parameters = {{.name = "names", .type = Parameter::Type::texts}},
              .run = [this](ToolContext&, const Arguments& arguments) {
                const auto added = add(arguments.has("names") ? arguments.texts("names") : rest_);
                if (added.empty()) {
                  fail(Fault::usage, "no such tool exists, or has room; the names are {}",
                       join(rest_, ", "));
                }
                return Outcome{.summary = "Get " + count_of(added.size(), "more tool"),
                               .text = formatted("You can now call: {}.", join(added, ", "))};
              }};
}

}  // namespace ibid
