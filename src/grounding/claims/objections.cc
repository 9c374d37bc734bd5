#include "grounding/claims/objections.h"

#include <algorithm>

#include "base/format.h"
#include "base/text.h"
#include "document/scanning.h"
#include "grounding/claims/alignment.h"
#include "grounding/claims/number_words.h"
#include "grounding/claims/reversals.h"
#include "grounding/claims/roles.h"
#include "index/words.h"

namespace ibid::claims {
namespace {

using Said = Alignment::Said;
using Kind = Term::Kind;

// Among more numbers, some two would add up to anything.
constexpr std::size_t kMaxOperands = 8;

// " one two three ": a quotation may differ in case and punctuation.
std::string bare_words(std::string_view text) {
  std::string bare = " ";
  const Words words(text);
  for (const Word& word : words) {
    if (word.takes_a_position()) (bare += words.text(word)) += ' ';
  }
  return bare;
}

std::vector<std::string_view> quotations_in(std::string_view text) {
  using Marks = std::pair<std::string_view, std::string_view>;
  std::vector<std::string_view> found;
  for (const auto& [opening, closing] :
       {Marks{"\"", "\""}, {"“", "”"}, {"„", "“"}, {"«", "»"}, {"「", "」"}}) {
    for (std::size_t at = 0; (at = text.find(opening, at)) != std::string_view::npos;) {
      at += opening.size();
      const std::size_t end = text.find(closing, at);
      if (end == std::string_view::npos) break;
      found.push_back(text.substr(at, end - at));
      at = end + closing.size();
    }
  }
  return found;
}

// "CTO" in "chief technical officer", "OECD" in "Organisation for Economic Co-operation and
// Development".
bool spells_out(std::string_view text, std::string_view acronym) {
  std::size_t found = 0;
  char before = ' ';
  for (std::size_t at = 0; at < text.size() && found < acronym.size(); before = text[at++]) {
    if (!is_alnum(text[at]) || is_alnum(before)) continue;
    const bool may_skip = before == '-' || text.find(' ', at) <= at + 3;
    if (to_lower(text[at]) == acronym[found]) {
      ++found;
    } else if (!may_skip) {
      found = to_lower(text[at]) == acronym[0] ? 1 : 0;
    }
  }
  return found == acronym.size();
}

class Examiner {
 public:
  Examiner(const Wording& claim, const Grounds& grounds)
      : claim_(claim),
        grounds_(grounds),
        aligned_(claim, grounds.nearest),
        roles_(claim, aligned_),
        translated_(!grounds.nearest.empty() && is_translation(claim, *grounds.nearest.front())) {}

  std::optional<Objection> objection() const {
    for (const Term& term : claim_.terms) {
      if (term.given || term.kind != Kind::value) continue;
      if (auto found = to_value(term)) return found;
      if (auto found = roles_.to_substitute(term)) return found;
    }
    if (translated_) return std::nullopt;
    for (const Term& term : claim_.terms) {
      if (term.given || (term.kind != Kind::name && !term.maybe_name)) continue;
      if (is_spelled_out(term) && !aligned_.partner_of(term)) continue;
      if (auto found = to_name(term)) return found;
      if (auto found = roles_.to_substitute(term)) return found;
    }
    if (auto found = to_quotations()) return found;
    return reversal_in(claim_, aligned_);
  }

 private:
  static bool has(const Wording& sentence, const Term& term) {
    return std::ranges::any_of(sentence.terms,
                               [&](const Term& said) { return matches(term, said); });
  }
  bool is_anywhere(const Term& term) const {
    return std::ranges::any_of(grounds_.all, [&](const Wording* one) { return has(*one, term); });
  }
  bool is_spelled_out(const Term& term) const {
    return term.text.size() > 2 && std::ranges::all_of(term.text, is_upper) &&
           std::ranges::any_of(grounds_.all, [&](const Wording* one) {
             return spells_out(one->text, term.folded);
           });
  }

