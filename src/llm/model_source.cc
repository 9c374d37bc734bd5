#include "llm/model_source.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/text.h"

namespace ibid {
namespace {

constexpr std::uint64_t kSmallAt8Bits = 1'300'000'000;

bool is_name_part(char c) { return is_alnum(c) || c == '_' || c == '-' || c == '.'; }

bool remove_any(std::string_view& text, std::initializer_list<std::string_view> prefixes) {
  for (const std::string_view prefix : prefixes) {
    if (!text.starts_with(prefix)) continue;
    text.remove_prefix(prefix.size());
    return true;
  }
  return false;
}

bool is_gguf(std::string_view path) { return ascii_lower(path).ends_with(".gguf"); }

// A path must never be taken for a name, which would send it to a server.
bool is_path(std::string_view text) {
  if (text.contains("://")) return false;
  std::error_code none;
  if (is_gguf(text) || text.starts_with('/') || text.starts_with('.') ||
      (text.contains('/') && std::filesystem::is_regular_file(text, none))) {
    return true;
  }
  // Of three parts or more, the first would have to be a registry's host.
  return std::ranges::count(text, '/') >= 2 && text.find('/') < text.find_first_of(".:");
}

std::string name_of_file(const Path& file) {
  std::string name = file.stem();
  std::ranges::replace_if(name, [](char c) { return !is_name_part(c); }, '-');
  name.erase(name.begin(), std::ranges::find_if(name, is_alnum));
  return name.empty() ? "model" : name.substr(0, 80);
}

// Whether "model-Q4_K_M.gguf" is of that quantization. "Q4_K" and "F16" do not match within
// "Q4_K_M" and "BF16".
bool has_quantization(const HubFile& file, std::string_view quantization) {
  const std::string stem = ascii_lower(Path(file.path).stem().native());
  const std::string wanted = ascii_lower(quantization);
  for (auto at = stem.find(wanted); at != std::string::npos; at = stem.find(wanted, at + 1)) {
    const char after = stem[at + wanted.size()];
    if ((at == 0 || !is_alnum(stem[at - 1])) && !is_alnum(after) && after != '_') return true;
  }
  return false;
}

HubFile choose_gguf(const std::string& repository, const std::vector<HubFile>& files,
                    std::string_view quantization) {
  const auto find = [&](std::string_view wanted) {
    return std::ranges::find_if(files, [&](auto& file) { return has_quantization(file, wanted); });
  };
  if (!quantization.empty()) {
    if (const auto file = find(quantization); file != files.end()) return *file;
    std::vector<std::string> names;
    names.reserve(files.size());
    for (const HubFile& file : files) names.push_back(file.path);
    fail(Fault::not_found, "{} has no {} file; it has {}", repository, quantization,
         join(names, ", "));
  }
  if (const auto file = find("Q8_0"); file != files.end() && file->expected.size <= kSmallAt8Bits) {
    return *file;
  }
  for (const char* wanted : {"Q4_K_M", "Q4_K_S", "Q4_0", "Q5_K_M", "Q6_K", "Q8_0"}) {
    if (const auto file = find(wanted); file != files.end()) return *file;
  }
  return std::ranges::min(files, {}, [](const HubFile& file) { return file.expected.size; });
}

std::string quantization_for(std::uint64_t bytes_at_16_bits, std::string_view asked) {
  if (asked.empty()) return bytes_at_16_bits / 2 <= kSmallAt8Bits ? "q8_0" : "q4_K_M";
  if (ascii_lower(asked) == "f16") return "";
  for (const char* known : {"q4_K_S", "q4_K_M", "q8_0"}) {
    if (ascii_lower(known) == ascii_lower(asked)) return known;
  }
  fail(Fault::usage, "safetensors can become Q4_K_S, Q4_K_M, Q8_0 or F16, but not {}", asked);
}

}  // namespace

ModelSource ModelSource::parse(std::string_view text) {
  text = trim(text);
  if (is_path(text)) {
    return {.kind = Kind::file, .location = std::string(text), .name = name_of_file(text)};
  }
  std::string_view name = text;
  remove_any(name, {"https://", "http://"});
  while (name.ends_with('/')) name.remove_suffix(1);
  const bool on_hub = remove_any(name, {"huggingface.co/", "hf.co/"});
  const bool in_library = remove_any(name, {"ollama.com/", "registry.ollama.ai/"});
  if (in_library) remove_any(name, {"library/"});

  const std::vector<std::string_view> parts = split(name, '/');
  const auto is_valid = [](std::string_view part) {
    return !part.empty() && (is_alnum(part.front()) || part.front() == '_') &&
           std::ranges::all_of(part, [](char c) { return is_name_part(c) || c == ':'; });
  };
  if (name.empty() || parts.size() > 3 || (on_hub && parts.size() != 2) ||
      !std::ranges::all_of(parts, is_valid)) {
    fail(Fault::usage,
         "\"{}\" is not a model; give a name from Ollama's library (qwen3:1.7b), one from Hugging "
         "Face (OWNER/REPOSITORY) or a .gguf file",
         text);
  }
  if (parts.size() != 2 || in_library) {
    // Three parts begin with another registry, which keeps its scheme.
    return {.kind = Kind::library,
            .location = std::string(parts.size() == 3 ? text : name),
            .name = std::string(name)};
  }
  const std::size_t colon = name.find(':');
  const std::string_view tag = colon == std::string_view::npos ? "" : name.substr(colon + 1);
  std::string installed(name);
  // The engine allows no dot in an owner's name.
  std::replace(installed.begin(), installed.begin() + parts.front().size(), '.', '-');
  return {Kind::hub, std::string(name.substr(0, colon)), std::string(tag == "latest" ? "" : tag),
          installed};
}

HubPlan plan_download(const HubRepository& repository, std::string_view quantization) {
  constexpr std::array kCompanions{
      "config.json",     "generation_config.json",  "tokenizer.json",   "tokenizer_config.json",
      "tokenizer.model", "special_tokens_map.json", "added_tokens.json"};
  std::vector<HubFile> ggufs;
  HubPlan plan{.download = {repository.name, repository.revision}};
  std::uint64_t weight_bytes = 0;
  for (const HubFile& file : repository.files) {
    const std::string& path = file.path;
    // Neither an image projector nor one piece of a split model is of use alone.
    if (is_gguf(path) && !path.contains("mmproj") && !path.contains("-of-0")) ggufs.push_back(file);
    const bool is_weights =
        path.starts_with("model") && path.ends_with(".safetensors") && !path.contains('/');
    if (is_weights) weight_bytes += file.expected.size;
    if (is_weights || std::ranges::contains(kCompanions, path)) plan.download.files.push_back(file);
  }
  if (!ggufs.empty()) {
    plan.download.files = {choose_gguf(repository.name, ggufs, quantization)};
  } else if (weight_bytes > 0) {
    plan.quantize_to = quantization_for(weight_bytes, quantization);
  } else {
    fail(Fault::not_found,
         "{} holds neither safetensors nor a model in a single GGUF file; look for a GGUF version",
         repository.name);
  }
  return plan;
}

}  // namespace ibid
