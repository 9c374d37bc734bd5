#include "retrieval/evidence/intent.h"

#include <algorithm>
#include <vector>

#include "base/text.h"
#include "document/scanning.h"
#include "index/stem.h"
#include "index/words.h"
#include "retrieval/evidence/candidate.h"

namespace ibid {
namespace {

// A question's folded words.
class Cues {
 public:
  explicit Cues(std::string_view question) {
    const Words words(question);
    for (const Word& word : words) {
      if (!word.takes_a_position()) continue;
      (spaced_ += words_.emplace_back(words.text(word))) += ' ';
    }
  }

  std::size_t size() const { return words_.size(); }
  // Empty past either end.
  std::string_view operator[](std::size_t i) const {
    return i < words_.size() ? std::string_view(words_[i]) : "";
  }
  // Any of the phrases, which are parted by commas.
  bool has(std::string_view phrases) const {
    return std::ranges::any_of(split(phrases, ','), [&](std::string_view phrase) {
      return spaced_.contains(' ' + std::string(phrase) + ' ');
    });
  }

 private:
  std::vector<std::string> words_;
  std::string spaced_ = " ";
};

bool is_plural(std::string_view word) {
  return is_one_of(word, "people children") ||
         (word.size() > 3 && word.ends_with('s') && !word.ends_with("ss") &&
          !word.ends_with("us") && !is_english_function_word(word) &&
          !is_one_of(word, "happens causes makes means"));
}

Intent::List list_in(const Cues& words) {
  if (words.has("list all,list every,list of all,full list,complete list,перечисли,列 出,一 覧")) {
    return Intent::List::asked;
  }
  Intent::List list = Intent::List::none;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string_view word = words[i];
    const std::string_view next = words[i + 1];
    const bool opens =
        i == 0 || is_one_of(words[i - 1],
                            "please you me show give name find are were summarise summarize zeige");
    if (opens && is_one_of(word, "list enumerate liste lista")) return Intent::List::asked;
    const bool of_all =
        is_one_of(word, "all every everything everyone alle todos todas tous toutes все") &&
        !is_one_of(next, "time day night week month year morning evening");
    if (of_all && opens) return Intent::List::asked;
    const bool of_several = is_one_of(word, "which what") &&
                            (is_plural(next) || is_one_of(next, "are were") ||
                             (!is_english_function_word(next) && is_plural(words[i + 2])));
    if (of_all || of_several || (word == "how" && next == "many")) list = Intent::List::implied;
  }
  return list;
}

std::string names_in(std::string_view question) {
  // German has a capital on every noun.
  if (std::ranges::any_of(split(ascii_lower(question), ' '), is_other_function_word)) return {};
  std::string names;
  bool opens = true;
  for (const std::string_view word : split(question, ' ')) {
    if (word.empty()) continue;
    if (!opens && is_upper(word.front())) (names += word) += ' ';
    opens = word.ends_with('?') || word.ends_with('.');
  }
  return names;
}

}  // namespace

Intent intent_of(std::string_view question) {
  const Cues words(question);
  return {
      .list = list_in(words),
      .broad = words.has("summarise,summarize,summary,overview,explain,compare,tell me about,know "
                         "about,everything about,pros and cons,difference between,differences "
                         "between,how do i,how do we,how can i,how to,what happened,catch me up,"
                         "status of,zusammenfassung,erklare,explica,explique,расскажи,总 结,要 約"),
      .figure = words.has("when,how many,how much,how long,how old,how often,how far,how large,how "
                          "big,what year,which year,what date,what time,what percentage,what "
                          "percent,wann,wie viele,cuando,cuantos,quando,quantos,quand,combien,"
                          "когда,сколько,多 少,多 长,多 久,متى,كم"),
      .personal = words.has("our,we") || question.contains(" us ") ||
                  (words.has("i,my") && !words.has("how do i,how can i,should i,war i")),
      .points_back = words.has("it,its,he,she,they,them,his,her,their,this,these"),
      .names = names_in(question),
      .gist = ' ' + gist_of(question)};
}

TermMatcher::Matches subject_of(const TermMatcher& matcher) {
  return ~matcher.matches(
      "list every all each name show give tell find everything ever far note notes mention read "
      "use wrote made got long often explain summarise summarize overview know please alle todos "
      "todas "
      "tous toutes все");
}

float subject_share(const TermMatcher& matcher, const TermMatcher::Matches& matches) {
  const TermMatcher::Matches subject = subject_of(matcher);
  const float whole = matcher.share(subject);
  return whole > 0 ? matcher.share(matches & subject) / whole : 1;
}

}  // namespace ibid
