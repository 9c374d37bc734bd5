#include "base/text.h"
#include "document/ontology.h"
#include "document/scanning.h"
#include "document/task_facts.h"

namespace ibid {
namespace {

constexpr std::string_view kWordsForPeople =
    "person persons people contact contacts personen personas";

bool means_people(std::string_view name) { return is_one_of(fold(name), kWordsForPeople); }

bool is_about_person(const Document& document) {
  const std::string_view name = file_name(document.path);
  if (name.starts_with('@') || std::ranges::any_of(document.types, means_people)) return true;
  // The note that lists them is not one of them.
  const std::string_view stem = without_extension(name);
  if (means_people(stem) || is_one_of(fold(stem), "index _index readme")) return false;
  // A tag in the text may be about one line only.
  for (const Mention& tag : document.tags) {
    if (!means_people(tag.name)) continue;
    const auto blocks = overlapping(document.blocks, tag.range);
    if (!blocks.empty() && blocks[0].kind == BlockKind::property) return true;
  }
  for (const Link& link : document.links) {
    if (is_one_of(fold(link.property), "category categories") &&
        means_people(file_name(link.target))) {
      return true;
    }
  }
  if (!document.types.empty() || document.format != Format::markdown || name == document.path) {
    return false;
  }
  // A folder may be numbered: "40 People".
  const std::string_view path = document.path;
  const std::string_view folder = file_name(path.substr(0, path.size() - name.size() - 1));
  return means_people(folder.substr(folder.find_last_of(" -_.") + 1));
}

std::string bare_name(std::string_view text) {
  text = trim(text);
  while (text.starts_with('`') || text.starts_with('@')) text.remove_prefix(1);
  while (text.ends_with('`')) text.remove_suffix(1);
  return std::string(text);
}

void add_declarations(const Document& document, std::vector<Fact>& facts) {
  std::string section;
  std::vector<std::string> parents;
  for (const Block& block : document.blocks) {
    if (block.kind != BlockKind::heading && block.kind != BlockKind::list_item) continue;
    const std::string text = collapse_spaces(readable_text(document, block.content));
    if (block.kind == BlockKind::heading) {
      section = fold(text);
      parents.clear();
      continue;
    }
    const std::size_t colon = std::min(text.find(':'), text.size());
    const std::string_view head = std::string_view(text).substr(0, colon);
    if (section == "note types") {
      parents.resize(block.lists - 1);
      facts.push_back(
          {FactKind::declared_type, bare_name(head), parents.empty() ? "" : parents.back()});
      parents.push_back(bare_name(head));
    } else if (section == "link types") {
      const std::size_t slash = head.find(" / ");
      facts.push_back({FactKind::declared_link, bare_name(head.substr(0, slash)),
                       slash == std::string_view::npos ? "" : bare_name(head.substr(slash + 3))});
    } else if (section == "people") {
      facts.push_back({FactKind::declared_person, bare_name(head), ""});
      if (colon == text.size()) continue;
      for (const std::string_view spelling : split(std::string_view(text).substr(colon + 1), ',')) {
        facts.push_back({FactKind::declared_person, bare_name(head), bare_name(spelling)});
      }
    }
  }
}

void add_dates(const Document& document, std::vector<Fact>& facts) {
  if (document.date) {
    facts.push_back({FactKind::date, date_text(*document.date), std::string(kOwnDate)});
  }
  std::set<Date> days;
  for (const DateMention& mention : document.dates) days.insert(mention.date);
  for (const Task& task : document.tasks) {
    for (const auto& day : {task.due, task.scheduled, task.start, task.done}) {
      if (day) days.insert(*day);
    }
    if (standing_of(task).empty()) continue;
    const auto due = due_day(task);
    facts.push_back({FactKind::date, due ? date_text(*due) : std::string(kNeverDue),
                     std::string(standing_of(task))});
  }
  for (const Date day : days) facts.push_back({FactKind::date, date_text(day)});
}

// Values that somebody would type into a question. Links are facts of their own.
void add_values(const Property& property, std::vector<Fact>& facts) {
  constexpr std::size_t kLongestValue = 40;
  if (is_one_of(ascii_lower(property.name), "type tags tag alias aliases title id")) return;
  for (const std::string& value : property.values) {
    if (value.empty() || value.size() > kLongestValue || value.contains("[[")) continue;
    facts.push_back({FactKind::property, property.name, value});
  }
}

}  // namespace

std::vector<Fact> facts_of(const Document& document) {
  std::vector<Fact> facts;
  facts.reserve(document.types.size() + document.aliases.size() + document.tags.size());
  for (const std::string& type : document.types) facts.push_back({FactKind::type, type});
  if (std::ranges::contains(document.types, "ontology", ascii_lower)) {
    add_declarations(document, facts);
  } else {
    for (const Mention& person : document.people) facts.push_back({FactKind::person, person.name});
  }
  for (const std::string& alias : document.aliases) facts.push_back({FactKind::alias, alias});
  for (const Mention& tag : document.tags) facts.push_back({FactKind::tag, tag.name});
  for (const Link& link : document.links) {
    if (link.property.empty() || link.external || link.embed || link.target.empty()) continue;
    if (is_one_of(ascii_lower(link.property), "type tags tag alias aliases title")) continue;
    facts.push_back({FactKind::link, link.property, link.target});
  }
  // A saved answer's properties and dates only repeat those of other notes.
  if (!is_saved_answer(document)) {
    add_dates(document, facts);
    for (const Property& property : document.properties) add_values(property, facts);
  }
  for (const Property& property : document.properties) {
    if (!property.of_note ||
        !is_one_of(ascii_lower(property.name), "handle handles username github twitter slack")) {
      continue;
    }
    for (const std::string& value : property.values) {
      facts.push_back({FactKind::handle, bare_name(file_name(value))});
    }
  }
  if (is_about_person(document))
    facts.push_back({FactKind::person_note, bare_name(document.title)});
  std::erase_if(facts, [](const Fact& fact) { return fact.name.empty(); });
  std::ranges::sort(facts);
  facts.erase(std::ranges::unique(facts).begin(), facts.end());
  return facts;
}

}  // namespace ibid
