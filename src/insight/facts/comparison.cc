#include "insight/facts/comparison.h"

#include <algorithm>
#include <span>

#include "base/hash.h"
#include "base/text.h"
#include "insight/facts/vocabulary.h"

namespace ibid::facts {
namespace {

using Cues = std::span<const Cue>;

constexpr std::size_t kLongestName = 5;

const Cue* find_cue(Cues cues, std::uint32_t id, Place furthest = Place::title) {
  const Cue* nearest = nullptr;
  for (const Cue& cue : cues) {
    if (cue.id == id && cue.place <= furthest &&
        (nearest == nullptr || cue.place < nearest->place)) {
      nearest = &cue;
    }
  }
  return nearest;
}

bool is_own(const Cue& cue) { return cue.place <= Place::tail; }
bool says_nothing(const Cue& cue) {
  return cue.role == Role::light || cue.role == Role::implied || cue.role == Role::limit;
}
bool can_name(const Cue& cue) { return cue.name || cue.role == Role::plain; }

std::string text_of(Cues cues) {
  std::string text;
  for (const Cue& cue : cues) text.append(text.empty() ? "" : " ").append(cue.text);
  return text;
}

// A name, a value or a word such as "staging" that only one has makes it another case.
bool is_narrower(const Assertion& one, const Assertion& other) {
  return std::ranges::any_of(one.cues, [&](const Cue& cue) {
    const bool narrows = is_own(cue)
                             ? (cue.name && !says_nothing(cue)) || cue.role >= Role::qualifier
                             : cue.role == Role::setting && cue.place != Place::aside;
    return narrows && find_cue(other.cues, cue.id) == nullptr;
  });
}

// The title or alias of one's note, where the other spells it out.
Cues title_named(const Assertion& one, const Assertion& other) {
  Cues best;
  for (auto first = one.cues.begin(); first != one.cues.end(); ++first) {
    if (first->place != Place::title || !first->opens) continue;
    const Cues title(
        first, std::find_if(first + 1, one.cues.end(), [](const Cue& cue) { return cue.opens; }));
    const bool is_spelled = std::ranges::all_of(title, [&](const Cue& cue) {
      return cue.role == Role::light || find_cue(other.cues, cue.id, Place::heading) != nullptr;
    });
    if (is_spelled && title.size() > best.size() && std::ranges::any_of(title, can_name))
      best = title;
  }
  return best;
}

// The longest run of one's words that the other has too, and that is a name.
Cues run_named(const Assertion& one, const Assertion& other, const IsNamed& is_named) {
  Cues best;
  const Cues cues = one.cues;
  for (std::size_t first = 0; first < cues.size(); ++first) {
    if (cues[first].place == Place::title) break;
    bool proper = true;
    bool sure = false;
    for (std::size_t end = first; end < std::min(cues.size(), first + kLongestName); ++end) {
      const Cue& cue = cues[end];
      const Cue* twin = find_cue(other.cues, cue.id);
      if (twin == nullptr || (end > first && !cue.joined)) break;
      // Headings have capitals for no reason, and the same ones stand in many notes.
      if (cue.place == Place::heading && twin->place >= Place::heading) break;
      proper = proper && cue.capital && twin->capital;
      sure = sure || (cue.name && cue.place < Place::heading) ||
             (twin->name && twin->place < Place::heading) || twin->place == Place::title;
      const Cues run = cues.subspan(first, end + 1 - first);
      if (run.size() > best.size() && std::ranges::any_of(run, can_name) &&
          ((proper && sure) || is_named(text_of(run)))) {
        best = run;
      }
    }
  }
  return best;
}

// What one of two assertions says and the other does not.
struct Surplus {
  int words = 0;  // Nouns and the like, in the value's own phrase.
  int verbs = 0;
  int further = 0;    // In its tail.
  int modifiers = 0;  // Those that stand right by a shared word: "retry" in "retry timeout".
  int attributes = 0;
  bool lifetime = false;
  bool elsewhere = false;  // Its subject is only in a title that says more.

