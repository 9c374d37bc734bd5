#include "insight/facts/contradictions.h"

#include <algorithm>
#include <limits>
#include <map>
#include <set>

#include "base/clock.h"
#include "base/hash.h"
#include "index/fact_terms.h"
#include "index/name_terms.h"
#include "insight/facts/comparison.h"
#include "insight/facts/shelf.h"
#include "insight/facts/ties.h"

namespace ibid {
namespace {

using facts::Agreement;
using facts::Matter;
using facts::Shelf;
using facts::Shelved;
using facts::Tie;

constexpr std::size_t kEverything = std::numeric_limits<std::size_t>::max();
constexpr std::size_t kFewNotes = 20;
constexpr std::size_t kMostRivals = 32;
// What has more values than this is a log of measurements.
constexpr std::size_t kMostValues = 3;
constexpr std::size_t kMostPairs = 5;

class Finder {
 public:
  Finder(Index& index, Shelf& shelf, const ContradictionSearch& search)
      : index_(index), shelf_(shelf), search_(search) {}

  void look_at(Shelf::Id id) {
    const Shelved* own = &shelf_.get(id);
    std::vector<Rival> rivals = rivals_of(*own);
    if (rivals.empty() || is_closed(own->path)) return;
    std::vector<const Shelved*> values;
    for (const Rival& rival : rivals) {
      if (rival.matter.doubtful || std::ranges::any_of(values, [&](const Shelved* known) {
            return compare_values(known->assertion, rival.fact->assertion) == Agreement::agree;
          })) {
        continue;
      }
      values.push_back(rival.fact);
    }
    if (values.size() > kMostValues) return;
    std::ranges::stable_partition(rivals, [](const Rival& one) { return !one.matter.doubtful; });
    if (rivals.size() > kMostPairs) rivals.resize(kMostPairs);
    for (const Rival& rival : rivals) {
      if (rival.matter.doubtful && !search_.with_doubtful) break;
      if (!seen_.insert(std::minmax(own, rival.fact)).second) continue;
      if (!repeats(own->path, *rival.fact) && !repeats(rival.fact->path, *own)) add(*own, rival);
    }
  }

  std::vector<Contradiction> pairs() && {
    std::ranges::sort(pairs_, {}, [](const Contradiction& pair) {
      return std::tie(pair.here.span.note->path, pair.here.span.range.start,
                      pair.there.span.note->path, pair.there.span.range.start, pair.key);
    });
    return std::move(pairs_);
  }

 private:
  struct Rival {
    const Shelved* fact = nullptr;
    Matter matter;
  };

  bool is_closed(std::string_view path) const {
    return search_.is_closed && search_.is_closed(path);
  }

  // Those that share most of its rare keys.
  std::vector<const Shelved*> neighbours_of(const Shelved& own) {
    std::vector<Shelf::Id> ids;
    for (bool first = true; const std::int64_t key : keys_of(own.assertion)) {
      const std::vector<Shelf::Id>& found = shelf_.with_key(key);
      if (std::exchange(first, false) || found.size() <= Shelf::kCommon) ids.append_range(found);
    }
    std::ranges::sort(ids);
    std::vector<std::pair<int, Shelf::Id>> counted;
    for (const Shelf::Id id : ids) {
      if (counted.empty() || counted.back().second != id) counted.emplace_back(0, id);
      --counted.back().first;
    }
    std::ranges::sort(counted);
    std::vector<const Shelved*> neighbours;
    const std::vector<Shelf::Id>& siblings = shelf_.of_note(own.path);
    for (const auto& [count, id] : counted) {
      if (neighbours.size() == kMostRivals) break;
      if (std::ranges::binary_search(siblings, id)) continue;
      neighbours.push_back(&shelf_.get(id));
    }
    return neighbours;
  }

  std::optional<Matter> matter_of(const Shelved& a, const Shelved& b) {
    // In one order, so that a pair reads the same from either note.
    const bool in_order = a.path < b.path;
    return common_matter((in_order ? a : b).assertion, (in_order ? b : a).assertion,
                         std::bind_front(&Finder::is_named, this));
  }

  std::vector<Rival> rivals_of(const Shelved& own) {
    std::vector<Rival> rivals;
    for (const Shelved* other : neighbours_of(own)) {
      const Agreement agreement = compare_values(own.assertion, other->assertion);
      if (agreement < Agreement::unclear) continue;
      auto matter = matter_of(own, *other);
      if (!matter || is_closed(other->path)) continue;
      matter->doubtful = matter->doubtful || agreement == Agreement::unclear;
      rivals.push_back({other, *std::move(matter)});
    }
    return rivals;
  }

  // Whether that note gives this value too, and so knows of both.
  bool repeats(const std::string& path, const Shelved& fact) {
    return std::ranges::any_of(neighbours_of(fact), [&](const Shelved* other) {
      if (other->path != path ||
          compare_values(fact.assertion, other->assertion) != Agreement::agree)
        return false;
      const auto matter = matter_of(fact, *other);
      return matter && !matter->doubtful;
    });
  }

