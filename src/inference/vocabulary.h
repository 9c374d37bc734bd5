#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace ibid {

// A tokenizer's data, laid out to be used straight from a mapped file: opening 250,000 pieces
// costs nothing. The bytes must outlive it.
class Vocabulary {
 public:
  enum class Kind : std::uint32_t { word_piece, unigram };

  // The start of the file. The arrays follow in the order of their counts, then the nodes' labels.
  struct Header {
    Kind kind;
    std::int32_t first_id, last_id, unknown_id;
    std::uint8_t clean, space_ideographs, strip_accents, lower_case;  // WordPiece
    std::uint32_t longest_word;                                       // WordPiece, in characters
    double unknown_score;                                             // Unigram
    std::uint64_t scores, nodes, character_map_bytes;
  };

  // The pieces form a trie of bytes, stored level by level: a node's children end where the next
  // node's begin.
  struct Node {
    std::uint32_t first_child;
    std::int32_t id;  // -1 where no piece ends.
  };

  // From a Hugging Face tokenizer.json. Throws Fault::usage for a kind that is not supported.
  static std::string compile(std::string_view tokenizer_json);

  // Throws Fault::damaged if the bytes are not all there.
  explicit Vocabulary(std::string_view compiled);

  const Header& header() const { return *header_; }
  double score(std::int32_t id) const { return scores_[id]; }
  // SentencePiece's normalisation rules.
  std::string_view character_map() const { return character_map_; }

  // Calls found(length, id), shortest first, for each piece that is `prefix` and a start of `text`.
  template <typename Found>
  void each_piece(std::string_view prefix, std::string_view text, const Found& found) const {
    std::uint32_t node = 0;
    for (const char byte : prefix) {
      if (!descend(node, byte)) return;
    }
    for (std::size_t i = 0; i < text.size() && descend(node, text[i]); ++i) {
      if (nodes_[node].id >= 0) found(i + 1, nodes_[node].id);
    }
  }

 private:
  bool descend(std::uint32_t& node, char byte) const {
    const std::uint32_t first = nodes_[node].first_child;
    const auto place = labels_.substr(first, nodes_[node + 1].first_child - first).find(byte);
    node = first + place;
    return place != std::string_view::npos;
  }

  const Header* header_;
  std::span<const double> scores_;
  std::span<const Node> nodes_;  // And one more, to end the last one's children.
  std::string_view character_map_;
  std::string_view labels_;
};

}  // namespace ibid
