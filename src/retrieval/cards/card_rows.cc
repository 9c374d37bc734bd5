#include "retrieval/cards/card_rows.h"

#include <algorithm>
#include <array>

#include "base/format.h"
#include "base/text.h"
#include "document/scanning.h"
#include "index/link_terms.h"
#include "retrieval/ranking/snippet.h"

namespace ibid {
namespace {

using Matches = TermMatcher::Matches;
using Name = CardRow::Name;
using Timing = CardRow::Timing;

// Shares are of the subject's words, with rare ones counting most.
constexpr float kFittingShare = 0.6F;
constexpr float kSureShare = 0.85F;
constexpr float kFittingCosine = 1.1F * kRelated;
constexpr float kSureCosine = 2 * kRelated;
constexpr float kNameWeight = 0.5F;
// A row needs this share of the best score, and to be put in order of time, the higher one.
constexpr float kListedShare = 0.45F;
constexpr float kRivalShare = 0.8F;
constexpr float kClearLead = 1.4F;
constexpr std::size_t kMostWordsShown = 5;
constexpr std::size_t kLongestShown = 400;

bool lies_in(Date date, const std::optional<DateRange>& range) {
  return range && range->contains(date);
}

// A date by which a note can be placed in time.
struct Dated {
  enum class Kind : std::uint8_t { beside_subject, of_note, property, elsewhere };  // Best first.

  Kind kind;
  Date date;
  Range range;
  std::string_view verb;
};

class Reading {
 public:
  Reading(const Hit& hit, const TermMatcher& matcher)
      : document_(hit.note->document), matcher_(matcher) {
    const std::string_view name = without_extension(file_name(hit.note->path));
    names_ = document_.aliases;
    names_.insert(names_.end(), {document_.title, std::string(name)});
    in_name_ = matcher.matches(join(names_, "\n"));
    // Its folder, type and tags describe all of a note.
    std::string labels = formatted("{}\n{}", hit.note->path, join(document_.types, "\n"));
    for (const Mention& tag : document_.tags) {
      if (document_.front_matter.value_or(Range()).contains(tag.range)) labels += '\n' + tag.name;
    }
    in_labels_ = in_name_ | matcher.matches(labels);
    for (const RankedPassage& ranked : hit.passages) {
      const Matches found = matches_in(document_.passages[ranked.index]);
      if (matcher.share(found) > matcher.share(found_)) found_ = found;
      cosine_ = std::max(cosine_, ranked.cosine.value_or(0));
    }
  }

  const Matches& found() const { return found_; }
  float share() const { return matcher_.share(found_); }
  float name_share() const { return matcher_.share(in_name_); }
  float cosine() const { return cosine_; }

  Name name(const Query& query) const {
    if (query.terms.empty() || name_share() < 0.999F) return Name::other;
    const auto is_subject = [&](const std::string& name) {
      return matcher_.share(matcher_.matches(name)) > 0.999F &&
             parse_question(clip(name, Query::kMaxBytes)).subjects <= query.subjects;
    };
    return std::ranges::any_of(names_, is_subject) ? Name::is_subject : Name::has_words;
  }

  std::vector<Dated> dates(bool without_done_tasks) const {
    std::vector<Dated> all;
    const bool is_all_about_it = suffices(in_labels_);
    for (const Passage& passage : document_.passages) {
      if (!passage.date && overlapping(document_.dates, passage.range).empty()) continue;
      if (!is_all_about_it && !suffices(matches_in(passage))) continue;
      if (passage.date)
        all.push_back({Dated::Kind::of_note, *passage.date, passage.range, "dated"});
      if (passage.front_matter) continue;
      for (const Block& block : overlapping(document_.blocks, passage.range)) {
        add_dates(block, is_all_about_it, without_done_tasks, all);
      }
    }
    for (const Property& property : document_.properties) {
      if (!is_all_about_it || !property.of_note || property.values.empty() ||
          is_one_of(ascii_lower(property.name), "updated modified edited lastmod")) {
        continue;
      }
      if (const auto found = find_date(property.values.front())) {
        all.push_back({Dated::Kind::property, found->date, property.range, property.name});
      }
    }
    return all;
  }

 private:
  bool suffices(const Matches& matches) const {
    return matcher_.share(matches) >= kRivalShare * share();
  }

  Matches matches_in(const Passage& passage) const {
    return in_labels_ | matcher_.matches(join(passage.headings, "\n")) |
           matcher_.matches(readable_text(document_, passage.range));
  }

