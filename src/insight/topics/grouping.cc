#include "insight/topics/grouping.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/clock.h"
#include "base/format.h"
#include "base/hash.h"
#include "insight/graph/note_links.h"
#include "insight/topics/communities.h"
#include "insight/topics/note_words.h"

namespace ibid {
namespace {

// All are grouped again once more are unsettled than this many, or than one in so many.
constexpr std::size_t kMostUnsettled = 250;
constexpr std::size_t kOneUnsettledIn = 8;
// So many new notes that keep to themselves are a new topic.
constexpr std::size_t kFounders = 3;
// How much more a tie counts within a topic that exists.
constexpr float kLoyalty = 2;

constexpr float kLeastByMeaning = 0.15F;
constexpr float kLeastByWords = 0.04F;
constexpr float kLinkWeight = 1.5F;
constexpr std::uint32_t kNowhere = UINT32_MAX;

// The few such notes in an English vault are all alike to its search model.
bool is_foreign(const Snapshot& snapshot, std::uint32_t note) {
  const Snapshot::Part& part = snapshot.part_of(note);
  return snapshot.totals().other_language_notes * 4 <= snapshot.totals().english_notes &&
         part.segment.notes()[note - part.first_note].tongue == segment_format::Tongue::other;
}

// Links, meaning and words each give a note ties of about 1 in all. Ties are between positions in
// the list of notes, which unlike their numbers do not depend on how the index was built.
class Ties {
 public:
  Ties(const std::vector<Placement>& notes, const std::vector<bool>& counted,
       const TopicSources& sources, const Monitor& monitor)
      : notes_(notes),
        snapshot_(sources.snapshot),
        vectors_(sources.vectors),
        monitor_(for_step(monitor, "Comparing notes")),
        words_(sources.snapshot, counted, for_step(monitor, "Weighing words")),
        position_(counted.size(), kNowhere),
        count_(std::clamp<std::size_t>(std::bit_width(notes.size()), 5, 12) - 2) {
    for (std::uint32_t i = 0; i < notes.size(); ++i) position_[notes[i].number] = i;
    std::vector<float> degrees(notes.size(), 2);
    for (const NoteLink link : links_of(sources.snapshot, sources.names)) {
      const Tie tie{position_[link.from], position_[link.to], 0};
      if (tie.one == kNowhere || tie.other == kNowhere || tie.one == tie.other) continue;
      links_.push_back(tie);
      ++degrees[tie.one];
      ++degrees[tie.other];
    }
    // A link to or from an index says little.
    for (Tie& tie : links_) {
      tie.weight = kLinkWeight / std::sqrt(degrees[tie.one] * degrees[tie.other]);
    }
    std::ranges::sort(links_, {}, [](const Tie& tie) { return std::pair(tie.one, tie.other); });
  }

  std::vector<Tie> all() {
    std::vector<Tie> ties = links_;
    auto nearest = vectors_ != nullptr ? vectors_->nearest_of_all(count_, monitor_)
                                       : std::vector<std::vector<NearNote>>(position_.size());
    for (std::uint32_t i = 0; i < notes_.size(); ++i) {
      add_similar(ties, i, nearest[notes_[i].number]);
    }
    return ties;
  }

  // For each unsettled note, the ties that lead from it.
  std::map<std::uint32_t, std::vector<Tie>> of_unsettled() {
    std::map<std::uint32_t, std::vector<Tie>> ties;
    for (std::uint32_t i = 0; i < notes_.size(); ++i) {
      if (notes_[i].settled) continue;
      add_similar(ties[i], i,
                  vectors_ != nullptr ? vectors_->nearest(notes_[i].number, count_)
                                      : std::vector<NearNote>());
    }
    for (const Tie& link : links_) {
      if (!notes_[link.one].settled) ties[link.one].push_back(link);
      if (!notes_[link.other].settled)
        ties[link.other].push_back({link.other, link.one, link.weight});
    }
    return ties;
  }

 private:
  void add_similar(std::vector<Tie>& ties, std::uint32_t from,
                   const std::vector<NearNote>& by_meaning) {
    if (++added_ % 256 == 0 || !notes_[from].settled) check_stop(monitor_.stop);
    if (added_ % 256 == 0) monitor_.report({});
    const auto add = [&](const std::vector<NearNote>& nearest, float least, float weight) {
      for (const NearNote& near : nearest) {
        if (near.similarity < least || position_[near.note] == kNowhere) continue;
        ties.push_back(
            {from, position_[near.note], weight * near.similarity / static_cast<float>(count_)});
      }
    };
    add(by_meaning, kLeastByMeaning, is_foreign(snapshot_, notes_[from].number) ? 0.25F : 2);
    add(words_.nearest(notes_[from].number, count_), kLeastByWords, by_meaning.empty() ? 4 : 2);
  }

