#include "llm/chat_format.h"

#include <array>

#include "base/format.h"

namespace ibid {
namespace {

struct Family {
  std::string_view marker;
  std::string_view system;  // What opens a turn of each role.
  std::string_view user;
  std::string_view assistant;
  std::string_view end;  // What closes a turn, and so a reply.
  std::string_view gap;
};

// The first whose marker occurs is taken.
constexpr std::array<Family, 7> kFamilies{{
    {"<|im_sep|>", "<|im_start|>system<|im_sep|>", "<|im_start|>user<|im_sep|>",
     "<|im_start|>assistant<|im_sep|>", "<|im_end|>", ""},
    {"<|im_start|>", "<|im_start|>system\n", "<|im_start|>user\n", "<|im_start|>assistant\n",
     "<|im_end|>", "\n"},
    {"<|start_header_id|>", "<|start_header_id|>system<|end_header_id|>\n\n",
     "<|start_header_id|>user<|end_header_id|>\n\n",
     "<|start_header_id|>assistant<|end_header_id|>\n\n", "<|eot_id|>", ""},
    {"<start_of_turn>", "<start_of_turn>user\n", "<start_of_turn>user\n", "<start_of_turn>model\n",
     "<end_of_turn>", "\n"},
    {"<|start_of_role|>", "<|start_of_role|>system<|end_of_role|>",
     "<|start_of_role|>user<|end_of_role|>", "<|start_of_role|>assistant<|end_of_role|>",
     "<|end_of_text|>", "\n"},
    // These channel models share <|end|> with the next family, but not its turns.
    {"<|channel|>"},
    {"<|end|>", "<|system|>\n", "<|user|>\n", "<|assistant|>\n", "<|end|>", "\n"},
}};

std::string plain_template(const Family& family) {
  return formatted(
      "{{{{ range .Messages }}}}{{{{ if eq .Role \"system\" }}}}{}"
      "{{{{ else if eq .Role \"assistant\" }}}}{}{{{{ else }}}}{}{{{{ end }}}}"
      "{{{{ .Content }}}}{}{}{{{{ end }}}}{}",
      family.system, family.assistant, family.user, family.end, family.gap, family.assistant);
}

// ChatML with tools. The engine learns from it how to find the calls in a reply.
constexpr std::string_view kToolTemplate = R"({{ if or .System .Tools }}<|im_start|>system
{{ .System }}{{ if .Tools }}

You can call these functions:
<tools>
{{ range .Tools }}{{ json . }}
{{ end }}</tools>

Write each call as:
<tool_call>
{"name": <function name>, "arguments": <JSON object>}
</tool_call>{{ end }}<|im_end|>
{{ end }}{{ range .Messages }}{{ if eq .Role "user" }}<|im_start|>user
{{ .Content }}<|im_end|>
{{ else if eq .Role "tool" }}<|im_start|>user
<tool_response>
{{ .Content }}
</tool_response><|im_end|>
{{ else if eq .Role "assistant" }}<|im_start|>assistant
{{ .Content }}{{ if .ToolCalls }}{{ range .ToolCalls }}<tool_call>
{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}
</tool_call>{{ end }}{{ end }}<|im_end|>
{{ end }}{{ end }}<|im_start|>assistant
)";

}  // namespace

std::optional<ChatFormat> recognise_chat_format(std::string_view evidence) {
  for (const Family& family : kFamilies) {
    if (!evidence.contains(family.marker)) continue;
    if (family.end.empty()) break;
    const bool calls_tools = family.marker == "<|im_start|>" && evidence.contains("<tool_call>");
    return ChatFormat{
        calls_tools ? std::string(kToolTemplate) : plain_template(family),
        {std::string(family.end), std::string(family.user, 0, family.user.find('>') + 1)}};
  }
  return std::nullopt;
}

}  // namespace ibid
