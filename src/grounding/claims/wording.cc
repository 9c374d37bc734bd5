#include "grounding/claims/wording.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "document/scanning.h"
#include "index/words.h"

namespace ibid::claims {
namespace {

// Terms are compared in pairs, so a text that never ends a sentence is read only this far.
constexpr std::size_t kMaxBytes = 3000;
constexpr std::size_t kMaxTerms = 200;
constexpr std::size_t kLongestName = 20;

class TermReader {
 public:
  TermReader(std::string_view text, Language language)
      : text_(text),
        english_(language == Language::english || language == Language::unknown),
        tokens_(tokens_of(text, english_)) {
    // A label, as in "Monthly Cost: 5", is often in title case.
    const auto colon = std::ranges::find(tokens_, ":", &Token::folded) - tokens_.begin();
    if (colon <= 4 && colon < std::ssize(tokens_)) label_end_ = colon;
    const Words words(text);
    capitalises_nouns_ = !english_ && std::ranges::any_of(words, [&](const Word& word) {
      return is_one_of(words.text(word), "der die das und ist nicht ein eine im mit wird");
    });
  }

  std::vector<Term> read() && {
    while (at_ < tokens_.size() && terms_.size() < kMaxTerms) {
      if (const auto found = value_at(text_, tokens_, at_, english_)) {
        take_value(*found);
      } else if (tokens_[at_].kind == Token::Kind::mark) {
        take_mark(tokens_[at_++]);
      } else {
        take_word(tokens_[at_++]);
      }
    }
    end_clause();
    add_initials();
    return std::move(terms_);
  }

 private:
  std::string_view ahead(std::size_t by = 0) const {
    return at_ + by < tokens_.size() ? std::string_view(tokens_[at_ + by].folded) : "";
  }

  void end_negation() {
    // In many languages it follows the verb.
    if (next_.after_negator && !english_ && !terms_.empty()) {
      terms_.back().negated = terms_.back().after_negator = true;
    } else if (next_.after_negator) {
      add(Term::Kind::pronoun, "");  // "If you do not, ..."
    }
    next_.negated = next_.after_negator = false;
  }

  void end_clause() {
    end_negation();
    ++next_.clause;
    next_.preposition.clear();
  }

  void take_mark(const Token& mark) {
    const std::string_view sign = mark.folded;
    if (sign == "'" || sign == "@" || sign == "#") return;
    // "reports to: Nora".
    if (sign == ":" && !next_.preposition.empty()) return;
    between_ += sign;
    if (sign == "-" && mark.attached) return;
    if (is_one_of(sign, ", ; : ( ) . ! ? | — - 。 、 ،")) end_clause();
    if (is_one_of(sign, ": . ! ? | \" “ >")) opens_ = true;
  }

  Term& add(Term::Kind kind, std::string_view text) {
    Term& term = terms_.emplace_back(next_);
    term.kind = kind;
    term.text = text;
    term.listed =
        terms_.size() > 1 &&
        is_one_of(between_,
                  ", and or ,and ,or andother ,andother aswellas ,aswellas & / und et y и");
    if (kind != Term::Kind::pronoun) next_.after_negator = false;
    ++next_.place;
    next_.preposition.clear();
    between_.clear();
    opens_ = false;
    return term;
  }

  void take_value(const ReadValue& found) {
    const bool ends_range = !terms_.empty() && terms_.back().kind == Term::Kind::value &&
                            is_one_of(between_, "- to and or until through bis /");
    Term& term =
        add(Term::Kind::value, {tokens_[at_].text.begin(), tokens_[found.end - 1].text.end()});
    term.value = found.value;
    term.folded = term.root = fold(term.text);
    if (ends_range) complete_range(terms_[terms_.size() - 2].value, term.value);
    at_ = found.end;
  }

  void take_negator(const Token& token) {
    const bool is_idiom =
        is_one_of(ahead(), "only just merely matter doubt nur только") ||
        (token.folded == "no" && is_one_of(ahead(), ", .")) || between_.ends_with("or") ||
        // "No team is better than" and "nobody did it before" deny nothing.
        (is_one_of(token.folded, "no nobody none") && !is_one_of(ahead(), "longer") &&
         std::ranges::any_of(std::span(tokens_).subspan(at_), [](const Token& later) {
           return is_one_of(later.folded, "than before");
         }));
    if (!is_idiom || token.folded == "never") next_.negated = next_.after_negator = true;
    if (token.folded == "no" && is_one_of(ahead(), "longer one")) ++at_;
  }

