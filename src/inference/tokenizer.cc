#include "inference/tokenizer.h"

#include <unicode/utf8.h>

#include <algorithm>
#include <limits>

#include "base/text.h"
#include "inference/normalizer.h"

namespace ibid {
namespace {

// Far more than the ids that are kept can spell, so that a huge text costs no more than a long one.
constexpr std::size_t kMaxBytesPerId = 256;

// The longest piece, again and again. A word that cannot be spelled is unknown as a whole.
void add_word_pieces(std::string_view word, const Vocabulary& vocabulary, TokenIds& ids) {
  const std::size_t before = ids.size();
  const auto characters = std::ranges::count_if(word, [](char c) { return !U8_IS_TRAIL(c); });
  bool known = characters <= vocabulary.header().longest_word;
  while (known && !word.empty()) {
    std::size_t longest = 0;
    std::int32_t longest_id = 0;
    vocabulary.each_piece(ids.size() == before ? "" : "##", word,
                          [&](std::size_t length, std::int32_t id) {
                            longest = length;
                            longest_id = id;
                          });
    known = longest > 0;
    ids.push_back(longest_id);
    word.remove_prefix(longest);
  }
  if (known) return;
  ids.resize(before);
  ids.push_back(vocabulary.header().unknown_id);
}

// The likeliest way to spell the word. A run of unknown characters is one id.
void add_unigrams(std::string_view bare_word, const Vocabulary& vocabulary, TokenIds& ids) {
  struct Step {
    double score = -std::numeric_limits<double>::infinity();
    std::size_t from = 0;
    std::int32_t id = 0;
  };
  const Vocabulary::Header& header = vocabulary.header();
  const std::string word = std::string("▁").append(bare_word);
  std::vector<Step> best(word.size() + 1);
  best[0].score = 0;
  for (std::size_t start = 0, width = 0; start < word.size(); start += width) {
    width = 1 + U8_COUNT_TRAIL_BYTES(word[start]);
    const auto offer = [&](std::size_t length, std::int32_t id, double score) {
      score += best[start].score;
      if (score > best[start + length].score) best[start + length] = {score, start, id};
    };
    vocabulary.each_piece(
        "", std::string_view(word).substr(start),
        [&](std::size_t length, std::int32_t id) { offer(length, id, vocabulary.score(id)); });
    // Scores below every piece, so it wins only where there is none.
    offer(width, header.unknown_id, header.unknown_score);
  }
  const std::size_t before = ids.size();
  for (std::size_t end = word.size(); end > 0; end = best[end].from) {
    const std::int32_t id = best[end].id;
    if (id != header.unknown_id || ids.size() == before || ids.back() != id) ids.push_back(id);
  }
  std::ranges::reverse(std::span(ids).subspan(before));
}

}  // namespace

TokenIds Tokenizer::encode(std::string_view text, std::size_t limit) const {
  const Vocabulary::Header& header = vocabulary_.header();
  const auto add = header.kind == Vocabulary::Kind::word_piece ? add_word_pieces : add_unigrams;
  const std::size_t room = std::max<std::size_t>(limit, 2) - 1;
  const std::string words = normalize(clip(text, room * kMaxBytesPerId), vocabulary_);
  TokenIds ids = {header.first_id};
  for (const std::string_view word : split(words, ' ')) {
    if (ids.size() >= room) break;
    if (!word.empty()) add(word, vocabulary_, ids);
  }
  ids.resize(std::min(ids.size(), room));
  ids.push_back(header.last_id);
  return ids;
}

}  // namespace ibid
