#include "retrieval/filters/narrowing.h"

#include <cmath>
#include <set>

#include "document/scanning.h"
#include "index/stem.h"
#include "index/words.h"
#include "retrieval/filters/filter_reader.h"

namespace ibid {
namespace {

using Kind = FilterLabel::Kind;
using Certainty = Filter::Certainty;
using Places = decltype(Filter::places);

// Past this it is a pasted text, whose dates and tags are not the user's.
constexpr int kLongestQuestion = 120;
constexpr std::size_t kMostSubjects = 16;
// Choosing which to drop takes time in the cube of their number.
constexpr std::size_t kMostFilters = 12;
constexpr float kOtherSpellingWeight = 0.6F;

// They say what to do with the notes, or what any note does, so a note need not have them.
constexpr std::string_view kLightWords =
    "list show give tell name find summarise summarize summary overview recap please all every "
    "each everything anything something thing things note notes file files page pages document "
    "documents entry entries item items happen happens happened happening going go goes went done "
    "doing "
    "work worked working say says said write wrote written mention mentions mentioned discuss "
    "discussed talk talked decide decided agree agreed make made take took get got know learn "
    "learned learnt read finish finished watch watched see saw seen visit visited feel felt meet "
    "met held new latest recent recently up so far there exist ever still currently now only just "
    "edit edited modify modified change changed update updated touch touched due deadline "
    "deadlines scheduled planned coming upcoming task tasks need directly indirectly else other "
    "compare versus vs not t don doesn didn isn aren";

bool is_subject(std::string_view word) {
  return !is_english_function_word(word) && !is_one_of(word, kLightWords);
}

std::set<std::string> words_outside(const Tokens& in, std::span<const Phrase> phrases) {
  std::string rest(in.text());
  for (const auto [first, last] : phrases) {
    const std::size_t size = in.typed(first, last).size();
    rest.replace(in.start(first), size, size, ' ');
  }
  std::set<std::string> found;
  const Words words(rest);
  for (const Word& word : words) found.emplace(words.text(word));
  return found;
}

// What the question asks about, apart from its filters.
class Subjects {
 public:
  Subjects(const Snapshot& snapshot, const Query& query, const std::set<std::string>& words) {
    for (const Term& term : query.terms) {
      if (term.is_phrase() || !words.contains(term.words[0]) || !is_subject(term.words[0]))
        continue;
      any_ = true;
      any_new_ = any_new_ || !term.carried;
      if (subjects_.size() == kMostSubjects) break;
      NoteMask notes = notes_saying(snapshot, term);
      const auto count = static_cast<float>(notes.count());
      if (count == 0) continue;
      const float rarity = std::log1p(static_cast<float>(snapshot.totals().notes) / count);
      subjects_.emplace_back(std::move(notes), term.weight * rarity);
    }
  }

  bool any() const { return any_; }
  bool any_new() const { return any_new_; }

  // The weight of those that the fullest of these notes has.
  float best_in(const NoteMask& notes) const {
    NoteMask with_any = notes - notes;
    for (const auto& [having, weight] : subjects_) with_any |= having & notes;
    float best = 0;
    for (const std::uint32_t note : with_any.notes()) {
      float sum = 0;
      for (const auto& [having, weight] : subjects_) sum += having.has(note) ? weight : 0;
      best = std::max(best, sum);
    }
    return best;
  }

 private:
  std::vector<std::pair<NoteMask, float>> subjects_;
  bool any_ = false;
  bool any_new_ = false;
};

void join_into(Filter& first, Filter second) {
  first.label += " or " + second.label;
  first.notes |= second.notes;
  if (second.loosely)
    first.loosely = first.loosely ? * first.loosely |= *second.loosely : *second.loosely;
  first.named.append_range(second.named);
  first.named_has_links = first.named_has_links || second.named_has_links;
  if (!first.places || !second.places) return;
  first.places = [one = first.places, other = second.places](const Document& note) {
    std::vector<Range> places = one(note);
    places.append_range(other(note));
    return places;
  };
}

// The tasks that pass all the filters. What a note says of itself, in its properties or title,
// holds for each of its tasks; but not who was there, and not its date if a task has its own.
std::vector<Range> tasks_passing(const Document& note, const Places& tasks,
                                 std::span<const std::pair<Kind, Places>> others) {
  const auto is_of_note = [&](Range place) {
    const auto blocks = overlapping(note.blocks, place);
    return !blocks.empty() &&
           (blocks.front().kind == BlockKind::property ||
            (blocks.front().kind == BlockKind::heading && blocks.front().level == 1));
  };
  std::vector<Range> passing = tasks(note);
  for (const auto& [kind, of_filter] : others) {
    const std::vector<Range> places = of_filter(note);
    const bool of_note =
        places.empty() || (kind != Kind::person && std::ranges::any_of(places, is_of_note));
    std::set<Offset> starts;
    for (const Range place : places) starts.insert(place.start);
    std::erase_if(passing, [&](Range task) {
      if (of_note && (kind != Kind::date || overlapping(note.dates, task).empty())) return false;
      const auto place = starts.lower_bound(task.start);
      return place == starts.end() || *place >= task.end;
    });
  }
  return passing;
}

// Decides which filters to apply.
class Narrower {
 public:
  Narrower(const Snapshot& snapshot, const Query& query, const Tokens& in, std::vector<Filter> read)
      : query_(query),
        in_(in),
        phrases_(phrases_of(read)),
        subjects_(snapshot, query, words_outside(in, phrases_)),
        all_(NoteMask::of_folder(snapshot, query.folder)) {
    if (query.within) all_ &= NoteMask(*query.within);
    for (Filter& filter : read) take(std::move(filter));
    for (std::size_t count = 0; Entry& entry : entries_) {
      entry.applied = ++count <= kMostFilters && !(passing_alone(entry.filter) & all_).empty();
    }
    while (!leaves_enough()) drop_one();
  }