  void add_dates(const Block& block, bool is_all_about_it, bool without_done_tasks,
                 std::vector<Dated>& all) const {
    const auto mentions = overlapping(document_.dates, block.range);
    const auto tasks = overlapping(document_.tasks, block.range);
    const Task* task = tasks.empty() ? nullptr : &tasks.front();
    if (task != nullptr && without_done_tasks && task->state >= Task::State::done) return;
    if (mentions.empty() && (task == nullptr || !task->due)) return;
    auto kind = Dated::Kind::elsewhere;
    if (!is_all_about_it) {
      const Matches own = matcher_.matches(readable_text(document_, block.range));
      if (!suffices(in_labels_ | own)) return;
      // A task for Priya in the note of a meeting is no meeting with Priya.
      if (suffices(own) || !document_.date) kind = Dated::Kind::beside_subject;
    }
    if (task != nullptr && task->due) return all.push_back({kind, *task->due, block.range, "due"});
    for (const DateMention& mention : mentions) {
      all.push_back({kind, mention.date, block.range, "mentions"});
    }
  }

  const Document& document_;
  const TermMatcher& matcher_;
  std::vector<std::string> names_;
  Matches in_name_;
  Matches in_labels_;
  Matches found_;
  float cosine_ = 0;
};

bool comes_before(Date a, Date b, NoteOrder order) {
  return order == NoteOrder::last ? a > b : a < b;
}

std::optional<Dated> best_date(std::vector<Dated> dates, NoteOrder order, Date today) {
  std::erase_if(dates, [&](const Dated& one) {
    return order == NoteOrder::next ? one.date < today
                                    : order != NoteOrder::best && one.date > today;
  });
  const auto best = std::ranges::min_element(dates, [&](const Dated& a, const Dated& b) {
    return a.kind != b.kind ? a.kind < b.kind : comes_before(a.date, b.date, order);
  });
  return best == dates.end() ? std::nullopt : std::optional(*best);
}

// False if the note is not of the days that are wanted.
bool place_in_time(CardRow& row, const Reading& reading, const CardCriteria& criteria) {
  const Document& document = row.span.note->document;
  if (criteria.order == NoteOrder::best && row.when && lies_in(*row.when, criteria.only)) {
    return true;
  }
  std::vector<Dated> dates = reading.dates(criteria.order == NoteOrder::next);
  if (criteria.only) {
    // A note of this year is not one of last year for mentioning it.
    std::erase_if(dates, [&](const Dated& one) {
      return !lies_in(one.date, criteria.only) ||
             (document.date && one.kind == Dated::Kind::elsewhere);
    });
    if (dates.empty()) return false;
  }
  auto chosen = best_date(dates, criteria.order, criteria.today);
  if (chosen && criteria.order != NoteOrder::best) {
    const bool in_passing =
        chosen->kind == Dated::Kind::elsewhere && (document.date || reading.found().none());
    row.timing = in_passing ? Timing::in_passing : Timing::fits;
  } else if (criteria.only) {
    chosen = best_date(dates, NoteOrder::best, criteria.today);
  }
  if (!chosen) return true;
  row.when = chosen->date;
  row.why.push_back(formatted("{} {}", chosen->verb, date_text(chosen->date)));
  if (chosen->kind != Dated::Kind::of_note || row.span.context().date != chosen->date) {
    row.span = span_at(row.span.vault, row.span.note, chosen->range);
  }
  return true;
}

std::vector<std::string> reasons(const Reading& reading, Name name, const Query& query) {
  std::vector<std::string> words;
  for (std::size_t i = 0; i < query.terms.size() && words.size() < kMostWordsShown; ++i) {
    if (reading.found()[i] && query.terms[i].weight >= 1) {
      words.push_back(query.terms[i].words.front());
    }
  }
  std::vector<std::string> why;
  if (!words.empty()) {
    why.push_back(
        formatted("{} {}", name == Name::other ? "contains" : "name has", join(words, ", ")));
  }
  if (reading.cosine() >= kRelated && reading.share() < kSureShare) {
    why.emplace_back("similar in meaning");
  }
  return why;
}

// What people want to see is the text, not the front matter; and its opening, if the match is with
// the note as a whole.
Span passage_to_show(const std::string& vault, const Hit& hit, bool as_a_whole) {
  const std::vector<Block>& blocks = hit.note->document.blocks;
  const auto opening = std::ranges::find_if(blocks, [](const Block& block) {
    constexpr std::size_t kShortest = 40;  // Less is a macro or a property.
    return block.kind == BlockKind::paragraph && block.range.size() >= kShortest;
  });
  if (as_a_whole && opening != blocks.end()) return span_at(vault, hit.note, opening->range);
  const std::vector<Passage>& passages = hit.note->document.passages;
  std::uint32_t index = hit.passages.front().index;
  if (passages[index].front_matter) {
    const auto text = std::ranges::find(passages, false, &Passage::front_matter);
    if (text != passages.end()) index = static_cast<std::uint32_t>(text - passages.begin());
  }
  return {vault, hit.note, index, passages[index].range};
}

bool links_to(const Note& from, const Note& to) {
  const std::string name = link_stem(file_name(to.path));
  return std::ranges::any_of(from.document.links, [&](const Link& link) {
    const std::string target = link_stem(link.target);
    return !link.external && file_name(target) == name &&
           (target.starts_with('.') || link_stem(to.path).ends_with(target));
  });
}

}  // namespace

CardRows card_rows(const std::string& vault, const Ranking& ranking, const Query& query,
                   const CardCriteria& criteria) {
  const auto matcher = std::make_shared<const TermMatcher>(ranking.matcher);
  const bool any_fits = query.terms.empty() || (query.within && query.within->is_the_answer);
  CardRows found;
  float scale = 0;
  for (const Hit& hit : ranking.hits) {
    const Reading reading(hit, *matcher);
    const float closeness =
        std::max(reading.share() / kFittingShare, reading.cosine() / kFittingCosine);
    // A vault's scores are relative to its own best hit; how close that is compares across vaults.
    if (scale == 0 && hit.score > 0) scale = std::max(closeness, 1.0F) / hit.score;
    found.may_have_more = any_fits || reading.share() >= kSureShare;
    if (!any_fits && closeness < 1) continue;
    const Name name = reading.name(query);
    CardRow row{.span = passage_to_show(vault, hit, name != Name::other || query.terms.empty()),
                .score = hit.score * scale * (1 + (kNameWeight * reading.name_share())),
                .share = reading.share(),
                .is_sure = found.may_have_more || reading.cosine() >= kSureCosine,
                .name = name,
                .matcher = matcher};
    row.when = row.span.context().date;
    row.why = reasons(reading, row.name, query);
    if (row.when && lies_in(*row.when, criteria.named)) {
      row.score *= kClearLead;
      // "Yesterday's note" is the one that has that day for a name.
      const std::string_view file = without_extension(file_name(hit.note->path));
      if (any_fits && criteria.named->first == criteria.named->last &&
          std::ranges::count_if(file, [](char c) { return is_alnum(c) && !is_digit(c); }) == 0) {
        row.name = Name::is_subject;
      }
    } else if (criteria.named) {
      row.is_sure = false;  // It only mentions those days.
    }
    const bool by_time = criteria.order != NoteOrder::best || criteria.only;
    if (!by_time || place_in_time(row, reading, criteria)) found.rows.push_back(std::move(row));
  }
  return found;
}

void settle_rows(std::vector<CardRow>& rows, NoteOrder order) {
  if (rows.empty()) return;
  const float best = std::ranges::max(rows, {}, &CardRow::score).score;
  const float best_share = std::ranges::max(rows, {}, &CardRow::share).share;
  std::erase_if(rows, [&](const CardRow& row) {
    return row.score < kListedShare * best && row.share < kSureShare;
  });
  // A later note on something else is not the last one on this.
  for (CardRow& row : rows) {
    const bool is_rival = best_share >= kFittingShare ? row.share >= kRivalShare * best_share
                                                      : row.score >= kRivalShare * best;
    if (!is_rival) row.timing = Timing::none;
  }
  std::ranges::stable_sort(rows, [&](const CardRow& a, const CardRow& b) {
    if (a.timing != b.timing) return a.timing > b.timing;
    if (a.timing != Timing::none && a.when != b.when) return comes_before(*a.when, *b.when, order);
    if ((a.name == Name::is_subject) != (b.name == Name::is_subject)) return a.name > b.name;
    return a.score > b.score;
  });
}

void finish_rows(std::span<CardRow> rows) {
  for (CardRow& row : rows) {
    if (row.span.range == row.span.context().range || row.span.range.size() > kLongestShown) {
      row.span = snippet(std::move(row.span), *row.matcher);
    }
    const auto linker = std::ranges::find_if(rows, [&](const CardRow& other) {
      return &other != &row && other.span.vault == row.span.vault &&
             links_to(*other.span.note, *row.span.note);
    });
    if (linker != rows.end()) row.why.push_back("linked from " + linker->span.note->document.title);
  }
}

bool first_is_clearly_ahead(std::span<const CardRow> rows, NoteOrder order) {
  if (rows.empty() || !rows[0].is_sure) return false;
  if (order != NoteOrder::best) {
    return rows[0].timing == Timing::fits &&
           (rows.size() == 1 || rows[1].timing != Timing::fits || rows[1].when != rows[0].when ||
            rows[0].name > rows[1].name);
  }
  return std::ranges::all_of(rows.subspan(1), [&](const CardRow& other) {
    if (rows[0].name != other.name) return rows[0].name > other.name;
    return rows[0].name == Name::other && rows[0].score >= kClearLead * other.score;
  });
}

}  // namespace ibid
