#include "grounding/claims/support.h"

#include <algorithm>

#include "base/clock.h"
#include "base/text.h"
#include "document/dates/dates.h"
#include "document/scanning.h"
#include "grounding/claims/additions.h"
#include "index/words.h"
#include "inference/calibration.h"

namespace ibid::claims {
namespace {

using Kind = Verdict::Kind;

// Shares of a claim's terms that the notes have.
constexpr float kClearShare = 0.6F;
constexpr float kLeastShare = 0.3F;
// Cosines, which are asked only for a claim below kClearShare.
constexpr float kClearLikeness = 0.65F;
constexpr float kLeastLikeness = 0.35F;
// The cosine from which two words count as synonyms.
constexpr float kSynonyms = 0.6F;
constexpr std::size_t kMaxSentences = 8;
constexpr std::size_t kSample = 2000;  // Bytes that tell a source's language.
// A claim with fewer terms is read together with the question.
constexpr std::size_t kFewTerms = 3;

bool is_asserted(const Term& term) { return !term.given && term.kind != Term::Kind::pronoun; }
bool is_checkable(const Term& term) {
  return term.kind == Term::Kind::name || (term.kind == Term::Kind::value && !term.value.loose);
}

// "The notes do not say" and "I could not find that", but not "The notes say that he did not go".
bool declines(std::string_view sentence) {
  constexpr std::string_view kNegators =
      "not no t nothing none cannot unable neither unclear unknown nicht keine nichts pas aucune "
      "nao non не нет 没 未 لا";
  constexpr std::string_view kSpeakers =
      "notes note excerpt excerpts sources provided given information context text i there "
      "available further notizen notas заметках заметки 笔记 الملاحظات mentioned specified stated";
  constexpr std::string_view kTelling =
      "say says mention mentions mentioned specify specifies specified state states stated "
      "contain contains information find know tell answer provide provides indicate details detail "
      "cover give list explain describe record include determine notes excerpts enthalten steht "
      "angaben dicen mencionan "
      "disent mentionnent информации сказано 提到 تذكر";
  constexpr int kReach = 5;
  const Words words(sentence);
  bool has_speaker = false;
  bool denies_telling = false;
  bool reports = false;  // What follows is what the notes do say.
  int left = 0;
  std::string_view before;
  for (const Word& each : words) {
    const std::string_view word = words.text(each);
    has_speaker = has_speaker || is_one_of(word, kSpeakers);
    if (left-- > 0 && is_one_of(word, kTelling)) denies_telling = true;
    if (is_one_of(word, kNegators)) {
      const bool follows_verb = is_one_of(before, kTelling);
      if (follows_verb && is_one_of(word, "nothing nichts nicht pas")) denies_telling = true;
      if (follows_verb || !reports) left = kReach;
    }
    if (is_one_of(word, "say says state states show shows")) reports = true;
    if (is_one_of(word, "but however although though")) reports = false;
    before = word;
  }
  return has_speaker && denies_telling;
}

bool is_courtesy(std::string_view sentence) {
  const std::string lower = ascii_lower(sentence);
  return std::ranges::any_of(split("let me know,i hope,hope this,hope that,feel free,if you "
                                   "need,if you want,if you would,if you'd,"
                                   "if you have,here is,here are,here's,i can ,i'm sorry,sorry,you "
                                   "may want,you might want,please ,"
                                   "you're welcome,happy to,sources:,source:,references:",
                                   ','),
                             [&](std::string_view start) { return lower.starts_with(start); });
}

}  // namespace

struct Support::Reading {
  std::vector<const Wording*> all;
  std::vector<const Wording*> nearest;
  std::vector<const Wording*> cited;  // Those of `nearest` that add more than a stray word.
  float share = 0;
};

Support::Support(Basis basis) : basis_(std::move(basis)) {
  for (std::size_t source = 0; source < basis_.sources.size(); ++source) add_source(source);
  for (const std::string& connection : basis_.connections)
    units_.push_back({read_wording(connection)});
  for (const Unit& unit : units_) {
    for (const Term& term : unit.terms) {
      if (term.kind == Term::Kind::name) names_.push_back(term.folded);
    }
  }
  std::ranges::sort(names_);
  for (Unit& unit : units_) settle_names(unit);
  granted_ = read_wording(basis_.question);
  add_context(granted_, read_wording(date_text(today())));
}

void Support::add_source(std::size_t source) {
  const Span& span = basis_.sources[source];
  const Document& document = span.note->document;
  const Language language = language_of(clip(texts_.emplace_back(source_text(span)), kSample));
  const std::size_t before = units_.size();
  const auto add = [&](Range range, const Wording& context) {
    const std::string text = readable_text(document, range);
    const auto header = table_header_at(document, range.start);
    Unit unit{header ? read_row(text, readable_text(document, *header), language)
                     : read_wording(text, language),
              source, range};
    add_context(unit, context);
    units_.push_back(std::move(unit));
  };
  const auto context_of = [&](const Passage& passage) {
    std::string text = document.title;
    for (const std::string& heading : passage.headings) (text += " > ") += heading;
    if (passage.date) (text += " > ") += date_text(*passage.date);
    return read_wording(text, language);
  };
  for (const Passage& passage : overlapping(document.passages, span.range)) {
    const Wording context = context_of(passage);
    for (const Range sentence : sentences(document, passage)) {
      if (sentence.end > span.range.start && sentence.start < span.range.end) {
        add(intersection(sentence, span.range), context);
      }
    }
  }
  if (units_.size() == before) add(span.range, context_of(span.context()));
}

void Support::settle_names(Wording& wording) const {
  for (Term& term : wording.terms) {
    if ((term.maybe_name ||
         (is_upper(term.text[0]) && term.kind == Term::Kind::word && term.senses.empty())) &&
        std::ranges::binary_search(names_, term.folded)) {
      term.kind = Term::Kind::name;
    }
  }
}

bool Support::quotes(std::string_view text) const {
  return std::ranges::any_of(texts_,
                             [&](const std::string& source) { return source.contains(text); });
}

// Takes the sentence that has most of the claim, then the one with most of the rest, and so on.
Support::Reading Support::read_against(const Wording& claim,
                                       std::span<const std::size_t> sources) const {
  Reading reading;
  const std::size_t count = claim.terms.size();
  std::vector<std::vector<float>> found;  // How much of each term each sentence has.
  for (const Unit& unit : units_) {
    if (unit.source && !sources.empty() && !std::ranges::contains(sources, *unit.source)) continue;
    reading.all.push_back(&unit);
    std::vector<float>& has = found.emplace_back(count);
    for (std::size_t i = 0; i < count; ++i) {
      const Term& term = claim.terms[i];
      for (const Term& said : unit.terms) {
        if (!matches(term, said)) continue;
        const bool exact = term.kind == Term::Kind::value || term.root == said.root;
        has[i] = std::max(has[i], (exact ? 1 : 0.8F) * (said.given ? 0.9F : 1));
      }
    }
  }
  std::vector<bool> covered(count);
  while (reading.nearest.size() < kMaxSentences) {
    std::size_t best = found.size();
    float best_score = 0;
    float best_gain = 0;
    for (std::size_t unit = 0; unit < found.size(); ++unit) {
      float gain = 0;
      float score = 0;
      for (std::size_t i = 0; i < count; ++i) {
        const Term& term = claim.terms[i];
        const bool is_new = !covered[i] && is_asserted(term);
        if (is_new) gain += found[unit][i] * (is_checkable(term) ? 2.0F : 1.0F);
        score += found[unit][i] * (is_new ? 1 : 0.3F);
      }
      if (gain > 0 && score > best_score) best = unit, best_score = score, best_gain = gain;
    }
    if (best == found.size()) break;
    const bool is_first = reading.nearest.empty();
    if (is_first || best_gain > 1.5F) reading.cited.push_back(reading.all[best]);
    reading.nearest.push_back(reading.all[best]);
    for (std::size_t i = 0; i < count; ++i) covered[i] = covered[i] || found[best][i] > 0;
  }
  float asserted = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const Term& term = claim.terms[i];
    if (!is_asserted(term)) continue;
    // The question's words count neither for a claim nor against it.
    const auto same = [&](const Term& other) { return matches(term, other); };
    if (covered[i] || std::ranges::none_of(granted_.terms, same)) ++asserted;
    if (covered[i]) ++reading.share;
  }
  reading.share /= std::max(asserted, 1.0F);
  return reading;
}