  Narrowed result(std::shared_ptr<const Snapshot> snapshot) const;

 private:
  struct Entry {
    Filter filter;
    std::vector<Phrase> phrases;
    bool applied = true;
  };

  static std::vector<Phrase> phrases_of(const std::vector<Filter>& filters) {
    std::vector<Phrase> phrases(filters.size());
    std::ranges::transform(filters, phrases.begin(), &Filter::phrase);
    return phrases;
  }

  bool is_carried(Phrase phrase) const {
    const Term typed = phrase_of(in_.typed(phrase.first, phrase.last));
    return std::ranges::none_of(query_.terms, [&](const Term& term) {
      return !term.carried && !term.is_phrase() &&
             std::ranges::contains(typed.words, term.words[0]);
    });
  }

  // "Which of them did I like best?"
  bool picks_from_list() const {
    for (int at = in_.size() - 1; at > 0 && !in_.gap(at).contains('?'); --at) {
      if (in_.is(at, "them these those") && in_.is(at - 1, "of among")) return true;
    }
    return false;
  }

  void take(Filter filter) {
    const bool follows_up = std::ranges::any_of(query_.terms, &Term::carried);
    // A follow-up that asks something new may have left the earlier filters behind.
    if (follows_up && subjects_.any_new() && is_carried(filter.phrase) && !picks_from_list()) {
      filter.certainty = Certainty::guess;
      filter.reported = filter.enumerates = false;
    }
    const Phrase phrase = filter.phrase;
    for (Entry& entry : entries_) {
      if (entry.filter.kind != filter.kind || entry.filter.of_tasks != filter.of_tasks) continue;
      const int last = entry.phrases.back().last;
      const bool adjacent = phrase.first - last <= 1 && !in_.gap(last).contains('?');
      if (follows_up && !adjacent) {
        entry.filter = std::move(filter);
      } else if ((adjacent && in_.is(last, "or")) ||
                 (filter.alternative && entry.filter.alternative)) {
        join_into(entry.filter, std::move(filter));
      } else {
        continue;
      }
      entry.phrases.push_back(phrase);
      return;
    }
    entries_.push_back({std::move(filter), {phrase}});
  }

  NoteMask passing_alone(const Filter& filter) const {
    NoteMask notes = filter.notes;
    if (filter.loosely && (subjects_.any() || filter.kind == Kind::tag)) {
      notes |= *filter.loosely;
    }
    return notes;
  }

  NoteMask passing(const Entry* without, bool with_named = true) const {
    NoteMask notes = all_;
    for (const Entry& entry : entries_) {
      if (entry.applied && &entry != without) notes &= passing_alone(entry.filter);
    }
    const bool alone = std::ranges::count_if(entries_, &Entry::applied) == 1;
    for (const Entry& entry : entries_) {
      if (!with_named || !entry.applied || &entry == without) continue;
      if (!alone && !entry.filter.named_has_links) continue;
      for (const std::uint32_t note : entry.filter.named) {
        if (all_.has(note)) notes.add(note);
      }
    }
    return notes;
  }

  bool enumerates() const {
    return std::ranges::any_of(entries_,
                               [](const Entry& e) { return e.applied && e.filter.enumerates; });
  }

  // The less certain a filter is, the less of the question's subject it may cost.
  bool leaves_enough() const {
    constexpr std::array kShareNeeded = {0.99F, 0.45F, 0.0F};
    if (std::ranges::none_of(entries_, &Entry::applied)) return true;
    if (passing(nullptr, false).empty()) return false;
    if (enumerates()) return true;
    const float best = subjects_.best_in(passing(nullptr));
    if (best == 0) return subjects_.best_in(all_) == 0;
    return std::ranges::all_of(entries_, [&](const Entry& entry) {
      const float share = kShareNeeded.at(std::to_underlying(entry.filter.certainty));
      return !entry.applied || best >= share * subjects_.best_in(passing(&entry));
    });
  }

