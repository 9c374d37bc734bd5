#include "llm/providers/model_cards.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "llm/wire.h"

namespace ibid {
namespace {

constexpr std::array kEffortOrder{"none", "minimal", "low", "medium", "high", "xhigh", "max"};

std::vector<std::string> levels(std::string_view words) {
  if (words.empty()) return {};
  return std::ranges::to<std::vector<std::string>>(split(words, ' '));
}

bool mentions(std::string_view name, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](auto word) { return name.contains(word); });
}

bool has_controls(std::string_view text) {
  return std::ranges::any_of(text, [](char c) { return is_ascii(c) && c < ' '; });
}

bool lists(const Json& list, std::string_view word) {
  return std::ranges::contains(list, Json(word));
}

std::optional<bool> flag_in(const Json& object, std::string_view name) {
  const Json& value = member(object, name);
  return value.is_boolean() ? std::optional(value.get<bool>()) : std::nullopt;
}

int first_count(const Json& object, std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    if (const auto count = number_in(object, name); count > 0) {
      return static_cast<int>(std::min<std::int64_t>(count, 1'000'000'000));
    }
  }
  return 0;
}

// OpenAI's list has only names. A level that a model turns out to refuse gives an error.
void add_openai_family(ModelFacts& facts) {
  std::string_view name = facts.name;
  if (name.starts_with("ft:")) name.remove_prefix(3);
  facts.tools = true;
  if (name.starts_with("gpt-3") || name.starts_with("gpt-4") || name.contains("chat")) {
    facts.reasons = false;
    return;
  }
  facts.reasons = true;
  if (name.contains("-pro")) return;
  facts.efforts = levels("low medium high");
  if (!name.starts_with("gpt-5") || name.contains("codex")) return;
  facts.efforts.insert(facts.efforts.begin(), name.starts_with("gpt-5.") ? "none" : "minimal");
  if (name.starts_with("gpt-5.") && !name.starts_with("gpt-5.1"))
    facts.efforts.emplace_back("xhigh");
}

void add_gemini_card(const Json& card, ModelFacts& facts) {
  facts.context_tokens = first_count(card, {"inputTokenLimit"});
  facts.max_output_tokens = first_count(card, {"outputTokenLimit"});
  facts.label = text_in(card, "displayName");
  facts.reasons = flag_in(card, "thinking").value_or(false);
  if (facts.reasons == false || !facts.name.starts_with("gemini")) return;
  const bool flash = facts.name.contains("flash");
  if (facts.name.starts_with("gemini-2")) {
    facts.efforts = levels(flash ? "none low medium high" : "low medium high");
  } else {
    facts.efforts = levels(flash ? "minimal low medium high" : "low high");
  }
}

void add_anthropic_card(const Json& card, ModelFacts& facts) {
  facts.context_tokens = first_count(card, {"max_input_tokens"});
  facts.max_output_tokens = first_count(card, {"max_tokens"});
  facts.label = text_in(card, "display_name");
  const Json& can = member(card, "capabilities");
  const auto has = [](const Json& group, const char* name) {
    return flag_in(member(group, name), "supported");
  };
  facts.images = has(can, "image_input");
  facts.reasons = has(can, "thinking");
  if (facts.reasons != true) return;
  const Json& types = member(member(can, "thinking"), "types");
  if (has(types, "disabled") != false) facts.efforts = {"none"};
  if (has(types, "adaptive") != true) return void(facts.efforts.emplace_back("on"));
  for (const char* level : kEffortOrder) {
    if (has(member(can, "effort"), level) == true) facts.efforts.emplace_back(level);
  }
}

// A price that varies is listed as -1.
std::optional<double> price_in(const Json& object, std::string_view name, double scale) {
  const Json& given = member(object, name);
  const Json value =
      given.is_string() ? Json::parse(given.get<std::string>(), nullptr, false) : given;
  if (!value.is_number() || value < 0) return std::nullopt;
  return value.get<double>() * scale;
}

std::optional<Prices> prices_in(const Json& object, std::array<const char*, 4> names,
                                double scale) {
  const auto input = price_in(object, names[0], scale);
  const auto output = price_in(object, names[1], scale);
  if (!input || !output) return std::nullopt;
  return Prices{*input, *output, price_in(object, names[2], scale),
                price_in(object, names[3], scale)};
}

void add_openrouter_card(const Json& card, ModelFacts& facts) {
  facts.label = text_in(card, "name");
  facts.max_output_tokens = first_count(member(card, "top_provider"), {"max_completion_tokens"});
  facts.prices = prices_in(member(card, "pricing"),
                           {"prompt", "completion", "input_cache_read", "input_cache_write"}, 1e6);
  if (const Json& takes = member(card, "supported_parameters"); takes.is_array()) {
    facts.tools = lists(takes, "tools");
    facts.reasons = lists(takes, "reasoning");
  }
  const Json& reasoning = member(card, "reasoning");
  for (const std::string_view level : kEffortOrder) {
    if (level == "none" && member(reasoning, "mandatory") == true) continue;
    if (lists(member(reasoning, "supported_efforts"), level)) facts.efforts.emplace_back(level);
  }
}

// No two servers mean different things by these fields, so any may use any. False if it cannot
// chat.
bool add_compatible_card(const Dialect& dialect, const Json& card, ModelFacts& facts) {
  facts.context_tokens =
      first_count(card, {"loaded_context_length", "max_model_len", "context_length",
                         "max_context_length", "context_window"});
  const Json& can = member(card, "capabilities");
  if (can.is_object()) {
    facts.tools = flag_in(can, "function_calling");
    facts.images = flag_in(can, "vision");
    facts.reasons = flag_in(can, "reasoning");
  }
  if (lists(can, "tool_use")) facts.tools = true;
  const std::string type = text_in(card, "type");
  if (type == "llm" || type == "vlm") facts.images = type == "vlm";
  const Json& modes = card.contains("architecture") ? member(card, "architecture") : card;
  if (const Json& inputs = member(modes, "input_modalities"); inputs.is_array()) {
    facts.images = lists(inputs, "image");
  }
  // xAI's are in cents for a hundred million tokens.
  facts.prices = prices_in(card,
                           {"prompt_text_token_price", "completion_text_token_price",
                            "cached_prompt_text_token_price", ""},
                           1e-4);
  if (card.contains("supported_parameters")) add_openrouter_card(card, facts);
  if (facts.reasons == true && facts.efforts.empty()) facts.efforts = levels(dialect.efforts);
  const Json& outputs = member(modes, "output_modalities");
  return type != "embeddings" && flag_in(can, "completion_chat") != false &&
         (outputs.empty() || lists(outputs, "text"));
}

}  // namespace

