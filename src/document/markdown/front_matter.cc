#include "document/markdown/front_matter.h"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <sstream>

#include "base/text.h"
#include "document/scanning.h"

// Each key is read apart from the others. That gives its exact bytes, lets one broken value spoil
// no other, and keeps the parser, which takes longer than all the rest, off plain values.
namespace ibid {
namespace {

constexpr auto kNone = std::string_view::npos;

// Flattens a value: each scalar is an item, and one in a nested map reads "key: value". Aliases
// are not followed, so no value grows beyond its text.
class Flattener : public YAML::EventHandler {
 public:
  std::vector<std::string> values;

  void OnScalar(const YAML::Mark&, const std::string&, YAML::anchor_t,
                const std::string& value) override {
    const std::string_view text = trim(value);
    if (starts_key()) {
      key_ = levels_.size() > 1 ? std::string(text) + ": " : "";
    } else if (!text.empty() && is_utf8(text)) {
      values.push_back(std::exchange(key_, {}).append(text));
    }
  }
  void OnNull(const YAML::Mark&, YAML::anchor_t) override { starts_key(); }
  void OnAlias(const YAML::Mark&, YAML::anchor_t) override { starts_key(); }
  void OnSequenceStart(const YAML::Mark&, const std::string&, YAML::anchor_t,
                       YAML::EmitterStyle::value) override {
    descend(Next::item);
  }
  void OnMapStart(const YAML::Mark&, const std::string&, YAML::anchor_t,
                  YAML::EmitterStyle::value) override {
    descend(Next::key);
  }
  void OnSequenceEnd() override { levels_.pop_back(); }
  void OnMapEnd() override { levels_.pop_back(); }
  void OnDocumentStart(const YAML::Mark&) override {}
  void OnDocumentEnd() override {}

 private:
  enum class Next { item, key, value };

  bool starts_key() {
    if (levels_.empty() || levels_.back() == Next::item) return false;
    levels_.back() = levels_.back() == Next::key ? Next::value : Next::key;
    return levels_.back() == Next::value;
  }

  void descend(Next first) {
    constexpr std::size_t kDeepestNesting = 32;
    if (levels_.size() == kDeepestNesting) throw YAML::Exception({}, "nested too deep");
    starts_key();
    levels_.push_back(first);
  }

  std::vector<Next> levels_;
  std::string key_;
};

std::optional<std::vector<std::string>> parse_yaml(const Document& document, Range range) {
  std::stringstream yaml;
  Lines lines(document.text, range);
  while (const auto line = lines.next()) yaml << document.slice(*line) << '\n';
  yaml << "...\n";  // Without an end, yaml-cpp accepts a quote that is never closed.
  try {
    Flattener flattener;
    YAML::Parser(yaml).HandleNextDocument(flattener);
    return std::move(flattener.values);
  } catch (const YAML::Exception&) {
    return std::nullopt;
  }
}

std::string_view unquoted(std::string_view text) {
  const bool quoted =
      text.size() >= 2 && (text[0] == '"' || text[0] == '\'') && text.back() == text[0];
  return quoted ? text.substr(1, text.size() - 2) : text;
}

// Each line of the value as it stands, without a list's dash.
std::vector<std::string> salvage(const Document& document, Range value) {
  std::vector<std::string> values;
  Lines lines(document.text, value);
  while (const auto line = lines.next()) {
    std::string_view item = trim(document.slice(*line));
    if (item.starts_with("- ")) item = trim(item.substr(2));
    if (!unquoted(item).empty()) values.emplace_back(unquoted(item));
  }
  return values;
}

// Whether YAML would give back these very bytes.
bool is_plain(std::string_view value) {
  return !std::string_view("[]{}&*!|>'\"%@`#-?,~").contains(value[0]) &&
         std::ranges::none_of(value, is_line_end) && !value.contains(": ") &&
         !value.contains(" #") && !value.ends_with(':') && value != "null";
}

// Returns false if the value is not valid YAML by itself.
bool read_values(const Document& document, Property& property) {
  const std::string_view value = document.slice(property.value);
  if (value.empty()) return true;
  if (is_plain(value)) {
    property.values.emplace_back(value);
    return true;
  }
  auto parsed = parse_yaml(document, property.range);
  // YAML sees nested lists and maps where the writer meant a link or a placeholder.
  const bool literal = value.contains("{{") ? value.starts_with("{{") : value.starts_with("[[");
  property.values = parsed && !literal ? std::move(*parsed) : salvage(document, property.value);
  return parsed.has_value();
}

// Where the colon is, if the line starts with a key.
std::size_t key_end(std::string_view line) {
  constexpr std::size_t kLongestKey = 200;
  if (line.starts_with("- ") || line[0] == '{' || line[0] == '[') return kNone;
  const std::size_t from = line[0] == '"' || line[0] == '\'' ? line.find(line[0], 1) : 1;
  for (std::size_t at = line.find(':', from); at < kLongestKey; at = line.find(':', at + 1)) {
    if (at + 1 == line.size() || is_blank(line[at + 1])) return at;
  }
  return kNone;
}

// Returns false if a line belongs to no key.
bool split_keys(const Document& document, Range yaml, std::vector<Property>& properties) {
  bool all_keyed = true;
  std::optional<Offset> margin;
  Lines lines(document.text, yaml);
  while (const auto line = lines.next()) {
    const Range words = trimmed(document, *line);
    const std::string_view text = document.slice(words);
    const Offset indent = words.start - line->start;
    if (text.empty() || (text[0] == '#' && indent <= margin.value_or(indent))) continue;
    if (!margin) margin = indent;
    if (const std::size_t colon = indent <= *margin ? key_end(text) : kNone; colon != kNone) {
      properties.push_back({.name = std::string(unquoted(trim(text.substr(0, colon)))),
                            .range = words,
                            .value = range_of(document, trim(text.substr(colon + 1)))});
    } else if (properties.empty()) {
      all_keyed = false;
    } else {
      Property& property = properties.back();
      if (property.value.size() == 0) property.value.start = words.start;
      property.value.end = property.range.end = words.end;
    }
  }
  return all_keyed;
}

}  // namespace

Range read_front_matter(Document& document) {
  const Range all = whole(document);
  if (!document.slice(all).starts_with("---")) return all;
  Lines lines(document.text, all);
  const Range open = *lines.next();
  if (trim(document.slice(open)) != "---") return all;
  const auto closes = [&](Range line) {
    const Range words = trimmed(document, line);
    return words.start == line.start && is_one_of(document.slice(words), "--- ...");
  };
  std::optional<Range> close = lines.next();
  while (close && !closes(*close)) close = lines.next();
  if (!close) return all;

  const Range yaml{open.end, close->start};
  std::vector<Property> properties;
  const bool all_keyed = split_keys(document, yaml, properties);
  if (!all_keyed) {
    // Prose between two rules is no front matter, and must stay searchable.
    document.front_matter_broken = !properties.empty();
    return all;
  }
  bool valid = true;
  for (Property& property : properties) {
    valid &= read_values(document, property);
    document.blocks.push_back(
        {.kind = BlockKind::property, .range = property.range, .content = property.range});
  }
  // A value may refer to another key's.
  document.front_matter_broken = !valid && !parse_yaml(document, yaml);
  document.front_matter = Range{open.start, close->end};
  document.properties = std::move(properties);
  return {close->end, all.end};
}

}  // namespace ibid