  void take_word(const Token& token) {
    const bool has_digit = std::ranges::any_of(token.folded, is_digit);
    const bool acronym = token.capital && token.folded.size() > 1 &&
                         std::ranges::none_of(token.text, is_lower) && is_ascii(token.text[0]) &&
                         !is_one_of(token.folded, "not no ok");
    WordClass kind = acronym ? WordClass::content : class_of_word(token.folded, english_);
    // Part of a title, as in "Never Let Me Go".
    if (kind == WordClass::negator && token.capital && !opens_ && token.text != "NOT")
      kind = WordClass::filler;
    if (ahead() == "to" &&
        is_one_of(token.folded, "yet fail fails failed unable refused refuses")) {
      kind = WordClass::negator;
    }
    if (token.folded == "least" && between_.ends_with("at")) kind = WordClass::filler;
    if (token.folded == "up" &&
        (is_one_of(ahead(), "by from") || (!ahead().empty() && is_digit(ahead()[0]))))
      kind = WordClass::content;
    // Hiragana mostly spell endings.
    if (kind == WordClass::content && token.folded.size() == 3 && token.folded >= "ぁ" &&
        token.folded <= "ゖ")
      return;
    switch (kind) {
      case WordClass::content:
        return take_content(token, has_digit || acronym);
      case WordClass::pronoun:
        add(Term::Kind::pronoun, token.text);
        return;
      case WordClass::negator:
        take_negator(token);
        break;
      case WordClass::conjunction:
        if (!next_.after_negator) end_clause();
        break;
      case WordClass::preposition:
        if (token.folded == "by" && !terms_.empty()) terms_.back().passive = true;
        if (next_.preposition != "than") next_.preposition = token.folded;
        break;
      case WordClass::filler:
        if (token.folded == "and" && !next_.after_negator) end_negation();
        if (token.folded == "s" && token.attached) next_.preposition = "'s";
        break;
    }
    if (!is_one_of(token.folded, "the a an")) between_ += token.folded;
    opens_ = false;
  }

  // "The garage", "with rye", "an old boiler".
  bool stands_as_a_noun(const Token& token) const {
    const auto ends = [&](std::string_view end) { return token.folded.ends_with(end); };
    if (!english_ || at_ < 2 || ends("ly") || ends("ing") ||
        (ends("ed") && token.folded.size() > 5))
      return false;
    const std::string_view before = tokens_[at_ - 2].folded;
    const bool ends_phrase = ahead().empty() || tokens_[at_].kind == Token::Kind::mark ||
                             class_of_word(ahead(), true) == WordClass::preposition;
    if (is_one_of(before, "and or its his her their")) return ends_phrase;
    if (before == "to" || (between_.empty() && !terms_.empty() && !is_one_of(before, "a an the")))
      return ends_phrase && (before == "to" || !ends("s") || !terms_.back().thing);
    return is_one_of(before, "a an the") || class_of_word(before, true) == WordClass::preposition;
  }

  void take_content(const Token& token, bool is_identifier) {
    const bool handle = at_ > 1 && tokens_[at_ - 2].folded == "@" && !tokens_[at_ - 2].attached;
    const bool any_would = opens_ || at_ <= label_end_ || capitalises_nouns_;
    const bool is_name = is_identifier || handle || (token.capital && !any_would);
    const bool is_long = terms_.size() >= kLongestName &&
                         terms_[terms_.size() - kLongestName].place == terms_.back().place;
    const bool continues =
        !is_long && (is_name || token.capital) && !terms_.empty() && !capitalises_nouns_ &&
        (terms_.back().kind == Term::Kind::name || terms_.back().maybe_name) &&
        (between_.empty() || between_ == "-") && tokens_[at_ - 2].folded != "the";
    if (continues) --next_.place;
    const bool is_thing = stands_as_a_noun(token);
    Term& term = add(is_name ? Term::Kind::name : Term::Kind::word, token.text);
    term.thing = is_thing;
    const auto capital_at = [&](std::size_t i) { return i < tokens_.size() && tokens_[i].capital; };
    // "New Zealand", but not "Following Sam".
    const bool starts_name =
        capital_at(at_) && !token.folded.ends_with("ing") && !token.folded.ends_with("ly") &&
        !is_one_of(token.folded, "after before like unlike today later now once");
    term.maybe_name = token.capital && !is_name && (starts_name || !looks_ordinary(token.folded));
    const bool verb_follows =
        ahead().ends_with("ed") ||
        is_one_of(ahead(),
                  "' is was has had will can did does won wrote made led took became began came "
                  "went said") ||
        (ahead().ends_with('s') && (is_one_of(ahead(1), "a an the as its") || capital_at(at_ + 1)));
    // English has no singular noun without an article in "Cisco agreed", but for a few like
    // "water".
    term.bare_subject = term.maybe_name && english_ && !token.folded.ends_with('s') && verb_follows;
    term.folded = token.folded;
    term.root = root_of(token.folded);
    term.senses = senses_of(term.root);
    term.negative = !is_name && implies_negation(token.folded);
    if (continues) {
      const Term& before = terms_[terms_.size() - 2];
      term.preposition = before.preposition;
      term.listed = before.listed;
    }
  }