  int near() const { return words + verbs + attributes; }
};

Surplus surplus_of(const Assertion& one, const Assertion& other, Cues subject) {
  Surplus surplus;
  const Cues cues = one.cues;
  const auto is_shared = [&](const Cue& cue) { return find_cue(other.cues, cue.id) != nullptr; };
  const bool is_implicit = std::ranges::none_of(
      subject, [&](const Cue& cue) { return find_cue(cues, cue.id, Place::heading) != nullptr; });
  const bool is_title = subject.data() >= cues.data() && subject.data() < cues.data() + cues.size();
  for (std::size_t i = 0; i < cues.size(); ++i) {
    const Cue& cue = cues[i];
    if (says_nothing(cue) || is_shared(cue) || find_cue(subject, cue.id) != nullptr) continue;
    if (!is_own(cue)) {
      surplus.elsewhere |= is_implicit && !is_title && cue.place == Place::title &&
                           (cue.name || cue.role >= Role::qualifier);
      continue;
    }
    const bool before = i + 1 < cues.size() && cues[i + 1].joined && !cues[i + 1].verb &&
                        is_shared(cues[i + 1]) && cues[i + 1].role != Role::light;
    const bool after = cue.joined && i > 0 && is_shared(cues[i - 1]) && !cues[i - 1].verb &&
                       cues[i - 1].role == Role::plain;
    if (cue.role == Role::lifetime) {
      surplus.lifetime = true;
    } else if (cue.role == Role::attribute) {
      ++surplus.attributes;
    } else if (cue.place == Place::tail) {
      ++surplus.further;
      surplus.modifiers += static_cast<int>(before);
    } else {
      ++(cue.verb ? surplus.verbs : surplus.words);
      surplus.modifiers += static_cast<int>(!cue.verb && (before || after));
    }
  }
  return surplus;
}

// The words besides the subject that both have, one of them in the value's own clause.
std::vector<Cue> shared_by(const Assertion& a, const Assertion& b, Cues subject) {
  std::vector<Cue> shared;
  for (const Cue& cue : a.cues) {
    if (cue.role == Role::light || find_cue(subject, cue.id) != nullptr ||
        find_cue(shared, cue.id) != nullptr)
      continue;
    const Cue* twin = find_cue(b.cues, cue.id);
    if (twin != nullptr && (is_own(cue) || is_own(*twin))) shared.push_back(cue);
  }
  return shared;
}

// Two outages, two runs and two meetings differ with no contradiction.
bool may_be_two_events(const Assertion& a, const Assertion& b, Cues shared) {
  if (a.kind != StatedKind::date)
    return a.past != b.past || (a.past && (a.day != b.day || a.kind == StatedKind::duration));
  const auto recurs = [](const Cue& cue) {
    return is_own(cue) && signals(ascii_lower(cue.text), Signal::recurs);
  };
  if (a.quantity.low.weekday != 0 || a.quantity.low.measure == claims::Measure::clock) {
    return a.past || b.past || (a.day != 0 && b.day != 0);
  }
  if (std::ranges::any_of(a.cues, recurs) || std::ranges::any_of(b.cues, recurs)) return true;
  return (a.past || b.past) && !std::ranges::contains(shared, Role::attribute, &Cue::role);
}

}  // namespace

std::optional<Matter> common_matter(const Assertion& a, const Assertion& b,
                                    const IsNamed& is_named) {
  if (is_narrower(a, b) || is_narrower(b, a)) return std::nullopt;
  const auto lacks_counted = [](const Assertion& one, const Assertion& other) {
    return one.quantity.counted != 0 && other.quantity.counted != 0 &&
           find_cue(other.cues, one.quantity.counted) == nullptr;
  };
  if (lacks_counted(a, b) && lacks_counted(b, a)) return std::nullopt;

  Cues subject = std::ranges::max({title_named(a, b), title_named(b, a)}, {}, &Cues::size);
  if (subject.empty()) {
    subject =
        std::ranges::max({run_named(a, b, is_named), run_named(b, a, is_named)}, {}, &Cues::size);
  }
  if (subject.empty()) return std::nullopt;

  const std::vector<Cue> shared = shared_by(a, b, subject);
  const int telling = static_cast<int>(std::ranges::count_if(shared, std::not_fn(says_nothing)));
  const Surplus x = surplus_of(a, b, subject);
  const Surplus y = surplus_of(b, a, subject);
  const int near = x.near() + y.near();
  if (near > telling + 2 ||
      (telling == 0 && x.near() > 0 && y.near() > 0 && shared.empty() && near > 2)) {
    return std::nullopt;
  }

  const bool swaps =
      (x.near() > 0 && y.near() > 0) || (x.further > 0 && y.further > 0 && telling < 2);
  const bool adds = near > telling || x.modifiers + y.modifiers > 0 ||
                    x.attributes + y.attributes > 0 || x.further + y.further > (2 * telling) + 1;
  const bool is_vague = telling == 0 && (x.lifetime || y.lifetime ||
                                         (shared.empty() && subject.size() == 1 &&
                                          a.kind != StatedKind::owner && !subject[0].capital));
  const bool is_local = (a.tentative || b.tentative) && telling < 2;

  Matter matter{.subject = text_of(subject), .about = text_of(shared)};
  matter.doubtful = swaps || adds || is_vague || is_local || x.elsewhere || y.elsewhere ||
                    may_be_two_events(a, b, shared);
  return matter;
}

std::vector<std::int64_t> keys_of(const Assertion& assertion) {
  constexpr std::size_t kMostWords = 16;
  constexpr std::size_t kMostPaired = 4;
  const auto add = [](std::vector<std::uint32_t>& ids, std::uint32_t id, std::size_t most) {
    if (ids.size() < most && !std::ranges::contains(ids, id)) ids.push_back(id);
  };
  std::vector<std::uint32_t> words;
  std::vector<std::uint32_t> own;
  std::vector<std::uint32_t> names;
  for (const Place place : {Place::core, Place::title, Place::tail, Place::heading, Place::aside}) {
    for (const Cue& cue : assertion.cues) {
      if (cue.place != place || (says_nothing(cue) && !cue.name)) continue;
      add(words, cue.id, kMostWords);
      if (is_own(cue)) add(own, cue.id, kMostWords);
      if (place == Place::title || (is_own(cue) && cue.capital)) add(names, cue.id, kMostPaired);
    }
  }
  const Domain domain = domain_of(assertion);
  const std::uint64_t salt =
      (static_cast<std::uint64_t>(domain) << 8) +
      (domain == Domain::money ? 0 : static_cast<int>(assertion.quantity.low.measure));
  std::vector<std::int64_t> keys;
  const auto add_key = [&](std::vector<std::uint32_t> ids) {
    std::ranges::sort(ids);
    const auto key = static_cast<std::int64_t>(
        hash64({reinterpret_cast<const char*>(ids.data()), ids.size() * sizeof(ids[0])},
               salt + (keys.empty() ? 0 : 1 << 16)) >>
        17);
    if (!std::ranges::contains(keys, key)) keys.push_back(key);
  };
  add_key(own.size() > 1 ? own : words);
  for (const std::uint32_t word : words) add_key({word});
  // A name and a word that are each too common to look up may be rare together.
  for (const std::uint32_t name : names) {
    for (const std::uint32_t word : std::span(own).first(std::min(own.size(), kMostPaired))) {
      if (word != name) add_key({name, word});
    }
  }
  return keys;
}

}  // namespace ibid::facts