  const std::vector<Placement>& notes_;
  const Snapshot& snapshot_;
  const NoteVectors* vectors_;
  Monitor monitor_;
  NoteWords words_;
  std::vector<std::uint32_t> position_;
  std::size_t count_;
  std::size_t added_ = 0;
  std::vector<Tie> links_;
};

// Moves each unsettled note to the topic that pulls it most. False if they need one of their own.
bool place_unsettled(std::vector<Placement>& notes, Ties& ties) {
  const auto all = ties.of_unsettled();
  const auto keeps_apart = [&](const auto& entry) {
    float balance = 0;
    for (const Tie& tie : entry.second) {
      const Placement& other = notes[tie.other];
      balance += other.settled && !other.topic.empty() ? -tie.weight : tie.weight;
    }
    return balance > 0;
  };
  if (std::cmp_greater_equal(std::ranges::count_if(all, keeps_apart), kFounders)) return false;
  // Twice, for a note that is tied only to later ones.
  for (int round = 0; round < 2; ++round) {
    for (const auto& [position, own] : all) {
      Placement& note = notes[position];
      std::map<std::string_view, float> pulls;
      for (const Tie& tie : own) pulls[notes[tie.other].topic] += tie.weight;
      pulls.erase("");
      const auto best = std::ranges::max_element(pulls, {}, [&](const auto& pull) {
        return pull.second * (pull.first == note.topic ? kLoyalty : 1);
      });
      if (best == pulls.end()) {
        note.topic.clear();
      } else if (best->first != note.topic) {
        note.strength = best->second;
        note.topic = best->first;
      }
    }
  }
  return true;
}

// The largest overlaps are served first.
std::vector<std::string> ids_for(const std::vector<std::uint32_t>& community,
                                 const std::vector<Placement>& notes) {
  std::map<std::pair<std::uint32_t, std::string_view>, std::size_t> shared;
  std::map<std::string_view, std::size_t> old_sizes;
  std::vector<std::size_t> sizes(notes.size());
  std::vector<std::uint64_t> hashes(notes.size());
  for (std::size_t i = 0; i < notes.size(); ++i) {
    ++sizes[community[i]];
    hashes[community[i]] += hash64(notes[i].path);
    if (notes[i].topic.empty()) continue;
    ++shared[{community[i], notes[i].topic}];
    ++old_sizes[notes[i].topic];
  }
  std::vector<std::pair<std::pair<std::uint32_t, std::string_view>, std::size_t>> overlaps(
      shared.begin(), shared.end());
  std::ranges::stable_sort(overlaps, std::greater(), [](const auto& one) { return one.second; });
  std::vector<std::string> ids(notes.size());
  std::set<std::string, std::less<>> taken;
  for (const auto& [pair, count] : overlaps) {
    const auto [group, id] = pair;
    if (count * 3 < std::max(sizes[group], old_sizes[id]) || !ids[group].empty()) continue;
    if (taken.emplace(id).second) ids[group] = id;
  }
  for (std::size_t group = 0; group < ids.size(); ++group) {
    for (std::uint64_t hash = hashes[group]; sizes[group] > 1 && ids[group].empty(); ++hash) {
      std::string id = formatted("{:06x}", hash & 0xFFFFFF);
      if (!old_sizes.contains(id) && taken.insert(id).second) ids[group] = std::move(id);
    }
  }
  return ids;
}

void regroup(std::vector<Placement>& notes, const std::vector<Tie>& ties, const Monitor& monitor) {
  std::vector<Tie> loyal = ties;
  double before = 0;
  double after = 0;
  for (Tie& tie : loyal) {
    const Placement& one = notes[tie.one];
    const Placement& other = notes[tie.other];
    before += tie.weight;
    if (one.settled && other.settled && one.topic != other.topic) tie.weight /= kLoyalty;
    after += tie.weight;
  }
  // Modularity joins unlike subjects in a large graph.
  double resolution = 1 + (std::log10(std::max(1.0, static_cast<double>(notes.size()) / 20)) / 4);
  // Else the weaker ties between topics would make them split more readily each time.
  if (before > 0) resolution *= after / before;
  const auto community = communities_of(notes.size(), loyal, resolution, monitor);
  const auto ids = ids_for(community, notes);
  for (std::size_t i = 0; i < notes.size(); ++i) {
    notes[i].topic = ids[community[i]];
    notes[i].strength = 0;
    notes[i].settled = true;
  }
  for (const Tie& tie : ties) {
    if (community[tie.one] != community[tie.other]) continue;
    notes[tie.one].strength += tie.weight;
    notes[tie.other].strength += tie.weight;
  }
}

}  // namespace

Monitor for_step(const Monitor& monitor, std::string_view what) {
  const auto rename = [&monitor, what](Progress progress) {
    progress.what = what;
    monitor.report(progress);
  };
  return {rename, monitor.stop};
}

void group_notes(std::vector<Placement>& notes, const std::vector<bool>& counted,
                 const TopicSources& sources, const Monitor& monitor) {
  const auto unsettled =
      static_cast<std::size_t>(std::ranges::count(notes, false, &Placement::settled));
  if (unsettled == 0) return;
  Ties ties(notes, counted, sources, monitor);
  const bool few = unsettled <= std::min(kMostUnsettled, notes.size() / kOneUnsettledIn);
  if (few && place_unsettled(notes, ties)) return;
  regroup(notes, ties.all(), for_step(monitor, "Finding topics"));
}

}  // namespace ibid
