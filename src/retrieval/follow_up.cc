#include "retrieval/follow_up.h"

#include <algorithm>

#include "base/format.h"
#include "base/text.h"
#include "index/stem.h"
#include "index/words.h"

namespace ibid {
namespace {

constexpr float kCarriedWeight = 0.4F;
// Older words fade with each turn, and go below this weight.
constexpr float kForgottenBelow = 0.05F;
constexpr std::size_t kMaxCarriedBytes = 300;

bool leans_on_earlier(std::string_view question, const Query& query) {
  static const auto openers = split(
      "and ,also ,but ,or ,so ,then ,what about ,how about ,what else ,anything else ,same for ,"
      "und ,et ,y ,e ,а ,и ,那 ,それ ",
      ',');
  static const auto pointers =
      split("it its they them their he him his she her that this those these one ones", ' ');
  static const auto fillers = split("why when who where how more tell me explain else", ' ');
  const Words words(question);
  std::string spaced;
  bool points_back = false;
  bool only_fillers = true;
  for (const Word& word : words) {
    if (!word.takes_a_position()) continue;
    const std::string_view text = words.text(word);
    (spaced += text) += ' ';
    points_back = points_back || std::ranges::contains(pointers, text);
    only_fillers = only_fillers && std::ranges::contains(fillers, text);
  }
  const bool continues = std::ranges::any_of(
      openers, [&](std::string_view start) { return spaced.starts_with(start); });
  // The more a question names, the likelier its "it" is one of those things.
  return only_fillers || (continues && query.subjects <= 5) || (points_back && query.subjects <= 3);
}

}  // namespace

Query whole_question(std::string_view question, const Query& previous) {
  Query query = parse_question(question);
  if (previous.terms.empty() || !leans_on_earlier(question, query)) return query;
  std::erase_if(query.terms, [](const Term& term) {
    return !term.is_phrase() && is_english_function_word(term.words.front());
  });
  for (Term term : previous.terms) {
    term.weight *= kCarriedWeight;
    term.carried = true;
    if (term.weight >= kForgottenBelow) query.add(std::move(term));
  }
  // The mark keeps "in 2025" and "and 2026?" from reading as one phrase.
  const std::string_view earlier = clip(previous.text, kMaxCarriedBytes);
  query.text = formatted("{}{} {}", earlier, earlier.ends_with('?') ? "" : "?", query.text);
  query.subjects += previous.subjects;
  query.lookup.reset();
  return query;
}

}  // namespace ibid
