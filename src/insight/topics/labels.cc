#include "insight/topics/labels.h"

#include <tsl/robin_map.h>
#include <tsl/robin_set.h>
#include <unicode/brkiter.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/clock.h"
#include "base/error.h"
#include "base/text.h"
#include "index/fact_terms.h"
#include "index/stem.h"
#include "index/words.h"
#include "insight/topics/note_words.h"

namespace ibid {
namespace {

constexpr std::size_t kCandidates = 40;
constexpr std::size_t kKeywords = 8;
constexpr std::size_t kKeywordsInLabel = 3;
constexpr std::size_t kNotesSampled = 16;
constexpr std::size_t kBytesSampled = 1'500;
constexpr std::ptrdiff_t kStaysAmongBest = 10;
// Who takes part says less than what in.
constexpr float kWorthOfName = 0.55F;
constexpr std::uint32_t kNoTopic = UINT32_MAX;

// Beyond the function words that search ignores.
bool names_no_subject(std::string_view word) {
  static const auto list = split(
      "after again all because before between both each every first here just like may more most "
      "must new next no not now off once one only other out over own same see since still such "
      "three through too two under until up use used using very while without yes yet "
      "com http https org www md png jpg true false untitled "
      "aber als auch aus bei bis die durch einem einen einer er es hat ich im nach noch nur oder "
      "sich sind uber um vom war werden wir wird zum zur "
      "au aux ce cette dont elle en et je la mais ne nous ou par pas plus se ses son sont un "
      "al de es esta este ha lo mas pero su sus ao da das foi nos os se seu sua "
      "dei gli nel non per piu aan dat ik op te van voor "
      "без был была было быть все для до его если еще за из или их как на не но он она они от по "
      "при так также то уже что это",
      ' ');
  static const tsl::robin_set<std::string_view> words(list.begin(), list.end());
  return words.contains(word) || is_english_function_word(word) || is_other_function_word(word);
}

struct Candidate {
  float score;
  std::string stem;
};

// For each topic, the stems that many of its notes have and few others.
std::vector<std::vector<Candidate>> candidates_of(std::span<Topic* const> topics,
                                                  const std::vector<std::uint32_t>& topic_of,
                                                  const Snapshot& snapshot,
                                                  const std::vector<bool>& counted,
                                                  const Monitor& monitor) {
  struct Share {
    float notes = 0;
    float weight = 0;
  };
  const auto all = static_cast<float>(std::ranges::count(counted, true));
  std::vector<std::vector<Candidate>> best(topics.size());
  std::vector<Share> shares(topics.size());
  each_stem(snapshot, counted, monitor, [&](std::string_view stem, std::span<const WordUse> uses) {
    for (const WordUse& use : uses) {
      if (topic_of[use.note] == kNoTopic) continue;
      shares[topic_of[use.note]].notes += 1;
      shares[topic_of[use.note]].weight += use.weight;
    }
    for (const WordUse& use : uses) {
      const std::uint32_t topic = topic_of[use.note];
      if (topic == kNoTopic) continue;
      const Share share = std::exchange(shares[topic], {});
      if (share.notes < 2) continue;
      const auto size = static_cast<float>(topics[topic]->notes.size());
      const float elsewhere = (static_cast<float>(uses.size()) - share.notes) / (all - size + 1);
      constexpr float kRare = 0.03F;
      const float score =
          share.weight / size * std::log(((share.notes / size) + kRare) / (elsewhere + kRare));
      auto& kept = best[topic];
      if (score <= (kept.size() < kCandidates ? 0 : kept.back().score)) continue;
      kept.insert(std::ranges::upper_bound(kept, score, std::greater(), &Candidate::score),
                  {score, std::string(stem)});
      if (kept.size() > kCandidates) kept.pop_back();
    }
  });
  return best;
}

std::string utf8(const icu::UnicodeString& text) {
  std::string bytes;
  return text.toUTF8String(bytes);
}

// The index folds words and cuts Chinese and Japanese into pairs. This finds, in a sample of text,
// the words and two-word names that they came from.
class Spellings {
 public:
  explicit Spellings(const std::vector<Candidate>& candidates) {
    for (const Candidate& candidate : candidates) stems_[candidate.stem];
  }