  // The least certain one whose loss is enough, or else the least certain of all.
  void drop_one() {
    std::vector<Entry*> order;
    for (Entry& entry : entries_) {
      if (entry.applied) order.push_back(&entry);
    }
    std::ranges::stable_sort(order, {}, [](const Entry* entry) {
      const Filter& filter = entry->filter;
      return std::tuple(filter.enumerates, filter.certainty, filter.kind != Kind::person,
                        filter.kind == Kind::link);
    });
    for (Entry* entry : order) {
      entry->applied = false;
      if (leaves_enough()) return;
      entry->applied = true;
    }
    order.front()->applied = false;
  }

  const Query& query_;
  const Tokens& in_;
  const std::vector<Phrase> phrases_;
  const Subjects subjects_;
  NoteMask all_;
  std::vector<Entry> entries_;
};

Narrowed Narrower::result(std::shared_ptr<const Snapshot> snapshot) const {
  Narrowed narrowed{query_};
  const bool narrows = std::ranges::any_of(entries_, &Entry::applied);
  bool complete = true;
  std::vector<Phrase> spent;
  std::vector<std::pair<Kind, Places>> places;
  Places tasks;
  for (const auto& [filter, phrases, applied] : entries_) {
    if (applied || filter.reported || narrows)
      narrowed.labels.push_back({filter.kind, filter.label, applied});
    complete = complete && applied;
    if (!applied) continue;
    if (filter.of_tasks) {
      tasks = filter.places;
    } else if (filter.places) {
      places.emplace_back(filter.kind, filter.places);
    }
    // A name still tells which sentences matter.
    if (filter.negated || (filter.kind != Kind::person && filter.kind != Kind::link)) {
      spent.append_range(phrases);
    }
  }
  // A tag that nobody uses must not make the question look as if it were about something unknown.
  if (!complete && subjects_.any()) {
    const std::set<std::string> rest = words_outside(in_, phrases_);
    std::erase_if(narrowed.query.terms, [&](const Term& term) {
      return !rest.contains(term.words.front()) && notes_saying(*snapshot, term).empty();
    });
    narrowed.query.lookup.reset();
  }
  if (!narrows) return narrowed;

  const NoteMask notes = passing(nullptr);
  // "Who is @ada?" and "who owns the ledger?" ask for one fact, not for a list.
  const bool one_fact = (in_.is(0, "who") && in_.is(1, "is s") && in_.size() < 5) ||
                        (in_.is(0, "who where") && entries_.front().filter.kind == Kind::link &&
                         passing(nullptr, false).count() == 1);
  const bool all_wanted =
      subjects_.any() ? enumerates() && subjects_.best_in(notes) == 0 : !one_fact;
  std::vector<std::uint32_t> passed = notes.notes();
  if (tasks) {
    const bool has_others = !places.empty();
    tasks = [tasks, places](const Document& note) { return tasks_passing(note, tasks, places); };
    places = {{Kind::type, tasks}};
    std::erase_if(passed, [&](std::uint32_t note) {
      return has_others && tasks(snapshot->read(note)->document).empty();
    });
  }
  Query& query = narrowed.query;
  query.within = NoteSet{std::move(snapshot), std::move(passed), all_wanted && (complete || tasks)};
  query.within->places = [places](const Document& note) {
    std::vector<std::uint32_t> starts;
    for (const auto& [kind, of_filter] : places) {
      for (const Range place : of_filter(note)) starts.push_back(place.start);
    }
    std::ranges::sort(starts);
    return starts;
  };

  const std::set<std::string> left = words_outside(in_, spent);
  const auto is_spent = [&](const Term& term) {
    return !std::ranges::all_of(term.words,
                                [&](const std::string& word) { return left.contains(word); });
  };
  // A search needs some term.
  if (!std::ranges::all_of(query.terms, is_spent)) {
    std::erase_if(query.terms, is_spent);
    query.subjects = std::min(query.subjects, query.terms.size());
    query.lookup.reset();
  }
  return narrowed;
}

}  // namespace

Narrowed narrow(Index& index, const Query& query, Date today) {
  const Tokens in(query.text);
  if (in.size() > kLongestQuestion) return {query};
  auto snapshot = query.within ? query.within->snapshot : index.snapshot();
  FilterReader reader(index, *snapshot, in, today);
  Narrowed narrowed =
      reader.filters.empty()
          ? Narrowed{query}
          : Narrower(*snapshot, query, in, std::move(reader.filters)).result(snapshot);
  for (Term& spelling : reader.other_spellings) {
    spelling.weight = kOtherSpellingWeight;
    narrowed.query.add(std::move(spelling));
  }
  return narrowed;
}

}  // namespace ibid