ModelFacts facts_by_name(const Dialect& dialect, const std::string& name) {
  ModelFacts facts{.name = name};
  if (dialect.wire == Dialect::Wire::responses) add_openai_family(facts);
  if (dialect.wire == Dialect::Wire::anthropic) facts.tools = true;
  if (dialect.wire == Dialect::Wire::gemini && name.starts_with("gemini")) {
    facts.tools = facts.images = true;
  }
  if (dialect.all_reason_and_call) {
    facts.tools = facts.reasons = true;
    facts.efforts = levels(dialect.efforts);
  }
  return facts;
}

std::optional<ModelFacts> read_card(const Dialect& dialect, const Json& card) {
  using enum Dialect::Wire;
  std::string name = text_in(card, dialect.wire == gemini ? "name" : "id");
  if (dialect.wire == gemini && name.starts_with("models/")) name.erase(0, 7);
  // Such a name could not be chosen, or read back from a stored list.
  if (name.empty() || trim(name) != name || has_controls(name)) return std::nullopt;
  ModelFacts facts = facts_by_name(dialect, name);
  bool writes = true;
  if (dialect.wire == responses) {
    writes = !mentions(name, {"embedding", "whisper", "tts", "dall-e", "image", "audio", "realtime",
                              "transcribe", "moderation", "davinci", "babbage", "instruct", "sora",
                              "search-", "deep-research", "computer-use"});
  } else if (dialect.wire == anthropic) {
    add_anthropic_card(card, facts);
    writes = text_in(card, "lifecycle") != "retired";
  } else if (dialect.wire == gemini) {
    add_gemini_card(card, facts);
    const Json& methods = member(card, "supportedGenerationMethods");
    writes = (methods.is_null() || lists(methods, "generateContent")) &&
             !mentions(name, {"-tts", "-image"});
  } else {
    writes = add_compatible_card(dialect, card, facts);
  }
  if (has_controls(facts.label)) facts.label.clear();
  return writes ? std::optional(std::move(facts)) : std::nullopt;
}

void add_settings(const Dialect& dialect, const Json& settings, ModelFacts& facts) {
  if (!settings.is_object()) return;
  facts.context_tokens = first_count(member(settings, "default_generation_settings"), {"n_ctx"});
  facts.images = flag_in(member(settings, "modalities"), "vision");
  facts.tools = flag_in(member(settings, "chat_template_caps"), "supports_tool_calls");
  if (text_in(settings, "chat_template").contains("enable_thinking")) {
    facts.reasons = true;
    facts.efforts = levels(dialect.efforts);
  }
}

}  // namespace ibid
