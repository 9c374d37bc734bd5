#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace ibid {

// How one provider's API differs from plain Chat Completions.
struct Dialect {
  enum class Wire { completions, responses, anthropic, gemini };
  // How earlier reasoning goes back.
  enum class Replay {
    field,        // Under the name that it came by, while there are tools.
    every_turn,   // As reasoning_content of each assistant message, if only an empty one.
    chunks,       // As a part of the content.
    signed_only,  // Only as reasoning_details.
  };
  // How a level of reasoning is asked for.
  enum class Effort {
    field,      // reasoning_effort
    object,     // reasoning.effort
    switched,   // thinking.type, and reasoning_effort unless that is off
    templated,  // chat_template_kwargs.enable_thinking
  };
  enum class Caching {
    automatic,
    by_key,            // prompt_cache_key
    marked_for_claude  // cache_control, for Anthropic's models
  };

  std::string_view id;
  Wire wire = Wire::completions;
  Replay replay = Replay::field;
  Effort effort = Effort::field;
  std::string_view efforts;  // Of its reasoning models, if its list does not say.
  Caching caching = Caching::automatic;
  std::string_view limit_field = "max_tokens";
  bool takes_stream_options = true;
  bool takes_schema = true;          // Else it can only be held to JSON of any shape.
  bool hosted = false;               // Then the context has room for reasoning, whatever its size.
  bool all_reason_and_call = false;  // True of every model, which its list does not say.

  // Paths below the base address; after "^", below the server's root.
  std::string_view list_path = "/models";
  std::string_view card_path;      // With a model's name after it, describes that model.
  std::string_view key_path;       // Checks the key, where the list needs none.
  std::string_view settings_path;  // Says how the one model was loaded.
};

inline constexpr std::array kDialects{
    Dialect{.id = "openai", .wire = Dialect::Wire::responses, .hosted = true},
    Dialect{.id = "anthropic",
            .wire = Dialect::Wire::anthropic,
            .hosted = true,
            .card_path = "/models/"},
    Dialect{.id = "gemini", .wire = Dialect::Wire::gemini, .hosted = true, .card_path = "/models/"},
    Dialect{.id = "deepseek",
            .replay = Dialect::Replay::every_turn,
            .effort = Dialect::Effort::switched,
            .efforts = "none low high max",
            .takes_schema = false,
            .hosted = true,
            .all_reason_and_call = true},
    Dialect{.id = "mistral",
            .replay = Dialect::Replay::chunks,
            .efforts = "none high",
            .caching = Dialect::Caching::by_key,
            .takes_stream_options = false,
            .hosted = true,
            .card_path = "/models/"},
    Dialect{.id = "xai",
            .replay = Dialect::Replay::signed_only,
            .limit_field = "max_completion_tokens",
            .hosted = true,
            .list_path = "/language-models",
            .card_path = "/language-models/"},
    Dialect{.id = "openrouter",
            .effort = Dialect::Effort::object,
            .efforts = "low medium high",
            .caching = Dialect::Caching::marked_for_claude,
            .hosted = true,
            .card_path = "/model/",
            .key_path = "/key"},
    Dialect{.id = "lmstudio", .list_path = "^/api/v0/models"},
    Dialect{.id = "llama-server",
            .effort = Dialect::Effort::templated,
            .efforts = "none on",
            .settings_path = "^/props"},
    Dialect{.id = "vllm"},
};

inline const Dialect& dialect_of(std::string_view provider) {
  static constexpr Dialect kPlain;
  const auto* const found = std::ranges::find(kDialects, provider, &Dialect::id);
  return found == kDialects.end() ? kPlain : *found;
}

}  // namespace ibid
