#include "insight/facts/phrase.h"

#include <algorithm>

#include "base/text.h"
#include "document/scanning.h"
#include "grounding/claims/lexicon.h"

namespace ibid::facts {
namespace {

using claims::Token;

constexpr int kLongestName = 6;

}  // namespace

Phrase::Phrase(std::string_view text, bool english)
    : text_(text), english_(english), tokens_(claims::tokens_of(text, english)) {
  bool code = false;
  int braces = 0;
  const char* seen = text.data();
  for (const Token& one : tokens_) {
    for (; seen < one.text.data(); ++seen) code = code != (*seen == '`');
    // So is a template's `{{macro}}`.
    braces += static_cast<int>(one.text == "{");
    in_code_.push_back(code || braces > 0);
    braces -= static_cast<int>(one.text == "}" && braces > 0);
  }
}

const Token& Phrase::token(int at) const {
  static const Token none{Token::Kind::mark};
  return at >= 0 && at < size() ? tokens_[at] : none;
}

bool Phrase::is(int at, std::string_view words) const {
  return !word(at).empty() && is_one_of(word(at), words);
}

bool Phrase::has(Stretch stretch, Signal signal) const {
  for (int at = stretch.first; at < stretch.end; ++at) {
    if (is(at, signal) && !is_code(at)) return true;
  }
  return false;
}

bool Phrase::is_content(int at) const {
  if (token(at).kind != Token::Kind::word) return token(at).kind == Token::Kind::digits;
  // "Plan A", "the US".
  const bool label = at > 0 && token(at).capital && word(at).size() <= 2 && word(at) != "i" &&
                     token(at - 1).kind == Token::Kind::word;
  return label || word(at) == "without" ||
         claims::class_of_word(word(at), english_) == claims::WordClass::content;
}

bool Phrase::looks_like_verb(int at) const {
  if (token(at).capital || is_code(at) || is(at - 1, Signal::determiner)) return false;
  if (is(at - 1, "we you they i it will must can may should shall")) return true;
  if (is(at + 1, "the a an") && is_content(at - 1)) return true;
  if (word(at).ends_with("ed")) return is(at - 1, Signal::auxiliary) || !is_content(at + 1);
  if (!word(at).ends_with('s') || !is_content(at - 1)) return false;
  return is(at + 1, Signal::determiner) || token(at + 1).kind == Token::Kind::digits ||
         is(at + 1, "out up after at about within") || is(at + 1, Signal::may_start_value);
}

std::string_view Phrase::written(Stretch stretch) const {
  const std::string_view last = token(stretch.end - 1).text;
  return {token(stretch.first).text.begin(), last.end()};
}

void Phrase::add_cues(Stretch stretch, Place place, Domain domain, std::vector<Cue>& cues) const {
  int last = -2;
  for (int at = stretch.first; at < stretch.end; ++at) {
    if (word(at) == "-" && token(at).attached && last == at - 1) last = at;
    if (token(at).kind == Token::Kind::mark) continue;
    const int second = at + (is(at + 1, "- to") ? 2 : 1);
    const auto pair = second < stretch.end && word(at) != "logs"
                          ? meaning_of(word(at), word(second), domain)
                          : std::nullopt;
    if (!pair && !is_content(at)) continue;
    const Meaning meaning = pair ? *pair : meaning_of(word(at), domain);
    const bool opens = at == 0 || is(at - 1, ": ; \" “ ( | — ] -");
    const bool coded =
        is_code(at) || std::ranges::any_of(word(at), is_digit) || word(at - 1) == "@";
    const bool inner_capital = std::ranges::any_of(token(at).text.substr(1), is_upper);
    const int end = pair ? second + 1 : at + 1;
    cues.push_back({{.id = meaning.id,
                     .role = meaning.role,
                     .place = place,
                     .name = coded || inner_capital ||
                             (token(at).capital &&
                              (!opens || (place == Place::core && !word(at).ends_with('s') &&
                                          word(at + 1).ends_with('s') && looks_like_verb(at + 1) &&
                                          meaning.role == Role::plain))),
                     .capital = token(at).capital,
                     .joined = last == at - 1,
                     .verb = looks_like_verb(at)},
                    std::string(written({at, end}))});
    last = at = end - 1;
  }
}

bool Phrase::is_name_part(int at) const {
  return token(at).kind == Token::Kind::word &&
         (word(at - 1) == "@" || (token(at).capital && (is_content(at) || is(at, "will may"))));
}

// "Priya Raman", "@priya", "the platform team", "Priya and Dan".
Stretch Phrase::name_from(int at) const {
  while (is(at, "the our now still currently")) ++at;
  for (int last = at + 1; last < at + 3 && is_content(last - 1); ++last) {
    if (is(last, "team group squad department guild")) return {at, last + 1};
  }
  int end = at;
  for (int next = at; next < at + (2 * kLongestName); ++next) {
    if (is_name_part(next)) {
      end = next + 1;
    } else if (word(next) != "@" &&
               (end != next || end == at || !is(next, "and & - van von de da"))) {
      break;
    }
  }
  return {at, word(end) == "'" ? at : end};
}

// "Is", also in "Sam's the owner" but not in "Sam's manager".
bool Phrase::is_copula(int at) const {
  return is(at, "is are remains") ||
         (word(at) == "s" && word(at - 1) == "'" &&
          (is(at + 1, "the in responsible accountable now still") ||
           (word(at + 1).ends_with("ing") && is(at + 2, Signal::determiner))));
}

Stretch Phrase::name_before(int end) const {
  while (is(end - 1, "is are has the now still currently who , remains")) --end;
  if (const int verb = word(end) == "s" ? end : end - 1; word(verb) == "s" && is_copula(verb)) {
    Stretch name{verb - 1, verb - 1};
    while (is_name_part(name.first - 1)) --name.first;
    return name;
  }
  for (int first = std::max(end - kLongestName, 0); first < end; ++first) {
    if (const Stretch name = name_from(first); name.end == end && !name.empty()) return name;
  }
  return {};
}

void Phrase::add_owners(std::vector<Found>& values) const {
  for (int at = 0; at < size(); ++at) {
    if (!is(at, Signal::may_name_owner) || is_code(at)) continue;
    const int next = at + (word(at + 1) == "after" ? 2 : 1);
    if (is(at, "looks looked") && next == at + 1) continue;
    Stretch name;
    if (word(at) == "pm" && (token(at).text != "PM" || token(at - 1).kind == Token::Kind::digits))
      continue;
    const bool is_noun =
        is(at, "owner owners ownership dri maintainer maintainers lead leader manager contact pm");
    if (word(next) == "by" || (is(at, "belongs assigned") && word(next) == "to") ||
        (word(at) == "responsibility" && word(next) == "of")) {
      name = name_from(next + 1);
    } else if (word(at) == "responsibility" && word(at - 2) == "'") {
      // "Nadia's responsibility".
      for (name = {at - 2, at - 2}; is_name_part(name.first - 1);) --name.first;
    } else if (is_noun) {
      if (is(at - 1, "a an co")) continue;
      if (is(at, "owner dri") && is(at - 1, "— - ( , |")) name = name_from(next);
      // "The owner of the Billing API is Priya".
      for (int link = next; name.empty() && link < next + kLongestName + 2; ++link) {
        if (is(link, ": is are with")) name = name_from(link + (word(link + 1) == ":" ? 2 : 1));
      }
      for (int link = at - 1; name.empty() && link >= 0 && link > at - kLongestName; --link) {
        if (is_copula(link) && word(link + 1) != "one") name = name_before(link);
      }
    } else if (is(at, "taken took")) {
      if (word(next) == "over") name = name_before(at);
    } else if (is(at, "owned led maintained managed headed")) {
      continue;  // Somebody did, once.
    } else if (word(at).ends_with("ing")) {
      const bool has_object = is(next, "the our") || token(next).capital;
      if (has_object && is_copula(at - (is(at - 1, "now still currently") ? 2 : 1)))
        name = name_before(at);
    } else if (word(at) == "charge") {
      if (word(at - 1) == "in") name = name_before(at - 1);
    } else if (!is(at, "run belongs assigned") &&
               (!is(at, "runs answers") || is(next, "the our for") || token(next).capital)) {
      name = name_before(at);
    }
    const auto overlaps = [&](const Found& other) {
      return other.tokens.first < name.end && name.first < other.tokens.end;
    };
    if (name.empty() || std::ranges::any_of(values, overlaps)) continue;
    values.push_back({.tokens = name, .kind = StatedKind::owner});
  }
}

}  // namespace ibid::facts
