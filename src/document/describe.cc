#include "document/describe.h"

#include <nlohmann/json.hpp>

#include "document/scanning.h"

namespace ibid {
namespace {

constexpr std::array kFormats = {"markdown", "html",   "text", "code", "csv",
                                 "org",      "canvas", "pdf",  "docx"};
constexpr std::array kStates = {"open", "doing", "done", "cancelled"};
constexpr std::array kPriorities = {"lowest", "low", "normal", "medium", "high", "highest"};

// Fields that are empty, false or unknown are left out.
void put(Json& object, const char* key, const std::string& text) {
  if (!text.empty()) object[key] = text;
}

void put(Json& object, const char* key, bool flag) {
  if (flag) object[key] = true;
}

void put(Json& object, const char* key, const std::optional<Date>& date) {
  if (date) object[key] = date_text(*date);
}

void fill(Json& object, const Property& property) {
  object["name"] = property.name;
  object["values"] = property.values;
  put(object, "of_block", !property.of_note);
}

void fill(Json& object, const Mention& mention) { object["name"] = mention.name; }
void fill(Json& object, const Anchor& anchor) { object["name"] = anchor.name; }
void fill(Json& object, const DateMention& mention) { object["date"] = date_text(mention.date); }

void fill(Json& object, const Link& link) {
  object["target"] = link.target;
  put(object, "heading", link.heading);
  put(object, "block", link.block);
  put(object, "label", link.label);
  put(object, "property", link.property);
  put(object, "embed", link.embed);
  put(object, "external", link.external);
}

void fill(Json& object, const Task& task) {
  object["text"] = task.text;
  object["state"] = kStates[std::to_underlying(task.state)];
  if (task.priority != Task::Priority::normal) {
    object["priority"] = kPriorities[std::to_underlying(task.priority)];
  }
  put(object, "due", task.due);
  put(object, "scheduled", task.scheduled);
  put(object, "starts", task.start);
  put(object, "done", task.done);
  put(object, "recurrence", task.recurrence);
}

void fill(Json& object, const Passage& passage) {
  object["headings"] = passage.headings;
  put(object, "date", passage.date);
  put(object, "front_matter", passage.front_matter);
}

}  // namespace

const char* name_of(Format format) { return kFormats.at(std::to_underlying(format)); }

Json describe(const Document& document) {
  std::vector<Offset> line_starts;
  Lines lines(document.text, {0, whole(document).end});
  while (const auto line = lines.next()) line_starts.push_back(line->start);
  const auto line_of = [&](Offset at) {
    return std::max<std::ptrdiff_t>(std::ranges::upper_bound(line_starts, at) - line_starts.begin(),
                                    1);
  };
  const auto list = [&](const auto& things) {
    Json objects = Json::array();
    for (const auto& thing : things) {
      Json& object = objects.emplace_back();
      fill(object, thing);
      object["line"] = line_of(thing.range.start);
      object["start"] = thing.range.start;
      object["end"] = thing.range.end;
    }
    return objects;
  };

  Json all;
  all["path"] = document.path;
  all["format"] = name_of(document.format);
  all["title"] = document.title;
  put(all, "date", document.date);
  put(all, "drawing", document.drawing);
  put(all, "transcoded", document.transcoded);
  put(all, "front_matter_broken", document.front_matter_broken);
  all["aliases"] = document.aliases;
  all["types"] = document.types;
  all["properties"] = list(document.properties);
  all["tags"] = list(document.tags);
  all["people"] = list(document.people);
  all["dates"] = list(document.dates);
  all["links"] = list(document.links);
  all["anchors"] = list(document.anchors);
  all["tasks"] = list(document.tasks);
  Json& passages = all["passages"] = list(document.passages);
  for (std::size_t i = 0; i < document.passages.size(); ++i) {
    const Range range = document.passages[i].range;
    passages[i]["last_line"] = line_of(std::max(range.end, 1U) - 1);
    passages[i]["text"] = readable_text(document, range);
  }
  return all;
}

}  // namespace ibid
