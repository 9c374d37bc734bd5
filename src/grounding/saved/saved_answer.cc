#include "grounding/saved/saved_answer.h"

#include <yaml-cpp/yaml.h>

#include <sstream>

#include "base/error.h"
#include "base/text.h"
#include "document/scanning.h"
#include "vault/splice.h"

namespace ibid {
namespace {

constexpr std::size_t kMostCitations = 5'000;

// Always one line, so that no text can end the front matter or depend on the note's line ends.
std::string scalar(std::string_view text) {
  std::string result = "\"";
  for (Offset at = 0; at < text.size();) {
    const Offset start = at;
    const char32_t c = next_character(text, at);
    if (c == '"' || c == '\\') {
      (result += '\\') += static_cast<char>(c);
    } else if (c == '\n' || c == '\r' || c == '\t') {
      result += c == '\n' ? "\\n" : c == '\r' ? "\\r" : "\\t";
    } else if (c < ' ' || (c >= 0x7F && c < 0xA0) || c == 0x2028 || c == 0x2029 || c == 0xFEFF ||
               c == 0xFFFE || c == 0xFFFF) {
      result += formatted("\\u{:04X}", static_cast<std::uint32_t>(c));
    } else {
      const std::string_view bytes = text.substr(start, at - start);
      result += is_utf8(bytes) ? bytes : "\uFFFD";
    }
  }
  return result + '"';
}

// Its keys, the later ones indented by that much.
std::string place_text(const VaultPath& place, std::size_t indent) {
  std::string text = formatted("path: {}\n", scalar(place.path));
  if (place.vault == kOwnVault) return text;
  text.append(indent, ' ');
  return text + (place.vault.empty() ? "attached: true\n" : "vault: " + scalar(place.vault) + '\n');
}

std::string citation_text(const Citation& citation) {
  const std::string lines = with_line_ends(citation.passage, "\n");
  const auto more_lines = std::ranges::count(lines, '\n') - (lines.ends_with('\n') ? 1 : 0);
  return formatted(
      "  - number: {}\n    {}    hash: {}\n    bytes: [{}, {}]\n    lines: [{}, {}]\n    passage: "
      "{}\n{}{}",
      citation.number, place_text(citation.source, 4), scalar(citation.hash), citation.range.start,
      citation.range.end, citation.line, citation.line + more_lines, scalar(citation.passage),
      citation.fragment ? "    fragment: true\n" : "",
      citation.page != 0 ? formatted("    page: {}\n", citation.page) : "");
}

YAML::Node member(const YAML::Node& map, const char* key) {
  if (map.IsMap()) {
    if (YAML::Node found = map[key]) return found;
  }
  return {};
}

std::string text_of(const YAML::Node& node) {
  const std::string text = node.IsScalar() ? node.Scalar() : "";
  // yaml-cpp turns the escapes \_ and \N into one Latin-1 byte each.
  std::string mended;
  for (Offset at = 0; at < text.size();) {
    const Offset start = at;
    next_character(text, at);
    if (text[start] == '\xA0' || text[start] == '\x85') mended += '\xC2';
    mended.append(text, start, at - start);
  }
  return mended;
}

std::vector<YAML::Node> items_of(const YAML::Node& node) {
  std::vector<YAML::Node> items;
  for (std::size_t i = 0; node.IsSequence() && i < node.size(); ++i) items.push_back(node[i]);
  return items;
}

VaultPath place_in(const YAML::Node& map) {
  VaultPath place{.path = text_of(member(map, "path"))};
  if (member(map, "vault").IsScalar()) place.vault = text_of(member(map, "vault"));
  if (member(map, "attached").as<bool>(false)) place.vault.clear();
  return place;
}

Citation citation_in(const YAML::Node& map, int position) {
  const auto number_in = [&](const char* key, std::size_t which) -> std::uint32_t {
    const std::vector<YAML::Node> pair = items_of(member(map, key));
    return which < pair.size() ? pair[which].as<std::uint32_t>(0) : 0;
  };
  Citation citation{member(map, "number").as<int>(position),
                    place_in(map),
                    text_of(member(map, "hash")),
                    {number_in("bytes", 0), number_in("bytes", 1)},
                    number_in("lines", 0),
                    text_of(member(map, "passage")),
                    member(map, "fragment").as<bool>(false),
                    member(map, "page").as<std::uint32_t>(0)};
  if (citation.source.path.empty() || !member(map, "passage").IsScalar()) {
    fail(Fault::damaged, "citation {} in its front matter lacks its path or its passage", position);
  }
  return citation;
}

std::chrono::sys_seconds time_in(const std::string& text) {
  // Obsidian's date picker drops the zone and the seconds.
  for (const char* format : {"%FT%T", "%FT%R", "%F"}) {
    std::istringstream in(text);
    std::chrono::sys_seconds time;
    if (in >> std::chrono::parse(format, time)) return time;
  }
  return {};
}

SavedAnswer answer_in(const YAML::Node& map) {
  const YAML::Node scope = member(map, "scope");
  SavedAnswer answer{.question = text_of(member(map, "question")),
                     .asked = time_in(text_of(member(map, "asked"))),
                     .model = text_of(member(map, "model")),
                     .folder = text_of(member(scope, "folder"))};
  for (const YAML::Node& vault : items_of(member(scope, "vaults"))) {
    answer.vaults.push_back(text_of(vault));
  }
  for (const YAML::Node& note : items_of(member(scope, "notes"))) {
    answer.notes.push_back(place_in(note));
  }
  if (member(scope, "file").IsMap()) answer.file = place_in(member(scope, "file"));
  const YAML::Node citations = member(map, "citations");
  if (!citations.IsSequence()) fail(Fault::damaged, "its front matter has no list of citations");
  if (citations.size() > kMostCitations) {
    fail(Fault::damaged, "it has more than {}", count_of(kMostCitations, "citation"));
  }
  for (const YAML::Node& citation : items_of(citations)) {
    answer.citations.push_back(
        citation_in(citation, static_cast<int>(answer.citations.size()) + 1));
  }
  return answer;
}

}  // namespace

std::string front_matter_of(const SavedAnswer& answer) {
  std::string text = formatted("---\ntype: {}\nquestion: {}\nasked: {:%FT%TZ}\n", kSavedAnswerType,
                               scalar(answer.question), answer.asked);
  if (!answer.model.empty()) text += formatted("model: {}\n", scalar(answer.model));
  std::vector<std::string> vaults;
  std::ranges::transform(answer.vaults, std::back_inserter(vaults), scalar);
  text += formatted("scope:\n  vaults: [{}]\n", join(vaults, ", "));
  if (!answer.folder.empty()) text += formatted("  folder: {}\n", scalar(answer.folder));
  if (answer.file) text += "  file:\n    " + place_text(*answer.file, 4);
  if (!answer.notes.empty()) text += "  notes:\n";
  for (const VaultPath& note : answer.notes) text += "    - " + place_text(note, 6);
  text += answer.citations.empty() ? "citations: []\n" : "citations:\n";
  for (const Citation& citation : answer.citations) text += citation_text(citation);
  return text + "---\n";
}

SavedAnswer read_saved_answer(const Document& note) {
  if (!is_saved_answer(note) || !note.front_matter) {
    fail(Fault::damaged, "it has no front matter of type {}", kSavedAnswerType);
  }
  try {
    return answer_in(YAML::Load(with_line_ends(note.slice(*note.front_matter), "\n") + '\n'));
  } catch (const YAML::Exception& error) {
    fail(Fault::damaged, "its front matter is not valid YAML near line {}: {}", error.mark.line + 1,
         error.msg);
  }
}

}  // namespace ibid
