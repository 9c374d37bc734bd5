#pragma once

#include <optional>
#include <string_view>

#include "document/document.h"

// Files that are kept out of a vault's index although no ignore file names them.
namespace ibid {

// What the assistant remembers. The user edits it as any note, but no search or tool finds it.
inline constexpr std::string_view kMemoryPath = "Assistant memory.md";
// In any letter case, and in any folder, which may be a vault of its own.
bool is_memory_note(std::string_view path);

// Why a file of this name is left out: it holds secrets, or is a sync tool's spare copy.
std::optional<std::string_view> excluded_by_name(std::string_view name, Format format);

// Why a file that was read is left out.
std::optional<std::string_view> excluded_by_content(const Document& document);

}  // namespace ibid