  // So that "US" is found in "United States", and "DoE" in "Department of Energy".
  void add_initials() {
    for (auto first = terms_.begin(); first != terms_.end();) {
      auto end = first;
      std::string initials;
      while (end != terms_.end() && (end->kind == Term::Kind::name || end->maybe_name) &&
             (end == first || end->place == (end - 1)->place || end->preposition == "of")) {
        initials += (end++)->folded.substr(0, 1);
      }
      if (initials.size() > 1) {
        const bool is_country = is_one_of(initials, "us usa uk") && first->folded == "united";
        for (Term& term : std::span(first, end)) {
          term.initials = initials;
          if (is_country) term.senses = senses_of(root_of(initials));
        }
      }
      first = std::max(end, first + 1);
    }
  }

  std::string_view text_;
  bool english_;
  std::vector<Token> tokens_;
  std::size_t at_ = 0;
  std::size_t label_end_ = 0;
  bool capitalises_nouns_ = false;

  std::vector<Term> terms_;
  Term next_;            // What is known of the next term already.
  std::string between_;  // The small words and marks since the last one.
  bool opens_ = true;    // A word here has a capital anyway.
};

bool on_one_scale(const Term& a, const Term& b, bool same_side) {
  return std::ranges::any_of(a.senses, [&](Sense one) {
    return std::ranges::any_of(b.senses, [&](Sense other) {
      return one.scale == other.scale && (one.side == other.side) == same_side;
    });
  });
}

// "Director" and "directed", or two cases of a word in a language that has no stemmer here.
bool share_a_long_start(std::string_view a, std::string_view b) {
  const std::size_t shared = std::ranges::mismatch(a, b).in1 - a.begin();
  const std::size_t letter = a.empty() || is_ascii(a[0]) ? 1 : 2;
  return shared >= 5 * letter && shared + letter >= std::min(a.size(), b.size()) &&
         shared + (4 * letter) >= std::max(a.size(), b.size());
}

}  // namespace

Wording read_wording(std::string_view text, Language language) {
  Wording wording{.text = std::string(clip(text, kMaxBytes)),
                  .language = language_of(clip(text, kMaxBytes))};
  if (wording.language == Language::unknown) wording.language = language;
  wording.terms = TermReader(wording.text, wording.language).read();
  return wording;
}

Wording read_row(std::string_view row, std::string_view header, Language language) {
  Wording wording{.text = std::string(clip(row, kMaxBytes)), .language = language};
  const auto cells_of = [](std::string_view line) {
    line = trim(line);
    return split(line.substr(line.starts_with('|') ? 1 : 0), '|');
  };
  const std::vector<std::string_view> names = cells_of(header);
  int place = 0;
  int clause = 0;
  for (std::size_t column = 0; const std::string_view cell : cells_of(wording.text)) {
    const std::string_view name = column < names.size() ? trim(names[column]) : "";
    ++column;
    std::vector<Term> terms = read_wording(cell, language).terms;
    if (terms.empty()) continue;
    for (Term& term : read_wording(name, language).terms) {
      term.given = true;
      term.place = place;
      term.clause = clause;
      wording.terms.push_back(std::move(term));
    }
    for (Term& term : terms) {
      term.place += place + 1;
      term.clause += clause;
    }
    place = terms.back().place + 1;
    clause = terms.back().clause;
    wording.terms.append_range(terms);
  }
  return wording;
}

void add_context(Wording& wording, const Wording& context) {
  (wording.context += context.text) += ' ';
  for (Term term : context.terms) {
    if (term.kind == Term::Kind::pronoun) continue;
    term.given = true;
    term.place = Term::kAside - std::abs(term.place);
    term.clause = Term::kAside;
    wording.terms.push_back(std::move(term));
  }
}

bool matches(const Term& claimed, const Term& said) {
  if (claimed.kind == Term::Kind::pronoun || said.kind == Term::Kind::pronoun) return false;
  if (claimed.kind == Term::Kind::value && said.kind == Term::Kind::value) {
    return follows_from(claimed.value, said.value);
  }
  if (claimed.root == said.root) return true;
  if (claimed.kind == Term::Kind::value || said.kind == Term::Kind::value) return false;
  if (claimed.kind == Term::Kind::word && said.kind == Term::Kind::word) {
    if (on_one_scale(claimed, said, true)) return true;
    if (share_a_long_start(claimed.root, said.root)) return !are_contrary(claimed, said);
    if (!claimed.maybe_name && !said.maybe_name) return false;
  }
  const auto stands_for = [](const Term& a, const Term& b) {
    const std::string_view letters = std::string_view(a.folded).substr(
        0, a.text.ends_with('s') ? a.folded.size() - 1 : a.folded.size());
    return (a.kind == Term::Kind::name && letters.size() > 1 && b.initials.contains(letters) &&
            letters.size() + 1 >= b.initials.size()) ||
           is_adjective_of(a.folded, b.folded);
  };
  return on_one_scale(claimed, said, true) || stands_for(claimed, said) ||
         stands_for(said, claimed) ||
         (!is_ascii(claimed.root[0]) && share_a_long_start(claimed.root, said.root));
}

bool are_contrary(const Term& a, const Term& b) {
  return (on_one_scale(a, b, false) && !on_one_scale(a, b, true)) ||
         is_negated_form(a.folded, b.folded) || is_negated_form(b.folded, a.folded);
}

}  // namespace ibid::claims
