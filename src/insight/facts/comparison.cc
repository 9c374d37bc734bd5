#include "insight/facts/comparison.h"

#include <algorithm>

#include "base/hash.h"
#include "base/text.h"
#include "insight/facts/subject.h"
#include "insight/facts/vocabulary.h"

namespace ibid::facts {
namespace {

// A name, a value or a word such as "staging" that only one has makes it another case.
bool is_narrower(const Assertion& one, const Assertion& other) {
  return std::ranges::any_of(one.cues, [&](const Cue& cue) {
    if (!is_own(cue)) {
      return cue.role == Role::setting && cue.place == Place::heading &&
             find_cue(other.cues, cue.id) == nullptr;
    }
    const bool narrows = (cue.name && !says_nothing(cue)) || cue.role >= Role::qualifier;
    return narrows && find_cue(other.cues, cue.id) == nullptr;
  });
}

// What one of two assertions says and the other does not.
struct Surplus {
  int nouns = 0;  // And the like, in the value's own phrase.
  int verbs = 0;
  int further = 0;       // In its tail.
  int loose = 0;         // In the sentence's other clauses.
  bool narrows = false;  // One stands right by a shared word, as "retry" in "retry timeout".
  bool lifetime = false;
  bool implicit = false;  // It leaves the subject to a heading or its title.

