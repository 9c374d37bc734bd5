#include <algorithm>
#include <map>
#include <unordered_map>

#include "base/credentials.h"
#include "base/text.h"
#include "document/scanning.h"
#include "document/task_facts.h"
#include "index/fact_terms.h"
#include "insight/queries/sources.h"
#include "retrieval/filters/facets.h"
#include "vault/exclusions.h"

namespace ibid::queries {
namespace {

Predicate among(NoteMask notes) {
  return [notes = std::move(notes)](Item item) { return notes.has(item.note); };
}

}  // namespace

std::string field_key(std::string_view name) {
  std::string key = fold(trim(name));
  std::ranges::replace_if(key, [](char c) { return c == '-' || c == ' '; }, '_');
  return key;
}

Notes::Notes(const QueriedVault& queried)
    : vault(queried),
      snapshot(queried.index.snapshot()),
      digests(digests_of(*snapshot)),
      paths(digests.size()) {
  for (std::uint32_t note = 0; note < paths.size(); ++note) {
    if (!snapshot->is_live(note)) continue;
    const std::string_view path = snapshot->path(note);
    if (is_closed(path)) {
      hides_notes_ = hides_notes_ || !is_memory_note(path);
      continue;
    }
    paths[note] = path;
    chosen.push_back(note);
  }
}

bool Notes::is_closed(std::string_view path) const {
  return is_memory_note(path) || (vault.is_closed && vault.is_closed(path));
}

bool Notes::keep_to(std::string_view place) {
  while (place.starts_with('/')) place.remove_prefix(1);
  while (place.ends_with('/')) place.remove_suffix(1);
  if (place.empty()) return true;
  const std::string start = fold(place) + '/';
  std::vector<std::uint32_t> inside;
  for (const std::uint32_t note : chosen) {
    if (fold(paths[note]).starts_with(start)) inside.push_back(note);
  }
  if (const auto path = inside.empty() ? path_named(place) : std::nullopt) {
    std::ranges::copy_if(chosen, std::back_inserter(inside),
                         [&](std::uint32_t note) { return paths[note] == *path; });
  }
  if (inside.empty()) return false;
  chosen = std::move(inside);
  return true;
}

std::optional<std::string> Notes::path_named(std::string_view name) const {
  const auto names = vault.names();
  const NoteEntry* file = names->resolve("", name);
  if (file != nullptr && !is_closed(file->path)) return file->path;
  const std::string title = fold(name);
  std::optional<std::string> found;
  for (std::uint32_t note = 0; note < paths.size(); ++note) {
    if (paths[note].empty() || fold(digests[note].title()) != title) continue;
    if (found) return std::nullopt;
    found = paths[note];
  }
  return found;
}

Person Notes::person_named(std::string_view name) const {
  const auto roster = vault.index.roster(*snapshot);
  const Person* known = roster->find(name);
  if (known != nullptr && !is_closed(known->path)) return *known;
  return {.name = std::string(name), .spellings = {std::string(name)}};
}

const ResolvedLinks& Notes::links() const {
  if (!links_) {
    const std::uint64_t edition = snapshot->revision() ^ std::rotl(vault.index.edition(), 1);
    links_ =
        vault.cache.get<ResolvedLinks>(edition, [&] { return resolve_links(snapshot, vault); });
  }
  return *links_;
}

bool Notes::is_open(const ResolvedLinks::Entry& link) const {
  if (paths[link.from].empty()) return false;
  if (link.to != ResolvedLinks::kNoNote) return !paths[link.to].empty();
  return link.file == nullptr || !is_closed(link.file->path);
}

Field Notes::modified() const {
  auto times = std::make_shared<std::vector<std::int64_t>>();
  const auto read = [this, times](Item item, Values& values) {
    if (times->empty()) {
      times->resize(paths.size());
      for (const auto& [note, time] :
           vault.index.written_between(*snapshot, INT64_MIN, INT64_MAX)) {
        (*times)[note] = time;
      }
    }
    std::tm local{};
    const std::time_t time = (*times)[item.note];
    std::array<char, 32> text{};
    localtime_r(&time, &local);
    values.emplace_back(text.data(), std::strftime(text.data(), text.size(), "%F %R", &local));
  };
  return {"modified", Field::Kind::date, read};
}

Field Notes::linked(std::string name, bool outgoing, Field::Kind kind) const {
  const auto read = [this, outgoing, kind](Item item, Values& values) {
    std::vector<std::string_view> files;
    for (const std::uint32_t place : (outgoing ? links().out : links().into)[item.note]) {
      const ResolvedLinks::Entry& link = links().entries[place];
      if (link.file == nullptr || link.from == link.to || !is_open(link)) continue;
      files.push_back(outgoing ? link.file->path : paths[link.from]);
    }
    // One file's path is always in one place, which is quicker to compare than its letters.
    const auto address = [](std::string_view path) { return path.data(); };
    std::ranges::sort(files, {}, address);
    files.erase(std::ranges::unique(files, {}, address).begin(), files.end());
    if (kind == Field::Kind::number) return values.push_back(std::to_string(files.size()));
    std::ranges::sort(files);
    values.insert(values.end(), files.begin(), files.end());
  };
  return {std::move(name), kind, read};
}

std::vector<Field> Notes::fields() const {
  using enum Field::Kind;
  const auto listed = [this](NoteDigest::Texts (NoteDigest::*list)() const) {
    return [this, list](Item item, Values& values) {
      for (const std::string_view text : (digests[item.note].*list)()) values.emplace_back(text);
    };
  };
  const auto path = [this](Item item) { return paths[item.note]; };
  const auto folder = [this](Item item) {
    const std::size_t slash = paths[item.note].rfind('/');
    return paths[item.note].substr(0, slash == std::string_view::npos ? 0 : slash);
  };
  const auto open_tasks = [this](Item item) {
    const auto is_open = [](const IndexedTask& one) { return standing_of(one.task) == kOpenTask; };
    return std::to_string(std::ranges::count_if(digests[item.note].tasks(), is_open));
  };
  const auto of_type = [this](std::string_view type) {
    NoteMask notes(*snapshot);
    // What is a kind of what may be declared in a closed note.
    for (const auto& kind :
         (hides_notes_ ? Ontology() : declarations_of(*snapshot)).kinds_of(type)) {
      notes |= notes_with(*snapshot, facts_start(FactKind::type, kind));
    }
    return among(std::move(notes));
  };
  const auto naming = [this](std::string_view name) {
    return among(notes_naming(*snapshot, person_named(name.substr(name.starts_with('@') ? 1 : 0))));
  };
  const auto saying = [this](std::string_view words) {
    return among(notes_saying(*snapshot, phrase_of(words)));
  };
  return {
      {"title", text, one([this](Item item) { return digests[item.note].title(); })},
      {"note", file, one(path)},
      {"path", text, one(path)},
      {"name", text, one([=](Item item) { return without_extension(file_name(path(item))); })},
      {"folder", text, one(folder)},
      {.name = "type", .read = listed(&NoteDigest::types), .matching = of_type},
      {"tags", tag, listed(&NoteDigest::tags)},
      {.name = "people", .read = listed(&NoteDigest::people), .matching = naming},
      {"date", date, one([this](Item item) { return digests[item.note].date(); })},
      modified(),
      {.name = "text", .matching = saying},
      {"open_tasks", number, one(open_tasks)},
      linked("links", true, file),
      linked("backlinks", false, file),
      linked("link_count", true, number),
      linked("backlink_count", false, number),
  };
}

void Notes::add_values(const NoteDigest::Field& property, Values& values) const {
  for (const std::string_view value : property.values()) {
    if (value.empty()) continue;
    if (!vault.masks_properties) {
      values.emplace_back(value);
      continue;
    }
    const std::string name = mask_credentials(property.name) + ": ";
    values.push_back(mask_credentials(name + std::string(value)).erase(0, name.size()));
  }
}

std::optional<Field> Notes::property(std::string_view name) const {
  // Most notes spell their properties alike, so each spelling is folded once.
  const auto is_it = [key = field_key(name),
                      known = std::make_shared<std::unordered_map<std::string_view, bool>>()](
                         const NoteDigest::Field& field) {
    const auto [entry, is_new] = known->try_emplace(field.name);
    if (is_new) entry->second = field_key(field.name) == key;
    return field.of_note && entry->second;
  };
  const auto read = [this, is_it](Item item, Values& values) {
    for (const NoteDigest::Field& field : digests[item.note].properties()) {
      if (is_it(field)) add_values(field, values);
    }
  };
  for (std::uint32_t note = 0; note < paths.size(); ++note) {
    if (!paths[note].empty() && std::ranges::any_of(digests[note].properties(), is_it)) {
      return Field{std::string(name), Field::Kind::written, read};
    }
  }
  return std::nullopt;
}

std::vector<std::string> Notes::property_names() const {
  std::map<std::string_view, std::size_t> uses;
  for (const std::uint32_t note : chosen) {
    for (const NoteDigest::Field& field : digests[note].properties()) {
      if (field.of_note) ++uses[field.name];
    }
  }
  std::vector<std::string> names;
  names.reserve(uses.size());
  for (const auto& [name, count] : uses) names.emplace_back(name);
  std::ranges::stable_sort(names, std::greater(), [&](const auto& name) { return uses.at(name); });
  return names;
}

}  // namespace ibid::queries
