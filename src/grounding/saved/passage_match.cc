#include "grounding/saved/passage_match.h"

#include <cstring>
#include <unordered_map>

#include "base/text.h"
#include "document/scanning.h"
#include "grounding/saved/word_diff.h"
#include "vault/diff.h"
#include "vault/splice.h"

namespace ibid {
namespace {

constexpr double kLeastLikeness = 0.5;
constexpr int kMostOccurrences = 2'000;
constexpr std::ptrdiff_t kMostStarts = 60;
constexpr std::size_t kMostFinalists = 8;

std::size_t gap(std::size_t a, std::size_t b) { return a > b ? a - b : b - a; }

// Whether a word or a number, such as 10.5, runs on across this place.
bool runs_across(std::string_view text, std::size_t at) {
  if (at == 0 || at == text.size()) return false;
  const auto inside_number = [&](std::size_t sign) {
    return sign > 0 && sign + 1 < text.size() && (text[sign] == '.' || text[sign] == ',') &&
           is_digit(text[sign - 1]) && is_digit(text[sign + 1]);
  };
  return (is_alnum(text[at - 1]) && is_alnum(text[at])) || inside_number(at) ||
         inside_number(at - 1);
}

// The byte of `text` that is this byte of its LF form.
Offset offset_with_returns(std::string_view text, std::size_t plain_offset) {
  Offset at = 0;
  for (; plain_offset > 0; --plain_offset) at += text.substr(at).starts_with("\r\n") ? 2 : 1;
  return at;
}

template <typename Visit>
void for_each_word(std::string_view text, const Visit& visit) {
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t length = token_length(text.substr(at));
    if (is_alnum(text[at]) || !is_ascii(text[at])) visit(ascii_lower(text.substr(at, length)), at);
    at += length;
  }
}

struct Word {
  Offset start;
  std::uint32_t kind;  // 0 if the passage does not have it.
};

// Counts the words that a stretch shares with the passage.
class Tally {
 public:
  explicit Tally(std::vector<int> wanted) : lacking_(std::move(wanted)) {}
  void add(const Word& word) { shared_ += lacking_[word.kind]-- > 0 ? 1 : 0; }
  void remove(const Word& word) { shared_ -= ++lacking_[word.kind] > 0 ? 1 : 0; }
  std::size_t shared() const { return shared_; }

 private:
  std::vector<int> lacking_;
  std::size_t shared_ = 0;
};

// The first of the `length` words in a row that share the most.
std::size_t best_window(std::span<const Word> words, Tally tally, std::size_t length, Offset near) {
  std::size_t best = 0;
  std::size_t most = 0;
  for (std::size_t last = 0; last < words.size(); ++last) {
    tally.add(words[last]);
    if (last >= length) tally.remove(words[last - length]);
    const std::size_t first = last + 1 - std::min(length, last + 1);
    if (tally.shared() > most ||
        (tally.shared() == most && gap(words[first].start, near) < gap(words[best].start, near))) {
      best = first;
      most = tally.shared();
    }
  }
  return best;
}

struct Stretch {
  Range range;
  double likeness = 0;
};

double likeness_of(std::size_t shared, std::size_t words, std::size_t other_words) {
  return 2.0 * static_cast<double>(shared) / static_cast<double>(words + other_words);
}

double likeness_in_order(std::string_view text, std::string_view other) {
  const auto words_of = [](std::string_view all) {
    std::vector<std::string_view> words;
    for_each_word(all, [&](const std::string& word, std::size_t at) {
      words.push_back(all.substr(at, word.size()));
    });
    return words;
  };
  const auto words = words_of(text);
  const auto other_words = words_of(other);
  std::size_t shared = words.size();
  for (const Difference& one : differences(words, other_words))
    shared -= one.old_end - one.old_start;
  return likeness_of(shared, words.size(), other_words.size());
}

// The sentences and headings that share a byte with the region, in order.
std::vector<Range> units_in(const Document& document, Range region) {
  std::vector<Range> units;
  for (const Passage& passage : overlapping(document.passages, region)) {
    units.append_range(sentences(document, passage));
  }
  for (const Block& block : overlapping(document.blocks, region)) {
    if (block.kind == BlockKind::heading || block.kind == BlockKind::table_header) {
      units.push_back(block.range);
    }
  }
  std::erase_if(units,
                [&](Range unit) { return unit.end <= region.start || unit.start >= region.end; });
  std::ranges::sort(units, {}, &Range::start);
  return units;
}

}  // namespace