  // With a weight of 0, a spelling serves only if there is no other.
  void read(std::string_view sample, int weight = 1) {
    UErrorCode status = U_ZERO_ERROR;
    thread_local const std::unique_ptr<icu::BreakIterator> breaks(
        icu::BreakIterator::createWordInstance(icu::Locale::getRoot(), status));
    if (!breaks) fail(Fault::io, "Unicode data is missing: {}", u_errorName(status));
    std::string bytes(sample);
    std::ranges::replace_if(bytes, [](char c) { return c == '.' || c == '_' || c == ':'; }, '|');
    const auto text = icu::UnicodeString::fromUTF8(bytes);
    breaks->setText(text);
    Uses* before = nullptr;
    std::string phrase;
    for (int start = 0, end = 0; (end = breaks->next()) != icu::BreakIterator::DONE; start = end) {
      const std::string word = utf8(text.tempSubStringBetween(start, end));
      if ((word == " " || word == "-") && !phrase.ends_with(' ') && !phrase.ends_with('-')) {
        phrase += word;
        continue;
      }
      // Words in hiragana are Japanese grammar.
      const bool is_word = u_isalpha(text.char32At(start)) != 0 &&
                           ublock_getCode(text.char32At(start)) != UBLOCK_HIRAGANA;
      Uses* uses = is_word ? add(word, weight) : nullptr;
      if (uses != nullptr && before != nullptr && uses != before) {
        before->phrases[uses][phrase + word] += weight;
      }
      before = uses;
      phrase = word;
    }
  }

  // Empty if the sample has it only inside other words.
  std::string of(const std::string& stem) const {
    const Uses& own = stems_.at(stem);
    std::string best = commonest(own.forms);
    int most = 2;
    for (const auto& [ignored, first] : stems_) {
      for (const auto& [second, phrases] : first.phrases) {
        if (&first != &own && second != &own) continue;
        int count = 0;
        for (const auto& [phrase, times] : phrases) count += times;
        // "Priya" is often alone, but "Raman" never.
        const int others = &first == &own ? second->count : first.count;
        const bool belong =
            count * 2 >= own.count || (count * 5 >= others * 4 && count * 8 >= own.count);
        if (count <= most || !belong) continue;
        most = count;
        best = commonest(phrases);
      }
    }
    return best;
  }

 private:
  using Forms = std::map<std::string, int>;
  struct Uses {
    int count = 0;
    Forms forms;
    std::map<const Uses*, Forms> phrases;  // By the word that follows.
  };

  // A capital at the start is often only that of a sentence or a title. Others, as in "CSS", are
  // meant.
  static std::string commonest(const Forms& forms) {
    const auto found = std::ranges::max_element(forms, {}, [](const auto& form) {
      const std::string_view text = form.first;
      const bool meant = std::ranges::any_of(text.substr(1), is_upper) &&
                         (text.size() <= 5 || std::ranges::any_of(text, is_lower));
      return form.second * (meant && !text.contains(' ') ? 4 : is_upper(text.front()) ? 1 : 2);
    });
    return found == forms.end() ? "" : found->first;
  }

  Uses* add(const std::string& word, int weight) {
    words_.clear();
    words_.append(word);
    Uses* uses = nullptr;
    for (const Word& one : words_) {
      const bool counts =
          one.kind == Word::Kind::pair || (one.kind == Word::Kind::whole && words_.length() == 1);
      if (!counts || names_no_subject(words_.text(one))) continue;
      const auto found = stems_.find(stem(words_.text(one)));
      if (found == stems_.end()) continue;
      uses = &found->second;
      uses->count += weight;
      uses->forms[word] += weight;
    }
    return uses;
  }

