#include "index/note_digest.h"

#include <set>

#include "base/error.h"
#include "index/fact_terms.h"

namespace ibid {
namespace {

using segment_format::put_varint;
using segment_format::take_varint;

// No FactKind has this letter.
constexpr std::array kDigestMark = {kFactMark, '~'};
constexpr std::size_t kKeyStart = kDigestMark.size() + 4;

void put_text(std::string& bytes, std::string_view text) {
  put_varint(bytes, static_cast<std::uint32_t>(text.size()));
  bytes += text;
}

std::string_view take_text(std::string_view& bytes) {
  const std::uint32_t size = take_varint(bytes);
  const std::string_view text = bytes.substr(0, size);
  bytes.remove_prefix(text.size());
  return text;
}

std::string packed(const std::vector<std::string>& texts) {
  std::string bytes;
  for (const std::string& text : texts) put_text(bytes, text);
  return bytes;
}

template <typename Text = std::string_view>
std::vector<Text> unpacked(std::string_view bytes) {
  std::vector<Text> texts;
  while (!bytes.empty()) texts.emplace_back(take_text(bytes));
  return texts;
}

void put_range(std::string& bytes, Range range) {
  put_varint(bytes, range.start);
  put_varint(bytes, range.size());
}

Range take_range(std::string_view& bytes) {
  const std::uint32_t start = take_varint(bytes);
  return {start, start + take_varint(bytes)};
}

void put_day(std::string& bytes, std::optional<Date> day) {
  put_varint(bytes, day ? (static_cast<int>(day->year()) << 9U) |
                              (static_cast<unsigned>(day->month()) << 5U) |
                              static_cast<unsigned>(day->day())
                        : 0);
}

std::optional<Date> take_day(std::string_view& bytes) {
  const std::uint32_t day = take_varint(bytes);
  if (day == 0) return std::nullopt;
  return std::chrono::year(static_cast<int>(day >> 9U)) / std::chrono::month((day >> 5U) & 15U) /
         std::chrono::day(day & 31U);
}

// Each once.
std::vector<std::string> names_of(std::span<const Mention> mentions) {
  std::vector<std::string> names;
  std::set<std::string_view> seen;
  for (const Mention& mention : mentions) {
    if (seen.insert(mention.name).second) names.push_back(mention.name);
  }
  return names;
}

template <typename Thing>
std::span<const Thing> starting_in(const std::vector<Thing>& things, Range range) {
  const auto start = [](const Thing& thing) { return thing.range.start; };
  return {std::ranges::lower_bound(things, range.start, {}, start),
          std::ranges::lower_bound(things, range.end, {}, start)};
}

std::string packed_headers(const Document& document) {
  std::string bytes;
  for (const Block& block : document.blocks) {
    if (block.kind == BlockKind::table_header)
      put_text(bytes, readable_text(document, block.range));
    if (block.kind == BlockKind::table_row && bytes.empty()) put_text(bytes, "");
  }
  return bytes;
}

std::string packed_fields(const Document& document) {
  std::string bytes;
  for (const Property& property : document.properties) {
    if (is_saved_answer(document) && property.name != "type") continue;
    put_text(bytes, property.name);
    put_text(bytes, packed(property.values));
    put_range(bytes, property.range);
    put_varint(bytes, property.of_note ? 1 : 0);
  }
  return bytes;
}

std::string packed_tasks(const Document& document) {
  std::string bytes;
  for (const auto& [task, tags, people, links] : tasks_of(document)) {
    put_varint(bytes, std::to_underlying(task.state));
    put_varint(bytes, std::to_underlying(task.priority));
    put_text(bytes, task.text);
    for (const auto& day : {task.due, task.scheduled, task.start, task.done}) put_day(bytes, day);
    put_text(bytes, task.recurrence);
    put_range(bytes, task.range);
    put_range(bytes, task.status);
    for (const auto* list : {&tags, &people, &links}) put_text(bytes, packed(*list));
  }
  return bytes;
}

}  // namespace

std::vector<IndexedTask> tasks_of(const Document& document) {
  std::vector<IndexedTask> tasks;
  for (const Task& task : document.tasks) {
    if (task.text.empty()) continue;
    IndexedTask& one = tasks.emplace_back(task, names_of(starting_in(document.tags, task.range)),
                                          names_of(starting_in(document.people, task.range)));
    for (const Link& link : starting_in(document.links, task.range)) {
      if (!link.external && !link.target.empty()) one.links.push_back(link.target);
    }
  }
  return tasks;
}

std::string digest_key(std::uint32_t note, const Document& document) {
  std::string key(kDigestMark.begin(), kDigestMark.end());
  for (int shift = 24; shift >= 0; shift -= 8) key += static_cast<char>(note >> shift);
  put_text(key, document.title);
  put_text(key, document.date ? date_text(*document.date) : "");
  put_text(key, packed(document.types));
  put_text(key, packed(names_of(document.tags)));
  put_text(key, packed(names_of(document.people)));
  put_text(key, packed_headers(document));
  put_text(key, packed_fields(document));
  put_text(key, packed_tasks(document));
  return key;
}

std::string_view NoteDigest::part(Part wanted) const {
  std::string_view rest = key_.substr(std::min(kKeyStart, key_.size()));
  for (int part = 0; part < wanted; ++part) take_text(rest);
  return take_text(rest);
}

NoteDigest::Texts NoteDigest::Field::values() const { return unpacked(packed_values); }
NoteDigest::Texts NoteDigest::types() const { return unpacked(part(kTypes)); }
NoteDigest::Texts NoteDigest::tags() const { return unpacked(part(kTags)); }
NoteDigest::Texts NoteDigest::people() const { return unpacked(part(kPeople)); }
NoteDigest::Texts NoteDigest::table_headers() const { return unpacked(part(kHeaders)); }

std::vector<NoteDigest::Field> NoteDigest::properties() const {
  constexpr std::size_t kUsual = 8;
  std::vector<Field> fields;
  for (std::string_view rest = part(kFields); !rest.empty();) {
    if (fields.empty()) fields.reserve(kUsual);
    fields.push_back({take_text(rest), take_text(rest), take_range(rest), take_varint(rest) != 0});
  }
  return fields;
}

std::vector<IndexedTask> NoteDigest::tasks() const {
  std::vector<IndexedTask> tasks;
  for (std::string_view rest = part(kTasks); !rest.empty();) {
    auto& [task, tags, people, links] = tasks.emplace_back();
    task.state = static_cast<Task::State>(take_varint(rest) % 4);
    task.priority = static_cast<Task::Priority>(take_varint(rest) % 6);
    task.text = take_text(rest);
    for (auto* day : {&task.due, &task.scheduled, &task.start, &task.done}) *day = take_day(rest);
    task.recurrence = take_text(rest);
    task.range = take_range(rest);
    task.status = take_range(rest);
    for (auto* list : {&tags, &people, &links}) *list = unpacked<std::string>(take_text(rest));
  }
  return tasks;
}

std::vector<NoteDigest> digests_of(const Snapshot& snapshot) {
  std::vector<NoteDigest> digests;
  digests.reserve(snapshot.note_slots());
  for (const Snapshot::Part& part : snapshot.parts()) {
    const auto [first, last] =
        part.segment.terms_starting({kDigestMark.data(), kDigestMark.size()});
    if (last - first != part.segment.note_count()) fail(Fault::damaged, "the index is damaged");
    for (std::uint32_t term = first; term < last; ++term) {
      digests.emplace_back(part.segment.key(term));
    }
  }
  return digests;
}

}  // namespace ibid
