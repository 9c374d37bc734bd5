#include <nlohmann/json.hpp>

#include "app/vaults/open_vault.h"
#include "app/vaults/workspace.h"
#include "base/clock.h"
#include "retrieval/filters/mentions.h"
#include "server/workspace_routes.h"

// The people, tag and calendar panels.
namespace ibid {
namespace {

constexpr std::size_t kMostListed = 200;

struct Panel {
  Workspace& workspace;
  std::shared_ptr<OpenVault> vault;
  std::shared_ptr<const Snapshot> snapshot = vault->index().snapshot();

  Json mentions(const NoteMask& notes,
                const std::function<std::vector<Range>(const Document&)>& places) const {
    const Mentions found =
        mentions_in(vault->index(), *snapshot, vault->root(), notes, places, kMostListed);
    Json blocks = Json::array();
    for (const Span& block : found.blocks) blocks.push_back(span_json(block, workspace));
    return {{"mentions", std::move(blocks)}, {"total", found.total}};
  }
};

Json person_json(const Person& person, std::size_t notes) {
  Json json = {{"name", person.name}, {"spellings", person.spellings}, {"mentions", notes}};
  if (!person.path.empty()) json["path"] = person.path;
  return json;
}

Json people(const Panel& panel, const Request& request) {
  const auto roster = panel.vault->index().roster(*panel.snapshot);
  if (const auto name = request.value("name")) {
    const Person* person = roster->find(*name);
    // Of two people who share a name, the list can still open the first.
    const auto same = std::ranges::find(roster->people(), *name, &Person::name);
    if (person == nullptr && same != roster->people().end()) person = &*same;
    if (person == nullptr) fail(Fault::not_found, "there is no one person called {}", *name);
    const NoteMask notes = notes_naming(*panel.snapshot, *person);
    Json json = panel.mentions(
        notes, [&](const Document& note) { return places_of_person(note, *person); });
    json["person"] = person_json(*person, notes.count());
    return json;
  }
  std::multimap<std::size_t, const Person*, std::greater<>> by_mentions;
  for (const Person& person : roster->people()) {
    check_stop(request.stop);
    by_mentions.emplace(notes_naming(*panel.snapshot, person).count(), &person);
  }
  Json list = Json::array();
  for (const auto& [notes, person] : by_mentions) list.push_back(person_json(*person, notes));
  return {{"people", std::move(list)}};
}

Json tags(const Panel& panel, const Request& request) {
  if (auto name = request.value("name")) {
    if (name->starts_with('#')) name->erase(0, 1);
    return panel.mentions(notes_tagged(*panel.snapshot, *name),
                          [&](const Document& note) { return places_of_tag(note, *name); });
  }
  Json list = Json::array();
  for (const TagUse& tag : tags_in_use(*panel.snapshot)) {
    list.push_back({{"name", tag.name}, {"notes", tag.notes}});
  }
  return {{"tags", std::move(list)}};
}

Json one_day(const Panel& panel, Date day) {
  const Snapshot& snapshot = *panel.snapshot;
  const DateRange range{day, day};
  Json json = panel.mentions(notes_mentioning(snapshot, range),
                             [&](const Document& note) { return places_of_days(note, range); });
  for (const std::uint32_t note : notes_dated(snapshot, range).notes()) {
    if (snapshot.conventions().day_of(snapshot.path(note))) json["daily"] = snapshot.path(note);
  }
  std::vector<std::uint32_t> edited = notes_edited(panel.vault->index(), snapshot, range).notes();
  std::ranges::sort(edited, {}, [&](std::uint32_t note) { return snapshot.path(note); });
  edited.resize(std::min(edited.size(), kMostListed));
  json["edited"] = Json::array();
  for (const std::uint32_t number : edited) {
    const auto note = snapshot.read(number);
    json["edited"].push_back({{"path", note->path}, {"title", note->document.title}});
  }
  return json;
}

Json calendar(const Panel& panel, const Request& request) {
  if (const auto date = request.value("date")) {
    const auto day = parse_date(*date, "YYYY-MM-DD");
    if (!day) fail(Fault::usage, "date must be a day such as 2026-03-04");
    return one_day(panel, *day);
  }
  const auto first = parse_date(request.required("month") + "-01", "YYYY-MM-DD");
  if (!first) fail(Fault::usage, "month must be a month such as 2026-03");
  const Date last = first->year() / first->month() / std::chrono::last;
  Json days = Json::array();
  for (const auto& [day, notes] : notes_by_day(*panel.snapshot, {*first, last})) {
    days.push_back({{"date", date_text(day)}, {"notes", notes}});
  }
  return {{"days", std::move(days)}};
}

}  // namespace

void add_panel_routes(Router& router, Workspace& workspace) {
  const auto add = [&](const char* pattern, Json (*call)(const Panel&, const Request&)) {
    router.json("GET", pattern, [&workspace, call](const Request& request) {
      return call({workspace, workspace.vault(request.parameter("id"))}, request);
    });
  };
  add("/api/vaults/:id/people", people);
  add("/api/vaults/:id/tags", tags);
  add("/api/vaults/:id/calendar", calendar);
}

}  // namespace ibid