  // 1995 from "1994" and "the following year", and "five years" from 1999 and 2004.
  bool is_reckoned(const Value& claimed) const {
    std::vector<Value> dates;
    std::vector<double> shifts;  // In years.
    for (const Said said : aligned_.said()) {
      if (said->given || said.term == &said.sentence->terms.back()) continue;
      const Term& next = *(said.term + 1);
      if (next.folded == "year" && is_one_of(said->folded, "following next previous")) {
        shifts.push_back(said->folded == "previous" ? -1 : 1);
      } else if (said->value.unit == kYear &&
                 is_one_of(next.folded, "later after earlier before")) {
        shifts.push_back(is_one_of(next.folded, "later after") ? said->value.number
                                                               : -said->value.number);
      }
    }
    for (const Said said : aligned_.said()) {
      if (said->value.is_date() && !said->given && dates.size() < kMaxOperands)
        dates.push_back(said->value);
    }
    const auto lasts = [&](int count, double unit) {
      return count > 0 && (claimed.unit == unit || claimed.measure == Measure::none) &&
             claimed.number == count;
    };
    if (claimed.is_date()) {
      return claimed.month == 0 && std::ranges::any_of(shifts, [&](double shift) {
               Term from{.kind = Kind::value, .value = claimed};
               from.value.year -= static_cast<int>(shift);
               return is_anywhere(from);
             });
    }
    return std::ranges::any_of(dates, [&](const Value& from) {
      return std::ranges::any_of(dates, [&](const Value& to) {
        return (from.year != 0 && lasts(to.year - from.year, kYear)) ||
               (from.day != 0 && to.month == from.month && lasts(to.day - from.day, kDay));
      });
    });
  }

  // "€33,000 is left" of €85,000 and €52,000.
  bool is_worked_out(const Term& term) const {
    const bool says_so = std::ranges::any_of(claim_.terms, [](const Term& word) {
      return is_one_of(word.root,
                       "left leav remain total togeth combin sum differ more less short "
                       "increas decreas rise fall drop save need later earlier longer faster ago "
                       "gap");
    });
    if (!says_so || term.value.is_date()) return false;
    std::vector<Value> values;
    for (const Said said : aligned_.said()) {
      if (said->kind == Kind::value && !said->value.loose && !said->value.is_date() &&
          !said->given && values.size() < kMaxOperands)
        values.push_back(said->value);
    }
    for (const Value& a : values) {
      for (const Value& b : values) {
        if (&a == &b || a.measure != b.measure || a.unit != b.unit) continue;
        Value result{.number = a.number - b.number, .measure = a.measure, .unit = a.unit};
        if (result.number > 0 && follows_from(term.value, result)) return true;
        result.number = a.number + b.number;
        if (follows_from(term.value, result)) return true;
      }
    }
    return false;
  }

  // "3 March" in a note of 2026 may be given its year, or the next.
  bool has_its_year(const Term& term, Said own) const {
    if (term.value.year == 0 || own->value.year != 0 || !own->value.is_date()) return true;
    const auto says_it = [&](const Wording* sentence) {
      return std::ranges::any_of(sentence->terms, [&](const Term& said) {
        const bool comes_next = said.given && said.value.month > term.value.month;
        return said.value.year == term.value.year ||
               (comes_next && said.value.year + 1 == term.value.year);
      });
    };
    return says_it(&grounds_.granted) || std::ranges::any_of(grounds_.all, says_it);
  }

  // How many things the sentences may list.
  double items_at_most() const {
    const auto listed =
        std::ranges::count_if(aligned_.said(), [](Said said) { return said->listed; });
    return static_cast<double>(
        std::clamp<std::ptrdiff_t>(std::max(listed + 1, std::ssize(grounds_.all)), 2, 12));
  }

  std::optional<Objection> to_value(const Term& term) const {
    const Said own = aligned_.partner_of(term);
    const Roles::Rival rival = roles_.rival_of(term, Alignment::Sides::any);
    const Value& value = term.value;
    if (own) {
      if (!has_its_year(term, own))
        return Objection{formatted("the note does not say {}", value.year), own.sentence};
      if (translated_) return std::nullopt;
      if (rival.fit >= (value.loose ? Roles::kTightFit : Roles::kSomeFit) &&
          roles_.is_displaced(term, own, aligned_.fit(term, own), rival)) {
        return roles_.instead(term, rival.said);
      }
      return value.loose ? std::nullopt : roles_.to_swap(term);
    }
    // "45 minutes, not 30".
    if ((term.after_negator && has(grounds_.granted, term)) || is_worked_out(term) ||
        is_reckoned(value))
      return std::nullopt;
    // The model may have counted the items itself.
    const bool is_count = value.measure == Measure::none && !value.is_date() && !value.ordinal &&
                          value.number <= items_at_most() && value.step >= 1;
    const bool excused =
        value.loose || is_count || has(grounds_.granted, term) || is_anywhere(term);
    if (rival.fit >= (value.loose ? Roles::kTightFit : excused ? Roles::kSomeFit : 0.1F))
      return roles_.instead(term, rival.said);
    if (excused) return std::nullopt;
    return Objection{formatted("the note does not say {}", term.text)};
  }