  std::map<std::string, Uses> stems_;
  Words words_;
};

std::vector<std::string> stems_in(std::string_view text) {
  std::vector<std::string> stems;
  const Words words(text);
  for (const Word& word : words) {
    if (word.kind != Word::Kind::character) stems.push_back(stem(words.text(word)));
  }
  return stems;
}

// Without the calls of a template language, such as {{date}}.
std::string without_macros(std::string_view text) {
  std::string prose;
  for (std::size_t open = 0; (open = std::min(text.find("{{"), text.find("<%"))) != text.npos;) {
    prose.append(text.substr(0, open)) += '\n';
    const std::size_t close = text.find(text[open] == '{' ? "}}" : "%>", open);
    text.remove_prefix(close == text.npos ? text.size() : close);
  }
  return prose.append(text);
}

void read_sample(Spellings& spellings, const Note& note) {
  spellings.read(note.document.title, 2);
  spellings.read(std::string_view(note.path).substr(0, note.path.rfind('/') + 1), 0);
  for (const Mention& tag : note.document.tags) spellings.read(tag.name);
  std::size_t left = kBytesSampled;
  for (const Block& block : note.document.blocks) {
    if (block.kind == BlockKind::property) continue;
    if (block.kind == BlockKind::code && note.document.format != Format::code) continue;
    const std::string text = readable_text(note.document, block.range);
    spellings.read(without_macros(clip(text, left)));
    if (text.size() >= left) break;
    left -= text.size();
  }
}

bool still_fits(std::string_view keyword, const std::vector<Candidate>& candidates) {
  auto best = candidates.end();
  for (const std::string& stem : stems_in(keyword)) {
    const auto found = std::ranges::find(candidates, stem, &Candidate::stem);
    if (found == candidates.end()) return false;
    best = std::min(best, found);
  }
  return best != candidates.end() && best - candidates.begin() < kStaysAmongBest;
}

std::vector<std::string> keywords_from(const std::vector<Candidate>& candidates,
                                       const Spellings& spellings,
                                       std::span<const std::string> earlier) {
  std::vector<std::string> keywords;
  std::vector<std::string> said;
  const auto add = [&](std::string keyword) {
    const auto stems = stems_in(keyword);
    if (stems.empty() || std::ranges::find_first_of(stems, said) != stems.end()) return;
    said.append_range(stems);
    keywords.push_back(std::move(keyword));
  };
  for (const std::string& keyword : earlier.first(std::min(earlier.size(), kKeywordsInLabel))) {
    if (still_fits(keyword, candidates)) add(keyword);
  }
  for (const Candidate& candidate : candidates) {
    if (keywords.size() == kKeywords) break;
    std::string keyword = spellings.of(candidate.stem);
    if (keyword.size() != 2 || !is_lower(keyword.back())) add(std::move(keyword));
  }
  return keywords;
}

std::string label_from(std::vector<std::string> keywords) {
  keywords.resize(std::min(keywords.size(), kKeywordsInLabel));
  auto label = icu::UnicodeString::fromUTF8(join(keywords, ", "));
  // Not "IPhone".
  if (const UChar32 first = label.char32At(0);
      u_islower(first) != 0 && std::ranges::none_of(keywords.front(), is_upper)) {
    label.replace(0, U16_LENGTH(first), u_totitle(first));
  }
  return utf8(label);
}

}  // namespace

void label_topics(std::span<Topic* const> topics, const Snapshot& snapshot,
                  const std::vector<bool>& counted, const Monitor& monitor) {
  if (topics.empty()) return;
  tsl::robin_map<std::string_view, std::uint32_t> numbers;
  for (std::uint32_t note = 0; note < counted.size(); ++note) {
    if (counted[note]) numbers[snapshot.path(note)] = note;
  }
  std::vector<std::uint32_t> topic_of(counted.size(), kNoTopic);
  std::vector<std::vector<std::uint32_t>> members(topics.size());
  for (std::uint32_t topic = 0; topic < topics.size(); ++topic) {
    for (const std::string& path : topics[topic]->notes) {
      const auto found = numbers.find(path);
      if (found == numbers.end()) continue;
      topic_of[found->second] = topic;
      members[topic].push_back(found->second);
    }
  }
  std::set<std::string> names;
  for (const std::string& name : fact_names(snapshot, facts_start(FactKind::person_note))) {
    names.insert_range(stems_in(name));
  }
  auto candidates = candidates_of(topics, topic_of, snapshot, counted, monitor);
  for (std::size_t i = 0; i < topics.size(); ++i) {
    check_stop(monitor.stop);
    monitor.report({.done = i, .total = topics.size()});
    Topic& topic = *topics[i];
    for (Candidate& candidate : candidates[i]) {
      if (names.contains(candidate.stem)) candidate.score *= kWorthOfName;
    }
    std::ranges::stable_sort(candidates[i], std::greater(), &Candidate::score);
    Spellings spellings(candidates[i]);
    const std::size_t sampled = std::min(members[i].size(), kNotesSampled);
    for (std::size_t n = 0; n < sampled; ++n) {
      read_sample(spellings, *snapshot.read(members[i][n * members[i].size() / sampled]));
    }
    topic.keywords = keywords_from(candidates[i], spellings, topic.keywords);
    topic.label = label_from(topic.keywords);
    if (topic.label.empty() && !members[i].empty()) {
      topic.label = snapshot.read(members[i].front())->document.title;
    }
  }
}

}  // namespace ibid