std::optional<float> Support::likeness(const Wording& claim, const Reading& reading) const {
  if (!basis_.embed || reading.cited.empty()) return std::nullopt;
  std::string said;
  for (const Wording* sentence : reading.cited) (said += sentence->text) += ' ';
  // The title helps a sentence that says "it", and drowns a short one.
  const std::vector<std::string> texts = {claim.text, said, reading.cited.front()->context + said};
  const std::vector<Embedding> vectors = basis_.embed(texts);
  if (vectors.size() != texts.size()) return std::nullopt;
  return std::max(cosine(vectors[0], vectors[1]), cosine(vectors[0], vectors[2]));
}

// A word that the note lacks is a fault, unless it only rewords one that the note has.
std::optional<Objection> Support::to_new_word(const Wording& claim, const Grounds& grounds) const {
  const std::optional<NewWord> found = new_word_in(claim, grounds);
  if (!found) return std::nullopt;
  std::vector<std::string> words = found->left_out;
  words.push_back(found->word);
  const auto vectors = basis_.embed ? basis_.embed(words) : std::vector<Embedding>();
  for (std::size_t i = 0; i + 1 < vectors.size(); ++i) {
    if (cosine(vectors[i], vectors.back()) >= kSynonyms) return std::nullopt;
  }
  return found->objection;
}