  int near() const { return nouns + verbs; }
};

// Whether the title or heading that gives the subject says more: "Harbor on staging".
bool says_more(const Assertion& one, const Cue* named, const Assertion& other) {
  return std::ranges::any_of(name_around(one.cues, named), [&](const Cue& cue) {
    const bool is_its_date = one.day != 0 && is_digit(cue.text[0]);
    return !says_nothing(cue) && cue.role != Role::lifetime && !is_its_date &&
           !signals(ascii_lower(cue.text), Signal::kind_of_note) &&
           find_cue(other.cues, cue.id) == nullptr;
  });
}

// The date of a thing is when it starts, and who is in charge of it may be said to lead it.
bool goes_without_saying(const Cue& cue, const Assertion& other) {
  if (other.kind == StatedKind::date) {
    return cue.id == id_of("start") &&
           !std::ranges::contains(other.cues, Role::attribute, &Cue::role);
  }
  return other.kind == StatedKind::owner && cue.id == id_of("lead") &&
         std::ranges::contains(other.cues, "charge", &Cue::text);
}

Surplus surplus_of(const Assertion& one, const Assertion& other, Cues subject) {
  Surplus surplus;
  const Cues cues = one.cues;
  const Cue* named = find_cue(cues, std::ranges::find_if(subject, can_name)->id);
  surplus.implicit = named != nullptr && named->place >= Place::heading;
  const Cue* in_title = nullptr;
  for (const Cue& cue : cues) {
    if (named != nullptr && cue.id == named->id && cue.place == Place::title && in_title == nullptr)
      in_title = &cue;
  }
  const bool is_own_title = subject[0].place == Place::title && subject.data() >= cues.data() &&
                            subject.data() < cues.data() + cues.size();
  if (surplus.implicit) {
    surplus.narrows =
        !(is_own_title && named->place == Place::title) && says_more(one, named, other);
  } else if (in_title != nullptr) {
    surplus.narrows = std::ranges::any_of(name_around(cues, in_title), [&](const Cue& cue) {
      return cue.role == Role::setting && find_cue(other.cues, cue.id) == nullptr;
    });
  }
  const auto is_shared = [&](const Cue& cue) {
    return find_cue(other.cues, cue.id, cue.capital ? Place::title : Place::heading) != nullptr ||
           find_cue(subject, cue.id) != nullptr;
  };
  for (std::size_t i = 0; i < cues.size(); ++i) {
    const Cue& cue = cues[i];
    if (says_nothing(cue) || cue.place >= Place::heading || is_shared(cue)) continue;
    const bool before = i + 1 < cues.size() && cues[i + 1].joined && !cues[i + 1].verb &&
                        is_shared(cues[i + 1]) && cues[i + 1].role != Role::light;
    const bool after = cue.joined && i > 0 && is_shared(cues[i - 1]) && !cues[i - 1].verb &&
                       cues[i - 1].role == Role::plain;
    if (cue.place == Place::aside) {
      ++surplus.loose;
      surplus.narrows |= cue.role == Role::setting;
    } else if (goes_without_saying(cue, other)) {
      continue;
    } else if (cue.role == Role::lifetime) {
      surplus.lifetime = true;
    } else if (cue.place == Place::tail) {
      ++surplus.further;
      surplus.narrows |= before;
    } else {
      ++(cue.verb ? surplus.verbs : surplus.nouns);
      surplus.narrows |= cue.role == Role::attribute || (!cue.verb && (before || after));
    }
  }
  return surplus;
}

// The words besides the subject that both have in the value's own clause. One that names nothing
// but its subject may take them from its heading.
std::vector<Cue> shared_by(const Assertion& a, const Assertion& b, Cues subject) {
  const auto reach = [&](const Assertion& one) {
    const bool is_bare = std::ranges::none_of(one.cues, [&](const Cue& cue) {
      return is_own(cue) && !says_nothing(cue) && find_cue(subject, cue.id) == nullptr;
    });
    const bool names_it = std::ranges::any_of(subject, [&](const Cue& cue) {
      return find_cue(one.cues, cue.id, Place::tail) != nullptr;
    });
    return is_bare && (names_it || subject[0].place == Place::title) ? Place::heading : Place::tail;
  };
  const Place ours = reach(a);
  const Place theirs = reach(b);
  std::vector<Cue> shared;
  for (const Cue& cue : a.cues) {
    if (cue.place > ours || cue.place == Place::aside || cue.role == Role::light ||
        find_cue(subject, cue.id) != nullptr || find_cue(shared, cue.id) != nullptr) {
      continue;
    }
    const Cue* twin = find_cue(b.cues, cue.id, theirs);
    if (twin != nullptr && twin->place != Place::aside) shared.push_back(cue);
  }
  return shared;
}

// Two outages, two runs and two meetings differ with no contradiction.
bool may_be_two_events(const Assertion& a, const Assertion& b, Cues shared) {
  if (a.kind != StatedKind::date) {
    return a.past != b.past || (a.past && (a.day != b.day || a.kind == StatedKind::duration));
  }
  const auto recurs = [](const Cue& cue) {
    return is_own(cue) && signals(ascii_lower(cue.text), Signal::recurs);
  };
  const bool in_diaries = a.day != 0 && b.day != 0;
  if (a.quantity.low.weekday != 0 || a.quantity.low.measure == claims::Measure::clock) {
    return a.past || b.past || in_diaries;
  }
  if (std::ranges::any_of(a.cues, recurs) || std::ranges::any_of(b.cues, recurs)) return true;
  return (a.past || b.past) && (in_diaries || a.past != b.past) &&
         !std::ranges::contains(shared, Role::attribute, &Cue::role);
}

bool is_under_other_name(const Assertion& one, const Assertion& other) {
  return std::ranges::any_of(one.cues, [&](const Cue& cue) {
    return cue.place == Place::heading && cue.name && find_cue(other.cues, cue.id) == nullptr;
  });
}

bool shares_heading(const Assertion& a, const Assertion& b, Cues subject) {
  return std::ranges::any_of(a.cues, [&](const Cue& cue) {
    return cue.place == Place::heading && cue.role == Role::plain &&
           find_cue(subject, cue.id) == nullptr &&
           std::ranges::any_of(b.cues, [&](const Cue& other) {
             return other.place == cue.place && other.id == cue.id;
           });
  });
}

bool count_the_same(const Assertion& a, const Assertion& b) {
  const std::uint32_t ours = a.quantity.counted;
  const std::uint32_t theirs = b.quantity.counted;
  if (ours == theirs) return true;
  if (ours != 0 && theirs != 0) return false;
  // "The node limit is 20" and "at most 30 nodes".
  const Assertion& bare = ours == 0 ? a : b;
  return find_cue(bare.cues, ours + theirs, Place::tail) != nullptr ||
         (a.kind == StatedKind::limit && b.kind == a.kind);
}

}  // namespace

std::optional<Matter> common_matter(const Assertion& a, const Assertion& b,
                                    const IsNamed& is_named) {
  if (!count_the_same(a, b) || is_narrower(a, b) || is_narrower(b, a)) return std::nullopt;
  const Subject subject = common_subject(a, b, is_named);
  if (subject.cues.empty()) return std::nullopt;

  const std::vector<Cue> shared = shared_by(a, b, subject.cues);
  const int telling = static_cast<int>(std::ranges::count_if(shared, std::not_fn(says_nothing)));
  const Surplus x = surplus_of(a, b, subject.cues);
  const Surplus y = surplus_of(b, a, subject.cues);
  const int near = x.near() + y.near();
  const int further = x.further + y.further;
  const int loose = x.loose + y.loose;
  const bool is_exact = near + further == 0;
  // A mere number of things, or a mere date, says least about what it is.
  const bool is_number = a.kind != StatedKind::owner && a.kind != StatedKind::date &&
                         a.quantity.low.measure == claims::Measure::none;
  const bool is_slight =
      a.kind == StatedKind::date ||
      (is_number && (a.kind == StatedKind::amount || b.kind == StatedKind::amount));
  const bool is_title = subject.cues[0].place == Place::title && !(x.implicit && y.implicit);
  const bool is_proper = is_title || std::ranges::any_of(subject.cues, &Cue::capital);
  const bool stands_alone =
      a.kind == StatedKind::date && is_exact && loose == 0 && (subject.cues.size() > 1 || is_title);
  const bool is_bare_limit =
      !is_slight && is_exact && loose == 0 && !x.implicit && !y.implicit && !subject.common;
  if (is_number ? telling == 0 && !is_bare_limit : x.implicit && y.implicit && shared.empty())
    return std::nullopt;
  const bool is_local = subject.common || a.tentative || b.tentative;
  if (near > telling + 1 || near + further > (2 * telling) + 2 ||
      (is_local && near + further > telling) || (is_slight && shared.empty() && !stands_alone)) {
    return std::nullopt;
  }

  const bool swaps = (x.near() > 0 && y.near() > 0) || (x.further > 0 && y.further > 0);
  const bool adds = x.narrows || y.narrows || near > telling ||
                    x.nouns + y.nouns > std::max(telling - 1, 0) || further > telling + 1 ||
                    loose > (2 * telling) + 2 ||
                    (is_slight && near + further >= std::max(telling, 1));
  const bool is_vague =
      telling == 0 && (x.lifetime || y.lifetime || (shared.empty() && (loose > 0 || further > 0)));
  const bool is_unsure =
      is_local &&
      (!is_exact || loose > 0 || telling == 0 ||
       (telling < 2 && (is_slight || x.implicit || y.implicit) && a.kind != StatedKind::limit));

  // Notes written to one pattern say the same of different things, which only their titles name.
  const bool is_parallel = (a.tentative && b.tentative) ||
                           (!is_title && is_number && (!is_proper || a.tentative || b.tentative)) ||
                           (!is_title && shares_heading(a, b, subject.cues) &&
                            (subject.common || !is_proper || x.implicit || y.implicit ||
                             (is_under_other_name(a, b) && is_under_other_name(b, a))));

  return Matter{.subject = text_of(subject.cues),
                .about = text_of(shared),
                .doubtful = swaps || adds || is_vague || is_unsure || is_parallel ||
                            may_be_two_events(a, b, shared)};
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
