#include <map>

#include "base/clock.h"
#include "base/format.h"
#include "base/text.h"
#include "document/extract.h"
#include "document/scanning.h"
#include "insight/briefs/edits.h"
#include "vault/disk.h"
#include "vault/paths.h"

namespace ibid {
namespace {

constexpr std::size_t kLinesOfAnEdit = 3;
constexpr std::size_t kSavedByHand = 12;

// What happened at one path.
struct Trail {
  std::string_view path;
  std::optional<std::uint32_t> note;  // If it is there now.
  std::vector<Version> versions;      // Of the period, the oldest first.
  std::optional<Version> next;        // The first after it, which is the text at its end.
  std::vector<Arrival> arrivals;
  std::vector<Arrival> moves;  // Later ones too.
  bool arrives_later = false;
  std::int64_t last = 0;

  bool is_new() const {
    const auto first = std::ranges::find(arrivals, "", &Arrival::from);
    return first != arrivals.end() && (versions.empty() || versions[0].id > first->after_version);
  }
  bool is_gone() const {
    if (versions.empty() || !versions.back().deleted) return false;
    if (!arrivals.empty() && arrivals.back().after_version >= versions.back().id) return false;
    return !note || arrives_later;
  }
  const Arrival* first_move() const {
    const auto move = std::ranges::find_if(arrivals, [](auto& one) { return !one.from.empty(); });
    return move == arrivals.end() ? nullptr : &*move;
  }
};

class ChangesBriefing {
 public:
  ChangesBriefing(const BriefedVault& vault, DateRange period, std::size_t most)
      : vault_(vault),
        snapshot_(vault.index.snapshot()),
        history_(vault.history()),
        paths_(vault.root),
        period_(period),
        start_(period.first == DateRange::kEarliest ? 0 : start_of_day(period.first)),
        end_(start_of_day(std::chrono::sys_days(period.last) + std::chrono::days(1))),
        most_(most) {}

  Briefing gather() {
    const std::string when = period_text();
    briefing_.title = "Changes " + when;
    briefing_.if_none = formatted("No change to a note is recorded {}.", when);
    read_trails();
    std::vector<const Trail*> latest_first;
    for (const auto& [path, trail] : trails_) {
      if (trail.last != 0 && is_told(trail)) latest_first.push_back(&trail);
    }
    std::ranges::stable_sort(latest_first, std::greater(), &Trail::last);
    for (const Trail* trail : latest_first) add(*trail);
    add_unrecorded();
    for (BriefSection* section : {&created_, &edited_, &moved_, &deleted_, &unrecorded_}) {
      if (!section->lines.empty()) briefing_.sections.push_back(std::move(*section));
    }
    briefing_.remarks.insert(briefing_.remarks.begin(), reach_text());
    return std::move(briefing_);
  }

 private:
  std::string period_text() const {
    const int days = period_.days();
    if (days == 1) return period_.last == today() ? "today" : "on " + range_text(period_);
    if (period_.last == today() && days <= 31) return formatted("in the last {} days", days);
    if (period_.first == DateRange::kEarliest) return range_text(period_);
    return formatted("from {} to {}", range_text({period_.first, period_.first}),
                     range_text({period_.last, period_.last}));
  }

  std::string reach_text() {
    if (vault_.kept_days == 0) return "No history is kept, since the setting keep-versions is 0.";
    const std::int64_t reach = history_.reach();
    return formatted("The history reaches back {}to {}, and is kept for {}.",
                     reach > start_ ? "only " : "", moment_text(reach, "D MMM YYYY, HH:mm"),
                     count_of(vault_.kept_days, "day"));
  }

  void read_trails() {
    std::map<std::string, std::vector<Version>> versions;
    for (Version& one : history_.since(start_)) versions[one.path].push_back(std::move(one));
    for (const auto& [path, all] : versions) trails_[path];
    for (Arrival& one : history_.arrivals_since(start_)) {
      Trail& trail = trails_[one.path];
      trail.arrives_later = trail.arrives_later || (one.at >= end_ && one.from.empty());
      if (!one.from.empty()) trail.moves.push_back(one);
      if (one.at < end_) trail.arrivals.push_back(std::move(one));
    }
    for (std::uint32_t note = 0; !trails_.empty() && note < snapshot_->note_slots(); ++note) {
      if (!snapshot_->is_live(note)) continue;
      if (const auto trail = trails_.find(snapshot_->path(note)); trail != trails_.end()) {
        trail->second.note = note;
      }
    }
    for (auto& [path, trail] : trails_) {
      trail.path = path;
      add_versions(trail, std::move(versions[path]));
      if (!trail.arrivals.empty()) trail.last = trail.arrivals.back().at;
      if (!trail.versions.empty()) trail.last = std::max(trail.last, trail.versions.back().until);
    }
  }

  void add_versions(Trail& trail, std::vector<Version> all) const {
    for (const Arrival& move : trail.moves) {
      if (all.empty() || !vault_.hides_text_before(move)) continue;
      std::erase_if(all, [&](const Version& one) { return one.id <= move.after_version; });
    }
    if (all.empty()) return;
    // Indexing may have seen an outside edit days after it was made.
    if (Version& last = all.back(); last.by == kOutside && !last.deleted) {
      last.until = std::min(last.until, last_touched(vault_.root / last.path).value_or(last.until));
    }
    if (trail.note) {
      const auto deletion =
          std::ranges::find_last_if(all, [&](auto& one) { return vault_.hides_text_before(one); });
      if (!deletion.empty()) {
        std::erase_if(trail.arrivals,
                      [&](auto& one) { return one.after_version < deletion[0].id; });
        all.erase(all.begin(), deletion.begin() + 1);
      }
    }
    for (Version& version : all) {
      if (version.until >= end_ && !trail.next) trail.next = version;
      if (version.until >= start_ && version.until < end_) trail.versions.push_back(version);
    }
  }

