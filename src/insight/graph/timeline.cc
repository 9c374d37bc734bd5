#include "insight/graph/timeline.h"

#include <algorithm>
#include <ctime>
#include <map>
#include <numeric>
#include <set>

#include "base/error.h"
#include "base/text.h"

namespace ibid {
namespace {

namespace chrono = std::chrono;

// A note is a bar with its title. web/src/graph draws it a little smaller than this.
constexpr float kSlotWidth = 180;
constexpr float kSlotHeight = 28;
constexpr float kColumnMargin = 6;
constexpr float kGap = 22;       // Stands for the periods that have no notes.
constexpr float kLaneHead = 34;  // Room for its label.
constexpr std::size_t kMostLanes = 24;
constexpr std::size_t kFewColumns = 12;
constexpr std::array<std::string_view, 4> kUnits = {"day", "week", "month", "year"};

DateRange period_of(Date day, std::string_view unit) {
  if (unit == "day") return {day, day};
  if (unit == "year") return {day.year() / 1 / 1, day.year() / 12 / 31};
  if (unit == "month")
    return {day.year() / day.month() / 1, day.year() / day.month() / chrono::last};
  const chrono::sys_days monday = chrono::sys_days(day) - (chrono::weekday(day) - chrono::Monday);
  return {monday, monday + chrono::days(6)};
}

Date day_written(const NoteEntry& entry) {
  const std::time_t seconds = entry.written;
  std::tm local{};
  localtime_r(&seconds, &local);
  return chrono::year(local.tm_year + 1900) / (local.tm_mon + 1) / local.tm_mday;
}

DateRange range_of(std::string_view when, Date today) {
  if (trim(when).empty()) return {};
  const auto found = find_date_ranges(when, today);
  if (found.empty()) fail(Fault::usage, "{} is no time; try last month, March 2026 or 2025", when);
  return found.front().range;
}

std::string_view fitting_unit(const std::set<Date>& days) {
  for (const std::string_view unit : kUnits) {
    std::set<Date> columns;
    for (const Date day : days) columns.insert(period_of(day, unit).first);
    if (columns.size() <= (unit == "month" ? 6 * kFewColumns : kFewColumns)) return unit;
  }
  return kUnits.back();
}

void add_periods(Scene& scene, std::string_view unit) {
  for (std::size_t node = 0; node < scene.nodes.size(); ++node) {
    const DateRange days = period_of(scene.nodes[node].day.value_or(Date()), unit);
    if (scene.periods.empty() || scene.periods.back().days != days) {
      scene.periods.push_back({.days = days, .first_node = node});
    }
    ++scene.periods.back().notes;
  }
}

void place(Scene& scene, std::size_t group_lanes) {
  const auto lane_of = [&](const Scene::Node& node) {
    return std::min<std::size_t>(node.group, group_lanes);
  };
  const auto nodes_of = [&](const Scene::Period& period) {
    return std::span(scene.nodes).subspan(period.first_node, period.notes);
  };
  // A crowded period grows sideways too, so that the whole keeps about the shape of a window.
  const auto tallest = std::max<std::size_t>(20, std::lround(2.2 * std::sqrt(scene.nodes.size())));
  std::vector<std::size_t> columns;
  std::vector<std::size_t> rows(group_lanes + 1);
  for (const Scene::Period& period : scene.periods) {
    const std::size_t across = columns.emplace_back((period.notes + tallest - 1) / tallest);
    std::vector<std::size_t> counts(rows.size());
    for (const Scene::Node& node : nodes_of(period)) {
      const std::size_t lane = lane_of(node);
      rows[lane] = std::max(rows[lane], (counts[lane]++ / across) + 1);
    }
  }
  std::vector<float> tops;
  float y = 0;
  for (std::size_t lane = 0; lane < rows.size(); ++lane) {
    const float head = group_lanes > 0 ? kLaneHead : kColumnMargin;
    const float height =
        head + (static_cast<float>(rows[lane]) * kSlotHeight) + (2 * kColumnMargin);
    tops.push_back(y + head);
    if (rows[lane] == 0 || group_lanes == 0) continue;
    scene.lanes.push_back(
        {lane < group_lanes ? static_cast<std::uint32_t>(lane) : Scene::kNoGroup, y, height});
    y += height;
  }
  float x = 0;
  for (std::size_t i = 0; i < scene.periods.size(); ++i) {
    Scene::Period& period = scene.periods[i];
    if (i > 0 && DateRange{scene.periods[i - 1].days.last, period.days.first}.days() > 2) x += kGap;
    period.x = x;
    period.width = (static_cast<float>(columns[i]) * kSlotWidth) + (2 * kColumnMargin);
    x += period.width;
    std::vector<std::size_t> counts(rows.size());
    for (Scene::Node& node : nodes_of(period)) {
      const std::size_t slot = counts[lane_of(node)]++;
      const std::size_t row = slot / columns[i];
      node.at = {
          period.x + kColumnMargin + ((static_cast<float>(slot % columns[i]) + 0.5F) * kSlotWidth),
          tops[lane_of(node)] + ((static_cast<float>(row) + 0.5F) * kSlotHeight)};
    }
  }
}

}  // namespace

Scene timeline_of(const NoteLinks& links, const TimelineWish& wish, const Topics* topics,
                  Date today) {
  if (!wish.unit.empty() && !std::ranges::contains(kUnits, wish.unit)) {
    fail(Fault::usage, "the unit must be day, week, month or year");
  }
  const DateRange range = range_of(wish.when, today);
  std::vector<Date> days(links.snapshot().note_slots());
  std::set<Date> distinct;
  std::vector<std::uint32_t> notes;
  for (const std::uint32_t note : links.notes()) {
    const NoteEntry& entry = links.entry(note);
    const auto own = parse_date(entry.date, "YYYY-MM-DD");
    days[note] = own ? *own : day_written(entry);
    if ((!own && wish.dated_only) || !range.contains(days[note])) continue;
    notes.push_back(note);
    distinct.insert(days[note]);
  }
  std::ranges::stable_sort(notes, {}, [&](std::uint32_t note) { return days[note]; });
  Scene scene = scene_of(links, notes, topics);
  for (Scene::Node& node : scene.nodes) node.day = days[node.note];
  add_periods(scene, wish.unit.empty() ? fitting_unit(distinct) : wish.unit);
  place(scene, topics != nullptr ? std::min(scene.groups.size(), kMostLanes) : 0);
  return scene;
}

std::string timeline_line(const Scene::Node& node) {
  return formatted("{} {}{}", date_text(node.day.value_or(Date())), node.entry->path,
                   node.entry->date.empty() ? " (last edited)" : "");
}

}  // namespace ibid