std::optional<Range> find_whole(std::string_view text, std::string_view passage,
                                std::uint32_t near) {
  const std::string wanted = with_line_ends(passage, "\n");
  const bool differs = wanted.contains('\n') && text.contains('\r');
  const std::string copy = differs ? with_line_ends(text, "\n") : "";
  const std::string_view plain = differs ? copy : text;
  std::optional<std::size_t> best;
  std::size_t from = 0;
  for (int seen = 0; seen < kMostOccurrences && from <= plain.size(); ++seen) {
    // Unlike find(), memmem is linear whatever the two texts.
    const void* found =
        memmem(plain.begin() + from, plain.size() - from, wanted.data(), wanted.size());
    if (found == nullptr) break;
    const std::size_t at = static_cast<const char*>(found) - plain.begin();
    if (!runs_across(plain, at) && !runs_across(plain, at + wanted.size())) {
      if (!best || gap(at, near) < gap(*best, near)) best = at;
      if (at >= near) break;
    }
    from = at + 1;
  }
  if (!best) return std::nullopt;
  const auto place = [&](std::size_t at) {
    return differs ? offset_with_returns(text, at) : static_cast<Offset>(at);
  };
  return Range{place(*best), place(*best + wanted.size())};
}

std::optional<Range> find_similar(const Document& document, std::string_view passage,
                                  std::uint32_t near) {
  std::unordered_map<std::string, std::uint32_t> kinds;
  std::vector<int> wanted = {0};
  std::size_t length = 0;
  for_each_word(passage, [&](std::string word, std::size_t) {
    const auto [entry, is_new] = kinds.try_emplace(std::move(word), wanted.size());
    if (is_new) wanted.push_back(0);
    ++wanted[entry->second];
    ++length;
  });
  std::vector<Word> words;
  for_each_word(document.text, [&](const std::string& word, std::size_t at) {
    const auto found = kinds.find(word);
    words.push_back({static_cast<Offset>(at), found == kinds.end() ? 0 : found->second});
  });
  if (length == 0 || words.empty()) return std::nullopt;

  // Splitting sentences is slow, so it is done only around the most promising words.
  const std::size_t window = best_window(words, Tally(wanted), length, near);
  const Range region{words[window - std::min(window, length)].start,
                     words[std::min(window + (2 * length), words.size() - 1)].start + 1};
  const std::vector<Range> units = units_in(document, region);
  const std::ptrdiff_t middle =
      std::ranges::lower_bound(units, words[window].start, {}, &Range::start) - units.begin();

  std::vector<Stretch> stretches;
  for (auto first = std::max<std::ptrdiff_t>(0, middle - kMostStarts);
       first < std::min(std::ssize(units), middle + kMostStarts); ++first) {
    Tally tally(wanted);
    const auto begin = std::ranges::lower_bound(words, units[first].start, {}, &Word::start);
    auto word = begin;
    for (const Range last : std::span(units).subspan(first)) {
      for (; word != words.end() && word->start < last.end; ++word) tally.add(*word);
      const double likeness = likeness_of(tally.shared(), length, word - begin);
      if (likeness >= kLeastLikeness)
        stretches.push_back({{units[first].start, last.end}, likeness});
    }
  }
  if (stretches.empty()) return std::nullopt;

  // Shared words alone would reach into a neighbour that happens to have one that was replaced.
  const auto rank = [&](const Stretch& one) {
    return std::pair(-one.likeness, gap(one.range.start, near));
  };
  std::ranges::sort(stretches, {}, rank);
  stretches.resize(std::min(stretches.size(), kMostFinalists));
  for (Stretch& one : stretches)
    one.likeness += likeness_in_order(passage, document.slice(one.range));
  return std::ranges::min(stretches, {}, rank).range;
}

}  // namespace ibid