  // A title or an alias, what several of them start with, a tag or a person.
  bool is_named(std::string_view phrase, bool partly) {
    const std::string key = name_key(phrase);
    const auto [known, is_new] = named_.try_emplace(partly ? key + '*' : key, false);
    if (!is_new || key.empty()) return known->second;
    const Snapshot& snapshot = shelf_.snapshot();
    std::set<std::uint32_t> notes;
    for (const Snapshot::Part& part : snapshot.parts()) {
      for (auto [term, end] = part.segment.terms_starting(key); term < end; ++term) {
        if (!partly && part.segment.key(term) != key) break;
        StoredFact{.snapshot = &snapshot, .part = &part, .term = term}.each_note(
            [&](std::uint32_t note) {
              if (known->second || is_closed(snapshot.path(note))) return;
              notes.insert(note);
              known->second = notes.size() > 1 || part.segment.key(term) == key;
            });
        if (known->second) return true;
      }
    }
    for (const FactKind kind : {FactKind::tag, FactKind::person}) {
      each_fact(snapshot, facts_start(kind, phrase), [&](const StoredFact& fact) {
        fact.each_note([&](std::uint32_t note) {
          known->second = known->second || !is_closed(snapshot.path(note));
        });
      });
    }
    return known->second;
  }

  // Null if the note is no longer what the fact was read from.
  std::shared_ptr<const Note> note_of(const Shelved& fact) {
    const Snapshot& snapshot = shelf_.snapshot();
    if (numbers_.empty()) {
      for (std::uint32_t note = 0; note < snapshot.note_slots(); ++note) {
        if (snapshot.is_live(note)) numbers_.emplace(snapshot.path(note), note);
      }
    }
    const auto number = numbers_.find(fact.path);
    if (number == numbers_.end()) return nullptr;
    std::shared_ptr<const Note>& note = notes_[number->second];
    if (!note) note = snapshot.read(number->second);
    const bool holds =
        note->hash == fact.hash && fact.assertion.sentence.end <= note->document.text.size();
    return holds ? note : nullptr;
  }

  Date date_of(const Shelved& fact) {
    using std::chrono::days;
    if (fact.assertion.day != 0) return std::chrono::sys_days(days(fact.assertion.day));
    if (written_.empty()) {
      written_.insert_range(index_.written_between(shelf_.snapshot(),
                                                   std::numeric_limits<std::int64_t>::min(),
                                                   std::numeric_limits<std::int64_t>::max()));
    }
    const std::time_t seconds = written_[numbers_.at(fact.path)];
    std::tm local{};
    localtime_r(&seconds, &local);
    return std::chrono::year(local.tm_year + 1900) / (local.tm_mon + 1) / local.tm_mday;
  }

  void add(const Shelved& own, const Rival& rival) {
    const bool turns = search_.paths.empty() && rival.fact->path < own.path;
    const Shelved& first = turns ? *rival.fact : own;
    const Shelved& second = turns ? own : *rival.fact;
    const auto here = note_of(first);
    const auto there = note_of(second);
    if (!here || !there) return;
    const auto [tie, is_new] = ties_.try_emplace({here.get(), there.get()});
    if (is_new) tie->second = facts::tie_between(*here, *there);
    if (tie->second == Tie::explains) return;

    const auto stated = [&](const Shelved& fact, const std::shared_ptr<const Note>& note) {
      return StatedFact{rival.matter.subject, fact.assertion.kind, fact.assertion.value,
                        span_at(search_.vault, note, fact.assertion.sentence), date_of(fact)};
    };
    Contradiction pair{.here = stated(first, here),
                       .there = stated(second, there),
                       .about = rival.matter.about,
                       .marked = tie->second == Tie::contradicts,
                       .doubtful = rival.matter.doubtful};
    const auto wording = [](const StatedFact& fact) {
      return fact.span.trail() + '\n' + fact.span.readable() + '\n' + fact.value + '\n';
    };
    const auto [lower, higher] = std::minmax({wording(pair.here), wording(pair.there)});
    pair.key = content_hash(lower + higher);
    if (listed_
            .insert(pair.key + std::min(first.path, second.path) + '\n' +
                    std::max(first.path, second.path))
            .second) {
      pairs_.push_back(std::move(pair));
    }
  }

  Index& index_;
  Shelf& shelf_;
  const ContradictionSearch& search_;
  std::set<std::pair<const Shelved*, const Shelved*>> seen_;
  std::set<std::string> listed_;
  std::unordered_map<std::string, bool> named_;
  std::unordered_map<std::string_view, std::uint32_t> numbers_;
  std::unordered_map<std::uint32_t, std::shared_ptr<const Note>> notes_;
  std::unordered_map<std::uint32_t, std::int64_t> written_;
  std::map<std::pair<const Note*, const Note*>, Tie> ties_;
  std::vector<Contradiction> pairs_;
};

}  // namespace

std::string_view name_of(StatedKind kind) {
  constexpr std::array kNames = {"duration", "limit", "amount", "owner", "date"};
  return kNames.at(static_cast<std::size_t>(kind));
}

Contradictions find_contradictions(Index& index, const ContradictionSearch& search,
                                   const Monitor& monitor) {
  Contradictions found;
  // A damaged file shows only as it is read, and is then made anew.
  for (int attempt = 0; attempt < 2; ++attempt) {
    Shelf shelf(index);
    found.unread_notes =
        shelf.catch_up(monitor, search.wait ? kEverything : kFewNotes, search.paths);
    const bool done = shelf.read([&] {
      std::vector<Shelf::Id> ids = search.paths.empty() ? shelf.all() : std::vector<Shelf::Id>();
      for (const std::string& path : search.paths) ids.append_range(shelf.of_note(path));
      Finder finder(index, shelf, search);
      for (const Shelf::Id id : ids) {
        check_stop(monitor.stop);
        finder.look_at(id);
      }
      found.pairs = std::move(finder).pairs();
    });
    if (done || found.unread_notes > 0) break;
  }
  return found;
}

void read_facts(Index& index, const Monitor& monitor) {
  Shelf(index).catch_up(monitor, kEverything);
}

std::size_t notes_with_unread_facts(Index& index) { return Shelf(index).unread(); }

}  // namespace ibid