  std::optional<Objection> to_name(const Term& term) const {
    const std::span<const Term> name = whole(term, claim_);
    const bool is_sure = std::ranges::contains(name, Kind::name, &Term::kind);
    const auto known = std::ranges::find_if(
        name, [&](const Term& word) { return aligned_.partner_of(word).term != nullptr; });
    const Said own = aligned_.partner_of(term);
    if (!own && known != name.end()) {
      // "Priya Haldane" for "Priya Raman", but not "Nikola Tesla" for "Tesla".
      const Said part = aligned_.partner_of(*known);
      const std::span<const Term> theirs = whole(*part.term, *part.sentence);
      const bool differs = std::ranges::any_of(theirs, [&](const Term& word) {
        return !aligned_.is_matched({&word, part.sentence}) &&
               (&word < part.term) == (&term < &*known) && !is_short_form(word, term);
      });
      if (differs && !part->given && term.folded.size() > 1) return roles_.instead(term, part);
    }
    const Roles::Rival rival = roles_.rival_of(term, Alignment::Sides::same);
    if (known == name.end() && !is_anywhere(term) && !has(grounds_.granted, term)) {
      if (rival.fit >= (is_sure || term.bare_subject ? Roles::kSomeFit : Roles::kTightFit))
        return roles_.instead(term, rival.said);
      // Models shorten common phrases to their initials.
      const bool is_initials = term.text.size() <= 3 && std::ranges::all_of(term.text, is_upper);
      if ((!is_sure && !term.bare_subject) || is_initials) return std::nullopt;
      return Objection{formatted("the note does not name {}", written(term, claim_))};
    }
    if (known != name.end() && &*known != &term) return std::nullopt;
    return to_role_of_name(term, is_sure, rival);
  }

  std::optional<Objection> to_role_of_name(const Term& term, bool is_sure,
                                           Roles::Rival rival) const {
    const Said own = aligned_.partner_of(term);
    float fit = 0;
    for (const Term& word : whole(term, claim_)) {
      for (const Said said : aligned_.matches_of(word))
        fit = std::max(fit, aligned_.fit(term, said));
    }
    for (const Said said : aligned_.said()) {
      if (said->kind == Kind::pronoun && said.sentence == rival.said.sentence && (own || is_sure)) {
        fit = std::max(fit, aligned_.fit(term, said));
      }
    }
    const bool is_a_word = own && own->kind == Kind::word && !own->maybe_name;
    if (is_a_word && !is_sure) return std::nullopt;
    if (own && own.sentence != grounds_.nearest.front() && !own->given) {
      // The name is from another sentence: it may be who "she" is, or else another's place is
      // taken.
      const std::vector<Term>& said = grounds_.nearest.front()->terms;
      if (term.place == 0 && said.front().kind == Kind::pronoun) return std::nullopt;
      if (rival.fit < Roles::kSomeFit) rival = roles_.rival_of(term, Alignment::Sides::any);
    }
    if (rival.said && roles_.is_displaced(term, own, fit, rival)) {
      return roles_.instead(term, rival.said);
    }
    return own && is_sure ? roles_.to_swap(term) : std::nullopt;
  }

  std::optional<Objection> to_quotations() const {
    const std::vector<std::string_view> quotations = quotations_in(claim_.text);
    if (quotations.empty()) return std::nullopt;
    std::string text;
    std::string titles = grounds_.granted.text;
    for (const Wording* sentence : grounds_.all) {
      (text += ' ') += sentence->text;
      if (!titles.ends_with(sentence->context)) (titles += ' ') += sentence->context;
    }
    text = bare_words(text + ' ' + titles);
    for (const std::string_view quotation : quotations) {
      // What an ellipsis joins is looked for piece by piece.
      std::string pieces(quotation);
      for (std::size_t at = 0; (at = pieces.find("…", at)) != std::string::npos;)
        pieces.replace(at, 3, "...");
      for (const std::string_view piece : split(pieces, '.')) {
        const std::string words = bare_words(piece);
        if (!text.contains(words))
          return Objection{formatted("the words \"{}\" are not in the note", trim(piece))};
      }
    }
    return std::nullopt;
  }

  const Wording& claim_;
  const Grounds& grounds_;
  const Alignment aligned_;
  const Roles roles_;
  const bool translated_;
};

}  // namespace

bool is_translation(const Wording& claim, const Wording& said) {
  using enum Language;
  if (claim.language == said.language) return false;
  return (claim.language != unknown && said.language != unknown) ||
         claim.language == other_script || said.language == other_script;
}

std::optional<Objection> objection_to(const Wording& claim, const Grounds& grounds) {
  return Examiner(claim, grounds).objection();
}

}  // namespace ibid::claims