Verdict Support::judge(const Wording& claim, const Reading& reading) const {
  Verdict verdict{Kind::supported};
  const auto cite = [&](const Wording* sentence) {
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-static-cast-downcast): all are from units_.
    const auto* const unit = static_cast<const Unit*>(sentence);
    if (unit->source) verdict.sentences.push_back({*unit->source, unit->range});
  };
  const auto is_foreign = [&](const Wording* sentence) { return is_translation(claim, *sentence); };
  const bool translated = reading.nearest.empty() ? std::ranges::any_of(reading.all, is_foreign)
                                                  : is_foreign(reading.nearest.front());
  if (reading.share < kClearShare) {
    const auto cosine = translated ? std::nullopt : likeness(claim, reading);
    const bool is_close = cosine ? *cosine >= kLeastLikeness &&
                                       *cosine + reading.share >= kLeastLikeness + kLeastShare
                                 : reading.share >= kLeastShare;
    if (!is_close && !translated) return {Kind::unfounded, "nothing that was read says this"};
    if (cosine.value_or(0) < kClearLikeness) verdict.kind = Kind::plausible;
  }
  const auto& nearest = reading.nearest.empty() ? reading.all : reading.nearest;
  const std::span<const Wording* const> compared(nearest.data(),
                                                 std::min(nearest.size(), kMaxSentences));
  const Grounds grounds{compared, reading.all, granted_};
  std::optional<Objection> objection = objection_to(claim, grounds);
  if (!objection && !translated) objection = invented_clause_in(claim, grounds);
  if (!objection && !translated) objection = to_new_word(claim, grounds);
  if (objection) {
    verdict = {Kind::contradicted, std::move(objection->reason)};
    if (objection->against != nullptr || !reading.nearest.empty()) {
      cite(objection->against != nullptr ? objection->against : reading.nearest.front());
    }
    return verdict;
  }
  std::ranges::for_each(reading.cited, cite);
  return verdict;
}

Verdict Support::check(std::string_view sentence, std::span<const std::size_t> cited,
                       std::string_view header) const {
  if (texts_.empty()) return {};
  const Language usual = language_of(clip(texts_.front(), kSample)) == Language::other_latin
                             ? Language::other_latin
                             : Language::unknown;
  Wording claim =
      header.empty() ? read_wording(sentence, usual) : read_row(sentence, header, usual);
  settle_names(claim);
  const auto terms = static_cast<std::size_t>(std::ranges::count_if(claim.terms, is_asserted));
  const auto is_new = [&](const Term& term) {
    return is_asserted(term) && is_checkable(term) &&
           std::ranges::none_of(granted_.terms,
                                [&](const Term& other) { return matches(term, other); });
  };
  const bool has_facts = std::ranges::any_of(claim.terms, is_new);
  const bool has_values = std::ranges::any_of(claim.terms, [&](const Term& term) {
    return term.kind == Term::Kind::value && is_new(term) &&
           term.value.number != std::clamp(term.value.number, 1.0, 12.0);
  });
  const bool is_polite = !has_values && is_courtesy(sentence);
  if (is_polite && cited.empty()) return {};
  if (terms < kFewTerms && has_facts && header.empty()) add_context(claim, granted_);

  const Reading anywhere = read_against(claim, {});
  const bool is_about_notes = !has_values && declines(sentence);
  if (terms == 0) return {is_about_notes ? Kind::declines : Kind::no_claim};
  Verdict verdict;
  if (!cited.empty()) {
    const Reading reading = read_against(claim, cited);
    verdict = judge(claim, reading);
    // Another note may say it outright, where the cited one only has some of its words.
    const bool is_outdone = anywhere.share >= std::max(kClearShare, reading.share + 0.2F);
    const bool holds = verdict.kind == Kind::supported || verdict.kind == Kind::plausible;
    if (holds && !is_outdone && !is_about_notes) return verdict;
    Verdict other = judge(claim, anywhere);
    if (other.kind == Kind::supported || (holds && is_outdone) ||
        (verdict.kind == Kind::unfounded && other.kind != Kind::unfounded &&
         !other.sentences.empty())) {
      verdict = std::move(other);
    }
  } else {
    verdict = judge(claim, anywhere);
  }
  if (is_about_notes && (verdict.kind != Kind::supported || anywhere.share < 1))
    return {Kind::declines};
  if (is_polite && verdict.kind != Kind::contradicted) return {};
  // "Peanuts [1]." is a whole answer, and "Correct [1]." none that can be checked.
  const bool names_a_stranger =
      !cited.empty() && verdict.kind == Kind::unfounded && anywhere.share == 0 &&
      std::ranges::any_of(
          claim.terms, [](const Term& term) { return is_asserted(term) && term.senses.empty(); });
  const bool is_slight = terms < (verdict.kind == Kind::unfounded ? kFewTerms : 2);
  return is_slight && !has_facts && !names_a_stranger ? Verdict() : verdict;
}

}  // namespace ibid::claims
