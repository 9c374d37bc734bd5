#include "grounding/saved/word_diff.h"

#include <array>
#include <utility>

#include "base/text.h"
#include "document/scanning.h"
#include "vault/diff.h"
#include "vault/splice.h"

namespace ibid {
namespace {

bool joins_into_words(char32_t c) {
  if (c < 0x80) return is_alnum(static_cast<char>(c));
  const bool thai_or_lao = c >= 0xE00 && c < 0xF00;
  return c >= 0xC0 && c < 0x2000 && !thai_or_lao;
}

std::vector<std::string_view> tokens_of(std::string_view text) {
  std::vector<std::string_view> tokens;
  for (; !text.empty(); text.remove_prefix(tokens.back().size())) {
    tokens.push_back(text.substr(0, token_length(text)));
  }
  return tokens;
}

}  // namespace

std::string_view name_of(DiffPiece::Op op) {
  constexpr std::array<std::string_view, 3> kNames = {"same", "removed", "added"};
  return kNames.at(std::to_underlying(op));
}

std::size_t token_length(std::string_view text) {
  Offset end = 0;
  if (is_space(text[0])) {
    while (end < text.size() && is_space(text[end])) ++end;
  } else if (joins_into_words(next_character(text, end))) {
    for (Offset next = end; next < text.size() && joins_into_words(next_character(text, next));) {
      end = next;
    }
  }
  return end;
}

std::vector<DiffPiece> word_diff(std::string_view before, std::string_view after) {
  const std::string old_text = with_line_ends(before, "\n");
  const std::string new_text = with_line_ends(after, "\n");
  const std::vector<std::string_view> old_tokens = tokens_of(old_text);
  const std::vector<std::string_view> new_tokens = tokens_of(new_text);

  // Changed words with only a space between them read better as one change.
  std::vector<Difference> changes;
  for (const Difference& next : differences(old_tokens, new_tokens)) {
    if (!changes.empty() && next.old_start == changes.back().old_end + 1 &&
        old_tokens[changes.back().old_end] == " ") {
      changes.back().old_end = next.old_end;
      changes.back().new_end = next.new_end;
    } else {
      changes.push_back(next);
    }
  }

  std::vector<DiffPiece> pieces;
  const auto add = [&](DiffPiece::Op op, const auto& tokens, std::size_t start, std::size_t end) {
    if (start < end) pieces.push_back({op, {tokens[start].begin(), tokens[end - 1].end()}});
  };
  std::size_t done = 0;
  for (const Difference& change : changes) {
    add(DiffPiece::Op::same, old_tokens, done, change.old_start);
    add(DiffPiece::Op::removed, old_tokens, change.old_start, change.old_end);
    add(DiffPiece::Op::added, new_tokens, change.new_start, change.new_end);
    done = change.old_end;
  }
  add(DiffPiece::Op::same, old_tokens, done, old_tokens.size());
  return pieces;
}

}  // namespace ibid
