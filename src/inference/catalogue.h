#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "inference/hub.h"
#include "inference/model_folder.h"
#include "inference/reranker.h"

namespace ibid {

inline constexpr std::string_view kEnglishModel = "all-MiniLM-L6-v2";
inline constexpr std::string_view kMultilingualModel = "paraphrase-multilingual-MiniLM-L12-v2";
inline constexpr std::string_view kEnglishReranker = "ms-marco-MiniLM-L6-v2";
inline constexpr std::string_view kMultilingualReranker = "mmarco-mMiniLMv2-L12-H384-v1";

// A model whose every byte is pinned.
struct CatalogueEntry {
  std::string_view name;
  HubRepository source;
  Overrides overrides;
  std::optional<PairStyle> reranks;  // Nothing for a model that makes vectors.
};

std::span<const CatalogueEntry> catalogue();

// By its own name or its repository's; null if there is none.
const CatalogueEntry* find_in_catalogue(std::string_view name);

}  // namespace ibid
