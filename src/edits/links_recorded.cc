#include "edits/links_recorded.h"

#include <yaml-cpp/yaml.h>

#include <algorithm>

#include "base/error.h"
#include "document/scanning.h"
#include "grounding/saved/saved_answer.h"

namespace ibid {
namespace {

YAML::Node front_matter_in(const Document& note) {
  return YAML::Load(std::string(note.slice(note.front_matter.value_or(Range()))));
}

// Other programs write front matter anew, with single quotes or none.
Range range_of_scalar(const Document& note, const YAML::Node& scalar) {
  const std::string& text = note.text;
  const auto start =
      static_cast<Offset>(note.front_matter.value_or(Range()).start + scalar.Mark().pos);
  const char quote = text.at(start);
  if (quote != '"' && quote != '\'')
    return {start, static_cast<Offset>(start + scalar.Scalar().size())};
  const char escape = quote == '"' ? '\\' : '\'';
  Offset at = start + 1;
  for (; at + 1 < text.size(); ++at) {
    if (text[at] == escape && (quote == '"' || text[at + 1] == quote)) {
      ++at;
    } else if (text[at] == quote) {
      break;
    }
  }
  return {start, at + 1};
}

// Moves each path twice: in the answer as it was read, and in its text.
class Recording {
 public:
  Recording(const Document& note, const Moves& moves) : note_(note), moves_(moves) {}

  std::vector<Splice> splices;

  void follow(std::string& path, const YAML::Node& written) {
    const auto move = moves_.find(path);
    if (move == moves_.end()) return;
    const auto [start, end] = range_of_scalar(note_, written);
    YAML::Emitter quoted;
    quoted << YAML::DoubleQuoted << move->second;
    splices.push_back({start, end, quoted.c_str()});
    path = move->second;
  }

  void follow(VaultPath& place, const YAML::Node& map) {
    if (place.vault == kOwnVault && moves_.contains(place.path)) follow(place.path, map["path"]);
  }

 private:
  const Document& note_;
  const Moves& moves_;
};

}  // namespace

std::vector<RecordedPassage> recorded_passages(const Document& note) try {
  if (!is_saved_answer(note)) return {};
  const SavedAnswer answer = read_saved_answer(note);
  const YAML::Node citations = front_matter_in(note)["citations"];
  std::vector<RecordedPassage> passages;
  passages.reserve(answer.citations.size());
  for (const Citation& citation : answer.citations) {
    passages.push_back({range_of_scalar(note, citations[passages.size()]["passage"]),
                        citation.source.vault == kOwnVault ? citation.source.path : ""});
  }
  return passages;
} catch (const Error&) {
  return {};
} catch (const YAML::Exception&) {
  return {};
}

std::vector<Splice> recorded_paths_moved(const Document& note, const Moves& moves) try {
  if (!is_saved_answer(note)) return {};
  SavedAnswer answer = read_saved_answer(note);
  const YAML::Node all = front_matter_in(note);
  Recording recording(note, moves);
  if (answer.vaults == std::vector{std::string(kOwnVault)} && !answer.folder.empty()) {
    recording.follow(answer.folder, all["scope"]["folder"]);
  }
  if (answer.file) recording.follow(*answer.file, all["scope"]["file"]);
  for (std::size_t at = 0; at < answer.notes.size(); ++at) {
    recording.follow(answer.notes[at], all["scope"]["notes"][at]);
  }
  for (std::size_t at = 0; at < answer.citations.size(); ++at) {
    recording.follow(answer.citations[at].source, all["citations"][at]);
  }
  std::ranges::sort(recording.splices, {}, &Splice::start);
  const Document after = read_document(note.path, spliced(note.text, recording.splices), {});
  return read_saved_answer(after) == answer ? recording.splices : std::vector<Splice>();
} catch (const Error&) {
  return {};
} catch (const YAML::Exception&) {
  return {};
}

}  // namespace ibid
