#include "inference/vocabulary.h"

#include <sodium.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <vector>

#include "base/error.h"

namespace ibid {
namespace {

// Json looks a key up by scanning, which a vocabulary is too large for.
using BigJson = nlohmann::json;
using Piece = std::pair<std::string_view, std::int32_t>;

constexpr double kUnknownPenalty = 10;

struct Parts {
  Vocabulary::Header header{};
  std::vector<Piece> pieces;
  std::vector<double> scores;
  std::string character_map;
};

[[noreturn]] void unsupported(std::string_view what) {
  fail(Fault::usage,
       "its tokenizer has {}; BERT's WordPiece and XLM-RoBERTa's Unigram are supported", what);
}

// The step of that type, which may be one of a sequence.
const BigJson& step(const BigJson& tokenizer, const char* name, const char* sequence,
                    const char* type) {
  const BigJson& stage = tokenizer.at(name);
  if (stage.is_object() && stage.at("type") == type) return stage;
  if (stage.contains(sequence)) {
    for (const BigJson& one : stage.at(sequence)) {
      if (one.at("type") == type) return one;
    }
  }
  unsupported(formatted("no {} step", type));
}

std::string from_base64(const std::string& text) {
  std::string bytes(text.size(), '\0');
  std::size_t size = 0;
  if (sodium_base642bin(reinterpret_cast<unsigned char*>(bytes.data()), bytes.size(), text.data(),
                        text.size(), nullptr, &size, nullptr,
                        sodium_base64_VARIANT_ORIGINAL) != 0) {
    fail(Fault::damaged, "its tokenizer's character map is not Base64");
  }
  bytes.resize(size);
  return bytes;
}

Parts word_piece_parts(const BigJson& tokenizer) {
  const BigJson& model = tokenizer.at("model");
  const BigJson& rules = step(tokenizer, "normalizer", "normalizers", "BertNormalizer");
  step(tokenizer, "pre_tokenizer", "pretokenizers", "BertPreTokenizer");
  if (model.at("continuing_subword_prefix") != "##") unsupported("a prefix other than ##");
  const auto is_on = [&](const char* rule) { return rules.at(rule) == true; };
  Parts parts{.header = {
                  .kind = Vocabulary::Kind::word_piece,
                  .unknown_id = model.at("vocab").at(model.at("unk_token").get<std::string>()),
                  .clean = is_on("clean_text"),
                  .space_ideographs = is_on("handle_chinese_chars"),
                  .strip_accents =
                      is_on(rules.at("strip_accents").is_null() ? "lowercase" : "strip_accents"),
                  .lower_case = is_on("lowercase"),
                  .longest_word = model.at("max_input_chars_per_word"),
              }};
  for (const auto& [piece, id] : model.at("vocab").get_ref<const BigJson::object_t&>()) {
    parts.pieces.emplace_back(piece, id.get<std::int32_t>());
  }
  return parts;
}

Parts unigram_parts(const BigJson& tokenizer) {
  const BigJson& model = tokenizer.at("model");
  const BigJson& rules = step(tokenizer, "normalizer", "normalizers", "Precompiled");
  step(tokenizer, "pre_tokenizer", "pretokenizers", "Metaspace");
  if (model.value("byte_fallback", false)) unsupported("byte fallback");
  Parts parts{.header = {.kind = Vocabulary::Kind::unigram, .unknown_id = model.at("unk_id")},
              .character_map = from_base64(rules.at("precompiled_charsmap"))};
  double lowest = 0;
  for (const BigJson& entry : model.at("vocab")) {
    parts.pieces.emplace_back(entry.at(0).get_ref<const std::string&>(), parts.scores.size());
    lowest = std::min(lowest, parts.scores.emplace_back(entry.at(1).get<double>()));
  }
  parts.header.unknown_score = lowest - kUnknownPenalty;
  return parts;
}

void read_markers(const BigJson& tokenizer, Vocabulary::Header& header) {
  const BigJson& frame = tokenizer.at("post_processor");
  if (frame.contains("cls")) {
    header.first_id = frame.at("cls").at(1);
    header.last_id = frame.at("sep").at(1);
    return;
  }
  if (!frame.contains("single") || frame.at("single").size() != 3) {
    unsupported("no marker at each end of a text");
  }
  const auto id_at = [&](int place) -> std::int32_t {
    const std::string name = frame.at("single").at(place).at("SpecialToken").at("id");
    return frame.at("special_tokens").at(name).at("ids").at(0);
  };
  header.first_id = id_at(0);
  header.last_id = id_at(2);
}

// "<s>" in a note is text, not a marker.
void drop_markers(const BigJson& tokenizer, std::vector<Piece>& pieces) {
  std::set<std::int32_t> markers;
  for (const BigJson& token : tokenizer.at("added_tokens")) {
    if (token.at("special") != true) unsupported("words added to its vocabulary");
    markers.insert(token.at("id").get<std::int32_t>());
  }
  std::erase_if(pieces, [&](const Piece& piece) { return markers.contains(piece.second); });
}

struct Trie {
  std::vector<Vocabulary::Node> nodes;
  std::string labels{'\0'};
};

Trie trie_of(std::vector<Piece>& pieces) {
  std::ranges::sort(pieces);
  Trie trie;
  // For each node of a level, the pieces that start with its bytes.
  std::vector<std::span<const Piece>> level = {pieces};
  for (std::size_t depth = 0; !level.empty(); ++depth) {
    std::vector<std::span<const Piece>> next;
    for (std::span<const Piece> rest : level) {
      auto& node = trie.nodes.emplace_back(trie.labels.size(), -1);
      for (; !rest.empty() && rest[0].first.size() == depth; rest = rest.subspan(1)) {
        node.id = rest[0].second;
      }
      while (!rest.empty()) {
        const char label = rest[0].first[depth];
        const auto end =
            std::ranges::find_if(rest, [&](const Piece& p) { return p.first[depth] != label; });
        trie.labels += label;
        next.emplace_back(rest.begin(), end);
        rest = {end, rest.end()};
      }
    }
    level = std::move(next);
  }
  trie.nodes.emplace_back(trie.labels.size(), -1);
  return trie;
}

template <typename T>
void append(std::string& bytes, const T* items, std::size_t count) {
  bytes.append(reinterpret_cast<const char*>(items), count * sizeof(T));
}

template <typename T>
std::span<const T> take(std::string_view& bytes, std::size_t count) {
  if (count > bytes.size() / sizeof(T)) fail(Fault::damaged, "its vocabulary is cut short");
  const std::span items(reinterpret_cast<const T*>(bytes.data()), count);
  bytes.remove_prefix(items.size_bytes());
  return items;
}

}  // namespace

std::string Vocabulary::compile(std::string_view tokenizer_json) try {
  const BigJson tokenizer = BigJson::parse(tokenizer_json);
  const BigJson& model = tokenizer.at("model");
  // Older files do not name their type.
  Parts parts = model.contains("unk_id") ? unigram_parts(tokenizer) : word_piece_parts(tokenizer);
  read_markers(tokenizer, parts.header);
  drop_markers(tokenizer, parts.pieces);
  const Trie trie = trie_of(parts.pieces);
  parts.header.scores = parts.scores.size();
  parts.header.nodes = trie.labels.size();
  parts.header.character_map_bytes = parts.character_map.size();
  std::string bytes;
  append(bytes, &parts.header, 1);
  append(bytes, parts.scores.data(), parts.scores.size());
  append(bytes, trie.nodes.data(), trie.nodes.size());
  return bytes + parts.character_map + trie.labels;
} catch (const BigJson::exception& error) {
  fail(Fault::damaged, "its tokenizer.json cannot be read: {}", error.what());
}

Vocabulary::Vocabulary(std::string_view compiled)
    : header_(take<Header>(compiled, 1).data()),
      scores_(take<double>(compiled, header_->scores)),
      nodes_(take<Node>(compiled, header_->nodes + 1)),
      character_map_(take<char>(compiled, header_->character_map_bytes)),
      labels_(take<char>(compiled, header_->nodes)) {
  if (labels_.empty()) fail(Fault::damaged, "its vocabulary is empty");
}

}  // namespace ibid