  // One that is neither there nor deleted has become ignored.
  bool is_told(const Trail& trail) {
    if (!vault_.admits(trail.path)) return false;
    if (trail.note) return true;
    if (!paths_.is_open(trail.path) || is_present(vault_.root / trail.path)) return false;
    if (vault_.reader != BriefedVault::Reader::tool) return trail.is_gone() || trail.next;
    // A folder that is gone may have been local-only.
    return trail.is_gone() && trail.versions.back().by != kOutside &&
           is_present((vault_.root / trail.path).parent_path());
  }

  bool has_room(BriefSection& section) const { return ++section.total <= most_; }

  BriefLine line_about(const Trail& trail, const std::vector<std::string>& authors,
                       std::int64_t time) {
    BriefLine line{.lead = short_text(without_extension(trail.path)),
                   .aside = formatted("{}, {}", moment_text(time), authors_text(authors))};
    for (const Arrival& move : trail.moves) {
      if (!vault_.hides_text_before(move)) briefing_.former.insert(move.from);
    }
    if (!trail.note) {
      briefing_.gone.emplace_back(trail.path);
      return line;
    }
    const auto note = snapshot_->read(*trail.note);
    line.span = span_at(vault_.root, note, opening_of(note->document));
    return line;
  }

  void add(const Trail& trail) {
    if (trail.is_gone()) {
      if (trail.is_new() || !has_room(deleted_)) return;
      const Version& last = trail.versions.back();
      deleted_.lines.push_back(line_about(trail, {last.by}, last.until));
    } else if (trail.is_new()) {
      if (!has_room(created_)) return;
      const Arrival& first = trail.arrivals.front();
      BriefLine& line = created_.lines.emplace_back(line_about(trail, {first.by}, first.at));
      if (line.span) line.text = short_text(line.span->readable());
    } else {
      add_edit(trail);
      add_move(trail);
    }
  }

  void add_move(const Trail& trail) {
    const Arrival* move = trail.first_move();
    if (move == nullptr || move->from == trail.path || !has_room(moved_)) return;
    const Arrival& last = trail.arrivals.back();
    BriefLine& line = moved_.lines.emplace_back(line_about(trail, {move->by, last.by}, last.at));
    if (vault_.admits(move->from) && paths_.is_open(move->from)) {
      line.text = "was " + short_text(without_extension(move->from));
    }
  }

  void add_edit(const Trail& trail) {
    if (trail.versions.empty() || !has_room(edited_)) return;
    std::vector<std::string> authors;
    authors.reserve(trail.versions.size());
    for (const Version& version : trail.versions) authors.push_back(version.by);
    BriefLine line = line_about(trail, authors, trail.versions.back().until);
    const auto now = line.span ? line.span->note : nullptr;
    const Conventions& conventions = snapshot_->conventions();
    const auto before = read_version(history_, trail.versions.front(), conventions);
    const auto then = trail.next ? read_version(history_, *trail.next, conventions) : std::nullopt;
    if (before && (trail.next ? then.has_value() : now != nullptr)) {
      EditSummary edit =
          summarise_edit(vault_.root, *before, then ? *then : now->document, now, kLinesOfAnEdit);
      if (edit.counts.empty()) {
        --edited_.total;
        return;
      }
      line.text = std::move(edit.counts);
      line.details = std::move(edit.lines);
      const auto placed = std::ranges::find_if(line.details, [](auto& one) { return !!one.span; });
      if (placed != line.details.end()) line.span = placed->span;
    }
    edited_.lines.push_back(std::move(line));
  }

  // From before the history began, and of files that have none, only the file's time is known.
  void add_unrecorded() {
    const std::int64_t reach = vault_.kept_days == 0 ? end_ : history_.reach();
    auto saved = vault_.index.written_between(*snapshot_, start_, end_);
    std::erase_if(saved, [&](const auto& one) {
      if (!snapshot_->is_live(one.first)) return true;
      const std::string_view path = snapshot_->path(one.first);
      return (one.second > reach && !is_extracted(path)) || trails_.contains(path) ||
             !vault_.admits(path);
    });
    // As after a copy or a checkout.
    if (saved.size() > kSavedByHand && saved.size() * 2 > snapshot_->totals().notes) return;
    std::ranges::sort(saved, std::greater(), [](const auto& one) { return one.second; });
    for (const auto& [number, time] : saved) {
      if (!has_room(unrecorded_)) continue;
      const auto note = snapshot_->read(number);
      unrecorded_.lines.push_back({.lead = short_text(without_extension(note->path)),
                                   .aside = moment_text(time),
                                   .span = span_at(vault_.root, note, opening_of(note->document))});
    }
  }

  const BriefedVault& vault_;
  const std::shared_ptr<const Snapshot> snapshot_;
  Versions history_;
  PathChecker paths_;
  const DateRange period_;
  const std::int64_t start_;
  const std::int64_t end_;
  const std::size_t most_;
  std::map<std::string, Trail, std::less<>> trails_;
  Briefing briefing_;
  BriefSection created_{"New"};
  BriefSection edited_{"Edited"};
  BriefSection moved_{"Renamed or moved"};
  BriefSection deleted_{"Deleted"};
  BriefSection unrecorded_{"Saved then, with no earlier text to compare"};
};

}  // namespace

Briefing brief_changes(const BriefedVault& vault, DateRange period, std::size_t most) {
  return ChangesBriefing(vault, period, most).gather();
}

}  // namespace ibid
